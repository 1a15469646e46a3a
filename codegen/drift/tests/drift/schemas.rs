use keelgen_drift::{Class, Finding, RustImpact};
use keelgen_support::document::Source;
use serde_json::{Value, json};

fn yaml(text: &str) -> Value {
    Source::new("test", format!("---\n{text}")).documents().next().unwrap().unwrap().value
}

/// Compares two schemas for `spec`.
fn specs(old: &str, new: &str) -> Vec<Finding> {
    let [old, new] = [old, new].map(|spec| crate::crd(&yaml(spec)).to_string());
    crate::compare("json", &old, &new, |_| {})
}

fn bare(old: &str, new: &str) -> Vec<Finding> {
    crate::compare("json", &yaml(old).to_string(), &yaml(new).to_string(), |_| {})
}

fn rows(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|it| format!("{} {}", it.class, it.path)).collect()
}

#[test]
fn each_pair_has_the_expected_class_witness_and_rust_impact() {
    let breaks_rust = "scope-changed kind-changed version-removed unserved-version-removed field-removed field-removed-preserved \
                       required-added required-added-with-default required-removed type-changed type-widened format-relaxed \
                       enum-added enum-removed enum-value-removed nullable-added nullable-removed";
    let extends_rust = "field-added required-inside-new-field preserved-field-typed enum-value-added";
    for line in include_str!("../classes.jsonl").lines() {
        let pair: Value = serde_json::from_str(line).unwrap();
        let findings = crate::compare("json", &pair["old"].to_string(), &pair["new"].to_string(), |_| {});
        let [finding] = &findings[..] else { panic!("{}: {:?}", pair["id"], rows(&findings)) };
        let name = finding.class.name();
        assert_eq!((json!(name), json!(finding.breaking)), (pair["class"].clone(), pair["breaking"].clone()));
        assert!(finding.location.is_some(), "{name}");
        if finding.path.contains('$') {
            assert_eq!(finding.witness.is_some(), finding.breaking && finding.class != Class::UnknownChange, "{name}");
        }
        let is_in = |names: &str| names.split_whitespace().any(|it| it == name);
        if is_in(breaks_rust) {
            assert_eq!(finding.rust_impact(), RustImpact::Breaks, "{name}");
        } else if is_in(extends_rust) {
            assert_eq!(finding.rust_impact(), RustImpact::Literals, "{name}");
        } else if !name.starts_with("preserve-unknown") && finding.class != Class::EmbeddedResourceChanged {
            assert_eq!(finding.rust, [], "{name}");
        }
    }
}

#[test]
fn equivalent_schemas_have_no_findings() {
    let pairs = [
        ("{type: string}", "{type: string, nullable: false, minLength: 0, description: ' '}"),
        (
            "{type: number, maximum: 1, default: 1, enum: [1, 0]}",
            "{type: number, maximum: 1.0, default: 1.0, enum: [0, 1.0]}",
        ),
        ("{type: integer, minimum: 0, exclusiveMinimum: true}", "{type: integer, minimum: 1}"),
        ("{type: object}", "{type: object, x-kubernetes-map-type: granular}"),
        (
            "{x-kubernetes-int-or-string: true}",
            "{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}",
        ),
        (
            "{x-kubernetes-int-or-string: true}",
            "{x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]}",
        ),
        ("{type: string, description: \"a\\n b\"}", "{type: string, description: a b}"),
        (
            "{type: integer, x-kubernetes-validations: [{rule: self>0}, {rule: self < 9}]}",
            "{type: integer, x-kubernetes-validations: [{rule: self<9}, {rule: 'self > 0 // why', reason: FieldValueInvalid}]}",
        ),
        (
            "{type: string, oneOf: [{minLength: 3}, {enum: [a, b]}]}",
            "{type: string, oneOf: [{enum: [b, a]}, {minLength: 3}]}",
        ),
    ];
    for (old, new) in pairs {
        assert_eq!(rows(&specs(old, new)), [""; 0], "{new}");
    }
}

#[test]
fn declaring_kind_and_metadata_is_not_a_change_but_limiting_the_name_is() {
    let old = crate::crd(&json!({"type": "object"}));
    let with_metadata = |metadata: Value| {
        let mut new = old.clone();
        let root = &mut new["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        (root["properties"]["kind"], root["properties"]["metadata"]) =
            (json!({"type": "string", "description": "It."}), metadata);
        root["required"] = json!(["metadata"]);
        crate::compare("json", &old.to_string(), &new.to_string(), |_| {})
    };
    assert_eq!(rows(&with_metadata(json!({"type": "object"}))), [""; 0]);
    let findings = with_metadata(yaml("{type: object, properties: {name: {type: string, maxLength: 3}}}"));
    assert_eq!(rows(&findings), ["bound-tightened v1:$.metadata.name"]);
    assert_eq!(findings[0].witness.as_ref().unwrap().document["metadata"]["name"], "aaaa");
}

#[test]
fn paths_show_list_items_map_values_and_quoted_names() {
    let spec = |limit| {
        format!(
            "{{type: object, properties: {{a.b: {{type: array, items: {{type: object, additionalProperties: {{type: string, maxLength: {limit}}}}}}}}}}}"
        )
    };
    let findings = specs(&spec(9), &spec(2));
    assert_eq!(rows(&findings), ["bound-tightened v1:$.spec['a.b'][*].*"]);
    assert_eq!(findings[0].witness.as_ref().unwrap().document["spec"], json!({"a.b": [{"key": "a b"}]}));
}

#[test]
fn a_witness_satisfies_the_rules_above_it() {
    let spec = |pattern| {
        format!(
            "type: object
x-kubernetes-validations: [{{rule: \"has(self.url) == (has(self.mode) && self.mode == 'remote')\"}}]
properties: {{mode: {{type: string}}, url: {{type: string, pattern: '{pattern}'}}}}"
        )
    };
    let findings = specs(&spec("^https?://.+"), &spec("^https://.+"));
    assert_eq!(findings[0].witness.as_ref().unwrap().document["spec"], json!({"mode": "remote", "url": "http://a"}));
}

#[test]
fn a_transition_rule_is_shown_by_an_update() {
    let findings = specs("{type: string}", "{type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}");
    let witness = findings[0].witness.as_ref().unwrap();
    assert_eq!((&witness.stored.as_ref().unwrap()["spec"], &witness.document["spec"]), (&json!("a"), &json!("b")));
}

#[test]
fn a_rule_that_no_valid_value_violates_is_harmless() {
    let findings = specs(
        "{type: integer, minimum: 5}",
        "{type: integer, minimum: 5, x-kubernetes-validations: [{rule: self > 0}]}",
    );
    assert!(!findings[0].breaking && findings[0].proof.is_some());
}

#[test]
fn splitting_a_shared_type_is_reported() {
    let spec = |limit| {
        let port = |limit| format!("{{type: object, properties: {{port: {{type: integer, maximum: {limit}}}}}}}");
        format!("{{type: object, properties: {{inner: {}, outer: {}}}}}", port(9), port(limit))
    };
    let findings = specs(&spec(9), &spec(99));
    assert_eq!(rows(&findings), ["bound-relaxed v1:$.spec.outer.port"]);
    assert!(findings[0].rust[0].message.contains("splits in two"), "{:?}", findings[0].rust);
}

#[test]
fn bare_schemas_are_compared_through_references_and_cycles() {
    let tree = |limit| {
        format!(
            "{{$ref: '#/$defs/node', $defs: {{node: {{type: object, additionalProperties: false, properties: {{
              name: {{type: string, maxLength: {limit}}}, children: {{type: array, items: {{$ref: '#/$defs/node'}}}}}}}}}}}}"
        )
    };
    assert_eq!(rows(&bare(&tree(9), &tree(9))), [""; 0]);
    let findings = bare(&tree(9), &tree(2));
    assert_eq!(rows(&findings), ["bound-tightened $.name"]);
    assert!(findings[0].witness.is_some());

    let union = |limit| {
        format!(
            "{{anyOf: [{{$ref: '#/$defs/a'}}, {{type: boolean}}], $defs: {{a: {{type: string, maxLength: {limit}}}}}}}"
        )
    };
    assert!(bare(&union(9), &union(2)).iter().any(|it| it.class == Class::CombinatorChanged));
    assert_eq!(
        rows(&bare("{type: string}", "{$schema: 'http://json-schema.org/schema', type: [string, boolean]}")),
        ["type-widened $"]
    );
    assert_eq!(rows(&bare("{type: object}", "{type: object, if: {required: [a]}}")), ["unknown-change $"]);
    assert_eq!(
        rows(&bare("{type: object}", "{type: object, additionalProperties: false}")),
        ["preserve-unknown-removed $"]
    );
}

#[test]
fn a_value_removed_from_the_end_of_a_long_enum_is_the_witness() {
    let spec = |count| json!({"type": "string", "enum": Vec::from_iter((0..count).map(|it| format!("m{it}")))});
    let findings = specs(&spec(3500).to_string(), &spec(3499).to_string());
    assert_eq!(findings[0].witness.as_ref().unwrap().document["spec"], "m3499");
}

#[test]
fn the_witness_search_terminates_on_huge_values() {
    let lists = |limit| {
        let list = |items| json!({"type": "array", "minItems": 5000, "items": items});
        list(list(list(json!({"type": "string", "maxLength": limit})))).to_string()
    };
    assert!(specs(&lists(9), &lists(2))[0].witness.is_none());
    let hinted = |limit| {
        let rule = "self != '((((a?){999}b?){999}c?){999}d?){999}'";
        json!({"type": "string", "maxLength": limit, "x-kubernetes-validations": [{"rule": rule}]}).to_string()
    };
    assert!(specs(&hinted(9), &hinted(2))[0].witness.is_some());
}
