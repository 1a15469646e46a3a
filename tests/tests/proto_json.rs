//! Tests reading and writing protobuf JSON, with a schema that uses every type.

use keelgen_tests::project;
use serde_json::{Value, json};

const VALIDATE: &str =
    "validate in.jsonl --schema tests/fixtures/proto/every --message Everything --format json --print";

/// Each line of `table` is a document, `=>` and the expected result. Returns each pair with the actual result.
fn validate<'a>(table: &'a str, flags: &str) -> impl Iterator<Item = ((&'a str, &'a str), Value)> {
    let cases: Vec<_> = table.trim().lines().map(|line| line.trim().split_once(" => ").expect("a case")).collect();
    let documents: String = cases.iter().map(|(document, _)| format!("{document}\n")).collect();
    let project = project!();
    project.copy("tests/fixtures/proto").write("in.jsonl", documents);
    let lines = project.keelgen(&format!("{VALIDATE} {flags}")).json_lines();
    assert_eq!(lines.len(), cases.len());
    cases.into_iter().zip(lines)
}

fn assert_written(table: &str, flags: &str) {
    for ((document, expected), line) in validate(table, flags) {
        assert_eq!(line["object"], expected.parse::<Value>().expect("JSON"), "{document}: {line}");
    }
}

fn assert_refused(table: &str, flags: &str) {
    for ((document, expected), line) in validate(table, flags) {
        let errors = line["errors"].as_array().expect("a list");
        let text = |error: &Value, key: &str| error[key].as_str().expect("a string").to_owned();
        let found: Vec<_> = errors.iter().map(|it| format!("{}: {}", text(it, "field"), text(it, "message"))).collect();
        assert!(found.len() == 1 && found[0].starts_with(expected), "{document}: {found:?}");
    }
}

#[test]
fn every_accepted_form_of_a_value_is_written_canonically() {
    let table = r#"
        {"clusterDNS": "a", "oneString": "b"} => {"clusterDNS": "a", "oneString": "b"}
        {"cluster_dns": "a", "oneString": "b"} => {"cluster_dns": "a", "one_string": "b"}
        {"manyInt32": [12, "12", 1e2, "1e2", 1.0, "-0", "120e-1"]} => {"manyInt32": [12, 12, 100, 100, 1, 0, 12]}
        {"manyInt64": [9007199254740993, "-9223372036854775808", 1e18]} => {"manyInt64": ["9007199254740993", "-9223372036854775808", "1000000000000000000"]}
        {"oneFixed64": "18446744073709551615", "oneSint32": -2147483648} => {"oneFixed64": "18446744073709551615", "oneSint32": -2147483648}
        {"manyDouble": ["NaN", "-Infinity", "1.5", 10.0], "oneFloat": 0.1} => {"manyDouble": ["NaN", "-Infinity", 1.5, 10], "oneFloat": 0.1}
        {"colours": [1, "COLOUR_GRAY", 7, -1]} => {"colours": ["COLOUR_GREY", "COLOUR_GREY", 7, "COLOUR_INFRARED"]}
        {"inner": null, "inners": null, "byString": null, "colour": null, "word": null, "count": 0} => {"count": "0"}
        {"oneInt32": 0, "manyBool": [], "byBool": {}, "maybeBool": false, "inner": {}} => {"maybeBool": false, "inner": {}}
        {"manyBytes": ["-_8", "+/8=", ""]} => {"manyBytes": ["+/8=", "+/8=", ""]}
        {"byInt32": {"-2": 1}, "byBool": {"true": {}}} => {"byInt32": {"-2": 1}, "byBool": {"true": {}}}
        {"knownTimestamp": "2030-01-31T14:00:00.5+02:00", "knownDuration": "-0.0001s"} => {"knownTimestamp": "2030-01-31T12:00:00.500Z", "knownDuration": "-0.000100s"}
        {"knownValue": null, "knownStruct": {"a": [1, null]}, "knownInt64Value": 0} => {"knownValue": null, "knownStruct": {"a": [1, null]}, "knownInt64Value": "0"}
        {"knownAny": {"@type": "x/every.v1.Everything.Inner", "size": 1}} => {"knownAny": {"@type": "x/every.v1.Everything.Inner", "size": "SIZE_2X"}}
        {"knownAny": {"@type": "x/google.protobuf.FieldMask", "value": "aB,c"}} => {"knownAny": {"@type": "x/google.protobuf.FieldMask", "value": "aB,c"}}"#;
    assert_written(table, "");
}

#[test]
fn invalid_protobuf_json_is_rejected_at_its_field() {
    let table = r#"
        {"clusterDns": "a"} => clusterDns: unknown field; did you mean `clusterDNS`?
        {"oneBool": true, "one_bool": true} => one_bool: is given twice
        {"oneInt32": 1.5} => one_int32: must be an integer
        {"oneInt32": ""} => one_int32: must be an integer
        {"oneInt32": " 1"} => one_int32: must be an integer
        {"oneInt32": 2147483648} => one_int32: must be from -2147483648 to 2147483647
        {"oneUint64": "1e99999999999"} => one_uint64: must be from 0 to
        {"oneInt64": 9007199254740993.0} => one_int64: is too large to be read exactly
        {"oneUint64": 18446744073709551615.0} => one_uint64: is too large to be read exactly
        {"oneDouble": "1e999"} => one_double: is too large
        {"oneFloat": 1e39} => one_float: is too large
        {"oneDouble": "inf"} => one_double: must be a number
        {"oneBool": "true"} => one_bool: must be true or false
        {"oneString": 1} => one_string: must be a string; put it in quotes
        {"colour": "1"} => colour: "1" is not one of
        {"manyString": ["a", null]} => many_string[1]: must be a string
        {"byString": {"a": null}} => by_string.a: must be a string
        {"byInt32": {"x": 1}} => by_int32.x: is a key, which must be an integer
        {"byInt32": {"1": 1, "01": 1}} => by_int32.1: is a duplicate key in the map
        {"oneBytes": "a!"} => one_bytes: must be a string in base64
        {"word": "a", "count": 1} => word: can't be set with `count`
        {"knownTimestamp": "0000-01-01T00:00:00Z"} => known_timestamp: must be a time
        {"knownDuration": "1m"} => known_duration: must be a number of seconds
        {"knownAny": {"@type": "x/no.Such"}} => known_any: has the `@type`
        [1] => <nil>: must be an object"#;
    assert_refused(table, "");
}

#[test]
fn lenient_reading_drops_only_unknown_names() {
    let table =
        r#"{"new": 1, "colour": "X", "colours": ["X", 1], "byUint32": {"1": "X"}} => {"colours": ["COLOUR_GREY"]}"#;
    assert_written(table, "--unknown-fields warn");
    assert_refused(r#"{"new": 1, "colour": true} => colour: must be the name or the number"#, "--unknown-fields warn");
}

#[test]
fn rules_apply_to_a_message_wherever_it_is_used() {
    let flags = "--rules tests/fixtures/proto/rules.yaml";
    let table =
        r#"{"type": "a", "inners": [{}]} => {"type": "a", "clusterDNS": "a.local", "inners": [{"label": "none"}]}"#;
    assert_written(table, flags);
    let table = r#"
        {"again": {"byUint64": {"3": {"label": "too long"}}}} => again.by_uint64.3.label: must
        {"oneInt32": 1} => <nil>: Invalid value: "object": one_int64 is only 0
        {"oneDouble": "Infinity"} => one_double: must be a number
        {"knownDuration": "3600s"} => known_duration: Invalid value: "string": must be under an hour
        {"again": {"byString": {"door": "hunter2"}}} => again.by_string.door: has a value that is not allowed here (it is secret"#;
    assert_refused(table, flags);
}

#[test]
fn proto2_needs_no_rules_file_for_required_and_default() {
    let project = project!();
    project.copy("tests/fixtures/proto").write("in.yaml", "{name: '', step: [{order: 0}]}\n---\nstep: [{}]\n");
    let lines =
        project.keelgen("validate in.yaml --schema tests/fixtures/proto --format json --print").exits(1).json_lines();
    let defaulted = json!({
        "name": "", "retries": "-3", "mode": "SAFE", "salt": "AP8=", "limit": "Infinity", "verbose": true,
        "greeting": "say \"hi\"", "step": [{"order": 0, "weight": 0.5}],
    });
    assert_eq!((&lines[0]["kind"], &lines[0]["object"]), (&json!("every.legacy.Legacy"), &defaulted));
    let missing: Vec<_> = lines[1]["errors"].as_array().into_iter().flatten().map(|it| &it["field"]).collect();
    assert_eq!(missing, ["name", "step[0].order"]);
}
