//! Random values for a schema, most of which it accepts.

use fastrand::Rng;
use keelgen_admit::problems;
use keelgen_model::NodeRef;
use keelgen_support::structure::{JsonType, Structure};
use serde_json::{Value, json};

use super::changes::{NEW_FIELDS, pick};

const TEXTS: &str = "a ab b A 0 1 10 a0 a-b a.b a_b /a * 5% 1s 90s 5m 1h 1Gi aGk= 10.0.0.1 10.0.0.0/8 example.com \
                     https://example.com 2024-01-31T12:00:00Z abcdef é";
/// How often a value is made again if its own schema refuses it.
const TRIES: usize = 5;

pub(super) struct Maker {
    texts: Value,
    numbers: Value,
}

impl Maker {
    /// The constants of both schemas, and their neighbours, are the likeliest values to tell the two apart.
    pub fn new(old: &Value, new: &Value) -> Self {
        let written = format!("{old}{new}");
        let quoted = written.split('\'').skip(1).step_by(2).filter(|text| text.len() < 40);
        let texts = TEXTS.split(' ').chain(["", " ", "\n"]).chain(quoted).map(str::to_owned).chain(["a".repeat(64)]);
        let numbers = written.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse::<i32>().ok());
        let numbers = numbers.chain([0, 2]).map(i64::from).flat_map(|number| [number - 1, number, number + 1]);
        Self { texts: texts.collect(), numbers: numbers.collect() }
    }

    pub fn value(&self, rng: &mut Rng, node: NodeRef<'_>) -> Value {
        // A pattern refuses most strings, and a string is cheap to make.
        let tries = if node.json_type == JsonType::String { 8 * TRIES } else { TRIES };
        let mut values = std::iter::repeat_with(|| self.any(rng, node));
        values
            .by_ref()
            .take(tries)
            .find(|it| problems(node, it).is_empty())
            .or_else(|| values.next())
            .unwrap_or_default()
    }

    fn any(&self, rng: &mut Rng, node: NodeRef<'_>) -> Value {
        match node.json_type {
            _ if node.nullable && rng.usize(..4) == 0 => Value::Null,
            _ if let Some(member) = rng.choice(node.keywords.allowed()) => member.clone(),
            JsonType::Boolean => rng.bool().into(),
            JsonType::Number if rng.bool() => json!(f64::from(rng.i32(-1..3)) + 0.5),
            JsonType::Integer | JsonType::Number => pick(rng, &self.numbers),
            JsonType::IntOrString | JsonType::Any if rng.bool() => pick(rng, &self.numbers),
            JsonType::Array => {
                node.items().into_iter().cycle().take(rng.usize(..4)).map(|it| self.value(rng, it)).collect()
            }
            JsonType::Object => {
                let (mut members, density) = (serde_json::Map::new(), rng.usize(1..4));
                let free = node.values().or(node.preserves_unknown.then(NodeRef::blank));
                let others = free.into_iter().flat_map(|values| [("a", values), (NEW_FIELDS[0], values)]);
                for (name, property) in node.properties().chain(others) {
                    if node.required.iter().any(|it| it == name) || rng.usize(..4) < density {
                        members.insert(name.to_owned(), self.value(rng, property));
                    }
                }
                members.into()
            }
            _ => pick(rng, &self.texts),
        }
    }
}

/// The value with each of its lists reversed.
pub(super) fn reordered(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().rev().map(reordered).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), reordered(member))).collect(),
        scalar => scalar.clone(),
    }
}
