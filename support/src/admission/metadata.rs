//! Reads `apiVersion`, `kind` and `metadata` as the server's Go types do, whatever the schema says about them.

use serde_json::Value;

use super::prune::Pruner;
use crate::cel::Timestamp;
use crate::check::{At, Subject, wrong_type};
use crate::json::{self, Object};
use crate::kind::KindInfo;
use crate::path::Keys;
use crate::report::{Problem, Reason};
use crate::structure::JsonType;

/// The Go type of a metadata field. A field is omitted if it is null, or if it is the zero value of a non-pointer type.
#[derive(Clone, Copy)]
pub(super) enum Go {
    String,
    /// A string that is written even when it is empty.
    KeptString,
    Int,
    IntPointer,
    BoolPointer,
    Time,
    StringMap,
    List(&'static Go),
    Struct(&'static [(&'static str, Go)]),
    Raw,
}

pub(super) const OBJECT_META: &[(&str, Go)] = &[
    ("annotations", Go::StringMap),
    ("creationTimestamp", Go::Time),
    ("deletionGracePeriodSeconds", Go::IntPointer),
    ("deletionTimestamp", Go::Time),
    ("finalizers", Go::List(&Go::KeptString)),
    ("generateName", Go::String),
    ("generation", Go::Int),
    ("labels", Go::StringMap),
    ("managedFields", Go::List(&Go::Struct(MANAGED_FIELDS))),
    ("name", Go::String),
    ("namespace", Go::String),
    ("ownerReferences", Go::List(&Go::Struct(OWNER_REFERENCE))),
    ("resourceVersion", Go::String),
    ("selfLink", Go::String),
    ("uid", Go::String),
];

const OWNER_REFERENCE: &[(&str, Go)] = &[
    ("apiVersion", Go::KeptString),
    ("blockOwnerDeletion", Go::BoolPointer),
    ("controller", Go::BoolPointer),
    ("kind", Go::KeptString),
    ("name", Go::KeptString),
    ("uid", Go::KeptString),
];

const MANAGED_FIELDS: &[(&str, Go)] = &[
    ("apiVersion", Go::String),
    ("fieldsType", Go::String),
    ("fieldsV1", Go::Raw),
    ("manager", Go::String),
    ("operation", Go::String),
    ("subresource", Go::String),
    ("time", Go::Time),
];

/// Checks that the document's `apiVersion` and `kind` match this kind.
pub(super) fn check_identity(kind: KindInfo<'_>, document: &Value, at: At<'_>) {
    if !document.is_object() {
        return bad_request(at, wrong_type(document.view(), JsonType::Object));
    }
    // The API server first looks these two keys up case-insensitively.
    let is_identity =
        |key: &str| ["apiVersion", "kind"].iter().any(|name| key != *name && key.eq_ignore_ascii_case(name));
    for (key, value) in document.as_object().into_iter().flatten() {
        if is_identity(key) && !value.is_string() && !value.is_null() {
            bad_request(at.property(key), "is an unknown field that differs from a known one only in case".to_owned());
        }
    }
    if document["apiVersion"] != kind.api_version {
        bad_request(at.property("apiVersion"), format!("must be {}", kind.api_version));
    }
    match document["kind"].as_str() {
        Some(name) if name == kind.kind => {}
        None | Some("") => bad_request(at.property("kind"), format!("must be {}", kind.kind)),
        Some(_) => at.property("kind").refuse(Reason::Invalid, format!("must be {}", kind.kind)),
    }
}

/// Decodes the `apiVersion`, `kind` and `metadata` of a resource in place.
pub(super) fn decode(resource: &mut Object, at: At<'_>, pruner: Pruner) {
    for name in ["apiVersion", "kind"] {
        if let Some(value) = resource.get(name).filter(|value| !value.is_string()) {
            bad_request(at.property(name), wrong_type(value.view(), JsonType::String));
        }
    }
    if let Some(metadata) = resource.get_mut("metadata") {
        decode_struct(OBJECT_META, metadata, at.property("metadata"), pruner);
    }
}

/// Prepares an object's metadata as the API server does before validation. Returns whether a name had to be generated.
pub(super) fn prepare(kind: KindInfo<'_>, object: &mut Value) -> bool {
    const LONGEST_PREFIX: usize = 58;
    let metadata =
        object.as_object_mut().map(|object| object.entry("metadata").or_insert_with(|| Object::new().into()));
    let Some(Value::Object(metadata)) = metadata else { return false };
    if !kind.namespaced {
        metadata.remove("namespace");
    }
    let prefix = metadata.get("generateName").and_then(Value::as_str).filter(|_| !metadata.contains_key("name"));
    let Some(prefix) = prefix else { return false };
    let name: String = prefix.chars().take(LONGEST_PREFIX).chain("xxxxx".chars()).collect();
    metadata.insert("name".to_owned(), name.into());
    true
}

fn decode_struct(fields: &[(&str, Go)], value: &mut Value, at: At<'_>, pruner: Pruner) {
    if value.is_null() {
        *value = Object::new().into();
    }
    let Value::Object(members) = value else { return bad_request(at, wrong_type(value.view(), JsonType::Object)) };
    members.retain(|key, member| match fields.iter().find(|(name, _)| name == key) {
        Some(&(_, go)) => !member.is_null() && decode_field(go, member, at.property(key), pruner),
        None => {
            pruner.unknown(at, Keys::Bracketed, key, fields.iter().map(|&(name, _)| name));
            false
        }
    });
    for (name, _) in fields.iter().filter(|(_, go)| matches!(go, Go::KeptString)) {
        members.entry(*name).or_insert_with(|| "".into());
    }
}

/// Decodes a field in place, and returns whether to keep it.
fn decode_field(go: Go, value: &mut Value, at: At<'_>, pruner: Pruner) -> bool {
    if matches!(go, Go::Int | Go::IntPointer) {
        json::normalize_numbers(value);
    }
    match (go, &mut *value) {
        (Go::String, Value::String(text)) => return !text.is_empty(),
        (Go::Int, Value::Number(number)) if number.is_i64() => return number.as_i64() != Some(0),
        (Go::IntPointer, Value::Number(number)) if number.is_i64() => {}
        (Go::KeptString, Value::String(_)) | (Go::BoolPointer, Value::Bool(_)) | (Go::Raw, _) => {}
        (Go::Time, Value::String(text)) => match Timestamp::in_utc_seconds(text) {
            Some(utc) => *text = utc,
            None => bad_request(at, "must be a time such as 2024-05-06T07:08:09Z".to_owned()),
        },
        (Go::StringMap, Value::Object(members)) => {
            for (key, member) in members.iter_mut() {
                decode_string(member, at.key(key));
            }
            return !members.is_empty();
        }
        (Go::List(go), Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                match go {
                    Go::Struct(fields) => decode_struct(fields, item, at.index(index), pruner),
                    _ => decode_string(item, at.index(index)),
                }
            }
            return !items.is_empty();
        }
        _ => bad_request(at, wrong_type(value.view(), go.json_type())),
    }
    true
}

fn decode_string(value: &mut Value, at: At<'_>) {
    match value {
        Value::Null => *value = "".into(),
        Value::String(_) => {}
        _ => bad_request(at, wrong_type(value.view(), JsonType::String)),
    }
}

impl Go {
    fn json_type(self) -> JsonType {
        match self {
            Self::String | Self::KeptString | Self::Time => JsonType::String,
            Self::Int | Self::IntPointer => JsonType::Integer,
            Self::BoolPointer => JsonType::Boolean,
            Self::StringMap | Self::Struct(_) => JsonType::Object,
            Self::List(_) => JsonType::Array,
            Self::Raw => JsonType::Any,
        }
    }
}

fn bad_request(at: At<'_>, explanation: String) {
    at.push(Problem::with_path_in_message(at.path(), "", Reason::BadRequest, explanation));
}
