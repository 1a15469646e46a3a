//! Served versions are compared with the storage version, and the new CRD must be installable.

use keelgen_drift::Class;
use serde_json::{Value, json};

/// A CRD with these properties of `spec` in v1, v2 and so on.
fn crd(storage: usize, versions: &[&Value]) -> Value {
    let mut crd = crate::crd(&Value::Null);
    let template = crd["spec"]["versions"][0].take();
    let version = |(index, properties): (usize, &&Value)| {
        let mut version = template.clone();
        (version["name"], version["storage"]) = (json!(format!("v{}", index + 1)), json!(index + 1 == storage));
        version["schema"]["openAPIV3Schema"]["properties"]["spec"] =
            json!({"type": "object", "properties": properties});
        version
    };
    crd["spec"]["versions"] = versions.iter().enumerate().map(version).collect();
    crd
}

/// The breaking findings, each with whether it has a witness.
fn breaks(old: &Value, new: &Value) -> Vec<(Class, String, bool)> {
    let findings = crate::compare("json", &old.to_string(), &new.to_string(), |_| {});
    findings.into_iter().filter(|it| it.breaking).map(|it| (it.class, it.path, it.witness.is_some())).collect()
}

#[test]
fn a_new_disagreement_with_the_storage_version_is_breaking() {
    let (none, text, number) = (&json!({}), &json!({"a": {"type": "string"}}), &json!({"a": {"type": "integer"}}));
    let short = &json!({"a": {"type": "string", "maxLength": 3}});
    let disagrees =
        |version: &str, has_witness| vec![(Class::VersionsDisagree, format!("{version}:$.spec.a"), has_witness)];
    let cases = [
        (crd(1, &[text]), crd(1, &[text, text]), vec![]),
        (crd(1, &[text]), crd(1, &[text, number]), disagrees("v2", false)),
        (crd(1, &[text]), crd(1, &[text, none]), disagrees("v2", false)),
        (crd(1, &[text]), crd(1, &[text, short]), disagrees("v2", false)),
        (crd(1, &[short]), crd(1, &[short, text]), vec![]),
        (crd(1, &[short, short]), crd(1, &[text, short]), vec![]),
        (crd(1, &[none, none]), crd(1, &[none, text]), disagrees("v2", false)),
        (crd(1, &[text, none]), crd(2, &[text, none]), disagrees("v1", true)),
        (crd(1, &[short, number]), crd(1, &[text, number]), vec![]),
    ];
    for (index, (old, mut new, expected)) in cases.into_iter().enumerate() {
        assert_eq!(breaks(&old, &new), expected, "case {index}");
        let service = json!({"service": {"name": "a", "namespace": "b"}});
        new["spec"]["conversion"] =
            json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": service}});
        assert_eq!(breaks(&old, &new), [], "case {index} with a webhook");
    }
}

#[test]
fn removing_the_webhook_reveals_a_disagreement() {
    let new = crd(1, &[&json!({"a": {"type": "string"}}), &json!({})]);
    let mut old = new.clone();
    old["spec"]["conversion"] = json!({"strategy": "Webhook"});
    assert_eq!(breaks(&old, &new), [(Class::VersionsDisagree, "v2:$.spec.a".to_owned(), false)]);
}

#[test]
fn only_a_new_reason_for_refusing_the_crd_is_breaking() {
    let (bad, text) = (json!({"type": "array"}), json!({"type": "string"}));
    let found = breaks(&crd(1, &[&json!({"a": bad})]), &crd(1, &[&json!({"a": bad, "b": text, "c": bad})]));
    assert_eq!(found, [(Class::CrdNotInstallable, "v1:$.spec.c".to_owned(), false)]);
}
