//! Judges documents of many kinds, each by its own schema.

#[cfg(feature = "documents")]
mod batch;
mod judge;
#[cfg(feature = "documents")]
mod outcome;
mod scope;
#[cfg(feature = "documents")]
mod standalone;
#[cfg(feature = "documents")]
mod stream;

pub use judge::{Judge, Judges, typed};
pub use scope::Scope;
#[cfg(feature = "documents")]
pub use {
    batch::Catalog,
    outcome::{Outcome, Status, Unreadable},
    standalone::main,
    stream::Found,
};
