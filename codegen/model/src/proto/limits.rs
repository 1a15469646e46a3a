//! Rejects input that would make the compiler overflow its stack or run too long. See docs/limits.md.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};

/// The maximum length of an import chain.
pub(super) const MAX_IMPORT_DEPTH: usize = 100;
/// The compiler's own limit, which its error does not state.
pub(super) const MAX_NESTED_MESSAGES: usize = 31;
const MAX_MEBIBYTES: usize = 32;
/// The compiler recurses once for each open bracket of an option's value, and for each part of its name.
const MAX_NESTING: usize = 64;

pub(super) fn check(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let text = source.text();
    if text.len() > MAX_MEBIBYTES << 20 {
        let message = format!("{} is larger than the limit of {MAX_MEBIBYTES} MiB for a .proto file", source.name());
        return Err(Diagnostic::error(message));
    }
    let (mut depth, mut dots) = (0_usize, 0);
    for (at, mark) in code(text) {
        match mark {
            '{' | '[' | '<' => depth += 1,
            '}' | ']' | '>' => depth = depth.saturating_sub(1),
            '.' => dots += 1,
            ';' | '=' | ':' | ',' => dots = 0,
            _ => continue,
        }
        let message = match (depth > MAX_NESTING, dots >= MAX_NESTING) {
            (true, _) => format!("declarations nest more than {MAX_NESTING} deep"),
            (_, true) => format!("this name has more than {MAX_NESTING} parts"),
            _ => continue,
        };
        return Err(Diagnostic::error(message).at(source.locate(at..at)));
    }
    Ok(())
}

/// Yields each character with its offset, but only the first character of a comment or string.
fn code(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (at, first) = (text.len() - rest.len(), rest.chars().next()?);
        let until = |skip: usize, end: &str| rest[skip..].find(end).map_or(rest.len(), |at| skip + at + end.len());
        let length = match first {
            '#' => until(1, "\n"),
            '/' if rest.starts_with("//") => until(2, "\n"),
            '/' if rest.starts_with("/*") => until(2, "*/"),
            '"' | '\'' => {
                let mut is_escaped = false;
                let closes = |it: char| {
                    let closes = it == first && !is_escaped;
                    is_escaped = it == '\\' && !is_escaped;
                    closes
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            _ => first.len_utf8(),
        };
        rest = &rest[length..];
        Some((at, first))
    })
}
