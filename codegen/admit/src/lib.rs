//! Judges a document against a schema at run time, as kube-apiserver would.
//!
//! It walks the model, and leaves each keyword, CEL function and step of admission to `keelgen-support`.

mod admission;
mod eval;
mod keywords;
mod messages;
mod rules;

pub use admission::{admit, validator, validators};
pub use messages::{LoadedProtos, message_validator, messages};
