//! Validation ratcheting: finds the parts of an update that equal the stored object, so that their errors can be
//! ignored.

use std::collections::HashMap;

use serde_json::Value;

use crate::check::{Subject, correlate};
use crate::path::{Path, Step};
use crate::structure::{ListType, Structure};

/// How a value differs from the corresponding value in the stored object.
pub(super) enum Change<'v> {
    None,
    Members(HashMap<&'v str, Change<'v>>),
    Items(Vec<Change<'v>>),
    /// The value differs, and none of its parts can be matched with an old value.
    Whole,
    /// The stored object has nothing here.
    New,
}

impl<'v> Change<'v> {
    pub fn of<'s, S: Structure<'s>>(schema: S, new: &'v Value, old: &Value) -> Self {
        match (new, old, schema.items()) {
            (Value::Object(new), Value::Object(old), _) => {
                // A field with no schema can't be matched with an old value, so its parent always counts as changed.
                let change = |key, member| match (schema.child(key), old.get(key)) {
                    (Some(schema), Some(old)) => Self::of(schema, member, old),
                    (None, Some(_)) => Self::Whole,
                    (_, None) => Self::New,
                };
                let members: HashMap<_, _> = new.iter().map(|(key, it)| (key.as_str(), change(key, it))).collect();
                if new.len() == old.len() && members.values().all(Self::is_none) {
                    Self::None
                } else {
                    Self::Members(members)
                }
            }
            (Value::Array(new), Value::Array(old), Some(item_schema)) if schema.list_type() == ListType::Map => {
                let positions = correlate(new, old, &schema.list_keys().collect::<Vec<_>>());
                let change = |(item, position): (_, Option<usize>)| {
                    position.and_then(|at| old.get(at)).map_or(Self::Whole, |old| Self::of(item_schema, item, old))
                };
                let items: Vec<_> = new.iter().zip(positions).map(change).collect();
                if new.len() == old.len() && items.iter().all(Self::is_none) { Self::None } else { Self::Items(items) }
            }
            _ if is_same(new, old) => Self::None,
            _ => Self::Whole,
        }
    }

    /// Whether the value at `path`, or one of its ancestors, is unchanged.
    pub fn is_unchanged(&self, path: &Path) -> bool {
        self.at(path).is_some_and(Self::is_none)
    }

    /// Whether the stored object lacks the field at `path`, or one of its ancestors.
    pub fn is_added(&self, path: &Path) -> bool {
        matches!(self.at(path), Some(Self::New))
    }

    fn at(&self, path: &Path) -> Option<&Self> {
        path.0.iter().try_fold(self, |change, step| match (change, step) {
            (Self::None | Self::New, _) => Some(change),
            (Self::Members(members), Step::Field(key) | Step::Key(key)) => members.get(key.as_str()),
            (Self::Items(items), Step::Index(index)) => items.get(*index),
            _ => None,
        })
    }

    fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }
}

/// Compares as Go does: 1 differs from 1.0, and a number too large for an int64 is always a float.
fn is_same(new: &Value, old: &Value) -> bool {
    new.view() == old.view()
        && match new {
            Value::Array(items) => items.iter().enumerate().all(|(index, item)| is_same(item, &old[index])),
            Value::Object(members) => members.iter().all(|(key, it)| old.get(key).is_some_and(|old| is_same(it, old))),
            _ => true,
        }
}
