//! Tests `keelgen diff` and `keelgen explain` from the command line.

use keelgen_tests::{Project, crd, project};
use serde_json::{Value, json};

const CONFIG: &str = "[[crate]]\nout = 'api'\nschemas = ['crds']\n";

fn widget(size: &str) -> String {
    crd("Widget", &format!("size: {{type: integer, {size}}}"))
}

/// A project with old.yaml and new.yaml, whose `maximum` goes from 10 to 5.
fn tightened() -> Project {
    let project = project!();
    project.write("old.yaml", widget("maximum: 10")).write("new.yaml", widget("maximum: 5"));
    project
}

fn repository() -> Project {
    let project = project!();
    project.git("init -q -b main");
    project.write("keelgen.toml", CONFIG).write("crds/widget.yaml", widget("maximum: 10")).commit();
    project
}

#[test]
fn text_output_has_the_location_the_effect_and_an_example() {
    let expected = r#"| Schema               Changes  Breaking  Allowed  Behaviour  Rust breaks
| widgets.example.com        1         1        0          0            0

breaking[bound-tightened]: widgets.example.com v1:$.spec.size
  --> new.yaml:18:50
  `maximum` changed from 10 to 5. Documents outside the new limit are rejected.
  witness:  {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "example"}, "spec": {"size": 6}}
  result:   rejected: spec.size: must be at most 5

1 change: 1 breaking
"#;
    assert_eq!(tightened().keelgen("diff old.yaml new.yaml").exits(1).stdout, expected);
}

#[test]
fn each_format_has_the_finding_and_its_line() {
    let project = tightened();
    let shown = |format: &str| project.keelgen(&format!("diff old.yaml new.yaml --format {format}")).exits(1);
    let report = shown("json").json();
    let finding = &report["findings"][0];
    assert_eq!([&report["version"], &finding["line"], &finding["witness"]["spec"]["size"]], [1, 18, 6]);
    assert_eq!([&finding["old"], &finding["new"]], [&json!({"maximum": 10}), &json!({"maximum": 5})]);
    assert!(shown("github").stdout.starts_with("::error file=new.yaml,line=18,"));
    shown("markdown").prints("### Breaking\n\n- **bound-tightened** `widgets.example.com v1:$.spec.size`");
    shown("junit").prints(r#"tests="2" failures="1""#);
    let result = &shown("sarif").json()["runs"][0]["results"][0];
    assert_eq!([&result["ruleId"], &result["level"]], ["bound-tightened", "error"]);
}

#[test]
fn the_level_decides_the_exit_status() {
    let project = project!();
    project.write("old.yaml", widget("format: int32"));
    let cases = [
        ("format: int32, maximum: 1", [1, 1, 1, 0, 1, 0]),
        ("format: int32, nullable: true", [0, 1, 1, 1, 1, 0]),
        ("format: int64", [0, 0, 1, 1, 1, 0]),
        ("format: int32, description: Big.", [0, 0, 0, 0, 1, 0]),
    ];
    for (size, codes) in cases {
        project.write("new.yaml", widget(size));
        for (level, code) in ["breaking", "behaviour", "rust", "compile", "any", "never"].into_iter().zip(codes) {
            project.keelgen(&format!("diff old.yaml new.yaml --fail-on {level}")).exits(code);
        }
    }
}

#[test]
fn unreadable_input_always_fails() {
    let project = repository();
    project
        .write("broken.yaml", "a: [")
        .write("other.yaml", "a: 1")
        .write("bad.proto", "syntax = 'proto3';\nmessage {");
    project.write("mixed/widget.yaml", widget("maximum: 10")).write("mixed/broken.yaml", "a: [");
    for side in ["broken.yaml", "other.yaml", "bad.proto", "mixed", "missing.yaml", "main:missing", "nobranch:crds"] {
        project.keelgen(&format!("diff {side} crds --fail-on never")).exits(2);
        project.keelgen(&format!("diff crds {side} --fail-on never")).exits(2);
    }
    project.keelgen("diff bad.proto crds").says("bad.proto:2:");
    project.keelgen("diff --base nobranch").exits(2).says("no revision `nobranch`");
    project.keelgen("diff --base main typo").exits(2);
}

#[test]
fn an_allow_file_covers_one_value_and_goes_stale() {
    let project = tightened();
    let draft = project.keelgen("diff old.yaml new.yaml --format allow").stdout;
    let diff = || project.keelgen("diff old.yaml new.yaml --allow allow.yaml");
    project.write("allow.yaml", &draft);
    diff().exits(2).says("needs a reason");
    project.write("allow.yaml", draft.replace("reason: \"\"", "reason: Nobody has more."));
    diff().exits(0).prints("Nobody has more.");
    project.write("new.yaml", widget("maximum: 4"));
    diff().exits(1).says(r#"stale: it allows {"maximum":5}"#);
    project.write("new.yaml", widget("maximum: 10"));
    diff().exits(0).says("stale: it matches no finding");
}

#[test]
fn affected_documents_are_listed() {
    let project = project!();
    project.write("old.yaml", crd("Widget", "size: {type: integer, default: 1}, zone: {type: string}"));
    project.write("new.yaml", widget("default: 2, maximum: 5"));
    let document = |name: &str, spec: &str| {
        format!("---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: {name}}}\nspec: {spec}\n")
    };
    let specs = [
        ("fine", "{size: 3}"),
        ("big", "{size: ${SIZE}}"),
        ("zoned", "{size: 3, zone: a}"),
        ("bare", "{}"),
        ("bad", "1"),
    ];
    project.write("live/all.yaml", specs.map(|(name, spec)| document(name, spec)).concat());
    let ran = project.keelgen("diff old.yaml new.yaml --documents live --var SIZE=7 --format json").exits(1);
    let documents = &ran.json()["documents"];
    let row = |it: &Value| json!([it["name"], it["effects"][0]["fate"], it["effects"][0]["line"]]);
    let affected: Value = documents["hurt"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(affected, json!([["big", "rejected", 10], ["zoned", "dropped", 15], ["bare", "altered", 20]]));
    assert_eq!([&documents["compared"], &documents["invalid"]], [4, 1]);
}

#[test]
fn two_versions_of_one_crd_can_be_compared() {
    let project = project!();
    project.write(
        "both.yaml",
        widget("maximum: 10") + "---\n" + &widget("maximum: 5").replace("name: v1\n", "name: v2\n"),
    );
    let ran = project.keelgen("diff both.yaml --versions v1,v2 --format json").exits(1);
    assert_eq!(ran.findings(), ["bound-tightened v2:$.spec.size"]);
    project.keelgen("diff both.yaml --versions v2,v1").exits(0);
    project.keelgen("diff both.yaml --versions v1,v3").exits(2);
}

#[test]
fn each_side_has_its_own_settings_and_rules() {
    let project = repository();
    let rules =
        |limit| format!("version: 1\nrules: [{{for: [Widget.spec], fields: {{size: {{minimum: {limit}}}}}}}]\n");
    project.write("keelgen.toml", format!("{CONFIG}rules = ['rules.yaml']\n")).write("rules.yaml", rules(1)).commit();
    project.write("rules.yaml", rules(2));
    project.keelgen("diff --base main").exits(1).prints("--> rules.yaml:2:").prints(r#"{"size": 1}"#);

    project.write("rules.yaml", rules(1));
    project.write("keelgen.toml", format!("{CONFIG}rules = ['rules.yaml']\nrename = {{ WidgetSpec = 'Shape' }}\n"));
    let ran = project.keelgen("diff --base main --fail-on rust").exits(1);
    ran.prints("`example::v1::WidgetSpec` is renamed to `example::v1::Shape`");
}

#[test]
fn defaults_and_checks_from_rules_files_are_weighed_too() {
    let status = |[old, new]: [(&str, &str); 2]| {
        let project = project!();
        for (side, (fields, rules)) in [("old", old), ("new", new)] {
            project.write(&format!("{side}/keelgen.toml"), format!("{CONFIG}rules = ['rules.yaml']\n"));
            project.write(&format!("{side}/crds/widget.yaml"), crd("Widget", fields));
            let rules = format!("version: 1\nrules: [{{for: [Widget.spec], fields: {{{rules}}}}}]\n");
            project.write(&format!("{side}/rules.yaml"), rules);
        }
        project.keelgen("diff old/keelgen.toml new/keelgen.toml")
    };
    let (a, always) = ("a: {type: string}", "a: {minLength: 1}");
    let cases = [
        ("{type: integer}", "{defaultExpression: 'int(self.a)'}", 1),
        ("{type: string, maxLength: 3}", "{defaultExpression: self.a}", 1),
        ("{type: string, default: x}", "{minLength: 3}", 1),
        ("{type: string, minLength: 3}", "{default: x}", 1),
        ("{type: object, default: {}, properties: {x: {type: string}}}", "{required: [x]}", 1),
        ("{type: string}", "{defaultExpression: \"self.a + '-b'\"}", 0),
        ("{type: string, minLength: 3}", "{default: xyz}", 0),
    ];
    for (schema, rules, expected) in cases {
        let ran =
            status([(a, always), (&format!("{a}, b: {schema}"), &format!("{always}, b: {rules}"))]).exits(expected);
        assert_eq!(ran.stdout.contains("new-default-refused"), expected == 1, "{}", ran.stdout);
    }
    let rules = "b: {defaultExpression: 'string(self.a)'}";
    let [old, new] = [", format: duration", ""].map(|it| format!("a: {{type: string{it}}}, b: {{type: string}}"));
    status([(&old, rules), (&new, rules)]).exits(1).prints("cel-rule-meaning-changed");
}

#[test]
fn a_branch_behind_its_base_has_no_findings() {
    let project = repository();
    project.git("branch topic");
    project.write("crds/widget.yaml", widget("maximum: 99")).commit();
    project.git("checkout -q topic");
    assert_eq!(project.keelgen("diff --base main").exits(0).stdout, "no changes\n");
    project.keelgen("diff main:crds crds").exits(1);
    project.keelgen("diff main topic").exits(1);
}

#[test]
fn crds_schemas_and_protobuf_are_in_one_report() {
    let project = repository();
    let proto =
        |body: &str| format!("syntax = 'proto3'; package a.v1; import 'a/v1/base.proto'; message M {{ {body} }}");
    project.write("proto/a/v1/base.proto", "syntax = 'proto3'; package a.v1; message Base {}");
    project.write("proto/a/v1/m.proto", proto("Base base = 1;")).write("crds/name.json", r#"{"type": "string"}"#);
    project.write(
        "keelgen.toml",
        format!("{CONFIG}[[crate]]\nout = 'messages'\nschemas = ['proto/a/v1']\ninclude = ['proto']\n"),
    );
    let added = project.keelgen("diff --base main --format json").exits(0).findings();
    assert_eq!(added, ["proto-definition-added a.v1.Base", "proto-definition-added a.v1.M", "version-added $"]);
    project.commit();

    project.write("proto/a/v1/m.proto", proto("")).write("crds/name.json", r#"{"type": "integer"}"#);
    std::fs::remove_file(project.path("crds/widget.yaml")).unwrap();
    let expected = ["proto-field-removed a.v1.M.base", "type-changed $", "version-removed v1"];
    assert_eq!(project.keelgen("diff --base main --format json").exits(1).findings(), expected);
    assert_eq!(project.keelgen("diff --base main crds proto --format json").exits(1).findings(), expected);
}

#[test]
fn a_base_without_keelgen_toml_uses_the_current_schema_paths() {
    let project = repository();
    project.git("rm -q keelgen.toml");
    project.commit();
    project.write("keelgen.toml", CONFIG).write("crds/widget.yaml", widget("maximum: 5"));
    project.keelgen("diff --base main").exits(1).says("there is no keelgen.toml");
}

#[test]
fn a_shallow_clone_is_explained() {
    let origin = repository();
    origin.git("checkout -q -b topic");
    origin.write("crds/widget.yaml", widget("maximum: 5")).commit();
    let clone = project!();
    clone.git(&format!("clone -q --depth 1 --no-single-branch file://{} .", origin.path("").display()));
    clone.keelgen("diff --base origin/main").exits(2).says("fetch-depth: 0");
}

#[test]
fn explain_describes_classes_and_fields() {
    let project = project!();
    project.keelgen("explain default-added").exits(0).prints("altered: spec.size: was absent, is now 1");
    project.keelgen("explain default-addded").exits(2).says("did you mean `default-added`");

    let built_in = project.keelgen("explain kubeadmconfig.spec.files[].encoding --api-version v1beta1").exits(0);
    built_in.prints("bootstrap.cluster.x-k8s.io/v1beta1").prints("gzip+base64");
    project.write(
        "widget.yaml",
        widget("default: 3, maximum: 5, description: How big., x-kubernetes-validations: [{rule: self != 4}]"),
    );
    let expected = "Widget.spec.size (example.com/v1)\n\n  type:    integer\n  default: 3\n  rule:    maximum: 5\n  rule:    self != 4\n\n  How big.\n";
    assert_eq!(project.keelgen("explain Widget.spec.size --schema widget.yaml").exits(0).stdout, expected);
    project.keelgen("explain Widget.spec.sise --schema widget.yaml").exits(2).says("did you mean `size`");
}
