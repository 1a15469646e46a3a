//! Tests `keelgen topology`, `validate` and `render --inventory` on the example of a ClusterClass.

use keelgen_support::document::Source;
use keelgen_tests::{Project, project};
use serde_json::{Value, json};

const EXAMPLE: &str = "examples/clusterclass";
const CLUSTER: &str = "examples/clusterclass/cluster.yaml";
const CLASS: &str = "examples/clusterclass/clusterclass.yaml";

fn edited(file: &str, from: &str, to: &str) -> Project {
    let project = project!();
    let text = project.copy(EXAMPLE).read(file);
    assert!(text.contains(from), "{from}");
    project.write(file, text.replace(from, to));
    project
}

fn verdicts(project: &Project, arguments: &str, status: i32) -> Vec<Value> {
    project.keelgen(&format!("validate --format json {arguments}")).exits(status).json_lines()
}

#[test]
fn the_printed_configs_are_valid() {
    let project = project!();
    let printed = project.copy(EXAMPLE).keelgen(&format!("topology {EXAMPLE}")).exits(0);
    let printed = printed.prints("kind: KubeadmControlPlane\n").prints("kind: KubeadmConfigTemplate\n");
    project.keelgen_with_input("validate -", &printed.stdout).exits(0).says("2 valid, 0 invalid, 0 skipped");
    project.keelgen(&format!("topology {CLUSTER}")).exits(1).says("is not among the inputs");
}

#[test]
fn validate_checks_a_cluster_against_a_class_that_comes_later() {
    let project = edited(CLUSTER, "value: 60", "value: 5");
    let lines = verdicts(&project, &format!("{CLUSTER} {CLASS}"), 1);
    let results: Vec<_> = [&lines[0], &lines[3]].iter().map(|line| [&line["kind"], &line["status"]]).collect();
    assert_eq!(json!(results), json!([["Cluster", "invalid"], ["ClusterClass", "valid"]]));
    let line = project.read(CLUSTER).lines().position(|line| line.contains("value: 5")).unwrap() + 1;
    let error = &lines[0]["errors"][0];
    assert_eq!((&error["field"], &error["line"]), (&json!("spec.topology.variables[maxPods].value"), &json!(line)));
    project.keelgen(&format!("validate {EXAMPLE}")).exits(1).says(&format!("cluster.yaml:{line}:"));
    assert_eq!(verdicts(&project, CLUSTER, 2)[0]["status"], "skipped");
    project.keelgen(&format!("validate {CLUSTER}")).says("only if its ClusterClass is in the input");
    assert_eq!(verdicts(&project, &format!("{CLUSTER} {CLASS} --schema-only"), 0)[0]["status"], "skipped");
}

#[test]
fn validate_finds_a_cluster_and_its_class_in_one_list() {
    let project = edited(CLUSTER, "value: 60", "value: 5");
    let source = Source::new("", format!("{}---\n{}", project.read(CLUSTER), project.read(CLASS)));
    let items: Value = source.documents().map(|document| document.unwrap().value).collect();
    project.write("list.json", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    let statuses: Value = verdicts(&project, "list.json", 1).iter().map(|line| line["status"].clone()).collect();
    assert_eq!(statuses, json!(["invalid", "valid", "valid", "valid"]));
}

#[test]
fn a_rule_with_old_self_runs_on_an_update() {
    let rule = "minimum: 10\n          x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot fall}]";
    let project = edited(CLASS, "minimum: 10", rule);
    project.write("old.yaml", project.read(CLUSTER).replace("value: 60", "value: 120"));
    project.keelgen(&format!("validate {CLUSTER} {CLASS}")).exits(0);
    project.keelgen(&format!("validate {CLUSTER} {CLASS} --old old.yaml")).exits(1).says("cannot fall");
}

#[test]
fn an_inventory_among_the_manifests_gives_a_seed_image_for_each_machine() {
    let project = project!();
    let command = format!("render {EXAMPLE} --inventory {EXAMPLE}/machines.yaml --wrap nocloud");
    let ran = project.copy(EXAMPLE).keelgen(&format!("{command} --all --out seeds")).exits(0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    project.keelgen(&format!("{command} --secrets seeds/secrets.yaml")).exits(2).says("--node-name for one");
    project.keelgen(&format!("{command} --secrets seeds/secrets.yaml --node-name worker-1 --out again.img")).exits(0);
    let [first, again] = ["seeds/worker-1.img", "again.img"].map(|name| std::fs::read(project.path(name)).unwrap());
    assert!(first == again && project.path("seeds/cp-1.img").exists());
}
