//! The methods that a controller uses on its objects: for a kind's `spec`, and for status conditions.

use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Field, Form, Module, Struct};
use crate::shared::types;

/// The fields of a condition whose values are strings.
const CONDITION_FIELDS: [&str; 5] = ["lastTransitionTime", "status", "type", "message", "reason"];

pub(super) fn methods<'m>(module: &Module<'m>, body: &Struct<'m>) -> TokenStream {
    let (spec, conditions, constructor) = (spec(module, body), conditions(module, body), new_condition(module, body));
    quote!(#spec #conditions #constructor)
}

/// A kind's `spec`, if it is required or has an empty value to stand for an absent one.
pub(super) fn readable_spec<'a, 'm>(module: &Module<'m>, body: &'a Struct<'m>) -> Option<&'a Field<'m>> {
    let has_empty_value = |field: &Field<'m>| match module.struct_of(&field.ty) {
        Some(spec) => module.implements_default(spec),
        None => !matches!(field.ty.form, Form::Named(_)),
    };
    spec_field(body).filter(|field| !field.optional || has_empty_value(field))
}

fn spec_field<'a, 'm>(body: &'a Struct<'m>) -> Option<&'a Field<'m>> {
    body.field("spec").filter(|field| body.kind().is_some() && !field.ty.nullable && !field.boxed)
}

fn spec<'m>(module: &Module<'m>, body: &Struct<'m>) -> Option<TokenStream> {
    let field = spec_field(body)?;
    let (name, ty) = (field.ident(), types::of(module, &field.ty));
    Some(match readable_spec(module, body) {
        Some(Field { optional: false, .. }) => quote! {
            #[doc = " Returns `spec`."]
            pub fn spec(&self) -> &#ty { &self.#name }
            #[doc = " Returns `spec` for changing it."]
            pub fn spec_mut(&mut self) -> &mut #ty { &mut self.#name }
        },
        Some(_) => quote! {
            #[doc = " Returns `spec`, or an empty one if the object has none."]
            pub fn spec(&self) -> &#ty {
                static EMPTY: std::sync::OnceLock<#ty> = std::sync::OnceLock::new();
                self.#name.as_ref().unwrap_or_else(|| EMPTY.get_or_init(Default::default))
            }
            #[doc = " Returns `spec` for changing it, and adds an empty one if the object has none."]
            pub fn spec_mut(&mut self) -> &mut #ty { self.#name.get_or_insert_default() }
        },
        None => quote! {
            #[doc = " Returns `spec`, or an error if the object has none."]
            pub fn try_spec(&self) -> Result<&#ty, keelgen_support::Report> {
                self.#name.as_ref().ok_or_else(|| keelgen_support::Report::missing("spec"))
            }
        },
    })
}

/// The methods of a struct that has a list of conditions.
fn conditions<'m>(module: &Module<'m>, body: &Struct<'m>) -> Option<TokenStream> {
    let field = body.field("conditions").filter(|field| !field.ty.nullable)?;
    let Form::List(item) = &field.ty.form else { return None };
    module
        .def_of(item)?
        .as_struct()
        .filter(|it| !item.nullable && has_text_fields(module, it, &CONDITION_FIELDS[..3]))?;
    let (name, ty) = (field.ident(), types::of(module, item));
    let (all, all_mut) = match field.optional {
        true => (quote!(self.#name.as_ref()?), quote!(self.#name.get_or_insert_default())),
        false => (quote!(&self.#name), quote!(&mut self.#name)),
    };
    Some(quote! {
        #[doc = " Returns the condition of this type, such as `Ready`."]
        pub fn condition(&self, type_name: &str) -> Option<&#ty> { keelgen_support::conditions::find(#all, type_name) }
        #[doc = " Adds a condition or replaces the one of its type, and returns whether that changed anything. The"]
        #[doc = " `lastTransitionTime` stays as it was unless the status changes. An empty one is set to the current time."]
        pub fn set_condition(&mut self, condition: #ty) -> bool { keelgen_support::conditions::set(#all_mut, condition) }
    })
}

/// The constructor of a struct that is a condition.
fn new_condition<'m>(module: &Module<'m>, body: &Struct<'m>) -> Option<TokenStream> {
    let is_set = |field: &Field<'_>| field.optional || CONDITION_FIELDS.contains(&field.wire_name.as_str());
    (has_text_fields(module, body, &CONDITION_FIELDS) && body.fields.iter().all(is_set)).then(|| {
        quote! {
            #[doc = " Creates a condition whose status is `True` or `False`, and whose `lastTransitionTime` is the current time."]
            pub fn now(type_name: &str, status: bool, reason: &str, message: &str) -> Self {
                keelgen_support::conditions::new(type_name, status, reason, message)
            }
        }
    })
}

fn has_text_fields<'m>(module: &Module<'m>, body: &Struct<'m>, names: &[&str]) -> bool {
    let is_text = |field: &Field<'m>| match module.def_of(&field.ty) {
        Some(def) => def.as_struct().is_none() && def.replacement.is_none(),
        None => matches!(field.ty.form, Form::String),
    };
    names.iter().all(|name| body.field(name).is_some_and(is_text))
}
