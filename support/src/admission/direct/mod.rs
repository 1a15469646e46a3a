//! Admits a document by reading it straight into its type, and defaulting and checking that.
//!
//! This is only a short cut to yes. It gives up on a document that is invalid, or that admission would do more to than
//! fill in defaults, and the plain path then decides.

mod expected;
mod guard;

use std::cell::Cell;

use serde_json::Value;

use self::expected::{Expected, Terms};
use self::guard::Guard;
use super::Admit;
use crate::check::{Sink, Typed, Written, run_checks};

/// The value that [`Admit::admit_with`] would give for a create, if that is plain to see.
pub fn admit_directly<T: Admit>(document: &Value) -> Option<T> {
    let terms = Terms::new(T::SHAPE, T::INFO)?;
    if !Expected::root(T::SHAPE, &terms).takes(document, &terms) {
        return None;
    }
    let mut value = T::deserialize(document);
    if value.as_mut().is_ok_and(settles) { value.ok() } else { None }
}

/// The same for JSON text, of which no `Value` is made.
pub fn admit_text_directly<T: Admit>(text: &str) -> Option<T> {
    let terms = Terms::new(T::SHAPE, T::INFO)?;
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut value = T::deserialize(Guard::new(&mut parser, Expected::root(T::SHAPE, &terms), &terms));
    if value.as_mut().is_ok_and(|value| parser.end().is_ok() && settles(value)) { value.ok() } else { None }
}

/// Completes the value, and says whether it is surely valid. It may be large, and so stays where it is.
fn settles<T: Admit>(value: &mut T) -> bool {
    value.apply_defaults();
    value.drop_status();
    let was_missed = Cell::new(false);
    let sink = Sink { written: Written::Unread(&was_missed), ..Sink::default() };
    run_checks(&Typed, &sink, value, None, false).is_valid() && !was_missed.get()
}
