//! Random CEL conditions on a value.

use fastrand::Rng;
use serde_json::{Value, json};

use super::changes::{NEW_FIELDS, pick};

/// A condition on the expression `value`, which has this schema.
pub(super) fn condition(rng: &mut Rng, schema: &Value, value: &str, depth: usize) -> String {
    let form = if depth == 0 { usize::MAX } else { rng.usize(..8) };
    let mut part = || condition(rng, schema, value, depth - 1);
    match form {
        0 | 1 => format!("({} || {})", part(), part()),
        2 => format!("({} && {})", part(), part()),
        3 => format!("({} ? {} : {})", part(), part(), part()),
        4 => format!("!({})", part()),
        _ => test(rng, schema, value, depth),
    }
}

fn test(rng: &mut Rng, schema: &Value, value: &str, depth: usize) -> String {
    let (operator, number) = (["<", "<=", "==", "!=", ">=", ">"][rng.usize(..6)], [0, 1, 2, 64, 70000][rng.usize(..5)]);
    let members = schema["enum"].as_array().into_iter().flatten().take(3).cloned();
    let text = pick(rng, &members.chain(["", "a", "Added"].map(Value::from)).collect());
    let fields = schema["properties"].as_object().into_iter().flatten();
    let fields: Vec<_> = fields.filter(|(name, _)| name.chars().all(|it| it.is_ascii_alphanumeric())).collect();
    let added = fields.iter().find(|(name, _)| NEW_FIELDS.contains(&name.as_str())).filter(|_| rng.bool());
    let choices = match (schema["type"].as_str(), added.or(rng.choice(&fields))) {
        _ if value.starts_with("self") && rng.usize(..8) == 0 => {
            json!([format!("{value} {} {}", ["==", operator][rng.usize(..2)], value.replacen("self", "oldSelf", 1))])
        }
        (_, Some((name, field))) => {
            let (has, below) =
                (format!("has({value}.{name})"), condition(rng, field, &format!("{value}.{name}"), depth.min(1)));
            let optional = format!("{value}.?{name}.orValue({text}) != {text}");
            let optional = if field["type"] == "string" { optional } else { format!("{value}.?{name}.hasValue()") };
            json!([
                has,
                format!("!{has}"),
                below,
                format!("(!{has} || {below})"),
                format!("({has} && {below})"),
                optional
            ])
        }
        (Some("array"), _) => {
            let variable = format!("x{}", value.len());
            let body = format!("({variable}, {})", condition(rng, &schema["items"], &variable, depth.min(1)));
            let loops = ["all", "exists", "exists_one"].map(|name| format!("{value}.{name}{body}"));
            let sizes = [format!("{value}.filter{body}"), value.to_owned()]
                .map(|it| format!("{it}.size() {operator} {number}"));
            loops.into_iter().chain(sizes).collect()
        }
        (Some("string"), _) if schema["format"] == "duration" => {
            json!([format!("{value} {operator} duration('{number}s')")])
        }
        (Some("string"), _) => json!([
            format!("{value} == {text}"),
            format!("{value} != {text}"),
            format!("{value} in [{text}, 'ab']"),
            format!("size({value}) {operator} {number}"),
            format!("{value}.startsWith({text})"),
            format!("{value}.matches('^[a-zA-Z0-9]*$')"),
            format!("{value}.matches('.')"),
        ]),
        (Some("integer"), _) => {
            json!([format!("{value} {operator} {number}"), format!("{value} - 1 {operator} {number}")])
        }
        (Some("number"), _) => json!([format!("{value} {operator} {number}.0")]),
        (Some("boolean"), _) => json!([value]),
        _ if schema["additionalProperties"].is_object() => {
            let entry = condition(rng, &schema["additionalProperties"], &format!("{value}['a']"), 0);
            json!([
                format!("'a' in {value}"),
                entry,
                format!("{value}.all(key, key != 'a')"),
                format!("size({value}) {operator} {number}")
            ])
        }
        _ => json!(["true"]),
    };
    pick(rng, &choices).as_str().unwrap_or_default().to_owned()
}
