//! Checks a value against a schema's keywords, using the same calls as generated code.

use keelgen_model::{Keyword, NodeId, NodeRef};
use keelgen_support::check::{Branch, Field};
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use serde_json::Value;

pub(crate) fn check<'a>(node: NodeRef<'_>, field: Field<'a, Value>) -> Field<'a, Value> {
    check_own(node, if node.is_resource { field.embedded_resource() } else { field })
}

/// Like `check`, but skips the checks for an embedded resource, which don't apply to the root of a kind.
pub(crate) fn check_own<'a>(node: NodeRef<'_>, field: Field<'a, Value>) -> Field<'a, Value> {
    let mut field = check_enum_and_type(node, field);
    for keyword in node.keywords.iter() {
        field = check_keyword(keyword, field);
    }
    if let Some(format) = node.checked_format {
        field = field.format(format);
    }
    if let Some(format) = node.checked_range {
        let bounds = node.keywords.iter().filter_map(|keyword| match *keyword {
            Keyword::Minimum(bound) | Keyword::Maximum(bound) => Some(bound.value),
            Keyword::MultipleOf(factor) => Some(factor),
            _ => None,
        });
        field = field.within_format(format, &Vec::from_iter(bounds));
    }
    field.within(|value, _| {
        if value.is_object() || value.is_array() {
            parts(node, field);
        }
    });
    if node.combinators.is_empty() { field } else { combinators(node, field) }
}

fn check_enum_and_type<'a>(node: NodeRef<'_>, mut field: Field<'a, Value>) -> Field<'a, Value> {
    if node.is_plain {
        field = field.exactly();
    }
    if !node.keywords.allowed().is_empty() {
        let mut is_allowed = None;
        field.within(|value, _| is_allowed = node.keywords.quickly_allows(value));
        field = match is_allowed {
            Some(true) => field,
            Some(false) => field.not_among(node.keywords.allowed()),
            None => field.allowed(node.keywords.allowed()),
        };
    }
    if node.nullable {
        field = field.skip_null();
    }
    // The API server checks nothing but `type` and `enum` on a null.
    match (node.json_type, node.checked_format) {
        _ if node.is_plain => field.of_type(node.json_type),
        (JsonType::Any | JsonType::String, Some(_)) => field.of_formatted_type(node.json_type).skip_null(),
        _ => field.of_type(node.json_type).skip_null(),
    }
}

fn check_keyword<'a>(keyword: &Keyword, field: Field<'a, Value>) -> Field<'a, Value> {
    match *keyword {
        // This was checked before `type`.
        Keyword::Enum(_) => field,
        Keyword::MaxLength(limit) => field.max_length(limit),
        Keyword::MinLength(limit) => field.min_length(limit),
        Keyword::Pattern(ref pattern) => field.pattern(pattern),
        Keyword::Minimum(bound) if bound.exclusive => field.above(bound.value),
        Keyword::Minimum(bound) => field.minimum(bound.value),
        Keyword::Maximum(bound) if bound.exclusive => field.below(bound.value),
        Keyword::Maximum(bound) => field.maximum(bound.value),
        Keyword::MultipleOf(factor) => field.multiple_of(factor),
        Keyword::MinItems(limit) => field.min_items(limit),
        Keyword::MaxItems(limit) => field.max_items(limit),
        Keyword::MinProperties(limit) => field.min_properties(limit),
        Keyword::MaxProperties(limit) => field.max_properties(limit),
    }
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
fn combinators<'a>(node: NodeRef<'_>, mut field: Field<'a, Value>) -> Field<'a, Value> {
    type Combinator<'a> = fn(Field<'a, Value>, &[Branch<'_, Value>]) -> Field<'a, Value>;
    let all = &node.combinators;
    let combinators: [(&[NodeId], Combinator<'a>); 4] = [
        (&all.all_of, Field::all_of),
        (&all.any_of, Field::any_of),
        (&all.one_of, Field::one_of),
        (all.not.as_slice(), Field::none_of),
    ];
    for (ids, combine) in combinators.into_iter().filter(|(ids, _)| !ids.is_empty()) {
        let checks: Vec<_> = ids.iter().map(|&id| branch(node.at(id))).collect();
        field = combine(field, &checks.iter().map(|check| check as Branch<'_, Value>).collect::<Vec<_>>());
    }
    field
}

fn branch(node: NodeRef<'_>) -> impl for<'b> Fn(Field<'b, Value>) -> Field<'b, Value> {
    move |field| check(node, field)
}
