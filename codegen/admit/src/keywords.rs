//! Checks a value against a schema's keywords, using the same calls as generated code.

use keelgen_model::{NodeId, NodeRef};
use keelgen_support::check::{Branch, Field};
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use serde_json::Value;

fn check<'a>(node: NodeRef<'_>, field: Field<'a, Value>) -> Field<'a, Value> {
    check_own(node, if node.is_resource { field.embedded_resource() } else { field })
}

/// Like `check`, but skips the checks for an embedded resource, which don't apply to the root of a kind.
pub(crate) fn check_own<'a>(node: NodeRef<'_>, field: Field<'a, Value>) -> Field<'a, Value> {
    let field = if node.is_plain { plain_type(node, field.exactly()) } else { server_type(node, field) };
    let has_limits = !node.limits.is_empty() || node.checked_format.is_some();
    let field = if has_limits { limits(node, field) } else { field };
    field.within(|value, _| {
        if value.is_object() || value.is_array() {
            parts(node, field);
        }
    });
    if node.combinators.is_empty() { field } else { combinators(node, field) }
}

fn plain_type<'a>(node: NodeRef<'_>, mut field: Field<'a, Value>) -> Field<'a, Value> {
    if !node.limits.allowed.is_empty() {
        field = field.allowed(&node.limits.allowed);
    }
    if node.nullable { field.skip_null() } else { field }.of_type(node.json_type)
}

/// The API server checks a null against `type` and `enum` only.
fn server_type<'a>(node: NodeRef<'_>, mut field: Field<'a, Value>) -> Field<'a, Value> {
    if !node.limits.allowed.is_empty() {
        field = field.allowed(&node.limits.allowed);
    }
    if node.nullable {
        field = field.skip_null();
    }
    match (node.json_type, node.checked_format) {
        (JsonType::Any | JsonType::String, Some(_)) => field.of_formatted_type(node.json_type),
        (json_type, _) => field.of_type(json_type),
    }
    .skip_null()
}

fn limits<'a>(node: NodeRef<'_>, mut field: Field<'a, Value>) -> Field<'a, Value> {
    let limits = &node.limits;
    field = limits.max_length.into_iter().fold(field, Field::max_length);
    field = limits.min_length.into_iter().fold(field, Field::min_length);
    field = limits.pattern.iter().fold(field, Field::pattern);
    field = node.checked_format.into_iter().fold(field, Field::format);
    field = limits
        .minimum
        .iter()
        .fold(field, |it, bound| if bound.exclusive { it.above(bound.value) } else { it.minimum(bound.value) });
    field = limits
        .maximum
        .iter()
        .fold(field, |it, bound| if bound.exclusive { it.below(bound.value) } else { it.maximum(bound.value) });
    field = limits.multiple_of.into_iter().fold(field, Field::multiple_of);
    field = limits.min_items.into_iter().fold(field, Field::min_items);
    field = limits.max_items.into_iter().fold(field, Field::max_items);
    field = limits.min_properties.into_iter().fold(field, Field::min_properties);
    limits.max_properties.into_iter().fold(field, Field::max_properties)
}

#[inline(never)]
fn parts<'a>(node: NodeRef<'_>, mut field: Field<'a, Value>) -> Field<'a, Value> {
    field = field.required(&node.required);
    field.within(|value, at| {
        for (key, member) in value.as_object().into_iter().flatten() {
            match (node.property(key), node.additional) {
                (Some(property), _) => _ = check(property, at.field(key, member)),
                (None, Additional::Values(values)) => _ = check(node.at(values), at.key(key).this(member)),
                _ => {}
            }
        }
    });
    if node.additional == Additional::Forbidden && !node.is_resource {
        field = field.no_others(&node.properties.keys().map(String::as_str).collect::<Vec<_>>());
    }
    if let Some(items) = node.items() {
        field = field.items(|item| check(items, item));
    }
    match node.list_type {
        ListType::Atomic => field,
        ListType::Set => field.unique_items(&[]),
        ListType::Map => field.unique_items(&node.list_keys().collect::<Vec<_>>()),
    }
}

#[inline(never)]
fn combinators<'a>(node: NodeRef<'_>, field: Field<'a, Value>) -> Field<'a, Value> {
    type Combinator<'a> = fn(Field<'a, Value>, &[Branch<'_, Value>]) -> Field<'a, Value>;
    let all = &node.combinators;
    let combinators: [(&[NodeId], Combinator<'a>); 4] = [
        (&all.all_of, Field::all_of),
        (&all.any_of, Field::any_of),
        (&all.one_of, Field::one_of),
        (all.not.as_slice(), Field::none_of),
    ];
    combinators.into_iter().filter(|(ids, _)| !ids.is_empty()).fold(field, |field, (ids, combine)| {
        let checks: Vec<_> = ids.iter().map(|&id| branch(node.at(id))).collect();
        combine(field, &checks.iter().map(|check| check as Branch<'_, Value>).collect::<Vec<_>>())
    })
}

fn branch(node: NodeRef<'_>) -> impl for<'b> Fn(Field<'b, Value>) -> Field<'b, Value> {
    move |field| check(node, field)
}
