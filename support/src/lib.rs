//! The runtime library for code that keelgen generates.
//!
//! Every generated type implements [`Validate`] and [`ApplyDefaults`]. A struct also implements [`Admit`], which reads
//! it from a document as kube-apiserver would, and returns the value or a [`Report`] of every problem.
//!
//! The names that keelgen's user docs show keep working in later releases, unless the changelog gives an upgrade step.
//! Everything else may change, so use the version of this crate that belongs to the keelgen that generated your code.

mod convert;
mod defaults;
mod enums;
mod int_or_string;
mod json_schema;
mod kind;
mod kube;
mod meta;
mod nullable;
mod parse;
mod path;
mod report;
mod strict;
mod text;

pub mod apply;
#[cfg(feature = "documents")]
pub mod document;
pub mod json;
#[cfg(feature = "protobuf")]
pub mod proto;
#[cfg(feature = "webhook")]
pub mod webhook;

#[doc(hidden)]
pub mod admission;
#[doc(hidden)]
pub mod catalog;
#[doc(hidden)]
pub mod cel;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod conditions;
#[doc(hidden)]
pub mod conversion;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod names;
#[cfg(feature = "documents")]
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod pattern;
#[doc(hidden)]
pub mod selector;
#[doc(hidden)]
pub mod shape;
#[cfg(feature = "json-schema")]
#[doc(hidden)]
pub mod standard;
#[doc(hidden)]
pub mod structure;
#[doc(hidden)]
pub mod suggest;

#[doc(inline)]
pub use admission::{Admit, Kind, Options, UnknownFields, Verdict};
#[doc(inline)]
pub use check::Validate;
#[doc(inline)]
pub use conversion::{ConvertFrom, Converted, Lost};
pub use convert::{ConvertError, convert, unknown_fields};
pub use defaults::ApplyDefaults;
pub use enums::UnknownValue;
pub use int_or_string::IntOrString;
#[doc(hidden)]
pub use json_schema::assemble_schema;
pub use kind::{KindInfo, Scale};
pub use meta::{FieldsV1, ManagedFieldsEntry, ObjectMeta, OwnerReference, Time};
pub use nullable::Nullable;
pub use parse::{Parse, ParseError, Quantity, format_time};
#[doc(hidden)]
pub use path::Hop;
pub use path::{Path, Step};
pub use report::{Cause, Problem, Reason, Report, Violated};
#[doc(hidden)]
pub use serde;

/// This crate's `src` folder.
#[cfg(feature = "sources")]
#[doc(hidden)]
pub static SOURCES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// The oldest Rust that builds this crate and generated code.
#[cfg(feature = "sources")]
#[doc(hidden)]
pub const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");
