//! Emits a struct's constructors: `Default` where possible, and a `new` that takes the required fields.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{accessors, values};
use crate::ir::{Field, Form, Module, Struct, TypeDef, ident};
use crate::shared::{attributes, debug_impl, types};

/// Clippy warns about a function with this many arguments or more.
const TOO_MANY_ARGUMENTS: usize = 8;

pub(super) fn items<'m>(module: &Module<'m>, def: &TypeDef<'m>, body: &Struct<'m>) -> Vec<TokenStream> {
    let name = def.ident();
    let defaulted = body.fields.iter().filter(|field| body.has_default_function(field));
    let functions: Vec<_> = new(module, body)
        .into_iter()
        .chain(Some(accessors::methods(module, body)).filter(|methods| !methods.is_empty()))
        .chain(defaulted.map(|field| default_function_item(module, body, field)))
        .collect();
    let allow = attributes::allow_complexity(body.parts());
    let mut items = Vec::from_iter((!functions.is_empty()).then(|| quote!(#allow impl #name { #(#functions)* })));
    if module.implements_default(body) && !derives_default(module, body) {
        let value = value_with(body, |field| unset(body, field));
        items.push(quote!(impl Default for #name { fn default() -> Self { #value } }));
    }
    if body.fields.iter().any(|field| field.secret) {
        items.push(redacting_debug(def, body));
    }
    items
}

pub(super) fn default_function(field: &Field<'_>) -> Ident {
    format_ident!(
        "default_{}",
        field.name.replace("__", "_").strip_prefix('_').map_or(field.name.clone(), |rest| format!("n{rest}"))
    )
}

pub(super) fn derives_default<'m>(module: &Module<'m>, body: &Struct<'m>) -> bool {
    module.implements_default(body) && !body.fields.iter().any(|field| body.has_default_function(field))
}

fn default_function_item<'m>(module: &Module<'m>, body: &Struct<'m>, field: &Field<'m>) -> TokenStream {
    let value = match body.kind().filter(|_| field.is_envelope) {
        Some(kind) => {
            let text = if field.wire_name == "kind" { &kind.name } else { &kind.api_version };
            quote!(#text.to_owned())
        }
        None => values::of_field(module, field, &values::default_of(&field.ty)),
    };
    let (name, ty) = (default_function(field), types::of(module, &field.ty));
    let ty = if field.boxed { quote!(Box<#ty>) } else { ty };
    let ty = if field.ty.nullable { quote!(Option<#ty>) } else { ty };
    quote!(fn #name() -> #ty { #value })
}

/// A kind's constructor takes a name and a spec, as kube-rs users expect.
fn new<'m>(module: &Module<'m>, body: &Struct<'m>) -> Option<TokenStream> {
    let is_kind = body.kind().is_some();
    let is_argument = |field: &Field<'_>| match field.wire_name.as_str() {
        "metadata" if is_kind => true,
        "spec" if is_kind => !field.ty.nullable,
        _ => !field.optional && !body.has_default_function(field),
    };
    let mut arguments: Vec<_> = body.fields.iter().filter(|field| is_argument(field)).collect();
    if arguments.is_empty() {
        return None;
    }
    let is_metadata = |field: &Field<'_>| is_kind && field.is_envelope;
    arguments.sort_by_key(|field| !is_metadata(field));
    let object_name = ident(if arguments.iter().any(|field| field.name == "name") { "object_name_" } else { "name" });
    let is_text = |field: &Field<'_>| matches!(field.ty.form, Form::String | Form::IntOrString) && !field.ty.nullable;
    let parameters = arguments.iter().map(|field| match (field.ident(), types::or_null(module, &field.ty)) {
        _ if is_metadata(field) => quote!(#object_name: impl Into<String>),
        (name, ty) if is_text(field) => quote!(#name: impl Into<#ty>),
        (name, ty) => quote!(#name: #ty),
    });
    let value = value_with(body, |field| {
        let name = field.ident();
        let given = match field {
            _ if !is_argument(field) => return unset(body, field),
            _ if is_metadata(field) => quote!(ObjectMeta { name: Some(#object_name.into()), ..Default::default() }),
            _ if is_text(field) => quote!(#name.into()),
            Field { boxed: true, ty, .. } if ty.nullable => quote!(#name.map(Box::new)),
            Field { boxed: true, .. } => quote!(Box::new(#name)),
            _ => quote!(#name),
        };
        if field.optional { quote!(Some(#given)) } else { given }
    });
    let docs = if is_kind {
        " Creates an object with the given name. Only the fields that are passed in are set."
    } else {
        " Creates a value that has only the required fields set."
    };
    let allow = (arguments.len() >= TOO_MANY_ARGUMENTS).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    // Clippy disallows these names, but they come from the schema.
    let is_placeholder = |field: &&Field<'_>| matches!(field.name.as_str(), "foo" | "baz" | "quux");
    let allow_names = arguments.iter().any(is_placeholder).then(|| quote!(#[allow(clippy::disallowed_names)]));
    Some(quote!(#[doc = #docs] #allow #allow_names pub fn new(#(#parameters),*) -> Self { #value }))
}

fn unset(body: &Struct<'_>, field: &Field<'_>) -> TokenStream {
    match (field.optional, field.ty.nullable) {
        _ if body.has_default_function(field) => {
            let function = default_function(field);
            quote!(Self::#function())
        }
        (true, true) => quote!(Nullable::Absent),
        (false, false) => quote!(Default::default()),
        _ => quote!(None),
    }
}

pub(super) fn value_with<'m>(body: &Struct<'m>, value: impl Fn(&Field<'m>) -> TokenStream) -> TokenStream {
    let fields = body.fields.iter().map(|field| match (field.ident(), value(field)) {
        (name, value) if name == value.to_string() => quote!(#name),
        (name, value) => quote!(#name: #value),
    });
    let extra = body.extra.iter().map(|extra| ident(&extra.name));
    quote!(Self { #(#fields,)* #(#extra: BTreeMap::new(),)* })
}

/// `Debug` without the values of secret fields.
pub(super) fn redacting_debug(def: &TypeDef<'_>, body: &Struct<'_>) -> TokenStream {
    let (name, label) = (def.ident(), &def.name);
    let fields = body.fields.iter().map(|field| match (field.ident(), &field.name) {
        (name, label) if field.secret && field.optional => {
            quote!(.field(#label, &self.#name.as_ref().map(|_| "<secret>")))
        }
        (_, label) if field.secret => quote!(.field(#label, &"<secret>")),
        (name, label) => quote!(.field(#label, &self.#name)),
    });
    // An unknown field may be a secret one that is misspelt, so only its name is shown.
    let extra = body.extra.iter().map(|extra| match (ident(&extra.name), &extra.name) {
        (name, label) if extra.is_allowed => quote!(.field(#label, &self.#name)),
        (name, label) => quote!(.field(#label, &self.#name.keys())),
    });
    debug_impl(name, quote!(f.debug_struct(#label) #(#fields)* #(#extra)* .finish()))
}
