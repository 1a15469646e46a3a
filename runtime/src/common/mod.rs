//! What the pipeline and the providers exchange, and the helpers that several providers use.

pub mod config;
pub mod fields;
pub mod inputs;
pub mod manifest;
pub mod node;
pub mod object;
pub mod placeholders;
pub mod range;
pub mod registration;
pub mod untyped;
