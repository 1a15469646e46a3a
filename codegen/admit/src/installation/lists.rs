//! Checks what `x-kubernetes-list-type` requires of a list's items.

use std::collections::HashSet;

use serde_json::Value;

use super::faults::{At, items, text};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const KEYS: &str = "x-kubernetes-list-map-keys";

pub(super) fn check(list: &Value, at: At<'_>) {
    let (list_type, item) = (text(&list[LIST_TYPE]), &list["items"]);
    if list_type == "atomic" || !item.is_object() {
        return;
    }
    if item["nullable"] == true {
        at.field("items").refuse_field("nullable", format!("is not allowed on the items of a {list_type} list"));
    }
    match (list_type, text(&item["type"])) {
        ("set", "object") if item["x-kubernetes-map-type"] != "atomic" => {
            at.field("items").refuse("the objects in a set need `x-kubernetes-map-type: atomic`");
        }
        ("set", "array") if matches!(text(&item[LIST_TYPE]), "set" | "map") => {
            at.field("items").refuse_field(LIST_TYPE, "must be atomic for the lists in a set");
        }
        ("map", "object") if items(&list[KEYS]).is_empty() => at.refuse_field(LIST_TYPE, format!("map needs `{KEYS}`")),
        ("map", "object") => check_keys(items(&list[KEYS]), item, at.field(KEYS)),
        ("map", _) => at.refuse_field(LIST_TYPE, "map needs items with `type: object`"),
        _ => {}
    }
}

fn check_keys(keys: &[Value], item: &Value, at: At<'_>) {
    let required: HashSet<_> = items(&item["required"]).iter().map(text).collect();
    let mut seen = HashSet::new();
    for (index, key) in keys.iter().map(text).enumerate() {
        let why = match item["properties"].get(key) {
            _ if !seen.insert(key) => "is repeated",
            None => "is not a property of the items",
            Some(property) if matches!(text(&property["type"]), "array" | "object") => "must be a scalar",
            Some(property) if property["nullable"] == true => "can't be `nullable`",
            Some(property) if property["default"].is_null() && !required.contains(key) => {
                "must be `required` or have a `default`"
            }
            Some(_) => continue,
        };
        at.index(index).refuse(format!("`{key}` in `{KEYS}` {why}"));
    }
}
