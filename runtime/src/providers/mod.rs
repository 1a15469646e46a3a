//! The providers. Each turns the generated types of its hub version into plans or documents, and has a page in `docs/`.

pub mod aks;
pub mod ck8s;
pub mod k0s;
pub mod kubeadm;

use keelgen_support::conversion::Conversions;

/// The conversions between the API versions of a document's kind, if it has any.
pub(crate) fn conversions_for(document: &serde_json::Value) -> Option<&'static Conversions<'static>> {
    [&*keelgen_kubeadm::CONVERSIONS, &*keelgen_k0s::CONVERSIONS].into_iter().find(|it| it.has_kind_of(document))
}
