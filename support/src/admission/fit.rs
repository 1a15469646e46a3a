//! Makes a document fit the generated types, so that the rest of it can be checked although some of it is wrong.

use serde_json::Value;

use crate::check::{At, Subject, View, has_type, is_integer, wrong_type};
use crate::json::Object;
use crate::report::Reason;
use crate::shape::Shape;
use crate::structure::{JsonType, Structure};

/// A struct may require another of its own type, which no document can satisfy.
const MAX_STAND_IN_DEPTH: usize = 32;

/// Reports each value that its Rust type can't hold and each required field that is missing, and puts a stand-in there.
pub(super) fn repair(shape: &Shape, value: &mut Value, at: At<'_>) {
    if value.is_null() && shape.nullable() {
        return;
    }
    if let Some(complaint) = misfit(shape, value) {
        at.refuse(Reason::TypeInvalid, complaint);
        *value = stand_in(shape, 0);
        return;
    }
    match value {
        Value::Number(number) if matches!(shape.json_type(), JsonType::Integer | JsonType::IntOrString) => {
            if let Some(float) = number.as_f64().filter(|&float| number.is_f64() && is_integer(float)) {
                *number = (float as i64).into();
            }
        }
        Value::Array(items) => {
            if let Some(shape) = shape.items() {
                items.iter_mut().enumerate().for_each(|(index, item)| repair(shape, item, at.index(index)));
            }
        }
        Value::Object(members) => {
            for (key, member) in members.iter_mut() {
                match (shape.property(key), shape.values()) {
                    (Some(shape), _) => repair(shape, member, at.property(key)),
                    (None, Some(shape)) => repair(shape, member, at.key(key)),
                    (None, None) => {}
                }
            }
            for (name, shape) in shape.required() {
                if !members.contains_key(name) {
                    at.property(name).refuse(Reason::Required, "is required");
                    members.insert(name.to_owned(), stand_in(shape, 0));
                }
            }
        }
        _ => {}
    }
}

/// Whether `value` can be decoded as it is, losing nothing. This is the usual case, and needs no copy.
pub(super) fn fits(shape: &Shape, value: &Value) -> bool {
    match value {
        Value::Null if shape.nullable() => true,
        _ if misfit(shape, value).is_some() => false,
        Value::Number(number) => !number.is_f64() || matches!(shape.json_type(), JsonType::Number | JsonType::Any),
        Value::Array(items) => shape.items().is_none_or(|shape| items.iter().all(|item| fits(shape, item))),
        Value::Object(members) => {
            shape.required().all(|(name, _)| members.contains_key(name))
                && members.iter().all(|(key, member)| shape.child(key).is_none_or(|shape| fits(shape, member)))
        }
        _ => true,
    }
}

fn misfit(shape: &Shape, value: &Value) -> Option<String> {
    let range = f64::from(i32::MIN)..f64::from(i32::MAX) + 1.0;
    match value.view() {
        view if !has_type(view, shape.json_type()) => Some(wrong_type(view, shape.json_type())),
        View::Int(_) | View::Float(_) if shape.is_int32() && !value.as_f64().is_some_and(|it| range.contains(&it)) => {
            Some(format!("must fit in 32 bits, as its format is `int32`, but is {value}"))
        }
        _ => None,
    }
}

fn stand_in(shape: &Shape, depth: usize) -> Value {
    match shape.json_type() {
        _ if shape.nullable() || depth > MAX_STAND_IN_DEPTH => Value::Null,
        JsonType::Any => Value::Null,
        JsonType::Boolean => false.into(),
        JsonType::Integer | JsonType::Number | JsonType::IntOrString => 0.into(),
        JsonType::String => "".into(),
        JsonType::Array => Value::Array(Vec::new()),
        JsonType::Object => {
            let members = shape.required().map(|(name, shape)| (name.to_owned(), stand_in(shape, depth + 1)));
            members.collect::<Object>().into()
        }
    }
}
