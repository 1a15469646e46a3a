//! Reads a CustomResourceDefinition of apiextensions v1 or v1beta1.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Document};
use serde_json::{Map, Value, json};

use super::node::Dialect;
use super::{ReadFile, Written, argument};
use crate::{Api, Kind, Place};

pub(super) fn is_crd(document: &Document) -> bool {
    document.kind() == "CustomResourceDefinition"
}

/// The key under which a CRD has a schema.
pub(super) const SCHEMA_KEY: &str = "openAPIV3Schema";

/// One [`Api`] for each version.
pub(super) fn load(document: Document, read: &ReadFile<'_>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Api> {
    versions(document, diagnostics).into_iter().map(|version| version.load(read, diagnostics)).collect()
}

/// The kind and the schema of each version.
pub(super) fn versions(document: Document, diagnostics: &mut Vec<Diagnostic>) -> Vec<Written> {
    let (crd_place, is_beta) = (Place::of(&document.origin), document.api_version().ends_with("/v1beta1"));
    let (place, outline) = (crd_place.field("spec"), Arc::new(without_schemas(&document.value)));
    let Value::Object(mut manifest) = document.value else { return Vec::new() };
    let Some(Value::Object(mut spec)) = manifest.remove("spec") else {
        diagnostics.push(place.error("a CustomResourceDefinition needs a `spec`"));
        return Vec::new();
    };
    let shared = Shared::take(&mut spec);
    let versions = match (spec.remove("versions"), &shared.version) {
        (Some(Value::Array(versions)), _) if !versions.is_empty() => versions,
        (_, Some(name)) => vec![json!({"name": name, "served": true, "storage": true})],
        _ => Vec::new(),
    };
    let prunes = !spec.remove("preserveUnknownFields").and_then(|flag| flag.as_bool()).unwrap_or(is_beta);
    spec.entry("scope").or_insert_with(|| "Namespaced".into());
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": own_metadata(manifest.remove("metadata").unwrap_or_default()),
        "spec": spec,
    });
    let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let (Some(group), Some(name), false) =
        (text(&crd["spec"]["group"]), text(&crd["spec"]["names"]["kind"]), versions.is_empty())
    else {
        diagnostics.push(place.error("a CustomResourceDefinition needs `group`, `names.kind` and `versions`"));
        return Vec::new();
    };
    let plural = text(&crd["spec"]["names"]["plural"]).unwrap_or_else(|| argument::plural_of(&name));

    let mut all = Vec::new();
    for (index, entry) in versions.into_iter().enumerate() {
        let entry_place = place.field("versions").index(index);
        let (Some(version), Value::Object(mut entry)) = (text(&entry["name"]), entry) else {
            diagnostics.push(entry_place.error("a version needs a `name`"));
            continue;
        };
        let own = entry.remove("schema").and_then(|mut schema| schema.get_mut(SCHEMA_KEY).map(Value::take));
        let (value, schema_place) = match (own.filter(|own| !own.is_null()), &shared.schema) {
            (Some(own), _) => (own, entry_place.field("schema").field(SCHEMA_KEY)),
            (None, Some(shared)) => (shared.clone(), place.field("validation").field(SCHEMA_KEY)),
            (None, None) => {
                (json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}), entry_place.clone())
            }
        };
        shared.complete(&mut entry);
        let kind = Kind {
            place: entry_place,
            crd_place: crd_place.clone(),
            api_version: format!("{group}/{version}"),
            name: name.clone(),
            plural: plural.clone(),
            is_bound: false,
            crd: crd.clone(),
            entry: entry.into(),
            outline: outline.clone(),
            patched_strategy: None,
        };
        let dialect = if prunes { Dialect::Crd } else { Dialect::Unpruned };
        all.push(Written {
            name: name.clone(),
            kind: Some(kind),
            value: Arc::new(value),
            place: schema_place,
            dialect,
        });
    }
    all
}

fn without_schemas(value: &Value) -> Value {
    let copy = |key: &str, it: &Value| {
        if key == SCHEMA_KEY && it.is_object() { json!({}) } else { without_schemas(it) }
    };
    match value {
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), copy(key, member))).collect(),
        Value::Array(items) => items.iter().map(without_schemas).collect(),
        scalar => scalar.clone(),
    }
}

/// The settings that a v1beta1 CRD can declare once for all its versions.
struct Shared {
    version: Option<Value>,
    schema: Option<Value>,
    defaults: Map<String, Value>,
}

impl Shared {
    fn take(spec: &mut Map<String, Value>) -> Self {
        let schema = spec.remove("validation").and_then(|mut it| it.get_mut(SCHEMA_KEY).map(Value::take));
        let defaults =
            ["subresources", "additionalPrinterColumns"].into_iter().filter_map(|key| spec.remove_entry(key)).collect();
        Self { version: spec.remove("version"), schema, defaults }
    }

    fn complete(&self, entry: &mut Map<String, Value>) {
        for (key, value) in &self.defaults {
            entry.entry(key).or_insert_with(|| value.clone());
        }
        let columns = entry.get_mut("additionalPrinterColumns").and_then(Value::as_array_mut);
        for column in columns.into_iter().flatten().filter_map(Value::as_object_mut) {
            if let Some(path) = column.remove("JSONPath") {
                column.insert("jsonPath".to_owned(), path);
            }
        }
    }
}

/// The metadata that the CRD's author wrote, without what a server or kubectl added.
fn own_metadata(metadata: Value) -> Value {
    let Value::Object(mut metadata) = metadata else { return json!({}) };
    if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
    let is_empty = |value: &Value| value.is_null() || value.as_object().is_some_and(Map::is_empty);
    metadata.retain(|key, value| matches!(key.as_str(), "name" | "labels" | "annotations") && !is_empty(value));
    metadata.into()
}
