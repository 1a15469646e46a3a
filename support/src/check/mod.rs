//! The one implementation of every schema keyword. Generated code calls these functions directly, and `keelgen-admit`
//! calls them as it walks a schema.

mod at;
mod collection;
mod combinator;
mod field;
mod list;
mod number;
mod pair;
mod resource;
mod rule;
mod run;
mod scalar;
mod subject;
mod validate;

pub use at::At;
pub(crate) use at::{Sink, Written};
pub use collection::present;
pub use combinator::Branch;
pub use field::Field;
pub use list::correlate;
pub use pair::{Pair, Scope};
pub use rule::Rule;
pub use run::Checks;
pub(crate) use run::run_checks;
pub use scalar::has_type;
#[cfg(feature = "json-schema")]
pub(crate) use scalar::wrong_type_of;
pub(crate) use scalar::{not_in_enum, wrong_type};
pub use subject::{Subject, View};
pub(crate) use validate::Typed;
pub use validate::{Standard, Validate, validate_standard};

pub use crate::format::Format;
pub use crate::pattern::Pattern;
pub use crate::report::Reason;
pub use crate::structure::JsonType;
