//! Converts JSON to CEL values as the API server does, and converts them back.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value as Json;

use super::map::MapKind;
use super::value::ListKind;
use super::{Error, Map, Result, Timestamp, Value, convert, escape, go};
use crate::format::Format;
use crate::format::time::parse_duration;
use crate::structure::{JsonType, ListType, Structure};

type Members = serde_json::Map<String, Json>;

impl Value {
    /// Converts part of a document to a CEL value. A part that does not match `structure` fails only when a rule reads
    /// it.
    pub fn of<'a>(json: &Json, structure: impl Structure<'a>) -> Self {
        let wrong = |expected: &str| invalid(format!("expected {expected}, got {}", go_type(json)));
        match (structure.json_type(), json) {
            (_, Json::Null) if structure.nullable() => Self::Null,
            (_, Json::Null) => invalid("got null for schema with nullable=false"),
            (JsonType::Any, _) => Self::Untyped(Arc::new(json.clone())),
            (JsonType::Boolean, _) => json.as_bool().map_or_else(|| wrong("bool"), Self::Bool),
            (JsonType::Integer, _) => json.as_i64().map_or_else(|| wrong("int"), Self::Int),
            (JsonType::Number, _) => json.as_f64().map_or_else(|| wrong("float"), Self::Double),
            (JsonType::String, Json::String(text)) => {
                Self::formatted(text, structure.format()).unwrap_or_else(Self::Unreadable)
            }
            (JsonType::String, _) => wrong("string"),
            (JsonType::IntOrString, Json::String(text)) => text.as_str().into(),
            (JsonType::IntOrString, _) => json
                .as_i64()
                .map_or_else(|| invalid("expected XIntOrString value to be either a string or integer"), Self::Int),
            (JsonType::Array, Json::Array(items)) => list(items, structure),
            (JsonType::Array, _) => invalid("expected an array for the provided schema with type=array"),
            (JsonType::Object, Json::Object(members)) => object(members, structure),
            (JsonType::Object, _) => invalid("expected a map for the provided schema with type=object"),
        }
    }

    /// Converts a string from a document. Some formats turn it into a timestamp, a duration or bytes.
    pub fn formatted(text: &str, format: Option<Format>) -> Result<Self> {
        let (what, parsed) = match format {
            Some(Format::Date) => ("date formatted string", Timestamp::parse_date(text).map(Self::Timestamp)),
            Some(Format::DateTime) => {
                ("date-time formatted string", Timestamp::parse_date_time(text).map(Self::Timestamp))
            }
            Some(Format::Byte) => {
                ("byte formatted string", go::decode_url_base64(text).map(|bytes| Self::bytes(&bytes)))
            }
            Some(Format::Duration) => (
                "duration",
                parse_duration(text).map(Self::Duration).ok_or_else(|| format!("unable to parse {text} as duration")),
            ),
            _ => return Ok(text.into()),
        };
        parsed.map_err(|reason| Error::new(format!("Invalid {what} {text}: {reason}")))
    }

    /// Converts the value to JSON. An empty optional, or a value that has no JSON form, becomes null.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Uint(value) => (*value).into(),
            Self::Double(value) => (*value).into(),
            Self::Bytes(bytes) => STANDARD.encode(bytes).into(),
            Self::List(list) => list.items.iter().map(Self::to_json).collect(),
            Self::Map(map) => Json::Object(
                map.entries.iter().filter_map(|(key, value)| Some((convert::text_of(key)?, value.to_json()))).collect(),
            ),
            Self::Optional(Some(value)) => value.to_json(),
            Self::Untyped(json) | Self::Undeclared(json) => Json::clone(json),
            other => convert::text_of(other).map_or(Json::Null, Json::String),
        }
    }
}

fn list<'a>(items: &[Json], structure: impl Structure<'a>) -> Value {
    let kind = match structure.list_type() {
        ListType::Atomic => ListKind::Atomic,
        ListType::Set => ListKind::Set,
        // The server looks keys up by their escaped names, so a key like `namespace` never distinguishes items.
        ListType::Map => {
            ListKind::Keyed(structure.list_keys().map(|key| escape(key).unwrap_or_else(|| key.to_owned())).collect())
        }
    };
    Value::list_of_kind(items.iter().map(|item| typed_or_not(item, structure.items())).collect(), kind)
}

fn object<'a>(members: &Members, structure: impl Structure<'a>) -> Value {
    let is_map = structure.values().is_some() && structure.properties().next().is_none() && !structure.is_resource();
    if is_map {
        return map(members, MapKind::Document, |_, member| typed_or_not(member, structure.values()));
    }
    let mut object = map(members, MapKind::Object, |name, member| match (name, member) {
        (_, Json::Null) => Value::Null,
        ("apiVersion" | "kind", Json::String(text)) if structure.is_resource() => text.as_str().into(),
        ("metadata", Json::Object(metadata)) if structure.is_resource() => {
            map(metadata, MapKind::Object, |name, member| match (name, member) {
                ("name" | "generateName", Json::String(text)) => text.as_str().into(),
                _ => typed_or_not(member, structure.property("metadata").and_then(|declared| declared.property(name))),
            })
        }
        _ => typed_or_not(member, structure.property(name)),
    });
    if let Value::Map(map) = &mut object
        && let Some(map) = Arc::get_mut(map)
    {
        let zeros = structure.zeros().into_iter();
        map.zeros.extend(zeros.map(|(name, zero)| (name.to_owned(), typed_or_not(&zero, structure.property(name)))));
    }
    object
}

fn map(members: &Members, kind: MapKind, convert: impl Fn(&str, &Json) -> Value) -> Value {
    let entries = members.iter().map(|(name, member)| (name.as_str().into(), convert(name, member)));
    Value::Map(Arc::new(Map::new(entries.collect(), kind)))
}

fn typed_or_not<'a>(json: &Json, structure: Option<impl Structure<'a>>) -> Value {
    structure.map_or_else(|| Value::Undeclared(Arc::new(json.clone())), |structure| Value::of(json, structure))
}

fn invalid(reason: impl std::fmt::Display) -> Value {
    Value::Unreadable(Error::new(format!("invalid data, {reason}")))
}

fn go_type(json: &Json) -> &'static str {
    match json {
        Json::Null => "<nil>",
        Json::Bool(_) => "bool",
        Json::Number(number) if number.is_i64() => "int64",
        Json::Number(_) => "float64",
        Json::String(_) => "string",
        Json::Array(_) => "[]interface {}",
        Json::Object(_) => "map[string]interface {}",
    }
}
