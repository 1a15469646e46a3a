//! The providers, and which of them a document belongs to.

use keelgen_support::catalog::{Validator, Validators};
use keelgen_support::document::Document;

use crate::provider::Provider;

const PROVIDERS: &[Provider] = &[
    // Each has a page in docs/.
    crate::azure::PROVIDER,
    crate::ck8s::PROVIDER,
    crate::k0s::PROVIDER,
    crate::kubeadm::PROVIDER,
];

/// The judges of them all, for `keelgen validate` too.
pub fn validators() -> Validators<'static> {
    PROVIDERS.iter().flat_map(|provider| (provider.validators)()).collect()
}

/// The provider whose judge takes `document`.
pub(super) fn owner(document: &Document) -> Option<&'static Provider> {
    let takes = |validator: &dyn Validator| match validator.kind() {
        Some(kind) => kind.kind == document.kind() && kind.api_version == document.api_version(),
        None => validator.takes_as(&document.value).is_some(),
    };
    PROVIDERS.iter().find(|provider| (provider.validators)().iter().any(|validator| takes(&**validator)))
}
