//! CEL's operators, on values of any type.

use std::cmp::Ordering;

use super::equality::{self, is_ordered, item_key, positions_by_key, set_key, set_members, some, surely_equal};
use super::value::ListKind;
use super::{Budget, Error, List, Result, Value, native};

/// `!operand`.
pub fn not(operand: &Value) -> Result<bool> {
    Ok(!operand.to_bool()?)
}

/// `left == right`.
pub fn equals(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    equality::equal(budget, left, right)
}

/// `left != right`, which also holds if they can't be compared.
pub fn not_equals(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    Ok(!surely_equal(budget, left, right)?)
}

/// `left < right`.
pub fn less(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    compare(budget, "_<_", left, right).map(Ordering::is_lt)
}

/// `left <= right`.
pub fn less_or_equal(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    compare(budget, "_<=_", left, right).map(Ordering::is_le)
}

/// `left > right`.
pub fn greater(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    compare(budget, "_>_", left, right).map(Ordering::is_gt)
}

/// `left >= right`.
pub fn greater_or_equal(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    compare(budget, "_>=_", left, right).map(Ordering::is_ge)
}

fn compare(budget: &Budget, operator: &str, left: &Value, right: &Value) -> Result<Ordering> {
    if is_ordered(left) { equality::order(budget, left, right) } else { Err(mismatch(operator, left, false)) }
}

/// `item in container`.
pub fn is_in(budget: &Budget, item: &Value, container: &Value) -> Result<bool> {
    match container {
        Value::List(list) if list.kind == ListKind::Computed => {
            some(&list.items, |member| surely_equal(budget, item, member))
        }
        Value::List(list) => {
            budget.charge_call(list.items.len())?;
            budget.each(0).exists(&list.items, |member| equality::equal(budget, member, item))
        }
        Value::Map(map) => {
            budget.scan(item.as_str().map_or(0, str::len))?;
            Ok(map.find(item)?.is_some())
        }
        _ => Err(Error::no_overload()),
    }
}

/// `size(operand)`.
pub fn size(budget: &Budget, operand: &Value) -> Result<i64> {
    match operand {
        Value::String(text) => native::length(budget, text),
        Value::Bytes(bytes) => Ok(native::size(bytes.len())),
        Value::List(list) => Ok(native::size(list.items.len())),
        Value::Map(map) => Ok(native::size(map.entries.len())),
        _ => Err(mismatch("size", operand, false)),
    }
}

/// `-operand`.
pub fn negate(operand: &Value) -> Result<Value> {
    match *operand {
        Value::Int(number) => native::negate(number).map(Value::Int),
        Value::Double(number) => Ok(Value::Double(-number)),
        Value::Duration(nanoseconds) => native::negate(nanoseconds).map(Value::Duration),
        _ => Err(mismatch("-_", operand, false)),
    }
}

/// `left + right`.
pub fn add(budget: &Budget, left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => native::add(*a, *b).map(Value::Int),
        (Value::Uint(a), Value::Uint(b)) => unsigned(a.checked_add(*b)),
        (Value::Double(a), Value::Double(b)) => Ok(Value::Double(a + b)),
        (Value::String(a), Value::String(b)) => native::concat(budget, a, b).map(Value::from),
        (Value::Bytes(a), Value::Bytes(b)) => {
            budget.charge_call((a.len() + b.len()).div_ceil(10))?;
            Ok(Value::bytes(&[&**a, &**b].concat()))
        }
        (Value::List(a), Value::List(b)) => concatenate(budget, a, &b.items),
        (Value::Duration(a), Value::Duration(b)) => native::add(*a, *b).map(Value::Duration),
        (Value::Timestamp(time), Value::Duration(span)) | (Value::Duration(span), Value::Timestamp(time)) => {
            time.shifted(i128::from(*span)).map(Value::Timestamp)
        }
        _ => Err(mismatch("_+_", left, is_number(left) || matches!(left, Value::Bytes(_) | Value::List(_)))),
    }
}

/// `left - right`.
pub fn subtract(left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => native::subtract(*a, *b).map(Value::Int),
        (Value::Uint(a), Value::Uint(b)) => unsigned(a.checked_sub(*b)),
        (Value::Double(a), Value::Double(b)) => Ok(Value::Double(a - b)),
        (Value::Duration(a), Value::Duration(b)) => native::subtract(*a, *b).map(Value::Duration),
        (Value::Timestamp(time), Value::Duration(span)) => time.shifted(-i128::from(*span)).map(Value::Timestamp),
        (Value::Timestamp(a), Value::Timestamp(b)) => {
            i64::try_from(a.instant() - b.instant()).map(Value::Duration).map_err(|_| Error::overflow())
        }
        _ => Err(mismatch("_-_", left, is_number(left))),
    }
}

/// `left * right`.
pub fn multiply(left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => native::multiply(*a, *b).map(Value::Int),
        (Value::Uint(a), Value::Uint(b)) => unsigned(a.checked_mul(*b)),
        (Value::Double(a), Value::Double(b)) => Ok(Value::Double(a * b)),
        _ => Err(mismatch("_*_", left, is_number(left))),
    }
}

/// `left / right`.
pub fn divide(left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => native::divide(*a, *b).map(Value::Int),
        (Value::Uint(a), Value::Uint(b)) => {
            a.checked_div(*b).map(Value::Uint).ok_or_else(|| Error::new("division by zero"))
        }
        (Value::Double(a), Value::Double(b)) => Ok(Value::Double(a / b)),
        _ => Err(mismatch("_/_", left, is_number(left))),
    }
}

/// `left % right`.
pub fn modulo(left: &Value, right: &Value) -> Result<Value> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => native::modulo(*a, *b).map(Value::Int),
        (Value::Uint(a), Value::Uint(b)) => {
            a.checked_rem(*b).map(Value::Uint).ok_or_else(|| Error::new("modulus by zero"))
        }
        _ => Err(mismatch("_%_", left, matches!(left, Value::Int(_) | Value::Uint(_)))),
    }
}

/// Concatenates lists. Sets form a union. In a list of type `map`, the right item replaces a left one with the same
/// key.
fn concatenate(budget: &Budget, left: &List, right: &[Value]) -> Result<Value> {
    budget.allocate(left.items.len() + right.len())?;
    let mut items = left.items.clone();
    match &left.kind {
        ListKind::Computed | ListKind::Atomic => items.extend_from_slice(right),
        ListKind::Set => {
            let mut members = set_members(budget, &left.items)?;
            for item in right {
                if set_key(budget, item)?.is_none_or(|key| members.insert(key)) {
                    items.push(item.clone());
                }
            }
        }
        ListKind::Keyed(keys) => {
            let positions = positions_by_key(budget, &left.items, keys)?;
            for item in right {
                match positions.get(&item_key(budget, item, keys)?).and_then(|&position| items.get_mut(position)) {
                    Some(replaced) => *replaced = item.clone(),
                    None => items.push(item.clone()),
                }
            }
        }
    }
    Ok(Value::list_of_kind(items, left.kind.clone()))
}

fn unsigned(result: Option<u64>) -> Result<Value> {
    result.map(Value::Uint).ok_or_else(Error::unsigned_overflow)
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Uint(_) | Value::Double(_))
}

/// The error for operands of the wrong types. The API server names the operator only if the left operand's type
/// supports neither that operator nor any methods.
pub(super) fn mismatch(operator: &str, left: &Value, has_operator: bool) -> Error {
    if has_operator || matches!(left, Value::String(_) | Value::Duration(_) | Value::Timestamp(_)) {
        Error::no_overload()
    } else {
        Error::no_operator(operator)
    }
}
