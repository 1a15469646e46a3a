//! A standalone JSON Schema means what its draft says. `cargo xtask conformance` runs the JSON Schema Test Suite too.

use keelgen_tests::{Project, crd, project};

const DRAFT_7: &str = "$schema: 'http://json-schema.org/draft-07/schema#'";

/// Each document is given with the exit status that it must get.
#[track_caller]
fn judges(schema: &str, cases: &[(&str, i32)]) -> Project {
    let project = project!();
    project.write("schema.yaml", format!("---\n{schema}"));
    for (document, status) in cases {
        project.write("a.yaml", document).keelgen("validate a.yaml --schema schema.yaml").exits(*status);
    }
    project
}

#[test]
fn keywords_that_crds_lack_are_enforced() {
    judges("{type: object, if: {required: [a]}, then: {required: [b]}}", &[("{a: 1, b: 1}", 0), ("a: 1", 1)]);
    judges("{type: array, not: {contains: {const: root}}}", &[("[web]", 0), ("[root]", 1)]);
    judges("{type: array, prefixItems: [{type: string}], items: {type: integer}}", &[("[a, 1]", 0), ("[0, 1]", 1)]);
    judges("{type: string, pattern: '^(?!kube-)'}", &[("shop", 0), ("kube-system", 1)]);
    judges("{type: object, propertyNames: {maxLength: 1}}", &[("a: 1", 0), ("ab: 1", 1)]);
    judges("{type: string, enum: []}", &[("a", 1)]);
}

#[test]
fn a_closed_object_sees_what_its_draft_says() {
    let parts = "allOf: [{properties: {a: {}}, additionalProperties: false}, {properties: {b: {}}}]";
    judges(&format!("{{type: object, {parts}}}"), &[("a: 1", 0), ("b: 1", 1)]);
    let branches = "oneOf: [{properties: {a: {}}, required: [a]}, {properties: {b: {}}, required: [b]}]";
    judges(&format!("{{type: object, unevaluatedProperties: false, {branches}}}"), &[("b: 1", 0), ("{b: 1, c: 1}", 1)]);
}

#[test]
fn a_default_changes_no_verdict() {
    judges("{type: object, required: [a], properties: {a: {default: 1}}}", &[("a: 2", 0), ("b: 1", 1)]);
    let project = judges("{properties: {a: {default: 1}}, oneOf: [{required: [a]}, {required: [b]}]}", &[("b: 1", 0)]);
    assert!(!project.keelgen("validate a.yaml --schema schema.yaml --print").stdout.contains("a:"));

    project.write("old.yaml", "{type: object, properties: {a: {default: 1}}}");
    project.write("new.yaml", "{type: object, properties: {a: {default: 1}}, required: [a]}");
    project.keelgen("diff old.yaml new.yaml").exits(1).prints("required-added");
}

#[test]
fn the_draft_decides_about_siblings_and_formats() {
    let sibling = "properties: {a: {$ref: '#/definitions/a', maxLength: 1}}, definitions: {a: {type: string}}";
    judges(&format!("{{{DRAFT_7}, type: object, {sibling}}}"), &[("a: long", 0), ("a: 1", 1)]);
    judges(&format!("{{type: object, {sibling}}}"), &[("a: long", 1)]);
    judges(&format!("{{{DRAFT_7}, type: string, format: ipv4}}"), &[("10.0.0.1", 0), ("ten", 1)]);
    judges("{type: string, format: duration}", &[("P1Y", 0)]);
}

#[test]
fn documents_are_plain_yaml_1_2() {
    let schema = "{type: object, required: [on], properties: {on: {enum: [yes, 10, 18446744073709551615]}}}";
    let good =
        [("on: yes", 0), ("on: 010", 0), ("on: 18446744073709551615", 0), ("{kind: List, items: [1], on: 10}", 0)];
    judges(schema, &good);
    let project = judges(schema, &[("null", 1), ("on: 18446744073709551614", 1), ("a: 1\non: no", 1)]);
    project.keelgen("validate a.yaml --schema schema.yaml").points_at("a.yaml", [2]);

    // Objects that have a CRD are still read as kubectl reads them.
    let object = "{apiVersion: example.com/v1, kind: Lamp, metadata: {name: a}, spec: {lit: yes}}";
    project.write("crd.yaml", crd("Lamp", "lit: {type: boolean}"));
    project.write("a.yaml", format!("on: yes\n---\n{{apiVersion: v1, kind: List, items: [{object}]}}"));
    project.keelgen("validate a.yaml --schema schema.yaml --schema crd.yaml").exits(0).says("2 valid");
}

#[test]
fn references_resolve_among_the_files_given() {
    let embedded = "{$ref: 'https://example.com/a', $defs: {a: {$id: 'https://example.com/a', type: string}}}";
    judges(embedded, &[("a", 0), ("1", 1)]);
    let project = judges("{$ref: 'https://example.com/b#name'}", &[("a", 2)]);
    project.write("parts/b.yaml", "{$id: 'https://example.com/b', $defs: {b: {$anchor: name, type: integer}}}");
    project.keelgen("validate a.yaml --schema schema.yaml --schema parts").exits(1).says("must be an integer");
}

#[test]
fn what_cannot_be_enforced_is_refused() {
    let refused = [
        ("type: object\n$schema: http://json-schema.org/draft-03/schema#", "none of the drafts"),
        ("type: object\nminContains: many", "not valid in its draft"),
        ("type: string\npattern: '(?<'", "schema"),
    ];
    for (schema, message) in refused {
        judges(schema, &[("a", 2)]).keelgen("generate schema.yaml --out out").exits(2).says(message);
    }
    let project = judges(r"{type: string, pattern: '^(?=a)(a|aa)+\1$'}", &[(&format!("{}b", "a".repeat(80)), 1)]);
    project.keelgen("validate a.yaml --schema schema.yaml").says("more than the limit of 1000000 steps");
}

#[test]
fn extensions_of_kubernetes_and_rules_files_still_apply() {
    let list = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, nullable: true}}";
    judges(list, &[("[{a: 1}, {a: 2}, null]", 0), ("[{a: 1}, {a: 1, b: 2}]", 1)]);

    let schema = "{type: object, additionalProperties: false, required: [size],
                   properties: {size: {type: integer}, token: {enum: [1, 2]}}}";
    let project = judges(schema, &[("{token: hunter2, sizes: 1}", 1)]);
    project.write(
        "rules.yaml",
        "version: 1\nrules: [{for: [schema], fields: {size: {default: 1}, token: {secret: true}}}]",
    );
    let said = project.keelgen("validate a.yaml --schema schema.yaml --rules rules.yaml").exits(1);
    assert!(!said.says("did you mean `size`?").stderr.contains("hunter2"));
    project.write("a.yaml", "other: 1");
    project.keelgen("validate a.yaml --schema schema.yaml --rules rules.yaml --unknown-fields warn").exits(0);
}

#[test]
fn recursive_alternatives_take_bounded_work() {
    let branch = |key: &str| format!("{{required: [{key}], properties: {{next: {{$ref: '#'}}}}}}");
    let chain = |last: &str| format!("{}{last}{}", "{a: 1, b: 1, next: ".repeat(50), "}".repeat(50));
    let schema = format!("{{type: object, anyOf: [{}, {}]}}", branch("a"), branch("b"));
    let project = judges(&schema, &[(&chain("{a: 1}"), 0), (&chain("1"), 1)]);
    project.keelgen("validate a.yaml --schema schema.yaml").says("more steps than the limit");
}

#[test]
fn common_liberties_are_accepted() {
    let schema = r"{type: object, required: [], examples: x, properties: {a: {$ref: '#/$defs/List<A b>'}},
                    $defs: {List<A b>: {type: string, default: a, pattern: '^[\w-.]+\${.*}$'}}}";
    judges(schema, &[("a: a-b${c}", 0), ("a: a b", 1)]);
    let project = judges("type: object", &[("on: 1\nyes: 2\nb: [", 1)]);
    project.keelgen("validate a.yaml --schema schema.yaml").says("invalid YAML");
}

#[test]
fn a_change_that_only_the_draft_can_judge_is_breaking() {
    let closed = "type: object, additionalProperties: false, patternProperties: {'^x-': {}}";
    let condition = "type: object, if: {$ref: '#/$defs/a'}, then: false";
    let pairs = [
        (format!("{{{closed}, properties: {{a: {{type: string}}}}}}"), format!("{{{closed}}}")),
        (
            format!("{{{condition}, $defs: {{a: {{minProperties: 2}}}}}}"),
            format!("{{{condition}, $defs: {{a: {{}}}}}}"),
        ),
        ("{type: string, format: uri}".to_owned(), format!("{{{DRAFT_7}, type: string, format: uri}}")),
        ("{anyOf: [{}, {type: 'null'}]}".to_owned(), "{oneOf: [{}, {type: 'null'}]}".to_owned()),
    ];
    for (old, new) in pairs {
        project!().write("old.yaml", old).write("new.yaml", new).keelgen("diff old.yaml new.yaml").exits(1);
    }
}
