//! Turns checked CEL expressions into Rust functions over the generated types.
//!
//! The common things stay in Rust's own types: fields, comparisons, logic, loops, and tests of strings. Anything else
//! becomes a `cel::Value`, and goes to the very function that the run-time validator calls. So every rule compiles,
//! and both give the same results and errors.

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
mod shape;
mod statics;

pub(crate) use function::{Subject, default, rule};
