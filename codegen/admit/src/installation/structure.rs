//! Checks that a schema is structural, and has only keywords that a CRD may have.
//!
//! This reads the schema as it is written, because the model normalises many of these faults away.

use keelgen_support::Reason::{self, BadRequest, Forbidden, Invalid, NotSupported, Required, UnknownField};
use serde_json::Value;

use super::faults::{At, is_set, items, members, required_or, text};
use super::keywords::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, RULES, expected};
use super::lists;

const TYPES: [&str; 7] = ["", "array", "boolean", "integer", "number", "object", "string"];
const RULE_FIELDS: [&str; 6] = ["fieldPath", "message", "messageExpression", "optionalOldSelf", "reason", "rule"];

/// Where a schema is, as far as that decides what it may contain.
#[derive(Clone, Copy, Default)]
struct Position {
    is_root: bool,
    in_combinator: bool,
    /// Within the `apiVersion`, `kind` or `metadata` of a resource.
    in_metadata: bool,
    /// The place that a message names, if a `default` is not allowed here.
    forbids_default: Option<&'static str>,
    /// Below `items` and `additionalProperties`, the server drops unknown keywords even with strict field validation.
    drops_unknown: bool,
}

pub(super) fn check(root: &Value, has_status: bool, at: At<'_>) {
    check_root(root, has_status, at);
    check_node(root, Position { is_root: true, ..Position::default() }, at);
    for branch in branches(root) {
        check_declared(branch, root, at);
    }
}

fn check_root(root: &Value, has_status: bool, at: At<'_>) {
    for (key, value) in members(root).filter(|(_, value)| !value.is_null()) {
        match key {
            "type" if is_set(value) && value != "object" => at.refuse_field(key, Invalid, "must be object at the root"),
            "nullable" if value == true => at.refuse_field(key, Forbidden, "is not allowed at the root"),
            "additionalProperties" => at.refuse_field(key, Forbidden, "is not allowed at the root"),
            "allOf" | "anyOf" | "oneOf" | "not" | "enum" | "default" | "minProperties" | "maxProperties" | EMBEDDED
            | MAP_TYPE
                if has_status && is_set(value) =>
            {
                at.refuse(
                    Invalid,
                    format!("`{key}` is not allowed at the root of a version with the status subresource"),
                );
            }
            _ => {}
        }
    }
    let (metadata, properties) = (&root["properties"]["metadata"], at.field("properties"));
    let at = properties.field("metadata");
    for key in constraints(metadata).filter(|key| !matches!(*key, "type" | "properties" | "default")) {
        at.refuse(Forbidden, format!("`{key}` is not allowed in the root's `metadata`"));
    }
    for (name, _) in members(&metadata["properties"]).filter(|(name, _)| !matches!(*name, "name" | "generateName")) {
        at.refuse(Forbidden, format!("`{name}` can't be declared in `metadata`, only `name` and `generateName`"));
    }
}

fn check_node(schema: &Value, position: Position, at: At<'_>) {
    if !(schema.is_object() || schema.is_null()) {
        return at.refuse(BadRequest, "a schema must be an object");
    }
    let below = Position { is_root: false, ..position };
    for (key, value) in members(schema).filter(|(_, value)| !value.is_null()) {
        match expected(key) {
            None if position.drops_unknown => continue,
            None => at.refuse_field(key, UnknownField, "is an unknown field in a CRD's schema"),
            Some(expected) if !(expected.fits)(value) => {
                at.refuse_field(key, BadRequest, format!("must be {}", expected.description));
                continue;
            }
            Some(_) => check_keyword(key, value, schema, position, at),
        }
        match key {
            "properties" => check_properties(schema, position, at.field(key)),
            "items" if value.is_object() => check_node(value, Position { drops_unknown: true, ..below }, at.field(key)),
            "additionalProperties" if value.is_object() => {
                let in_map = position.in_metadata.then_some("a map within `metadata`");
                let forbids_default = position.forbids_default.or(in_map);
                check_node(value, Position { drops_unknown: true, forbids_default, ..below }, at.field(key));
            }
            "allOf" | "anyOf" | "oneOf" | "not" => check_combinator(key, value, below, at.field(key)),
            _ if position.in_combinator => {}
            LIST_TYPE => lists::check(schema, at),
            RULES if !position.drops_unknown => check_rule_fields(items(value), at.field(key)),
            EMBEDDED if value == true => check_embedded(schema, position, at),
            _ => {}
        }
    }
    if !position.in_combinator {
        check_type(schema, at);
    }
}

fn check_keyword(key: &str, value: &Value, schema: &Value, position: Position, at: At<'_>) {
    let refuse = |reason: Reason, why: &str| at.refuse_field(key, reason, why);
    // The server reports these faults at the keyword that is missing.
    let needs = |other: &str, wanted: &str| {
        if schema[other] != wanted {
            at.field(other).refuse(required_or(&schema[other], Invalid), format!("`{key}` needs `{other}: {wanted}`"));
        }
    };
    match key {
        _ if position.in_combinator && is_structural(key, value) => {
            refuse(Forbidden, "is not allowed within allOf, anyOf, oneOf or not");
        }
        "type" if value == "null" => refuse(NotSupported, "must be a single type other than null; use `nullable`"),
        "type" if !TYPES.contains(&text(value)) => {
            refuse(NotSupported, &format!("must be one of {}", TYPES[1..].join(", ")))
        }
        "$ref" | "dependencies" | "additionalItems" => refuse(Forbidden, "is not supported"),
        "$schema" | "id" | "definitions" | "patternProperties" if is_set(value) => {
            refuse(Forbidden, "is not supported")
        }
        "items" if !items(value).is_empty() => refuse(Forbidden, "must be one schema, not a list"),
        "uniqueItems" if value == true => refuse(Forbidden, "can't be true; use `x-kubernetes-list-type: set`"),
        "additionalProperties" if value != true && is_set(&schema["properties"]) => {
            refuse(Forbidden, "can't be used beside `properties`");
        }
        "default" if let Some(place) = position.forbids_default => {
            refuse(Forbidden, &format!("is not allowed in {place}"))
        }
        PRESERVE if value == false => refuse(Invalid, "must be true or left out"),
        PRESERVE | EMBEDDED if value == true && schema[INT_OR_STRING] == true => {
            refuse(Invalid, "can't be used beside `x-kubernetes-int-or-string`");
        }
        MAP_TYPE if !matches!(text(value), "atomic" | "granular") => refuse(NotSupported, "must be atomic or granular"),
        MAP_TYPE => needs("type", "object"),
        LIST_TYPE if !matches!(text(value), "atomic" | "set" | "map") => {
            refuse(NotSupported, "must be atomic, set or map")
        }
        LIST_TYPE => needs("type", "array"),
        LIST_KEYS if is_set(value) => needs(LIST_TYPE, "map"),
        _ => {}
    }
}

fn is_structural(key: &str, value: &Value) -> bool {
    match key {
        "type" | "title" | "description" | "nullable" => is_set(value),
        "additionalProperties" => value != false,
        "default" => true,
        _ => key.starts_with("x-kubernetes-") && is_set(value),
    }
}

fn check_rule_fields(rules: &[Value], at: At<'_>) {
    for (index, rule) in rules.iter().enumerate() {
        for (key, _) in members(rule).filter(|(key, _)| !RULE_FIELDS.contains(key)) {
            at.index(index).refuse_field(key, UnknownField, "is an unknown field in a rule");
        }
    }
}

fn check_type(schema: &Value, at: At<'_>) {
    let name = &schema["type"];
    if !is_set(name) && schema[INT_OR_STRING] != true && schema[PRESERVE] != true && schema["$ref"].is_null() {
        at.field("type").refuse(Required, format!("this schema needs a `type`, or `{PRESERVE}: true`"));
    } else if name == "array" && !schema["items"].is_object() && items(&schema["items"]).is_empty() {
        at.field("items").refuse(Required, "an array needs `items`");
    }
}

fn check_properties(schema: &Value, position: Position, at: At<'_>) {
    let is_resource = position.is_root || schema[EMBEDDED] == true;
    for (name, property) in members(&schema["properties"]) {
        let mut below = Position { is_root: false, ..position };
        if position.in_combinator && name == "metadata" {
            at.refuse_field(name, Forbidden, "can't be a property within allOf, anyOf, oneOf or not");
        }
        if is_resource && matches!(name, "apiVersion" | "kind" | "metadata") {
            let expected = if name == "metadata" { "object" } else { "string" };
            if property["type"] != expected {
                at.field(name)
                    .field("type")
                    .refuse(Invalid, format!("`{name}` of a resource must have `type: {expected}`"));
            }
            below.in_metadata = true;
            if position.is_root {
                below.forbids_default = Some("the root's `apiVersion`, `kind` or `metadata`");
            }
        }
        check_node(property, below, at.field(name));
    }
}

fn check_embedded(schema: &Value, position: Position, at: At<'_>) {
    if position.in_metadata {
        at.refuse_field(EMBEDDED, Forbidden, "is not allowed within `metadata`");
    } else if schema["type"] != "object" {
        at.field("type").refuse(required_or(&schema["type"], Invalid), format!("`{EMBEDDED}` needs `type: object`"));
    } else if !schema["additionalProperties"].is_null() {
        at.refuse_field("additionalProperties", Forbidden, format!("can't be used beside `{EMBEDDED}`"));
    } else if schema[PRESERVE] != true && !is_set(&schema["properties"]) {
        at.field("properties").refuse(Required, format!("`{EMBEDDED}` needs `properties` or `{PRESERVE}: true`"));
    }
}

fn check_combinator(key: &str, value: &Value, position: Position, at: At<'_>) {
    let inside = Position { in_combinator: true, ..position };
    if key == "not" {
        return check_node(value, inside, at);
    }
    // The types of an int-or-string may be listed in `anyOf`, either directly or in the first branch of `allOf`.
    let check_order = |any_of: &Value, is_first: bool, at: At<'_>| {
        if !is_first || any_of[0]["type"] != "integer" {
            let message =
                "`type` is allowed within `anyOf` only as integer and then string, before any other `allOf` branch";
            at.index(0).field("type").refuse_order(message);
        }
    };
    if key == "anyOf" && !position.in_combinator && is_int_or_string(value) {
        return check_order(value, true, at);
    }
    for (index, branch) in items(value).iter().enumerate() {
        if key == "allOf" && !position.in_combinator && is_int_or_string(&branch["anyOf"]) {
            check_order(&branch["anyOf"], index == 0, at.index(index).field("anyOf"));
            let others = members(branch).filter(|(key, _)| *key != "anyOf").map(|(key, it)| (key, it.clone()));
            check_node(&others.collect(), inside, at.index(index));
        } else {
            check_node(branch, inside, at.index(index));
        }
    }
}

fn is_int_or_string(any_of: &Value) -> bool {
    let is_only = |branch: &Value, name: &str| text(&branch["type"]) == name && constraints(branch).eq(["type"]);
    let has = |name: &str| items(any_of).iter().any(|branch| is_only(branch, name));
    items(any_of).len() == 2 && has("integer") && has("string")
}

/// The keywords of a schema that the server keeps in its structural form.
fn constraints(schema: &Value) -> impl Iterator<Item = &str> {
    let is_dropped = |key: &str| matches!(key, "example" | "externalDocs") || expected(key).is_none();
    members(schema).filter(move |(key, value)| is_set(value) && !is_dropped(key)).map(|(key, _)| key)
}

/// Checks that what a branch of a combinator names is also declared outside it. `at` is the place of `outside`.
fn check_declared(branch: &Value, outside: &Value, at: At<'_>) {
    const UNDECLARED: &str = "must also be declared outside allOf, anyOf, oneOf and not";
    for nested in branches(branch) {
        check_declared(nested, outside, at);
    }
    for (name, property) in members(&branch["properties"]) {
        match outside["properties"].get(name) {
            Some(declared) => check_declared(property, declared, at.field("properties").field(name)),
            None => at.field("properties").refuse_field(name, Required, UNDECLARED),
        }
    }
    match (branch.get("items").filter(|it| it.is_object()), outside.get("items")) {
        (Some(items), Some(declared)) => check_declared(items, declared, at.field("items")),
        (Some(_), None) => at.refuse_field("items", Required, UNDECLARED),
        (None, _) => {}
    }
}

fn branches(schema: &Value) -> impl Iterator<Item = &Value> {
    ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| items(&schema[key])).chain(schema.get("not"))
}
