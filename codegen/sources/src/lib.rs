//! Finds the schemas of a project for `keelgen init`, and fetches those of its sources for `keelgen update`.
//!
//! This is the only part of keelgen that uses the network, through git, curl and helm. See docs/sources.md.
//!
//! This crate is internal to keelgen, and its API is not stable. The format of the lock file is stable.

mod copies;
mod fetch;
mod init;
mod pins;
mod update;

pub use init::{Draft, init};
pub use pins::{Pin, Pins, unfetched};
pub use update::{Update, Wanted};
