//! Decides which of Kubernetes' types a schema is a copy of. The copy may come from an older or a newer release.

use std::cmp::Reverse;

use keelgen_model::NodeRef;
use keelgen_support::structure::{JsonType, Structure};

use super::table::{Type, Value};
use crate::words::words;

/// Field names that all kinds of structs have, so that they say nothing about a type.
const COMMON_FIELDS: &[&str] =
    &["hosts", "key", "kind", "metadata", "name", "namespace", "path", "selector", "spec", "type", "value"];

/// The types that have only common fields, with words that their descriptions have had in all releases.
const PHRASES: &[(&str, &str)] =
    &[("LocalObjectReference", "of the referent"), ("SecretReference", "a secret resource")];

/// How many levels below a struct are compared.
const DEPTH: usize = 2;

/// How a schema's properties compare with a type's fields.
#[derive(Clone, Copy, Default)]
struct Comparison {
    /// The properties that the type has, with the same JSON type.
    matching: usize,
    /// The same, with the matching properties below them.
    weight: usize,
    /// The other properties.
    unknown: usize,
}

/// `expected` is the type that the parent's type has here, and `field` is the name of the parent's field.
pub(crate) fn recognise(node: NodeRef<'_>, expected: Option<&'static Type>, field: &str) -> Option<&'static Type> {
    if node.is_resource || node.properties.is_empty() {
        return None;
    }
    if expected.is_some_and(|ty| compare(node, ty, 0).unknown == 0) {
        return expected;
    }
    // A copy may have one field that the type lacks, so two fields are looked up.
    let candidates = node.properties.keys().take(2).flat_map(|name| Type::with_field(name));
    let copies = candidates.filter_map(|ty| Some((ty, as_copy(node, ty, field)?)));
    let rank = |(ty, found): &(&Type, Comparison)| {
        // `additionalPodAntiAffinity` names one of two types that start with the same word.
        let named = if field.to_lowercase().ends_with(&ty.name.to_lowercase()) { ty.name.len() } else { 0 };
        (found.unknown, Reverse(named), lacks_first_word(node, ty, field), !ty.is_often_embedded, ty.fields.len())
    };
    copies.min_by_key(rank).map(|(ty, _)| ty).or(expected.filter(|ty| resembles(node, ty)))
}

/// Whether the type has most of the schema's properties.
pub(crate) fn resembles(node: NodeRef<'_>, ty: &Type) -> bool {
    let found = compare(node, ty, 0);
    found.matching > found.unknown
}

/// The fewer fields a schema has, the more it must have in common with the type to count as its copy.
fn as_copy(node: NodeRef<'_>, ty: &Type, field: &str) -> Option<Comparison> {
    let total = ty.fields.iter().filter(|field| field.since.is_none() || field.since == ty.since()).count();
    if node.properties.len() * 2 <= total || !has_required_fields(node, ty) {
        return None;
    }
    let found = compare(node, ty, DEPTH);
    let has_own_field = node.properties.keys().any(|name| !COMMON_FIELDS.contains(&name.as_str()));
    let is_copy = match found.weight {
        _ if found.unknown * 8 > found.matching || found.matching * 2 <= total => false,
        _ if !has_own_field && !ty.is_often_embedded && !is_mentioned(node, ty, field) => false,
        8.. => true,
        _ if found.matching * 3 < total * 2 => false,
        5.. => true,
        _ => (ty.is_often_embedded && has_own_field && found.matching > 1) || is_mentioned(node, ty, field),
    };
    is_copy.then_some(found)
}

fn has_required_fields(node: NodeRef<'_>, ty: &Type) -> bool {
    ty.fields.iter().all(|field| !field.is_required || node.property(field.name).is_some())
}

fn compare(node: NodeRef<'_>, ty: &Type, depth: usize) -> Comparison {
    let mut found = Comparison::default();
    for (name, property) in node.properties() {
        match ty.field(name).and_then(|field| weight_below(property, &field.value, depth)) {
            Some(below) => (found.matching, found.weight) = (found.matching + 1, found.weight + 1 + below),
            None => found.unknown += 1,
        }
    }
    found
}

/// How many properties inside the value match, or `None` if the value has another type.
fn weight_below(node: NodeRef<'_>, value: &Value, depth: usize) -> Option<usize> {
    match (value, node.json_type) {
        (Value::List(item), JsonType::Array) => node.items().map_or(Some(0), |it| weight_below(it, item, depth)),
        (Value::Map(values), JsonType::Object) if node.properties.is_empty() => {
            node.values().map_or(Some(0), |it| weight_below(it, values, depth))
        }
        (Value::Named("bool"), JsonType::Boolean)
        | (Value::Named("i32" | "i64" | "IntOrString"), JsonType::Integer)
        | (Value::Named("String" | "Time" | "IntOrString" | "Quantity"), JsonType::String)
        | (Value::Named("IntOrString" | "Quantity"), JsonType::IntOrString | JsonType::Any)
        | (Value::Named("FieldsV1"), JsonType::Object) => Some(0),
        (Value::Named(name), JsonType::Object) => {
            let ty = Type::named(name)?;
            if depth == 0 || node.properties.is_empty() {
                return Some(0);
            }
            let found = compare(node, ty, depth - 1);
            (found.matching > found.unknown && has_required_fields(node, ty)).then_some(found.weight)
        }
        _ => None,
    }
}

fn is_mentioned(node: NodeRef<'_>, ty: &Type, field: &str) -> bool {
    let has_phrase = |phrase: &str| descriptions(node).any(|text| text.contains(phrase));
    field.eq_ignore_ascii_case(ty.name)
        || node.description.as_ref().is_some_and(|text| text.split(' ').next() == Some(ty.name))
        || PHRASES.iter().any(|(name, phrase)| *name == ty.name && has_phrase(phrase))
}

/// Tells apart types with the same fields, such as `SecretKeySelector` and `ConfigMapKeySelector`. It returns whether the
/// first word of the type's name is missing from the descriptions of the properties, from the field's name, and from its
/// description.
fn lacks_first_word(node: NodeRef<'_>, ty: &Type, field: &str) -> [bool; 3] {
    let first_word = words(ty.name).swap_remove(0);
    let texts = [&descriptions(node).collect::<String>(), field, node.description.as_deref().unwrap_or_default()];
    texts.map(|text| !text.to_lowercase().contains(&first_word))
}

fn descriptions(node: NodeRef<'_>) -> impl Iterator<Item = &str> {
    node.properties().filter_map(|(_, property)| property.node().description.as_deref())
}
