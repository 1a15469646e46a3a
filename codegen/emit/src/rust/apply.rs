//! The types for server-side apply. Every field is optional and none has a default, so that a client owns only the fields
//! that it sets.

use std::collections::BTreeMap;

use keelgen_model::Kind;
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use super::{accessors, constructors, schema_docs, structs};
use crate::ir::{Field, Form, Module, Snippet, Struct, TypeDef, ident};
use crate::shared::attributes::allow_complexity;
use crate::shared::print::Body;
use crate::shared::{docs, types};

const ABOUT: &str = "The types for server-side apply. Every field is optional and none has a default, so a client owns only \
    the fields that it sets. The types of the same names in the parent module have the docs of the fields.";

/// The text of `apply.rs`.
pub(super) fn file(module: &Module<'_>) -> Result<String, Diagnostic> {
    let mut file = Body::default();
    let mut declared = Vec::from_iter(module.types.iter().filter(|def| def.import.is_none() || def.is_hidden));
    declared.sort_by_key(|def| (def.root_of().is_none(), &def.name));
    for def in declared {
        let name = def.ident();
        match apply_struct(def) {
            Some(body) if def.import.is_none() => file.extend(items(module, def, body))?,
            // The parent module does not declare the enums inside k8s-openapi's types.
            None if def.is_hidden => file.extend([quote!(pub type #name = String;)])?,
            _ => {}
        }
    }
    file.extend(module.types.iter().filter(|def| !def.is_hidden).flat_map(|def| {
        let (name, aliases) = (def.ident(), def.aliases.iter().map(|it| ident(it)));
        aliases.map(move |alias| quote!(pub type #alias = #name;))
    }))?;
    let metadata = file.named.has("ObjectMeta").then(|| quote! { use keelgen_support::ObjectMeta; });
    let head = [
        docs::inner(ABOUT),
        quote!(#![allow(missing_docs)]),
        file.named.imports(),
        quote!(#metadata),
        re_exports(module),
    ];
    file.below(head)
}

/// The struct, if it gets an apply type. A user's own type does not. One of k8s-openapi does, because that would send its
/// required fields even if they are not set.
fn apply_struct<'a, 'm>(def: &'a TypeDef<'m>) -> Option<&'a Struct<'m>> {
    def.as_struct().filter(|_| def.is_hidden || def.replacement.as_ref().is_none_or(Snippet::is_from_k8s_openapi))
}

/// Enums and a user's own types are those of the parent module. A sibling group's structs come from its `apply`.
fn re_exports(module: &Module<'_>) -> TokenStream {
    let mut by_module: BTreeMap<_, (TokenStream, Vec<_>)> = BTreeMap::new();
    for def in &module.types {
        let (ours, has_apply_type) = (def.ident(), apply_struct(def).is_some());
        let (key, path, theirs) = match &def.import {
            _ if !has_apply_type && def.is_hidden => continue,
            _ if !has_apply_type => (None, quote!(super), ours.clone()),
            Some(import) => {
                let path = types::path_to(import, module.path.len() + 1);
                (Some(&import.module), quote!(#path::apply), ident(&import.name))
            }
            None => continue,
        };
        let name = if theirs == ours { quote!(#ours) } else { quote!(#theirs as #ours) };
        by_module.entry(key).or_insert((path, Vec::new())).1.push(name);
    }
    by_module.values().map(|(path, names)| quote!(pub use #path::{#(#names),*};)).collect()
}

fn items<'m>(module: &Module<'m>, def: &TypeDef<'m>, strict: &Struct<'m>) -> Vec<TokenStream> {
    let (name, body) = (def.ident(), optional_form(strict));
    let renames_all = structs::renames_all(&body);
    let fields = body.fields.iter().map(|field| {
        let (name, ty, deprecated) = (field.ident(), field_type(module, field), schema_docs::deprecation(def, field));
        if !field.optional {
            let rename = (!renames_all && field.name != field.wire_name).then_some(&field.wire_name).into_iter();
            return quote!(#(#[serde(rename = #rename)])* pub #name: #ty,);
        }
        let options = structs::serde_options(def, &body, field, renames_all);
        quote!(#deprecated #[serde(#options)] pub #name: #ty,)
    });
    let extra = body.extra.iter().map(|extra| {
        let (name, options) = (ident(&extra.name), structs::extra_options(extra));
        let values = extra.values.as_ref().map_or(quote!(json::Value), |values| types::or_null(module, values));
        quote!(#[serde(#options)] pub #name: BTreeMap<String, #values>,)
    });
    let has_secret = body.fields.iter().any(|field| field.secret);
    let (debug, default) = ((!has_secret).then(|| quote!(Debug,)), body.kind().is_none().then(|| quote!(Default,)));
    let (rename_all, allow) =
        (renames_all.then(|| quote!(#[serde(rename_all = "camelCase")])), allow_complexity(body.parts()));
    let strict_type = if def.is_hidden { format!("`{name}`") } else { format!("[`super::{name}`]") };
    let docs = format!(" The fields of a {strict_type} to apply.");
    let mut items = vec![quote! {
        #[doc = #docs]
        #[derive(Clone, #debug #default PartialEq, Serialize, Deserialize)]
        #rename_all
        #allow
        pub struct #name { #(#fields)* #(#extra)* }
    }];

    let methods = match body.kind() {
        Some(kind) => kind_constructors(module, def, strict, &body, kind),
        None => accessors::methods(module, &body),
    };
    items.extend((!methods.is_empty()).then(|| quote!(impl #name { #methods })));
    items.extend(has_secret.then(|| constructors::redacting_debug(def, &body)));
    items
}

/// The struct with every field optional, except for a kind's identity. A kind has no status if that is a subresource.
fn optional_form<'m>(strict: &Struct<'m>) -> Struct<'m> {
    let mut body = strict.clone();
    for field in &mut body.fields {
        field.optional = !(field.is_envelope && strict.kind().is_some());
    }
    if let Some(kind) = strict.kind() {
        body.fields.retain(|field| field.wire_name != "status" || !kind.info().has_status);
        body.extra = strict.allowed_extra().cloned();
    }
    body
}

fn field_type<'m>(module: &Module<'m>, field: &Field<'m>) -> TokenStream {
    let ty = types::of(module, &field.ty);
    let ty = if field.boxed { quote!(Box<#ty>) } else { ty };
    match (field.optional, field.ty.nullable) {
        (false, _) if matches!(field.ty.form, Form::Metadata) => quote!(keelgen_support::apply::Metadata),
        (false, _) => ty,
        (true, false) => quote!(Option<#ty>),
        (true, true) => quote!(Nullable<#ty>),
    }
}

fn kind_constructors<'m>(
    module: &Module<'m>,
    def: &TypeDef<'m>,
    strict: &Struct<'m>,
    body: &Struct<'m>,
    kind: &Kind,
) -> TokenStream {
    let spec = body.field("spec").filter(|field| !field.ty.nullable && !field.boxed);
    let value = constructors::value_with(body, |field| match field.wire_name.as_str() {
        "apiVersion" | "kind" => {
            let text = if field.wire_name == "kind" { &kind.name } else { &kind.api_version };
            quote!(#text.to_owned())
        }
        "metadata" => quote!(keelgen_support::apply::Metadata::named(name)),
        "spec" if spec.is_some() => quote!(Some(spec)),
        _ if field.ty.nullable => quote!(Nullable::Absent),
        _ => quote!(None),
    });
    let spec = spec.map(|field| types::of(module, &field.ty)).into_iter();
    let status = strict.field("status").filter(|_| kind.info().has_status).map(|field| {
        let (name, ty) = (def.ident(), types::of(module, &field.ty));
        quote! {
            #[doc = " Creates an object that has only a status, to apply to the `status` subresource."]
            pub fn status(name: impl Into<String>, status: #ty) -> keelgen_support::apply::StatusOnly<#ty> {
                keelgen_support::apply::StatusOnly::new(<super::#name as keelgen_support::Kind>::KIND, name, status)
            }
        }
    });
    quote! {
        #[doc = " Creates an object with the given name."]
        pub fn new(name: impl Into<String> #(, spec: #spec)*) -> Self { #value }
        #status
    }
}
