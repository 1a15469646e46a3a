//! The annotation in which an object keeps what its version cannot hold, so that converting it back restores that.
//!
//! For each version that the object came from, the annotation has the differences between the object as it was there
//! and as a conversion back would give it. Users store this format, so every later release must read it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::converted::Lost;
use crate::json;
use crate::path::Path;
use crate::report::{Problem, Reason};

/// The key of the annotation.
pub const ANNOTATION: &str = "keelgen/conversion-data";

/// The annotation's content, by version.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Kept(pub BTreeMap<String, Difference>);

impl Kept {
    /// Removes the annotation from `object`, and returns its content.
    pub fn take(object: &mut Value) -> Result<Self, Problem> {
        let Some(Value::Object(metadata)) = object.get_mut("metadata") else { return Ok(Self::default()) };
        let Some(Value::Object(annotations)) = metadata.get_mut("annotations") else { return Ok(Self::default()) };
        let Some(text) = annotations.remove(ANNOTATION) else { return Ok(Self::default()) };
        if annotations.is_empty() {
            metadata.remove("annotations");
        }
        serde_json::from_str(text.as_str().unwrap_or_default()).map_err(|_| {
            let path = Path::default().field("metadata").field("annotations").field(ANNOTATION);
            let message = "is not as keelgen wrote it; remove it to convert without the values that it kept";
            Problem { secret: true, ..Problem::new(path, Reason::Invalid, message) }
        })
    }

    /// Gives `object` the annotation, unless there is nothing to keep.
    pub fn put(&self, object: &mut Value) {
        let has_room = |value: &Value| value.is_object() || value.is_null();
        if !self.0.is_empty() && has_room(&object["metadata"]) && has_room(&object["metadata"]["annotations"]) {
            object["metadata"]["annotations"][ANNOTATION] = json::of(self).to_string().into();
        }
    }
}

/// How the original of a value differs from the value that a round trip returns.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) enum Difference {
    /// Both are objects, and these fields differ.
    Fields(BTreeMap<String, Difference>),
    /// The same for an object that the round trip left out.
    NewObject(BTreeMap<String, Difference>),
    /// Both are lists, and these items differ. Each has its index, and its identity after the round trip.
    Items(Vec<(usize, String, Difference)>),
    /// They differ as a whole. Either one may be absent.
    Value {
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "json::present")]
        original: Option<Value>,
        /// The fingerprint of the value that the round trip returns.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        replaces: Option<String>,
    },
}

impl Difference {
    pub fn between(original: Option<&Value>, returned: Option<&Value>) -> Option<Self> {
        let has_same_names =
            |a: &[Value], b: &[Value]| a.iter().map(|it| &it["name"]).eq(b.iter().map(|it| &it["name"]));
        Some(match (original, returned) {
            _ if original == returned => return None,
            (Some(Value::Object(original)), Some(Value::Object(returned))) => Self::Fields(fields(original, returned)),
            (Some(Value::Object(original)), None) if !original.is_empty() => {
                Self::NewObject(fields(original, &Map::new()))
            }
            (Some(Value::Array(original)), Some(Value::Array(returned))) if has_same_names(original, returned) => {
                let item = |(index, (original, returned))| {
                    let difference = Self::between(Some(original), Some(returned))?;
                    Some((index, identity(returned), difference))
                };
                Self::Items(original.iter().zip(returned).enumerate().filter_map(item).collect())
            }
            _ => Self::Value { original: original.cloned(), replaces: returned.map(fingerprint) },
        })
    }

    /// Restores the original values in `slot`. A value that was edited or deleted in the meantime stays that way.
    ///
    /// What was kept for a list item that can no longer be found is added to `lost`.
    pub fn restore(&self, slot: &mut Option<Value>, path: &Path, lost: &mut Vec<Lost>) {
        if matches!(self, Self::NewObject(_)) && slot.is_none() {
            *slot = Some(Map::new().into());
        }
        match (self, &mut *slot) {
            (Self::Value { original, replaces }, current) if current.as_ref().map(fingerprint) == *replaces => {
                current.clone_from(original);
            }
            (Self::Fields(fields) | Self::NewObject(fields), Some(Value::Object(members))) => {
                for (name, difference) in fields {
                    let mut member = members.remove(name);
                    difference.restore(&mut member, &path.field(name), lost);
                    members.extend(member.map(|member| (name.clone(), member)));
                }
            }
            (Self::Items(differences), Some(Value::Array(items))) => restore_items(differences, items, path, lost),
            _ => {}
        }
    }

    /// Adds the original values to `lost`.
    fn give_up(&self, path: &Path, lost: &mut Vec<Lost>) {
        match self {
            Self::Fields(fields) | Self::NewObject(fields) => {
                for (name, difference) in fields {
                    difference.give_up(&path.field(name), lost);
                }
            }
            Self::Items(items) => {
                for (index, _, difference) in items {
                    difference.give_up(&path.index(*index), lost);
                }
            }
            Self::Value { original: Some(value), .. } => {
                let note = "it was kept in the annotation, but its list item has since been edited or removed";
                lost.push(Lost { path: path.clone(), value: value.clone(), note: Some(note.to_owned()) });
            }
            Self::Value { original: None, .. } => {}
        }
    }
}

fn fields(original: &Map<String, Value>, returned: &Map<String, Value>) -> BTreeMap<String, Difference> {
    let names: BTreeSet<_> = original.keys().chain(returned.keys()).collect();
    let field = |name: &String| Some((name.clone(), Difference::between(original.get(name), returned.get(name))?));
    names.into_iter().filter_map(field).collect()
}

/// An item may have moved within its list, so it is found by its identity. Its index only breaks ties.
fn restore_items(differences: &[(usize, String, Difference)], items: &mut [Value], path: &Path, lost: &mut Vec<Lost>) {
    let mut positions: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (position, item) in items.iter().enumerate() {
        positions.entry(identity(item)).or_default().insert(position);
    }
    for (index, identity, difference) in differences {
        let candidates = positions.get_mut(identity);
        let Some(position) = candidates.and_then(|it| it.take(index).or_else(|| it.pop_first())) else {
            difference.give_up(&path.index(*index), lost);
            continue;
        };
        let mut item = Some(items[position].take());
        difference.restore(&mut item, &path.index(position), lost);
        items[position] = item.unwrap_or_default();
    }
}

/// An item is known by its `name`, and without one by its whole content.
fn identity(item: &Value) -> String {
    fingerprint(item.get("name").unwrap_or(item))
}

/// FNV-1a of the JSON text. The standard library's hash may change between Rust releases.
fn fingerprint(value: &Value) -> String {
    let mut value = value.clone();
    json::normalize_numbers(&mut value);
    value.sort_all_objects();
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
    format!("{:016x}", value.to_string().bytes().fold(0xcbf2_9ce4_8422_2325, mix))
}
