//! Escapes property names that are not valid CEL identifiers.

use std::borrow::Cow;

const RESERVED: [&str; 21] = [
    "true",
    "false",
    "null",
    "in",
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];

const ESCAPES: [(&str, &str); 4] = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

/// Returns the identifier that rules use for a property, or `None` if rules can't access it.
pub fn escape(name: &str) -> Option<String> {
    if RESERVED.contains(&name) {
        return Some(format!("__{name}__"));
    }
    let can_escape = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-/".contains(c));
    can_escape.then(|| ESCAPES.iter().fold(name.to_owned(), |name, (plain, escaped)| name.replace(plain, escaped)))
}

/// Returns the property name for an identifier, or `None` if it contains an unknown escape.
#[inline]
pub fn unescape(identifier: &str) -> Option<Cow<'_, str>> {
    if identifier.bytes().any(|byte| byte == b'_') { without_escapes(identifier) } else { Some(identifier.into()) }
}

fn without_escapes(identifier: &str) -> Option<Cow<'_, str>> {
    let word = identifier.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = word.filter(|word| RESERVED.contains(word)) {
        return Some(word.into());
    }
    let mut name = String::new();
    let mut rest = identifier;
    while let Some(next) = rest.chars().next() {
        match leading_escape(rest) {
            Some((found, after)) => {
                name.push_str(ESCAPES.iter().find(|(_, escaped)| *escaped == found)?.0);
                rest = after;
            }
            None => {
                name.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    Some(name.into())
}

/// Splits off a leading `__word__`.
fn leading_escape(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix("__")?;
    let word = inner.find('_').filter(|&length| length > 0 && inner[length..].starts_with("__"))?;
    text.split_at_checked(word + 4)
}
