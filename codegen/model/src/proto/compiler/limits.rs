//! Rejects input that would make the compiler overflow its stack or run too long. See docs/limits.md.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};

use super::tokens::tokens;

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
    for (at, mark) in tokens(text) {
        match mark {
            "{" | "[" | "<" => depth += 1,
            "}" | "]" | ">" => depth = depth.saturating_sub(1),
            "." => dots += 1,
            ";" | "=" | ":" | "," => dots = 0,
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
