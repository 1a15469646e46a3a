//! Tests that a rules file has the same effect in generated code and at run time.

use keelgen_generated_tests::computed::batch::Batch;
use keelgen_generated_tests::ruled::bakery::v1::{Mode, Oven, OvenSpec};
use keelgen_support::{Admit, ApplyDefaults, Options, Validate, Verdict};
use serde_json::{Value, json};

use crate::{load, places, set, validate_both};

fn validate(spec: Value, options: Options<'_>) -> Verdict<Value> {
    let apis = load("settings/oven.yaml", Some("settings/rules.yaml"));
    let document =
        json!({"apiVersion": "bakery.example.com/v1", "kind": "Oven", "metadata": {"name": "big"}, "spec": spec});
    validate_both::<Oven>(&apis[0], &document, &options)
}

#[test]
fn defaults_come_before_the_check_for_required_fields() {
    let object = validate(json!({"room": "yard"}), Options::default()).value.unwrap();
    assert_eq!(object["spec"], json!({"room": "yard", "label": "yard/big", "mode": "fan"}));
    assert_eq!(
        places(&validate(json!({}), Options::default()).report.errors),
        set(&["spec.label Required", "spec.room Required"])
    );
}

#[test]
fn keywords_and_rules_are_errors_or_warnings() {
    let report = validate(
        json!({"room": "Yard", "mode": "grill", "trays": [{"name": "a", "level": 6}, {}]}),
        Options::default(),
    )
    .report;
    assert_eq!(
        places(&report.errors),
        set(&["spec.room Invalid", "spec.trays Invalid", "spec.trays[1].name Required"])
    );
    assert_eq!(places(&report.warnings), set(&["spec.trays[0].level Invalid"]));

    let verdict = validate(json!({"room": "attic"}), Options::default());
    assert!(verdict.value.is_some());
    assert_eq!(verdict.report.to_string(), "warning: spec: the attic gets hot");
}

#[test]
fn schema_only_ignores_the_rules_file() {
    let spec = json!({"room": "Yard", "label": "x", "trays": [{}]});
    assert_eq!(validate(spec.clone(), Options::default().schema_only(true)).value.unwrap()["spec"], spec);
}

#[test]
fn rules_apply_to_typed_values() {
    let mut oven = Oven::new("big", OvenSpec::new("label", "Yard"));
    oven.apply_defaults();
    assert_eq!(oven.spec.as_ref().unwrap().mode, Some(Mode::Fan));
    assert_eq!(places(&oven.validate().unwrap_err().errors), set(&["spec.room Invalid"]));
}

#[test]
fn secrets_are_hidden_from_messages_and_debug_output() {
    let report = validate(json!({"room": "yard", "pin": "9876"}), Options::default()).report;
    assert!(report.errors[0].secret);
    let spec = OvenSpec { pin: Some("9876".into()), ..OvenSpec::new("label", "yard") };
    assert!(!format!("{report} {report:?} {spec:?}").contains("9876"));
}

#[test]
fn a_transition_rule_does_not_run_on_a_required_field_that_the_stored_object_lacks() {
    let update = |stored: Value| {
        let old =
            json!({"apiVersion": "bakery.example.com/v1", "kind": "Oven", "metadata": {"name": "big"}, "spec": stored});
        places(
            &validate(json!({"room": "yard", "label": "new"}), Options::default().schema_only(true).updating(&old))
                .report
                .errors,
        )
    };
    assert_eq!(update(json!({"room": "yard"})), set(&[]));
    assert_eq!(update(json!({"room": "yard", "label": "old"})), set(&["spec.label Invalid"]));
}

#[test]
fn a_default_that_fails_is_an_error_unless_it_only_reads_an_absent_field() {
    let apis = load("json-schema/batch.yaml", Some("json-schema/batch-rules.yaml"));
    let validate = |document: &Value| validate_both::<Batch>(&apis[0], document, &Options::default());
    assert_eq!(validate(&json!({"loaves": 6})).value, Some(json!({"loaves": 6, "grams": 6000, "flour": "rye"})));
    let failing = json!({"loaves": 6, "trays": 0});
    let expected = "perTray: is not set, and its `defaultExpression` fails: division by zero";
    assert_eq!(validate(&failing).report.to_string(), expected);
    assert_eq!(Batch::admit(&failing).unwrap_err().to_string(), expected);
}

#[test]
fn a_default_out_of_range_is_reported_and_the_others_are_kept() {
    let mut batch = Batch { loaves: Some(3_000_000), trays: Some(2), ..Batch::default() };
    batch.apply_defaults();
    assert_eq!((batch.per_tray, batch.grams, batch.flour.as_deref()), (Some(1_500_000), None, Some("rye")));
    assert_eq!(places(&batch.validate().unwrap_err().errors), set(&["grams Invalid"]));
}

#[test]
fn a_default_that_fails_is_reported_even_if_a_later_default_would_have_helped() {
    let apis = load("json-schema/batch.yaml", Some("json-schema/batch-rules.yaml"));
    let document = json!({"sliced": true});
    let report = validate_both::<Batch>(&apis[0], &document, &Options::default()).report;
    assert_eq!(report.to_string(), "slices: is not set, and its `defaultExpression` fails: division by zero");
    assert_eq!(Batch::admit(&document).unwrap_err(), report);
}
