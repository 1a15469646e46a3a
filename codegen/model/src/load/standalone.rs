//! What only a standalone JSON Schema has: keywords that the nodes don't describe, tuples, and unions.
//!
//! The nodes of such a schema must allow every valid document, because its types are made from them. If they allow more,
//! or would judge differently from the draft, the jsonschema crate gives the verdicts.

use jsonschema::Draft;
use keelgen_support::document::Diagnostic;
use keelgen_support::standard::meta_problem;
use keelgen_support::structure::{Additional, JsonType, ListType};
use serde_json::{Map, Value};

use super::node::Reader;
use crate::schema::KEY_PATTERNS;
use crate::{Keyword, Node, NodeId, NodeRef, Place, Standard};

/// Rust implements its standard traits for tuples up to this length.
const MAX_TUPLE: usize = 12;
/// A value with more forms than this stays a JSON value.
const MAX_VARIANTS: usize = 256;
/// Up to this magnitude, an `f64` holds every whole number.
const MAX_EXACT: f64 = 9e15;

/// Up to draft 7, a schema with `$ref` has no other effect. Returns it without the keywords that this applies to.
pub(super) fn without_siblings(schema: &Map<String, Value>, draft: Draft) -> Option<Value> {
    let is_kept =
        |key: &str| ["$ref", "default", "deprecated", "description", "title"].contains(&key) || key.starts_with("x-");
    let has_reference = draft <= Draft::Draft7 && schema.get("$ref").is_some_and(Value::is_string);
    let kept = schema.iter().filter(|(key, _)| is_kept(key)).map(|(key, value)| (key.clone(), value.clone()));
    (has_reference && !schema.keys().all(|key| is_kept(key))).then(|| Value::Object(kept.collect()))
}

impl Reader<'_> {
    /// Records a keyword of a node that exists already.
    pub fn leave_to_library(&mut self, id: NodeId, key: &str, value: Value) {
        self.needs_library = true;
        self.schema.get_mut(id).ignored.insert(key.to_owned(), value);
    }

    /// Reads a keyword that the nodes don't describe. Its subschemas become nodes, so that their references are followed.
    pub fn library_keyword(&mut self, node: &mut Node, key: &str, value: &Value, schema: &Value) {
        self.needs_library = true;
        // Merging must not separate a condition from its consequences.
        let recorded = if key == "if" {
            ["if", "then", "else"].iter().map(|key| schema[key].clone()).collect()
        } else {
            value.clone()
        };
        node.ignored.insert(key.to_owned(), recorded);
        let place = node.place.field(key);
        let parts: Vec<_> = match (key, value) {
            ("$dynamicRef", Value::String(reference)) => {
                let id = self.schema.push(Node { place: node.place.clone(), is_plain: true, ..Node::default() });
                return self.references.push((id, reference.clone()));
            }
            ("items" | "prefixItems", Value::Array(items)) => {
                items.iter().enumerate().map(|(index, item)| self.node(item, place.index(index))).collect()
            }
            ("dependencies" | "dependentSchemas" | "patternProperties", Value::Object(map)) => {
                let schemas = map.iter().filter(|(_, it)| !it.is_array());
                schemas.map(|(name, it)| self.node(it, place.field(name))).collect()
            }
            (_, Value::Object(_)) if key != "dependentRequired" => vec![self.node(value, place)],
            _ => Vec::new(),
        };
        node.conditions.extend(parts.iter().filter(|_| matches!(key, "if" | "contains")));
        let is_counted = |key: &str| schema[key].as_u64() == Some(parts.len() as u64);
        let is_closed = schema[if key == "items" { "additionalItems" } else { "items" }] == false;
        if matches!(key, "items" | "prefixItems") && is_counted("minItems") && (is_closed || is_counted("maxItems")) {
            node.tuple = Some(parts).filter(|parts| parts.len() <= MAX_TUPLE).unwrap_or_default();
        } else if let ("patternProperties", [values], Some(patterns)) = (key, &parts[..], value.as_object())
            && (schema["additionalProperties"] == false
                || patterns.keys().all(|it| ["", ".*", "^.*$"].contains(&&**it)))
        {
            node.additional = Additional::Values(*values);
            node.ignored.remove(key);
            node.ignored.insert(KEY_PATTERNS.to_owned(), patterns.keys().cloned().collect());
        }
    }

    /// Gives each type in a list of types the keywords that describe its structure.
    pub fn complete_variants(&mut self, node: &Node) {
        for &id in &node.variants {
            let variant = self.schema.get_mut(id);
            match variant.json_type {
                JsonType::Array => (variant.items, variant.tuple) = (node.items, node.tuple.clone()),
                JsonType::Object => {
                    (variant.properties, variant.required) = (node.properties.clone(), node.required.clone());
                    (variant.additional, variant.ignored) = (node.additional, node.ignored.clone());
                }
                _ => {}
            }
        }
    }

    /// Decides which nodes are unions, and whether the nodes judge every document as the draft does.
    pub fn finish_standalone(&mut self) {
        let unions =
            Vec::from_iter(self.schema.nodes().map(|node| (node.id(), flattened(node, &mut { 4 * MAX_VARIANTS }))));
        for (id, branches) in unions {
            let branches = Vec::from_iter(branches.unwrap_or_default().into_iter().map(|it| self.schema.get(it)));
            let takes_null = branches.iter().any(|it| it.nullable || is_null(*it) || !is_typed(*it));
            let others: Vec<_> = branches.into_iter().filter(|it| !is_null(*it)).collect();
            let scalar = others.first().map(|first| first.json_type).filter(|first| {
                !matches!(first, JsonType::Any | JsonType::Array | JsonType::Object)
                    && others.iter().all(|it| it.json_type == *first)
            });
            let is_union = others.len() > 1 && others.len() <= MAX_VARIANTS && others.iter().any(|it| is_typed(*it));
            let variants = Vec::from_iter(others.iter().map(|it| it.id()).filter(|_| is_union && scalar.is_none()));
            let node = self.schema.get_mut(id);
            node.nullable |= takes_null && (is_union || scalar.is_some()) && node.json_type == JsonType::Any;
            (node.json_type, node.variants) = (scalar.unwrap_or(node.json_type), variants);
        }
        self.needs_library |= !self.schema.nodes().all(is_judged_exactly);
    }
}

fn is_null(node: NodeRef<'_>) -> bool {
    node.keywords.allowed() == [Value::Null]
}

fn is_typed(node: NodeRef<'_>) -> bool {
    node.variant_type() != JsonType::Any
}

/// The branches that stand for a node, with those of nested unions in their place. Returns `None` if there are too many.
fn flattened(node: NodeRef<'_>, fuel: &mut usize) -> Option<Vec<NodeId>> {
    let all = &node.node().combinators;
    let branches = if all.one_of.is_empty() { &all.any_of } else { &all.one_of };
    let (has_children, types) = (node.children().next().is_some(), || branches.iter().map(|&it| node.at(it)));
    let branches = match node.json_type {
        JsonType::Any if !node.variants.is_empty() && (has_children || !types().all(is_typed)) => &node.node().variants,
        JsonType::Any if !has_children => branches,
        // The properties beside the branches describe only some of the values.
        JsonType::Any if types().any(|it| !matches!(it.json_type, JsonType::Any | JsonType::Object)) => branches,
        JsonType::Object if !has_children && types().all(|it| !it.properties.is_empty()) => branches,
        _ => return Some(Vec::new()),
    };
    let mut flat = Vec::new();
    for &branch in branches {
        *fuel = fuel.checked_sub(1)?;
        let inner = flattened(node.at(branch), fuel)?;
        flat.extend(if inner.is_empty() { vec![branch] } else { inner });
    }
    Some(flat)
}

/// Whether the checks that are shared with CRDs give the draft's verdict on this node, as does its Rust type.
fn is_judged_exactly(node: NodeRef<'_>) -> bool {
    let is_exact = |keyword: &Keyword| match keyword {
        Keyword::Enum(values) => !values.is_empty() && values.iter().all(Value::is_string),
        Keyword::Minimum(bound) | Keyword::Maximum(bound) => bound.value.abs() < MAX_EXACT,
        Keyword::MultipleOf(_) => false,
        // These mean different things in RE2 and in ECMAScript.
        Keyword::Pattern(pattern) => ![r"\s", r"\S", r"\p", r"\P", "[:"].iter().any(|it| pattern.source().contains(it)),
        _ => true,
    };
    node.keywords.iter().all(is_exact)
        && node.combinators.is_empty()
        && node.default.is_none()
        && !node.nullable
        && node.list_type != ListType::Set
        && node.format.as_deref().is_none_or(|format| matches!(format, "int32" | "int64"))
        && (node.json_type != JsonType::Any
            || (node.form() == JsonType::Any && node.additional == Additional::Unspecified))
        && node.json_type != JsonType::IntOrString
}

/// Reports where a file violates its draft, or else why the schema can't be evaluated.
pub(super) fn refusals(standard: &Standard, files: &[(String, Place)]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (uri, place) in files {
        let file = &standard.bundle.files()[uri];
        if Draft::default().detect(file) == Draft::Unknown {
            let error = place.field("$schema").error("this is none of the drafts 4, 6, 7, 2019-09 and 2020-12");
            errors.push(error.help("name one of them, such as https://json-schema.org/draft/2020-12/schema"));
        } else if let Some(problem) = meta_problem(file) {
            let place = problem.path.0.iter().fold(place.clone(), |place, step| place.below(step.clone()));
            errors.push(place.error(format!("the schema is not valid in its draft: {problem}")));
        }
    }
    if let Some((uri, place)) = files.first().filter(|_| errors.is_empty()) {
        let why = standard.bundle.refusal(&format!("{uri}#"));
        errors.extend(why.map(|why| place.error(format!("the schema can't be evaluated: {why}"))));
    }
    errors
}
