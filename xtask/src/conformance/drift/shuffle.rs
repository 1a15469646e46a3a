//! Rewrites a CRD, shuffling all keys and lists whose order has no meaning.

use std::cell::RefCell;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use keelgen_support::document::Source;
use serde::{Serialize, Serializer};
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
    let (mut rng, mut yaml, mut json) = (RefCell::new(Rng::with_seed(seed)), String::new(), String::new());
    for document in Source::read(file)?.documents() {
        let mut value = document?.value;
        shuffle_lists(&mut value, rng.get_mut());
        yaml += &format!("---\n{}", serde_saphyr::to_string(&Shuffled(&value, &rng))?);
        json += &format!("{}\n", serde_json::to_string(&Shuffled(&value, &rng))?);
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

/// A value whose keys are written in a random order.
struct Shuffled<'a>(&'a Value, &'a RefCell<Rng>);

impl Serialize for Shuffled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(value, rng) = self;
        match value {
            Value::Array(items) => serializer.collect_seq(items.iter().map(|item| Self(item, rng))),
            Value::Object(members) => {
                let mut members: Vec<_> = members.iter().map(|(key, member)| (key, Self(member, rng))).collect();
                rng.borrow_mut().shuffle(&mut members);
                serializer.collect_map(members)
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
