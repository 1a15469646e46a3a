//! Sprig's arithmetic. What cannot be read as a number counts as zero, and integers wrap around.

use super::{ANY, Args, Function};
use crate::error::{Result, fail};
use crate::value::Value;

pub(super) const ALL: &[Function] = &[
    ("int", 1, |a| Ok(Value::Int(int(a.any(0)?)))),
    ("int64", 1, |a| fold(a, i64::max)),
    ("float64", 1, |a| Ok(Value::Float(float(a.any(0)?)))),
    ("atoi", 1, |a| {
        Ok(Value::Int(a.text(0)?.parse::<i128>().map_or(0, |it| it.clamp(i64::MIN.into(), i64::MAX.into()) as i64)))
    }),
    ("add", ANY, |a| Ok(Value::Int64(a.values.iter().map(int).fold(0, i64::wrapping_add)))),
    ("add1", 1, |a| Ok(Value::Int64(int(a.any(0)?).wrapping_add(1)))),
    ("sub", 2, |a| fold(a, i64::wrapping_sub)),
    ("mul", ANY, |a| fold(a, i64::wrapping_mul)),
    ("div", 2, |a| divide(a, i64::wrapping_div)),
    ("mod", 2, |a| divide(a, i64::wrapping_rem)),
    ("max", ANY, |a| fold(a, i64::max)),
    ("min", ANY, |a| fold(a, i64::min)),
    ("maxf", ANY, |a| Ok(Value::Float(a.from(1).iter().map(float).fold(float(a.any(0)?), f64::max)))),
    ("minf", ANY, |a| Ok(Value::Float(a.from(1).iter().map(float).fold(float(a.any(0)?), f64::min)))),
    ("floor", 1, |a| Ok(Value::Float(float(a.any(0)?).floor()))),
    ("ceil", 1, |a| Ok(Value::Float(float(a.any(0)?).ceil()))),
    ("round", ANY, round),
];

pub(super) fn int(value: &Value) -> i64 {
    match value {
        Value::Int(number) | Value::Int64(number) => *number,
        Value::String(text) => literal(text).unwrap_or(0),
        _ => float(value) as i64,
    }
}

/// Reads an integer as Go's source spells it, so `010` is eight. A fraction of zeros is allowed.
fn literal(text: &str) -> Option<i64> {
    let whole = text.trim_end_matches('0').strip_suffix('.').filter(|_| text.ends_with('0')).unwrap_or(text);
    let unsigned = whole.strip_prefix(['-', '+']).unwrap_or(whole).to_ascii_lowercase();
    let prefixes = [("0x", 16), ("0b", 2), ("0o", 8)];
    let prefixed = prefixes.iter().find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, *radix)));
    let (digits, radix) = prefixed.unwrap_or((&unsigned, if unsigned.starts_with('0') { 8 } else { 10 }));
    if unsigned.split('_').any(str::is_empty) || digits.contains(['-', '+']) {
        return None;
    }
    let sign = if whole.starts_with('-') { "-" } else { "" };
    i64::from_str_radix(&format!("{sign}{}", digits.replace('_', "")), radix).ok()
}

fn float(value: &Value) -> f64 {
    match value {
        Value::Float(number) => *number,
        Value::Int(number) | Value::Int64(number) => *number as f64,
        Value::Bool(value) => f64::from(*value),
        Value::String(text) => text.parse().unwrap_or(0.0),
        _ => 0.0,
    }
}

fn fold(a: &Args, operation: fn(i64, i64) -> i64) -> Result<Value> {
    Ok(Value::Int64(a.from(1).iter().map(int).fold(int(a.any(0)?), operation)))
}

fn divide(a: &Args, operation: fn(i64, i64) -> i64) -> Result<Value> {
    if int(a.any(1)?) == 0 { fail("division by zero") } else { fold(a, operation) }
}

fn round(a: &Args) -> Result<Value> {
    let scale = 10_f64.powf(a.int(1)? as f64);
    let scaled = float(a.any(0)?) * scale;
    let rounds_up = match a.values.get(2) {
        None => scaled.fract() >= 0.5,
        Some(threshold @ (Value::Float(_) | Value::Int(_))) => scaled.fract() >= float(threshold),
        Some(_) => return a.wrong(2, "a float64"),
    };
    Ok(Value::Float(if rounds_up { scaled.ceil() } else { scaled.floor() } / scale))
}
