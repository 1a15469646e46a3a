//! Reads a value into the variant of the branch that it fits.

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;

use crate::check::{Subject, has_type};
use crate::json::normalize_floats;
use crate::structure::JsonType;

/// The JSON type of a variant, the test that tells it from later ones of that type, and the function that reads it.
pub type Variant<T> = (JsonType, fn(&Value) -> bool, fn(Value) -> serde_json::Result<T>);

/// Reads the first variant whose type and test the value passes, or else the first of its type.
///
/// serde's `untagged` would take the first variant that can hold the value, and a struct can hold almost any object.
pub fn read_union<'de, D: Deserializer<'de>, T>(from: D, name: &str, variants: &[Variant<T>]) -> Result<T, D::Error> {
    let mut value = Value::deserialize(from)?;
    let is_large = value.is_u64() && !value.is_i64();
    let has_its_type = |it: &&Variant<T>| has_type(value.view(), it.0) || (is_large && it.0 == JsonType::Integer);
    let mut candidates = variants.iter().filter(has_its_type);
    let Some(&(json_type, _, read)) =
        candidates.clone().find(|(_, test, _)| test(&value)).or_else(|| candidates.next())
    else {
        return Err(D::Error::custom(format!("no variant of {name} has the type of this value")));
    };
    if json_type == JsonType::Integer {
        normalize_floats(&mut value);
    }
    read(value).map_err(D::Error::custom)
}
