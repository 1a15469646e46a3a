//! The kustomize patches that lie beside whole CRDs, as in kubebuilder's `config/crd`. They are not applied.

use keelgen_support::document::{Diagnostic, Document, Severity};
use serde_json::Value;

use crate::{Api, Place};

const BUILD_IT: &str = "give the output of `kustomize build`, or name only the folder of the whole CRDs";

/// A part of a CRD that is to be merged into the whole.
pub(super) struct Patch {
    name: String,
    place: Place,
    /// A key of `spec` that decides which objects are valid, if it sets one.
    decisive_key: Option<String>,
}

impl Patch {
    /// The patch that a CustomResourceDefinition is, if it has a name but lacks its group or its kind's names.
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
        Some(Self { name: document.name().to_owned(), place: Place::of(&document.origin), decisive_key })
    }

    /// A note that the patch is left out, or an error if its CRD is missing or would then accept other objects.
    pub fn diagnose(&self, apis: &[Api]) -> Diagnostic {
        let Self { name, place, decisive_key } = self;
        if !apis.iter().filter_map(|api| api.kind.as_ref()).any(|kind| kind.crd["metadata"]["name"] == *name) {
            let error =
                place.field("spec").error("a CustomResourceDefinition needs `group`, `names.kind` and `versions`");
            return error.help(format!("if this is a patch, name the whole CRD {name} too"));
        }
        let Some(key) = decisive_key else {
            let message = format!("this patch of {name} is not applied; it does not change which objects are valid");
            return place.diagnostic(Severity::Note, message);
        };
        let message = format!("this patch changes `spec.{key}` of {name}, and keelgen applies no patches");
        place.field("spec").field(key).error(message).help(BUILD_IT)
    }
}

/// The error for a JSON patch that changes the schema of a CRD, if the document is one.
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
