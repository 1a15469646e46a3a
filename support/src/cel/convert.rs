//! CEL's type conversion functions, such as `int()` and `string()`.

use super::{Budget, Error, Result, Timestamp, Value, go};
use crate::format::time::parse_go_duration;

const TWO_TO_THE_63: f64 = 9_223_372_036_854_775_808.0;

/// `bool(value)`.
pub fn to_bool(value: &Value) -> Result<bool> {
    match value {
        Value::Bool(value) => Ok(*value),
        _ => match value.text_for("bool")? {
            "1" | "t" | "T" | "true" | "TRUE" | "True" => Ok(true),
            "0" | "f" | "F" | "false" | "FALSE" | "False" => Ok(false),
            _ => Err(unparsable("bool")),
        },
    }
}

/// `int(value)`.
pub fn to_int(budget: &Budget, value: &Value) -> Result<i64> {
    match *value {
        Value::Int(number) | Value::Duration(number) => Ok(number),
        Value::Uint(number) => i64::try_from(number).map_err(|_| Error::overflow()),
        Value::Double(number) if number.abs() < TWO_TO_THE_63 => Ok(number as i64),
        Value::Double(_) => Err(Error::overflow()),
        Value::Timestamp(time) => Ok(time.seconds),
        _ => parse(budget, value, "int", "int", |text| text.parse().ok()),
    }
}

/// `uint(value)`.
pub fn to_uint(budget: &Budget, value: &Value) -> Result<Value> {
    let number = match *value {
        Value::Uint(number) => number,
        Value::Int(number) => u64::try_from(number).map_err(|_| Error::unsigned_overflow())?,
        Value::Double(number) if (0.0..2.0 * TWO_TO_THE_63).contains(&number) => number as u64,
        Value::Double(_) => return Err(Error::unsigned_overflow()),
        _ => parse(budget, value, "uint", "uint", |text| text.parse().ok().filter(|_| !text.starts_with('+')))?,
    };
    Ok(Value::Uint(number))
}

/// `double(value)`.
pub fn to_double(budget: &Budget, value: &Value) -> Result<f64> {
    match *value {
        Value::Double(number) => Ok(number),
        Value::Int(number) => Ok(number as f64),
        Value::Uint(number) => Ok(number as f64),
        _ => parse(budget, value, "double", "double", go::parse_double),
    }
}

/// `string(value)`.
pub fn to_string(budget: &Budget, value: &Value) -> Result<String> {
    if let Value::Bytes(bytes) = value {
        budget.charge_call(bytes.len().div_ceil(10))?;
        return text_of(value).ok_or_else(|| Error::new("invalid UTF-8 in bytes, cannot convert to string"));
    }
    budget.allocate_text(value.as_str().map_or(0, str::len))?;
    text_of(value).ok_or_else(|| Error::no_function("string", &[value]))
}

/// `bytes(value)`.
pub fn to_bytes(budget: &Budget, value: &Value) -> Result<Value> {
    if let Value::Bytes(_) = value {
        return Ok(value.clone());
    }
    let text = value.text_for("bytes")?;
    budget.charge_text(text)?;
    Ok(Value::bytes(text.as_bytes()))
}

/// `duration(value)`.
pub fn to_duration(budget: &Budget, value: &Value) -> Result<Value> {
    match value {
        Value::Duration(_) => Ok(value.clone()),
        Value::Int(_) => Err(Error::new("type conversion error from 'int' to 'google.protobuf.Duration'")),
        _ => parse(budget, value, "duration", "google.protobuf.Duration", parse_go_duration).map(Value::Duration),
    }
}

/// `timestamp(value)`.
pub fn to_timestamp(budget: &Budget, value: &Value) -> Result<Value> {
    let time = match *value {
        Value::Timestamp(time) => time,
        Value::Int(seconds) => Timestamp::new(seconds, 0, 0).in_range()?,
        _ => parse(budget, value, "timestamp", "google.protobuf.Timestamp", Timestamp::parse_rfc3339)?.in_range()?,
    };
    Ok(Value::Timestamp(time))
}

/// `dyn(value)`.
pub fn to_dyn(value: &Value) -> Result<Value> {
    value.read().cloned()
}

/// `type(value)`.
pub fn type_of(value: &Value) -> Result<Value> {
    Ok(Value::Type(value.read()?.type_name()))
}

/// Converts a value to a string, or returns `None` if it has no string form.
pub(super) fn text_of(value: &Value) -> Option<String> {
    Some(match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        Value::Double(number) => go::format_double(*number),
        Value::String(text) => text.to_string(),
        Value::Bytes(bytes) => str::from_utf8(bytes).ok()?.to_owned(),
        Value::Duration(span) => format!("{}s", (span / 1_000_000_000) as f64 + (span % 1_000_000_000) as f64 / 1e9),
        Value::Timestamp(time) => time.to_string(),
        Value::Ip(address) => address.to_string(),
        Value::Cidr(network) => network.to_string(),
        _ => return None,
    })
}

fn parse<T>(
    budget: &Budget,
    value: &Value,
    function: &str,
    type_name: &str,
    parser: impl FnOnce(&str) -> Option<T>,
) -> Result<T> {
    let text = value.text_for(function)?;
    budget.step(text.len() / 4)?;
    parser(text).ok_or_else(|| unparsable(type_name))
}

fn unparsable(type_name: &str) -> Error {
    Error::new(format!("type conversion error from 'string' to '{type_name}'"))
}

impl Budget {
    /// Returns the string argument of `function`, and charges for reading all of it.
    pub(super) fn read_text<'a>(&self, text: &'a Value, function: &str) -> Result<&'a str> {
        let text = text.text_for(function)?;
        self.charge_text(text)?;
        Ok(text)
    }
}
