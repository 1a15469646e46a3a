//! Go's `printf`. `gotmpl` formats single numbers; it would convert those of the wrong type, which Go does not.

use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::limits::{Budget, check_bytes};
use crate::value::{Value, join};

pub(crate) fn printf(format: &str, values: &[Value], budget: &Budget) -> Result<String> {
    let (mut out, mut rest, mut next, mut reordered) = (String::new(), format, 0, false);
    while let Some((text, after)) = rest.split_once('%') {
        out.push_str(text);
        let (spec, after) = after.split_at(after.find(|it| !"+-# .0123456789".contains(it)).unwrap_or(after.len()));
        let indexed = after.strip_prefix('[').and_then(|it| it.split_once(']'));
        let indexed = indexed.and_then(|(index, after)| Some((index.parse::<usize>().ok()?.checked_sub(1)?, after)));
        let indexed = indexed.filter(|(index, _)| *index < values.len());
        reordered |= indexed.is_some();
        (next, rest) = indexed.unwrap_or((next, after));
        let mut letters = rest.chars();
        match (letters.next(), values.get(next)) {
            (None, _) => out.push_str("%!(NOVERB)"),
            (Some('%'), _) => out.push('%'),
            (Some('*' | '[' | 'T' | 'p' | 'w'), _) => return Err(unsupported()),
            (Some(verb), None) => out.push_str(&format!("%!{verb}(MISSING)")),
            (Some(verb), Some(value)) => {
                // For `%v`, the flag asks for the names of a struct's fields.
                let spec = if verb == 'v' { &spec.replace('+', "") } else { spec };
                // An index can name the same large value many times, and a precision can hide its size.
                budget.admit(value)?;
                budget.charge(50)?;
                Spec::parse(spec).ok_or_else(unsupported)?.write(&mut out, verb, value, false)?;
                next += 1;
            }
        }
        rest = letters.as_str();
    }
    out.push_str(rest);
    if let Some(extra @ [_, ..]) = values.get(next..).filter(|_| !reordered) {
        out.push_str(&format!("%!(EXTRA {})", join(extra.iter().map(|it| typed(it, &it.to_string())), ", ")));
    }
    Ok(out)
}

fn unsupported() -> Error {
    Error::unsupported("this format")
}

fn typed(value: &Value, text: &str) -> String {
    match value {
        Value::Missing | Value::Null => "<nil>".into(),
        Value::List(_) => format!("[]interface {{}}={text}"),
        Value::Map(_) => format!("map[string]interface {{}}={text}"),
        _ => format!("{}={text}", value.kind()),
    }
}

/// What stands between `%` and the verb.
struct Spec<'s> {
    text: &'s str,
    flags: &'s str,
    width: usize,
    precision: Option<usize>,
}

impl<'s> Spec<'s> {
    fn parse(text: &'s str) -> Option<Self> {
        let sizes = text.trim_start_matches(['+', '-', '#', ' ', '0']);
        let size = |digits: &str| format!("0{digits}").parse().ok().filter(|size| *size <= 10_000);
        let (width, precision) = match sizes.split_once('.') {
            Some((width, precision)) => (size(width)?, Some(size(precision)?)),
            None => (size(sizes)?, None),
        };
        Some(Self { text, flags: text.strip_suffix(sizes)?, width, precision })
    }

    /// The rare forms that `gotmpl` prints differently from Go.
    fn is_unsupported(&self, verb: char, value: &Value) -> bool {
        match (value, verb) {
            (_, 'v' | 'q' | 'e' | 'E' | 'f' | 'g' | 'G') if self.flags.contains('#') => true,
            (Value::String(_), 'q' | 'x' | 'X') => self.flags.contains(['+', ' ', '#', '0']),
            (Value::Float(_), _) => matches!(verb, 'b' | 'x' | 'X'),
            (Value::Int(_) | Value::Int64(_), 'c') => self.width > 0,
            (Value::Int(_) | Value::Int64(_), _) => matches!(verb, 'O' | 'q') || self.precision.is_some(),
            _ => false,
        }
    }

    fn write(&self, out: &mut String, verb: char, value: &Value, nested: bool) -> Result<()> {
        let cut = |text: &str| text.chars().take(self.precision.unwrap_or(usize::MAX)).collect::<String>();
        let text = match (value, verb) {
            _ if self.is_unsupported(verb, value) => return Err(unsupported()),
            (Value::List(items), _) => return self.write_all(out, verb, "[", items.iter().map(|it| (None, it))),
            (Value::Map(map), _) => {
                return self.write_all(out, verb, "map[", map.iter().map(|(key, it)| (Some(&**key), it)));
            }
            (Value::Missing | Value::Null, _) if nested => value.to_string(),
            (Value::Missing | Value::Null | Value::Bool(_), 'v') | (Value::Bool(_), 't') => self.pad(value.to_string()),
            (Value::String(_) | Value::Version(_), 'v' | 's') => self.pad(cut(&value.to_string())),
            (Value::String(_) | Value::Version(_), 'q') => self.pad(quote(&cut(&value.to_string()))),
            (Value::String(text), 'x' | 'X') => self.scalar(verb, gotmpl::Value::String(text.clone()))?,
            (Value::Int(number) | Value::Int64(number), 'v' | 'd' | 'b' | 'o' | 'x' | 'X' | 'c' | 'U') => {
                self.scalar(if verb == 'v' { 'd' } else { verb }, gotmpl::Value::Int(*number))?
            }
            (Value::Float(number), 'v' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G') if !number.is_finite() => {
                self.pad(value.to_string())
            }
            (Value::Float(number), 'v') => self.scalar('g', gotmpl::Value::Float(*number))?,
            (Value::Float(number), 'f' | 'F') => self.scalar('f', gotmpl::Value::Float(*number))?,
            (Value::Float(number), 'e' | 'E' | 'g' | 'G') => self.scalar(verb, gotmpl::Value::Float(*number))?,
            _ => {
                let mut plain = String::new();
                self.write(&mut plain, 'v', value, false)?;
                format!("%!{verb}({})", typed(value, &plain))
            }
        };
        out.push_str(&text);
        check_bytes(out.len())
    }

    fn write_all<'v>(
        &self,
        out: &mut String,
        verb: char,
        opening: &str,
        entries: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
    ) -> Result<()> {
        out.push_str(opening);
        for (index, (key, item)) in entries.enumerate() {
            out.push_str(if index > 0 { " " } else { "" });
            if let Some(key) = key {
                self.write(out, verb, &key.into(), true)?;
                out.push(':');
            }
            self.write(out, verb, item, true)?;
        }
        out.push(']');
        Ok(())
    }

    fn pad(&self, text: String) -> String {
        match (self.width, self.flags.contains('-'), self.flags.contains('0')) {
            (width, true, _) => format!("{text:<width$}"),
            (width, _, true) => format!("{text:0>width$}"),
            (width, ..) => format!("{text:>width$}"),
        }
    }

    /// `gotmpl` offers its `printf` only to templates.
    fn scalar(&self, verb: char, value: gotmpl::Value) -> Result<String> {
        static PRINTF: LazyLock<Option<gotmpl::Template>> =
            LazyLock::new(|| gotmpl::Template::new("").parse("{{printf (index . 0) (index . 1)}}").ok());
        let format = gotmpl::Value::String(format!("%{}{verb}", self.text).into());
        let data = gotmpl::Value::List([format, value].into());
        PRINTF.as_ref().and_then(|printf| printf.execute_to_string(&data).ok()).ok_or_else(unsupported)
    }
}

/// Go's `%q`.
pub(crate) fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for letter in text.chars() {
        match (letter, "\x07\x08\x0c\n\r\t\x0b\"\\".find(letter)) {
            (_, Some(index)) => out.extend(['\\'].into_iter().chain("abfnrtv\"\\".chars().nth(index))),
            (' '..='~', _) => out.push(letter),
            (..='\x7f', _) => out.push_str(&format!("\\x{:02x}", u32::from(letter))),
            // Rust finds the same characters printable, except for a combining mark that comes first.
            _ if format!(" {letter}").escape_debug().count() == 2 => out.push(letter),
            (..='\u{ffff}', _) => out.push_str(&format!("\\u{:04x}", u32::from(letter))),
            _ => out.push_str(&format!("\\U{:08x}", u32::from(letter))),
        }
    }
    out + "\""
}
