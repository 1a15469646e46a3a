//! Checks one entry of a CRD's `versions`, apart from its schema.

use std::collections::HashSet;

use keelgen_model::NodeRef;
use keelgen_support::structure::{JsonType, Structure};
use serde_json::Value;

use super::faults::{At, is_set, items, text};
use super::manifest::check_label;

const FIELDS: &[&str] = &[
    "additionalPrinterColumns",
    "deprecated",
    "deprecationWarning",
    "name",
    "selectableFields",
    "served",
    "storage",
    "subresources",
];
const COLUMN_TYPES: &[&str] = &["integer", "number", "string", "boolean", "date"];
const COLUMN_FORMATS: &[&str] = &["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];
const MAX_SELECTABLE_FIELDS: usize = 8;

pub(super) fn check(entry: &Value, root: NodeRef<'_>, at: At<'_>) {
    at.refuse_unknown(entry, FIELDS);
    check_label("name", text(&entry["name"]), at.field("name"));
    if let Some(warning) = entry["deprecationWarning"].as_str() {
        if entry["deprecated"] != true {
            at.refuse_field("deprecationWarning", "needs `deprecated: true`");
        } else if warning.is_empty() || warning.len() > 256 || warning.contains(char::is_control) {
            at.refuse_field("deprecationWarning", "must be one line of 1 to 256 bytes");
        }
    }
    for (index, column) in items(&entry["additionalPrinterColumns"]).iter().enumerate() {
        check_column(column, at.field("additionalPrinterColumns").index(index));
    }
    if entry["subresources"]["scale"].is_object() {
        check_scale(&entry["subresources"]["scale"], at.field("subresources").field("scale"));
    }
    check_selectable_fields(items(&entry["selectableFields"]), root, at.field("selectableFields"));
}

fn check_column(column: &Value, at: At<'_>) {
    at.refuse_unknown(column, &["description", "format", "jsonPath", "name", "priority", "type"]);
    if !is_set(&column["name"]) {
        at.refuse_field("name", "is required in a column");
    }
    if !text(&column["jsonPath"]).starts_with('.') {
        at.refuse_field("jsonPath", "of a column must start with a dot");
    }
    if !COLUMN_TYPES.contains(&text(&column["type"])) {
        at.refuse_field("type", format!("of a column must be one of {}", COLUMN_TYPES.join(", ")));
    }
    if is_set(&column["format"]) && !COLUMN_FORMATS.contains(&text(&column["format"])) {
        at.refuse_field("format", format!("of a column must be one of {}", COLUMN_FORMATS.join(", ")));
    }
}

fn check_scale(scale: &Value, at: At<'_>) {
    for (key, prefix) in [("specReplicasPath", ".spec."), ("statusReplicasPath", ".status.")] {
        if !text(&scale[key]).starts_with(prefix) {
            at.refuse_field(key, format!("must start with `{prefix}`"));
        }
    }
    let selector = text(&scale["labelSelectorPath"]);
    if !(selector.is_empty() || selector.starts_with(".spec.") || selector.starts_with(".status.")) {
        at.refuse_field("labelSelectorPath", "must start with `.spec.` or `.status.`");
    }
}

fn check_selectable_fields(fields: &[Value], root: NodeRef<'_>, at: At<'_>) {
    if fields.len() > MAX_SELECTABLE_FIELDS {
        at.refuse(format!("`selectableFields` can have at most {MAX_SELECTABLE_FIELDS} entries"));
    }
    let mut seen = HashSet::new();
    for (index, path) in fields.iter().map(|field| text(&field["jsonPath"])).enumerate() {
        let keys = path.strip_prefix('.').filter(|keys| !keys.starts_with("metadata.") && !keys.contains('['));
        let node = keys.and_then(|keys| keys.split('.').try_fold(root, Structure::child));
        let is_selectable =
            |it: NodeRef<'_>| !matches!(it.json_type, JsonType::Array | JsonType::Object | JsonType::Number);
        if !node.is_some_and(is_selectable) {
            let expected = "a declared string, boolean or integer outside `metadata`, without brackets";
            at.index(index).refuse(format!("`{path}` in `selectableFields` must name {expected}"));
        } else if !seen.insert(path) {
            at.index(index).refuse(format!("`selectableFields` has `{path}` twice"));
        }
    }
}
