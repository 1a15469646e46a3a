//! A cluster's keys and tokens. They are read from the input or a secrets file, or created if neither has them.
//!
//! A secrets file is a YAML stream of ordinary Kubernetes Secrets, named as Cluster API names them. The file is
//! append-only.

mod file;
mod history;
mod k8sd;
mod keys;
mod kubeconfig;
mod lookup;
mod pki;
mod secret;
mod store;
mod token;
mod usage;

pub use file::{remove_leftovers, update, write_private};
pub use history::{InitNode, is_secrets_file};
pub use k8sd::CLIENT_CA;
pub use keys::Algorithm;
pub use kubeconfig::kubeconfig;
pub use pki::{CA_LIFETIME, KEY_PAIRS, KeyPair, Purpose};
pub use secret::{CLUSTER_LABEL, SOPS, Secret, is_ciphertext};
pub use store::{Entropy, Error, Secrets};
pub use token::{DEFAULT_TTL, Lifetime, StoredToken, Token, boot_order};
pub use usage::Usage;
