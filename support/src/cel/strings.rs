//! Functions on strings. Positions count characters, not bytes.

use super::budget::text_cost;
use super::{Budget, Error, Result, Value, go, native};
use crate::text::floor_boundary;

/// `text.contains(part)`.
pub fn contains(budget: &Budget, text: &Value, part: &Value) -> Result<bool> {
    native::contains(budget, operand(text)?, operand(part)?)
}

/// `text.startsWith(prefix)`.
pub fn starts_with(budget: &Budget, text: &Value, prefix: &Value) -> Result<bool> {
    native::starts_with(budget, operand(text)?, operand(prefix)?)
}

/// `text.endsWith(suffix)`.
pub fn ends_with(budget: &Budget, text: &Value, suffix: &Value) -> Result<bool> {
    native::ends_with(budget, operand(text)?, operand(suffix)?)
}

pub(super) fn operand(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(Error::no_overload)
}

/// `text.lowerAscii()`.
pub fn lower_ascii(budget: &Budget, text: &Value) -> Result<String> {
    Ok(budget.read_text(text, "lowerAscii")?.to_ascii_lowercase())
}

/// `text.upperAscii()`.
pub fn upper_ascii(budget: &Budget, text: &Value) -> Result<String> {
    Ok(budget.read_text(text, "upperAscii")?.to_ascii_uppercase())
}

/// `text.trim()`.
pub fn trim(budget: &Budget, text: &Value) -> Result<String> {
    Ok(budget.read_text(text, "trim")?.trim().to_owned())
}

/// `strings.quote(text)`.
pub fn quote(budget: &Budget, text: &Value) -> Result<String> {
    let mut quoted = String::from('"');
    for c in budget.read_text(text, "strings.quote")?.chars() {
        match go::short_escape(c) {
            Some(letter) => quoted.extend(['\\', letter]),
            None => quoted.push(c),
        }
    }
    Ok(quoted + "\"")
}

/// `text.charAt(position)`.
pub fn char_at(budget: &Budget, text: &Value, position: &Value) -> Result<String> {
    let (Value::String(text), &Value::Int(position)) = (text, position) else {
        return Err(Error::no_function("charAt", &[text, position]));
    };
    let start = byte_offset(text, position)?;
    budget.step(start / 4)?;
    Ok(text[start..].chars().take(1).collect())
}

/// `text.substring(start)`.
pub fn substring_from(budget: &Budget, text: &Value, start: &Value) -> Result<String> {
    let (Value::String(text), &Value::Int(start)) = (text, start) else {
        return Err(Error::no_function("substring", &[text, start]));
    };
    budget.charge_text(text)?;
    Ok(text[byte_offset(text, start)?..].to_owned())
}

/// `text.substring(start, end)`.
pub fn substring(budget: &Budget, text: &Value, start: &Value, end: &Value) -> Result<String> {
    let (Value::String(text), &Value::Int(start), &Value::Int(end)) = (text, start, end) else {
        return Err(Error::no_function("substring", &[text, start, end]));
    };
    budget.charge_text(text)?;
    if start > end {
        return Err(Error::new(format!("invalid substring range. start: {start}, end: {end}")));
    }
    Ok(text[byte_offset(text, start)?..byte_offset(text, end)?].to_owned())
}

/// `text.indexOf(part)`.
pub fn index_of(budget: &Budget, text: &Value, part: &Value) -> Result<i64> {
    let (Value::String(text), Value::String(part)) = (text, part) else {
        return Err(Error::no_function("indexOf", &[text, part]));
    };
    budget.charge_text(text)?;
    Ok(position(text, text.find(&**part)))
}

/// `text.indexOf(part, start)`.
pub fn index_of_from(budget: &Budget, text: &Value, part: &Value, start: &Value) -> Result<i64> {
    search_from(budget, "indexOf", [text, part, start], |text, part, start| {
        text[start..].find(part).map(|found| start + found)
    })
}

/// `text.lastIndexOf(part)`.
pub fn last_index_of(budget: &Budget, text: &Value, part: &Value) -> Result<i64> {
    let (Value::String(text), Value::String(part)) = (text, part) else {
        return Err(Error::no_function("lastIndexOf", &[text, part]));
    };
    budget.charge_text(text)?;
    Ok(position(text, text.rfind(&**part)))
}

/// `text.lastIndexOf(part, start)`.
pub fn last_index_of_from(budget: &Budget, text: &Value, part: &Value, start: &Value) -> Result<i64> {
    search_from(budget, "lastIndexOf", [text, part, start], |text, part, start| {
        text[..floor_boundary(text, start + part.len())].rfind(part)
    })
}

fn search_from(
    budget: &Budget,
    function: &str,
    arguments: [&Value; 3],
    search: fn(&str, &str, usize) -> Option<usize>,
) -> Result<i64> {
    let [Value::String(text), Value::String(part), &Value::Int(start)] = arguments else {
        return Err(Error::no_function(function, &arguments));
    };
    budget.charge_text(text)?;
    budget.scan(part.len())?;
    match byte_offset(text, start) {
        _ if part.is_empty() => Ok(start),
        Ok(offset) if offset < text.len() => Ok(position(text, search(text, part, offset))),
        Err(error) if start < 0 => Err(error),
        _ => Ok(-1),
    }
}

/// `text.replace(old, new)`.
pub fn replace(budget: &Budget, text: &Value, old: &Value, new: &Value) -> Result<String> {
    match (text, old, new) {
        (Value::String(text), Value::String(old), Value::String(new)) => replaced(budget, text, old, new, -1),
        _ => Err(Error::no_function("replace", &[text, old, new])),
    }
}

/// `text.replace(old, new, limit)`.
pub fn replace_some(budget: &Budget, text: &Value, old: &Value, new: &Value, limit: &Value) -> Result<String> {
    match (text, old, new, limit) {
        (Value::String(text), Value::String(old), Value::String(new), Value::Int(limit)) => {
            replaced(budget, text, old, new, *limit)
        }
        _ => Err(Error::no_function("replace", &[text, old, new, limit])),
    }
}

fn replaced(budget: &Budget, text: &str, old: &str, new: &str, limit: i64) -> Result<String> {
    charge_twice(budget, text)?;
    budget.scan(old.len())?;
    let count = text.matches(old).take(at_most(limit)).count();
    budget.allocate_text(count.saturating_mul(new.len()))?;
    Ok(text.replacen(old, new, count))
}

/// `text.split(separator)`.
pub fn split(budget: &Budget, text: &Value, separator: &Value) -> Result<Value> {
    match (text, separator) {
        (Value::String(text), Value::String(separator)) => pieces(budget, text, separator, usize::MAX),
        _ => Err(Error::no_function("split", &[text, separator])),
    }
}

/// `text.split(separator, limit)`.
pub fn split_some(budget: &Budget, text: &Value, separator: &Value, limit: &Value) -> Result<Value> {
    match (text, separator, limit) {
        (Value::String(text), Value::String(separator), Value::Int(limit)) => {
            pieces(budget, text, separator, at_most(*limit))
        }
        _ => Err(Error::no_function("split", &[text, separator, limit])),
    }
}

fn pieces(budget: &Budget, text: &str, separator: &str, limit: usize) -> Result<Value> {
    charge_twice(budget, text)?;
    budget.scan(separator.len())?;
    let pieces: Vec<&str> = if separator.is_empty() {
        // Rust also finds the empty separator at both ends, and Go does not.
        let count = if limit == 0 { 0 } else { limit.saturating_add(1) };
        text.splitn(count, "").filter(|piece| !piece.is_empty()).collect()
    } else {
        text.splitn(limit, separator).collect()
    };
    budget.allocate(pieces.len())?;
    Ok(Value::list(pieces))
}

/// `list.join()`.
pub fn join(budget: &Budget, list: &Value) -> Result<String> {
    match list {
        Value::List(items) if starts_with_text(&items.items) => joined(budget, &items.items, ""),
        _ => Err(Error::no_function("join", &[list])),
    }
}

/// `list.join(separator)`.
pub fn join_with(budget: &Budget, list: &Value, separator: &Value) -> Result<String> {
    match (list, separator) {
        (Value::List(list), Value::String(separator)) if starts_with_text(&list.items) => {
            joined(budget, &list.items, separator)
        }
        _ => Err(Error::no_function("join", &[list, separator])),
    }
}

/// The API server infers a list's item type from its first item.
fn starts_with_text(items: &[Value]) -> bool {
    items.first().is_none_or(|first| first.as_str().is_some())
}

fn joined(budget: &Budget, items: &[Value], separator: &str) -> Result<String> {
    let mut pieces = Vec::with_capacity(items.len());
    for item in items {
        let piece = item.as_str().ok_or_else(|| {
            let shown = super::convert::text_of(item).unwrap_or_else(|| "NULL_VALUE".to_owned());
            Error::new(format!("join: invalid input: {shown}"))
        })?;
        budget.allocate_text(2 + piece.len() + separator.len())?;
        pieces.push(piece);
    }
    let text = pieces.join(separator);
    charge_twice(budget, &text)?;
    Ok(text)
}

fn charge_twice(budget: &Budget, text: &str) -> Result<()> {
    budget.charge_call((2 * text_cost(text)).saturating_sub(1))
}

/// Converts a limit argument. A negative limit means no limit.
pub(super) fn at_most(limit: i64) -> usize {
    usize::try_from(limit).unwrap_or(usize::MAX)
}

/// The byte offset of the character at `position`. The end of the string is also a valid position.
fn byte_offset(text: &str, position: i64) -> Result<usize> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    let offset = usize::try_from(position).ok().and_then(|position| offsets.nth(position));
    offset.ok_or_else(|| Error::new(format!("index out of range: {position}")))
}

fn position(text: &str, offset: Option<usize>) -> i64 {
    offset.map_or(-1, |offset| native::size(text[..offset].chars().count()))
}
