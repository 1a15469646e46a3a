//! Tests how schemas are found, and how errors in them are reported.

use keelgen_tests::project;

use crate::{crd, crd_of, types};

#[test]
fn folders_bundles_and_lists_are_searched_for_crds() {
    let project = project!();
    let indented = crd_of("example.com", "v2", "Ship", "").replace('\n', "\n    ");
    let from_a_cluster =
        format!("apiVersion: v1\nkind: List\nitems:\n  - {indented}status: {{storedVersions: [v2]}}\n");
    project.write(
        "in/bundle.YML",
        format!("apiVersion: v1\nkind: Namespace\n---\n{}---\n{}", crd("Ship", ""), crd("Boat", "")),
    );
    project
        .write("in/again/ship.yaml", crd("Ship", ""))
        .write("in/get.yaml", from_a_cluster)
        .write("in/values.yaml", "replicas: 1\n");
    project.keelgen("generate in --out out").exits(0);
    assert_eq!([types(&project, "example/v1"), types(&project, "example/v2")], [vec!["Boat", "Ship"], vec!["Ship"]]);

    let merged: serde_json::Value = serde_json::from_str(&project.read("out/src/crds/ship.example.json")).unwrap();
    let versions =
        merged["spec"]["versions"].as_array().unwrap().iter().map(|it| format!("{} {}", it["name"], it["storage"]));
    assert_eq!(versions.collect::<Vec<_>>(), ["\"v1\" false", "\"v2\" true"]);
}

#[test]
fn conflicting_definitions_are_an_error_that_names_both() {
    let project = project!();
    project.write("a.yaml", crd("Ship", "")).write("b.yaml", crd("Ship", "a: {type: string}"));
    project
        .keelgen("generate a.yaml b.yaml --out out")
        .exits(2)
        .says("defined twice")
        .says("a.yaml:9")
        .says("b.yaml:9");
}

#[test]
fn a_file_with_no_schema_is_an_error() {
    project!()
        .write("a.yaml", "kind: ConfigMap\n")
        .keelgen("generate a.yaml --out out")
        .exits(2)
        .says("holds no CustomResourceDefinition");
}

#[test]
fn every_schema_error_is_reported_at_its_line() {
    let schema = "\
type: object
properties:
  a: {type: string, minLength: -1}
  b: {$ref: '#/$defs/Missing'}
  c: {$ref: 'https://example.com/c.json'}
  d: {$ref: '#/properties/d'}
  e:
    type: integer
    x-kubernetes-validations:
      - rule: self.startsWith('a')
";
    let ran = project!().write("s.yaml", schema).keelgen("generate s.yaml --out out").exits(2);
    let ran = ran
        .says("`minLength` must be a count")
        .says("nothing at that path")
        .says("nothing is fetched")
        .says("refers to itself");
    ran.says("invalid CEL").points_at("s.yaml", [3, 4, 5, 6, 10]);
}

#[test]
fn keywords_that_a_kind_cannot_have_are_warnings_at_their_lines() {
    let schema = "\
type: object
if: {required: [a]}
properties:
  a: {type: string, maxLenght: 1}
  b: {type: string, pattern: '(?=a)'}
  c: {type: string, default: 1}
  d: {$ref: '#', default: {}}
";
    let ran = project!().write("s.yaml", schema).keelgen("generate example.com/v1/A=s.yaml --out out").exits(0);
    let ran = ran
        .says("`if` is not enforced")
        .says("did you mean `maxLength`?")
        .says("not RE2")
        .says("does not match its schema")
        .says("without end");
    ran.points_at("s.yaml", [2, 4, 5, 6, 7]);
}

#[test]
fn an_entry_of_a_rules_file_that_matches_nothing_is_an_error() {
    let rules = "\
version: 1
rules:
  - for: [Ship.spec, Shop]
    fields:
      nmae: {minLength: 1}
      name: {type: integer}
";
    let project = project!();
    project.write("crd.yaml", crd("Ship", "name: {type: string}")).write("rules.yaml", rules);
    let ran = project.keelgen("generate crd.yaml --rules rules.yaml --out out").exits(2);
    let ran =
        ran.says("`Shop` matches nothing; did you mean `Ship`?").says("did you mean `name`?").says("can't set `type`");
    ran.points_at("rules.yaml", [3, 5, 6]);
    project.write("rules.yaml", "").keelgen("generate crd.yaml --rules rules.yaml --out out").exits(2).says("is empty");
}
