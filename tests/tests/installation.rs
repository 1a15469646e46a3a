//! `keelgen validate` refuses a CRD that the API server would not install, and `keelgen generate` warns about it.

use std::fs::File;
use std::io::read_to_string;

use flate2::read::MultiGzDecoder;
use keelgen_admit::installation_warnings;
use keelgen_model::{Loader, Model};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Source, find_files};
use keelgen_tests::{crd, crd_of, project, repository};
use serde_json::{Value, json};

const REFUSED: &str = "the API server would refuse to install this CRD: ";
const UNIQUE: &str = "tags: {type: array, items: {type: string}, uniqueItems: true}";
/// docs/validate.md explains these.
const KNOWN_DIFFERENCES: [&str; 3] =
    ["structural-negative-max-length", "structural-multiple-of-zero", "embedded-name-default-with-slash"];

fn load(text: &str) -> Result<Model, Vec<Diagnostic>> {
    let mut loader = Loader::default();
    loader.source(&Source::decode("crd.yaml", text.as_bytes()).unwrap(), None);
    loader.finish()
}

fn messages(model: &Model) -> Vec<String> {
    installation_warnings(&model.apis).into_iter().map(|warning| warning.message.replace(REFUSED, "")).collect()
}

/// Each recorded case, with what `keelgen validate` says about its CRD.
fn validated(name: &str) -> Vec<(Value, Value)> {
    let file = File::open(repository().join(format!("tests/fixtures/verdicts/{name}.jsonl.gz"))).unwrap();
    let lines = read_to_string(MultiGzDecoder::new(file)).unwrap();
    let cases: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    let project = project!();
    project.write("crds.jsonl", String::from_iter(cases.iter().map(|case| format!("{}\n", case["document"]))));
    let answers = project.keelgen("validate crds.jsonl --format json").exits(1).json_lines();
    assert_eq!(answers.len(), cases.len());
    cases.into_iter().zip(answers).collect()
}

#[test]
fn the_recorded_verdicts_agree() {
    let cases = [validated("installation"), validated("installation-limits")].concat();
    assert_eq!(cases.len(), 53 + 1049);
    let (mut wrong, mut refused, mut misplaced) = (Vec::new(), 0, Vec::new());
    for (case, answer) in &cases {
        let (id, errors) = (case["id"].as_str().unwrap(), answer["errors"].as_array().unwrap());
        if answer["status"] != if case["accepted"] == true { "valid" } else { "invalid" } {
            println!("{id}: {errors:?}");
            wrong.push(id);
        }
        let causes = case["causes"].as_array().unwrap();
        let is_cause = |it: &Value| causes.contains(&json!({"field": it["field"], "reason": it["reason"]}));
        refused += usize::from(!causes.is_empty());
        if !causes.is_empty() && !errors.iter().any(is_cause) {
            misplaced.push(format!("{id}: {}", answer["errors"]));
        }
    }
    println!(
        "{} of {refused} refusals lack a field and a reason of the server's:\n{}",
        misplaced.len(),
        misplaced.join("\n")
    );
    assert_eq!(wrong, KNOWN_DIFFERENCES);
    assert!(misplaced.len() * 100 <= refused * 2);
}

#[test]
fn a_cost_names_the_bounds_that_drive_it() {
    let hosts = |list: &str, item: &str| {
        let rule = "x-kubernetes-validations: [{rule: 'self.all(a, self.exists_one(b, a == b))'}]";
        crd(
            "Oven",
            &format!("name: {{type: string}}, hosts: {{type: array, {list} items: {{type: string, {item}}}, {rule}}}"),
        )
    };
    let project = project!();
    let validate = |text: String| project.write("oven.yaml", text).keelgen("validate oven.yaml");
    validate(hosts("", ""))
        .exits(1)
        .says("set `maxItems` on spec.hosts, `maxLength` on spec.hosts[*]\n")
        .points_at("oven.yaml", [18]);
    validate(hosts("maxItems: 16,", "")).exits(1).says("; set `maxLength` on spec.hosts[*]\n");
    validate(hosts("maxItems: 900,", "maxLength: 253")).exits(1).says("lower `maxItems: 900` on spec.hosts");
    validate(hosts("maxItems: 16,", "maxLength: 253")).exits(0);
}

#[test]
fn a_patch_is_skipped_and_a_v1beta1_crd_is_refused() {
    let project = project!();
    let patch =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ovens.example.com}}";
    project.write("crds/oven.yaml", crd("Oven", "")).write("crds/patch.yaml", patch);
    project.keelgen("validate crds").exits(0).says("1 valid, 0 invalid, 1 skipped");
    project.write("crds/oven.yaml", crd("Oven", "").replace("k8s.io/v1", "k8s.io/v1beta1"));
    project.keelgen("validate crds").exits(1).says("since Kubernetes 1.22");
}

#[test]
fn the_release_decides_the_checks() {
    let project = project!();
    let fields = "name: {type: string, format: k8s-short-name}, host: {type: string, format: k8s-long-name}, \
                  size: {type: integer, format: int32}, asn: {type: integer, format: int32, maximum: 4294967295}, \
                  tags: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-validations: [{rule: self.includes(1)}]}";
    project.write("crd.yaml", crd("Oven", fields));
    let cases = [
        ("name: a-1, host: a.b, size: 2147483647, tags: [2, 1]", [0, 0, 0, 0]),
        ("name: a.b", [0, 1, 1, 1]),
        ("host: a..b", [0, 1, 1, 1]),
        ("size: 2147483648", [0, 0, 1, 1]),
        ("asn: 1", [0, 0, 1, 1]),
        ("tags: [2]", [1, 1, 1, 1]),
    ];
    for (spec, codes) in cases {
        project.write(
            "oven.yaml",
            format!("{{apiVersion: example.com/v1, kind: Oven, metadata: {{name: a}}, spec: {{{spec}}}}}"),
        );
        for (release, code) in ["1.34", "v1.35.2", "1.36", "1.37.0+k0s.0"].into_iter().zip(codes) {
            project
                .keelgen(&format!("validate oven.yaml --schema crd.yaml --kubernetes-version {release}"))
                .exits(code);
        }
    }
    project.keelgen("validate crd.yaml").exits(1).says("`includes`, which a new CRD can use from Kubernetes 1.38");
    project.keelgen("validate crd.yaml --kubernetes-version 1.38").exits(0).says("knows Kubernetes 1.34 to 1.37");
    project.keelgen("validate crd.yaml --kubernetes-version latest").exits(2);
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
    let mut wrong = Vec::new();
    for case in table["cases"].as_array().unwrap() {
        let said = messages(&load(&crd_for(case).to_string()).unwrap());
        let is_right = match case["says"].as_str() {
            Some(part) => said.len() as u64 == 1 + case["more"].as_u64().unwrap_or(0) && said[0].contains(part),
            None => said.is_empty(),
        };
        wrong.extend((!is_right).then(|| format!("{case}: {said:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_misspelt_crd_is_not_skipped() {
    let (project, good) = (keelgen_tests::project!(), keelgen_tests::crd("Widget", ""));
    for (right, wrong) in [("apiextensions", "apiextension"), ("Definition", "Defintion"), ("spec:", "Spec:")] {
        project.write("good.yaml", &good).write("bad.yaml", good.replacen(right, wrong, 1));
        project.keelgen("validate good.yaml bad.yaml").exits(1).says("1 valid, 1 invalid");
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
