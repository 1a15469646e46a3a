//! Canonical Kubernetes: its four Cluster API kinds, and the plain inputs that need no other object.

mod assemble;
mod boot;
mod configuration;
mod files;
mod job;
mod manifest;
mod plain;
mod ports;
mod proxy;
mod remaining;
mod tokens;

pub(crate) use job::Ck8s;
pub(crate) use plain::{INPUT_API_VERSION, Plain, input_kind};
