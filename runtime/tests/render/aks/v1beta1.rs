//! The defaults, checks and requests of Azure's v1beta1 kinds.

use keelgen_support::catalog::Catalog;
use keelgen_support::{Problem, Verdict};
use serde_json::{Value, json};

use super::{PLANE, edited, merge, with};
use crate::{assert_refused, documents, try_render, yaml};

const EVERY_FIELD: &str = include_str!("v1beta1-every-field.yaml");
const POOL: &str = "AzureManagedMachinePool";

fn admit(object: &Value, old: Option<&Value>) -> Verdict<Value> {
    let mut catalog = Catalog::default();
    keelgen_runtime::add_built_in_apis(&mut catalog);
    let options = old.into_iter().fold(keelgen_support::Options::default(), keelgen_support::Options::updating);
    catalog.validate(documents(&object.to_string()).remove(0), &options).verdict.unwrap()
}

fn requests(manifest: &str, is_update: bool) -> Vec<Value> {
    let options = with(|it| (it.all, it.arm_update) = (true, is_update));
    let rendered = try_render(manifest, &options).unwrap_or_else(|error| panic!("{error}"));
    rendered.attachments.iter().map(|it| serde_json::from_slice(&it.data.0).unwrap()).collect()
}

#[test]
fn each_rule_refuses_one_input_and_accepts_its_neighbour() {
    let mut count = 0;
    for item in yaml(include_str!("v1beta1-rules.yaml")).as_array().unwrap() {
        let cases = |key: &str| -> Vec<Vec<String>> { serde_json::from_value(item[key].clone()).unwrap_or_default() };
        let with_value = |patch: &str, value: &str| {
            let mut object = item["object"].clone();
            merge(&mut object, yaml(&patch.replace('@', value)));
            object
        };
        let has = |problems: &[Problem], text: &str| problems.iter().any(|it| it.to_string().contains(text));
        for key in ["create", "warn", "update"] {
            for case in cases(key) {
                let (good, bad) = (with_value(&case[0], &case[1]), with_value(&case[0], &case[2]));
                let stored = (key == "update").then(|| good.clone());
                assert!(admit(&good, stored.as_ref()).report.is_valid(), "{case:?}");
                let report = admit(&bad, stored.as_ref()).report;
                assert!(
                    has(if key == "warn" { &report.warnings } else { &report.errors }, &case[3]),
                    "{case:?} {report:?}"
                );
                count += 1;
            }
        }
        for case in cases("allow") {
            let stored = with_value(&case[0], &case[1]);
            assert!(admit(&with_value(&case[0], &case[2]), Some(&stored)).report.is_valid(), "{case:?}");
        }
        for case in cases("defaults") {
            let admitted = admit(&with_value(&case[0], ""), None).into_result().unwrap();
            let mut expected = admitted.clone();
            merge(&mut expected, yaml(&case[1]));
            assert_eq!(admitted, expected);
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn the_webhook_reads_the_label_and_rewrites_values() {
    let object = yaml(
        "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane,
          metadata: {name: quay, labels: {cluster.x-k8s.io/cluster-name: dock}},
          spec: {version: 1.34.3, location: x, identityRef: {}, sku: {tier: Paid}, sshPublicKey: ''}}",
    );
    let spec = admit(&object, None).into_result().unwrap()["spec"].take();
    let found = ["/resourceGroupName", "/version", "/sku/tier", "/sshPublicKey"].map(|path| spec.pointer(path));
    assert_eq!(json!(found), json!(["dock", "v1.34.3", "Standard", null]));
}

#[test]
fn every_field_reaches_its_request() {
    let expected: Value = serde_json::from_str(include_str!("v1beta1-every-field.json")).unwrap();
    let found = requests(EVERY_FIELD, false);
    assert_eq!(found[0]["body"], expected["cluster"]);
    assert!(found[0]["url"].as_str().unwrap().ends_with("/managedClusters/quay?api-version=2025-08-01"));
    for mut pool in expected["cluster"]["properties"]["agentPoolProfiles"].as_array().unwrap().clone() {
        let path = format!("/agentPools/{}?", pool.as_object_mut().unwrap().remove("name").unwrap().as_str().unwrap());
        let request = found.iter().find(|it| it["url"].as_str().unwrap().contains(&path)).unwrap();
        assert_eq!(request["body"], json!({"properties": pool}));
    }
    assert!(requests(EVERY_FIELD, true)[0]["body"]["properties"].get("agentPoolProfiles").is_none());
}

#[test]
fn what_involves_several_objects_or_cannot_be_sent_is_refused() {
    for (kind, edit, expected) in [
        (POOL, "spec: {mode: User}", "no cluster without a pool of `mode: System`"),
        (POOL, "spec: {name: same}", "has the same name in Azure"),
        (POOL, "spec: {asoManagedClustersAgentPoolPatches: ['{}']}", "asoManagedClustersAgentPoolPatches: patches"),
        (PLANE, "spec: {asoManagedClusterPatches: ['{}']}", "asoManagedClusterPatches: patches"),
        (PLANE, "spec: {dnsServiceIP: 192.168.0.11}", "ends in .10"),
        (PLANE, "spec: {version: v1.33.9}", "cannot be newer than that of its control plane"),
        ("MachinePool", "spec: {replicas: 0}", "an AKS pool has 1 to 1000 nodes"),
    ] {
        assert_refused(&edited(EVERY_FIELD, kind, edit), &with(|it| it.all = true), expected);
    }
    for kind in ["AzureASOManagedControlPlane", "AzureManagedControlPlaneTemplate"] {
        let manifest = crate::object("infrastructure.cluster.x-k8s.io/v1beta1", kind, "a", json!({}));
        assert_refused(&manifest, &with(|it| it.all = true), kind);
    }
}
