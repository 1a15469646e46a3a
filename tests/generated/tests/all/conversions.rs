//! Typed conversions, with the kind of `examples/conversions`.

use keelgen_generated_tests::converted::example::{v1, v2};
use keelgen_support::{Admit, ConvertFrom, Converted, json};
use serde_json::{Value, json};

use crate::{places, set};

fn backup<T: Admit>(version: &str, spec: Value) -> T {
    let api_version = format!("example.com/{version}");
    T::admit(json!({"apiVersion": api_version, "kind": "Backup", "metadata": {"name": "a"}, "spec": spec})).unwrap()
}

fn lost<T>(converted: &Converted<T>) -> Vec<String> {
    converted.lost.iter().map(|lost| lost.path.to_string()).collect()
}

#[test]
fn every_kind_of_entry_converts_in_both_directions() {
    let old = json!({
        "database": "orders", "cron": "@daily", "timeout": "1h30m0s", "compression": "none", "env": {"B": "2", "A": "1"},
        "host": "db", "port": 5433, "hooks": [{"cmd": "sync"}, {}],
    });
    let new = json!({
        "databases": ["orders"], "schedule": {"cron": "@daily", "timeoutSeconds": 5400}, "compression": "None",
        "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}], "address": "db:5433",
        "hooks": [{"command": "sync"}, {}],
    });
    let (old, new): (v1::Backup, v2::Backup) = (backup("v1", old), backup("v2", new));
    assert_eq!(v2::Backup::try_from(old.clone()).unwrap(), new);
    assert_eq!(v1::Backup::try_from(new).unwrap(), old);
}

#[test]
fn the_default_of_the_source_is_carried_over() {
    let mut old: v1::Backup = backup("v1", json!({"database": "a"}));
    old.spec.as_mut().unwrap().compression = None;
    let new = json::of(&v2::Backup::try_from(old).unwrap());
    assert_eq!((&new["apiVersion"], &new["spec"]["compression"]), (&json!("example.com/v2"), &json!("Gzip")));
}

#[test]
fn what_the_other_version_cannot_hold_is_returned_or_is_an_error() {
    let old: v1::Backup = backup("v1", json!({"database": "a", "verbose": true, "timeout": "1500ms", "port": 1}));
    let converted = v2::Backup::convert_from(&old).unwrap();
    assert_eq!(lost(&converted), ["spec.port", "spec.timeout", "spec.verbose"]);
    assert_eq!(converted.lost[2].value, true);
    assert_eq!(json::of(&converted.object)["spec"]["schedule"]["timeoutSeconds"], 2);
    assert_eq!(v2::Backup::try_from(old).unwrap_err().errors.len(), 3);

    let env = json!([{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]);
    let spec = json!({"databases": ["a", "b"], "compression": "Gzip", "env": env, "hooks": [{"retries": 2}]});
    let converted = v1::Backup::convert_from(&backup::<v2::Backup>("v2", spec)).unwrap();
    assert_eq!(lost(&converted), ["spec.databases", "spec.env", "spec.hooks[0].retries"]);
}

#[test]
fn a_value_that_cannot_be_converted_is_an_error_at_its_place_in_the_source() {
    for timeout in ["soon", "1000000h"] {
        let old: v1::Backup = backup("v1", json!({"database": "a", "timeout": timeout}));
        assert_eq!(places(&v2::Backup::convert_from(&old).unwrap_err().errors), set(&["spec.timeout Invalid"]));
    }
    let new: v2::Backup = backup("v2", json!({"databases": ["a"], "compression": "Zstd"}));
    assert_eq!(places(&v1::Backup::convert_from(&new).unwrap().invalid), set(&["spec.compression Invalid"]));
    assert_eq!(places(&v1::Backup::try_from(new).unwrap_err().errors), set(&["spec.compression Invalid"]));
    let new: v2::Backup = backup("v2", json!({"databases": ["a"], "compression": "None", "address": "a:99999999999"}));
    assert_eq!(places(&v1::Backup::convert_from(&new).unwrap_err().errors), set(&["spec.address Invalid"]));
}

#[test]
fn an_edit_in_the_other_version_wins_over_the_annotation() {
    let hooks = json!([{"command": "a", "retries": 1}, {"command": "b", "retries": 2}, {"command": "c", "retries": 3}]);
    let new: v2::Backup = backup("v2", json!({"databases": ["a", "b"], "compression": "Gzip", "hooks": hooks}));
    let mut old = json::of(&v1::Backup::convert_annotated(&new).unwrap());
    assert_eq!(v2::Backup::try_from(v1::Backup::admit(&old).unwrap()).unwrap(), new);

    old["spec"]["database"] = "other".into();
    old["spec"]["hooks"] = json!([{"cmd": "c"}, {"cmd": "edited"}, {"cmd": "a"}]);
    let back = v2::Backup::convert_from(&v1::Backup::admit(&old).unwrap()).unwrap();
    let spec = &json::of(&back.object)["spec"];
    assert_eq!(spec["databases"], json!(["other"]));
    assert_eq!(spec["hooks"], json!([hooks[2], {"command": "edited"}, hooks[0]]));
    assert_eq!(lost(&back), ["spec.hooks[1].retries"]);
}

#[test]
fn a_reordered_list_is_not_restored_item_by_item() {
    let env = json!([{"name": "B", "value": "2"}, {"name": "A", "value": "1"}]);
    let new: v2::Backup = backup("v2", json!({"databases": ["a"], "compression": "Gzip", "env": env}));
    let mut old = json::of(&v1::Backup::convert_annotated(&new).unwrap());
    old["spec"]["env"]["A"] = "9".into();
    let back = json::of(&v2::Backup::try_from(v1::Backup::admit(&old).unwrap()).unwrap());
    assert_eq!(back["spec"]["env"], json!([{"name": "A", "value": "9"}, env[0]]));
}

/// Users store the annotation, so this text must convert in every later release.
#[test]
fn the_first_format_of_the_annotation_is_restored() {
    let new: v2::Backup = backup(
        "v2",
        json!({"databases": ["a", "b"], "compression": "Gzip", "schedule": {}, "hooks": [{"command": "a", "retries": 1}]}),
    );
    let kept = concat!(
        r#"{"v2":{"fields":{"spec":{"fields":{"databases":{"value":{"original":["a","b"],"replaces":"2b288c997252f102"}},"#,
        r#""hooks":{"items":[[0,"c83302eca85cb0c1",{"fields":{"retries":{"value":{"original":1}}}}]]},"#,
        r#""schedule":{"value":{"original":{}}}}}}}}"#,
    );
    let mut old = json::of(&backup::<v1::Backup>("v1", json!({"database": "a", "hooks": [{"cmd": "a"}]})));
    old["metadata"]["annotations"] = json!({"keelgen/conversion-data": kept});
    assert_eq!(json::of(&v1::Backup::convert_annotated(&new).unwrap()), old);
    assert_eq!(v2::Backup::try_from(v1::Backup::admit(&old).unwrap()).unwrap(), new);
}
