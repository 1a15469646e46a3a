//! Equality and ordering of CEL values.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::map::{Key, MapKind};
use super::value::ListKind;
use super::{Budget, Error, List, Map, Result, Value, native};

/// `left == right`. The left operand's type decides how to compare, and whether a different type is an error.
pub(super) fn equal(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    budget.step(1)?;
    Ok(match (left.read()?, right) {
        (Value::Null, other) | (other, Value::Null) => matches!(other, Value::Null),
        (Value::String(a), Value::String(b)) => native::compare_texts(budget, a, b)?.is_eq(),
        (Value::List(a), Value::List(b)) => lists_equal(budget, a, b)?,
        (Value::Map(a), Value::Map(b)) => maps_equal(budget, a, b)?,
        (Value::List(list), _) if list.kind != ListKind::Computed => return Err(incomparable(right)),
        (Value::Map(map), _) if map.kind != MapKind::Computed => return Err(incomparable(right)),
        (Value::Optional(Some(a)), Value::Optional(Some(b))) => equal(budget, a, b)?,
        (Value::Optional(None), Value::Optional(None)) => true,
        (Value::Type(a), Value::Type(b)) => a == b,
        (Value::Url(a), Value::Url(b)) => a == b,
        (Value::Ip(a), Value::Ip(b)) => a == b,
        (Value::Cidr(a), Value::Cidr(b)) => a == b,
        (Value::Quantity(a), Value::Quantity(b)) => a.compare(b).is_eq(),
        (Value::Semver(a), Value::Semver(b)) => a.compare(b).is_eq(),
        (Value::Format(a), Value::Format(b)) => a.name == b.name,
        (
            Value::Url(_) | Value::Ip(_) | Value::Cidr(_) | Value::Quantity(_) | Value::Semver(_) | Value::Format(_),
            _,
        ) => {
            return Err(Error::no_overload());
        }
        (Value::Untyped(a), Value::Untyped(b)) | (Value::Undeclared(a), Value::Undeclared(b)) => {
            untyped_equal(budget, a, b)?
        }
        (Value::Untyped(a), scalar) => is_ordered(scalar) && untyped_equal(budget, a, &scalar.to_json())?,
        (a, b) => unless_fatal(order(budget, a, b).map(Ordering::is_eq), false)?,
    })
}

fn incomparable(other: &Value) -> Error {
    other.read().err().unwrap_or_else(Error::no_overload)
}

/// Whether the values are known to be equal. Values that can't be compared count as different.
pub(super) fn surely_equal(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    unless_fatal(equal(budget, left, right), false)
}

pub(super) fn unless_fatal(outcome: Result<bool>, otherwise: bool) -> Result<bool> {
    outcome.or_else(|error| if error.is_fatal() { Err(error) } else { Ok(otherwise) })
}

/// Whether values of this type have an order.
pub(super) fn is_ordered(value: &Value) -> bool {
    use Value::{Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};
    matches!(value, Bool(_) | Int(_) | Uint(_) | Double(_) | String(_) | Bytes(_) | Duration(_) | Timestamp(_))
}

pub(super) fn order(budget: &Budget, left: &Value, right: &Value) -> Result<Ordering> {
    Ok(match (left, right) {
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) | (Value::Duration(a), Value::Duration(b)) => a.cmp(b),
        (Value::Uint(a), Value::Uint(b)) => a.cmp(b),
        (Value::Int(a), Value::Uint(b)) => i128::from(*a).cmp(&i128::from(*b)),
        (Value::Uint(a), Value::Int(b)) => i128::from(*a).cmp(&i128::from(*b)),
        (Value::String(a), Value::String(b)) => native::compare_texts(budget, a, b)?,
        (Value::Bytes(a), Value::Bytes(b)) => budget.scan(a.len().min(b.len())).map(|()| a.cmp(b))?,
        (Value::Timestamp(a), Value::Timestamp(b)) => a.instant().cmp(&b.instant()),
        _ => native::compare_doubles(as_double(left)?, as_double(right)?)?,
    })
}

fn as_double(value: &Value) -> Result<f64> {
    match *value.read()? {
        Value::Int(number) => Ok(number as f64),
        Value::Uint(number) => Ok(number as f64),
        Value::Double(number) => Ok(number),
        _ => Err(Error::no_overload()),
    }
}

fn lists_equal(budget: &Budget, left: &List, right: &List) -> Result<bool> {
    if left.items.len() != right.items.len() {
        return Ok(false);
    }
    let mut pairs = left.items.iter().zip(&right.items);
    match &left.kind {
        ListKind::Computed => every(&mut pairs, |(a, b)| unless_fatal(equal(budget, a, b), true)),
        ListKind::Atomic => every(&mut pairs, |(a, b)| equal(budget, a, b)),
        ListKind::Set => {
            budget.allocate(left.items.len())?;
            let members = set_members(budget, &left.items)?;
            every(&right.items, |item| Ok(set_key(budget, item)?.is_some_and(|key| members.contains(&key))))
        }
        ListKind::Keyed(keys) => {
            budget.allocate(left.items.len())?;
            let by_key = positions_by_key(budget, &left.items, keys)?;
            every(&right.items, |item| {
                let counterpart = by_key.get(&item_key(budget, item, keys)?).and_then(|&at| left.items.get(at));
                counterpart.map_or(Ok(false), |counterpart| equal(budget, counterpart, item))
            })
        }
    }
}

fn maps_equal(budget: &Budget, left: &Map, right: &Map) -> Result<bool> {
    if left.entries.len() != right.entries.len() {
        return Ok(false);
    }
    every(&left.entries, |(key, value)| {
        budget.scan(key.as_str().map_or(0, str::len))?;
        match (right.entry(key), value) {
            // The server compares a field that has no schema only if both objects have it.
            (None, Value::Undeclared(_)) => Ok(left.kind == MapKind::Object),
            (None, _) => Ok(false),
            (Some(other), _) if left.kind == MapKind::Computed => unless_fatal(equal(budget, value, other), true),
            (Some(other), _) => equal(budget, value, other),
        }
    })
}

fn untyped_equal(budget: &Budget, left: &Json, right: &Json) -> Result<bool> {
    budget.step(1)?;
    match (left, right) {
        (Json::String(a), Json::String(b)) => Ok(native::compare_texts(budget, a, b)?.is_eq()),
        (Json::Array(a), Json::Array(b)) if a.len() == b.len() => {
            every(a.iter().zip(b), |(a, b)| untyped_equal(budget, a, b))
        }
        (Json::Object(a), Json::Object(b)) if a.len() == b.len() => {
            every(a, |(name, a)| b.get(name).map_or(Ok(false), |b| untyped_equal(budget, a, b)))
        }
        _ => Ok(left == right),
    }
}

pub(super) fn every<T>(items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(test).find(|outcome| *outcome != Ok(true)).unwrap_or(Ok(true))
}

pub(super) fn some<T>(items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(test).find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false))
}

pub(super) fn set_members(budget: &Budget, items: &[Value]) -> Result<BTreeSet<Key>> {
    items.iter().filter_map(|item| set_key(budget, item).transpose()).collect()
}

/// The key that identifies an item of a set. Timestamps and durations have none, because the API server compares the
/// parsed value with the set's strings and never finds a match.
pub(super) fn set_key(budget: &Budget, item: &Value) -> Result<Option<Key>> {
    budget.scan(item.as_str().map_or(0, str::len))?;
    let go_type = match item {
        Value::Timestamp(_) | Value::Duration(_) => return Ok(None),
        Value::Map(_) => "map[string]interface {}",
        Value::List(_) => "[]interface {}",
        Value::Bytes(_) => "[]uint8",
        _ => return Ok(Some(Key(item.clone()))),
    };
    Err(Error::unhashable(go_type))
}

pub(super) fn positions_by_key(budget: &Budget, items: &[Value], keys: &[String]) -> Result<BTreeMap<Vec<Key>, usize>> {
    items.iter().enumerate().map(|(position, item)| Ok((item_key(budget, item, keys)?, position))).collect()
}

pub(super) fn item_key(budget: &Budget, item: &Value, keys: &[String]) -> Result<Vec<Key>> {
    let parts = keys.iter().map(|key| item.member(key).unwrap_or(&Value::Null));
    parts.map(|part| budget.scan(part.as_str().map_or(0, str::len)).map(|()| Key(part.clone()))).collect()
}
