//! Writes Rust types, validators and defaults from CRDs, JSON Schemas and protobuf.
//!
//! [`generate`] loads the schemas of a [`Crate`], lowers them (names, sharing, optionality) and emits the files, which
//! [`Output`] then writes or checks. A build script calls [`build`] instead.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), keelgen_emit::Failure> {
//!     let mut api = keelgen_emit::Crate::default();
//!     api.schemas.push("crds/widget.yaml".into());
//!     keelgen_emit::build(&api)
//! }
//! ```

mod build_script;
mod cel;
mod config;
mod failure;
mod generate;
mod ir;
mod kubernetes;
mod layout;
mod lock;
mod lower;
mod messages;
#[doc(hidden)]
pub mod outline;
mod output;
mod package;
mod proto;
mod run;
mod rust;
mod shared;
mod staging;
mod upstream;
mod words;

pub use build_script::build;
pub use config::{Config, Crate, parse_toml};
pub use failure::Failure;
pub use generate::generate;
pub use keelgen_support::document::Diagnostic;
pub use output::{Output, Summary};
pub use run::{Mode, Run, run};
pub use upstream::Upstream;
