//! Runs a schema's CEL rules on a document and, for an update, on the old object.

use keelgen_model::{NodeRef, Rule};
use keelgen_support::cel::{self, Budget};
use keelgen_support::check::{self, At, correlate};
use keelgen_support::structure::{ListType, Structure};
use serde_json::Value;

use crate::eval::{self, evaluate};

/// A JSON value, and its CEL value if a rule on an ancestor has already converted it.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    json: &'a Value,
    cel: Option<&'a cel::Value>,
}

impl<'a> Side<'a> {
    pub fn new(json: &'a Value) -> Self {
        Self { json, cel: None }
    }

    fn member(self, key: &str) -> Option<Self> {
        Some(Self { json: self.json.get(key)?, cel: self.cel.and_then(|it| it.member(key)) })
    }

    fn item(self, index: usize) -> Option<Self> {
        Some(Self { json: self.json.get(index)?, cel: self.cel.and_then(|it| it.item(index)) })
    }

    fn for_cel(self, form: NodeRef<'_>) -> cel::Value {
        self.cel.cloned().unwrap_or_else(|| cel::Value::of(self.json, form))
    }
}

/// Runs the rules at and below `node`, parents first. `form` gives the value's structure: it is `node` itself, or the
/// schema node that `node` is an overlay for.
pub(crate) fn check(node: NodeRef<'_>, form: NodeRef<'_>, new: Side<'_>, old: Option<Side<'_>>, at: At<'_>) {
    if !node.has_rules || new.json.is_null() {
        return;
    }
    let old = old.filter(|old| !old.json.is_null());
    if node.rules.is_empty() {
        return check_parts(node, form, new, old, at);
    }
    let reads_old =
        |rule: &Rule| rule.is_transition() || rule.message_expression.as_ref().is_some_and(|it| it.uses("oldSelf"));
    let this = [("self", new.for_cel(form))];
    let old_self = old.filter(|_| node.rules.iter().any(reads_old)).map(|old| old.for_cel(form));
    for rule in &node.rules {
        run(rule, &this, old_self.as_ref(), at);
    }
    let [(_, this)] = this;
    let old = old.map(|old| Side { cel: old_self.as_ref().or(old.cel), ..old });
    check_parts(node, form, Side { cel: Some(&this), ..new }, old, at);
}

fn check_parts(node: NodeRef<'_>, form: NodeRef<'_>, new: Side<'_>, old: Option<Side<'_>>, at: At<'_>) {
    let members = new.json.as_object();
    // An entry of a rules file often names a few fields of an object that has many.
    let is_narrow = node.values().is_none() && members.is_some_and(|members| node.properties.len() < members.len());
    let named = node.properties.keys().take_while(|_| is_narrow).filter_map(|key| members?.get_key_value(key));
    for (key, json) in named.chain(members.filter(|_| !is_narrow).into_iter().flatten()) {
        let (at, child, form) = match form.property(key) {
            Some(declared) if std::ptr::eq(node.node(), form.node()) => {
                (at.property(key), Some(declared), Some(declared))
            }
            Some(declared) => (at.property(key), node.property(key), Some(declared)),
            None => (at.key(key), node.values(), form.values()),
        };
        if let (Some(node), Some(form)) = (child.filter(|child| child.has_rules), form) {
            let member = Side { json, cel: new.cel.and_then(|it| it.member(key)) };
            check(node, form, member, old.and_then(|it| it.member(key)), at);
        }
    }
    if let (Some(items), Some(node), Some(item_form)) = (new.json.as_array(), node.items(), form.items()) {
        let old_items = old.and_then(|old| old.json.as_array()).filter(|_| form.list_type == ListType::Map);
        let positions =
            old_items.map(|old| correlate(items, old, &form.list_keys().collect::<Vec<_>>())).unwrap_or_default();
        for (index, item) in (0..items.len()).filter_map(|index| Some((index, new.item(index)?))) {
            let old = positions.get(index).and_then(|&position| old?.item(position?));
            check(node, item_form, item, old, at.index(index));
        }
    }
}

fn run(rule: &Rule, this: &[(&str, cel::Value); 1], old: Option<&cel::Value>, at: At<'_>) {
    let keys: Vec<_> = rule.field_path.iter().map(String::as_str).collect();
    let mut report = check::Rule::on(rule.schema_type(), rule.expression.text())
        .reason(rule.reason)
        .field_path(&keys, &rule.field_path_text);
    if let Some(message) = &rule.message {
        report = report.message(message);
    }
    if let Some(expression) = &rule.message_expression {
        report = report.message_expression(expression.text());
    }
    if rule.is_transition() {
        report = if rule.optional_old_self { report.optional_transition() } else { report.transition() };
    }
    if rule.warns {
        report = report.warning();
    }
    let old_self = if rule.optional_old_self { Some(cel::Value::optional(old.cloned())) } else { old.cloned() };
    let variables: &[_] = match old_self {
        Some(old_self) => &[this[0].clone(), ("oldSelf", old_self)],
        None => this,
    };
    let holds = |budget: &Budget| eval::holds(&rule.expression, variables, budget);
    let message = |budget: &Budget| {
        let expression = rule.message_expression.as_ref()?;
        Some(evaluate(expression, variables, budget).and_then(|message| message.to_text()))
    };
    at.rule(&report, old.is_some(), &holds, &message);
}
