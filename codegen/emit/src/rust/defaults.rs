//! `apply_defaults` for each type.

use proc_macro2::TokenStream;
use quote::quote;

use super::{added_defaults, values};
use crate::ir::{Extra, Field, Form, Module, Ty, ident};
use crate::shared::{defaults_impls, shapes};

pub(super) fn items<'m>(module: &Module<'m>) -> Vec<TokenStream> {
    let mut bodies = Vec::new();
    for (id, def, body) in module.own_structs() {
        let mut statements = TokenStream::new();
        for field in &body.fields {
            let name = field.ident();
            statements.extend(fill(module, field));
            statements.extend(descend(module, &field.ty, &quote!(self.#name), Some(field)));
        }
        if let Some(Extra { name, values: Some(values) }) = &body.extra
            && !module.is_opaque(values.innermost())
        {
            let name = ident(name);
            statements.extend(descend(module, values, &quote!(self.#name), None));
        }
        if let Some(api) = body.root_of {
            statements.extend(added_defaults::fill(module, api, &Ty::new(Form::Named(id), def.node), &quote!(self)));
        }
        bodies.push((def.ident(), statements));
    }
    for alias in &module.aliases {
        let Some(api) = alias.root_of else { continue };
        let own = descend(module, &alias.ty, &quote!(self.0), None);
        let added = added_defaults::fill(module, api, &alias.ty, &quote!(self.0));
        bodies.push((ident(&alias.name), quote!(#own #added)));
    }
    defaults_impls(bodies)
}

/// A default is applied to an absent field, but never to a null.
fn fill<'m>(module: &Module<'m>, field: &Field<'m>) -> Option<TokenStream> {
    if !field.optional || field.ty.node.default.is_none() {
        return None;
    }
    let (name, value) = (field.ident(), values::of_field(module, field, &values::default_of(&field.ty)));
    Some(if field.ty.nullable {
        quote!(if self.#name.is_absent() { self.#name = Nullable::Value(#value); })
    } else {
        quote!(if self.#name.is_none() { self.#name = Some(#value); })
    })
}

/// Applies the defaults inside the value at `place`, if it can have any.
fn descend<'m>(
    module: &Module<'m>,
    ty: &Ty<'m>,
    place: &TokenStream,
    field: Option<&Field<'m>>,
) -> Option<TokenStream> {
    if !module.def_of(ty.innermost())?.as_struct()?.has_defaults {
        return None;
    }
    if !module.is_opaque(ty.innermost()) {
        return Some(quote!(#place.apply_defaults();));
    }
    let shape = shapes::of(module, ty);
    Some(if field.is_some_and(|field| field.optional) {
        quote!(if let Some(value) = #place.as_mut() { admission::apply_defaults_as_json(value, &const { #shape }); })
    } else {
        quote!(admission::apply_defaults_as_json(&mut #place, &const { #shape });)
    })
}
