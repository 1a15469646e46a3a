//! Drops nulls and fills in defaults.

use serde_json::Value;

use crate::structure::Structure;

/// Whether documents are Kubernetes objects. A plain JSON Schema has no say about nulls but through `type`.
pub(super) fn drops_nulls<'s>(root: impl Structure<'s>) -> bool {
    root.is_resource() || ["apiVersion", "kind"].iter().all(|it| root.property(it).is_some())
}

/// Defaults top down, and then inside each default. With `drops_nulls`, a null that may not be one counts as absent.
pub(super) fn apply<'s, S: Structure<'s>>(schema: S, value: &mut Value, drops_nulls: bool) {
    // Returns whether anything is left of the child.
    let complete = |schema: S, child: &mut Value| {
        if child.is_null() && !schema.nullable() && drops_nulls {
            match schema.default_value() {
                Some(default) => *child = default,
                None => return false,
            }
        }
        apply(schema, child, drops_nulls);
        true
    };
    match value {
        Value::Object(members) => {
            for (name, property) in schema.properties().filter(|(_, property)| property.has_default()) {
                if !members.contains_key(name) {
                    members.extend(property.default_value().map(|default| (name.to_owned(), default)));
                }
            }
            members.retain(|key, member| schema.child(key).is_none_or(|schema| complete(schema, member)));
        }
        Value::Array(items) => {
            // A null item stays, and is a type error.
            schema.items().into_iter().for_each(|schema| items.iter_mut().for_each(|item| _ = complete(schema, item)));
        }
        _ => {}
    }
}
