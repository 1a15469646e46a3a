//! `apply_defaults` for each type.

use keelgen_model::Api;
use proc_macro2::TokenStream;
use quote::quote;

use super::{added_defaults, values};
use crate::ir::{Field, Form, Module, Ty, ident};
use crate::shared::shapes;

pub(super) fn items<'m>(module: &Module<'m>) -> Vec<TokenStream> {
    let added =
        |api: Option<&'m Api>, root: &Ty<'m>, place| api.and_then(|it| added_defaults::fill(module, it, root, &place));
    let structs = module.own_structs().into_iter().map(|(id, def, body)| {
        let fields = body.fields.iter().flat_map(|field| {
            let name = field.ident();
            fill(module, field).into_iter().chain(descend(module, &field.ty, &quote!(self.#name), Some(field)))
        });
        let extra = body.extra.iter().filter_map(|extra| {
            let (name, values) = (ident(&extra.name), extra.values.as_ref()?);
            descend(module, values, &quote!(self.#name), None).filter(|_| !module.is_opaque(values.innermost()))
        });
        let added = added(body.root_of, &Ty::new(Form::Named(id), def.node), quote!(self));
        (def.ident(), fields.chain(extra).chain(added).collect::<Vec<_>>())
    });
    let roots = module.aliases.iter().filter(|alias| alias.root_of.is_some());
    let roots = roots.map(|alias| {
        (
            ident(&alias.name),
            descend(module, &alias.ty, &quote!(self.0), None)
                .into_iter()
                .chain(added(alias.root_of, &alias.ty, quote!(self.0)))
                .collect(),
        )
    });
    let (plain, defaulted): (Vec<_>, Vec<_>) = structs.chain(roots).partition(|(_, statements)| statements.is_empty());
    let defaulted = defaulted.iter().map(
        |(name, statements)| quote!(impl ApplyDefaults for #name { fn apply_defaults(&mut self) { #(#statements)* } }),
    );
    let plain: TokenStream = plain.iter().map(|(name, _)| quote!(impl ApplyDefaults for #name {})).collect();
    defaulted.chain(Some(plain).filter(|plain| !plain.is_empty())).collect()
}

/// A default replaces absence, but never a null.
fn fill<'m>(module: &Module<'m>, field: &Field<'m>) -> Option<TokenStream> {
    field.ty.node.default.as_ref().filter(|_| field.optional)?;
    let (name, value) = (field.ident(), values::of_field(module, field, &values::default_of(&field.ty)));
    Some(match field.ty.nullable {
        true => quote!(if self.#name.is_absent() { self.#name = Nullable::Value(#value); }),
        false => quote!(if self.#name.is_none() { self.#name = Some(#value); }),
    })
}

/// Applies the defaults inside the value at `place`, if it can have any.
fn descend<'m>(
    module: &Module<'m>,
    ty: &Ty<'m>,
    place: &TokenStream,
    field: Option<&Field<'m>>,
) -> Option<TokenStream> {
    module.def_of(ty.innermost())?.as_struct().filter(|body| body.has_defaults)?;
    if !module.is_opaque(ty.innermost()) {
        return Some(quote!(#place.apply_defaults();));
    }
    let shape = shapes::of(module, ty);
    let apply = |value| quote!(admission::apply_defaults_as_json(#value, &const { #shape }););
    Some(match field.is_some_and(|field| field.optional) {
        true => {
            let apply = apply(quote!(value));
            quote!(if let Some(value) = #place.as_mut() { #apply })
        }
        false => apply(quote!(&mut #place)),
    })
}
