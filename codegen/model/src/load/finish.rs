//! The steps of loading that can only run once every node of a schema exists.

use keelgen_support::check::{Subject, has_type};
use keelgen_support::structure::{Additional, JsonType, Structure};
use serde_json::Value;

use super::node::{Dialect, Reader};
use super::{merge, validations};
use crate::{Node, NodeId, NodeRef, Schema};

/// Limits on the size and depth of a default after nested defaults are applied to it.
const MAX_DEFAULTED_VALUES: usize = 10_000;
const MAX_DEFAULT_DEPTH: usize = 64;

pub(super) fn finish(reader: &mut Reader<'_>, root: NodeId, is_kind: bool) {
    merge::merge_all(reader);
    if is_kind {
        let root = reader.schema.get_mut(root);
        (root.is_resource, root.json_type) = (true, JsonType::Object);
    }
    for node in reader.schema.nodes_mut() {
        normalize_structure(node, reader.dialect);
    }
    if reader.draft.is_some() {
        reader.finish_standalone();
    }
    drop_invalid_defaults(reader);
    validations::compile_all(reader, |id| id);
    mark_rules(&mut reader.schema);
}

fn normalize_structure(node: &mut Node, dialect: Dialect) {
    node.required.sort();
    node.required.dedup();
    let values = || node.keywords.allowed().iter().filter(|member| !member.is_null());
    if node.is_plain && node.json_type == JsonType::Any && values().count() > 0 && values().all(Value::is_string) {
        (node.json_type, node.nullable) = (JsonType::String, node.keywords.allowed().contains(&Value::Null));
    }
    let has = |key: &str| node.ignored.contains_key(key);
    let has_branches =
        !node.combinators.is_empty() || ["if", "dependentSchemas", "$dynamicRef", "$recursiveRef"].into_iter().any(has);
    let has_unchecked_keys =
        has("patternProperties") || (node.is_plain && has("unevaluatedProperties") && has_branches);
    let keeps_unknown = has_unchecked_keys || matches!(dialect, Dialect::Plain | Dialect::Unpruned);
    if has_unchecked_keys || (keeps_unknown && node.additional == Additional::Allowed) {
        node.additional = Additional::Unspecified;
    }
    node.preserves_unknown |= match node.json_type {
        JsonType::Array => node.items.is_none(),
        // Only a non-structural schema has neither a type nor children.
        JsonType::Any if node.children().next().is_none() => true,
        JsonType::Any | JsonType::Object => keeps_unknown && node.additional == Additional::Unspecified,
        _ => false,
    };
}

fn drop_invalid_defaults(reader: &mut Reader<'_>) {
    let problem = |node: NodeRef<'_>| match node.default.as_ref()? {
        default if !fits(node, default) => Some((node.id(), "does not match its schema")),
        default if !defaulting_terminates(node, default, &mut { MAX_DEFAULTED_VALUES }, 0) => {
            Some((node.id(), "expands into nested defaults without end"))
        }
        _ => None,
    };
    for (id, why) in reader.schema.nodes().filter_map(problem).collect::<Vec<_>>() {
        let node = reader.schema.get_mut(id);
        if let Some(default) = node.default.take() {
            node.ignored.insert("default".to_owned(), default);
        }
        // In a standalone schema a default is an annotation, which need not be valid.
        if !node.is_plain {
            let message = format!("this default {why}, and is not applied");
            reader.diagnostics.push(node.place.field("default").warning(message));
        }
    }
}

/// Whether applying nested defaults to `value` stays within the limits. In a recursive schema it may never finish.
fn defaulting_terminates(node: NodeRef<'_>, value: &Value, left: &mut usize, depth: usize) -> bool {
    *left = left.saturating_sub(1);
    let members = value.as_object().into_iter().flatten().filter_map(|(key, member)| Some((node.child(key)?, member)));
    let items = value.as_array().into_iter().flatten().filter_map(|item| Some((node.items()?, item)));
    let missing = node.properties().filter(|(name, _)| value.is_object() && value[name].is_null());
    let defaulted = missing.filter_map(|(_, property)| Some((property, property.node().default.as_ref()?)));
    *left > 0
        && depth < MAX_DEFAULT_DEPTH
        && members.chain(items).chain(defaulted).all(|(node, it)| defaulting_terminates(node, it, left, depth + 1))
}

/// Whether a value has the types and fields that the node requires.
pub(super) fn fits(node: NodeRef<'_>, value: &Value) -> bool {
    match value {
        Value::Null if node.nullable => true,
        _ if !has_type(value.view(), node.json_type) => false,
        _ if !node.variants.is_empty() => {
            let variants =
                node.variants.iter().map(|&id| node.at(id)).filter(|it| has_type(value.view(), it.variant_type()));
            variants.map(|variant| fits(variant, value)).reduce(|one, other| one && other).unwrap_or(false)
        }
        _ if !has_type(value.view(), node.form()) && node.is_plain => false,
        Value::Array(items) if !node.tuple.is_empty() => {
            items.len() == node.tuple.len() && node.tuple.iter().zip(items).all(|(&id, item)| fits(node.at(id), item))
        }
        Value::Number(number) if node.is_unsigned() => number.is_u64(),
        Value::Number(number) if node.format.as_deref() == Some("int32") => {
            number.as_f64().is_some_and(|it| it as i32 as f64 == it)
        }
        Value::Array(items) => node.items().is_none_or(|node| items.iter().all(|item| fits(node, item))),
        Value::Object(members) => {
            let is_given =
                |name: &String| members.contains_key(name) || node.property(name).is_some_and(Structure::has_default);
            let is_kept = node.preserves_unknown || node.is_resource || node.additional == Additional::Allowed;
            node.required.iter().all(is_given)
                && members.iter().all(|(key, it)| node.child(key).map_or(is_kept, |node| fits(node, it)))
        }
        _ => true,
    }
}

/// Sets `has_rules` on every node. Because of cycles, this repeats until nothing changes.
pub(super) fn mark_rules(schema: &mut Schema) {
    loop {
        let mut has_changed = false;
        for index in (0..schema.nodes.len()).rev() {
            let node = &schema.nodes[index];
            if !node.has_rules && (!node.rules.is_empty() || node.children().any(|child| schema.get(child).has_rules)) {
                (schema.get_mut(NodeId(index)).has_rules, has_changed) = (true, true);
            }
        }
        if !has_changed {
            return;
        }
    }
}
