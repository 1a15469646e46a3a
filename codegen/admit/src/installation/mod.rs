//! Finds the reasons why kube-apiserver would refuse to install a CRD.
//!
//! A false alarm is worse than a missed fault, so whatever is uncertain is accepted.

mod calls;
mod cost;
mod decoding;
mod defaults;
mod drivers;
mod faults;
mod keywords;
mod lists;
mod loaded;
mod manifest;
mod rules;
mod sizes;
mod structure;
mod validator;
mod version;

pub use faults::Refusal;
pub use loaded::{installation_warnings, refusals};
pub use validator::crd_validator;
