//! Loads CRDs and JSON Schemas into one model with source positions, and parses and type-checks their CEL rules.
//!
//! This crate is internal to keelgen, and its API is not stable.

mod api;
pub mod cel;
mod ecma;
pub mod files;
mod keywords;
mod load;
pub mod paths;
mod place;
pub mod proto;
mod release;
mod rule;
mod schema;
pub mod scope;
mod standard;

pub use api::{Added, AddedDefault, Api, Conversion, DefaultValue, Kind, Overlay, WrittenSchema, maturity};
pub use keelgen_support::selector::Selector;
pub use keywords::{Bound, Combinators, Keyword, Keywords};
pub use load::{
    Binding, Cache, DeferredCrd, Found, Loader, Model, ReadFile, SchemaArgument, Sharing, embedded_schema,
    schema_extensions,
};
pub use place::Place;
pub use release::Release;
pub use rule::Rule;
pub use schema::{Definition, Node, NodeId, NodeRef, Schema, type_keyword};
pub use standard::Standard;
