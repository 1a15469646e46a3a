//! CEL's values, operators and functions as kube-apiserver implements them, including the wording of errors.
//!
//! There is no parser or interpreter here. The run-time validator and generated code both call these functions, so they
//! behave the same. Functions in the submodules take any [`Value`], and those at this level take native Rust types.

mod budget;
mod calendar;
mod decimal;
mod document;
mod equality;
mod error;
mod escape;
mod go;
mod logic;
mod macros;
mod map;
mod native;
mod typed;
mod value;

pub mod access;
pub mod convert;
pub mod formats;
pub mod interpolate;
pub mod lists;
pub mod net;
pub mod operators;
pub mod optionals;
#[cfg(feature = "protobuf")]
pub mod protovalidate;
pub mod quantity;
pub mod regex;
pub mod semver;
pub mod strings;
pub mod time;
pub mod url;

pub use budget::Budget;
pub(crate) use budget::count_characters;
pub use calendar::Timestamp;
pub use error::{Error, Result};
pub use escape::{escape, unescape};
pub use logic::{and, or};
pub use macros::{Loop, entries, indexed};
pub use map::Map;
pub use native::{
    add, at, compare_doubles, compare_texts, concat, contains, divide, ends_with, field, get, is_among, length, lookup,
    matches, modulo, multiply, negate, size, starts_with, subtract,
};
pub use typed::{view, view_list, view_optional};
pub use value::{List, Value};
