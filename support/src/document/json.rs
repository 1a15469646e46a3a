//! Reads JSON documents, preserving the difference between `1.0` and `1`.

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;

use super::allowance::{Allowance, OBJECT_COST};
use super::{Diagnostic, Document, Origin, Source, Syntax, yaml};
use crate::strict::Strict;

/// The nesting limit of serde_json.
const MAX_DEPTH: usize = 127;

/// Parses the documents of a section up to the first error. Returns `None` if the section should be read as YAML.
pub(super) fn documents(
    source: &Arc<Source>,
    section: Range<usize>,
    syntax: Syntax,
    allowance: &mut Allowance,
) -> Option<Vec<Result<Document, Diagnostic>>> {
    let text = &source.text()[section.clone()];
    // YAML lacks the surrogate pairs of a JSON string.
    if syntax == Syntax::Plain
        && let Ok(text) = serde_json::from_str::<String>(text)
    {
        return Some(vec![Ok(Document { value: text.into(), origin: Origin::new(source, section) })]);
    }
    match syntax {
        Syntax::Kubectl | Syntax::Skipping(_) => stream::<false>(source, section, allowance),
        Syntax::Plain => stream::<true>(source, section, allowance),
    }
}

fn stream<const EXACT: bool>(
    source: &Arc<Source>,
    section: Range<usize>,
    allowance: &mut Allowance,
) -> Option<Vec<Result<Document, Diagnostic>>> {
    let text = &source.text()[section.clone()];
    let inside = text.trim_start().strip_prefix(['{', '['])?;
    if let Err((offset, message)) = count_values(text, allowance) {
        let offset = section.start + offset;
        return Some(vec![Err(Diagnostic::error(message).at(source.locate(offset..offset)))]);
    }
    let (mut stream, mut documents) =
        (serde_json::Deserializer::from_str(text).into_iter::<Strict<EXACT>>(), Vec::new());
    loop {
        let start = section.end - text[stream.byte_offset()..].trim_start().len();
        match stream.next() {
            None => return Some(documents),
            Some(Ok(Strict(value))) => {
                let origin = Origin::new(source, start..section.start + stream.byte_offset());
                documents.push(Ok(Document { value, origin }));
            }
            Some(Err(error)) => {
                documents.push(Err(syntax_error(source, section, &error)));
                // A YAML flow mapping starts with a brace too.
                let is_well_formed =
                    serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|it| it.is_ok());
                let is_meant = is_well_formed || (inside.trim_start().starts_with('"') && !yaml::is_well_formed(text));
                return is_meant.then_some(documents);
            }
        }
    }
}

/// Counts keys and values from the punctuation, so that an oversized text is rejected before any value is built.
fn count_values(text: &str, allowance: &mut Allowance) -> Result<(), (usize, String)> {
    let (mut bytes, mut is_in_string) = (text.bytes().enumerate(), false);
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'{' if !is_in_string => allowance.spend(OBJECT_COST).map_err(|message| (offset, message))?,
            b'[' | b',' | b':' if !is_in_string => allowance.spend(1).map_err(|message| (offset, message))?,
            _ => {}
        }
    }
    Ok(())
}

fn syntax_error(source: &Arc<Source>, section: Range<usize>, error: &serde_json::Error) -> Diagnostic {
    let text = &source.text()[section.clone()];
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    // If the text ends too early, point at its last line instead of the empty line after it.
    let offset = section.start + (line_start + error.column().saturating_sub(1)).min(text.trim_end().len());
    let message = error.to_string();
    let message = match message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause) {
        "recursion limit exceeded" => super::too_deep(MAX_DEPTH),
        cause => format!("invalid JSON: {}", cause.replace("EOF", "the text ends")),
    };
    Diagnostic::error(message).at(source.locate(offset..offset))
}
