//! Emits a JSON value from a schema as an expression of its generated type.

use keelgen_support::admission;
use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use crate::ir::{Body, Field, Form, Module, Struct, Ty, TypeDef, UNLISTED, ident};
use crate::shared::literal::{float, integer, json, json_tokens};
use crate::shared::types;

/// A node's default, with the defaults inside it filled in.
pub(super) fn default_of(ty: &Ty<'_>) -> Value {
    let mut value = ty.node.default.clone().unwrap_or_default();
    admission::apply_defaults(ty.node, &mut value);
    value
}

/// Emits `value` as a field's type, without the `Some` or `Nullable` around an optional field.
pub(super) fn of_field<'m>(module: &Module<'m>, field: &Field<'m>, value: &Value) -> TokenStream {
    let is_option = field.ty.nullable && !field.optional;
    if is_option && value.is_null() {
        return quote!(None);
    }
    let inner = of(module, &field.ty, value);
    let boxed = if field.boxed { quote!(Box::new(#inner)) } else { inner };
    if is_option { quote!(Some(#boxed)) } else { boxed }
}

fn of_item<'m>(module: &Module<'m>, ty: &Ty<'m>, value: &Value) -> TokenStream {
    if ty.nullable && value.is_null() {
        return quote!(None);
    }
    let inner = of(module, ty, value);
    if ty.nullable { quote!(Some(#inner)) } else { inner }
}

/// The loader has checked that a default fits its schema.
fn of<'m>(module: &Module<'m>, ty: &Ty<'m>, value: &Value) -> TokenStream {
    let members = || value.as_object().into_iter().flatten();
    match (&ty.form, value) {
        _ if module.is_opaque(ty) => {
            let (name, value) = (types::of(module, ty), json(value));
            quote!(json::decode_default::<#name>(#value))
        }
        (Form::Bool, _) => json_tokens(value),
        (Form::I32 | Form::I64, _) => integer(value),
        (Form::F64, _) => float(value.as_f64().unwrap_or_default()),
        (Form::String, Value::String(text)) if !text.is_empty() => quote!(#text.to_owned()),
        (Form::String, _) => quote!(String::new()),
        (Form::IntOrString, Value::String(text)) => quote!(IntOrString::from(#text)),
        (Form::IntOrString, _) => {
            let int = integer(value);
            quote!(IntOrString::Int(#int))
        }
        (Form::Json | Form::Metadata | Form::U64 | Form::Tuple(_), _) => json(value),
        (Form::JsonMap, _) => map(module, None, members()),
        (Form::Map(values), _) => map(module, Some(values), members()),
        (Form::List(item), _) => {
            let items = value.as_array().into_iter().flatten().map(|it| of_item(module, item, it));
            quote!(vec![#(#items),*])
        }
        (Form::Named(id), _) => match &module.get(*id).body {
            Body::Struct(body) => structure(module, module.get(*id), body, value),
            Body::Union(_) => json(value),
            Body::Enum(variants) => {
                let (name, unlisted, text) =
                    (module.get(*id).ident(), ident(UNLISTED), value.as_str().unwrap_or_default());
                let variant =
                    variants.iter().find(|variant| variant.wire_name == text).map(|variant| ident(&variant.name));
                variant.map_or_else(|| quote!(#name::#unlisted(#text.to_owned())), |variant| quote!(#name::#variant))
            }
        },
    }
}

fn map<'m, 'v>(
    module: &Module<'m>,
    values: Option<&Ty<'m>>,
    members: impl Iterator<Item = (&'v String, &'v Value)>,
) -> TokenStream {
    let entries =
        members.map(|(key, value)| (key, values.map_or_else(|| json(value), |ty| of_item(module, ty, value))));
    let entries: Vec<_> = entries.map(|(key, value)| quote!((#key.to_owned(), #value))).collect();
    if entries.is_empty() { quote!(BTreeMap::new()) } else { quote!(BTreeMap::from([#(#entries),*])) }
}

fn structure<'m>(module: &Module<'m>, def: &TypeDef<'m>, body: &Struct<'m>, value: &Value) -> TokenStream {
    let (name, has_default) = (def.ident(), module.implements_default(body));
    let given = |field: &Field<'m>| {
        let held = value.get(&field.wire_name).map(|it| (it.is_null(), of_field(module, field, it)));
        let expression = match (held, field.optional, field.ty.nullable) {
            (None, ..) if has_default => return None,
            (None, true, true) => quote!(Nullable::Absent),
            (None, ..) => quote!(Default::default()),
            (Some((true, _)), true, true) => quote!(Nullable::Null),
            (Some((_, held)), true, true) => quote!(Nullable::Value(#held)),
            (Some((_, held)), true, false) => quote!(Some(#held)),
            (Some((_, held)), false, _) => held,
        };
        Some((field.ident(), expression))
    };
    let others = || value.as_object().into_iter().flatten().filter(|(key, _)| body.field(key).is_none());
    let extra = body.extra.as_ref().filter(|_| !has_default || others().next().is_some());
    let extra = extra.map(|extra| (ident(&extra.name), map(module, extra.values.as_ref(), others())));
    let (names, values): (Vec<_>, Vec<_>) = body.fields.iter().filter_map(given).chain(extra).unzip();
    match names.len() {
        0 => quote!(#name::default()),
        given if given == body.fields.len() + usize::from(body.extra.is_some()) => {
            quote!(#name { #(#names: #values),* })
        }
        _ => quote!(#name { #(#names: #values,)* ..Default::default() }),
    }
}
