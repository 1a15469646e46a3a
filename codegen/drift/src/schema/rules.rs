//! Compares the CEL rules and the documentation of a value, as text.

use std::collections::BTreeMap;

use keelgen_model::Rule;
use serde_json::{Value, json};

use super::canonical::{one_line, own_keywords, set_of, tokens};
use super::keywords::{differences, listed};
use super::view::View;
use super::walk::NodePair;
use crate::Class;
use crate::finding::shortened;

pub(super) fn compare(pair: &mut NodePair<'_>) {
    cel(pair);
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

/// The new side's copies of the rules that both sides enforce.
pub(crate) fn kept<'a>(old: &View<'a>, new: &View<'a>) -> Vec<&'a Rule> {
    let old = enforced(old);
    enforced(new).into_iter().filter(|(identity, _)| old.contains_key(identity)).map(|(_, rule)| rule).collect()
}

/// An expression in backticks, on one line.
pub(super) fn quote(text: &str) -> String {
    format!("`{}`", shortened(&one_line(text), 400))
}

pub(crate) fn text_of(rule: &Rule) -> String {
    let text = rule.expression.text().trim();
    if rule.optional_old_self { format!("{text} // optionalOldSelf") } else { text.to_owned() }
}

fn cel(pair: &mut NodePair<'_>) {
    let (lost, gained) = (only_in(&pair.old, &pair.new), only_in(&pair.new, &pair.old));
    let quoted = |rules: &[&Rule]| rules.iter().map(|rule| quote(&text_of(rule))).collect::<Vec<_>>().join(", ");
    let (class, text) = match (&lost[..], &gained[..]) {
        ([], []) => return,
        ([], _) => (Class::CelRuleAdded, format!("new rule {}", quoted(&gained))),
        (_, []) => (Class::CelRuleRemoved, format!("rule {} was removed", quoted(&lost))),
        _ => (Class::CelRuleChanged, format!("rule {} changed to {}", quoted(&lost), quoted(&gained))),
    };
    let [old, new] = [&lost, &gained].map(|rules| rules.iter().copied().map(text_of).collect::<Vec<_>>());
    let change = pair.report(class, text).values(old, new);
    if let Some(rule) = gained.first() {
        change.at(rule.place.field("rule"));
    }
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
