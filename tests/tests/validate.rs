//! Tests `keelgen validate` from the command line.

use keelgen_tests::{Project, Ran, bakery, project};
use serde_json::{Value, json};

const THREE_ERRORS: &str = "\
apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3
kind: KubeadmConfigTemplate
metadata:
  name: workers
spec:
  template:
    spec:
      preKubeadmComands: [swapoff -a]
      files:
        - path: /etc/motd
          permissions: 0644
        - content: no path
";

fn oven(version: &str, spec: &str) -> String {
    format!("apiVersion: bakery.example.com/{version}\nkind: Oven\nmetadata: {{name: big}}\nspec: {spec}\n")
}

/// Runs `keelgen validate` with the Oven's CRD.
fn validate(project: &Project, arguments: &str) -> Ran {
    project.keelgen(&format!("validate {arguments} --schema oven.yaml"))
}

#[test]
fn a_typo_a_wrong_type_and_a_missing_field_are_three_messages() {
    let project = project!();
    let expected = "\
error: spec.template.spec.preKubeadmComands: unknown field; did you mean `preKubeadmCommands`?
 --> workers.yaml:8:7
  |
8 |       preKubeadmComands: [swapoff -a]
  |       ^^^^^^^^^^^^^^^^^

error: spec.template.spec.files[0].permissions: must be a string, but is the number 420; put it in quotes
  --> workers.yaml:11:11
   |
11 |           permissions: 0644
   |           ^^^^^^^^^^^

error: spec.template.spec.files[1].path: is required
  --> workers.yaml:12:11
   |
12 |         - content: …
   |           ^

";
    project.write("workers.yaml", THREE_ERRORS);
    assert_eq!(
        project.keelgen("validate workers.yaml").exits(1).stderr,
        format!("{expected}0 valid, 1 invalid, 0 skipped\n")
    );
    assert_eq!(project.keelgen("render workers.yaml --out data").exits(1).stderr, expected);
    assert!(!project.path("data").exists());
}

#[test]
fn json_has_a_line_for_each_document_in_order() {
    let input = format!(
        "kind: Namespace\napiVersion: v1\n---\n{}---\n{}",
        oven("v1", "{room: a, label: b, heat: {}}"),
        oven("v1", "{room: 1}")
    );
    let lines = bakery!()
        .keelgen_with_input("validate - --schema oven.yaml --format json --print", &input)
        .exits(1)
        .json_lines();
    let skipped = json!({"file": "<stdin>", "index": 0, "apiVersion": "v1", "kind": "Namespace", "name": "", "status": "skipped", "errors": [], "warnings": []});
    assert_eq!(lines[0], skipped);
    assert_eq!((&lines[1]["status"], &lines[1]["object"]["spec"]["heat"]), (&json!("valid"), &json!({"high": 250})));
    let error = json!({"field": "spec.label", "reason": "FieldValueRequired", "message": "is required", "line": 12, "column": 1});
    assert_eq!((&lines[2]["index"], lines[2].get("object"), &lines[2]["errors"][1]), (&json!(2), None, &error));
}

#[test]
fn print_gives_yaml_that_reads_back_as_the_stored_object() {
    let (project, input) = (bakery!(), oven("v1", "{room: 'yes', label: '0644', heat: {}}"));
    let printed = project.keelgen_with_input("validate - --schema oven.yaml --print", &input).exits(0).stdout;
    let again = project.keelgen_with_input("validate - --schema oven.yaml --format json --print", &printed).exits(0);
    assert!(printed.contains("high: 250"));
    assert_eq!(again.json_lines()[0]["object"]["spec"], json!({"room": "yes", "label": "0644", "heat": {"high": 250}}));
}

#[test]
fn a_document_with_a_matching_old_object_is_validated_as_an_update() {
    let project = bakery!();
    let stale = oven("v1", "{room: a, label: b, heat: {low: -1}}");
    project.write("old.yaml", &stale).write("new.yaml", stale.replace("room: a", "room: c"));
    validate(&project, "new.yaml").exits(1);
    validate(&project, "new.yaml --old old.yaml").exits(0);
    project.write("old.yaml", stale.replace("big", "small"));
    validate(&project, "new.yaml --old old.yaml").exits(1).says("--old has none of the documents");
}

#[test]
fn unknown_fields_can_be_warnings_and_name_the_version_that_has_them() {
    let project = bakery!();
    project.write("in.yaml", oven("v1", "{room: a, label: b, fuel: gas}"));
    validate(&project, "in.yaml").exits(1).says("error: spec.fuel: unknown field in v1; it is a field of v1alpha1");
    let ran = validate(&project, "in.yaml --unknown-fields warn --print").exits(0).says("warning: spec.fuel");
    assert!(!ran.stdout.contains("fuel"));
}

#[test]
fn rules_files_apply_unless_schema_only_is_given() {
    let project = bakery!();
    project.write("in.yaml", oven("v1", "{room: Yard, label: b}"));
    validate(&project, "in.yaml --rules rules.yaml").exits(1).says("must match the pattern");
    validate(&project, "in.yaml --rules rules.yaml --schema-only").exits(0);
    project.write("in.yaml", oven("v1", "{room: a, pin: '9876'}"));
    assert!(!validate(&project, "in.yaml --rules rules.yaml").exits(1).says("in.yaml:4").stderr.contains("9876"));
}

#[test]
fn a_mistake_in_a_rules_file_gives_one_message() {
    let project = bakery!();
    project.write("in.yaml", oven("v1", "{room: a, label: b}"));
    for (target, field, status, message) in [
        ("[Oven.spec]", "trays: {minLength: 1}", 0, "`minLength` has no effect on a field of this type"),
        ("[Oven.spec]", "room: {minLenght: 1}", 2, "did you mean `minLength`?"),
        ("[Oven.spec]", "room: {required: true}", 2, "of the parent object"),
        ("[Oven.spec]", ".: {required: [rooom]}", 2, "did you mean `room`?"),
        ("Oven.spec", "room: {minLength: 1}", 2, "`for` must be a list"),
    ] {
        project.write(
            "slip.yaml",
            format!("{{version: 1, rules: [{{for: {target}, versions: [v1], fields: {{{field}}}}}]}}"),
        );
        let ran = validate(&project, "in.yaml --rules slip.yaml").exits(status).says(message);
        assert_eq!(ran.stderr.matches("--> slip.yaml").count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn exponentially_growing_alternatives_hit_a_limit() {
    let project = project!();
    let branch = |key: &str| json!({"required": [key], "properties": {"next": {"$ref": "#/$defs/link"}}});
    let link =
        json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "anyOf": [branch("a"), branch("b")]});
    project.write(
        "chain.json",
        json!({"properties": {"next": {"$ref": "#/$defs/link"}}, "$defs": {"link": link}}).to_string(),
    );
    let validate = |levels: usize| {
        let document = (0..levels).fold(json!({"a": 1}), |next, _| json!({"a": 1, "next": next}));
        let document =
            json!({"apiVersion": "example.com/v1", "kind": "Chain", "metadata": {"name": "a"}, "next": document});
        project.keelgen_with_input("validate - --schema example.com/v1/Chain=chain.json", &document.to_string())
    };
    validate(8).exits(0);
    validate(50).exits(1).says("the limit of 10000 times");
}

#[test]
fn a_misspelt_kind_or_version_is_an_error_and_so_is_checking_nothing() {
    let project = bakery!();
    let validate = |text: &str| project.keelgen_with_input("validate - --schema oven.yaml", text);
    validate(&oven("v9", "{}"))
        .exits(1)
        .says("`bakery.example.com/v9` is not known for Oven, which has bakery.example.com/v1, ");
    validate(&oven("v1", "{}").replace("Oven", "Ovn")).exits(1).says("did you mean `Oven`?");
    validate(&oven("v1", "{}").replace("bakery", "bakrey")).exits(1).says("is not known for Oven");
    validate(&oven("v1", "{}").replace("bakery.example.com", "kitchen.io"))
        .exits(2)
        .says("1 skipped")
        .says("nothing was checked");
    validate(&oven("v1", "{}").replace("Oven", "Open-fire")).exits(2).says("1 skipped");
    let other_provider = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: EKSConfig\n";
    validate(other_provider).exits(2).says("1 skipped");
    validate("").exits(2).says("nothing was checked");
}

#[test]
fn a_plain_schema_applies_to_every_document_unless_bound_to_a_kind() {
    let project = project!();
    project.write(
        "s.json",
        json!({"properties": {"spec": {"type": "object", "properties": {"room": {"type": "string"}}}}}).to_string(),
    );
    project.write("in.yaml", format!("spec: {{room: 1}}\n---\n{}", oven("v1", "{room: a, other: 1}")));
    let statuses = |schema: &str| {
        let lines = project.keelgen(&format!("validate in.yaml --format json --schema {schema}")).exits(1).json_lines();
        lines.iter().map(|line| line["status"].clone()).collect::<Value>()
    };
    assert_eq!(statuses("s.json"), json!(["invalid", "valid"]));
    assert_eq!(statuses("bakery.example.com/v1/Oven=s.json"), json!(["skipped", "invalid"]));
}

#[test]
fn variables_are_filled_in_only_when_asked() {
    let project = bakery!();
    project
        .write("in.yaml", oven("v1", "\n  room: ${ROOM}\n  label: ${LABEL:=b}\n  heat:\n    low: ${LOW}"))
        .write("vars.env", "LOW=1\nROOM=file\n");
    validate(&project, "in.yaml").exits(1).says("was not filled in");
    validate(&project, "in.yaml --var LABEL=x").exits(2).says("no value for LOW, ROOM");
    let ran = validate(&project, "in.yaml --var ROOM=flag --var-file vars.env --format json --print").exits(0);
    assert_eq!(
        ran.json_lines()[0]["object"]["spec"],
        json!({"room": "flag", "label": "b", "heat": {"low": 1, "high": 250}})
    );
}

#[test]
fn broken_yaml_is_invalid_and_a_missing_file_is_not_checked() {
    let project = bakery!();
    project.write("good.yaml", oven("v1alpha1", "{}")).write("bad.yaml", "a: [\n");
    let lines = validate(&project, "bad.yaml good.yaml --format json").exits(1).json_lines();
    assert_eq!((&lines[0]["errors"][0]["reason"], &lines[1]["status"]), (&json!("BadRequest"), &json!("valid")));
    validate(&project, "gone.yaml good.yaml").exits(2).says("can't read gone.yaml").says("1 valid");
}

#[test]
fn annotations_have_the_line_and_escape_workflow_commands() {
    let project = project!();
    project.write("a,b.yaml", THREE_ERRORS.replace("preKubeadmComands", "\"x\\n::stop-commands::y\""));
    let github = project.keelgen("validate a,b.yaml --format github").exits(1).stdout;
    assert_eq!(github.lines().count(), 3);
    assert!(
        github.starts_with("::error file=a%2Cb.yaml,line=8,col=7::spec.template.spec.x%0A::stop-commands::y"),
        "{github}"
    );
    let sarif = project.keelgen("validate a,b.yaml --format sarif").exits(1).json();
    assert_eq!(sarif["runs"][0]["results"][2]["locations"][0]["physicalLocation"]["region"]["startLine"], 12);
}

#[test]
fn an_unchanged_number_over_64_bits_is_allowed_on_update() {
    let project = bakery!();
    let stored = oven("v1", "{room: a, label: b, trays: [{level: 9223372036854775808}]}");
    project.write("old.yaml", &stored).write("new.yaml", stored.replace("room: a", "room: c"));
    validate(&project, "new.yaml").exits(1);
    validate(&project, "new.yaml --old old.yaml").exits(0);
}

#[test]
fn a_version_that_is_not_served_is_refused() {
    let project = bakery!();
    project.write("oven.yaml", project.read("oven.yaml").replacen("served: true", "served: false", 1));
    let ran = project.keelgen_with_input("validate - --schema oven.yaml", &oven("v1alpha1", "{}")).exits(1);
    ran.says("`bakery.example.com/v1alpha1` is not served").says("use bakery.example.com/v1");
    project.keelgen("generate oven.yaml --out api").exits(0);
    assert!(project.read("api/src/bakery/v1alpha1/shapes.rs").contains(".not_served()"));
}

#[test]
fn two_stored_objects_of_one_name_must_not_differ() {
    let (project, stored) = (bakery!(), oven("v1", "{room: a, label: b}"));
    let command = "validate new.yaml --schema oven.yaml --old old.yaml";
    project.write("new.yaml", &stored).write("old.yaml", format!("{stored}---\n{stored}")).keelgen(command).exits(0);
    project.write("old.yaml", format!("{}---\n{stored}", stored.replace("label: b", "label: c")));
    project.keelgen(command).exits(2).says("the stored Oven big is given twice");
}

#[test]
fn sarif_results_all_have_a_location_and_escape_links() {
    let project = bakery!();
    let rule = "{rule: 'false', message: '[a](https://example.com)'}";
    let rules =
        format!("{{version: 1, rules: [{{for: [Oven], fields: {{spec: {{x-kubernetes-validations: [{rule}]}}}}}}]}}");
    project.write("link.yaml", rules).write("in.yaml", oven("v1alpha1", "{}"));
    let validated =
        &validate(&project, "in.yaml gone.yaml --rules link.yaml --format sarif").exits(2).json()["runs"][0];
    assert_eq!(validated["results"].as_array().unwrap().len(), 1);
    assert_eq!(validated["results"][0]["message"]["text"], r"spec: \[a\](https://example.com)");
    let invocation = &validated["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert!(invocation["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap().contains("gone.yaml"));

    project
        .write("old.proto", "syntax = 'proto3'; package a; message M {}")
        .write("new.proto", "syntax = 'proto3'; message M {}");
    let log = project.keelgen("diff old.proto new.proto --format sarif").exits(1).json();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "new.proto");
    project.keelgen("validate in.yaml --format sarif --print").exits(2).says("--print needs --format text or json");
}
