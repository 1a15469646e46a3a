//! Values that may be absent.

use super::{Budget, Error, Result, Value};

impl Value {
    /// Converts an optional to an `Option`. Any other value, which can get here only through `dyn`, counts as present.
    pub fn to_option(&self) -> Result<Option<Self>> {
        match self.read()? {
            Self::Optional(inner) => Ok(inner.as_deref().cloned()),
            other => Ok(Some(other.clone())),
        }
    }
}

/// `optional.none()`.
pub fn none() -> Result<Value> {
    Ok(Value::Optional(None))
}

/// `optional.of(value)`.
pub fn of(value: &Value) -> Result<Value> {
    Ok(Value::optional(Some(value.clone())))
}

/// `optional.ofNonZeroValue(value)`. The API server never treats a list or map from a document as zero.
pub fn of_non_zero(value: &Value) -> Result<Value> {
    let is_zero = match value {
        Value::Null | Value::Bool(false) | Value::Int(0) | Value::Uint(0) | Value::Duration(0) => true,
        Value::Double(number) => *number == 0.0,
        Value::String(text) => text.is_empty(),
        Value::Bytes(bytes) => bytes.is_empty(),
        Value::Timestamp(time) => (time.seconds, time.nanoseconds) == (-62_135_596_800, 0),
        Value::List(list) => list.items.is_empty() && list.kind == super::value::ListKind::Computed,
        Value::Map(map) => map.entries.is_empty() && map.kind == super::map::MapKind::Computed,
        _ => false,
    };
    Ok(Value::optional((!is_zero).then(|| value.clone())))
}

/// `optional.hasValue()`.
pub fn has_value(optional: &Value) -> Result<bool> {
    Ok(inner(optional, "hasValue")?.is_some())
}

/// `optional.value()`.
pub fn value(optional: &Value) -> Result<Value> {
    unwrap(inner(optional, "value")?)?.read().cloned()
}

/// `optional.value()`, for an optional of any Rust type.
pub fn unwrap<T>(optional: Option<T>) -> Result<T> {
    optional.ok_or_else(|| Error::new("optional.none() dereference"))
}

/// `optional.unwrap(list)` and `list.unwrapOpt()`.
pub fn unwrap_all(budget: &Budget, list: &Value) -> Result<Value> {
    let items = list.items_for("optional.unwrap")?;
    budget.allocate(items.len())?;
    let present: Result<Vec<_>> = items.iter().filter_map(|item| item.to_option().transpose()).collect();
    present.map(Value::list)
}

/// `list.first()`.
pub fn first(list: &Value) -> Result<Value> {
    Ok(Value::optional(list.items_for("first")?.first().cloned()))
}

/// `list.last()`.
pub fn last(list: &Value) -> Result<Value> {
    Ok(Value::optional(list.items_for("last")?.last().cloned()))
}

fn inner<'a>(optional: &'a Value, function: &str) -> Result<Option<&'a Value>> {
    match optional {
        Value::Optional(inner) => Ok(inner.as_deref()),
        _ => Err(Error::no_function(function, &[optional])),
    }
}
