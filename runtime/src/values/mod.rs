//! Small values that every provider reads from flags and manifests.

pub mod duration;
mod endpoint;
mod range;
mod registration;
mod version;

use rsa::sha2::{Digest, Sha256};

pub use endpoint::Endpoint;
pub(crate) use range::Range;
pub(crate) use registration::{Registration, Taint};
pub use version::Version;

/// Why a text is not the value that it was read as.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

named! {
    /// What a node does for its cluster.
    pub enum Role {
        /// It is the first control plane node, and creates the cluster.
        Init = "init",
        /// It joins the control plane.
        ControlPlane = "control-plane",
        /// It joins as a worker.
        Worker = "worker",
    }
}

/// Which cluster a Secret belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClusterId {
    pub name: String,
    pub namespace: Option<String>,
}

impl ClusterId {
    /// A cluster in no namespace. One that nothing names is `kubernetes`.
    pub fn named(name: Option<&str>) -> Self {
        Self { name: name.unwrap_or("kubernetes").to_owned(), namespace: None }
    }
}

/// Whether two objects may be in one namespace. One that names none is in whichever it is applied to.
pub(crate) fn same_namespace(a: Option<&str>, b: Option<&str>) -> bool {
    a.is_none() || b.is_none() || a == b
}

/// The first `digits` hex digits of the SHA-256 of `text`.
pub(crate) fn short_hash(text: &str, digits: usize) -> String {
    Sha256::digest(text).iter().take(digits / 2).map(|byte| format!("{byte:02x}")).collect()
}
