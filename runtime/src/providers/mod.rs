//! The providers. Each turns the generated types of its hub version into plans or documents, and has a page in `docs/`.

pub mod aks;
pub mod ck8s;
pub mod k0s;
pub mod kubeadm;
