//! `keelgen generate` warns about a CRD that the API server would refuse to install, and about no other.

use std::fs::File;
use std::io::read_to_string;

use flate2::read::MultiGzDecoder;
use keelgen_admit::refusals;
use keelgen_model::{Loader, Model};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Source, find_files};
use keelgen_tests::{crd, crd_of, project, repository};
use serde_json::{Value, json};

const REFUSED: &str = "the API server would refuse to install this CRD: ";
const UNIQUE: &str = "tags: {type: array, items: {type: string}, uniqueItems: true}";

fn load(text: &str) -> Result<Model, Vec<Diagnostic>> {
    let mut loader = Loader::default();
    loader.source(&Source::decode("crd.yaml", text.as_bytes()).unwrap(), None);
    loader.finish()
}

fn messages(model: &Model) -> Vec<String> {
    refusals(&model.apis).into_iter().map(|refusal| refusal.message).collect()
}

#[test]
fn the_recorded_verdicts_agree() {
    let file = File::open(repository().join("tests/fixtures/verdicts/installation.jsonl.gz")).unwrap();
    let lines = read_to_string(MultiGzDecoder::new(file)).unwrap();
    assert_eq!(lines.lines().count(), 53);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let said: Vec<_> = match load(&case["document"].to_string()) {
            Ok(model) => model.warnings.iter().map(ToString::to_string).chain(messages(&model)).collect(),
            Err(errors) => errors.iter().map(ToString::to_string).collect(),
        };
        assert_eq!(said.is_empty(), case["accepted"] == true, "{}: {said:?}", case["id"]);
    }
}

/// Builds the CRD of a case in fixtures/installation.yaml.
fn crd_for(case: &Value) -> Value {
    let with = |key: &str, mut object: Value| {
        for (name, member) in case[key].as_object().into_iter().flatten() {
            object[name] = member.clone();
        }
        object
    };
    let field = case.get("field").cloned().unwrap_or(json!({"type": "string"}));
    let root = with("root", json!({"type": "object", "properties": {"field": field}}));
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
    let (names, versions) = (json!({"kind": "Oven", "plural": "ovens"}), [with("version", version)]);
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": with("metadata", json!({"name": "ovens.example.com"})),
        "spec": with("spec", json!({"group": "example.com", "scope": "Cluster", "names": names, "versions": versions})),
    })
}

#[test]
fn each_fault_is_named_once() {
    let source = Source::read(&repository().join("tests/fixtures/installation.yaml")).unwrap();
    let table = source.documents().next().unwrap().unwrap().value;
    for case in table["cases"].as_array().unwrap() {
        let said = messages(&load(&crd_for(case).to_string()).unwrap());
        match case["says"].as_str() {
            Some(part) => assert!(said.len() == 1 && said[0].contains(part), "{case}: {said:?}"),
            None => assert!(said.is_empty(), "{case}: {said:?}"),
        }
    }
}

#[test]
fn the_shipped_crds_install() {
    let mut kinds = 0;
    for folder in ["schemas", "examples", "tests/fixtures/edge", "tests/fixtures/awkward"] {
        for file in find_files(&repository().join(folder), DOCUMENT_EXTENSIONS).unwrap() {
            let text = std::fs::read_to_string(&file).unwrap();
            if text.contains("kind: CustomResourceDefinition") {
                let model = load(&text).unwrap();
                kinds += model.apis.len();
                assert_eq!(messages(&model), [""; 0], "{}", file.display());
            }
        }
    }
    assert!(kinds > 20);
}

#[test]
fn generate_warns_at_the_line_and_only_for_selected_kinds() {
    let project = project!();
    project.write("crds/oven.yaml", crd("Oven", UNIQUE)).write("crds/tray.yaml", crd("Tray", ""));
    let ran = project.keelgen("generate crds --out all").exits(0);
    ran.says(&format!("{REFUSED}`uniqueItems` can't be true")).points_at("oven.yaml", [18]);

    project.write("keelgen.toml", "[[crate]]\nname = 'trays'\nschemas = ['crds']\nout = 'trays'\nkinds = ['Tray']\n");
    assert!(!project.keelgen("generate").exits(0).stderr.contains(REFUSED));
}

#[test]
fn versions_from_separate_documents_are_one_crd() {
    let both =
        |properties| ["v1", "v2"].map(|version| crd_of("example.com", version, "Oven", properties)).join("---\n");
    assert_eq!(messages(&load(&both("")).unwrap()), [""; 0]);
    assert_eq!(messages(&load(&both(UNIQUE)).unwrap()).len(), 1);
}

#[test]
fn a_document_with_several_versions_needs_one_storage_version() {
    for (storage, message) in [(true, "in only one version"), (false, "in one version")] {
        let mut crd = crd_for(&json!({"version": {"storage": storage}}));
        let mut second = crd["spec"]["versions"][0].clone();
        second["name"] = "v2".into();
        crd["spec"]["versions"].as_array_mut().unwrap().push(second);
        assert_eq!(messages(&load(&crd.to_string()).unwrap()), [format!("`storage` must be true {message}")]);
    }
}

#[test]
fn further_refusals_are_counted() {
    let untyped = crd("Oven", "a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}");
    let said = messages(&load(&untyped).unwrap());
    assert!(said.len() == 5 && said[4].ends_with("(and 2 more in this CRD)"), "{said:?}");

    let said = messages(&load(&untyped.replace("k8s.io/v1", "k8s.io/v1beta1")).unwrap());
    assert!(said.len() == 1 && said[0].ends_with("(and 6 more in this CRD)"), "{said:?}");
}

#[test]
fn a_v1beta1_crd_is_checked_in_v1_form() {
    let beta = "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition,
        metadata: {name: ovens.example.com}, spec: {group: example.com, version: v1, preserveUnknownFields: true,
        names: {kind: Oven, plural: ovens}, additionalPrinterColumns: [{name: A, type: string, JSONPath: .a}]}}";
    assert_eq!(messages(&load(beta).unwrap()), [""; 0]);
}

#[test]
fn a_json_schema_is_not_a_crd() {
    let project = project!();
    project.write("oven.yaml", format!("{{type: object, properties: {{{UNIQUE}}}}}"));
    for argument in ["oven.yaml", "example.com/v1/Oven=oven.yaml"] {
        assert!(!project.keelgen(&format!("generate {argument} --out api")).exits(0).stderr.contains(REFUSED));
    }
}
