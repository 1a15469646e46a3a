//! Turns checked CEL expressions into Rust functions over the generated types.
//!
//! Fields, comparisons, logic, loops and string tests use native Rust types. Anything else is converted to a
//! `cel::Value` and passed to the same function that the run-time validator calls. So every rule compiles, and the
//! generated code gives the same results and errors as the run-time validator.

mod access;
mod calls;
mod code;
mod compare;
mod compiler;
mod condition;
mod constants;
mod convert;
mod function;
mod literals;
mod loops;
pub(crate) mod message;
mod message_path;
pub(crate) mod protovalidate;
mod shape;
mod statics;

pub(crate) use function::{of_values, rule};
