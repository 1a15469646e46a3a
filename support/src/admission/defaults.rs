//! Drops nulls and fills in defaults.

use serde_json::Value;

use crate::structure::Structure;

/// Whether nulls are dropped, which is the case for Kubernetes objects. In plain JSON Schema, only `type` governs
/// nulls.
pub(super) fn drops_nulls<'s>(root: impl Structure<'s>) -> bool {
    root.is_resource() || ["apiVersion", "kind"].iter().all(|it| root.property(it).is_some())
}

/// Applies defaults from the top down, including inside each default. If `drops_nulls` is set, a null in a non-nullable
/// field counts as absent.
pub(super) fn apply<'s, S: Structure<'s>>(schema: S, value: &mut Value, drops_nulls: bool) {
    // Returns false if the child is a null that should be dropped.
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
                if !members.contains_key(name)
                    && let Some(default) = property.default_value()
                {
                    members.insert(name.to_owned(), default);
                }
            }
            members.retain(|key, member| schema.child(key).is_none_or(|schema| complete(schema, member)));
        }
        Value::Array(items) => {
            // A null item stays, and is a type error.
            if let Some(schema) = schema.items() {
                for item in items {
                    complete(schema, item);
                }
            }
        }
        _ => {}
    }
}
