//! Validates documents of many kinds, each against its own schema.

#[cfg(feature = "documents")]
mod batch;
#[cfg(feature = "documents")]
mod convert;
#[cfg(feature = "documents")]
mod outcome;
#[cfg(feature = "webhook")]
mod review;
mod scope;
#[cfg(feature = "documents")]
mod standalone;
#[cfg(feature = "documents")]
mod stream;
mod validator;

pub use scope::Scope;
pub use validator::{Validator, Validators, typed};
#[cfg(feature = "documents")]
pub use {
    batch::Catalog,
    convert::{OnLoss, Target},
    outcome::{Outcome, Status, Unreadable},
    standalone::main,
    stream::Found,
};
