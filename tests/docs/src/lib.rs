//! The crate that the docs generate from the examples. Its doctests are the Rust examples of every page.

include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));

// The code from a build script lacks the re-exports of a whole generated crate, so they are taken from another one.
pub use keelgen_aksnodeconfig::{Admit, ApplyDefaults, Parse, ProtoJson, Validate, support};

#[cfg(doctest)]
mod pages {
    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}
