//! What can only be settled once every node of a schema exists.

use keelgen_support::check::{Subject, has_type};
use keelgen_support::structure::{Additional, JsonType, Structure};
use serde_json::Value;

use super::node::{Dialect, Reader};
use super::{merge, validations};
use crate::{Node, NodeId, NodeRef, Schema};

/// How many values one default may grow to, and how deep.
const MAX_DEFAULTED_VALUES: usize = 10_000;
const MAX_DEFAULT_DEPTH: usize = 64;

pub(super) fn finish(mut reader: Reader<'_>, root: NodeId, is_kind: bool) -> Schema {
    merge::merge_all(&mut reader);
    if is_kind {
        let root = reader.schema.get_mut(root);
        (root.is_resource, root.json_type) = (true, JsonType::Object);
    }
    for node in reader.schema.nodes_mut() {
        settle_form(node, reader.dialect);
    }
    drop_misfit_defaults(&mut reader);
    validations::compile_all(&mut reader, |id| id);
    mark_rules(&mut reader.schema);
    reader.schema
}

fn settle_form(node: &mut Node, dialect: Dialect) {
    node.required.sort();
    node.required.dedup();
    let values = || node.limits.allowed.iter().filter(|member| !member.is_null());
    if node.is_plain && node.json_type == JsonType::Any && values().count() > 0 && values().all(Value::is_string) {
        (node.json_type, node.nullable) = (JsonType::String, node.limits.allowed.contains(&Value::Null));
    }
    let has_unchecked_keys = node.ignored.contains_key("patternProperties");
    let keeps_unknown = has_unchecked_keys || matches!(dialect, Dialect::Plain | Dialect::Unpruned);
    if has_unchecked_keys || (keeps_unknown && node.additional == Additional::Allowed) {
        node.additional = Additional::Unspecified;
    }
    node.preserves_unknown |= match node.json_type {
        JsonType::Array => node.items.is_none(),
        // Only a schema that is not structural says nothing about a value's form.
        JsonType::Any if node.children().next().is_none() => true,
        JsonType::Any | JsonType::Object => keeps_unknown && node.additional == Additional::Unspecified,
        _ => false,
    };
}

fn drop_misfit_defaults(reader: &mut Reader<'_>) {
    let fault = |node: NodeRef<'_>| match node.default.as_ref()? {
        default if !fits(node, default) => Some((node.id(), "does not fit its schema")),
        default if !ends(node, default, &mut { MAX_DEFAULTED_VALUES }, 0) => {
            Some((node.id(), "calls for further ones without end"))
        }
        _ => None,
    };
    for (id, why) in reader.schema.nodes().filter_map(fault).collect::<Vec<_>>() {
        let node = reader.schema.get_mut(id);
        node.ignored.extend(node.default.take().map(|default| ("default".to_owned(), default)));
        reader.diagnostics.push(node.place.field("default").warning(format!("this default {why}, and is not applied")));
    }
}

/// Whether defaulting inside `value` stays within bounds, which in a recursive schema it may not.
fn ends(node: NodeRef<'_>, value: &Value, left: &mut usize, depth: usize) -> bool {
    *left = left.saturating_sub(1);
    let members = value.as_object().into_iter().flatten().filter_map(|(key, member)| Some((node.child(key)?, member)));
    let items = value.as_array().into_iter().flatten().filter_map(|item| Some((node.items()?, item)));
    let lacking = node.properties().filter(|(name, _)| value.is_object() && value[name].is_null());
    let defaulted = lacking.filter_map(|(_, property)| Some((property, property.node().default.as_ref()?)));
    *left > 0
        && depth < MAX_DEFAULT_DEPTH
        && members.chain(items).chain(defaulted).all(|(node, it)| ends(node, it, left, depth + 1))
}

/// Whether a value has the types and the fields that the node asks for.
pub(super) fn fits(node: NodeRef<'_>, value: &Value) -> bool {
    match value {
        Value::Null if node.nullable => true,
        _ if !has_type(value.view(), node.json_type) => false,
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

/// Sets `has_rules`, going round again for as long as a cycle carries it further.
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
