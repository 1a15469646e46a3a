//! Tests `keelgen diff` with protobuf rules files, and with documents that are protobuf messages.

use keelgen_tests::{Project, project};
use serde_json::{Value, json};

const PROTO: &str = "syntax = 'proto3';
package shop;
message Order { Customer customer = 1; int32 unit_count = 2; string currency = 3; string card_pin = 4; }
message Customer { string name = 1; }";

const SETTINGS: &str = "[[crate]]\nout = 'api'\nschemas = ['a.proto']\nrules = ['rules.yaml']\n";

const RULES: &str = "version: 1
rules:
  - for: [shop.Order]
    fields:
      .: {required: [customer]}
      unit_count: {maximum: 10}
      currency: {default: EUR}
      card_pin: {secret: true, default: '0000'}
  - for: [shop.Customer]
    fields:
      .: {required: [name]}
";

/// Two projects, the second with `from` changed to `to` in its files.
fn sides(from: &str, to: &str) -> Project {
    let project = project!();
    for (side, to) in [("old", from), ("new", to)] {
        for (name, text) in [("keelgen.toml", SETTINGS), ("a.proto", PROTO), ("rules.yaml", RULES)] {
            project.write(&format!("{side}/{name}"), text.replace(from, to));
        }
    }
    project
}

#[test]
fn a_changed_rule_is_one_finding_with_a_witness_if_it_breaks() {
    let rule = "{maximum: 10, x-kubernetes-validations: [{rule: self != 7}]}";
    let cases = [
        ("maximum: 10", "maximum: 5", "bound-tightened shop.Order.unit_count", json!(6)),
        ("{maximum: 10}", rule, "cel-rule-added shop.Order.unit_count", json!(7)),
        ("[customer]", "[customer, unit_count]", "required-added shop.Order.unit_count", Value::Null),
        ("EUR", "USD", "default-changed shop.Order.currency", Value::Null),
        ("[name]}", "[name]}\n      name: {maxLength: 3}", "bound-tightened shop.Customer.name", Value::Null),
        ("maximum: 10", "maximum: 11", "bound-relaxed shop.Order.unit_count", Value::Null),
        ("name = 1;", "name = 1; bool is_new = 2;", "proto-field-added shop.Customer.is_new", Value::Null),
    ];
    for (index, (from, to, expected, unit_count)) in cases.into_iter().enumerate() {
        let is_breaking = index < 5;
        let ran = sides(from, to).keelgen("diff old new --format json").exits(is_breaking.into());
        assert_eq!(ran.findings(), [expected]);
        let finding = &ran.json()["findings"][0];
        assert_eq!(finding["witness"].is_object(), is_breaking, "{finding}");
        assert_eq!(finding["witness"]["unit_count"], unit_count, "{finding}");
        assert!(!is_breaking || finding["file"].as_str().is_some_and(|it| it.ends_with("new/rules.yaml")), "{finding}");
    }
}

#[test]
fn documents_may_be_messages() {
    let assert_affected = |from, to, expected: &str| {
        let project = sides(from, to);
        project.write("orders/a.yaml", "customer: {name: a}\nunitCount: 7\n---\nunitCount: many\n");
        let report = project.keelgen("diff old new --documents orders").exits(1).stdout;
        let (_, documents) = report.split_once("affected document: shop.Order\n").unwrap_or_else(|| panic!("{report}"));
        assert!(
            documents.contains(expected) && documents.contains("1 of 1 document affected, 1 already invalid"),
            "{report}"
        );
    };
    assert_affected("maximum: 10", "maximum: 5", "a.yaml:2:1: rejected: unitCount: must be at most 5");
    assert_affected("unit_count", "units", "rejected: unitCount: unknown field");
    assert_affected("EUR", "USD", r#"altered: currency: was "EUR", is now "USD""#);
    assert_affected("0000", "1111", "altered: cardPin: was a secret value, is now a secret value");
    assert_affected("Order", "Purchase", "`shop.Order` was removed");

    let project = sides("maximum: 10", "maximum: 11");
    project.write("a.json", r#"{"customer": {"name": "a"}}"#).write("b.yaml", "{apiVersion: v1, kind: Pod}");
    project.keelgen("diff old new --documents a.json").exits(0);
    project.keelgen("diff old new --documents b.yaml").exits(2).says("none of the documents");
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let project = sides("EUR", "EUR");
    project.git("init -q");
    let report = project.keelgen("diff --base HEAD --config new/keelgen.toml").exits(0).stdout;
    assert!(report.ends_with("2 changes: 0 breaking\n"), "{report}");
}

#[test]
fn only_the_first_breaks_of_a_message_get_a_witness() {
    let project = project!();
    for (side, kind) in [("old", "string"), ("new", "int32")] {
        let fields: String = (1..=201).map(|number| format!("{kind} field{number} = {number};")).collect();
        project.write(&format!("{side}.proto"), format!("syntax = 'proto3'; message M {{ {fields} }}"));
    }
    let report = project.keelgen("diff old.proto new.proto --format json").exits(1).json();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.iter().filter(|it| it["breaking"] == true).count(), 201);
    assert_eq!(findings.iter().filter(|it| !it["witness"].is_null()).count(), 200);
}
