//! Checks that a schema is structural, and has only keywords that a CRD may have.
//!
//! This reads the schema as it is written, because the model normalises many of these faults away.

use keelgen_support::suggest::did_you_mean;
use serde_json::Value;

use super::faults::{At, is_set, items, members, text};
use super::lists;

const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const EXTENSIONS: [&str; 7] = [
    EMBEDDED,
    INT_OR_STRING,
    PRESERVE,
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
    "x-kubernetes-validations",
];
/// The keywords of JSON Schema that the loader accepts without a warning, but that the server's type lacks.
const UNKNOWN: &str = "$anchor $comment $defs $id $vocabulary const contentEncoding contentMediaType contentSchema \
                       deprecated discriminator examples markdownDescription readOnly writeOnly";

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
    each_branch(root, at, &|branch, at| check_declared(branch, root, at));
}

fn check_root(root: &Value, has_status: bool, at: At<'_>) {
    for (key, value) in members(root).filter(|(_, value)| !value.is_null()) {
        match key {
            "type" if is_set(value) && value != "object" => at.refuse_field(key, "must be object at the root"),
            "nullable" if value == true => at.refuse_field(key, "is not allowed at the root"),
            "additionalProperties" => at.refuse_field(key, "is not allowed at the root"),
            "allOf"
            | "anyOf"
            | "oneOf"
            | "not"
            | "enum"
            | "default"
            | "minProperties"
            | "maxProperties"
            | EMBEDDED
            | "x-kubernetes-map-type"
                if has_status && is_set(value) =>
            {
                at.refuse_field(key, "is not allowed at the root of a version with the status subresource");
            }
            _ => {}
        }
    }
    let (metadata, properties) = (&root["properties"]["metadata"], at.field("properties"));
    let at = properties.field("metadata");
    for key in constraints(metadata).filter(|key| !matches!(*key, "type" | "properties" | "default")) {
        at.refuse_field(key, "is not allowed in the root's `metadata`");
    }
    for (name, _) in members(&metadata["properties"]).filter(|(name, _)| !matches!(*name, "name" | "generateName")) {
        at.field("properties").refuse_field(name, "can't be declared in `metadata`, only `name` and `generateName`");
    }
}

fn check_node(schema: &Value, position: Position, at: At<'_>) {
    if schema.is_boolean() {
        return at.refuse("a schema must be an object, not true or false");
    }
    let below = Position { is_root: false, ..position };
    for (key, value) in members(schema).filter(|(_, value)| !value.is_null()) {
        // Nearly every node has these, and they can only be wrong in a combinator.
        if !position.in_combinator
            && (key == "description" || (key == "type" && value.as_str().is_some_and(|it| it != "null")))
        {
            continue;
        }
        if let Some(why) = keyword_fault(key, value, schema, position) {
            at.refuse_field(key, why);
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
            "x-kubernetes-list-type" => lists::check(schema, at),
            EMBEDDED if value == true => check_embedded(schema, position, at),
            _ => {}
        }
    }
    if !position.in_combinator {
        check_type(schema, at);
    }
}

/// Returns why a keyword is not allowed, as the rest of a sentence that starts with its name.
fn keyword_fault(key: &str, value: &Value, schema: &Value, position: Position) -> Option<String> {
    let why = match key {
        _ if position.in_combinator && is_structural(key, value) => "is not allowed within allOf, anyOf, oneOf or not",
        "properties" | "items" | "required" => return None,
        "$ref" => "is not supported",
        "$schema" | "id" | "definitions" if is_set(value) => "is not supported",
        "type" if value.is_array() || value == "null" => "must be a single type other than null; use `nullable`",
        "exclusiveMinimum" | "exclusiveMaximum" if value.is_number() => "must be true or false",
        "uniqueItems" if value == true => "can't be true; use `x-kubernetes-list-type: set`",
        "additionalProperties" if value != true && is_set(&schema["properties"]) => "can't be used beside `properties`",
        "default" => return position.forbids_default.map(|place| format!("is not allowed in {place}")),
        PRESERVE if value == false => "must be true or left out",
        PRESERVE | EMBEDDED if value == true && schema[INT_OR_STRING] == true => {
            "can't be used beside `x-kubernetes-int-or-string`"
        }
        "x-kubernetes-map-type" if schema["type"] != "object" => "needs `type: object`",
        "x-kubernetes-map-type" if value != "atomic" && value != "granular" => "must be atomic or granular",
        "x-kubernetes-list-type" if schema["type"] != "array" => "needs `type: array`",
        "x-kubernetes-list-map-keys" if is_set(value) && schema["x-kubernetes-list-type"] != "map" => {
            "needs `x-kubernetes-list-type: map`"
        }
        _ if !position.drops_unknown && is_unknown(key) => "is an unknown field in a CRD's schema",
        _ => return None,
    };
    Some(why.to_owned())
}

fn is_structural(key: &str, value: &Value) -> bool {
    match key {
        "type" | "title" | "description" | "nullable" => is_set(value),
        "additionalProperties" => value != false,
        "default" => true,
        _ => EXTENSIONS.contains(&key) && is_set(value),
    }
}

fn is_unknown(key: &str) -> bool {
    match key.starts_with("x-") {
        // The loader warns about a misspelt extension.
        true => !EXTENSIONS.contains(&key) && did_you_mean(key, EXTENSIONS).is_empty(),
        false => UNKNOWN.contains(key) && UNKNOWN.split(' ').any(|unknown| unknown == key),
    }
}

fn check_type(schema: &Value, at: At<'_>) {
    let name = &schema["type"];
    if !is_set(name) && schema[INT_OR_STRING] != true && schema[PRESERVE] != true && schema["$ref"].is_null() {
        at.refuse(format!("this schema needs a `type`, or `{PRESERVE}: true`"));
    } else if name == "array" && schema["items"].is_null() {
        at.refuse("an array needs `items`");
    }
}

fn check_properties(schema: &Value, position: Position, at: At<'_>) {
    let is_resource = position.is_root || schema[EMBEDDED] == true;
    for (name, property) in members(&schema["properties"]) {
        let mut below = Position { is_root: false, ..position };
        if position.in_combinator && name == "metadata" {
            at.refuse_field(name, "can't be a property within allOf, anyOf, oneOf or not");
        }
        if is_resource && matches!(name, "apiVersion" | "kind" | "metadata") {
            let expected = if name == "metadata" { "object" } else { "string" };
            if property["type"] != expected {
                at.refuse_field(name, format!("of a resource must have `type: {expected}`"));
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
        at.refuse_field(EMBEDDED, "is not allowed within `metadata`");
    } else if schema["type"] != "object" || !schema["additionalProperties"].is_null() {
        at.refuse_field(EMBEDDED, "needs `type: object`, without `additionalProperties`");
    } else if schema[PRESERVE] != true && !is_set(&schema["properties"]) {
        at.refuse_field(EMBEDDED, format!("needs `properties` or `{PRESERVE}: true`"));
    }
}

fn check_combinator(key: &str, value: &Value, position: Position, at: At<'_>) {
    let inside = Position { in_combinator: true, ..position };
    if key == "not" {
        return check_node(value, inside, at);
    }
    // The types of an int-or-string may be listed in `anyOf`, either directly or in the first branch of `allOf`.
    if key == "anyOf" && !position.in_combinator && is_int_or_string(value) {
        return;
    }
    for (index, branch) in items(value).iter().enumerate() {
        if key == "allOf" && index == 0 && !position.in_combinator && is_int_or_string(&branch["anyOf"]) {
            let others = members(branch).filter(|(key, _)| *key != "anyOf").map(|(key, it)| (key, it.clone()));
            check_node(&others.collect(), inside, at.index(index));
        } else {
            check_node(branch, inside, at.index(index));
        }
    }
}

fn is_int_or_string(any_of: &Value) -> bool {
    let is_only = |branch: &Value, name: &str| text(&branch["type"]) == name && constraints(branch).eq(["type"]);
    matches!(items(any_of), [first, second] if is_only(first, "integer") && is_only(second, "string"))
}

/// The keywords of a schema that the server keeps in its structural form.
fn constraints(schema: &Value) -> impl Iterator<Item = &str> {
    let is_dropped = |key: &str| matches!(key, "example" | "externalDocs") || is_unknown(key);
    members(schema).filter(move |(key, value)| is_set(value) && !is_dropped(key)).map(|(key, _)| key)
}

/// Checks that what a branch of a combinator names is also declared outside it.
fn check_declared(branch: &Value, outside: &Value, at: At<'_>) {
    const UNDECLARED: &str = "must also be declared outside allOf, anyOf, oneOf and not";
    each_branch(branch, at, &|nested, at| check_declared(nested, outside, at));
    for (name, property) in members(&branch["properties"]) {
        match outside["properties"].get(name) {
            Some(declared) => check_declared(property, declared, at.field("properties").field(name)),
            None if outside["additionalProperties"].is_object() => {}
            None => at.field("properties").refuse_field(name, UNDECLARED),
        }
    }
    match (branch.get("items").filter(|it| it.is_object()), outside.get("items")) {
        (Some(items), Some(declared)) => check_declared(items, declared, at.field("items")),
        (Some(_), None) => at.refuse_field("items", UNDECLARED),
        (None, _) => {}
    }
}

fn each_branch(schema: &Value, at: At<'_>, visit: &dyn Fn(&Value, At<'_>)) {
    for key in ["allOf", "anyOf", "oneOf"] {
        for (index, branch) in items(&schema[key]).iter().enumerate() {
            visit(branch, at.field(key).index(index));
        }
    }
    if let Some(branch) = schema.get("not") {
        visit(branch, at.field("not"));
    }
}
