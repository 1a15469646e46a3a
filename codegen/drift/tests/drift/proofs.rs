//! Evidence overrules the class of a change. The cases are in ../proofs.yaml.

use keelgen_drift::{Class, Finding};
use keelgen_support::document::Source;
use serde_json::{Value, json};

fn yaml(text: &str) -> Value {
    Source::new("proofs.yaml", format!("---\n{text}")).documents().next().unwrap().unwrap().value
}

fn changed(schema: &Value, edit: &Value) -> Value {
    let mut keys = schema.as_object().unwrap().clone();
    keys.extend(edit.as_object().unwrap().clone());
    keys.retain(|_, value| !value.is_null());
    if let Some(rule) = keys.remove("rule") {
        keys.insert("x-kubernetes-validations".to_owned(), json!([{"rule": rule}]));
    }
    keys.into()
}

fn findings(old: &Value, edit: &Value) -> Vec<Finding> {
    let [old, new] = [&json!({}), edit].map(|edit| crate::crd(&changed(old, edit)).to_string());
    crate::compare("json", &old, &new, |_| {})
}

#[test]
fn harmless_changes_have_a_proof_and_breaking_ones_a_witness() {
    let (mut count, mut wrong) = (0, Vec::new());
    for case in yaml(include_str!("../proofs.yaml")).as_array().unwrap() {
        for verdict in ["harmless", "breaking", "unproved"] {
            for edit in case[verdict].as_array().into_iter().flatten() {
                let found = findings(&case["old"], edit);
                let is_right = match verdict {
                    "harmless" => found.iter().all(|it| !it.breaking) && found.iter().any(|it| it.proof.is_some()),
                    "breaking" => found.iter().any(|it| it.breaking && it.witness.is_some()),
                    _ => found.iter().any(|it| it.breaking),
                };
                count += 1;
                if !is_right {
                    let said = Vec::from_iter(found.iter().map(|it| (it.class.name(), it.breaking, it.message())));
                    wrong.push(format!("{edit} is {verdict} for {}, but gives {said:?}", case["old"]));
                }
            }
        }
    }
    assert!(count > 80 && wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_proof_says_why() {
    let old = yaml("{type: object, properties: {a: {type: string}}}");
    let edit = yaml("{properties: {a: {type: string}, ca: {type: string}}, rule: '!has(self.ca) || has(self.a)'}");
    let proof = findings(&old, &edit).into_iter().find_map(|finding| finding.proof);
    assert_eq!(proof.unwrap(), "No old document is refused, because no old document has `ca`.");
}

#[test]
fn a_relaxation_that_a_rule_does_not_depend_on_stays_safe() {
    let list = "{type: array, maxItems: 8, items: {type: integer}";
    let spec = |format: &str, list_type: &str, number: &str| {
        yaml(&format!(
            "{{properties: {{at: {{type: string, format: '{format}'}}, size: {{type: {number}}}, zones: {list}, x-kubernetes-list-type: {list_type}}}}}}}"
        ))
    };
    let mut old = spec("date-time", "set", "integer");
    (old["type"], old["rule"]) =
        (json!("object"), json!("has(self.at) && self.size > 1 && self.zones.all(z, z < self.zones.size())"));
    let found = findings(&old, &spec("", "atomic", "number"));
    assert!(found.len() == 3 && found.iter().all(|finding| !finding.breaking), "{found:?}");
}

#[test]
fn formats_that_newer_servers_or_generated_types_check_stay_breaking() {
    for (json_type, format) in [("string", "k8s-short-name"), ("integer", "int32"), ("number", "float")] {
        let found = findings(&json!({"type": json_type}), &json!({"format": format}));
        assert!(found[0].class == Class::FormatTightened && found[0].breaking, "{format}");
    }
}

#[test]
fn a_proof_that_needs_too_many_cases_is_given_up() {
    let names = Vec::from_iter((0..40).map(|index| format!("f{index}")));
    let properties = Value::from_iter(names.iter().map(|name| (name.clone(), json!({"type": "string"}))));
    let parity = Vec::from_iter(names.iter().map(|name| format!("(has(self.{name}) ? 1 : 0)"))).join(" + ");
    let found = findings(&json!({"type": "object", "properties": properties}), &json!({"rule": parity + " >= 0"}));
    assert!(found[0].breaking && found[0].witness.is_none());
}

#[test]
fn closing_an_object_with_pattern_properties_is_breaking() {
    let open = json!({"type": "object", "patternProperties": {"^x-": {"type": "string"}}});
    for edit in [json!({"additionalProperties": false}), json!({"additionalProperties": {"type": "string"}})] {
        assert!(crate::compare("json", &open.to_string(), &changed(&open, &edit).to_string(), |_| {})[0].breaking);
    }
}

#[test]
fn a_combinator_of_a_plain_schema_applies_to_null() {
    let old = json!({"type": "object", "properties": {"a": {"type": ["string", "null"]}}});
    let mut new = old.clone();
    new["properties"]["a"]["not"] = json!({"type": "null"});
    assert!(crate::compare("json", &old.to_string(), &new.to_string(), |_| {})[0].breaking);
}
