//! What a controller does with generated types: it reads, changes and applies objects, and reports their status.

use std::time::{Duration, SystemTime};

use keelgen_generated_tests::controller::example::v1::{Condition, Pool, PoolSpec, PoolStatus, apply};
use keelgen_generated_tests::controller::example::v1beta1;
use keelgen_support::{Admit, IntOrString, Nullable, Parse, Validate, convert, format_time, json};
use serde_json::{Value, json};

use crate::{places, set};

fn document(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": {"name": "a"}, "spec": spec})
}

fn read(spec: Value) -> Pool {
    serde_json::from_str(&document(spec).to_string()).unwrap()
}

#[test]
fn a_read_a_change_and_a_write_keep_unknown_fields_and_whole_numbers() {
    let disk = json!({"class": "ssd", "encrypted": true});
    let spec = |size| json!({"size": size, "zone": null, "disk": disk, "share": 2, "weights": {"a": [1, 0.5]}});
    let mut pool = read(spec(3));
    pool.spec_mut().size = 4;
    assert_eq!(serde_json::to_string(&pool).unwrap().parse::<Value>().unwrap(), document(spec(4)));
    assert_eq!(pool.validate(), Ok(()));
    assert_eq!(places(&Pool::admit(json::of(&pool)).unwrap_err().errors).len(), 2, "admission reports unknown fields");
}

#[test]
fn validate_checks_absent_fields_with_their_defaults() {
    assert_eq!(read(json!({"size": 2})).validate(), Ok(()));
    assert_eq!(read(json!({"size": 1})).validate().unwrap_err().to_string(), "spec: least is above size");
}

#[test]
fn validate_update_runs_transition_rules_and_ignores_unchanged_errors() {
    let pool = |image, size| read(json!({"size": size, "image": image, "newer": 1}));
    assert_eq!(pool("too long", 3).validate_update(&pool("too long", 2)), Ok(()));
    assert_eq!(pool("b", 2).validate_update(&pool("a", 2)).unwrap_err().to_string(), "spec.image: is immutable");
    let report = pool("too long", 2).validate_update(&pool("a", 2)).unwrap_err();
    assert_eq!(places(&report.errors), set(&["spec.image TooLong"]));
}

#[test]
fn an_absent_spec_reads_as_an_empty_one_or_as_an_error() {
    let pool = Pool::default();
    assert_eq!((pool.spec(), &pool.spec), (&PoolSpec::default(), &None));
    assert_eq!(v1beta1::Pool::default().try_spec().unwrap_err().to_string(), "spec: is required");
}

#[test]
fn apply_types_send_only_what_is_set() {
    let disk = apply::Disk { note: Nullable::Null, ..Default::default() };
    let spec = apply::PoolSpec { share: Some(2.0), disk: Some(disk), ..Default::default() };
    assert_eq!(json::of(&apply::Pool::new("a", spec)), document(json!({"share": 2, "disk": {"note": null}})));

    let status = apply::PoolStatus { conditions: Some(Vec::new()), ..Default::default() };
    let expected = json!({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": {"name": "a"}, "status": {"conditions": []}});
    assert_eq!(json::of(&apply::Pool::status("a", status)), expected);

    let mut stored = document(json!({}));
    (stored["metadata"]["resourceVersion"], stored["status"]) = ("7".into(), json!({}));
    assert_eq!(json::of(&serde_json::from_value::<apply::Pool>(stored).unwrap()), document(json!({})));
}

#[test]
fn a_condition_keeps_its_time_until_its_status_changes() {
    const LONG_AGO: &str = "2001-02-03T04:05:06Z";
    let at = |time: &str, status, reason| Condition {
        last_transition_time: time.to_owned(),
        ..Condition::now("Ready", status, reason, "")
    };
    let mut status = PoolStatus::default();
    assert!(status.set_condition(at(LONG_AGO, true, "Up")));
    assert!(status.set_condition(Condition::now("Synced", false, "Waiting", "")));
    assert!(!status.set_condition(Condition::now("Ready", true, "Up", "")));
    assert!(status.set_condition(Condition::now("Ready", true, "StillUp", "")));
    assert_eq!(status.condition("Ready"), Some(&at(LONG_AGO, true, "StillUp")));

    assert!(status.set_condition(at("", false, "Down")));
    let changed = status.condition("Ready").unwrap().last_transition_time.to_time().unwrap();
    assert!(changed > LONG_AGO.to_time().unwrap());
    assert_eq!((status.conditions.as_ref().unwrap().len(), status.validate()), (2, Ok(())));
}

#[test]
fn convert_sets_the_api_version_and_refuses_to_leave_a_field_unknown() {
    let old = |spec| -> v1beta1::Pool {
        serde_json::from_value(json!({"apiVersion": "example.com/v1beta1", "metadata": {"name": "a"}, "spec": spec}))
            .unwrap()
    };
    assert_eq!(convert::<Pool>(&old(Value::Null)).unwrap().api_version, "example.com/v1");
    let error = convert::<Pool>(&old(json!({"size": 2, "mode": "fast"}))).unwrap_err();
    assert_eq!(error.to_string(), "the target type has no field for `spec.mode`");
    assert_eq!(read(json!({"mode": "fast"})).spec().extra["mode"], "fast", "reading keeps unknown fields again");
    assert!(convert::<Pool>(&json!({"kind": "Lake", "metadata": {}})).is_err());
}

#[test]
fn times_durations_and_quantities_are_parsed() {
    let time = "1970-01-02T01:00:00.5+01:00".to_time().unwrap();
    assert_eq!(time, SystemTime::UNIX_EPOCH + Duration::from_millis(86_400_500));
    assert_eq!(format_time(time), "1970-01-02T00:00:00Z");
    assert_eq!(format_time("1969-12-31T23:59:58.5Z".to_time().unwrap()), "1969-12-31T23:59:58Z");
    assert_eq!(["1h30m", "1d"].map(|it| it.to_duration().unwrap().as_secs()), [5400, 86_400]);
    assert_eq!("-1s".to_duration().unwrap_err().to_string(), r#""-1s" is not a duration such as 1h30m"#);

    let amounts = |text: &str| text.to_quantity().map(|it| (it.value(), it.milli_value())).ok();
    assert_eq!(amounts("1500m"), Some((Some(2), Some(1500))));
    assert_eq!(amounts("-0.5Ki"), Some((Some(-512), Some(-512_000))));
    assert_eq!(amounts("9007199254740993"), Some((Some(9_007_199_254_740_993), Some(9_007_199_254_740_993_000))));
    assert_eq!(
        (amounts("1e999999999"), amounts("0"), amounts("2 GB")),
        (Some((None, None)), Some((Some(0), Some(0))), None)
    );
    assert_eq!(IntOrString::from(1024).to_quantity(), "1Ki".to_quantity());
}
