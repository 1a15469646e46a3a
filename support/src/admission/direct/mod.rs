//! Admits JSON text straight into a typed value, with no `Value` between.
//!
//! This is only a short cut to yes. It gives up on a document that is invalid, or that admission would do more to than
//! fill in defaults, and the plain path then decides.

mod expected;
mod guard;

use std::cell::Cell;

use self::expected::{Expected, Terms};
use self::guard::Guard;
use super::{Typed, run_checks};
use crate::Admit;
use crate::check::{Sink, Written};

/// The value that [`Admit::admit`] would give, if that is plain to see.
pub fn admit_directly<T: Admit>(text: &str) -> Option<T> {
    let terms = Terms::new(T::SHAPE, T::INFO)?;
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut value = T::deserialize(Guard::new(&mut parser, Expected::root(T::SHAPE, &terms), &terms)).ok()?;
    parser.end().ok()?;
    value.apply_defaults();
    value.drop_status();

    let was_missed = Cell::new(false);
    let sink = Sink { written: Written::Unread(&was_missed), ..Sink::default() };
    (run_checks(&Typed, &sink, &value, None, false).is_valid() && !was_missed.get()).then_some(value)
}
