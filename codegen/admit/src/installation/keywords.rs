//! The keywords that a CRD's schema may have, and the types of their values.

use serde_json::Value;

pub(super) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(super) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(super) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub(super) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(super) const RULES: &str = "x-kubernetes-validations";

/// What the API server can decode as the value of a keyword.
pub(super) struct Expected {
    pub fits: fn(&Value) -> bool,
    pub description: &'static str,
}

/// Returns `None` for a keyword that the API server does not know.
pub(super) fn expected(keyword: &str) -> Option<Expected> {
    fn is_list_of(value: &Value, is_item: fn(&Value) -> bool) -> bool {
        value.as_array().is_some_and(|items| items.iter().all(|item| item.is_null() || is_item(item)))
    }
    let (fits, description): (fn(&Value) -> bool, _) = match keyword {
        "type" => (Value::is_string, "a single type other than null; use `nullable`"),
        "description" | "title" | "format" | "pattern" | "id" | "$schema" | "$ref" | LIST_TYPE | MAP_TYPE => {
            (Value::is_string, "a string")
        }
        "nullable" | "uniqueItems" | "exclusiveMinimum" | "exclusiveMaximum" | EMBEDDED | INT_OR_STRING | PRESERVE => {
            (Value::is_boolean, "true or false")
        }
        "minimum" | "maximum" | "multipleOf" => (Value::is_number, "a number"),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            (Value::is_i64, "an integer")
        }
        "required" | LIST_KEYS => (|it| is_list_of(it, Value::is_string), "a list of names"),
        "allOf" | "anyOf" | "oneOf" | RULES => (|it| is_list_of(it, Value::is_object), "a list of objects"),
        "enum" => (Value::is_array, "a list"),
        "properties" | "not" | "externalDocs" | "definitions" | "dependencies" | "patternProperties" => {
            (Value::is_object, "an object")
        }
        "additionalProperties" | "additionalItems" => {
            (|it| it.is_object() || it.is_boolean(), "a schema, true or false")
        }
        "items" | "default" | "example" => (|_| true, "anything"),
        _ => return None,
    };
    Some(Expected { fits, description })
}
