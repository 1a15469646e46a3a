//! Checks a CRD's metadata, and finds its unknown fields and values of the wrong type, by admitting it like any object.

use std::sync::LazyLock;

use keelgen_model::{Api, Binding, Loader};
use keelgen_support::document::Source;
use keelgen_support::{Options, Reason};
use serde_json::Value;

use super::faults::At;
use crate::admit;

pub(super) const API_VERSION: &str = "apiextensions.k8s.io/v1";
pub(super) const KIND: &str = "CustomResourceDefinition";

static SCHEMA: LazyLock<Option<Api>> = LazyLock::new(|| {
    let mut loader = Loader::default();
    let binding = Binding { api_version: API_VERSION.to_owned(), kind: KIND.to_owned() };
    loader.source(&Source::new("crd.schema.yaml", include_str!("crd.schema.yaml")), Some(&binding));
    let mut api = loader.finish().ok()?.apis.pop()?;
    api.kind.as_mut()?.crd["spec"]["scope"] = "Cluster".into();
    Some(api)
});

pub(super) fn check(crd: &Value, at: At<'_>) {
    let Some(schema) = &*SCHEMA else { return at.refuse(Reason::BadRequest, "keelgen's schema of CRDs did not load") };
    let mut crd = crd.clone();
    // A CRD that was exported from a cluster has this. It would fail a create, but not `kubectl apply`.
    if let Some(metadata) = crd.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.remove("resourceVersion");
    }
    for problem in admit(schema, crd, &Options::default()).report.errors {
        let reason = if problem.reason == Reason::TypeInvalid { Reason::BadRequest } else { problem.reason };
        let subject = problem.path.0.iter().rev().find_map(|step| step.name()).unwrap_or(KIND);
        let message = match problem.explanation().strip_prefix("unknown field") {
            Some(hint) => format!("`{subject}` is an unknown field{hint}"),
            None => format!("`{subject}`: {}", problem.explanation()),
        };
        at.refuse_below(&problem.path, reason, message);
    }
}
