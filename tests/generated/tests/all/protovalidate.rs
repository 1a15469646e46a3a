//! protovalidate's rules and edition 2023 in generated code. `cargo xtask conformance` runs protovalidate's own cases.

use std::collections::BTreeMap;
use std::time::SystemTime;

use fastrand::Rng;
use keelgen_generated_tests::checked::checked::v1::{Part, Whole};
use keelgen_generated_tests::checked::every::edition::Modern;
use keelgen_generated_tests::checked::validators;
use keelgen_model::Model;
use keelgen_support::proto::{ProtoJson, Subscript};
use keelgen_support::{Admit, Cause, Options, Parse, Validate};
use prost::Message;
use serde_json::json;

use crate::{fixture, random_messages};

fn time(text: &str) -> SystemTime {
    text.to_time().unwrap()
}

#[test]
fn compiled_and_interpreted_rules_agree_on_random_messages() {
    let protos = Model::load(&[fixture("proto/checked")], &[], &[]).unwrap().protos.unwrap();
    let (loaded, typed) = (keelgen_admit::message_validator(&protos, &[]), validators().remove(0));
    let (mut rng, mut violations) = (Rng::with_seed(20), BTreeMap::<_, usize>::new());
    const ROUNDS: usize = 1_500;
    for round in 0..ROUNDS {
        let mut document = random_messages::message(&mut rng, Whole::REGISTRY, Whole::FULL_NAME, 0);
        document["@type"] = Whole::FULL_NAME.into();
        let options = Options::default().at(time("2030-01-31T02:00:00Z")).schema_only(round % 50 == 0);
        let [expected, found] = [&loaded, &typed].map(|validator| validator.admit(document.clone(), &options));
        assert_eq!(found.report.to_string(), expected.report.to_string(), "{document}");
        assert_eq!(found, expected, "{document}");
        for error in found.report.errors.iter().filter(|error| error.path.0.is_empty()) {
            if let Cause::Violation(violated) = &error.cause {
                *violations.entry(violated.rule_id.clone()).or_default() += 1;
            }
        }
    }
    let rules = protos.validation.messages[Whole::FULL_NAME].checks.iter().map(|check| &check.rule.id);
    let constant: Vec<_> = rules.filter(|id| violations.get(*id).is_none_or(|count| *count == ROUNDS)).collect();
    assert!(constant.is_empty(), "these rules always have the same outcome: {constant:#?}");
}

#[test]
fn a_violation_has_the_paths_of_its_field_and_its_rule() {
    let whole = Whole { by_number: [(2, Part::default())].into(), ..Whole::default() };
    let all = Whole::violations(&whole.validate().unwrap_err()).violations;
    let violation = all.iter().find(|it| it.for_key()).unwrap();
    let ([field], rule) = (&violation.field.as_ref().unwrap().elements[..], violation.rule.as_ref().unwrap()) else {
        panic!("{violation:?}");
    };
    assert_eq!(
        (field.field_name(), field.field_number(), &field.subscript),
        ("by_number", 12, &Some(Subscript::UintKey(2)))
    );
    let names: Vec<_> = rule.elements.iter().map(|element| element.field_name()).collect();
    assert_eq!((violation.rule_id(), &names[..]), ("this != 2u", &["map", "keys", "cel_expression"][..]));
}

#[test]
fn the_clock_is_passed_in() {
    let whole = Whole::from_json(r#"{"made": "2030-01-31T00:00:00Z"}"#).unwrap();
    let is_early = |now| whole.validate_at(time(now)).unwrap_err().to_string().contains("made: must be less than now");
    assert!(is_early("2030-01-30T00:00:00Z") && !is_early("2030-02-01T00:00:00Z"));
}

#[test]
fn a_default_from_the_proto_file_does_not_satisfy_required() {
    assert_eq!(Part::default().validate().unwrap_err().to_string(), "size: value is required");
    assert!(Part::admit(json!({})).is_err() && Part::admit(json!({"size": 0})).is_ok());
}

#[test]
fn the_features_of_an_edition_decide_presence_and_encoding() {
    let text = r#"{"explicit": 0, "implicit": 0, "name": "", "expanded": [1, 2], "packed": [1, 2], "delimited": {"name": ""}}"#;
    let expected = b"\x08\x00\x1a\x00\x38\x02\x38\x04\x42\x02\x02\x04\x4b\x1a\x00\x4c";
    assert_eq!(Modern::from_json(text).unwrap().encode_to_vec(), expected);
    assert_eq!((Modern::default().salt(), Modern::default().limit()), (&b"\0\xff"[..], f64::NEG_INFINITY));
    let report = Modern::from_json(r#"{"open": 7, "closed": 7}"#).unwrap_err().to_string();
    assert_eq!(report, "closed: 7 is not a value of the closed enum every.edition.Modern.Closed\nname: is required");
}

#[test]
fn an_extension_is_a_field() {
    let text = r#"{"name":"a","[every.edition.note]":"b","[every.edition.marks]":["1"]}"#;
    let modern = Modern::from_json(text).unwrap();
    assert_eq!((modern.every_edition_note(), modern.to_json().unwrap().to_string().as_str()), ("b", text));
}
