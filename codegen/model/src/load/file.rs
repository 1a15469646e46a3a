//! Sorts the documents of one file into CRDs, kustomize patches and JSON Schemas.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Document, Source};

use super::patch::{self, Patch};
use super::written::Written;
use super::{Binding, DeferredCrd, ReadFile, crd};
use crate::schema::TYPE_NAMES;
use crate::{Api, Place};

/// The contents of one file.
#[derive(Default)]
pub(super) struct Loaded {
    pub apis: Vec<Api>,
    pub deferred: Vec<DeferredCrd>,
    pub unbound: Vec<Written>,
    pub patches: Vec<Patch>,
    pub has_schema: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    pub fn of(source: &Arc<Source>, binding: Option<&Binding>, read: &ReadFile<'_>) -> Self {
        let mut loaded = Self::default();
        for document in source.documents() {
            loaded.add(document, binding, read);
        }
        loaded
    }

    /// The same, but without reading the schemas of CRDs.
    pub fn deferring_crds(source: &Arc<Source>, read: &ReadFile<'_>) -> Self {
        if !source.text().contains(crd::SCHEMA_KEY) {
            return Self::of(source, None, read);
        }
        let mut loaded = Self::default();
        for document in source.documents_skipping(crd::SCHEMA_KEY) {
            match document {
                Ok(document) if crd::is_crd(&document) && Patch::of(&document).is_none() => {
                    loaded.deferred.push(DeferredCrd::of(document, &mut loaded.diagnostics));
                    loaded.has_schema = true;
                }
                // It may have a property with the name of that key.
                Ok(document) if is_json_schema(&document) => loaded.add(document.origin.read_again(), None, read),
                other => loaded.add(other, None, read),
            }
        }
        loaded
    }

    fn add(&mut self, document: Result<Document, Diagnostic>, binding: Option<&Binding>, read: &ReadFile<'_>) {
        match document {
            Ok(document) if crd::is_crd(&document) => {
                if let Some(patch) = Patch::of(&document) {
                    return self.patches.push(patch);
                }
                if binding.is_some() {
                    let message = "a CustomResourceDefinition names its own kind, and can't be bound to one";
                    self.diagnostics.push(Place::of(&document.origin).error(message));
                }
                self.apis.extend(crd::load(document, read, &mut self.diagnostics));
                self.has_schema = true;
            }
            Ok(document) if is_json_schema(&document) => {
                match Written::bare(document, binding) {
                    written if binding.is_none() => self.unbound.push(written),
                    written => self.apis.push(written.load(read, &mut self.diagnostics)),
                }
                self.has_schema = true;
            }
            Ok(document) => self.diagnostics.extend(patch::refuse_json_patch(&document)),
            Err(error) => self.diagnostics.push(error),
        }
    }
}

/// Whether a document is a JSON Schema, rather than a Kubernetes object or a Helm values file in the same folder.
fn is_json_schema(document: &Document) -> bool {
    let value = &document.value;
    let types = value["type"].as_array().map_or(std::slice::from_ref(&value["type"]), Vec::as_slice);
    let has_type = TYPE_NAMES.iter().any(|(name, _)| types.iter().any(|it| it == name));
    document.kind().is_empty()
        && (has_type
            || value.is_boolean()
            || ["$schema", "$ref"].iter().any(|key| value[key].is_string())
            || ["properties", "$defs", "definitions"].iter().any(|key| value[key].is_object())
            || ["allOf", "anyOf", "oneOf"].iter().any(|key| value[key].is_array()))
}
