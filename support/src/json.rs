//! JSON values as Go represents them: a number is either an int64 or a float64, and the difference matters.

pub use serde_json::{Map, Number, Value, json};
#[doc(hidden)]
pub use serde_json::{from_str, from_value};

/// A free-form JSON object.
pub type Object = Map<String, Value>;

/// 2^53 - 1. A float64 can represent every integer up to this one exactly.
pub(crate) const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Returns the JSON form of a generated value. Serialising a generated type can't fail.
pub fn of<T: serde::Serialize + ?Sized>(value: &T) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// Deserializes an optional field so that an explicit null becomes `Some(Value::Null)` instead of `None`.
#[doc(hidden)]
pub fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    serde::Deserialize::deserialize(deserializer).map(Some)
}

/// Serializes each whole `f64` in a value as an integer. The API server returns `2` for `2.0`, and takes a `2.0` that is
/// written back for a change.
#[doc(hidden)]
pub fn whole_numbers<S: serde::Serializer>(value: &impl serde::Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    let mut value = of(value);
    normalize_floats(&mut value);
    serde::Serialize::serialize(&value, serializer)
}

/// Deserializes a schema's default into a type that keelgen did not generate.
///
/// # Panics
/// Panics if keelgen.toml replaces a type with one that can't hold the default. No input document can cause this.
#[doc(hidden)]
pub fn decode_default<T: serde::de::DeserializeOwned>(mut default: Value) -> T {
    normalize_floats(&mut default);
    let name = std::any::type_name::<T>();
    serde_json::from_value(default).unwrap_or_else(|error| panic!("{name} can't hold the schema's default: {error}"))
}

/// Normalizes numbers as a round trip through Go's JSON encoder does: `1.0` becomes `1`.
#[doc(hidden)]
pub fn normalize_numbers(value: &mut Value) {
    make_whole(value, |number| !number.is_i64());
}

/// Like [`normalize_numbers`], but an integer above `i64::MAX` is not rounded.
#[doc(hidden)]
pub fn normalize_floats(value: &mut Value) {
    make_whole(value, Number::is_f64);
}

fn make_whole(value: &mut Value, is_float: fn(&Number) -> bool) {
    match value {
        Value::Number(number) if is_float(number) => {
            if let Some(whole) = number.as_f64().and_then(whole) {
                *number = whole;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| make_whole(item, is_float)),
        Value::Object(members) => members.values_mut().for_each(|member| make_whole(member, is_float)),
        _ => {}
    }
}

/// Returns the integer that Go writes for `float`, if it is whole. Go uses the fewest digits that identify the float.
fn whole(float: f64) -> Option<Number> {
    if float.fract() == 0.0 { float.to_string().parse().ok().and_then(Number::from_i128) } else { None }
}

/// Formats a value for a message, truncating it if it is long.
pub(crate) fn brief(value: &Value) -> String {
    const LIMIT: usize = 60;
    let text = value.to_string();
    match text.char_indices().nth(LIMIT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
