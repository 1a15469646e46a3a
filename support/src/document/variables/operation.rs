//! What a placeholder does to its variable's value. clusterctl uses drone/envsubst, which differs from Bash in details.

use super::wildcard;
use crate::document::source::MAX_FILE_BYTES;
use crate::text::ceil_boundary;

/// Why a placeholder could not be evaluated.
pub(super) enum OperationError {
    TooLarge,
    Invalid(&'static str),
}

/// Whether the operator supplies a default. In clusterctl `:+` does, although it means the opposite in a shell.
pub(super) fn is_default(operator: &str) -> bool {
    matches!(operator, "=" | ":=" | ":-" | ":?" | ":+")
}

pub(super) fn apply(value: &str, operator: &str, operands: &[String]) -> Result<String, OperationError> {
    let (first, rest) = value.split_at(ceil_boundary(value, 1));
    Ok(match (operator, operands) {
        (_, [default]) if is_default(operator) && value.is_empty() => default.clone(),
        ("^", _) => upper(first) + rest,
        ("^^", _) => upper(value),
        (",", _) => lower(first) + rest,
        (",,", _) => lower(value),
        ("#" | "##", [pattern]) => without_prefix(value, pattern, operator == "##").to_owned(),
        // The pattern is reversed too, so a class or an escape in it matches nothing.
        ("%" | "%%", [pattern]) => reversed(without_prefix(&reversed(value), &reversed(pattern), operator == "%%")),
        (":", [start]) => substring(value, start, None)?.to_owned(),
        (":", [start, length]) => substring(value, start, Some(length))?.to_owned(),
        ("/", [from]) => value.replacen(from, "", 1),
        ("/", [from, to]) => value.replacen(from, to, 1),
        ("//", [from]) => value.replace(from, ""),
        ("//", [from, to]) if value.matches(from).count().saturating_mul(to.len()) > MAX_FILE_BYTES => {
            return Err(OperationError::TooLarge);
        }
        ("//", [from, to]) => value.replace(from, to),
        ("/#", [from, to]) if value.starts_with(from) => [to, &value[from.len()..]].concat(),
        ("/%", [from, to]) if value.ends_with(from) => [&value[..value.len() - from.len()], to].concat(),
        _ => value.to_owned(),
    })
}

/// Go maps each character to exactly one character, so `ß` is unchanged.
fn upper(text: &str) -> String {
    text.chars()
        .filter_map(|it| if it.to_uppercase().len() == 1 { it.to_uppercase().next() } else { Some(it) })
        .collect()
}

fn lower(text: &str) -> String {
    text.chars().filter_map(|it| it.to_lowercase().next()).collect()
}

fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}

/// The empty prefix does not count as a match.
fn without_prefix<'a>(value: &'a str, pattern: &str, is_longest: bool) -> &'a str {
    let mut lengths = wildcard::matching_prefixes(pattern, value).into_iter().filter(|&length| length > 0);
    let length = if is_longest { lengths.next_back() } else { lengths.next() };
    &value[length.unwrap_or(0)..]
}

/// Positions count bytes. If one of them is not a number, the result is the whole value.
fn substring<'a>(value: &'a str, start: &str, length: Option<&str>) -> Result<&'a str, OperationError> {
    let (Ok(start), Ok(length)) = (start.parse::<isize>(), length.map_or(Ok(isize::MAX), str::parse)) else {
        return Ok(value);
    };
    let Ok(length) = usize::try_from(length) else {
        return Err(OperationError::Invalid("the length of a substring must not be negative"));
    };
    let start = usize::try_from(start).unwrap_or_else(|_| value.len().saturating_add_signed(start)).min(value.len());
    let end = start.saturating_add(length).min(value.len());
    value
        .get(start..end)
        .ok_or(OperationError::Invalid("this substring would cut a character in two, as it counts bytes"))
}
