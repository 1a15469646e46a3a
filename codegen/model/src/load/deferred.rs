//! A CRD whose schemas are loaded only if they are needed.

use keelgen_support::document::{Diagnostic, Document, Origin, Source};

use super::crd;
use crate::{Api, Kind};

/// A CRD of which everything but the schemas has been read.
#[derive(Clone, Debug)]
pub struct DeferredCrd {
    /// Its versions.
    pub kinds: Vec<Kind>,
    origin: Origin,
}

impl DeferredCrd {
    pub(super) fn of(document: Document, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let origin = document.origin.clone();
        Self { kinds: crd::versions(document, diagnostics).into_iter().filter_map(|it| it.kind).collect(), origin }
    }

    /// Loads the versions, in the order of `kinds`. They must not be used if an error is added to `diagnostics`.
    pub fn load(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Api> {
        let document = self.origin.read_again().map_err(|error| diagnostics.push(error));
        document.map_or(Vec::new(), |document| crd::load(document, &Source::read, diagnostics))
    }
}
