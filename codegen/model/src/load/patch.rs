//! Detects kustomize patches stored next to full CRDs, as in kubebuilder's `config/crd`. Patches are never applied.

use keelgen_support::document::{Diagnostic, Document, Severity};
use serde_json::Value;

use crate::{Api, Kind, Place};

const BUILD_IT: &str = "pass the output of `kustomize build`, or only the folder with the full CRDs";

/// A partial CRD that kustomize would merge into the full one.
pub(super) struct Patch {
    name: String,
    place: Place,
    /// A key of `spec` that affects which objects are valid, if the patch sets one.
    decisive_key: Option<String>,
    strategy: Option<String>,
}

impl Patch {
    /// Treats a CustomResourceDefinition as a patch if it has a name but lacks `spec.group` or `spec.names`.
    pub fn of(document: &Document) -> Option<Self> {
        let spec = &document.value["spec"];
        if document.name().is_empty() || !(spec["group"].is_null() || spec["names"].is_null()) {
            return None;
        }
        let is_harmless = |key: &str, value: &Value| match key {
            "conversion" => true,
            // That is the default of apiextensions v1.
            "preserveUnknownFields" => *value == false && document.api_version().ends_with("/v1"),
            _ => false,
        };
        let mut keys = spec.as_object().into_iter().flatten();
        let decisive_key = keys.find(|(key, value)| !is_harmless(key, value)).map(|(key, _)| key.clone());
        let strategy = spec["conversion"]["strategy"].as_str().map(str::to_owned);
        Some(Self { name: document.name().to_owned(), place: Place::of(&document.origin), decisive_key, strategy })
    }

    /// Records the patch's conversion strategy, if it sets one, in the versions of its CRD.
    pub fn record_strategy(&self, apis: &mut [Api]) {
        for kind in apis.iter_mut().filter_map(|api| api.kind.as_mut()) {
            if self.strategy.is_some() && kind.crd["metadata"]["name"] == self.name {
                kind.patched_strategy.clone_from(&self.strategy);
            }
        }
    }

    /// Returns a note that the patch is ignored, or an error if its CRD is missing or the patch affects validation.
    pub fn diagnose<'a>(&self, mut kinds: impl Iterator<Item = &'a Kind>) -> Diagnostic {
        let Self { name, place, decisive_key, .. } = self;
        if !kinds.any(|kind| kind.crd["metadata"]["name"] == *name) {
            let error =
                place.field("spec").error("a CustomResourceDefinition needs `group`, `names.kind` and `versions`");
            return error.help(format!("if this is a patch, also pass the full CRD {name}"));
        }
        let Some(key) = decisive_key else {
            let message = format!("this patch of {name} is not applied; it does not change which objects are valid");
            return place.diagnostic(Severity::Note, message);
        };
        let message = format!("this patch changes `spec.{key}` of {name}, and keelgen applies no patches");
        place.field("spec").field(key).error(message).help(BUILD_IT)
    }
}

/// Returns an error if the document is a JSON patch that changes a CRD's schema or its served versions.
pub(super) fn refuse_json_patch(document: &Document) -> Option<Diagnostic> {
    let changes_schema = |operation: &Value| {
        let path = operation["path"].as_str().unwrap_or_default();
        let is_decisive = path.contains("/openAPIV3Schema") || path.ends_with("/served");
        operation["op"].is_string() && path.starts_with("/spec/") && is_decisive
    };
    let index = document.value.as_array()?.iter().position(changes_schema)?;
    let place = Place::of(&document.origin).index(index);
    Some(place.error("this patch changes a version of a CRD, and keelgen applies no patches").help(BUILD_IT))
}
