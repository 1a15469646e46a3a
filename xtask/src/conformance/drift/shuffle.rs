//! Rewrites a CRD, shuffling all keys and lists whose order has no meaning.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use keelgen_support::document::Source;
use serde_json::Value;

const UNORDERED: &[&str] = &[
    "allOf",
    "anyOf",
    "enum",
    "oneOf",
    "required",
    "versions",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-validations",
];

/// The file's documents as shuffled YAML and JSON, each with its file extension.
pub fn as_yaml_and_json(file: &Path, seed: u64) -> Result<[(&'static str, String); 2]> {
    let (mut rng, mut yaml, mut json) = (Rng::with_seed(seed), String::new(), String::new());
    for document in Source::read(file)?.documents() {
        let mut value = document?.value;
        shuffle_lists(&mut value, &mut rng);
        yaml += &format!("---{}\n", block(&value, 0, &mut rng));
        json += &format!("{}\n", flow(&value, &mut rng));
    }
    Ok([("yaml", yaml), ("json", json)])
}

fn shuffle_lists(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) => {
            for item in items {
                shuffle_lists(item, rng);
            }
        }
        // `default` and `example` contain data, whose order matters.
        Value::Object(members) => {
            for (key, member) in members.iter_mut().filter(|(key, _)| !["default", "example"].contains(&key.as_str())) {
                match member {
                    Value::Array(items) if UNORDERED.contains(&key.as_str()) => rng.shuffle(items),
                    _ => {}
                }
                shuffle_lists(member, rng);
            }
        }
        _ => {}
    }
}

fn shuffled<'a>(value: &'a Value, rng: &mut Rng) -> Vec<(Value, &'a Value)> {
    let mut members: Vec<_> =
        value.as_object().into_iter().flatten().map(|(key, it)| (key.as_str().into(), it)).collect();
    rng.shuffle(&mut members);
    members
}

fn flow(value: &Value, rng: &mut Rng) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(|it| flow(it, rng)).collect::<Vec<_>>().join(",")),
        Value::Object(_) => {
            let members = shuffled(value, rng).into_iter().map(|(key, it)| format!("{key}:{}", flow(it, rng)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

fn block(value: &Value, depth: usize, rng: &mut Rng) -> String {
    let lines = match value {
        Value::Array(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
        _ => Vec::from_iter(shuffled(value, rng).into_iter().map(|(key, member)| (format!("{key}:"), member))),
    };
    if lines.is_empty() {
        return format!(" {value}");
    }
    lines.into_iter().map(|(lead, it)| ["\n", &" ".repeat(depth), &lead, &block(it, depth + 1, rng)].concat()).collect()
}
