//! Implements schemars' `JsonSchema` with the type's own schema, so that a CRD which embeds the type keeps its constraints.
//!
//! A derive would lose those, and would make a schema of an open enum that the API server refuses.

use keelgen_model::{NodeRef, Rule, type_keyword};
use keelgen_support::Reason;
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use serde_json::{Map, Value, json};

use crate::ir::{Form, Module, Ty, TypeDef};

pub(super) fn items(module: &Module<'_>) -> Vec<TokenStream> {
    let mut items = Vec::new();
    for (_, def) in module.own_types().into_iter().filter(|(_, def)| def.has_json_schema()) {
        let mut writer = Writer { module, parts: Vec::new() };
        let mut schema = Value::from(writer.definition(def));
        keelgen_support::json::normalize_numbers(&mut schema);
        let (name, text, parts) = (def.ident(), schema.to_string(), writer.parts);
        items.push(quote!(keelgen_support::json_schema!(#name, #text #(, #parts)*);));
    }
    items
}

struct Writer<'a, 'm> {
    module: &'a Module<'m>,
    /// The types whose schemas are merged in at run time.
    parts: Vec<Ident>,
}

impl<'m> Writer<'_, 'm> {
    fn definition(&mut self, def: &TypeDef<'m>) -> Map<String, Value> {
        let body = def.as_struct();
        let mut schema = structure(def.node, &mut |name, node| {
            let ty = match name {
                Some(name) => body.and_then(|body| body.field(name)).map(|field| &field.ty),
                None => body.and_then(|body| body.extra.as_ref()?.values.as_ref()),
            };
            ty.map_or_else(|| whole(node), |ty| self.value(ty))
        });
        if def.sites.len() < 2 {
            schema.extend(keywords([("description", json!(def.node.description))]));
        }
        schema
    }

    fn value(&mut self, ty: &Ty<'m>) -> Value {
        let mut schema = match &ty.form {
            // An enum's type is shared by nodes that have different constraints.
            Form::Named(id) if self.module.get(*id).has_json_schema() && self.module.struct_of(ty).is_some() => {
                self.parts.push(self.module.get(*id).ident());
                keywords([("$part", json!(self.parts.len() - 1))])
            }
            Form::List(inner) | Form::Map(inner) => structure(ty.node, &mut |_, _| self.value(inner)),
            _ => return whole(ty.node),
        };
        schema.extend(at_use(ty.node));
        schema.into()
    }
}

/// A node with everything below it. A reference may be recursive, so it accepts any value.
fn whole(node: NodeRef<'_>) -> Value {
    let mut schema = match node.is_reference && node.children().next().is_some() {
        true => keywords([("x-kubernetes-preserve-unknown-fields", true.into())]),
        false => structure(node, &mut |_, child| whole(child)),
    };
    schema.extend(at_use(node));
    schema.into()
}

/// The keywords that differ between the uses of a shared type.
fn at_use(node: NodeRef<'_>) -> Map<String, Value> {
    let mut schema = keywords([("description", json!(node.description)), ("nullable", node.nullable.into())]);
    schema.extend(node.default.clone().map(|default| ("default".to_owned(), default)));
    schema
}

/// A node's other keywords. `child` writes a property, or without a name the items or the values.
fn structure<'m>(node: NodeRef<'m>, child: &mut dyn FnMut(Option<&str>, NodeRef<'m>) -> Value) -> Map<String, Value> {
    let list_type = match node.list_type {
        ListType::Atomic => None,
        ListType::Set => Some("set"),
        ListType::Map => Some("map"),
    };
    let properties: Map<_, _> = node.properties().map(|(name, it)| (name.to_owned(), child(Some(name), it))).collect();
    let additional = match node.additional {
        Additional::Values(values) => child(None, node.at(values)),
        other => (other == Additional::Allowed).into(),
    };
    let branches = |ids: &[_], write: fn(NodeRef<'m>) -> Value| ids.iter().map(|&id| write(node.at(id))).collect();
    let mut schema = keywords([
        ("type", json!(type_keyword(node.json_type))),
        ("format", json!(node.format)),
        ("properties", Some(properties).filter(|it| !it.is_empty()).into()),
        ("required", json!(node.required)),
        ("additionalProperties", additional),
        ("items", node.items().map(|items| child(None, items)).into()),
        ("allOf", branches(&node.combinators.all_of, branch)),
        ("anyOf", branches(&node.combinators.any_of, alternative)),
        ("oneOf", branches(&node.combinators.one_of, alternative)),
        ("not", node.combinators.not.map(|id| branch(node.at(id))).into()),
        ("x-kubernetes-int-or-string", (node.json_type == JsonType::IntOrString).into()),
        ("x-kubernetes-preserve-unknown-fields", node.preserves_unknown.into()),
        ("x-kubernetes-embedded-resource", node.is_resource.into()),
        ("x-kubernetes-list-type", json!(list_type)),
        ("x-kubernetes-list-map-keys", json!(node.list_keys)),
        ("x-kubernetes-map-type", json!(node.map_type)),
        ("x-kubernetes-validations", node.rules.iter().map(rule).collect()),
    ]);
    schema.extend(keywords(node.keywords.iter().flat_map(|keyword| keyword.to_json())));
    schema
}

/// The API server allows no extensions in a combinator, where the model has added some to nodes without a type.
fn branch(node: NodeRef<'_>) -> Value {
    if node.is_reference {
        return json!({});
    }
    let mut schema = structure(node, &mut |_, child| branch(child));
    schema.remove("x-kubernetes-preserve-unknown-fields");
    schema.into()
}

/// kube takes alternatives for the variants of a Rust enum. It moves their properties and values to the parent, and panics
/// if those differ. An `allOf` around the branch prevents that, but the types of an int-or-string can't be in one.
fn alternative(node: NodeRef<'_>) -> Value {
    if node.json_type == JsonType::Any { json!({"allOf": [branch(node)]}) } else { branch(node) }
}

fn rule(rule: &Rule) -> Value {
    let step = |name: &String| format!("['{}']", name.replace('\\', "\\\\").replace('\'', "\\'"));
    let field_path: String = rule.field_path.iter().map(step).collect();
    let entry = keywords([
        ("rule", rule.expression.text().into()),
        ("message", json!(rule.message)),
        ("messageExpression", rule.message_expression.as_ref().map(|it| it.text()).into()),
        ("reason", (rule.reason != Reason::Invalid).then(|| rule.reason.as_str()).into()),
        ("fieldPath", Some(field_path).filter(|path| !path.is_empty()).into()),
        ("optionalOldSelf", rule.optional_old_self.into()),
    ]);
    entry.into()
}

/// The keywords that are set, which null, false and an empty list are not.
fn keywords(all: impl IntoIterator<Item = (&'static str, Value)>) -> Map<String, Value> {
    let is_set = |value: &Value| !(value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty));
    all.into_iter().filter(|(_, value)| is_set(value)).map(|(key, value)| (key.to_owned(), value)).collect()
}
