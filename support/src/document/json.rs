//! Reads JSON and JSON Lines, in which `1.0` stays apart from `1`.

use std::sync::Arc;

use serde::de::IgnoredAny;

use super::{Diagnostic, Document, Origin, Source};
use crate::strict::Strict;

/// Whether the text is meant as JSON. A YAML flow mapping starts with a brace too.
pub(super) fn is_json(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix(['{', '[']) else { return false };
    let is_well_formed = || serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|it| it.is_ok());
    is_well_formed() || (rest.trim_start().starts_with('"') && !super::yaml::is_well_formed(text))
}

pub(super) fn documents(source: &Arc<Source>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let text = source.text();
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Strict>();
    std::iter::from_fn(move || {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        Some(match stream.next()? {
            Ok(Strict(value)) => Ok(Document { value, origin: Origin::new(source, start..stream.byte_offset()) }),
            Err(error) => {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
                let place = source.locate_line(error.line(), error.column());
                Err(Diagnostic::error(format!("invalid JSON: {cause}")).at(place))
            }
        })
    })
}
