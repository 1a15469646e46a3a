//! Prepares one file of a schema: finds its draft and its identifiers, and rewrites common extensions as standard keywords.

use std::collections::HashSet;

use jsonschema::{Draft, Uri};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value};

use crate::ecma;

/// Keywords whose values are maps from names to schemas.
const MAPS: [&str; 6] = ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];
/// Keywords whose values are data, even if they look like schemas.
const DATA: [&str; 6] = ["const", "default", "dependentRequired", "enum", "example", "examples"];

/// Keywords that no verdict depends on.
const ANNOTATIONS: [&str; 10] = [
    "$comment",
    "contentEncoding",
    "contentMediaType",
    "deprecated",
    "description",
    "examples",
    "markdownDescription",
    "readOnly",
    "title",
    "writeOnly",
];
const NOT_IN_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'\\');

/// The keys that lead from the root of a file to a value.
pub(super) type Keys = Vec<String>;

pub(super) struct Resources {
    pub draft: Draft,
    /// The file with a `$schema`, and without documentation.
    pub standard: Value,
    /// The root and each subschema with an `$id`, parents first.
    bases: Vec<(Keys, Uri<String>)>,
    /// The same subschemas and those with an anchor, by their absolute URIs.
    pub named: Vec<(String, Keys)>,
}

impl Resources {
    /// `inherited` is the draft of the file that refers to this one.
    pub fn of(written: &Value, uri: &Uri<String>, inherited: Option<Draft>) -> Self {
        let mut standard = written.clone();
        let declared = written["$schema"].as_str().filter(|it| !is_newest(it));
        let draft = declared.map(Draft::from_schema_uri).or(inherited).unwrap_or_else(|| likely_draft(&mut standard));
        let (mut bases, mut named) = (vec![(Keys::new(), uri.clone())], vec![(uri.to_string(), Keys::new())]);
        each_schema(&mut standard, &mut Keys::new(), &mut |schema, keys| {
            rewrite(schema, draft);
            let text = |key: &str| schema.get(key).and_then(Value::as_str);
            let id = text(draft.id_keyword()).filter(|_| draft > Draft::Draft7 || text("$ref").is_none());
            let (address, old_anchor) = id.map_or(("", ""), |id| id.split_once('#').unwrap_or((id, "")));
            if let Some(base) = resolve(base_at(&bases, keys), address).filter(|_| !address.is_empty()) {
                named.push((base.to_string(), keys.to_vec()));
                bases.push((keys.to_vec(), base));
            }
            for anchor in [Some(old_anchor), text("$anchor"), text("$dynamicAnchor")].into_iter().flatten() {
                named.extend(
                    (!anchor.is_empty()).then(|| (format!("{}#{anchor}", base_at(&bases, keys)), keys.to_vec())),
                );
            }
        });
        if let (Some(root), None) = (standard.as_object_mut(), declared) {
            root.insert("$schema".to_owned(), meta_schema(draft).into());
        }
        Self { draft, standard, bases, named }
    }

    /// The URI that a reference at `keys` is relative to.
    pub fn base_at(&self, keys: &[String]) -> &Uri<String> {
        base_at(&self.bases, keys)
    }
}

fn base_at<'a>(bases: &'a [(Keys, Uri<String>)], keys: &[String]) -> &'a Uri<String> {
    &bases.iter().rfind(|(start, _)| keys.starts_with(start)).unwrap_or(&bases[0]).1
}

pub(super) fn resolve(base: &Uri<String>, address: &str) -> Option<Uri<String>> {
    jsonschema::uri::resolve_against(&base.borrow(), address).ok()
}

/// Whether a `$schema` names no draft in particular, or is OpenAPI's name for the newest.
fn is_newest(uri: &str) -> bool {
    uri.trim_end_matches('#').ends_with("json-schema.org/schema") || uri.contains("spec.openapis.org/oas/3.")
}

/// A file without `$schema` is of the newest draft, unless it has a form that only older drafts allow.
fn likely_draft(schema: &mut Value) -> Draft {
    let mut draft = Draft::Draft202012;
    each_schema(schema, &mut Keys::new(), &mut |schema, _| {
        if let Some(id) = schema.get("id").filter(|id| id.as_str().is_some_and(|id| id.contains([':', '#']))).cloned() {
            schema.entry("$id").or_insert(id);
        }
        let is_anchor = schema.get("$id").and_then(Value::as_str).is_some_and(|id| id.starts_with('#'));
        if is_anchor || schema.get("items").is_some_and(Value::is_array) {
            draft = Draft::Draft7;
        }
    });
    draft
}

fn meta_schema(draft: Draft) -> &'static str {
    match draft {
        Draft::Draft4 => "http://json-schema.org/draft-04/schema#",
        Draft::Draft6 => "http://json-schema.org/draft-06/schema#",
        Draft::Draft7 => "http://json-schema.org/draft-07/schema#",
        Draft::Draft201909 => "https://json-schema.org/draft/2019-09/schema",
        _ => "https://json-schema.org/draft/2020-12/schema",
    }
}

/// Schemas that were made from CRDs or OpenAPI documents keep some of their keywords.
fn rewrite(schema: &mut Map<String, Value>, draft: Draft) {
    // Some tools write an unset keyword as null.
    schema.retain(|key, value| {
        (!value.is_null() || key == "const") && (value.is_object() || !ANNOTATIONS.contains(&&**key))
    });
    if let Some(Value::String(pattern)) = schema.get_mut("pattern") {
        *pattern = ecma::strict(pattern);
    }
    if let Some(Value::Object(patterns)) = schema.get_mut("patternProperties") {
        *patterns = std::mem::take(patterns).into_iter().map(|(pattern, it)| (ecma::strict(&pattern), it)).collect();
    }
    // Generators write names such as `List<Item>` without escapes.
    if let Some(Value::String(reference)) = schema.get_mut("$ref") {
        *reference = utf8_percent_encode(reference, NOT_IN_URI).to_string();
    }
    // The meta-schemas refuse these harmless repetitions, and that of draft 4 an empty `required`.
    for key in ["enum", "required"] {
        if let Some(Value::Array(values)) = schema.get_mut(key) {
            let mut seen = HashSet::new();
            values.retain(|value| seen.insert(value.clone()));
        }
    }
    schema.retain(|key, value| key != "required" || !value.as_array().is_some_and(Vec::is_empty));
    let is = |schema: &Map<_, _>, key: &str, value: Value| schema.get(key) == Some(&value);
    if is(schema, "type", "".into()) {
        schema.remove("type");
    }
    if is(schema, "x-kubernetes-int-or-string", true.into()) {
        schema.insert("type".to_owned(), ["integer", "string"].into());
    }
    if is(schema, "x-kubernetes-list-type", "set".into()) {
        schema.insert("uniqueItems".to_owned(), true.into());
    }
    if is(schema, "nullable", true.into())
        && let Some(types) = schema.get_mut("type")
    {
        let others = types.as_array().map_or(std::slice::from_ref(types), Vec::as_slice).iter();
        *types = others.filter(|name| *name != "null").cloned().chain(["null".into()]).collect();
    }
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if draft != Draft::Draft4
            && schema.get(flag).is_some_and(Value::is_boolean)
            && schema.remove(flag) == Some(true.into())
            && let Some(bound) = schema.remove(bound)
        {
            schema.insert(flag.to_owned(), bound);
        }
    }
}

/// Visits each object that is or may be a schema, parents first. A `$ref` can also point below an unknown keyword.
fn each_schema(value: &mut Value, keys: &mut Keys, visit: &mut impl FnMut(&mut Map<String, Value>, &[String])) {
    let mut parts: Vec<(Keys, &mut Value)> = Vec::new();
    match value {
        Value::Array(items) => {
            parts.extend(items.iter_mut().enumerate().map(|(at, item)| (vec![at.to_string()], item)))
        }
        Value::Object(schema) => {
            visit(schema, keys);
            let has_schemas =
                |key: &str, value: &Value| !DATA.contains(&key) && (value.is_object() || value.is_array());
            for (key, value) in schema.iter_mut().filter(|(key, value)| has_schemas(key, value)) {
                match (MAPS.contains(&key.as_str()), value) {
                    (true, Value::Object(map)) => {
                        // As in `read`, a property without a schema takes any value.
                        map.values_mut().filter(|it| it.is_null()).for_each(|it| *it = Map::new().into());
                        parts.extend(map.iter_mut().map(|(name, part)| (vec![key.clone(), name.clone()], part)));
                    }
                    (_, value) => parts.push((vec![key.clone()], value)),
                }
            }
        }
        _ => {}
    }
    for (below, part) in parts {
        let depth = keys.len();
        keys.extend(below);
        each_schema(part, keys, visit);
        keys.truncate(depth);
    }
}
