//! Tests of comparisons through the library. Tests that need git or the CLI are in tests/tests/diff.rs.

mod limits;
mod proofs;
mod property;
mod protobuf;
mod schemas;
mod sharing;
mod versions;

use keelgen_drift::{Finding, Request, Sides};
use serde_json::{Value, json};

/// Compares two files with this extension.
fn compare(extension: &str, old: &str, new: &str, adjust: impl FnOnce(&mut Request)) -> Vec<Finding> {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [("old", old), ("new", new)].map(|(name, text)| {
        let path = folder.path().join(name).with_extension(extension);
        std::fs::write(&path, text).unwrap();
        path
    });
    let mut request = Request::new(Sides::Two(old, new));
    adjust(&mut request);
    keelgen_drift::diff(&request).unwrap_or_else(|errors| panic!("{}", errors[0])).findings
}

/// A CRD with this schema for `spec`.
fn crd(spec: &Value) -> Value {
    let schema = json!({"type": "object", "properties": {"spec": spec}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
