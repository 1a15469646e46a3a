//! What a node does at first boot, and the formats that deliver it.
//!
//! A [`Plan`] lists files, users, disks and commands. [`format::write`] turns it into cloud-config, Ignition or a
//! shell script. This crate knows no provider and no manifest. It is a part of `keelgen-runtime`, and has no stable
//! interface of its own.

#[macro_use]
mod named;

mod edits;
pub mod format;
mod gzip;
pub mod jinja;
mod origin;
mod plan;
mod problem;
mod secrecy;
mod values;
pub mod yaml;

pub use edits::{Edit, Edits};
pub use format::{Format, OnError};
pub use gzip::gzip;
pub use origin::Origin;
pub use plan::*;
pub use problem::{Hidden, Problems};
pub use secrecy::{redacted, sounds_secret};
pub use values::*;
