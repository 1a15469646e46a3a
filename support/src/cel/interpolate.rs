//! `template.format([arguments])`.

use std::fmt::Write;

use super::{Budget, Error, Result, Value, convert, go};

/// One part of a format string.
#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    /// Literal text.
    Text(&'a str),
    /// A clause that formats the next argument.
    Clause {
        /// One of `sdfebxXo`.
        verb: char,
        /// The number after the dot.
        precision: Option<usize>,
    },
}

/// Splits a format string into parts, stopping after the first malformed one.
pub fn pieces(template: &str) -> impl Iterator<Item = Result<Piece<'_>>> {
    let mut rest = template;
    std::iter::from_fn(move || {
        let unread = std::mem::take(&mut rest);
        let split = match unread.strip_prefix('%') {
            None if unread.is_empty() => return None,
            None => {
                let (text, after) = unread.split_at(unread.find('%').unwrap_or(unread.len()));
                Ok((Piece::Text(text), after))
            }
            Some(after) => after.strip_prefix('%').map_or_else(|| clause(after), |after| Ok((Piece::Text("%"), after))),
        };
        if let Ok((_, after)) = split {
            rest = after;
        }
        Some(split.map(|(piece, _)| piece))
    })
}

fn clause(text: &str) -> Result<(Piece<'_>, &str)> {
    let malformed = |reason: &str| Error::new(format!("could not parse formatting clause: {reason}"));
    let (mut precision, mut rest) = (None, text);
    if let Some(after) = text.strip_prefix('.') {
        let bad_precision = |reason: &str| malformed(&format!("error while parsing precision: {reason}"));
        let end = after.find(|c: char| !c.is_ascii_digit());
        let digits;
        (digits, rest) = after.split_at(end.ok_or_else(|| bad_precision("could not find end of precision specifier"))?);
        precision = Some(digits.parse().map_err(|_| {
            let reason = if digits.is_empty() { "invalid syntax" } else { "value out of range" };
            bad_precision(&format!(
                "error while converting precision to integer: strconv.Atoi: parsing \"{digits}\": {reason}"
            ))
        })?);
    }
    match rest.chars().next() {
        Some(verb) if "sdfebxXo".contains(verb) => Ok((Piece::Clause { verb, precision }, &rest[1..])),
        Some(other) => Err(malformed(&format!("unrecognized formatting clause \"{other}\""))),
        None => Err(Error::new("unexpected end of string")),
    }
}

/// `template.format(arguments)`.
pub fn format(budget: &Budget, template: &Value, arguments: &Value) -> Result<String> {
    format_with(budget, template, arguments, formatted)
}

/// Like [`format`], with the function that formats one argument.
pub(super) fn format_with(
    budget: &Budget,
    template: &Value,
    arguments: &Value,
    formatted: fn(&Budget, char, Option<usize>, &Value) -> Result<String>,
) -> Result<String> {
    let (Value::String(template), Value::List(arguments)) = (template, arguments) else {
        return Err(Error::no_function("format", &[template, arguments]));
    };
    budget.charge_text(template)?;
    let (mut text, mut used) = (String::new(), 0);
    for piece in pieces(template) {
        if let Ok(Piece::Text(literal)) = piece {
            text.push_str(literal);
            continue;
        }
        let argument = arguments.items.get(used).ok_or_else(|| Error::new(format!("index {used} out of range")))?;
        used += 1;
        if let Piece::Clause { verb, precision } = piece? {
            text += &formatted(budget, verb, precision, argument.read()?).map_err(|error| match error.is_fatal() {
                true => error,
                false => Error::new(format!("error during formatting: {error}")),
            })?;
        }
    }
    Ok(text)
}

pub(super) fn formatted(budget: &Budget, verb: char, precision: Option<usize>, value: &Value) -> Result<String> {
    let refuse = |reason: &str| Err(Error::new(format!("{reason}, was given {}", value.type_name())));
    let integer = match *value {
        Value::Int(number) => Some((if number < 0 { "-" } else { "" }, number.unsigned_abs())),
        Value::Uint(number) => Some(("", number)),
        _ => None,
    };
    let double = match value {
        Value::Double(number) => Some(*number),
        Value::String(text) if ["NaN", "Infinity", "-Infinity"].contains(&&**text) => text.parse().ok(),
        _ => None,
    };
    Ok(match (verb, integer, double, value) {
        ('s', ..) => plain(budget, value)?,
        ('d', Some((sign, number)), ..) => format!("{sign}{number}"),
        ('b', Some((sign, number)), ..) => format!("{sign}{number:b}"),
        ('o', Some((sign, number)), ..) => format!("{sign}{number:o}"),
        ('x', Some((sign, number)), ..) => format!("{sign}{number:x}"),
        ('X', Some((sign, number)), ..) => format!("{sign}{number:X}"),
        ('b', .., Value::Bool(value)) => u8::from(*value).to_string(),
        ('x' | 'X', .., Value::String(text)) => hex(budget, text.as_bytes(), verb)?,
        ('x' | 'X', .., Value::Bytes(bytes)) => hex(budget, bytes, verb)?,
        ('f' | 'e', _, Some(number), _) => localised(number, verb, precision.unwrap_or(6)),
        ('d', ..) => return refuse("decimal clause can only be used on integers"),
        ('b', ..) => return refuse("only integers and bools can be formatted as binary"),
        ('o', ..) => return refuse("octal clause can only be used on integers"),
        ('f', ..) => return refuse("fixed-point clause can only be used on doubles"),
        ('e', ..) => return refuse("scientific clause can only be used on doubles"),
        _ => return refuse("only integers, byte buffers, and strings can be formatted as hex"),
    })
}

/// `%s`.
fn plain(budget: &Budget, value: &Value) -> Result<String> {
    let text = match value {
        Value::Null => "null".to_owned(),
        Value::Type(name) => (*name).to_owned(),
        Value::List(list) => {
            let items: Result<Vec<_>> = list.items.iter().map(|item| nested(budget, item)).collect();
            format!("[{}]", items?.join(", "))
        }
        Value::Map(_) => {
            let entries = value.pairs()?.map(|(key, value)| match key {
                Value::String(_) | Value::Bool(_) | Value::Int(_) | Value::Uint(_) => {
                    Ok((nested(budget, &key)?, nested(budget, &value)?))
                }
                _ => Err(Error::new(format!("no formatting function for map key of type {}", key.type_name()))),
            });
            let mut entries = entries.collect::<Result<Vec<_>>>()?;
            entries.sort();
            let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}:{value}")).collect();
            format!("{{{}}}", entries.join(", "))
        }
        _ if super::equality::is_ordered(value) => convert::to_string(budget, value)?,
        _ => {
            return Err(Error::new(format!(
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, \
                 durations, and timestamps, was given {}",
                value.type_name()
            )));
        }
    };
    budget.allocate_text(16 + text.len())?;
    Ok(text)
}

/// Formats a value inside a list or map, roughly as a CEL literal.
fn nested(budget: &Budget, value: &Value) -> Result<String> {
    let text = plain(budget, value).map_err(|error| match value {
        Value::List(_) | Value::Map(_) | Value::Bytes(_) => error,
        _ if error.is_fatal() => error,
        _ => Error::new(format!("no formatting function for {}", value.type_name())),
    })?;
    Ok(match value {
        Value::String(_) => go::quote(&text),
        Value::Bytes(_) => format!("b{}", go::quote(&text)),
        Value::Timestamp(_) => format!("timestamp(\"{text}\")"),
        Value::Duration(_) => format!("duration(\"{text}\")"),
        Value::Double(number) if number.is_finite() => format!("{number:.6}"),
        Value::Double(_) => format!("\"{text}\""),
        _ => text,
    })
}

fn hex(budget: &Budget, bytes: &[u8], verb: char) -> Result<String> {
    budget.allocate_text(2 * bytes.len())?;
    let mut text = String::new();
    for byte in bytes {
        _ = if verb == 'x' { write!(text, "{byte:02x}") } else { write!(text, "{byte:02X}") };
    }
    Ok(text)
}

/// Formats a number for the en-US locale. For `%e`, the API server treats the precision as a width.
fn localised(number: f64, verb: char, precision: usize) -> String {
    let precision = precision.min(u8::MAX.into());
    let sign = if number < 0.0 { "-" } else { "" };
    let text = match verb {
        _ if number.is_nan() => "NaN".to_owned(),
        _ if number.is_infinite() => format!("{sign}∞"),
        'f' => format!("{sign}{}", grouped(&format!("{:.precision$}", number.abs()))),
        _ => {
            let scientific = format!("{:.6e}", number.abs());
            let (mantissa, exponent) = go::split_exponent(&scientific);
            let digits = format!("{:02}", exponent.abs());
            let raised = digits.bytes().filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0')));
            format!("{sign}{mantissa}×10{}{}", if exponent < 0 { "⁻" } else { "" }, String::from_iter(raised))
        }
    };
    if verb == 'e' { format!("{text:>precision$}") } else { text }
}

fn grouped(number: &str) -> String {
    let mut text = number.to_owned();
    let mut group = number.find('.').unwrap_or(number.len());
    while group > 3 {
        group -= 3;
        text.insert(group, ',');
    }
    text
}
