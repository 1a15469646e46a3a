//! Checks what `x-kubernetes-list-type` requires of a list's items.

use std::collections::HashSet;

use keelgen_support::Reason::{Forbidden, Invalid, Required};
use serde_json::Value;

use super::faults::{At, items, text};
use super::keywords::{LIST_KEYS as KEYS, LIST_TYPE};

pub(super) fn check(list: &Value, at: At<'_>) {
    let (list_type, item) = (text(&list[LIST_TYPE]), &list["items"]);
    if list_type == "atomic" || !item.is_object() {
        return;
    }
    if item["nullable"] == true {
        at.field("items").refuse_field(
            "nullable",
            Forbidden,
            format!("is not allowed on the items of a {list_type} list"),
        );
    }
    match (list_type, text(&item["type"])) {
        ("set", "object") if item["x-kubernetes-map-type"] != "atomic" => {
            at.field("items")
                .field("x-kubernetes-map-type")
                .refuse(Invalid, "the objects in a set need `x-kubernetes-map-type: atomic`");
        }
        ("set", "array") if matches!(text(&item[LIST_TYPE]), "set" | "map") => {
            at.field("items").refuse_field(LIST_TYPE, Invalid, "must be atomic for the lists in a set");
        }
        ("map", "object") if items(&list[KEYS]).is_empty() => {
            at.field(KEYS).refuse(Required, format!("`{LIST_TYPE}` map needs `{KEYS}`"))
        }
        ("map", "object") => check_keys(items(&list[KEYS]), item, at),
        ("map", _) => {
            at.field("items")
                .field("type")
                .refuse(Invalid, format!("`{LIST_TYPE}` map needs items with `type: object`"));
        }
        _ => {}
    }
}

fn check_keys(keys: &[Value], item: &Value, at: At<'_>) {
    let required: HashSet<_> = items(&item["required"]).iter().map(text).collect();
    let mut seen = HashSet::new();
    for key in keys.iter().map(text) {
        // The fault is in the list of keys, or in a keyword of the key's property.
        let (keyword, reason, why) = match item["properties"].get(key) {
            _ if !seen.insert(key) => (None, Invalid, "is repeated"),
            None => (None, Invalid, "is not a property of the items"),
            Some(it) if matches!(text(&it["type"]), "array" | "object") => (Some("type"), Invalid, "must be a scalar"),
            Some(it) if it["nullable"] == true => (Some("nullable"), Forbidden, "can't be `nullable`"),
            Some(it) if it["default"].is_null() && !required.contains(key) => {
                (Some("default"), Required, "must be `required` or have a `default`")
            }
            Some(_) => continue,
        };
        let message = format!("`{key}` in `{KEYS}` {why}");
        match keyword {
            Some(keyword) => at.field("items").field("properties").field(key).field(keyword).refuse(reason, message),
            None => at.field(KEYS).refuse(reason, message),
        }
    }
}
