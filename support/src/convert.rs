//! Converts between two Rust types that have the same JSON form.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::json;
use crate::path::Path;

thread_local! {
    /// Set during [`convert`]. serde has no other way to pass an option to the structs inside a value.
    static DROPS_UNKNOWN_FIELDS: Cell<bool> = const { Cell::new(false) };
}

/// Deserializes the fields of a struct that its schema does not declare.
#[doc(hidden)]
pub fn unknown_fields<'de, D: Deserializer<'de>>(fields: D) -> Result<BTreeMap<String, Value>, D::Error> {
    if DROPS_UNKNOWN_FIELDS.get() { Ok(BTreeMap::new()) } else { BTreeMap::deserialize(fields) }
}

/// Why a value could not be converted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConvertError(String);

impl fmt::Display for ConvertError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ConvertError {}

/// Converts a value to another type with the same JSON form, such as k8s-openapi's or another API version's. An object
/// of a kind gets the `apiVersion` of its new type.
///
/// It fails if the other type can't hold the value, or if its schema lacks one of the fields, which the API server would
/// then prune.
pub fn convert<To: Serialize + DeserializeOwned>(value: &impl Serialize) -> Result<To, ConvertError> {
    struct Reset;
    impl Drop for Reset {
        fn drop(&mut self) {
            DROPS_UNKNOWN_FIELDS.set(false);
        }
    }
    let mut document = serde_json::to_value(value).map_err(|error| ConvertError(error.to_string()))?;
    use_own_identity::<To>(&mut document)?;
    let _reset = Reset;
    DROPS_UNKNOWN_FIELDS.set(true);
    decode_without_loss(&document)
}

/// The type of a kind fills in its own `apiVersion` and `kind` if a document lacks them. Other types do not.
fn use_own_identity<To: Serialize + DeserializeOwned>(document: &mut Value) -> Result<(), ConvertError> {
    let Some(mut bare) = document.as_object().filter(|it| it.contains_key("metadata")).cloned() else { return Ok(()) };
    bare.retain(|key, _| key != "apiVersion" && key != "kind");
    let own = To::deserialize(Value::Object(bare)).map(|it| json::of(&it)).unwrap_or_default();
    let (Some(api_version), Some(kind)) = (own["apiVersion"].as_str(), own["kind"].as_str()) else { return Ok(()) };
    if let Some(other) = document["kind"].as_str().filter(|other| *other != kind) {
        return Err(ConvertError(format!("the kind {other} can't be converted to the kind {kind}")));
    }
    document["apiVersion"] = api_version.into();
    Ok(())
}

pub(crate) fn decode_without_loss<To: Serialize + DeserializeOwned>(document: &Value) -> Result<To, ConvertError> {
    let decoded = To::deserialize(document).map_err(|error| ConvertError(error.to_string()))?;
    match first_lost(document, &json::of(&decoded), &Path::default()) {
        Some(path) => Err(ConvertError(format!("the target type has no field for `{path}`"))),
        None => Ok(decoded),
    }
}

fn first_lost(before: &Value, after: &Value, path: &Path) -> Option<Path> {
    match before {
        Value::Null => None,
        _ if after.is_null() => Some(path.clone()),
        Value::Object(members) => members.iter().find_map(|(key, it)| first_lost(it, &after[key], &path.field(key))),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, it)| first_lost(it, &after[at], &path.index(at)))
        }
        _ => None,
    }
}

/// Implements `TryFrom` in both directions between a generated type and an equivalent type from another crate.
#[doc(hidden)]
#[macro_export]
macro_rules! convertible {
    (@one $from:ty, $to:ty) => {
        impl ::std::convert::TryFrom<$from> for $to {
            type Error = $crate::ConvertError;

            // Inlined, so that only a program that calls it has to compile it.
            #[inline]
            fn try_from(value: $from) -> ::std::result::Result<Self, $crate::ConvertError> {
                $crate::convert(&value)
            }
        }
    };
    ($ours:ty, $theirs:ty) => {
        $crate::convertible!(@one $ours, $theirs);
        $crate::convertible!(@one $theirs, $ours);
    };
}
