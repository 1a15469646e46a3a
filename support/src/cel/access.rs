//! Field selection and indexing. Selecting from an optional returns an optional, so `a.?b.c` never fails.

use std::borrow::Cow;

use super::map::whole_number;
use super::value::ListKind;
use super::{Budget, Error, Result, Value, convert};

/// `operand.name`.
pub fn select(operand: &Value, name: &str) -> Result<Value> {
    select_in_place(operand, name).map(Cow::into_owned)
}

/// Like [`select`], but borrows the result instead of copying it.
pub fn select_in_place<'a>(operand: &'a Value, name: &str) -> Result<Cow<'a, Value>> {
    match operand {
        Value::Optional(_) => select_optional(operand, name).map(Cow::Owned),
        _ => {
            let zero = || if let Value::Map(map) = operand { map.zero(name) } else { None };
            find_name(operand, name)?.or_else(zero).map(Cow::Borrowed).ok_or_else(|| Error::missing_key(name))
        }
    }
}

/// `operand.?name`.
pub fn select_optional(operand: &Value, name: &str) -> Result<Value> {
    Ok(Value::optional(find_name(operand, name)?.cloned()))
}

/// `has(operand.name)`.
pub fn has(operand: &Value, name: &str) -> Result<bool> {
    Ok(find_name(operand, name)?.is_some())
}

/// `operand[key]`.
pub fn index(budget: &Budget, operand: &Value, key: &Value) -> Result<Value> {
    let missing = || {
        let key = convert::text_of(key).unwrap_or_default();
        if operand.as_list().is_some() { Error::out_of_bounds(key) } else { Error::missing_key(key) }
    };
    match operand {
        Value::Optional(_) => index_optional(budget, operand, key),
        _ => find(budget, operand, key)?.cloned().ok_or_else(missing),
    }
}

/// `operand[?key]`.
pub fn index_optional(budget: &Budget, operand: &Value, key: &Value) -> Result<Value> {
    Ok(Value::optional(find(budget, operand, key)?.cloned()))
}

fn find_name<'a>(operand: &'a Value, name: &str) -> Result<Option<&'a Value>> {
    match operand.read()? {
        Value::Optional(Some(inner)) => find_name(inner, name),
        Value::Map(map) => map.find_name(name),
        Value::List(_) => Err(unsupported_index("string")),
        _ => Ok(None),
    }
}

fn find<'a>(budget: &Budget, operand: &'a Value, key: &Value) -> Result<Option<&'a Value>> {
    budget.scan(key.as_str().map_or(0, str::len))?;
    match operand.read()? {
        Value::Optional(Some(inner)) => find(budget, inner, key),
        Value::Map(map) => map.find(key),
        Value::List(list) => {
            if list.kind != ListKind::Computed && !matches!(key, Value::Int(_)) && whole_number(key).is_some() {
                return Err(Error::new(format!("unsupported index: {}", convert::text_of(key).unwrap_or_default())));
            }
            let position = whole_number(key).ok_or_else(|| match key {
                Value::Double(_) => {
                    Error::new(format!("unsupported index value {} in list", convert::text_of(key).unwrap_or_default()))
                }
                _ => unsupported_index(key.type_name()),
            })?;
            usize::try_from(position).ok().and_then(|position| list.items.get(position)).map(Value::read).transpose()
        }
        _ => Ok(None),
    }
}

fn unsupported_index(type_name: &str) -> Error {
    Error::new(format!("unsupported index type '{type_name}' in list"))
}
