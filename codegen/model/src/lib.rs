//! Loads CRDs and JSON Schemas into one model with source positions.

mod schema;

pub use schema::{Node, NodeId, NodeRef, Schema};
