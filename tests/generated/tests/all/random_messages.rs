//! Makes random protobuf messages as JSON, from few enough values that rules both hold and fail.

use fastrand::Rng;
use keelgen_support::proto::{Count, Kind, Types};
use serde_json::{Value, json};

fn random(rng: &mut Rng, types: &dyn Types, kind: Kind<'_>, depth: usize) -> Value {
    let choices = match kind.wrapped() {
        Kind::Bool => json!([true, false]),
        Kind::Bytes => json!(["", "YQ==", "YWJjZA=="]),
        Kind::Double | Kind::Float => json!([0, 0.5, -2, 3, "NaN"]),
        Kind::String => json!(["", "a", "b", "abcde"]),
        Kind::Uint64 => json!([0, 1, 3, "18446744073709551615"]),
        Kind::Enum("google.protobuf.NullValue") => json!([null]),
        Kind::Enum(name) => types.values(name).iter().map(|&(_, number)| number).chain([9]).collect(),
        Kind::Message(name) => match name.strip_prefix("google.protobuf.") {
            None => return message(rng, types, name, depth + 1),
            Some("Any") => {
                json!([{}, {"@type": "x/every.v1.Option"}, {"@type": "x/every.v1.Everything.Inner", "size": 1}])
            }
            Some("BoolValue") => json!([true, false]),
            Some("Duration") => json!(["0s", "7200s"]),
            Some("Empty") => json!([{}]),
            Some("BytesValue" | "FieldMask" | "StringValue") => json!(["", "abcd"]),
            Some("ListValue") => json!([[], [null], [1]]),
            Some("Struct") => json!([{}, {"a": null}, {"b": 1, "c": null}]),
            Some("Timestamp") => json!(["2030-01-31T01:00:00Z", "2030-01-31T13:00:00Z"]),
            Some("Value") => json!([null, false, "a"]),
            Some(_) => json!([0, 1, 2]),
        },
        _ => json!([0, 1, 2, 3]),
    };
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

pub fn message(rng: &mut Rng, types: &dyn Types, name: &str, depth: usize) -> Value {
    let (fields, mut object) = (types.fields(name).unwrap(), json!({}));
    let mut has_choice = false;
    for field in fields {
        let is_wanted = depth < 3 && rng.usize(..fields.len().min(6 * depth + 6)) < 2;
        let is_choice = matches!(field.count, Count::Oneof(_));
        if field.count != Count::Always && (!is_wanted || (is_choice && std::mem::replace(&mut has_choice, true))) {
            continue;
        }
        let mut values = (0..rng.usize(1..4)).map(|_| random(rng, types, field.kind, depth));
        object[field.json_name] = match field.count {
            Count::Repeated => values.collect(),
            Count::Map(Kind::Bool) => ["true"].into_iter().zip(values).collect(),
            Count::Map(Kind::String) => ["b", "a"].into_iter().zip(values).collect(),
            Count::Map(_) => ["1", "2"].into_iter().zip(values).collect(),
            _ => values.next().unwrap(),
        };
    }
    object
}
