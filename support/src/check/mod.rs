//! Every schema keyword, implemented once. Generated code spells the calls out, and `keelgen-admit` makes them as it
//! walks a schema.

mod at;
mod collection;
mod combinator;
mod field;
mod list;
#[cfg(feature = "protobuf")]
mod message;
mod number;
mod pair;
mod resource;
mod rule;
mod scalar;
mod subject;

pub use at::At;
pub(crate) use at::{Sink, Written};
pub use collection::present;
pub use combinator::Branch;
pub use field::Field;
pub use list::correlate;
pub use pair::{Pair, Scope};
pub use resource::Metadata;
pub use rule::Rule;
pub use scalar::has_type;
pub(crate) use scalar::{not_among, wrong_type};
pub use subject::{Subject, View};

pub use crate::format::Format;
pub use crate::pattern::Pattern;
pub use crate::report::Reason;
pub use crate::structure::JsonType;
