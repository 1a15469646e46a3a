//! A cluster's keys and tokens: found in the input or in a secrets file, and made once if they are in neither.
//!
//! A secrets file is a YAML stream of ordinary Kubernetes Secrets, named as Cluster API names them. It only ever
//! grows at its end.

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
pub use token::{DEFAULT_TTL, KeptToken, Lifetime, Token, boot_order};
pub use usage::Usage;
