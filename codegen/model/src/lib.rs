//! Loads CRDs and JSON Schemas into one model with source positions.

pub mod cel;
mod schema;

pub use schema::{Node, NodeId, NodeRef, Schema};
