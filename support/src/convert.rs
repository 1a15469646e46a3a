//! Converts between two Rust types that have the same JSON form.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json;
use crate::path::Path;

/// Why a value could not be converted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConvertError(String);

impl fmt::Display for ConvertError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ConvertError {}

/// Converts a value to another type with the same JSON form, such as k8s-openapi's or another API version's.
///
/// It fails if the other type can't hold the value, or would lose one of its fields.
pub fn convert<To: Serialize + DeserializeOwned>(value: &impl Serialize) -> Result<To, ConvertError> {
    let before = serde_json::to_value(value).map_err(|error| ConvertError(error.to_string()))?;
    let converted = To::deserialize(&before).map_err(|error| ConvertError(error.to_string()))?;
    match first_lost(&before, &json::of(&converted), &Path::default()) {
        Some(path) => Err(ConvertError(format!("the target type has no field for `{path}`"))),
        None => Ok(converted),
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
