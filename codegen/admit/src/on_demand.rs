//! Validators that load their CRD when the first document needs it.

use std::collections::HashSet;
use std::sync::OnceLock;

use keelgen_model::{Api, DeferredCrd, Release};
use keelgen_support::catalog::{Validator, Validators};
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::Structure;
use keelgen_support::{KindInfo, Options, Path, Problem, Reason, Verdict};
use serde_json::Value;

use crate::admission::admit;

/// A CRD that is loaded at most once.
pub struct OnDemand<'a> {
    crd: &'a DeferredCrd,
    release: Release,
    loaded: OnceLock<Loaded>,
}

struct Loaded {
    /// Empty if the CRD has an error.
    apis: Vec<Api>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> OnDemand<'a> {
    /// The CRD will have the checks of `release`.
    pub fn new(crd: &'a DeferredCrd, release: Release) -> Self {
        Self { crd, release, loaded: OnceLock::new() }
    }

    /// A validator for each version. They refuse every document if the CRD turns out to have an error.
    pub fn validators(&self) -> Validators<'_> {
        (0..self.crd.kinds.len()).map(|index| Box::new(Version { of: self, index }) as _).collect()
    }

    /// The errors and warnings from loading the CRD, if that has happened.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.loaded.get().map_or(&[], |loaded| &loaded.diagnostics)
    }

    fn load(&self) -> Loaded {
        let (mut diagnostics, mut seen) = (Vec::new(), HashSet::new());
        let mut apis = self.crd.load(&mut diagnostics);
        // An error inside a YAML anchor is found once for each alias.
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
        if diagnostics.iter().any(Diagnostic::is_error) {
            apis.clear();
        }
        for api in &mut apis {
            self.release.add_checks(api);
        }
        Loaded { apis, diagnostics }
    }
}

struct Version<'a> {
    of: &'a OnDemand<'a>,
    index: usize,
}

impl Version<'_> {
    fn api(&self) -> Option<&Api> {
        self.of.loaded.get_or_init(|| self.of.load()).apis.get(self.index)
    }
}

impl Validator for Version<'_> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        Some(self.of.crd.kinds[self.index].info())
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        let Some(api) = self.api() else {
            let message = "can't be checked, because its CRD has an error";
            return Verdict::new(None, Problem::new(Path::default().field("kind"), Reason::Invalid, message).into());
        };
        admit(api, document, options)
    }

    fn declares(&self, path: &Path) -> bool {
        self.api().is_some_and(|api| api.root().descend(path).is_some())
    }
}
