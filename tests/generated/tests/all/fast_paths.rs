//! Tests that the fast paths of `admit` and `admit_json` give the same results as full admission.

use fastrand::Rng;
use keelgen_generated_tests::edge_crds::edge::v1::Global;
use keelgen_generated_tests::ruled::bakery::v1::Oven;
use keelgen_generated_tests::tailored::bakery::v1::Oven as TailoredOven;
use keelgen_support::admission::{admit_directly, admit_text_directly};
use keelgen_support::{Admit, Kind, Options, Reason, Validate};
use serde_json::{Value, json};

use crate::verdicts::mutate;

fn object<T: Kind>(spec: Value) -> Value {
    let time = "2024-05-06T07:08:09Z";
    let mut metadata = json!({
        "name": "first", "generateName": "f-", "uid": "7", "generation": 1, "creationTimestamp": time,
        "labels": {"example.com/a": "b"}, "annotations": {"note": ""}, "finalizers": ["example.com/f"],
        "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "8", "controller": true}],
        "managedFields": [{"manager": "m", "time": time, "fieldsV1": {"k:{\"name\":\"a\"}": {}}}],
    });
    if T::KIND.namespaced {
        metadata["namespace"] = "n".into();
    }
    json!({"apiVersion": T::KIND.api_version, "kind": T::KIND.kind, "metadata": metadata, "spec": spec})
}

#[track_caller]
fn assert_same_on_mutants<T: Admit + PartialEq + std::fmt::Debug>(document: &Value) {
    let fast_paths = [admit_directly::<T>(document), admit_text_directly(&document.to_string())];
    assert!(fast_paths.iter().all(Option::is_some), "a fast path is not taken for {document}");
    let mut rng = Rng::with_seed(11);
    for _ in 0..800 {
        let mut mutant = document.clone();
        for _ in 0..rng.u8(1..3) {
            mutate(&mut mutant, &mut rng);
        }
        assert_same::<T>(&mutant);
    }
}

#[track_caller]
fn assert_same<T: Admit + PartialEq + std::fmt::Debug>(document: &Value) {
    let plain = T::admit_with(document.clone(), &Options::default()).into_result();
    assert_eq!(T::admit(document), plain, "{document}");
    assert_eq!(T::admit_json(&document.to_string()), plain, "{document}");
}

#[test]
fn fast_paths_agree_on_metadata_and_subresources() {
    let mut oven = object::<Oven>(json!({"room": "yard", "label": "a", "burners": 1}));
    oven["status"] = json!({"burners": 2});
    assert_same_on_mutants::<Oven>(&oven);

    let mut global = object::<Global>(json!({}));
    assert_same_on_mutants::<Global>(&global);
    global["metadata"]["namespace"] = "n".into();
    assert_eq!(Global::admit_json(&global.to_string()).unwrap().metadata.namespace, None);
}

#[test]
fn fast_paths_agree_with_rules_files_and_custom_settings() {
    let spec = json!({"room": "yard", "label": "a", "trays": [{"name": "a", "level": 1}, {"name": "b"}]});
    assert_same_on_mutants::<Oven>(&object::<Oven>(spec.clone()));
    assert_same_on_mutants::<TailoredOven>(&object::<Oven>(spec));

    for heat in [json!({"low": 1}), json!({"low": 300}), json!({"low": 1, "odd": 2})] {
        assert_same::<TailoredOven>(&object::<Oven>(json!({"heat": heat})));
    }
}

#[test]
fn text_that_is_not_a_single_json_document_is_a_bad_request() {
    let text = object::<Oven>(json!({"room": "yard", "label": "a", "burners": 1})).to_string();
    for (text, cause) in [
        (text.replace(r#""burners":1"#, r#""burners":1,"burners":1"#), "`burners` appears twice"),
        (text.replace(r#""note":"""#, r#""note":"","z":"","\u006eote":"""#), "`note` appears twice"),
        (format!("{text} {{}}"), "trailing characters"),
        ("[".repeat(100_000), "recursion limit"),
    ] {
        let report = Oven::admit_json(&text).unwrap_err();
        assert_eq!(report.errors[0].reason, Reason::BadRequest);
        assert!(report.to_string().contains(cause), "{report}");
    }
}

#[test]
fn a_list_is_not_accepted_as_a_struct() {
    let oven = object::<Oven>(json!({"room": "yard", "label": "a", "trays": [[1, "a"]]}));
    let report = Oven::admit_json(&oven.to_string()).unwrap_err();
    assert_eq!((report.errors[0].field.as_str(), report.errors[0].reason), ("spec.trays[0]", Reason::TypeInvalid));
}

#[test]
fn validating_a_valid_value_allocates_nothing() {
    let spec = json!({"room": "yard", "label": "a", "pin": "1234", "trays": [{"name": "a", "level": 1}]});
    let oven = Oven::admit(object::<Oven>(spec)).unwrap();
    // The first call compiles the patterns and fills their caches.
    oven.validate().unwrap();
    assert_eq!(allocation_counter::measure(|| oven.validate().unwrap()).count_total, 0);
}
