//! The fast path of admission: deserializes a document directly into its type, then defaults and validates the value.
//!
//! It can only accept. If the document is invalid, or admission would change more than its defaults, the fast path
//! gives up and the full path decides.

mod expected;
mod guard;

use std::cell::Cell;

use serde_json::Value;

use self::expected::{Expected, Settings};
use self::guard::Guard;
use super::Admit;
use crate::check::{Sink, Typed, Written, run_checks};

/// Returns the value that [`Admit::admit_with`] would return for a create, or `None` if the full path has to decide.
pub fn admit_directly<T: Admit>(document: &Value) -> Option<T> {
    let settings = Settings::new(T::SHAPE, T::INFO).filter(|_| T::STANDARD.is_none())?;
    if !Expected::root(T::SHAPE, &settings).accepts(document, &settings) {
        return None;
    }
    let mut value = T::deserialize(document);
    if value.as_mut().is_ok_and(default_and_validate) { value.ok() } else { None }
}

/// Like [`admit_directly`], but reads JSON text without building a `Value`.
pub fn admit_text_directly<T: Admit>(text: &str) -> Option<T> {
    let settings = Settings::new(T::SHAPE, T::INFO).filter(|_| T::STANDARD.is_none())?;
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut value = T::deserialize(Guard::new(&mut parser, Expected::root(T::SHAPE, &settings), &settings));
    if value.as_mut().is_ok_and(|value| parser.end().is_ok() && default_and_validate(value)) {
        value.ok()
    } else {
        None
    }
}

/// Applies defaults and returns whether the value is certainly valid. It takes a reference to avoid moving a large
/// value.
fn default_and_validate<T: Admit>(value: &mut T) -> bool {
    value.apply_defaults();
    value.drop_status();
    let was_missed = Cell::new(false);
    let sink = Sink { written: Written::Unread(&was_missed), ..Sink::default() };
    run_checks(&Typed, &sink, value, None, false).is_valid() && !was_missed.get()
}
