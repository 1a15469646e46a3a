//! If no finding is breaking, every document that the old side accepts intact is unaffected by the new side.
//!
//! The generators for schemas, mutations and documents share no code with the comparison or the witness search.

use fastrand::Rng;
use keelgen_admit::admit;
use keelgen_model::{Api, Loader};
use keelgen_support::Options;
use keelgen_support::document::Source;
use serde_json::{Value, json};

const PAIRS: u64 = 600;
const DOCUMENTS_PER_PAIR: usize = 40;
const NAMES: [&str; 3] = ["a", "b", "c"];
const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

fn pick(rng: &mut Rng, choices: Value) -> Value {
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

pub fn schema(rng: &mut Rng, depth: usize) -> Value {
    let forms = match depth {
        0 => 5..6,
        1 | 2 => 0..9,
        _ => 0..5,
    };
    let mut node = match rng.usize(forms) {
        0 => json!({"type": "string"}),
        1 => json!({"type": "integer"}),
        2 => json!({"type": "number"}),
        3 => json!({"x-kubernetes-int-or-string": true}),
        4 => json!({PRESERVE: true}),
        5 | 6 => {
            let names = &NAMES[..rng.usize(1..=2)];
            json!({"type": "object", "properties": Value::from_iter(names.iter().map(|it| (*it, schema(rng, depth + 1))))})
        }
        7 => json!({"type": "array", "items": schema(rng, depth + 1)}),
        _ => json!({"type": "object", "additionalProperties": schema(rng, depth + 1)}),
    };
    for _ in 0..rng.usize(0..3) {
        set_keyword(rng, &mut node);
    }
    node
}

/// Sets a random keyword that applies to the node's type.
fn set_keyword(rng: &mut Rng, node: &mut Value) {
    let rules = |one: &str, other: &str| json!([[{"rule": one}], [{"rule": other}], [{"rule": one}, {"rule": other}]]);
    let mut keywords = match node["type"].as_str() {
        Some("string") => json!({
            "minLength": [0, 1, 2], "maxLength": [1, 2, 3], "pattern": ["^a", "b$"], "format": ["byte", "password"],
            "enum": [["a"], ["a", "ab"], ["ab", "b", "a"]], "default": ["a", "ab"], "not": [{"enum": ["b"]}],
            "x-kubernetes-validations": rules("self != 'a'", "self != 'b'"),
        }),
        Some("integer" | "number") => json!({
            "minimum": [0, 1, 2], "maximum": [2, 3, 4], "exclusiveMinimum": [true], "exclusiveMaximum": [true],
            "multipleOf": [1, 2, 4], "enum": [[2], [2, 3]], "default": [2, 3], "type": ["integer", "number", "string"],
        }),
        Some("array") => {
            json!({"minItems": [1, 2], "maxItems": [1, 2], "x-kubernetes-list-type": ["set", "atomic"], PRESERVE: [true]})
        }
        Some(_) => json!({
            "required": [["a"], ["b"], ["a", "c"]], "minProperties": [1, 2], "maxProperties": [1, 2], PRESERVE: [true],
            "anyOf": [[{"minProperties": 2}, {"required": ["a"]}]], "default": [{}], "x-kubernetes-map-type": ["atomic"],
        }),
        None => json!({"default": [2, "a"]}),
    };
    keywords["nullable"] = json!([true]);
    let (keyword, choices) = rng.choice(keywords.as_object().unwrap()).unwrap();
    node[keyword] = pick(rng, choices.clone());
}

pub fn mutate(rng: &mut Rng, node: &mut Value) {
    let parts = ["/items", "/additionalProperties", "/properties/a", "/properties/b", "/properties/c"];
    let parts: Vec<_> = parts.into_iter().filter(|part| node.pointer(part).is_some()).collect();
    if let Some(part) = rng.choice(parts).filter(|_| rng.usize(0..3) > 0) {
        return mutate(rng, node.pointer_mut(part).unwrap());
    }
    let removable = node.as_object().unwrap().keys().filter(|key| !["type", "items"].contains(&key.as_str()));
    let removable = rng.choice(removable.cloned().collect::<Vec<_>>());
    match (rng.usize(0..8), node.get_mut("properties").and_then(Value::as_object_mut), removable) {
        (0 | 1, Some(properties), _) => _ = properties.insert(rng.choice(NAMES).unwrap().to_owned(), schema(rng, 2)),
        (2, Some(properties), _) => _ = properties.remove(rng.choice(NAMES).unwrap()),
        (3, ..) => *node = schema(rng, 2),
        (4 | 5, _, Some(keyword)) => _ = node.as_object_mut().unwrap().remove(&keyword),
        _ => set_keyword(rng, node),
    }
}

fn document(rng: &mut Rng, node: &Value) -> Value {
    match node["type"].as_str() {
        _ if node["nullable"] == true && rng.usize(0..5) == 0 => Value::Null,
        Some("string") => pick(rng, json!(["", "a", "b", "ab", "abb", "aaab"])),
        Some("integer") => json!(rng.i32(-1..=6)),
        Some("number") => json!(f64::from(rng.i32(-1..=10)) / 2.0),
        Some("array") => (0..rng.usize(0..4)).map(|_| document(rng, &node["items"])).collect(),
        Some(_) => {
            let member = |name| {
                let schema = node["properties"].get(name).or(node.get("additionalProperties"));
                let is_there = rng.usize(0..6) < if schema.is_some() { 4 } else { 1 };
                is_there.then(|| (name, document(rng, schema.unwrap_or(&Value::Null))))
            };
            NAMES.into_iter().filter_map(member).collect()
        }
        None => pick(rng, json!([1, 2, "a", "b", true, [1], {"a": 1, "c": {"b": 1}}])),
    }
}

fn load(crd: &str) -> Option<Api> {
    let mut loader = Loader::default();
    loader.source(&Source::new("crd.json", crd), None);
    loader.finish().ok().filter(|model| model.warnings.is_empty())?.apis.pop()
}

/// Whether `after` contains all of `before`, and adds only fields that `old` does not declare.
fn is_unchanged(old: &Value, before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            let schema = |key: &String| old["properties"].get(key).or(old.get("additionalProperties"));
            before.iter().all(|(key, it)| {
                after.get(key).is_some_and(|new| is_unchanged(schema(key).unwrap_or(&Value::Null), it, new))
            }) && after.keys().all(|key| before.contains_key(key) || schema(key).is_none())
        }
        (Value::Array(before), Value::Array(after)) => {
            before.len() == after.len()
                && before.iter().zip(after).all(|(it, new)| is_unchanged(&old["items"], it, new))
        }
        _ => before == after,
    }
}

#[test]
fn non_breaking_changes_affect_no_document() {
    let (mut safe_pairs, mut safe_documents, mut affected_pairs) = (0, 0, 0);
    for seed in 0..PAIRS {
        let rng = &mut Rng::with_seed(seed);
        let old = schema(rng, 0);
        let mut new = old.clone();
        for _ in 0..rng.usize(1..=2) {
            mutate(rng, &mut new);
        }
        let [old_crd, new_crd] = [&old, &new].map(|spec| crate::crd(spec).to_string());
        let (Some(old_api), Some(new_api), false) = (load(&old_crd), load(&new_crd), old == new) else { continue };
        let is_breaking = crate::compare("json", &old_crd, &new_crd, |_| {}).iter().any(|finding| finding.breaking);

        let mut is_affected = false;
        for spec in (0..DOCUMENTS_PER_PAIR).map(|_| document(rng, &old)) {
            let document =
                json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec});
            let stored =
                |api| admit(api, document.clone(), &Options::default()).value.map(|object| object["spec"].clone());
            let Some(before) = stored(&old_api) else { continue };
            let after = stored(&new_api);
            is_affected |= !after.as_ref().is_some_and(|after| is_unchanged(&old, &before, after));
            assert!(
                is_breaking || !is_affected,
                "seed {seed}\nold: {old}\nnew: {new}\ndocument: {spec}\nbecomes: {after:?}"
            );
            safe_documents += usize::from(!is_breaking);
        }
        safe_pairs += usize::from(!is_breaking);
        affected_pairs += usize::from(is_affected);
    }
    // The test is only meaningful if many pairs are safe and the documents can detect the unsafe ones.
    println!(
        "{safe_pairs} safe pairs kept {safe_documents} documents; {affected_pairs} other pairs affected a document"
    );
    assert!(safe_pairs > 100 && safe_documents > 1500 && affected_pairs > 100);
}
