//! The APIs that are compiled into the binary.

use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_support::catalog::{Judge, Judges};
use keelgen_support::proto::{Messages, ProtoJson};

/// A judge for each built-in kind. Cluster API's own kinds have none, as their schemas hold only what rendering reads.
pub(crate) fn judges() -> Judges<'static> {
    [keelgen_kubeadm::judges(), keelgen_k0s::judges(), keelgen_runtime::ck8s::judges(), keelgen_azure::judges()]
        .into_iter()
        .flatten()
        .collect()
}

/// The judge of an AKS node's configuration, which has no `kind` and is known by its fields.
pub(crate) fn messages() -> Box<dyn Judge> {
    Box::new(Messages::new(*Configuration::REGISTRY, &[Configuration::FULL_NAME]).choosy())
}
