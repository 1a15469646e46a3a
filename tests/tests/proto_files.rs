//! Tests the diagnostics for .proto files and for documents validated against them.

use keelgen_tests::{Project, Ran, project, utf16};

const HEAD: &str = "syntax = \"proto3\";\npackage shop.v1;\n";

/// Writes a.proto, and generates a crate from it.
fn generate(project: &Project, text: impl AsRef<[u8]>) -> Ran {
    project.write("a.proto", text).keelgen("generate a.proto --out api")
}

#[test]
fn errors_are_shown_at_their_lines() {
    let cases = [
        ("message A {\n  string name = ;\n}", "a.proto:4:17", "expected"),
        ("import \"gone.proto\";", "a.proto:3:1", "import 'gone.proto' not found"),
        ("message A {\n  Missing it = 1;\n}", "a.proto:4:3", "Missing"),
        ("message AB {}\nmessage Ab {}", "a.proto:4:9", "would both be `shop::v1::Ab` in Rust"),
        (&"message A {".repeat(10_000), "a.proto:3:", "nest more than"),
    ];
    for (body, place, cause) in cases {
        let project = project!();
        generate(&project, format!("{HEAD}{body}\n")).exits(2).says(place).says(cause);
        assert!(!project.path("api").exists());
    }
}

#[test]
fn windows_encodings_are_read_and_bare_carriage_returns_are_rejected() {
    let (project, text) = (project!(), format!("{HEAD}// Café.\n// Two.\nmessage A {{}}"));
    generate(&project, &text).exits(0);
    let windows = text.replace('\n', "\r\n");
    for saved in [utf16(&windows), format!("\u{feff}{windows}").into_bytes()] {
        project.write("a.proto", saved).keelgen("generate a.proto --out api --check").exits(0);
    }
    generate(&project, text.replace('\n', "\r")).exits(2).says("carriage return");
    generate(&project, "").exits(0).says("declare no message");
}

#[test]
fn errors_in_an_edition_file_are_shown_at_their_lines() {
    let cases = [
        ("message A { reserved a, b; string c = ; }", "a.proto:2:39", "expected"),
        ("message A { Missing it = 1; }", "a.proto:2:13", "Missing"),
        ("import 'gone.proto';", "a.proto:2:9", "not found"),
        ("message A { optional bool a = 1; }", "a.proto:2:13", "editions have no label `optional`"),
        ("message A { required bool a = 1; }", "a.proto:2:13", "not allowed in editions"),
        ("option features.field_presence = MAYBE;", "a.proto:2:1", "must be one of EXPLICIT, IMPLICIT"),
        ("message A { repeated bool a = 1 [packed = true]; }", "a.proto:2:34", "edition 2023 has no `packed`"),
        ("enum E { ONE = 1; }", "a.proto:2:1", "the first value of an open enum must be 0"),
    ];
    for (body, place, cause) in cases {
        generate(&project!(), format!("edition='2023';\n{body}")).exits(2).says(place).says(cause);
    }
    generate(&project!(), "// New.\nedition = \"2024\";\n")
        .exits(2)
        .says("a.proto:2:11")
        .says("this is edition \"2024\"");
    let go = "import 'google/protobuf/go_features.proto'; option features.(pb.go).api_level = API_OPAQUE;";
    generate(&project!(), format!("edition = '2023'; {go} message A {{}}")).exits(0);
}

#[test]
fn fields_whose_methods_would_clash_are_refused() {
    for fields in [
        "E mode = 1; optional bool set_mode = 2;",
        "repeated E a = 1; E push_a = 2;",
        "map<bool, E> a = 1; E get_a = 2;",
    ] {
        let text = format!("{HEAD}enum E {{ Z = 0; }} message A {{ {fields} }}");
        generate(&project!(), text).exits(2).says("would both have a method");
    }
}

#[test]
fn a_vendored_descriptor_file_may_be_newer_than_the_parser() {
    let project = project!();
    let newer = "syntax = \"proto2\";\nmessage Set { extensions 536000000 [declaration = { number: 536000000 }]; }";
    project.write("google/protobuf/descriptor.proto", newer);
    project.write("a.proto", format!("{HEAD}import \"google/protobuf/descriptor.proto\";\nmessage A {{}}"));
    project.keelgen("generate . -I . --out api").exits(0);
}

#[test]
fn a_service_is_skipped_with_a_note() {
    generate(&project!(), format!("{HEAD}message A {{}} service Shop {{}}"))
        .exits(0)
        .says("the service `Shop` is skipped");
}

#[test]
fn field_behavior_makes_a_field_required() {
    let project = project!();
    let options = "syntax = \"proto3\";\npackage google.api;\nimport \"google/protobuf/descriptor.proto\";\n\
        enum FieldBehavior { UNSPECIFIED = 0; OPTIONAL = 1; REQUIRED = 2; }\n\
        extend google.protobuf.FieldOptions { repeated FieldBehavior field_behavior = 1052; }";
    let body = "import \"google/api/field_behavior.proto\";\nmessage Order { repeated Item line_items = 1; }\n\
        message Item { string sku = 1 [(google.api.field_behavior) = REQUIRED]; int32 unit_count = 2; }";
    project.write("google/api/field_behavior.proto", options).write("shop/v1/order.proto", format!("{HEAD}{body}"));
    project.write("order.yaml", "lineItems:\n  - sku: a\n    unitCount: many\n  - unitCount: 1\n");
    let ran = project.keelgen("validate order.yaml --schema shop/v1/order.proto").exits(1);
    ran.says("lineItems[0].unitCount: must be an integer").says("order.yaml:3:").says("lineItems[1].sku: is required");
}

#[test]
fn output_does_not_depend_on_how_the_files_are_named() {
    let project = project!();
    project.copy("proto");
    project.keelgen("generate proto --out api").exits(0);
    project.keelgen("generate ./proto/aksnodeconfig/v1 -I proto --out api --check").exits(0);
    project.keelgen("generate proto/aksnodeconfig/v1/config.proto --out api --check").exits(0);
}

#[test]
fn a_rule_that_cannot_work_is_an_error() {
    let cases = [
        ("every.v1.Nothing", "type: {minLength: 1}", "`every.v1.Nothing` matches nothing"),
        ("every.v1.Everything", "oneString: {minLength: 1}", "did you mean `one_string`?"),
        ("every.v1.Everything", "colour: {default: RED}", "not one of the enum's values"),
        ("every.v1.Everything", "word: {default: a}", "a field of a oneof can't have a default"),
        ("every.v1.Everything", "one_uint32: {default: -1}", "not a value of the field's type"),
        ("every.v1.Everything", "inner: {default: {size: HUGE}}", "not a value of the field's type"),
        ("every.v1.Everything", "again: {default: {}}", "gets the same default again without end"),
        (
            "every.v1.Everything",
            "by_bool: {defaultExpression: 'root.by_bool'}",
            "gets the same default again without end",
        ),
        ("every.legacy.Legacy", "name: {default: a}", "`required` in its .proto file can't have a default"),
    ];
    for (target, field, cause) in cases {
        let project = project!();
        project.copy("tests/fixtures/proto/every");
        project.write("rules.yaml", format!("version: 1\nrules:\n  - for: [{target}]\n    fields: {{{field}}}\n"));
        project.keelgen("generate tests --rules rules.yaml --out api").exits(2).says(cause).says("rules.yaml:");
    }
}

#[test]
fn input_that_would_overflow_the_stack_or_hang_is_rejected() {
    let chain = |count, fields: &str| {
        let link = |at: usize| format!("message M{at} {{ {} }}\n", fields.replace("NEXT", &format!("M{}", at + 1)));
        (0..count).map(link).collect::<String>() + &format!("message M{count} {{}}")
    };
    let cases = [
        (format!("option (a){} = 1;", ".a".repeat(50_000)), "more than 64 parts"),
        (format!("option (a) = {{ # \"\n{}", "a {".repeat(50_000)), "nest more than 64 deep"),
        (chain(101, "NEXT a = 1;"), "one `shop.v1.M0` would hold messages more than 100 deep"),
        (chain(40, "NEXT a = 1; NEXT b = 2;"), "or more than 100000 of them"),
        ("message A { = }\n".repeat(150), "a.proto has 50 more errors"),
        ("import 'f0.proto';".to_owned(), "imports are nested more than 100 files deep"),
        (" ".repeat(32 << 20), "larger than the limit of 32 MiB"),
    ];
    let project = project!();
    for at in 0..101 {
        project.write(&format!("f{at}.proto"), format!("{HEAD}import 'f{}.proto';", at + 1));
    }
    for (body, cause) in cases {
        generate(&project, format!("{HEAD}{body}")).exits(2).says(cause);
    }
}

#[test]
fn a_setting_that_cannot_apply_is_a_warning_at_its_line() {
    let project = project!();
    let settings = "all-optional = true\nkubernetes-types = true\nkube-version = '4'\n\
        rename = { Order = 'Sale' }\nreplace = { 'v1::Item' = 'u8' }\nderive = { Item = ['PartialOrd'] }\n";
    let config = format!("[[crate]]\nout = 'api'\nschemas = ['a.proto']\n{settings}");
    project.write("a.proto", format!("{HEAD}message Order {{}}\nmessage Item {{}}")).write("keelgen.toml", &config);
    let ran = project.keelgen("generate").exits(0).points_at("keelgen.toml", 4..9);
    assert_eq!(ran.stderr.matches("warning").count(), 5, "{}", ran.stderr);
    project.write("keelgen.toml", config.replace("{ Item", "{ Iten"));
    project.keelgen("generate").exits(2).says("did you mean `Item`?");
}

#[test]
fn no_break_spaces_are_reported_once() {
    let text = "syntax = \"proto3\";\nmessage A {\n\u{a0}\u{a0}bool a = 1;\n\u{a0}\u{a0}bool b = 2;\n}\n";
    let ran = generate(&project!(), text).exits(2).says("a no-break space").says("a.proto:3:1");
    assert_eq!(ran.stderr.matches("error").count(), 1, "{}", ran.stderr);
}
