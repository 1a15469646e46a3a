//! Fuzzes CEL expressions. Those that compile are evaluated against the fixture from the evaluator's tests.
#![no_main]

use std::sync::LazyLock;

use keelgen_model::Model;
use keelgen_model::cel::{Expect, Variable, compile};
use keelgen_support::Options;
use keelgen_support::document::Source;
use serde_json::{Value, json};

static FIXTURE: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../codegen/admit/src/eval/cases/fixture.json")).expect("JSON")
});
static PLAIN: LazyLock<Model> = LazyLock::new(|| with_rule("true").expect("a schema"));
/// The fixture's value without its deliberately invalid fields, which would stop any rule from running.
static VALUE: LazyLock<Value> = LazyLock::new(|| {
    let admit = |value: &Value| keelgen_admit::admit(&PLAIN.apis[0], value.clone(), &Options::default()).report;
    let members = FIXTURE["value"].as_object().into_iter().flatten();
    members.filter(|&(key, value)| admit(&json!({key: value})).is_valid()).map(|(key, it)| (key, it.clone())).collect()
});

fn with_rule(rule: &str) -> Option<Model> {
    let mut schema = FIXTURE["schema"].clone();
    schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
    let mut loader = keelgen_fuzz::loader();
    loader.source(&Source::new("fuzz", schema.to_string()), None);
    loader.finish().ok()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let this = Variable { name: "self", node: PLAIN.apis[0].root(), optional: false };
    if compile(text, &[this], Expect::Any).is_ok()
        && let Some(model) = with_rule(&format!("[{text}\n].size() == 1"))
    {
        keelgen_admit::admit(&model.apis[0], VALUE.clone(), &Options::default());
    }
});
