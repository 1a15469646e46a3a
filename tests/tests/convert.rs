//! `keelgen convert`, and the errors in a conversions file.

use keelgen_support::document::Source;
use keelgen_tests::{Project, Ran, project, shipped, utf16};
use serde_json::{Value, json};

const OWN: &str = "--schema crd.yaml --conversions conversions.yaml";
const HEAD: &str = "conversions:\n  - for: [Backup.spec]\n    from: v1\n    to: v2\n    fields:\n";

fn example() -> Project {
    let project = project!();
    for name in ["crd.yaml", "conversions.yaml", "backup.yaml"] {
        project.copy_as(&format!("examples/conversions/{name}"), name);
    }
    project
}

/// Runs `keelgen convert` with the example's CRD and conversions file.
fn convert(project: &Project, arguments: &str) -> Ran {
    project.keelgen(&format!("convert {arguments} {OWN}"))
}

fn objects(ran: &Ran) -> Vec<Value> {
    Source::new("output", ran.stdout.as_str()).documents().map(|document| document.unwrap().value).collect()
}

fn backup(version: &str, spec: &str) -> String {
    format!("apiVersion: example.com/{version}\nkind: Backup\nmetadata: {{name: a}}\nspec:\n  {spec}\n")
}

fn config(version: &str, spec: &str) -> String {
    format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/{version}\nkind: KubeadmConfig\nmetadata: {{name: a}}\nspec:\n  {spec}\n"
    )
}

#[test]
fn converts_the_users_kind_and_prints_other_documents_as_they_are() {
    let other = "# A comment.\nkind: ConfigMap\napiVersion: v1\ndata:\n  mode: '0644' # Kept.\n  text: |+\n    a\n\n";
    let project = example();
    project.write("other.yaml", other).write("list.json", r#"{"kind": "List", "items": [{"kind": "A", "on": "yes"}]}"#);
    let ran = convert(&project, "backup.yaml other.yaml list.json --to v2").exits(0);
    let spec = json!({
        "databases": ["orders"], "schedule": {"cron": "0 3 * * *", "timeoutSeconds": 1200},
        "address": "db.example.com:5433", "env": [{"name": "TZ", "value": "UTC"}], "compression": "Gzip",
    });
    let converted =
        json!({"apiVersion": "example.com/v2", "kind": "Backup", "metadata": {"name": "nightly"}, "spec": spec});
    let printed = objects(&ran);
    assert_eq!([&printed[0], &printed[2]], [&converted, &json!({"kind": "A", "on": "yes"})]);
    ran.prints(&format!("---\n{other}---\n")).says("1 converted, 2 unchanged");
}

#[test]
fn a_lost_value_is_kept_in_an_annotation_unless_a_flag_says_otherwise() {
    let (project, old) = (example(), backup("v1", "database: a\n  verbose: true"));
    let convert = |flags: &str, input: &str| project.keelgen_with_input(&format!("convert - {OWN} {flags}"), input);
    let kept = convert("--to v2", &old).exits(0).says("spec.verbose: v2 cannot hold this value").says(":6:3");
    let back = convert("--to v1", &kept.says("set the log level").stdout).exits(0);
    assert_eq!(objects(&back), objects(&convert("--to v1", &old)));

    assert_eq!(convert("--to v2 --on-loss error", &old).exits(1).says("spec.verbose").stdout, "");
    assert!(!convert("--to v2 --on-loss drop", &old).exits(0).says("left out").stdout.contains("verbose"));
    let damaged =
        backup("v2", "databases: [a]").replace("{name: a}", "{name: a, annotations: {keelgen/conversion-data: x}}");
    convert("--to v1", &damaged).exits(1).says("is not as keelgen wrote it");
}

#[test]
fn an_error_points_at_the_line_in_the_version_that_was_written() {
    let project = example();
    project.write("bad.yaml", backup("v1", "database: a\n  timeout: 0s"));
    let ran = convert(&project, "backup.yaml bad.yaml --to v2").exits(1).points_at("bad.yaml", [6]);
    assert_eq!(ran.says("spec.timeout: is not valid in v2 as `spec.schedule.timeoutSeconds`").stdout, "");

    project.write("bad.yaml", backup("v1", "database: a\n  colour: red"));
    convert(&project, "bad.yaml --to v2").exits(1).says("spec.colour: unknown field");

    let long = format!(
        "joinConfiguration:\n    nodeRegistration:\n      kubeletExtraArgs:\n        a: b\n        z: {}",
        "x".repeat(2000)
    );
    project.write("bad.yaml", config("v1beta1", &long));
    project
        .keelgen("convert bad.yaml --to v1beta2")
        .exits(1)
        .points_at("bad.yaml", [9])
        .says("kubeletExtraArgs[1].value");
}

#[test]
fn a_known_kind_never_stays_in_its_version_unnoticed() {
    let project = example();
    project.keelgen("convert backup.yaml --to v2 --schema crd.yaml").exits(1).says("no conversion is declared");
    convert(&project, "backup.yaml --to v3").exits(1).says("its conversions cover v1, v2");
    project.keelgen_with_input("convert - --to v1beta2", &config("v1alpha4", "{}")).exits(1).says("is not known");
    convert(&project, "backup.yaml --to other.example.com/v2").exits(0).says("0 converted");
    project.keelgen_with_input("convert - --to v2", "").exits(2).says("no document");
}

#[test]
fn empty_values_that_v1beta2_refuses_are_left_out_and_others_stay() {
    let spec = "files: []\n  clusterConfiguration: {apiServer: {extraArgs: {}}, controlPlaneEndpoint: ''}\n  \
                initConfiguration: {nodeRegistration: {taints: []}, localAPIEndpoint: {advertiseAddress: '', bindPort: 0}}";
    let ran = project!().keelgen_with_input("convert - --to v1beta2", &config("v1alpha3", spec)).exits(0);
    let expected = json!({"format": "cloud-config", "initConfiguration": {"nodeRegistration": {"taints": []}}});
    assert_eq!(objects(&ran)[0]["spec"], expected);
}

#[test]
fn an_empty_ssh_key_is_left_out_with_a_warning() {
    let manifest = config("v1beta1", "users: [{name: a, sshAuthorizedKeys: ['']}]");
    let ran = project!().keelgen_with_input("convert - --to v1beta2", &manifest).exits(0).says("taken as absent");
    assert_eq!(objects(&ran)[0]["spec"]["users"], json!([{"name": "a"}]));
}

#[test]
fn a_secret_is_not_shown_when_it_is_lost() {
    let spec = "joinConfiguration: {discovery: {file: {kubeConfigPath: /a, kubeConfig: {user: {authProvider: \
                {name: a, config: {token: hunter2}}}}}}}";
    let ran = project!().keelgen_with_input("convert - --to v1alpha3 --on-loss error", &config("v1beta1", spec));
    assert!(!ran.exits(1).says("kubeConfig: v1alpha3 cannot hold").stderr.contains("hunter2"));
}

#[test]
fn a_field_of_another_version_is_named_with_its_place_in_this_one() {
    let manifest = config("v1beta2", "joinConfiguration: {discovery: {timeout: 5m}}");
    project!()
        .keelgen_with_input("validate -", &manifest)
        .exits(1)
        .says("in v1beta2 this is `timeouts.tlsBootstrapSeconds`");
}

#[test]
fn generating_fails_with_entries_to_start_from_if_a_field_has_none() {
    let project = example();
    project.write("conversions.yaml", HEAD);
    let ran = project.keelgen("generate crd.yaml --out api --conversions conversions.yaml").exits(2);
    let skeleton = [
        "spec.compression: {values: {\"none\": VALUE, \"gzip\": VALUE}}",
        "spec.env: {as: name-value-list}",
        "spec.hooks[].cmd: {retired: true}",
        "spec.databases: {default: VALUE}",
        "only v2 has: spec.address, spec.databases, spec.hooks[].command, spec.hooks[].retries, spec.schedule",
    ];
    for line in skeleton {
        assert!(ran.stderr.contains(line), "no `{line}` in:\n{}", ran.stderr);
    }
    ran.says("in fields with no entry: `spec.compression`, `spec.cron`").points_at("conversions.yaml", [2]);
    assert!(!project.path("api").exists());
}

#[test]
fn a_faulty_entry_is_an_error_at_its_line() {
    let project = example();
    for (entry, message) in [
        ("crom: {to: schedule.cron}", "did you mean `cron`"),
        ("cron: {to: schedule.crom}", "the new version has no `spec.schedule.crom`"),
        ("cron: {}", "the new version has no `spec.cron`"),
        ("cron: schedule.cron", "expected a map such as {to: newName}"),
        ("cron: {too: schedule.cron}", "unknown field `too`"),
        ("cron: {to: schedule.cron, retired: true}", "a retired field has no place"),
        ("cron: {to: schedule.cron, as: seconds}", "a string in one version, and an integer in the other"),
        ("cron: {to: schedule.cron, default: a}", "neither version requires the field"),
        ("cron: {to: schedule.cron, expression: self + 1}", "invalid CEL"),
        ("cron: {to: 'hooks[].command'}", "must stay in its item"),
        ("hooks[].cmd: {to: address}", "must stay in its item"),
        ("compression: {values: {zip: Gzip}}", "`zip` is not a value of the old version"),
        ("compression: {values: {gzip: GZIP}}", "`GZIP` is not a value of the new version"),
        ("databases: {default: 1}", "does not fit the schema"),
    ] {
        project.write("conversions.yaml", format!("{HEAD}      {entry}\n"));
        convert(&project, "backup.yaml --to v2").exits(2).says(message).points_at("conversions.yaml", [6]);
    }
    for (text, message) in [
        (HEAD.replace("Backup", "Bakup"), "did you mean `Backup`"),
        (HEAD.replace("v2", "v3"), "has no version `v3`, only v1, v2"),
        (HEAD.replace("v2", "v1"), "the same version"),
        (format!("version: 2\n{HEAD}"), "a conversions file has `version: 1`"),
        (String::new(), "is empty"),
    ] {
        project.write("conversions.yaml", text);
        convert(&project, "backup.yaml --to v2").exits(2).says(message);
    }
}

#[test]
fn a_file_from_windows_converts_like_a_clean_one() {
    let project = example();
    let clean = convert(&project, "backup.yaml --to v2").exits(0);
    for name in ["conversions.yaml", "backup.yaml"] {
        project.write(name, utf16(&shipped(&format!("examples/conversions/{name}")).replace('\n', "\r\n")));
    }
    assert_eq!(convert(&project, "backup.yaml --to v2").exits(0).stdout, clean.stdout);
}
