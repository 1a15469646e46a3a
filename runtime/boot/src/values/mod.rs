//! Small values that every provider reads from flags and manifests.

pub mod duration;
mod endpoint;
mod version;

use sha2::{Digest, Sha256};

pub use endpoint::Endpoint;
pub use version::Version;

named! {
    /// The role of a node in its cluster.
    pub enum Role {
        /// It is the first control plane node, and creates the cluster.
        Init = "init",
        /// It joins the control plane.
        ControlPlane = "control-plane",
        /// It joins as a worker.
        Worker = "worker",
    }
}

/// The reason that a string could not be parsed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub String);

/// Which cluster a Secret belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClusterId {
    /// The cluster's name.
    pub name: String,
    /// Its namespace, if the manifests give one.
    pub namespace: Option<String>,
}

impl ClusterId {
    /// A cluster without a namespace. The default name is `kubernetes`.
    pub fn named(name: Option<&str>) -> Self {
        Self { name: name.unwrap_or("kubernetes").to_owned(), namespace: None }
    }
}

/// Whether two objects may be in the same namespace. An object without a namespace can be applied to any.
pub fn same_namespace(a: Option<&str>, b: Option<&str>) -> bool {
    a.is_none() || b.is_none() || a == b
}

/// Whether `name` is `domain`, or a name below it.
pub fn is_in_domain(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The first `digits` hex digits of the SHA-256 of `text`.
pub fn short_hash(text: &str, digits: usize) -> String {
    Sha256::digest(text).iter().take(digits / 2).map(|byte| format!("{byte:02x}")).collect()
}
