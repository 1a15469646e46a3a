//! Compares the generated validation and defaults for protobuf messages with those loaded at run time.

use fastrand::Rng;
use keelgen_generated_tests::messages::every::legacy::Legacy;
use keelgen_generated_tests::messages::every::v1::{Everything, everything};
use keelgen_generated_tests::messages::validators;
use keelgen_model::{Loader, SchemaArgument};
use keelgen_support::proto::ProtoJson;
use keelgen_support::{ApplyDefaults, Options, Problem, Report, Validate};
use serde_json::json;

use crate::{fixture, random_messages};

#[test]
fn typed_and_loaded_rules_agree_on_random_messages() {
    let mut loader = Loader::default();
    loader.schemas(&SchemaArgument::parse(fixture("proto/every")));
    loader.rules(&fixture("proto/every-rule.yaml"));
    let protos = loader.finish().unwrap().protos.unwrap();
    let (loaded, typed) = (keelgen_admit::message_validator(&protos, &[]), validators().remove(0));

    let (mut rng, mut admitted) = (Rng::with_seed(8), 0);
    for round in 0..400 {
        let name = if round % 4 == 0 { Legacy::FULL_NAME } else { Everything::FULL_NAME };
        let mut message = |depth| random_messages::message(&mut rng, Everything::REGISTRY, name, depth);
        let (mut document, old) = (message(usize::from(round % 3 == 0)), message(0));
        document["@type"] = name.into();
        let options = if round % 2 == 0 { Options::default() } else { Options::default().updating(&old) };
        let options = options.schema_only(round % 50 == 0);
        let [expected, found] = [&loaded, &typed].map(|validator| validator.admit(document.clone(), &options));
        let lines = |report: &Report| report.to_string().lines().map(str::to_owned).collect::<Vec<_>>();
        assert_eq!(lines(&found.report), lines(&expected.report), "{document} after {:?}", options.old);
        assert_eq!(found, expected, "{document}");
        admitted += usize::from(found.value.is_some());
    }
    assert!((20..380).contains(&admitted), "{admitted}");
}

#[test]
fn defaults_are_applied_to_nested_values() {
    let text = r#"{"type": "t", "oneInt32": 2, "inners": [{}], "byUint64": {"1": {}}, "part": {}}"#;
    let mut value = Everything::from_json(text).unwrap();
    value.apply_defaults();
    let expected = json!({
        "type": "t", "oneInt32": 2, "oneFixed64": "1", "oneSfixed64": "4", "manySint32": [-1], "knownDuration": "1.500s",
        "knownStringValue": "d", "option": {"some": "thing"}, "inners": [{"label": "tU"}], "part": {"label": "part"},
        "byUint64": {"1": {"label": "none", "size": "SIZE_2X"}},
    });
    assert_eq!(serde_json::to_value(&value).unwrap(), expected);
}

#[test]
fn boxed_messages_are_validated_without_revealing_secrets() {
    let inner = Everything { by_string: [("a".into(), "hunter2".into())].into(), ..Default::default() };
    let whole = Box::new(Everything { choice: Some(everything::Choice::Whole(inner.into())), ..Default::default() });
    let report = whole.validate().unwrap_err();
    let is_hidden = |error: &Problem| error.secret && error.field == "whole.by_string.a";
    assert!(report.errors.iter().any(is_hidden) && !format!("{report:?}").contains("hunter2"), "{report}");
}

#[test]
fn messages_and_enums_get_the_configured_derives() {
    assert!(everything::Inner::default() < everything::Inner { label: "a".into(), ..Default::default() });
    assert_eq!(json!(everything::inner::Size::Size2x), "Size2x");
}

#[test]
fn a_computed_default_that_its_field_cannot_hold_is_an_error() {
    let mut value = Everything::from_json(r#"{"type": "no-colour"}"#).unwrap();
    value.apply_defaults();
    let report = value.validate().unwrap_err().to_string();
    assert!(
        report.contains("maybe_colour: is not set, and its `defaultExpression` fails: the field cannot"),
        "{report}"
    );
}
