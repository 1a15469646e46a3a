//! Random changes to a schema, of the sorts that CRD authors make.

use fastrand::Rng;
use serde_json::{Value, json};

use super::rules;

const RULES: &str = "x-kubernetes-validations";
/// The names of added fields. Combinators may mention them before they exist.
pub(super) const NEW_FIELDS: [&str; 2] = ["extra", "other"];

pub(super) fn pick(rng: &mut Rng, choices: &Value) -> Value {
    choices.as_array().and_then(|choices| rng.choice(choices)).cloned().unwrap_or_default()
}

pub(super) fn children(schema: &mut Value) -> Vec<&mut Value> {
    let mut children = Vec::new();
    for (key, value) in schema.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => children.extend(properties.values_mut()),
            ("items" | "additionalProperties", value @ Value::Object(_)) => children.push(value),
            _ => {}
        }
    }
    children
}

/// Changes the schema or one below it.
pub(super) fn change(rng: &mut Rng, schema: &mut Value) {
    let mut below = children(schema);
    if !below.is_empty() && rng.usize(..5) < 3 {
        let child = below.swap_remove(rng.usize(..below.len()));
        return change(rng, child);
    }
    match rng.usize(..10) {
        0..=1 if schema[RULES].is_array() => edit_rule(rng, schema),
        0..=2 => add_rule(rng, schema),
        3..=5 if schema["properties"].is_object() => {
            let field = json!([
                {"type": "string"}, {"type": "string", "default": "a"}, {"type": "integer", "default": 2},
                {"type": "boolean", "default": false}, {"type": "array", "items": {"type": "string"}, "default": []},
                {"type": "string", "enum": ["a", "b"], "nullable": true}, {"type": "string", "format": "duration"},
            ]);
            schema["properties"][NEW_FIELDS[rng.usize(..2)]] = pick(rng, &field);
            match rng.usize(..3) {
                0 => add_rule(rng, schema),
                1 => add_alternative(rng, schema),
                _ => {}
            }
        }
        6 if schema["properties"].is_object() => add_alternative(rng, schema),
        3 if schema["pattern"].is_string() => edit_pattern(rng, schema),
        4 if let Some(values) = schema["enum"].as_array() => {
            schema["enum"] = values.iter().skip(rng.usize(..2)).cloned().chain([json!("Added")]).collect();
        }
        7 => remove_keyword(rng, schema),
        step => {
            if step == 5 {
                remove_keyword(rng, schema);
            }
            set_keyword(rng, schema);
        }
    }
}

fn remove_keyword(rng: &mut Rng, schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    let removable = keywords.keys().filter(|key| !["type", "items", "properties"].contains(&key.as_str()));
    if let Some(keyword) = rng.choice(Vec::from_iter(removable.cloned())) {
        keywords.remove(&keyword);
    }
}

fn set_keyword(rng: &mut Rng, schema: &mut Value) {
    let field = rng.choice(field_names(schema)).unwrap_or_default();
    let keywords = match schema["type"].as_str() {
        Some("string") => json!({
            "minLength": [1, 2, 3], "maxLength": [2, 5, 63, 4096], "enum": [["a"], ["a", "ab", "1s"]], "nullable": [true],
            "pattern": ["^[a-z]+$", "^[A-Za-z0-9./-]*$", "^.+$", "[^ ]", "^(a|ab|1s)$", "^\\S{0,8}$", "^[a-z0-9]"],
            "format": ["password", "duration", "hostname", "byte", "custom"], "not": [{"enum": ["a"]}, {"maxLength": 0}],
        }),
        Some("integer" | "number") => json!({
            "minimum": [-1, 0, 0.5, 1, 2], "maximum": [2, 2.5, 100, 65535, 1e10], "exclusiveMinimum": [true],
            "multipleOf": [1, 2], "enum": [[1], [0, 1, 2]], "format": ["int32", "uint32"], "type": ["number"],
        }),
        Some("array") => json!({"minItems": [1], "maxItems": [1, 2, 64], "x-kubernetes-list-type": ["set", "atomic"]}),
        Some("object") => json!({
            "required": [[field]], "minProperties": [1, 2], "maxProperties": [1, 3, 30], "nullable": [true],
            "x-kubernetes-preserve-unknown-fields": [true],
        }),
        _ => json!({"pattern": ["^[0-9]+%$", "."], "maxLength": [3], "minimum": [0], "enum": [[true, false], [true]]}),
    };
    if let Some((keyword, choices)) = keywords.as_object().and_then(|keywords| rng.choice(keywords)) {
        schema[keyword] = pick(rng, choices);
    }
}

fn field_names(schema: &Value) -> Vec<String> {
    schema["properties"].as_object().into_iter().flat_map(|all| all.keys().cloned()).collect()
}

fn add_alternative(rng: &mut Rng, schema: &mut Value) {
    let names = [field_names(schema), NEW_FIELDS.map(str::to_owned).into()].concat();
    let [one, other] = [(); 2].map(|()| names[rng.usize(..names.len())].clone());
    let branches = json!([
        {"required": [one]}, {"required": [one]}, {"required": [one, other]}, {"not": {"required": [one]}},
        {"properties": {&one: {"enum": ["a"]}}}, {"required": [one], "properties": {&one: {"minLength": 2, "minimum": 1}}},
        {"maxProperties": 2},
    ]);
    let present = ["oneOf", "anyOf"].into_iter().find(|key| schema[key].is_array());
    match present.filter(|_| rng.usize(..4) > 0).unwrap_or(["oneOf", "anyOf", "not"][rng.usize(..3)]) {
        "not" => schema["not"] = pick(rng, &branches),
        keyword => {
            let known = schema[keyword].as_array().cloned().unwrap_or_else(|| vec![json!({"required": [other]})]);
            schema[keyword] = known.into_iter().chain([pick(rng, &branches)]).collect();
        }
    }
}

fn add_rule(rng: &mut Rng, schema: &mut Value) {
    let known = schema[RULES].as_array().cloned().unwrap_or_default();
    schema[RULES] = known.into_iter().chain([json!({"rule": rules::condition(rng, schema, "self", 2)})]).collect();
}

fn edit_rule(rng: &mut Rng, schema: &mut Value) {
    let extra = rules::condition(rng, schema, "self", 1);
    let Some(rules) = schema[RULES].as_array_mut().filter(|rules| !rules.is_empty()) else { return };
    let index = rng.usize(..rules.len());
    let rule = rules[index]["rule"].as_str().unwrap_or_default();
    let swaps = [
        ("&&", "||"),
        ("||", "&&"),
        ("<=", "<"),
        ("< ", "<= "),
        (">=", ">"),
        ("> ", ">= "),
        ("==", "!="),
        ("!=", "=="),
        ("!has", "has"),
        ("1", "2"),
        ("2", "1"),
        ("0", "1"),
        (".all(", ".exists("),
        (".exists(", ".exists_one("),
        (".exists_one(", ".exists("),
        ("? ", "? true || "),
        ("'", "'a"),
    ];
    rules[index]["rule"] = match rng.usize(..5) {
        0 => format!("({rule}) || {extra}"),
        1 => format!("{extra} && ({rule})"),
        _ => replace_one(rng, rule, &swaps),
    }
    .into();
}

fn edit_pattern(rng: &mut Rng, schema: &mut Value) {
    let swaps = [
        ("a-z", "a-zA-Z"),
        ("a-z", "b-z"),
        ("0-9", "1-9"),
        ("+", "*"),
        ("*", "+"),
        ("?", ""),
        ("^", ""),
        ("$", ""),
        ("[", "[_"),
        ("\\.", "."),
        ("|", "|a|"),
        (")", ")?"),
    ];
    schema["pattern"] = replace_one(rng, schema["pattern"].as_str().unwrap_or_default(), &swaps).into();
}

fn replace_one(rng: &mut Rng, text: &str, swaps: &[(&str, &str)]) -> String {
    let places = swaps.iter().flat_map(|(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new)));
    let edited = |(at, old, new): (usize, &&str, &&str)| [&text[..at], new, &text[at + old.len()..]].concat();
    rng.choice(Vec::from_iter(places)).map_or(text.to_owned(), edited)
}
