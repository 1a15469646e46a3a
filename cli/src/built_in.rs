//! The APIs that are compiled into the binary.

use keelgen_support::catalog::Judges;

/// A judge for each built-in kind. Cluster API's own kinds have none, as their schemas hold only what rendering reads.
pub(crate) fn judges() -> Judges<'static> {
    [keelgen_kubeadm::judges(), keelgen_k0s::judges(), keelgen_ck8s::judges(), keelgen_azure::judges()]
        .into_iter()
        .flatten()
        .collect()
}
