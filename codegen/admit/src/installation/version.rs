//! Checks one entry of a CRD's `versions`.

use std::collections::HashSet;

use keelgen_model::{NodeRef, Place, Release};
use keelgen_support::Reason::{Duplicate, Invalid, Required, TooMany, UnknownField};
use serde_json::Value;

use super::faults::{At, Faults, Refusal, is_set, items, required_or, text};
use super::manifest::check_label;
use super::{defaults, rules, structure};

const COLUMN_TYPES: &[&str] = &["integer", "number", "string", "boolean", "date"];
const COLUMN_FORMATS: &[&str] = &["int32", "int64", "float", "double", "byte", "date", "date-time", "password"];
const MAX_SELECTABLE_FIELDS: usize = 8;

pub(super) struct Version<'a> {
    pub entry: &'a Value,
    pub place: &'a Place,
    /// The schema as it is written.
    pub schema: &'a Value,
    pub schema_place: &'a Place,
    /// The loaded schema, unless loading failed.
    pub root: Option<NodeRef<'a>>,
}

impl Version<'_> {
    pub fn check(&self, release: Release) -> Vec<Refusal> {
        let faults = Faults::default();
        check_entry(self.entry, self.schema, faults.at(self.place));
        let mut refusals = faults.into_refusals();
        if self.schema.is_object() {
            let faults = Faults::default();
            structure::check(
                self.schema,
                self.entry["subresources"]["status"].is_object(),
                faults.at(self.schema_place),
            );
            refusals.extend(faults.into_refusals());
        }
        // The server also stops at these. Without them there is no `$ref`, so the nodes form the same tree as the JSON.
        let schema_path = self.schema_place.path().0;
        let is_structural = |it: &Refusal| it.reason != UnknownField && it.place.path().0.starts_with(&schema_path);
        if let Some(root) = self.root.filter(|_| !refusals.iter().any(is_structural)) {
            let faults = Faults::default();
            defaults::check(root, faults.at(self.schema_place));
            rules::check(root, self.schema, release, faults.at(self.schema_place));
            refusals.extend(faults.into_refusals());
        }
        let version = Some(text(&self.entry["name"]).to_owned());
        refusals.into_iter().map(|refusal| Refusal { version: version.clone(), ..refusal }).collect()
    }
}

fn check_entry(entry: &Value, schema: &Value, at: At<'_>) {
    check_label("name", text(&entry["name"]), at.field("name"));
    if let Some(warning) = entry["deprecationWarning"].as_str() {
        if entry["deprecated"] != true {
            at.refuse_field("deprecationWarning", Invalid, "needs `deprecated: true`");
        } else if warning.is_empty() || warning.len() > 256 || warning.contains(char::is_control) {
            at.refuse_field("deprecationWarning", Invalid, "must be one line of 1 to 256 bytes");
        }
    }
    for (index, column) in items(&entry["additionalPrinterColumns"]).iter().enumerate() {
        check_column(column, at.field("additionalPrinterColumns").index(index));
    }
    if entry["subresources"]["scale"].is_object() {
        check_scale(&entry["subresources"]["scale"], at.field("subresources").field("scale"));
    }
    check_selectable_fields(items(&entry["selectableFields"]), schema, at.field("selectableFields"));
}

fn check_column(column: &Value, at: At<'_>) {
    if !is_set(&column["name"]) {
        at.refuse_field("name", Required, "is required in a column");
    }
    if !text(&column["jsonPath"]).starts_with('.') {
        at.refuse_field("jsonPath", required_or(&column["jsonPath"], Invalid), "of a column must start with a dot");
    }
    if !COLUMN_TYPES.contains(&text(&column["type"])) {
        at.refuse_field(
            "type",
            required_or(&column["type"], Invalid),
            format!("of a column must be one of {}", COLUMN_TYPES.join(", ")),
        );
    }
    if is_set(&column["format"]) && !COLUMN_FORMATS.contains(&text(&column["format"])) {
        at.refuse_field("format", Invalid, format!("of a column must be one of {}", COLUMN_FORMATS.join(", ")));
    }
}

fn check_scale(scale: &Value, at: At<'_>) {
    for (key, prefix) in [("specReplicasPath", ".spec."), ("statusReplicasPath", ".status.")] {
        if !text(&scale[key]).starts_with(prefix) {
            at.refuse_field(key, required_or(&scale[key], Invalid), format!("must start with `{prefix}`"));
        }
    }
    let selector = text(&scale["labelSelectorPath"]);
    if !(selector.is_empty() || selector.starts_with(".spec.") || selector.starts_with(".status.")) {
        at.refuse_field("labelSelectorPath", Invalid, "must start with `.spec.` or `.status.`");
    }
}

fn check_selectable_fields(fields: &[Value], root: &Value, at: At<'_>) {
    if fields.len() > MAX_SELECTABLE_FIELDS {
        at.refuse(TooMany, format!("`selectableFields` can have at most {MAX_SELECTABLE_FIELDS} entries"));
    }
    let mut seen = HashSet::new();
    for (index, path) in fields.iter().map(|field| text(&field["jsonPath"])).enumerate() {
        let keys = path.strip_prefix('.').filter(|keys| !keys.starts_with("metadata.") && !keys.contains('['));
        let schema = keys.and_then(|keys| {
            keys.split('.').try_fold(root, |it, key| it["properties"].get(key).or(it.get("additionalProperties")))
        });
        let (at, is_new) = (at.index(index), seen.insert(path));
        if !schema.is_some_and(|schema| matches!(text(&schema["type"]), "string" | "boolean" | "integer")) {
            let expected = "a declared string, boolean or integer outside `metadata`, without brackets";
            at.field("jsonPath").refuse(Invalid, format!("`{path}` in `selectableFields` must name {expected}"));
        } else if !is_new {
            at.field("jsonPath").refuse(Duplicate, format!("`selectableFields` has `{path}` twice"));
        }
    }
}
