//! Rewrites the few tokens of an edition file that a proto3 parser would refuse. Every token stays on its line.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};

use crate::proto::compiler::tokens::tokens;

/// What the option `default` is renamed to, as proto3 forbids it.
pub(super) const DEFAULT: &str = "DEFAULT";

pub(super) struct Rewritten {
    pub text: String,
    /// The end of each replaced token, in the new text and in the original.
    ends: Vec<(usize, usize)>,
}

impl Rewritten {
    pub fn original_offset(&self, offset: usize) -> usize {
        self.ends.iter().rfind(|(new, _)| *new <= offset).map_or(offset, |(new, old)| offset - new + old)
    }
}

/// Returns `None` unless the file declares an edition.
pub(super) fn as_proto3(source: &Arc<Source>) -> Result<Option<Rewritten>, Diagnostic> {
    let text = source.text();
    let [(_, "edition"), (_, "="), (at, edition)] = tokens(text).take(3).collect::<Vec<_>>()[..] else {
        return Ok(None);
    };
    if !matches!(edition, "\"2023\"" | "'2023'") {
        let error = Diagnostic::error(format!("keelgen supports edition \"2023\", and this is edition {edition}"));
        return Err(error.at(source.locate(at..at + edition.len())));
    }
    let (all, mut is_reserving): (Vec<_>, _) = (tokens(text).collect(), false);
    let mut rewritten = Rewritten { text: String::new(), ends: Vec::new() };
    let mut copied = 0;
    for (index, &(at, token)) in all.iter().enumerate() {
        let near = |offset| index.checked_add_signed(offset).and_then(|it| all.get(it)).map_or("", |&(_, it)| it);
        let is_name = token.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
        is_reserving =
            token != ";" && (is_reserving || (near(-1) == "reserved" && matches!(near(-2), ";" | "{" | "}")));
        let replacement = match (index, near(-1), token, near(1)) {
            (0, ..) => "syntax".to_owned(),
            (2, ..) => "\"proto3\"".to_owned(),
            (_, "[" | ",", "default", "=") => DEFAULT.to_owned(),
            // Only an option that is named `default` may have a sign before a word.
            (_, "-", "inf", _) if near(-3) == "default" => "1e999".to_owned(),
            (_, "=", "-", "nan") if near(-2) == "default" => String::new(),
            (_, "reserved" | ",", _, "," | ";") if is_reserving && is_name => format!("\"{token}\""),
            _ => continue,
        };
        rewritten.text.extend([&text[copied..at], &replacement]);
        copied = at + token.len();
        rewritten.ends.push((rewritten.text.len(), copied));
    }
    rewritten.text.push_str(&text[copied..]);
    Ok(Some(rewritten))
}
