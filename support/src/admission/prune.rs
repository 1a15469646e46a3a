//! Removes the fields that a schema does not have.

use serde_json::Value;

use super::metadata;
use crate::check::At;
use crate::path::Keys;
use crate::report::Reason;
use crate::structure::{Additional, Structure};

/// Prunes `value` and decodes the metadata of each resource in it. If `warns` is set, unknown fields are only warnings.
pub(super) fn prune<'s, S: Structure<'s>>(schema: S, value: &mut Value, at: At<'_>, warns: bool) {
    Pruner { warns }.node(Some(schema), false, value, at);
}

#[derive(Clone, Copy)]
pub(super) struct Pruner {
    warns: bool,
}

impl Pruner {
    /// Without a schema, every field is unknown. A list that preserves unknown fields passes that on to its items.
    fn node<'s, S: Structure<'s>>(self, schema: Option<S>, preserves: bool, value: &mut Value, at: At<'_>) {
        let preserves = preserves || schema.is_some_and(S::preserves_unknown);
        match value {
            Value::Array(items) => {
                let schema = schema.and_then(S::items);
                if schema.is_some() || !preserves {
                    for (index, item) in items.iter_mut().enumerate() {
                        self.node(schema, preserves, item, at.index(index));
                    }
                }
            }
            Value::Object(members) => {
                let is_resource = schema.is_some_and(S::is_resource);
                if is_resource {
                    metadata::decode(members, at, self);
                }
                members.retain(|key, member| {
                    if is_resource && matches!(key.as_str(), "apiVersion" | "kind" | "metadata") {
                        return true;
                    }
                    let additional = schema.map_or(Additional::Unspecified, S::additional);
                    match (schema.and_then(|it| it.property(key)), additional) {
                        (Some(property), _) => self.node(Some(property), false, member, at.property(key)),
                        (None, Additional::Values(values)) => self.node(Some(values), false, member, at.key(key)),
                        (None, Additional::Allowed | Additional::Forbidden) => {
                            self.node(None::<S>, false, member, at.key(key));
                        }
                        (None, Additional::Unspecified) if preserves => {}
                        (None, Additional::Unspecified) => {
                            let known = schema.into_iter().flat_map(S::properties).map(|(name, _)| name);
                            self.unknown(at, Keys::Dotted, key, known);
                            return false;
                        }
                    }
                    true
                });
            }
            _ => {}
        }
    }

    pub(super) fn unknown<'n>(self, at: At<'_>, keys: Keys, key: &str, known: impl Iterator<Item = &'n str>) {
        let at = if self.warns { at.warning() } else { at };
        let message = format!("unknown field{}", at.hint(key, known));
        at.push(at.property(key).problem(keys, Reason::UnknownField, message));
    }
}
