//! Resolves unquoted YAML scalars, either as kubectl does, which reads YAML 1.1 and sends JSON, or as YAML 1.2 does.

use serde_json::Value;

use crate::json;

/// The value of a plain scalar, or `None` for infinity and NaN, which JSON lacks.
pub(super) fn resolve(text: &str) -> Option<Value> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        ".nan" | ".NaN" | ".NAN" => return None,
        _ if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") => return None,
        // After a leading decimal point, an underscore is allowed only between digits.
        _ if text.strip_prefix('.').is_some_and(|rest| !rest.split('_').all(starts_with_digit)) => text.into(),
        _ if starts_with_digit(text) || text.starts_with(['+', '-', '.']) => {
            number(&text.replace('_', "")).unwrap_or_else(|| text.into())
        }
        _ => text.into(),
    })
}

/// Like [`resolve`], for the core schema of YAML 1.2.
pub(super) fn resolve_plain(text: &str) -> Option<Value> {
    let in_radix = |prefix, radix| {
        u64::from_str_radix(text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?, radix).ok()
    };
    let float = || text.parse::<f64>().ok().filter(|float| float.is_finite()).map(Value::from);
    Some(match resolve(text)? {
        Value::Bool(_) if text.len() < "true".len() => text.into(),
        Value::Number(_) => (text.parse::<i64>().ok().map(Value::from))
            .or_else(|| text.parse().ok().or(in_radix("0x", 16)).or(in_radix("0o", 8)).map(Value::from))
            .or_else(float)
            .unwrap_or_else(|| text.into()),
        other => other,
    })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    // kubectl accepts a sign after the `0b` prefix, but not after the other prefixes.
    if let Some(int) = text.strip_prefix("0b").and_then(|digits| i64::from_str_radix(digits, 2).ok()) {
        return Some(int.into());
    }
    if let Some(size) = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')) {
        match i64::try_from(if text.starts_with('-') { -i128::from(size) } else { size.into() }) {
            Ok(int) => return Some(int.into()),
            Err(_) if text == unsigned => return Some((size as f64).into()),
            Err(_) => {}
        }
    }
    let is_decimal = unsigned.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
    let float = text.parse::<f64>().ok().filter(|float| is_decimal && float.is_finite())?;
    // kubectl writes 1.0 as 1.
    let mut value = float.into();
    json::normalize_numbers(&mut value);
    Some(value)
}

/// Converts a scalar to a JSON key. For example, `on:` becomes `"true"`.
pub(super) fn key_text(key: Value) -> Option<String> {
    match key {
        Value::String(text) => Some(text),
        Value::Bool(_) | Value::Number(_) => Some(key.to_string()),
        _ => None,
    }
}
