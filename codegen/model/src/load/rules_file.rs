//! Applies rules files, which add the checks that an API has only in webhooks or comments. See docs/rules.md.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use keelgen_support::document::{self, Diagnostic, Source};
use keelgen_support::structure::{Additional, JsonType, Structure};
use keelgen_support::suggest::did_you_mean;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::finish;
use super::node::{Dialect, Reader};
use super::select::select;
use super::validations::{self, Severity};
use crate::cel::{self, Expect, Variable};
use crate::{Added, AddedDefault, Api, DefaultValue, Node, NodeId, NodeRef, Overlay, Place, Selector};

/// The only supported version of the format.
const FORMAT_VERSION: u64 = 1;

/// Keywords that define a value's structure. Only the schema itself may set them.
const STRUCTURAL: &[&str] = &[
    "$ref",
    "additionalProperties",
    "items",
    "nullable",
    "properties",
    "type",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-int-or-string",
    "x-kubernetes-preserve-unknown-fields",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(rename = "for")]
    targets: Vec<String>,
    group: Option<String>,
    #[serde(default)]
    versions: Vec<String>,
    fields: BTreeMap<String, Map<String, Value>>,
}

/// Returns the `for` targets of all entries in a file, skipping any that can't be parsed.
pub(super) fn targets(source: &Arc<Source>) -> Vec<String> {
    let entries = source.documents().flatten().filter_map(|document| document.value["rules"].as_array().cloned());
    entries.flatten().filter_map(|entry| Vec::<String>::deserialize(&entry["for"]).ok()).flatten().collect()
}

pub(super) fn apply(source: &Arc<Source>, apis: &mut [Api], diagnostics: &mut Vec<Diagnostic>) {
    if source.documents().next().is_none() {
        diagnostics.push(Diagnostic::error(format!("the rules file {} is empty", source.name())));
    }
    for document in source.documents() {
        let (value, place) = match document {
            Ok(document) => (document.value, Place::of(&document.origin)),
            Err(error) => return diagnostics.push(error),
        };
        let has_valid_layout =
            value.as_object().is_some_and(|keys| keys.len() == 2) && value["version"] == FORMAT_VERSION;
        let Some(entries) = value["rules"].as_array().filter(|_| has_valid_layout) else {
            let message =
                format!("a rules file must have `version: {FORMAT_VERSION}`, a list of `rules`, and nothing else");
            return diagnostics.push(place.field("version").error(message));
        };
        for (index, entry) in entries.iter().enumerate() {
            let place = place.field("rules").index(index);
            match Entry::deserialize(entry) {
                Ok(entry) => entry.apply(&place, apis, diagnostics),
                Err(_) if entry["for"].is_string() => {
                    diagnostics.push(place.field("for").error("`for` must be a list, in square brackets"));
                }
                Err(error) => diagnostics.push(place.error(format!("invalid entry: {error}"))),
            }
        }
        for api in apis.iter_mut() {
            finish::mark_rules(&mut api.schema);
        }
    }
}

impl Entry {
    fn apply(&self, place: &Place, apis: &mut [Api], diagnostics: &mut Vec<Diagnostic>) {
        let (mut used_fields, mut used_versions, mut hints) = (HashSet::new(), HashSet::new(), BTreeMap::new());
        for (index, target) in self.targets.iter().enumerate() {
            let name = target.split('.').next().unwrap_or(target);
            let (mut is_used, mut hint) = (false, None);
            for api in apis.iter_mut().filter(|api| self.covers(api)) {
                let Some(rest) =
                    target.strip_prefix(&api.name).filter(|it| it.is_empty() || it.starts_with(['.', '[']))
                else {
                    continue;
                };
                let base = Selector::parse(rest);
                if let Err(why) = select(api.root(), &base) {
                    hint = Some(why);
                    continue;
                }
                is_used = true;
                used_versions.extend(api.kind.as_ref().map(|kind| kind.version().to_owned()));
                let mut fields = Vec::new();
                for (path, keywords) in &self.fields {
                    let selector = base.join(&Selector::parse(path).0);
                    match select(api.root(), &selector).map(NodeRef::id) {
                        Ok(subject) => {
                            used_fields.insert(path);
                            fields.push(Field {
                                selector,
                                subject,
                                keywords,
                                place: place.field("fields").field(path),
                            });
                        }
                        Err(why) => _ = hints.insert(path, why),
                    }
                }
                add(api, fields, diagnostics);
            }
            if !is_used {
                let hint = hint.unwrap_or_else(|| did_you_mean(name, apis.iter().map(|api| api.name.as_str())));
                diagnostics.push(place.field("for").index(index).error(format!("`{target}` matches nothing{hint}")));
            }
        }
        for (path, hint) in hints.into_iter().filter(|(path, _)| !used_fields.contains(path)) {
            diagnostics.push(place.field("fields").field(path).error(format!("`{path}` matches nothing{hint}")));
        }
        for version in self.versions.iter().filter(|version| !used_versions.contains(*version)) {
            diagnostics.push(place.field("versions").error(format!("version `{version}` matches nothing")));
        }
    }

    fn covers(&self, api: &Api) -> bool {
        let kind = api.kind.as_ref();
        self.group.as_ref().is_none_or(|group| kind.is_some_and(|kind| kind.group() == group))
            && (self.versions.is_empty()
                || kind.is_some_and(|kind| self.versions.iter().any(|it| it == kind.version())))
    }
}

/// One of an entry's `fields`, resolved in one schema.
struct Field<'a> {
    selector: Selector,
    subject: NodeId,
    keywords: &'a Map<String, Value>,
    place: Place,
}

fn add(api: &mut Api, mut fields: Vec<Field<'_>>, diagnostics: &mut Vec<Diagnostic>) {
    let dialect = if api.root().is_plain { Dialect::Plain } else { Dialect::Crd };
    let reader = Reader::new(std::mem::take(&mut api.schema), dialect, diagnostics);
    let mut adder = Adder { reader, root: api.root, added: &mut api.added, overlays: [None; 2] };
    // Add parents first, so that a child's node can be attached below its parent's.
    fields.sort_by_key(|field| field.selector.0.len());
    for field in fields {
        if let Err(error) = adder.field(field) {
            adder.reader.diagnostics.push(error);
        }
    }
    api.schema = adder.reader.schema;
}

struct Adder<'a> {
    reader: Reader<'a>,
    root: NodeId,
    added: &'a mut Added,
    /// The roots of this entry's overlays: for errors, and for warnings.
    overlays: [Option<NodeId>; 2],
}

impl Adder<'_> {
    fn field(&mut self, field: Field<'_>) -> Result<(), Diagnostic> {
        let Field { selector, subject, place, .. } = &field;
        let mut keywords = field.keywords.clone();
        if let Some(key) = keywords.keys().find(|key| STRUCTURAL.contains(&key.as_str())) {
            return Err(place
                .field(key)
                .error(format!("a rules file can't set `{key}`"))
                .help("to refer to a nested field, use its path"));
        }
        match keywords.remove("secret") {
            Some(Value::Bool(true)) => self.added.secrets.push(selector.clone()),
            Some(Value::Bool(false)) | None => {}
            Some(_) => return Err(place.field("secret").error("`secret` must be true or false")),
        }
        for key in ["default", "defaultExpression"] {
            if let Some(value) = keywords.remove(key) {
                self.default(&field, key, value)?;
            }
        }
        let severity = keywords.remove("severity").map_or(Ok(Severity::Error), Severity::deserialize);
        let warns = severity.map_err(|_| place.field("severity").error("`severity` must be error or warning"))?
            == Severity::Warning;
        keywords.remove("description");
        if keywords.is_empty() {
            return Ok(());
        }

        if keywords.get("required").is_some_and(Value::is_boolean) {
            let error = place.field("required").error("`required` must be a list of names");
            return Err(error.help("list the field's name under `required` of the parent object"));
        }
        let subject_type = self.reader.schema.get(*subject).json_type;
        for key in keywords.keys().filter(|key| !applies_to(key, subject_type)) {
            let warning = format!("`{key}` has no effect on a field of this type");
            self.reader.diagnostics.push(place.field(key).warning(warning));
        }

        let id = self.reader.read(&keywords.into(), place.clone(), document::Severity::Error);
        if !self.reader.schema.get(id).ignored.is_empty() {
            // The reader has reported the errors. This field's rules must not be compiled with those of the next.
            self.reader.validations.clear();
            return Ok(());
        }
        validations::compile_all(&mut self.reader, |_| *subject);
        for rule in &mut self.reader.schema.get_mut(id).rules {
            rule.warns |= warns;
        }
        let (node, subject) = (self.reader.schema.get(id), self.reader.schema.get(*subject));
        if let Some(name) =
            node.required.iter().find(|name| subject.child(name).is_none() && !subject.preserves_unknown)
        {
            let hint = did_you_mean(name, subject.properties.keys().map(String::as_str));
            return Err(place
                .field("required")
                .error(format!("`{name}` matches nothing: there is no such field{hint}")));
        }
        self.attach(id, selector, warns);
        Ok(())
    }

    fn default(&mut self, field: &Field<'_>, key: &str, value: Value) -> Result<(), Diagnostic> {
        let (place, root, mut parent) =
            (field.place.field(key), self.reader.schema.get(self.root), field.selector.clone());
        let name = parent.0.pop().flatten().ok_or_else(|| place.error("only a property can have a default"))?;
        let value = match value {
            Value::String(text) if key == "defaultExpression" => {
                let object = parent.follow(root).unwrap_or(root);
                let variables = [
                    Variable { name: "self", node: object, optional: false },
                    Variable { name: "root", node: root, optional: false },
                ];
                let compiled = cel::compile(&text, &variables, Expect::Any);
                DefaultValue::Computed(compiled.map_err(|error| validations::invalid(&text, &error, &place))?)
            }
            _ if key == "defaultExpression" => return Err(place.error("`defaultExpression` must be a string")),
            _ if finish::fits(root.at(field.subject), &value) => DefaultValue::Constant(value),
            _ => return Err(place.error("this default does not match the field's schema")),
        };
        self.added.defaults.push(AddedDefault { place, parent, name, value });
        Ok(())
    }

    /// Inserts `leaf` into an overlay at `selector`, creating the intermediate nodes.
    fn attach(&mut self, leaf: NodeId, selector: &Selector, warns: bool) {
        let schema = &mut self.reader.schema;
        let slot = &mut self.overlays[usize::from(warns)];
        let parent = |depth: usize| Selector(selector.0[..depth].to_vec()).follow(schema.get(self.root));
        let is_list: Vec<_> = (0..selector.0.len()).map(|at| parent(at).is_some_and(|it| it.items.is_some())).collect();
        // The same path can be written in two ways. They can't share a node, so the second one starts a new overlay.
        let is_taken = |root| selector.follow(schema.get(root)).is_some();
        let mut at = match *slot {
            Some(root) if !is_taken(root) => root,
            _ => {
                let root = if selector.0.is_empty() { leaf } else { schema.push(Node::default()) };
                self.added.overlays.push(Overlay { root, warns });
                *slot.insert(root)
            }
        };
        for (index, (step, is_list)) in selector.0.iter().zip(is_list).enumerate() {
            let existing = Selector(vec![step.clone()]).follow(schema.get(at)).map(NodeRef::id);
            let child = match existing {
                Some(child) => child,
                None if index + 1 == selector.0.len() => leaf,
                None => schema.push(Node::default()),
            };
            match step {
                Some(name) => _ = schema.get_mut(at).properties.insert(name.clone(), child),
                None if is_list => schema.get_mut(at).items = Some(child),
                None => schema.get_mut(at).additional = Additional::Values(child),
            }
            at = child;
        }
    }
}

/// Whether a keyword has any effect on this type. For example, `maxLength` ignores everything but strings.
fn applies_to(keyword: &str, json_type: JsonType) -> bool {
    let own: &[_] = match keyword {
        "maxLength" | "minLength" | "pattern" => &[JsonType::String, JsonType::IntOrString],
        "exclusiveMaximum" | "exclusiveMinimum" | "maximum" | "minimum" | "multipleOf" => {
            &[JsonType::Integer, JsonType::Number, JsonType::IntOrString]
        }
        "maxItems" | "minItems" | "uniqueItems" | "x-kubernetes-list-type" => &[JsonType::Array],
        "maxProperties" | "minProperties" => &[JsonType::Object],
        _ => return true,
    };
    json_type == JsonType::Any || own.contains(&json_type)
}
