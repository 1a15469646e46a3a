//! Has typify declare the structs, from a skeleton in which lowering has settled every name and shape.

use std::collections::{BTreeMap, HashMap};

use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;
use serde_json::{Map, Value, json};
use syn::visit_mut::VisitMut;
use typify::{CrateVers, TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use super::{constructors, docs};
use crate::ir::{Field, Form, Module, Snippet, Struct, Ty, TypeDef, TypeId, ident};

/// The declaration of each struct that is the module's own.
pub(super) fn declare(module: &Module<'_>) -> Result<HashMap<TypeId, syn::ItemStruct>, Diagnostic> {
    let bug = |error: &dyn std::fmt::Display| {
        Diagnostic::error(format!("typify refused the types of {}, which is a bug: {error}", module.subject))
    };
    let own = module.own_structs();
    let mut settings = TypeSpaceSettings::default();
    settings.with_map_type("::std::collections::BTreeMap").with_derive("PartialEq".to_owned()).with_crate(
        LOCAL,
        CrateVers::Any,
        None,
    );
    // typify would recase a name such as `HTTPRoute`, so it gets keys that it leaves alone, and a patch for each.
    let mut definitions = Map::new();
    for (id, def, body) in &own {
        settings.with_patch(key(*id), TypeSpacePatch::default().with_rename(&def.name));
        definitions.insert(key(*id), skeleton(module, body));
    }
    let mut space = TypeSpace::new(&settings);
    let root = serde_json::from_value(Value::from_iter([("definitions", definitions)])).map_err(|error| bug(&error))?;
    space.add_root_schema(root).map_err(|error| bug(&error))?;

    let file: syn::File = syn::parse2(space.to_stream()).map_err(|error| bug(&error))?;
    let structs = file
        .items
        .into_iter()
        .filter_map(|item| if let syn::Item::Struct(it) = item { Some((it.ident.to_string(), it)) } else { None });
    let mut structs: BTreeMap<_, _> = structs.collect();
    let finish = |(id, def, body): (TypeId, &TypeDef<'_>, &Struct<'_>)| {
        let expected = body.fields.len() + usize::from(body.extra.is_some());
        let item = structs.remove(&def.name).filter(|item| item.fields.len() == expected);
        Ok((id, annotate(module, def, body, item.ok_or_else(|| bug(&format!("it disagrees about {}", def.name)))?)))
    };
    own.into_iter().map(finish).collect()
}

/// The crate that the skeleton gives for the types that are in scope already.
const LOCAL: &str = "local";

fn key(id: TypeId) -> String {
    format!("T{}", id.0)
}

fn skeleton(module: &Module<'_>, body: &Struct<'_>) -> Value {
    let mut properties = Map::new();
    for (index, field) in body.fields.iter().enumerate() {
        // typify sorts by key, and these keep our order.
        let key = format!("f{index:08}");
        let value = value_skeleton(module, &field.ty);
        let value = if field.boxed { in_scope("Box", &[value]) } else { value };
        properties.insert(
            key,
            match (field.optional, field.ty.nullable) {
                (true, true) => in_scope("Nullable", &[value]),
                (false, false) => value,
                // Without null, an optional list would be a bare `Vec`, and `[]` would vanish.
                _ => or_null(value),
            },
        );
    }
    let others = body.extra.as_ref().map(|extra| {
        extra.values.as_ref().map_or_else(|| in_scope("json::Value", &[]), |it| item_skeleton(module, it))
    });
    // With every field required, typify spends no time on serde attributes, which are ours to give.
    let mut schema = json!({"type": "object", "required": properties.keys().collect::<Vec<_>>()});
    (schema["properties"], schema["additionalProperties"]) = (properties.into(), others.unwrap_or(true.into()));
    schema
}

fn value_skeleton(module: &Module<'_>, ty: &Ty<'_>) -> Value {
    let map_of = |values: Value| json!({"type": "object", "additionalProperties": values});
    match &ty.form {
        Form::Bool => json!({"type": "boolean"}),
        Form::I32 => json!({"type": "integer", "format": "int32"}),
        Form::I64 => json!({"type": "integer", "format": "int64"}),
        Form::F64 => json!({"type": "number"}),
        Form::String => json!({"type": "string"}),
        Form::IntOrString => in_scope("IntOrString", &[]),
        Form::Json => in_scope("json::Value", &[]),
        Form::JsonMap => map_of(in_scope("json::Value", &[])),
        Form::Metadata => in_scope("ObjectMeta", &[]),
        // By name and not by `$ref`, as lowering has placed the boxes, and typify would place its own.
        Form::Named(id) => in_scope(&module.get(*id).name, &[]),
        Form::List(items) => json!({"type": "array", "items": item_skeleton(module, items)}),
        Form::Map(values) => map_of(item_skeleton(module, values)),
    }
}

fn item_skeleton(module: &Module<'_>, ty: &Ty<'_>) -> Value {
    if ty.nullable { or_null(value_skeleton(module, ty)) } else { value_skeleton(module, ty) }
}

fn or_null(schema: Value) -> Value {
    json!({"oneOf": [schema, {"type": "null"}]})
}

fn in_scope(path: &str, parameters: &[Value]) -> Value {
    json!({"x-rust-type": {"crate": LOCAL, "version": "*", "path": format!("{LOCAL}::{path}"), "parameters": parameters}})
}

/// Gives typify's struct its docs, its fields' names and its serde attributes.
fn annotate(module: &Module<'_>, def: &TypeDef<'_>, body: &Struct<'_>, mut item: syn::ItemStruct) -> syn::ItemStruct {
    ShortPaths.visit_item_struct_mut(&mut item);
    let is_camel_cased =
        |field: &Field<'_>| field.name != field.wire_name && camel_case(&field.name) == field.wire_name;
    // serde's rule can't take a name that is all underscores, or has one in front.
    let renames_all =
        body.fields.iter().any(is_camel_cased) && !body.fields.iter().any(|field| field.name.starts_with('_'));
    let mut declared = item.fields.iter_mut();
    for (field, declared) in body.fields.iter().zip(declared.by_ref()) {
        let serde = Some(serde_options(def, body, field, renames_all)).filter(|it| !it.is_empty());
        declared.attrs = docs::of_field(field).attributes().chain(serde.map(|it| list("serde", it))).collect();
        declared.ident = Some(field.ident());
    }
    for (extra, declared) in body.extra.iter().zip(declared) {
        let docs = docs::outer("The keys that are none of the fields above.");
        declared.attrs = docs.attributes().chain([list("serde", quote!(flatten))]).collect();
        declared.ident = Some(ident(&extra.name));
    }

    let debug = (!body.fields.iter().any(|field| field.secret)).then(|| quote!(Debug,));
    let default = constructors::derives_default(module, body).then(|| quote!(Default,));
    let derives = more_derives(&def.derives, &["Clone", "Debug", "Default", "PartialEq", "Serialize", "Deserialize"]);
    let attributes = [
        Some(list("derive", quote!(Clone, #debug #default PartialEq, Serialize, Deserialize #(, #derives)*))),
        renames_all.then(|| list("serde", quote!(rename_all = "camelCase"))),
        super::types::allow_complexity(body.parts()),
    ];
    syn::ItemStruct { attrs: docs::of_type(def).attributes().chain(attributes.into_iter().flatten()).collect(), ..item }
}

/// `#[name(tokens)]`.
pub(super) fn list(name: &str, tokens: TokenStream) -> syn::Attribute {
    docs::attribute(syn::MetaList {
        path: ident(name).into(),
        delimiter: syn::MacroDelimiter::Paren(Default::default()),
        tokens,
    })
}

/// The derives of keelgen.toml, less those that the type has anyway.
pub(crate) fn more_derives<'a>(derives: &'a [Snippet], present: &[&str]) -> Vec<&'a Snippet> {
    let mut seen: Vec<_> = present.iter().map(|&name| name.to_owned()).collect();
    let is_new = |path: &&Snippet| {
        let name = path.name().to_owned();
        !seen.contains(&name) && {
            seen.push(name);
            true
        }
    };
    derives.iter().filter(is_new).collect()
}

fn serde_options(def: &TypeDef<'_>, body: &Struct<'_>, field: &Field<'_>, renames_all: bool) -> TokenStream {
    let wire_name = &field.wire_name;
    let implied = if renames_all { camel_case(&field.name) } else { field.name.clone() };
    let mut options = Vec::from_iter((implied != *wire_name).then(|| quote!(rename = #wire_name)));
    options.extend(match (field.optional, field.ty.nullable) {
        (true, true) => Some(quote!(default, skip_serializing_if = "Nullable::is_absent")),
        // Plain JSON Schema lets any value be null, and then null is a value.
        (true, false) if field.ty.node.is_plain && matches!(field.ty.form, Form::Json) => Some(quote!(
            default,
            deserialize_with = "keelgen_support::json::present",
            skip_serializing_if = "Option::is_none"
        )),
        (true, false) => Some(quote!(skip_serializing_if = "Option::is_none")),
        (false, _) if constructors::has_default_function(body, field) => {
            let function = format!("{}::{}", def.name, constructors::default_function(field));
            Some(quote!(default = #function))
        }
        (false, _) => (field.is_envelope && body.kind().is_some()).then(|| quote!(default)),
    });
    quote!(#(#options),*)
}

/// What serde's `rename_all = "camelCase"` makes of a field's name.
fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
    let mut words = name.split('_');
    words.next().map(str::to_owned).into_iter().chain(words.map(capitalised)).collect()
}

/// Cuts typify's absolute paths down to the names that are in scope.
struct ShortPaths;

impl VisitMut for ShortPaths {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        let surplus = match path.segments.first() {
            Some(first) if first.ident == "std" => path.segments.len() - 1,
            Some(first) if first.ident == LOCAL => 1,
            _ => 0,
        };
        if surplus > 0 {
            (path.leading_colon, path.segments) =
                (None, std::mem::take(&mut path.segments).into_iter().skip(surplus).collect());
        }
        syn::visit_mut::visit_path_mut(self, path);
    }
}
