//! Parses the elements that match one character: literals, escapes and classes.

use super::cursor::Cursor;
use super::{PatternError, unicode};

const BAD_RANGE: &str = "invalid character class range";

const POSIX_NAMES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

/// Approximate compiled sizes, where an ASCII character is 1. The engine works on bytes, so multi-byte characters cost
/// more.
pub(super) const WIDE_SIZE: u64 = 25;
const UNICODE_CLASS_SIZE: u64 = 1_000;

/// A set of characters in the syntax of `regex`, valid both alone and inside brackets.
pub(super) struct Set {
    pub(super) text: String,
    pub(super) size: u64,
}

impl Set {
    pub(super) fn of(c: char) -> Set {
        let text = if c.is_ascii_alphanumeric() { c.to_string() } else { format!(r"\x{{{:x}}}", u32::from(c)) };
        Set { text, size: c.len_utf8() as u64 }
    }

    /// A range of code points, without the surrogates. They never occur in a string, and `regex` has no syntax for
    /// them.
    fn range(low: u32, high: u32) -> Set {
        let (low, high) = (char::from_u32(low).unwrap_or('\u{e000}'), char::from_u32(high).unwrap_or('\u{d7ff}'));
        let size = if high.is_ascii() { 1 } else { WIDE_SIZE };
        match low.cmp(&high) {
            std::cmp::Ordering::Less => {
                Set::bracket(&format!("{}-{}", Set::of(low).text, Set::of(high).text), false, size)
            }
            std::cmp::Ordering::Equal => Set::of(low),
            std::cmp::Ordering::Greater => Set::bracket(unicode::NOTHING, false, 1),
        }
    }

    fn bracket(members: &str, negated: bool, size: u64) -> Set {
        match negated {
            true => Set { text: format!("[^{members}]"), size: size + WIDE_SIZE },
            false => Set { text: format!("[{members}]"), size },
        }
    }
}

/// Reads a bracketed class, an escape or a literal.
pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Set, PatternError> {
    if cursor.rest.starts_with('[') {
        return bracketed(cursor);
    }
    match escaped_class(cursor)? {
        Some(set) => Ok(set),
        None => cursor.code_point().map(|point| Set::range(point, point)),
    }
}

fn bracketed(cursor: &mut Cursor<'_>) -> Result<Set, PatternError> {
    let whole = cursor.rest;
    cursor.next();
    let negated = cursor.eat("^");
    let mut members = String::new();
    let (mut largest, mut others) = (0, 0);
    // A `]` that comes first is a member.
    while members.is_empty() || !cursor.eat("]") {
        if cursor.rest.is_empty() {
            return Err(PatternError::new("missing closing ]", whole));
        }
        let member = member(cursor)?;
        members.push_str(&member.text);
        // Members merge into one table, so a second Unicode class adds little.
        largest = largest.max(member.size);
        others += member.size.min(WIDE_SIZE);
    }
    Ok(Set::bracket(&members, negated, largest + others))
}

fn member(cursor: &mut Cursor<'_>) -> Result<Set, PatternError> {
    if let Some(set) = posix_class(cursor)? {
        return Ok(set);
    }
    if let Some(set) = escaped_class(cursor)? {
        return Ok(set);
    }
    let start = *cursor;
    let low = cursor.code_point()?;
    let is_range = cursor.rest != "-" && !cursor.rest.starts_with("-]") && cursor.eat("-");
    let high = if is_range { cursor.code_point()? } else { low };
    if high < low {
        return Err(cursor.error_since(start, BAD_RANGE));
    }
    Ok(Set::range(low, high))
}

/// Reads `[:alpha:]` or `[:^alpha:]`, if one is next.
fn posix_class(cursor: &mut Cursor<'_>) -> Result<Option<Set>, PatternError> {
    let mut ahead = *cursor;
    let Some(name) = ahead.eat("[:").then(|| ahead.until(":]")).flatten() else { return Ok(None) };
    let (name, negated) = without_caret(name);
    if !POSIX_NAMES.contains(&name) {
        return Err(ahead.error_since(*cursor, BAD_RANGE));
    }
    *cursor = ahead;
    Ok(Some(Set::bracket(&format!("[:{name}:]"), negated, 4)))
}

/// Reads `\d`, `\s`, `\w`, `\p` or their negations, if one is next.
fn escaped_class(cursor: &mut Cursor<'_>) -> Result<Option<Set>, PatternError> {
    let mut ahead = *cursor;
    let (Some('\\'), Some(letter)) = (ahead.next(), ahead.next()) else { return Ok(None) };
    let negated = letter.is_ascii_uppercase();
    let set = match letter.to_ascii_lowercase() {
        'd' => Set::bracket("0-9", negated, 1),
        's' => Set::bracket(r"\t\n\f\r\x20", negated, 3),
        'w' => Set::bracket("0-9A-Za-z_", negated, 4),
        'p' => unicode_class(&mut ahead, negated).ok_or_else(|| ahead.error_since(*cursor, BAD_RANGE))?,
        _ => return Ok(None),
    };
    *cursor = ahead;
    Ok(Some(set))
}

fn unicode_class(cursor: &mut Cursor<'_>, negated: bool) -> Option<Set> {
    let name = match cursor.next()? {
        '{' => cursor.until("}")?.to_owned(),
        letter => letter.to_string(),
    };
    let (name, inverted) = without_caret(&name);
    Some(Set::bracket(&unicode::members(name)?, negated != inverted, UNICODE_CLASS_SIZE))
}

fn without_caret(name: &str) -> (&str, bool) {
    name.strip_prefix('^').map_or((name, false), |name| (name, true))
}
