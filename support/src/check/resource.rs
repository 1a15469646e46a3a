//! The API server's checks of `metadata` and of embedded resources.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{At, Field};
use crate::meta::ObjectMeta;
use crate::names;
use crate::path::Keys;
use crate::report::Reason;

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

impl At<'_> {
    /// Checks the `metadata` of the object here.
    pub fn metadata(&self, metadata: &ObjectMeta) {
        check_metadata(self.property("metadata"), metadata, false);
    }

    /// Reports a problem that does not come from the schema. Ratcheting never ignores these.
    #[cold]
    fn reject(self, reason: Reason, message: impl Into<String>) {
        self.push(self.problem(Keys::Bracketed, reason, message));
    }

    #[inline]
    fn report_name_errors(self, value: &str, errors: Vec<String>) {
        if !errors.is_empty() {
            self.reject_name(value, errors);
        }
    }

    #[cold]
    fn reject_name(self, value: &str, errors: Vec<String>) {
        for message in errors {
            self.reject(Reason::Invalid, format!("{}: {message}", crate::json::brief(&value.into())));
        }
    }
}

impl Field<'_, Value> {
    /// Checks the `metadata` of a top-level object.
    pub fn stored_resource(self) -> Self {
        self.within(|object, at| at.metadata(&metadata_of(object)))
    }

    /// `x-kubernetes-embedded-resource`.
    pub fn embedded_resource(self) -> Self {
        let (Some(object @ Value::Object(_)), at) = (self.value, self.at) else { return self };
        for name in ["apiVersion", "kind"] {
            let at = at.property(name);
            match object.get(name).map(|value| value.as_str().unwrap_or_default()) {
                None => at.reject(Reason::Required, "is required in an embedded resource"),
                Some("") => at.reject(Reason::Invalid, "must not be empty"),
                Some(kind) if name == "kind" => at.report_name_errors(kind, names::dns1035_label(&kind.to_lowercase())),
                Some(version) if version.matches('/').count() > 1 => {
                    at.reject(Reason::Invalid, "must be GROUP/VERSION")
                }
                Some(_) => {}
            }
        }
        check_metadata(at.property("metadata"), &metadata_of(object), true);
        self
    }
}

fn metadata_of(object: &Value) -> ObjectMeta {
    // If the metadata could not be decoded, the request has already failed before any check runs.
    object.get("metadata").and_then(|metadata| ObjectMeta::deserialize(metadata).ok()).unwrap_or_default()
}

fn check_metadata(at: At<'_>, metadata: &ObjectMeta, is_embedded: bool) {
    check_names(at, metadata.name.as_deref(), metadata.generate_name.as_deref(), is_embedded);
    if let Some(namespace) = metadata.namespace.as_deref().filter(|namespace| !namespace.is_empty()) {
        at.property("namespace").report_name_errors(namespace, names::dns1123_label(namespace));
    }
    if metadata.generation.is_some_and(|generation| generation < 0) && is_embedded {
        at.property("generation").reject(Reason::Invalid, "must not be negative");
    }
    if let Some(labels) = &metadata.labels {
        check_labels(at.property("labels"), labels);
    }
    if let Some(annotations) = &metadata.annotations {
        check_annotations(at.property("annotations"), annotations);
    }
    if let Some(finalizers) = &metadata.finalizers {
        check_finalizers(at.property("finalizers"), finalizers);
    }
    let (at, Some(owners)) = (at.property("ownerReferences"), &metadata.owner_references) else { return };
    for owner in owners {
        check_owner(at, &owner.api_version, [&owner.kind, &owner.name, &owner.uid]);
    }
    if owners.iter().filter(|owner| owner.controller == Some(true)).count() > 1 {
        at.reject(Reason::Invalid, "only one owner can be the controller");
    }
}

fn check_names(at: At<'_>, name: Option<&str>, prefix: Option<&str>, is_embedded: bool) {
    let (name, prefix) = (name.filter(|name| !name.is_empty()), prefix.filter(|prefix| !prefix.is_empty()));
    if let Some(prefix) = prefix {
        let errors = match is_embedded {
            true => names::path_segment(&format!("{prefix}x")),
            // The usual case, which needs no copy.
            false if prefix.strip_suffix('-').is_some_and(|it| names::dns1123_subdomain(it).is_empty()) => Vec::new(),
            false => names::dns1123_subdomain(&names::mask_trailing_dash(prefix)),
        };
        at.property("generateName").report_name_errors(prefix, errors);
    }
    match name {
        Some(name) if is_embedded => at.property("name").report_name_errors(name, names::path_segment(name)),
        Some(name) => at.property("name").report_name_errors(name, names::dns1123_subdomain(name)),
        None if is_embedded || prefix.is_some() => {}
        None => at.property("name").reject(Reason::Required, "is required, unless there is a `generateName`"),
    }
}

fn check_labels(at: At<'_>, labels: &BTreeMap<String, String>) {
    for (key, value) in labels {
        at.report_name_errors(key, names::qualified_name(key));
        at.report_name_errors(value, names::label_value(value));
    }
}

fn check_annotations(at: At<'_>, annotations: &BTreeMap<String, String>) {
    for key in annotations.keys().filter(|key| !names::qualified_name(key).is_empty()) {
        at.report_name_errors(key, names::qualified_name(&key.to_lowercase()));
    }
    if annotations.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>() > MAX_ANNOTATION_BYTES {
        at.reject(Reason::TooLong, format!("must not hold more than {MAX_ANNOTATION_BYTES} bytes in all"));
    }
}

fn check_finalizers(at: At<'_>, finalizers: &[String]) {
    for finalizer in finalizers {
        at.report_name_errors(finalizer, names::qualified_name(finalizer));
    }
    if ["orphan", "foregroundDeletion"].iter().all(|name| finalizers.iter().any(|finalizer| finalizer == name)) {
        at.reject(Reason::Invalid, "can't have both `orphan` and `foregroundDeletion`");
    }
}

fn check_owner(at: At<'_>, api_version: &str, [kind, name, uid]: [&str; 3]) {
    if api_version.is_empty() || api_version.ends_with('/') || api_version.matches('/').count() > 1 {
        at.property("apiVersion").reject(Reason::Invalid, "must name a version");
    }
    for (field, _) in [("kind", kind), ("name", name), ("uid", uid)].iter().filter(|(_, value)| value.is_empty()) {
        at.property(field).reject(Reason::Invalid, "must not be empty");
    }
    if (api_version, kind) == ("v1", "Event") {
        at.reject(Reason::Invalid, "an Event can't be an owner");
    }
}
