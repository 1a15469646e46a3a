//! JSON values as Go sees them: a number is an int64 or a float64, and the two differ.

#[doc(hidden)]
pub use serde_json::from_str;
pub use serde_json::{Map, Number, Value, json};

/// A free-form JSON object.
pub type Object = Map<String, Value>;

/// 2^53 - 1: up to here, a float64 holds every integer.
pub(crate) const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// The JSON form of a generated value, whose serialisation can't fail.
pub fn of<T: serde::Serialize + ?Sized>(value: &T) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// Reads an optional field in which null is a value.
#[doc(hidden)]
pub fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    serde::Deserialize::deserialize(deserializer).map(Some)
}

/// A schema's default as a type that keelgen did not generate.
///
/// # Panics
/// If keelgen.toml replaces a type by one that can't hold that default. No document has a say in this.
#[doc(hidden)]
pub fn decode_default<T: serde::de::DeserializeOwned>(default: Value) -> T {
    let name = std::any::type_name::<T>();
    serde_json::from_value(default).unwrap_or_else(|error| panic!("{name} can't hold the schema's default: {error}"))
}

/// Respells numbers as a trip through Go's encoder does: `1.0` comes back as `1`.
#[doc(hidden)]
pub fn normalize_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if !number.is_i64() => {
            if let Some(whole) = number.as_f64().and_then(whole) {
                *number = whole;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(normalize_numbers),
        Value::Object(members) => members.values_mut().for_each(normalize_numbers),
        _ => {}
    }
}

/// The integer that Go writes for `float`, which it does with the fewest digits that identify it.
fn whole(float: f64) -> Option<Number> {
    if float.fract() == 0.0 { float.to_string().parse().ok().and_then(Number::from_i128) } else { None }
}

/// A value for a message, cut short if it is long.
pub(crate) fn brief(value: &Value) -> String {
    const LIMIT: usize = 60;
    let text = value.to_string();
    match text.char_indices().nth(LIMIT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
