//! Tests protovalidate's options through the commands.

use keelgen_tests::{Project, project};
use serde_json::Value;

/// A project with protovalidate's definitions in deps/, and `body` from line 3 of a.proto.
fn with(body: &str) -> Project {
    let project = project!();
    project.copy_as("tests/fixtures/proto/checked/buf", "deps/buf").write("a.proto", file(body));
    project
}

fn file(body: &str) -> String {
    let body = body.replace("FIELD", "(buf.validate.field)").replace("MESSAGE", "option (buf.validate.message)");
    format!(
        "syntax = 'proto3'; import 'buf/validate/validate.proto';\nimport 'google/protobuf/timestamp.proto';\n{body}"
    )
}

#[test]
fn violations_are_shown_at_their_lines_and_add_to_those_of_a_rules_file() {
    let project =
        with("message A { string user_name = 1 [FIELD.string.min_len = 3]; string unit = 2 [FIELD.required = true]; }");
    project.write("a.yaml", "# One.\nuserName: AB\n");
    project.write(
        "rules.yaml",
        "version: 1\nrules: [{for: [A], fields: {user_name: {pattern: '^[a-z]*$'}, unit: {default: m}}}]",
    );
    let command = "validate a.yaml --schema a.proto -I deps --rules rules.yaml";
    let ran = project
        .keelgen(command)
        .exits(1)
        .says("userName: must be at least 3 characters [string.min_len]")
        .says("a.yaml:2:");
    assert!(ran.stderr.contains("^[a-z]*$") && !ran.stderr.contains("is required"), "{}", ran.stderr);
    project
        .keelgen(&format!("{command} --schema-only"))
        .exits(1)
        .says("string.min_len")
        .says("unit: value is required");
}

#[test]
fn a_computed_message_does_not_reveal_a_secret() {
    let project = with("message A { string key = 1 [FIELD.cel_expression = '\"bad: \" + this']; }");
    project
        .write("a.yaml", "key: hunter2")
        .write("rules.yaml", "version: 1\nrules: [{for: [A], fields: {key: {secret: true}}}]");
    let ran = project.keelgen("validate a.yaml --schema a.proto -I deps --rules rules.yaml --format json").exits(1);
    assert!(ran.stdout.contains("it is secret") && !ran.stdout.contains("hunter2"), "{}", ran.stdout);
}

#[test]
fn the_time_can_be_given() {
    let project = with("message A { google.protobuf.Timestamp at = 1 [FIELD.timestamp.lt_now = true]; }");
    project.write("a.yaml", "at: '2000-01-01T00:00:00Z'").keelgen("validate a.yaml --schema a.proto -I deps").exits(0);
    project
        .keelgen("validate a.yaml --schema a.proto -I deps --now 1999-01-01T00:00:00Z")
        .exits(1)
        .says("less than now");
}

#[test]
fn a_broken_rule_is_an_error_only_where_its_message_is_used() {
    let cases = [
        ("int32 a = 1 [FIELD.string.min_len = 1];", "`string` rules do not fit this type, which takes `int32` rules"),
        ("string a = 1 [FIELD.string.pattern = '('];", "invalid pattern"),
        ("string a = 1 [FIELD.cel_expression = 'this.isURL()'];", "unknown function `isURL`"),
        ("string a = 1 [FIELD.cel_expression = 'size(this)'];", "must give a bool or a string"),
        ("MESSAGE.cel_expression = 'this.nmae == 1'; int32 name = 1;", "did you mean `name`?"),
        ("MESSAGE.oneof = {fields: ['a']};", "names `a`, which is not a field"),
    ];
    for (broken, cause) in cases {
        let project =
            with(&format!("message Good {{}}\nmessage Holder {{ Bad bad = 1; }}\nmessage Bad {{\n{broken} }}"));
        project.write("empty.json", "{}").write("bad.json", r#"{"@type": "Bad"}"#);
        for command in ["generate a.proto -I deps --out api", "validate empty.json --schema a.proto -I deps"] {
            project.keelgen(command).exits(2).says("a.proto:6:").says(cause);
            project.keelgen(&format!("{command} --message Holder")).exits(2).says(cause);
            project.keelgen(&format!("{command} --message Good")).exits(0);
        }
        project
            .keelgen("validate bad.json --schema a.proto -I deps --message Good")
            .exits(1)
            .says("can't be validated");
    }
}

#[test]
fn a_missing_definition_says_how_to_get_it() {
    with("").keelgen("generate a.proto --out api").exits(2).says("a.proto:1:").says("buf export");
}

#[test]
fn the_options_of_protoc_gen_validate_are_refused_unless_they_are_ignored() {
    let options = "syntax = 'proto2'; package validate; import 'google/protobuf/descriptor.proto';\n\
        message Rules { optional int32 least = 1; } extend google.protobuf.FieldOptions { optional Rules rules = 1071; }";
    let file = |least| {
        format!(
            "syntax = 'proto3'; import 'validate/validate.proto';\nmessage A {{ int32 a = 1 [(validate.rules).least = {least}]; }}"
        )
    };
    let project = project!();
    project
        .write("validate/validate.proto", options)
        .write("a.proto", file(1))
        .write("b.proto", file(2))
        .write("a.json", "{}");
    for command in ["generate a.proto --out api", "validate a.json --schema a.proto"] {
        project
            .keelgen(command)
            .exits(2)
            .says("a.proto:2:")
            .says("(validate.rules) of `a`")
            .says("--ignore-validate-rules");
        project.keelgen(&format!("{command} --ignore-validate-rules")).exits(0);
    }
    project.keelgen("diff a.proto a.proto").exits(0);
    assert!(project.keelgen("diff a.proto b.proto").exits(1).stdout.contains("protoc-gen-validate's options changed"));
}

#[test]
fn explain_and_rustdoc_show_the_rules() {
    let project = with(
        "message A { repeated string tags = 1 [FIELD.repeated = {unique: true, items: {string: {max_len: 8}}}]; }",
    );
    let expected = "Rule `string.max_len` of each element: must be at most 8 characters.";
    assert!(project.keelgen("explain A.tags --schema a.proto -I deps").exits(0).stdout.contains(expected));
    project.keelgen("generate a.proto -I deps --out api").exits(0);
    assert!(project.read("api/src/protobuf/mod.rs").contains(expected));
    assert!(!project.path("api/src/protobuf/buf").exists());
}

#[test]
fn diff_compares_the_rules_and_gives_witnesses() {
    let field = |rules: &str| format!("string a = 1 [{rules}];");
    let number = |rules: &str| format!("int32 a = 1 [FIELD.int32 = {{{rules}}}];");
    let (short, long) = (field("FIELD.string.min_len = 2"), field("FIELD.string.min_len = 5"));
    let cases = [
        (short.clone(), long.clone(), "cel-rule-changed"),
        (long.clone(), short.clone(), "bound-relaxed"),
        (long.clone(), field("deprecated = true"), "cel-rule-removed"),
        (short.clone(), field("FIELD.string = {min_len: 2, pattern: '^a'}"), "cel-rule-added"),
        (field("FIELD.string = {in: ['a', 'b']}"), field("FIELD.string = {in: ['a']}"), "cel-rule-changed"),
        (field("FIELD.string = {in: ['a']}"), field("FIELD.string = {in: ['a', 'b']}"), "bound-relaxed"),
        (field("FIELD = {ignore: IGNORE_IF_ZERO_VALUE, string: {min_len: 2}}"), short.clone(), "cel-rule-changed"),
        (field("deprecated = true"), field("FIELD.required = true"), "required-added"),
        (number("gte: 1, lte: 9"), number("gte: 1, lt: 9"), "cel-rule-changed"),
        (number("gte: 1, lt: 9"), number("gte: 0, lte: 9"), "bound-relaxed"),
        (number("gt: 9, lt: 1"), number("gt: 10, lt: 1"), "cel-rule-changed"),
        (String::new(), short.clone(), "proto-field-added required-added"),
        (String::new(), field("FIELD.string.max_len = 2"), "proto-field-added"),
        (
            "int32 a = 1; int32 b = 2;".into(),
            "int32 a = 1; int32 b = 2; MESSAGE.cel_expression = 'this.a <= this.b';".into(),
            "cel-rule-added",
        ),
        (
            "int32 a = 1; int32 b = 2;".into(),
            "int32 a = 1; int32 b = 2; MESSAGE.oneof = {fields: ['a', 'b']};".into(),
            "cel-rule-added",
        ),
        ("repeated Part a = 1 [FIELD.ignore = IGNORE_ALWAYS];".into(), "repeated Part a = 1;".into(), "cel-rule-added"),
        (
            "map<string, int32> a = 1;".into(),
            "map<string, int32> a = 1 [FIELD.map.values.int32.lt = 7];".into(),
            "cel-rule-added",
        ),
    ];
    let others = "string mail = 8 [FIELD.string.email = true]; Part part = 9 [FIELD.required = true];";
    let message = |own: &str| {
        format!("message Part {{ string id = 1 [FIELD.string.uuid = true]; }} message A {{ {own} {others} }}")
    };
    for (old, new, classes) in cases {
        let project = with(&message(&old));
        project.write("b.proto", file(&message(&new)));
        let report: Value =
            serde_json::from_str(&project.keelgen("diff a.proto b.proto -I deps --format json").stdout).unwrap();
        let findings = report["findings"].as_array().unwrap();
        let mut found: Vec<_> = findings.iter().filter_map(|it| it["class"].as_str()).collect();
        found.sort_unstable();
        assert_eq!(found.join(" "), classes, "{old} to {new}");
        for finding in findings.iter().filter(|it| it["breaking"] == true) {
            project.write("witness.json", finding["witness"].to_string());
            project.keelgen("validate witness.json --schema a.proto -I deps --message A").exits(0);
            project.keelgen("validate witness.json --schema b.proto -I deps --message A").exits(1);
        }
    }
}
