//! Tests schema folders in the layouts that other tools use.

use std::collections::BTreeSet;

use keelgen_tests::{Project, crd, project};
use serde_json::{Value, json};

/// A plain JSON Schema for objects whose `spec` requires `field`.
fn schema(field: &str) -> Value {
    json!({"type": "object", "properties": {"kind": {"type": "string"}, "spec": {"required": [field]}}})
}

fn statuses(project: &Project, schemas: &str, documents: &[(&str, &str)]) -> Vec<String> {
    let line =
        |(api_version, kind)| json!({"apiVersion": api_version, "kind": kind, "spec": {"degrees": 1}}).to_string();
    let input = documents.iter().copied().map(line).collect::<Vec<_>>().join("\n");
    let ran = project.keelgen_with_input(&format!("validate - --format json --schema {schemas}"), &input);
    ran.json_lines().iter().map(|line| line["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_schema_of_a_catalog_validates_only_its_own_kind() {
    let documents = [
        ("kitchen.example.com/v1", "SteamOven"),
        ("kitchen.example.com/v1", "Kettle"),
        ("kitchen.example.com/v2", "SteamOven"),
        ("v1", "Service"),
    ];
    for [oven, kettle] in [
        ["kitchen.example.com/steamoven_v1.json", "kitchen.example.com/kettle_v1.json"],
        ["steamoven-kitchen-v1.json", "kettle-kitchen-v1.json"],
        ["steamoven_v1.json", "kettle_v1.json"],
    ] {
        let project = project!();
        project.write(&format!("catalog/{oven}"), schema("degrees").to_string());
        project.write(&format!("catalog/{kettle}"), schema("litres").to_string());
        assert_eq!(statuses(&project, "catalog", &documents), ["valid", "invalid", "invalid", "skipped"], "{oven}");
    }
}

#[test]
fn a_schema_may_name_its_kind_itself() {
    let (project, mut oven, mut kettle) = (project!(), schema("degrees"), schema("litres"));
    oven["x-kubernetes-group-version-kind"] = json!([{"group": "a.io", "version": "v1", "kind": "Oven"}]);
    kettle["properties"]["kind"] = json!({"enum": ["Kettle"]});
    project.write("s/one.json", oven.to_string()).write("s/two.json", kettle.to_string());
    let documents = [("a.io/v1", "Oven"), ("a.io/v1", "Kettle"), ("other.example.com/v1", "Oven")];
    assert_eq!(statuses(&project, "s", &documents), ["valid", "invalid", "skipped"]);
    assert_eq!(statuses(&project, "s/two.json", &documents), ["invalid"; 3]);
}

#[test]
fn only_one_top_level_schema_may_match_every_document() {
    let project = project!();
    project.write("s/a-part.json", r#"{"required": ["degrees"], "type": "object"}"#);
    project.write("s/whole.json", r#"{"properties": {"spec": {"$ref": "a-part.json"}}}"#);
    assert_eq!(statuses(&project, "s", &[("a.io/v1", "Oven")]), ["valid"]);
    project.keelgen("generate s --out api --bin").exits(0);
    let root = project.read("api/src/lib.rs");
    assert!(root.contains("typed::<whole::Whole>") && !root.contains("typed::<a_part"), "{root}");

    project.write("s/other.json", schema("litres").to_string());
    project
        .keelgen("validate - --schema s")
        .exits(2)
        .says("s/other.json and s/whole.json are JSON Schemas for the same");
    project.keelgen("generate s --out api --bin").exits(2).says("for the same documents");
    project.keelgen("generate s --out api").exits(0);
}

#[test]
fn diff_runs_a_document_only_through_the_schema_of_its_kind() {
    let project = project!();
    for (side, kettle_needs) in [("old", "degrees"), ("new", "litres")] {
        project.write(&format!("{side}/a.io/oven_v1.json"), schema("degrees").to_string());
        project.write(&format!("{side}/a.io/kettle_v1.json"), schema(kettle_needs).to_string());
    }
    project.write("live.yaml", "{apiVersion: a.io/v1, kind: Oven, spec: {degrees: 1}}");
    project.keelgen("diff old new --documents live.yaml").prints("0 of 1 document affected");
}

#[test]
fn a_kustomize_patch_is_ignored_unless_it_changes_validation() {
    let project = project!();
    let head = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: ovens.bakery.example.com}\n";
    project.copy_as("tests/fixtures/settings/oven.yaml", "crd/bases/oven.yaml");
    project.write("crd/patches/webhook.yaml", format!("{head}spec: {{conversion: {{strategy: Webhook}}}}"));
    project.write("crd/patches/annotation.yaml", head);
    project.write("oven.yaml", "{apiVersion: bakery.example.com/v1alpha1, kind: Oven, metadata: {name: a}}");
    let commands =
        ["validate oven.yaml --schema crd", "generate crd --out api", "diff crd crd", "explain Oven --schema crd"];
    for command in commands {
        project.keelgen(command).exits(0);
    }
    project.keelgen("generate crd/patches --out api").exits(2).says("also pass the full CRD ovens.bakery.example.com");
    for patch in [
        format!("{head}spec: {{versions: [{{name: v1alpha1, served: false}}]}}"),
        "- {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec}".to_owned(),
    ] {
        project.write("crd/patches/schema.yaml", patch);
        for command in commands {
            project.keelgen(command).exits(2).says("kustomize build");
        }
    }
}

const BROKEN: &str = "size: {type: integer, x-kubernetes-validations: [{rule: 'self.size() > 1'}]}";

fn object(kind: &str, size: u8) -> String {
    json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a"}, "spec": {"size": size}}).to_string()
        + "\n"
}

#[test]
fn a_crd_in_a_folder_is_loaded_when_a_document_needs_it() {
    let project = project!();
    project.write(
        "crds/all.yaml",
        [crd("Oven", "size: {type: integer, maximum: 3}"), crd("Kettle", BROKEN)].join("---\n"),
    );
    project.write("oven.json", object("Oven", 3)).write("large.json", object("Oven", 4));
    project.keelgen("validate oven.json --schema crds").exits(0);
    project.keelgen("validate large.json --schema crds").exits(1).says("must be at most 3");
    project.keelgen_with_input("validate - --schema crds", &object("Ketle", 1)).exits(1).says("did you mean `Kettle`");

    let both = object("Kettle", 1).repeat(2) + &object("Oven", 1);
    let ran =
        project.keelgen_with_input("validate - --schema crds --format json", &both).exits(2).says("crds/all.yaml:");
    assert_eq!(ran.stderr.matches("invalid CEL").count(), 1);
    assert_eq!(Vec::from_iter(ran.json_lines().iter().map(|it| it["status"].clone())), ["invalid", "invalid", "valid"]);

    project.keelgen("validate oven.json --schema crds/all.yaml").exits(2).says("invalid CEL");
}

#[test]
fn a_crd_in_a_folder_gives_the_same_results_as_the_file_itself() {
    let oven = crd("Oven", "size: &small {type: integer, maximum: 3, maxximum: 1}");
    let indented = |text: &str| format!("- {}\n", text.trim().replace('\n', "\n  "));
    let list = format!("kind: List\nitems:\n{}{}", indented(&oven), indented(&crd("Kettle", "size: *small")));
    let other_copy = [oven.clone(), crd("Oven", "size: {type: string}")].join("---\n");
    let json_schema = format!("type: object\nproperties: {{openAPIV3Schema: {{type: string}}}}\n---\n{oven}");
    let cases = [
        (list, 1, "must be at most 3"),
        (oven.replace('\n', "\r\n"), 1, "`maxximum` is not a known keyword"),
        (crd("Oven", "size: {type: integer, type: string}"), 2, "the key `type` appears twice"),
        (other_copy, 2, "is defined twice"),
        (json_schema, 1, "openAPIV3Schema: must be a string"),
    ];
    for (text, status, message) in cases {
        let project = project!();
        project.write("crds/all.yaml", text);
        project.write("in.jsonl", object("Oven", 4) + &object("Kettle", 4) + r#"{"openAPIV3Schema": 1}"#);
        let [folder, file] = ["crds", "crds/all.yaml"].map(|schema| {
            let ran = project.keelgen(&format!("validate in.jsonl --schema {schema}")).exits(status).says(message);
            BTreeSet::from_iter(ran.stderr.lines().map(str::to_owned))
        });
        assert!(if status == 2 { file.is_subset(&folder) } else { file == folder }, "{file:#?}\n{folder:#?}");
    }
}
