//! Schemas at and past the loader's limits.

use keelgen_admit::admit;
use keelgen_model::{Api, Loader};
use keelgen_support::Options;
use keelgen_support::document::Source;
use serde_json::{Value, json};

/// Loads a schema. Any file that it refers to contains `type: string`.
fn load(schema: &Value) -> Result<Api, Vec<String>> {
    let read = |path: &std::path::Path| Ok(Source::new(path.to_string_lossy(), "type: string"));
    let mut loader = Loader::reading_with(&read);
    loader.source(&Source::new("schema.json", schema.to_string()), None);
    let model = loader.finish().map_err(|errors| Vec::from_iter(errors.into_iter().map(|it| it.message)));
    model.map(|mut model| model.apis.remove(0))
}

fn accepts(api: &Api, value: Value) -> bool {
    admit(api, value, &Options::default()).value.is_some()
}

#[test]
fn an_exceeded_limit_is_reported_once() {
    let name = |index: usize| format!("d{index:03}");
    let chain = |next: fn(usize) -> usize| {
        let link = |index| json!({"anyOf": [{"$ref": format!("#/$defs/{}", name(next(index)))}, {"type": "boolean"}]});
        let ends = [0, 300].map(|index| (name(index), json!({"type": "string"})));
        json!({"$defs": Value::from_iter((1..300).map(|index| (name(index), link(index))).chain(ends))})
    };
    let files = Value::from_iter((0..1100).map(|index| (name(index), json!({"$ref": name(index)}))));
    let wide = json!({"properties": Value::from_iter((0..10_100).map(|index| (name(index), json!({}))))});
    let cases = [
        (chain(|index| index + 1), "limit of 64"),
        (chain(|index| index - 1), "limit of 64"),
        (json!({"properties": files}), "at most 1000 files"),
        (json!({"allOf": [wide, wide]}), "limit of 10000 properties"),
    ];
    for (schema, limit) in cases {
        let errors = load(&schema).unwrap_err();
        assert!(matches!(&errors[..], [only] if only.contains(limit)), "{limit}: {errors:?}");
    }
}

#[test]
fn many_all_of_branches_on_one_property_are_all_enforced() {
    let parts = (1..=50).map(|limit| json!({"properties": {"a": {"type": "string", "maxLength": limit}}}));
    let api = load(&json!({"allOf": Value::from_iter(parts)})).unwrap();
    assert!(accepts(&api, json!({"a": "a"})) && !accepts(&api, json!({"a": "ab"})));
}

#[test]
fn const_and_enum_must_both_be_satisfied() {
    let api = load(&json!({"type": "integer", "const": 1, "enum": [1, 2]})).unwrap();
    assert!(accepts(&api, json!(1)) && !accepts(&api, json!(2)));
    assert!(!accepts(&load(&json!({"type": "integer", "const": 3, "enum": [1, 2]})).unwrap(), json!(3)));
}
