//! The Rust names and types that prost-build gives to protobuf messages, for the emitters that have to use them.

pub(crate) mod names;
pub(crate) mod typed;
