//! Replaces the values that the generated types can't hold, so that the rest of a document can still be validated.

use serde_json::{Number, Value};

use crate::check::{At, Subject, has_type, wrong_type};
use crate::json::Object;
use crate::path::Path;
use crate::report::Reason;
use crate::shape::Shape;
use crate::structure::{JsonType, Structure};

/// Limits recursion, because a struct may require a field of its own type.
const MAX_PLACEHOLDER_DEPTH: usize = 32;

/// Reports each value that its Rust type can't hold and each missing required field, and substitutes a value that fits.
/// `placeholders` receives the paths where the substitute is not derived from the document.
pub(super) fn repair(shape: &Shape, value: &mut Value, at: At<'_>, placeholders: &mut Vec<Path>) {
    if value.is_null() && shape.nullable() {
        return;
    }
    if !has_type(value.view(), shape.json_type()) {
        at.refuse(Reason::TypeInvalid, wrong_type(value.view(), shape.json_type()));
        placeholders.push(at.path());
        *value = placeholder(shape, 0);
        return;
    }
    match value {
        Value::Number(number) if is_integer(shape) => {
            let nearest = nearest_integer(shape, number);
            if Some(nearest as f64) != number.as_f64() {
                let bits = if shape.is_int32() { 32 } else { 64 };
                at.refuse(Reason::TypeInvalid, format!("must be a whole number of {bits} bits, but is {number}"));
            }
            *number = nearest.into();
        }
        Value::Array(items) => {
            if let Some(shape) = shape.items() {
                for (index, item) in items.iter_mut().enumerate() {
                    repair(shape, item, at.index(index), placeholders);
                }
            }
        }
        Value::Object(members) => {
            for (key, member) in members.iter_mut() {
                match (shape.property(key), shape.values()) {
                    (Some(shape), _) => repair(shape, member, at.property(key), placeholders),
                    (None, Some(shape)) => repair(shape, member, at.key(key), placeholders),
                    (None, None) => {}
                }
            }
            for (name, shape) in shape.required() {
                if !members.contains_key(name) {
                    at.property(name).refuse(Reason::Required, "is required");
                    placeholders.push(at.property(name).path());
                    members.insert(name.to_owned(), placeholder(shape, 0));
                }
            }
        }
        _ => {}
    }
}

/// Whether `value` can be deserialized as it is without losing anything. This is the usual case, and needs no copy.
pub fn fits(shape: &Shape, value: &Value) -> bool {
    match value {
        Value::Null if shape.nullable() => true,
        _ if !has_type(value.view(), shape.json_type()) => false,
        Value::Number(number) => !is_integer(shape) || number.as_i64() == Some(nearest_integer(shape, number)),
        Value::Array(items) => shape.items().is_none_or(|shape| items.iter().all(|item| fits(shape, item))),
        Value::Object(members) => {
            shape.required().all(|(name, _)| members.contains_key(name))
                && members.iter().all(|(key, member)| shape.child(key).is_none_or(|shape| fits(shape, member)))
        }
        _ => true,
    }
}

fn is_integer(shape: &Shape) -> bool {
    matches!(shape.json_type(), JsonType::Integer | JsonType::IntOrString)
}

fn nearest_integer(shape: &Shape, number: &Number) -> i64 {
    let int = number.as_i64().unwrap_or_else(|| number.as_f64().unwrap_or_default() as i64);
    if shape.is_int32() { int.clamp(i32::MIN.into(), i32::MAX.into()) } else { int }
}

fn placeholder(shape: &Shape, depth: usize) -> Value {
    match shape.json_type() {
        _ if shape.nullable() || depth > MAX_PLACEHOLDER_DEPTH => Value::Null,
        JsonType::Any => Value::Null,
        JsonType::Boolean => false.into(),
        JsonType::Integer | JsonType::Number | JsonType::IntOrString => 0.into(),
        JsonType::String => "".into(),
        JsonType::Array => Value::Array(Vec::new()),
        JsonType::Object => {
            let members = shape.required().map(|(name, shape)| (name.to_owned(), placeholder(shape, depth + 1)));
            members.collect::<Object>().into()
        }
    }
}
