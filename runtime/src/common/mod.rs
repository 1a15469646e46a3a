//! What the pipeline and the providers exchange, and the helpers that several providers use.

mod config;
pub mod fields;
mod inputs;
mod manifest;
mod node;
mod object;
pub mod placeholders;
pub mod range;
mod registration;
pub mod untyped;

pub(crate) use config::{Config, Product, Subject};
pub(crate) use fields::{each, filled, items, within};
pub(crate) use inputs::Inputs;
pub(crate) use manifest::{Manifest, Written};
pub(crate) use node::{Cluster, MachineMetadata, Node, Shared};
pub(crate) use object::{Id, Object, decode, group};
pub(crate) use registration::{Registration, Taint};
