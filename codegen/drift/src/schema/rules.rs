//! Compares the parts that can only be compared textually: CEL rules, combinators and documentation.

use std::collections::BTreeMap;

use keelgen_model::{NodeId, NodeRef, Rule};
use keelgen_support::structure::JsonType;
use serde_json::{Value, json};

use super::canonical::{lacking, one_line, own_keywords, schema_of, set_of, sorted, tokens};
use super::form::{Types, is_type_union};
use super::keywords::{differences, listed};
use super::view::View;
use super::walk::NodePair;
use crate::Class;
use crate::finding::shortened;

pub(super) fn compare(pair: &mut NodePair<'_>) {
    cel(pair);
    combinators(pair);
    documentation(pair);
}

/// Identifies a rule by its tokens and its `optionalOldSelf`.
type Identity<'a> = (Vec<&'a str>, bool);

fn enforced<'a>(view: &View<'a>) -> BTreeMap<Identity<'a>, &'a Rule> {
    let rules = view.rules().filter(|rule| !rule.warns);
    rules.map(|rule| ((tokens(rule.expression.text()), rule.optional_old_self), rule)).collect()
}

/// The rules that only the first side enforces.
pub(crate) fn only_in<'a>(these: &View<'a>, those: &View<'a>) -> Vec<&'a Rule> {
    let those = enforced(those);
    enforced(these).into_iter().filter(|(identity, _)| !those.contains_key(identity)).map(|(_, rule)| rule).collect()
}

fn cel(pair: &mut NodePair<'_>) {
    let (lost, gained) = (only_in(&pair.old, &pair.new), only_in(&pair.new, &pair.old));
    let text_of = |rule: &&Rule| {
        let text = rule.expression.text().trim();
        if rule.optional_old_self { format!("{text} // optionalOldSelf") } else { text.to_owned() }
    };
    let quote = |rule: &&Rule| format!("`{}`", shortened(&one_line(&text_of(rule)), 400));
    let quoted = |rules: &[&Rule]| rules.iter().map(quote).collect::<Vec<_>>().join(", ");
    let (class, text) = match (&lost[..], &gained[..]) {
        ([], []) => return,
        ([], _) => (Class::CelRuleAdded, format!("new rule {}", quoted(&gained))),
        (_, []) => (Class::CelRuleRemoved, format!("rule {} was removed", quoted(&lost))),
        _ => (Class::CelRuleChanged, format!("rule {} changed to {}", quoted(&lost), quoted(&gained))),
    };
    let [old, new] = [&lost, &gained].map(|rules| rules.iter().map(text_of).collect::<Vec<_>>());
    let change = pair.report(class, text).values(old, new);
    if let Some(rule) = gained.first() {
        change.at(rule.place.field("rule"));
    }
}

/// The constraints from a value's combinators, each as a schema.
pub(crate) fn combinator_constraints(view: &View<'_>) -> Vec<Value> {
    let mut combinator_constraints = Vec::new();
    for node in view.layers() {
        let all = &node.combinators;
        let branches = |ids: &[NodeId]| sorted(ids.iter().map(|&id| schema_of(node.at(id))));
        let all_of = all.all_of.iter().map(|&id| node.at(id)).filter(|branch| !only_repeats_type(node, *branch));
        combinator_constraints.extend(all_of.map(|branch| json!({"allOf": [schema_of(branch)]})));
        // A union of types in the schema's own node is compared as its type.
        let is_own_type = node.id() == view.node.id() && is_type_union(node, &all.any_of);
        if !all.any_of.is_empty() && !is_own_type {
            combinator_constraints.push(json!({"anyOf": set_of(branches(&all.any_of))}));
        }
        let is_int_or_string =
            node.json_type == JsonType::IntOrString && all.one_of.len() == 2 && is_type_union(node, &all.one_of);
        if !all.one_of.is_empty() && !is_int_or_string {
            combinator_constraints.push(json!({"oneOf": branches(&all.one_of)}));
        }
        combinator_constraints.extend(all.not.map(|id| json!({"not": schema_of(node.at(id))})));
    }
    set_of(combinator_constraints)
}

/// Whether an `allOf` branch is just the `anyOf` that is the expanded form of int-or-string.
fn only_repeats_type(node: NodeRef<'_>, branch: NodeRef<'_>) -> bool {
    let all = &branch.combinators;
    is_type_union(branch, &all.any_of)
        && all.branches().count() == all.any_of.len()
        && branch.children().next().is_none()
        && own_keywords(branch).keys().all(|key| key == "type")
        && Types::of(branch).covers(&Types::of(node))
}

fn combinators(pair: &mut NodePair<'_>) {
    let (old, new) = (combinator_constraints(&pair.old), combinator_constraints(&pair.new));
    let (lost, gained) = (lacking(&old, &new), lacking(&new, &old));
    let Some(keyword) = gained.first().or(lost.first()).and_then(|it| it.as_object()?.keys().next().cloned()) else {
        return;
    };
    let (class, verb) = match (lost.is_empty(), gained.is_empty()) {
        (_, true) => (Class::CombinatorRemoved, "was removed"),
        (true, _) => (Class::CombinatorChanged, "is new"),
        _ => (Class::CombinatorChanged, "changed"),
    };
    let place = pair.new.place_of(&keyword, |node| !node.combinators.is_empty());
    pair.report(class, format!("`{keyword}` {verb}")).values(lost, gained).at(place);
}

fn documentation<'a>(pair: &mut NodePair<'a>) {
    let (old_rules, new_rules) = (enforced(&pair.old), enforced(&pair.new));
    let are_declared = pair.old.is_declared && pair.new.is_declared;
    let (was, is) = (pair.old.node, pair.new.node);
    let has_same_texts = was.title == is.title && was.description == is.description;
    let of = |view: &View<'a>| {
        let mut documentation = BTreeMap::new();
        if are_declared {
            documentation.clone_from(&view.node.annotations);
            for (key, text) in [("title", &view.node.title), ("description", &view.node.description)] {
                let text = text.as_deref().filter(|_| !has_same_texts).map(one_line).filter(|it| !it.is_empty());
                documentation.extend(text.map(|text| (key.to_owned(), text.into())));
            }
        }
        let is_kept = |rule: &&Rule| {
            let identity = (tokens(rule.expression.text()), rule.optional_old_self);
            !rule.warns && old_rules.contains_key(&identity) && new_rules.contains_key(&identity)
        };
        let warning_rules = view.rules().filter(|rule| rule.warns).map(wording);
        let advice = view.advice().map(own_keywords).filter(|keywords| !keywords.is_empty()).map(Value::from);
        let lists = [
            ("x-kubernetes-validations", set_of(view.rules().filter(is_kept).map(wording))),
            ("severity: warning", set_of(warning_rules.chain(advice))),
        ];
        documentation.extend(
            lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, it)| (key.to_owned(), it.into())),
        );
        documentation
    };
    let (old, new) = differences(&of(&pair.old), &of(&pair.new));
    if let Some(first) = old.keys().next().cloned() {
        let text = format!("the wording of {} differs", listed(old.keys()));
        pair.report_keyword(Class::DocsChanged, &first, old.into(), new.into()).text = text;
    }
}

/// The parts of a rule that determine its error message.
fn wording(rule: &Rule) -> Value {
    json!({
        "rule": tokens(rule.expression.text()).concat(),
        "message": rule.message.as_deref().map(one_line),
        "messageExpression": rule.message_expression.as_ref().map(|it| tokens(it.text()).concat()),
        "reason": rule.reason.as_str(),
        "fieldPath": rule.field_path,
    })
}
