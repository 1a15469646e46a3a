//! Reads the keywords of one schema object.

use std::collections::BTreeMap;

use jsonschema::Draft;
use keelgen_support::document::{Diagnostic, Severity};
use keelgen_support::format::Format;
use keelgen_support::pattern::Pattern;
use keelgen_support::structure::{Additional, JsonType, ListType};
use keelgen_support::suggest::did_you_mean;
use serde_json::Value;

use super::standalone::without_siblings;
use crate::schema::TYPE_NAMES;
use crate::{Bound, Keyword, Node, NodeId, Place, Schema};

/// The kind of schema, which decides how its keywords are interpreted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// A CRD.
    Crd,
    /// A CRD with `preserveUnknownFields`, the default of v1beta1.
    Unpruned,
    /// A JSON Schema that is bound to a kind.
    Bound,
    /// A JSON Schema.
    Plain,
}

/// Keywords that don't affect validation.
const ANNOTATIONS: &[&str] = &[
    "$anchor",
    "$comment",
    "$defs",
    "$id",
    "$schema",
    "$vocabulary",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "deprecated",
    "discriminator",
    "example",
    "examples",
    "externalDocs",
    "markdownDescription",
    "readOnly",
    "writeOnly",
];

/// Keywords of JSON Schema that the API server does not have, and that the nodes don't describe.
const STANDARD_ONLY: &[&str] = &[
    "$dynamicAnchor",
    "$dynamicRef",
    "$recursiveAnchor",
    "$recursiveRef",
    "additionalItems",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "maxContains",
    "minContains",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

const OFTEN_MISSPELLED: &[&str] = &[
    "additionalProperties",
    "default",
    "description",
    "enum",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "nullable",
    "pattern",
    "properties",
    "required",
    "type",
    "x-kubernetes-int-or-string",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-validations",
];

const NOT_IN_DRAFT: &str = "has no effect, as the draft in `$schema` does not have it";

/// Why a keyword was not applied.
#[derive(derive_more::From)]
enum Unapplied {
    /// Its value should have been this.
    #[from]
    Malformed(&'static str),
    /// It has no effect, for this reason.
    Ignored(String),
    /// It is another tool's extension, which a schema may have without a warning.
    Extension,
}

/// Builds the nodes of a schema, and records the work that has to wait until they all exist.
pub(super) struct Reader<'d> {
    pub schema: Schema,
    pub dialect: Dialect,
    /// The draft of the file that is being read, if it is a standalone schema and not a rules file.
    pub draft: Option<Draft>,
    /// Whether the nodes leave out or bend something that the schema says.
    pub needs_library: bool,
    pub diagnostics: &'d mut Vec<Diagnostic>,
    /// Nodes with a `$ref` that has not been followed yet.
    pub references: Vec<(NodeId, String)>,
    /// Nodes with the target of their `$ref`.
    pub targets: BTreeMap<NodeId, NodeId>,
    /// The `x-kubernetes-validations` of nodes: their own, and those of what they refer to.
    pub validations: BTreeMap<NodeId, Vec<Value>>,
}

impl<'d> Reader<'d> {
    pub fn new(schema: Schema, dialect: Dialect, diagnostics: &'d mut Vec<Diagnostic>) -> Self {
        let (references, targets, validations) = Default::default();
        Self { schema, dialect, draft: None, needs_library: false, diagnostics, references, targets, validations }
    }

    pub fn node(&mut self, written: &Value, place: Place) -> NodeId {
        self.read(written, place, Severity::Warning)
    }

    /// `severity` is that of the node's own keywords that have no effect. In a rules file they are errors.
    pub fn read(&mut self, written: &Value, place: Place, severity: Severity) -> NodeId {
        let (id, mut node) = (self.schema.push(Node::default()), self.blank(&place));
        let reference = written.as_object().zip(self.draft).and_then(|(schema, draft)| without_siblings(schema, draft));
        let written = reference.as_ref().unwrap_or(written);
        // In draft 4, `1.0` is no integer.
        self.needs_library |= matches!(self.draft, Some(Draft::Draft4 | Draft::Unknown));
        match written {
            Value::Object(keywords) => {
                // Some tools write an unset keyword as null. Only in `const` is null a real value.
                let is_set = |(key, value): &(&String, &Value)| !value.is_null() || *key == "const";
                for (key, value) in keywords.iter().filter(is_set) {
                    let Err(unapplied) = self.keyword(id, &mut node, key, value, written) else { continue };
                    if !matches!(unapplied, Unapplied::Malformed(_)) {
                        node.ignored.insert(key.clone(), value.clone());
                    }
                    let (severity, why) = match unapplied {
                        Unapplied::Malformed(expected) => (Severity::Error, format!("must be {expected}")),
                        Unapplied::Ignored(why) => (severity, why),
                        Unapplied::Extension if severity == Severity::Warning => continue,
                        Unapplied::Extension => (severity, "can't be used in a rules file".to_owned()),
                    };
                    self.diagnostics.push(place.field(key).diagnostic(severity, format!("`{key}` {why}")));
                }
                set_bounds(&mut node, written);
                // These depend on which keys the patterns match.
                for key in ["additionalProperties", "unevaluatedProperties"] {
                    let value =
                        keywords.get(key).filter(|it| **it != true && node.ignored.contains_key("patternProperties"));
                    node.ignored.extend(value.map(|value| (key.to_owned(), value.clone())));
                }
                if written["x-kubernetes-int-or-string"] == true {
                    node.json_type = JsonType::IntOrString;
                }
                self.complete_variants(&node);
            }
            Value::Bool(false) => node.combinators.not = Some(self.schema.push(self.blank(&place))),
            Value::Bool(true) | Value::Null => {}
            _ => self.diagnostics.push(place.error("a schema must be an object")),
        }
        *self.schema.get_mut(id) = node;
        id
    }

    fn blank(&self, place: &Place) -> Node {
        Node { place: place.clone(), is_plain: self.dialect == Dialect::Plain, ..Node::default() }
    }

    fn keyword(
        &mut self,
        id: NodeId,
        node: &mut Node,
        key: &str,
        value: &Value,
        schema: &Value,
    ) -> Result<(), Unapplied> {
        let is_before = |first: Draft| self.draft.is_some_and(|draft| draft < first);
        let is_standalone = self.draft.is_some();
        let text = || value.as_str().map(str::to_owned).ok_or("a string");
        let flag = || value.as_bool().ok_or("true or false");
        let number = || value.as_f64().ok_or("a number");
        let count =
            || number().ok().filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as usize).ok_or("a count");
        match key {
            "const" if is_before(Draft::Draft6) => return Err(Unapplied::Ignored(NOT_IN_DRAFT.to_owned())),
            "prefixItems" if is_before(Draft::Draft202012) => return Err(Unapplied::Ignored(NOT_IN_DRAFT.to_owned())),
            "dependentRequired" | "dependentSchemas" | "unevaluatedItems" | "unevaluatedProperties"
                if is_before(Draft::Draft201909) =>
            {
                return Err(Unapplied::Ignored(NOT_IN_DRAFT.to_owned()));
            }
            // Beside `prefixItems`, `items` is only about the rest of the list.
            "items"
                if is_standalone
                    && (value.is_array() || (schema["prefixItems"].is_array() && !is_before(Draft::Draft202012))) =>
            {
                self.library_keyword(node, key, value, schema);
            }
            "unevaluatedProperties"
                if is_standalone && *value == false && node.additional == Additional::Unspecified =>
            {
                node.additional = Additional::Forbidden;
                node.ignored.insert(key.to_owned(), value.clone());
            }
            "enum" if is_standalone && value.as_array().is_some_and(Vec::is_empty) => {
                self.library_keyword(node, key, value, schema);
            }
            _ if is_standalone && STANDARD_ONLY.contains(&key) => self.library_keyword(node, key, value, schema),
            "pattern" if is_standalone && Pattern::parse(&text()?).is_err() => {
                self.library_keyword(node, key, value, schema)
            }
            "title" => node.title = Some(text()?),
            "description" => node.description = Some(text()?),
            "type" => self.types(node, value)?,
            "nullable" => node.nullable |= flag()?,
            "default" => node.default = Some(value.clone()),
            "format" => (node.checked_format, node.format) = (Format::named(&text()?), Some(text()?)),
            "enum" => self.allow_only(node, value.as_array().ok_or("a list")?.clone()),
            "const" => self.allow_only(node, vec![value.clone()]),
            "minLength" => node.keywords.set(Keyword::MinLength(count()?)),
            "maxLength" => node.keywords.set(Keyword::MaxLength(count()?)),
            "minItems" => node.keywords.set(Keyword::MinItems(count()?)),
            "maxItems" => node.keywords.set(Keyword::MaxItems(count()?)),
            "minProperties" => node.keywords.set(Keyword::MinProperties(count()?)),
            "maxProperties" => node.keywords.set(Keyword::MaxProperties(count()?)),
            // `set_bounds` reads these four together.
            "exclusiveMinimum" | "exclusiveMaximum" if value.is_boolean() => {}
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => _ = number()?,
            "multipleOf" => {
                node.keywords.set(Keyword::MultipleOf(number().ok().filter(|it| *it > 0.0).ok_or("greater than 0")?))
            }
            "pattern" => self.pattern(node, &text()?)?,
            // Draft 3 put `required: true` on the property itself.
            "required" if value.is_boolean() && !is_standalone => {
                return Err(Unapplied::Ignored("is not enforced in this form".to_owned()));
            }
            "required" => node.required = names(value)?,
            "properties" => {
                let place = node.place.field(key);
                for (name, property) in value.as_object().ok_or("an object")? {
                    node.properties.insert(name.clone(), self.node(property, place.field(name)));
                }
            }
            "additionalProperties" => {
                node.additional = match value {
                    Value::Bool(true) => Additional::Allowed,
                    Value::Bool(false) => Additional::Forbidden,
                    _ => Additional::Values(self.node(value, node.place.field(key))),
                }
            }
            "unevaluatedProperties" if *value == false && node.additional == Additional::Unspecified => {
                node.additional = Additional::Forbidden;
            }
            "items" if value.is_array() => {
                return Err(Unapplied::Ignored("is not enforced when it is a list".to_owned()));
            }
            "items" => node.items = Some(self.node(value, node.place.field(key))),
            "uniqueItems" if flag()? => node.list_type = ListType::Set,
            "uniqueItems" | "x-kubernetes-int-or-string" => _ = flag()?,
            "allOf" => node.combinators.all_of.extend(self.branches(value, &node.place.field(key))?),
            "anyOf" => node.combinators.any_of = self.branches(value, &node.place.field(key))?,
            "oneOf" => node.combinators.one_of = self.branches(value, &node.place.field(key))?,
            "not" => node.combinators.not = Some(self.node(value, node.place.field(key))),
            "$ref" => self.references.push((id, text()?)),
            "x-kubernetes-validations" => _ = self.validations.insert(id, vec![value.clone()]),
            "x-kubernetes-preserve-unknown-fields" => node.preserves_unknown = flag()?,
            "x-kubernetes-embedded-resource" => node.is_resource = flag()?,
            "x-kubernetes-map-type" => node.map_type = Some(text()?),
            "x-kubernetes-list-map-keys" => node.list_keys = names(value)?,
            "x-kubernetes-list-type" => {
                node.list_type = match text()?.as_str() {
                    "atomic" => node.list_type,
                    "set" => ListType::Set,
                    "map" => ListType::Map,
                    _ => return Err(Unapplied::Malformed("atomic, set or map")),
                }
            }
            "definitions" | "id" => {}
            _ if ANNOTATIONS.contains(&key) && key.starts_with('$') => {}
            _ if ANNOTATIONS.contains(&key) => _ = node.annotations.insert(key.to_owned(), value.clone()),
            _ if STANDARD_ONLY.contains(&key) => return Err(Unapplied::Ignored("is not enforced".to_owned())),
            _ => {
                let hint = did_you_mean(key, OFTEN_MISSPELLED.iter().copied());
                if hint.is_empty() && key.starts_with("x-") {
                    return Err(Unapplied::Extension);
                } else if hint.is_empty() && is_standalone {
                    // Editors define many keywords of their own, which the drafts allow.
                    node.annotations.insert(key.to_owned(), value.clone());
                    return Ok(());
                }
                return Err(Unapplied::Ignored(format!("is not a known keyword, and has no effect{hint}")));
            }
        }
        Ok(())
    }

    /// Restricts the allowed values. If `const`, `enum` and `type: "null"` are combined, a value must satisfy them all.
    fn allow_only(&mut self, node: &mut Node, values: Vec<Value>) {
        if node.keywords.allowed().is_empty() {
            node.keywords.set(Keyword::Enum(values));
        } else if !node.keywords.allowed().iter().all(|value| values.contains(value)) {
            let mut other = self.blank(&node.place);
            other.keywords.set(Keyword::Enum(values));
            node.combinators.all_of.push(self.schema.push(other));
        }
    }

    fn pattern(&mut self, node: &mut Node, source: &str) -> Result<(), Unapplied> {
        match Pattern::parse(source) {
            Ok(pattern) => node.keywords.set(Keyword::Pattern(pattern)),
            Err(error) if matches!(self.dialect, Dialect::Crd | Dialect::Unpruned) => {
                let limit = error.limit().map(|limit| format!(", over the limit of {limit}")).unwrap_or_default();
                self.diagnostics.push(node.place.field("pattern").error(format!("invalid pattern{limit}: {error}")));
            }
            // JSON Schema allows ECMAScript's look-around and back references.
            Err(error) => return Err(Unapplied::Ignored(format!("is not enforced, as it is not RE2: {error}"))),
        }
        Ok(())
    }

    fn branches(&mut self, list: &Value, place: &Place) -> Result<Vec<NodeId>, &'static str> {
        let branches = list.as_array().ok_or("a list of schemas")?.iter().enumerate();
        Ok(branches.map(|(index, branch)| self.node(branch, place.index(index))).collect())
    }

    fn types(&mut self, node: &mut Node, value: &Value) -> Result<(), &'static str> {
        let mut types = Vec::new();
        for name in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match name.as_str().unwrap_or("?") {
                "null" => node.nullable = true,
                "" => return Ok(()),
                name => {
                    let known = TYPE_NAMES.iter().find(|(known, _)| *known == name);
                    types.push(known.ok_or("object, array, string, integer, number or boolean")?.1);
                }
            }
        }
        match types[..] {
            [] => self.allow_only(node, vec![Value::Null]),
            [only] => node.json_type = only,
            [JsonType::Integer, JsonType::String] | [JsonType::String, JsonType::Integer] => {
                node.json_type = JsonType::IntOrString;
            }
            _ => {
                let mut union = self.blank(&node.place);
                for json_type in types {
                    let branch = Node { json_type, nullable: node.nullable, ..self.blank(&node.place) };
                    union.combinators.any_of.push(self.schema.push(branch));
                }
                node.variants =
                    Vec::from_iter(union.combinators.any_of.iter().copied().filter(|_| self.draft.is_some()));
                node.combinators.all_of.push(self.schema.push(union));
            }
        }
        Ok(())
    }
}

fn names(list: &Value) -> Result<Vec<String>, &'static str> {
    let names = list.as_array().and_then(|list| list.iter().map(|name| name.as_str().map(str::to_owned)).collect());
    names.ok_or("a list of names")
}

/// Applies `exclusiveMinimum` and `exclusiveMaximum`. In draft 4 they are flags on `minimum` and `maximum`. In later
/// drafts they are separate bounds, and the tighter bound wins.
fn set_bounds(node: &mut Node, written: &Value) {
    let bound =
        |key: &str, exclusive_key: &str, sign: f64| match (written[key].as_f64(), written[exclusive_key].as_f64()) {
            (Some(value), None) => Some(Bound { value, exclusive: written[exclusive_key] == true }),
            (Some(value), Some(other)) if sign * value > sign * other => Some(Bound { value, exclusive: false }),
            (_, other) => other.map(|value| Bound { value, exclusive: true }),
        };
    if let Some(minimum) = bound("minimum", "exclusiveMinimum", 1.0) {
        node.keywords.set(Keyword::Minimum(minimum));
    }
    if let Some(maximum) = bound("maximum", "exclusiveMaximum", -1.0) {
        node.keywords.set(Keyword::Maximum(maximum));
    }
}
