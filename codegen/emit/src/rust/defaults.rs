//! `apply_defaults` for each type.

use proc_macro2::TokenStream;
use quote::quote;

use super::{added_defaults, values};
use crate::ir::{Extra, Field, Form, Module, Struct, Ty, ident};
use crate::shared::{Defaulting, defaults_impls, shapes};

pub(super) fn items<'m>(module: &Module<'m>) -> Vec<TokenStream> {
    let mut bodies = Vec::new();
    for (id, def, body) in module.own_structs() {
        let mut code = Defaulting::default();
        for field in &body.fields {
            let name = field.ident();
            fill(module, body, field, &mut code);
            descend(module, &field.ty, &quote!(self.#name), field.optional, &mut code);
        }
        if let Some(Extra { name, values: Some(values), .. }) = &body.extra
            && !module.is_opaque(values.innermost())
        {
            let name = ident(name);
            descend(module, values, &quote!(self.#name), false, &mut code);
        }
        if let Some(api) = body.root_of {
            added_defaults::fill(module, api, &Ty::new(Form::Named(id), def.node), &quote!(self), &mut code);
        }
        bodies.push((def.ident(), code));
    }
    for alias in &module.aliases {
        let Some(api) = alias.root_of else { continue };
        let mut code = Defaulting::default();
        descend(module, &alias.ty, &quote!(self.0), false, &mut code);
        added_defaults::fill(module, api, &alias.ty, &quote!(self.0), &mut code);
        bodies.push((ident(&alias.name), code));
    }
    defaults_impls(bodies)
}

/// A default is applied to an absent field, but never to a null.
fn fill<'m>(module: &Module<'m>, body: &Struct<'m>, field: &Field<'m>, code: &mut Defaulting) {
    if !field.optional || field.ty.node.default.is_none() {
        return;
    }
    let (name, value) = (field.ident(), values::of_field(module, field, &values::default_of(&field.ty)));
    let (is_absent, value) = if field.ty.nullable {
        (quote!(self.#name.is_absent()), quote!(Nullable::Value(#value)))
    } else {
        (quote!(self.#name.is_none()), quote!(Some(#value)))
    };
    // The API server discards a request's status if that is a subresource, so its default can't change a verdict.
    let is_discarded = field.wire_name == "status" && body.kind().is_some_and(|kind| kind.info().has_status);
    code.push(quote!(if #is_absent { self.#name = #value; }), Some(if is_discarded { quote!() } else { is_absent }));
}

/// Applies the defaults inside the value at `place`, if it can have any.
fn descend<'m>(module: &Module<'m>, ty: &Ty<'m>, place: &TokenStream, is_optional: bool, code: &mut Defaulting) {
    if !module.def_of(ty.innermost()).and_then(|def| def.as_struct()).is_some_and(|body| body.has_defaults) {
        return;
    }
    if !module.is_opaque(ty.innermost()) {
        return code.descend(place);
    }
    let shape = shapes::of(module, ty);
    if is_optional {
        let apply = quote!(admission::apply_defaults_as_json(value, &const { #shape }););
        let is_present = if ty.nullable { quote!(#place.as_ref().is_some()) } else { quote!(#place.is_some()) };
        code.push(quote!(if let Some(value) = #place.as_mut() { #apply }), Some(is_present));
    } else {
        code.push(quote!(admission::apply_defaults_as_json(&mut #place, &const { #shape });), None);
    }
}
