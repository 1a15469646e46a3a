//! The protobuf-specific checks and adjustments that run after rules files have been applied to a message.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_support::document::Diagnostic;
use keelgen_support::proto::{Count, Form, Kind, Types};
use keelgen_support::structure::{JsonType, Structure};
use serde_json::Value;

use super::Tables;
use crate::{AddedDefault, Api, DefaultValue, Keyword};

pub(super) fn message(api: &mut Api, tables: &Tables<'_>, diagnostics: &mut Vec<Diagnostic>) {
    // NaN and the infinities are strings in JSON, so they would pass a bound unless a number is required.
    for node in api.schema.nodes_mut() {
        if node.keywords.iter().any(|it| matches!(it, Keyword::Minimum(_) | Keyword::Maximum(_))) {
            node.json_type = JsonType::Number;
        }
    }
    for default in &api.added.defaults {
        let Some(parent) = default.parent.follow(Form::of(tables, &api.name)) else { continue };
        let Some(field) = parent.fields().iter().find(|field| field.name == default.name) else { continue };
        let fits = match &default.value {
            DefaultValue::Constant(value) => parent.property(field.name).is_some_and(|form| form.holds(value)),
            DefaultValue::Computed(_) => true,
        };
        diagnostics.push(default.place.error(match (field.count, field.kind) {
            (Count::Oneof(_), _) => "a field of a oneof can't have a default",
            (Count::Always, _) => "a field that is `required` in its .proto file can't have a default",
            _ if fits => continue,
            (_, Kind::Enum(_)) => "this default is not one of the enum's values",
            _ => "this default is not a value of the field's type",
        }));
    }
}

/// Returns an error for each default that creates a message whose own defaults can trigger it again.
pub(super) fn endless_defaults(ruled: &BTreeMap<String, Api>, tables: &Tables<'_>) -> Vec<Diagnostic> {
    let defaults = |name: &str| ruled.get(name).into_iter().flat_map(|api| &api.added.defaults);
    let made_by = |name: &str| defaults(name).flat_map(|default| made(tables, name, default)).collect();
    let help = "set the default on a field of a message that the default value can't contain";
    let mut errors = Vec::new();
    for name in ruled.keys() {
        for default in defaults(name).filter(|it| closure(made(tables, name, it), made_by).contains(name)) {
            let message = format!("this default can create a `{name}`, which gets the same default again without end");
            errors.push(default.place.error(message).help(help));
        }
    }
    errors
}

/// The messages that a default of `owner` can create.
fn made(tables: &Tables<'_>, owner: &str, default: &AddedDefault) -> Vec<String> {
    let Some(parent) = default.parent.follow(Form::of(tables, owner)) else { return Vec::new() };
    let kinds = |fields: &[keelgen_support::proto::Field<'_>], only: Option<&str>| {
        let fields = fields.iter().filter(|field| only.is_none_or(|name| name == field.name));
        fields.filter_map(|field| field.kind.message().map(str::to_owned)).collect()
    };
    match &default.value {
        DefaultValue::Constant(value) => parent.property(&default.name).map_or(Vec::new(), |it| held(it, value)),
        DefaultValue::Computed(_) => {
            let parts = |name: &str| kinds(tables.fields(name).unwrap_or_default(), None);
            closure(kinds(parent.fields(), Some(&default.name)), parts).into_iter().collect()
        }
    }
}

/// The message types of a value and of everything nested in it.
fn held(form: Form<'_>, value: &Value) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().map(|(key, member)| (form.child(key), member));
    let items = value.as_array().into_iter().flatten().map(|item| (form.items(), item));
    let below = members.chain(items).filter_map(|(form, part)| Some(held(form?, part))).flatten();
    form.message().map(str::to_owned).into_iter().chain(below).collect()
}

fn closure(mut pending: Vec<String>, next: impl Fn(&str) -> Vec<String>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if !found.contains(&name) {
            pending.extend(next(&name));
            found.insert(name);
        }
    }
    found
}
