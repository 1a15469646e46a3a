//! A struct's declaration: its docs, its fields' names, and its derives and serde attributes.

use proc_macro2::TokenStream;
use quote::quote;

use super::{constructors, schema_docs};
use crate::ir::{Extra, Field, Form, Module, Struct, Ty, TypeDef, ident};
use crate::shared::attributes::{allow_complexity, list, more_derives};
use crate::words::capitalised;

/// `fields` are those that typify has given the struct.
pub(super) fn item(
    module: &Module<'_>,
    def: &TypeDef<'_>,
    body: &Struct<'_>,
    mut fields: Vec<syn::Field>,
) -> syn::ItemStruct {
    let renames_all = renames_all(body);
    let mut declared = fields.iter_mut();
    for (field, declared) in body.fields.iter().zip(declared.by_ref()) {
        let serde = Some(serde_options(def, body, field, renames_all)).filter(|it| !it.is_empty());
        let others = schema_docs::deprecation(def, field).into_iter().chain(serde.map(|it| list("serde", it)));
        declared.attrs = schema_docs::of_field(module, def, field).attributes().chain(others).collect();
        declared.ident = Some(field.ident());
    }
    for (extra, declared) in body.extra.iter().zip(declared) {
        declared.attrs =
            schema_docs::of_extra(extra).attributes().chain([list("serde", extra_options(extra))]).collect();
        declared.ident = Some(ident(&extra.name));
    }

    let debug = (!body.fields.iter().any(|field| field.secret)).then(|| quote!(Debug,));
    let default = constructors::derives_default(module, body).then(|| quote!(Default,));
    let derives = more_derives(
        &def.derives,
        &["Clone", "Debug", "Default", "PartialEq", "Serialize", "Deserialize", "JsonSchema"],
    );
    let attributes = [
        Some(list("derive", quote!(Clone, #debug #default PartialEq, Serialize, Deserialize #(, #derives)*))),
        renames_all.then(|| list("serde", quote!(rename_all = "camelCase"))),
        allow_complexity(body.parts()),
    ];
    syn::ItemStruct {
        attrs: schema_docs::of_type(def).attributes().chain(attributes.into_iter().flatten()).collect(),
        vis: syn::Visibility::Public(Default::default()),
        struct_token: Default::default(),
        ident: def.ident(),
        generics: syn::Generics::default(),
        fields: syn::Fields::Named(syn::FieldsNamed {
            brace_token: Default::default(),
            named: fields.into_iter().collect(),
        }),
        semi_token: None,
    }
}

/// Whether the struct has serde's `rename_all`, which mishandles a name that starts with an underscore.
pub(super) fn renames_all(body: &Struct<'_>) -> bool {
    let is_camel_cased =
        |field: &Field<'_>| field.name != field.wire_name && camel_case(&field.name) == field.wire_name;
    body.fields.iter().any(is_camel_cased) && !body.fields.iter().any(|field| field.name.starts_with('_'))
}

pub(super) fn serde_options(def: &TypeDef<'_>, body: &Struct<'_>, field: &Field<'_>, renames_all: bool) -> TokenStream {
    let wire_name = &field.wire_name;
    let implied = if renames_all { camel_case(&field.name) } else { field.name.clone() };
    let mut options = Vec::from_iter((implied != *wire_name).then(|| quote!(rename = #wire_name)));
    options.extend(match (field.optional, field.ty.nullable) {
        (true, true) => Some(quote!(default, skip_serializing_if = "Nullable::is_absent")),
        // In plain JSON Schema an untyped value may be null, which must stay distinct from an absent field.
        (true, false) if field.ty.node.is_plain && matches!(field.ty.form, Form::Json) => Some(quote!(
            default,
            deserialize_with = "keelgen_support::json::present",
            skip_serializing_if = "Option::is_none"
        )),
        (true, false) => Some(quote!(skip_serializing_if = "Option::is_none")),
        (false, _) if body.has_default_function(field) => {
            let function = format!("{}::{}", def.name, constructors::default_function(field));
            Some(quote!(default = #function))
        }
        (false, _) => (field.is_envelope && body.kind().is_some()).then(|| quote!(default)),
    });
    options.extend(number_option(&field.ty));
    quote!(#(#options),*)
}

pub(super) fn extra_options(extra: &Extra<'_>) -> TokenStream {
    if !extra.is_allowed {
        return quote!(flatten, deserialize_with = "keelgen_support::unknown_fields");
    }
    let numbers = extra.values.iter().filter_map(number_option);
    quote!(flatten #(, #numbers)*)
}

/// The serde option that writes a whole `number` as the API server does.
pub(super) fn number_option(ty: &Ty<'_>) -> Option<TokenStream> {
    fn has_float(ty: &Ty<'_>) -> bool {
        match &ty.innermost().form {
            Form::Tuple(items) => items.iter().any(has_float),
            form => matches!(form, Form::F64),
        }
    }
    has_float(ty).then(|| quote!(serialize_with = "keelgen_support::json::whole_numbers"))
}

/// What serde's `rename_all = "camelCase"` makes of a field's name.
fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    words.next().map(str::to_owned).into_iter().chain(words.map(capitalised)).collect()
}
