//! `Debug` for the types that hold a secret.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::Selector;
use keelgen_model::proto::prost_reflect::{FieldDescriptor, MessageDescriptor, OneofDescriptor};
use keelgen_model::proto::{Protos, Tables};
use keelgen_support::proto::Form;
use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::ident;
use crate::messages::names;
use crate::shared::debug_impl;

/// The impls that replace prost's, keyed by the Rust paths of their types.
pub(super) fn debug_impls(protos: &Protos, tables: &Tables<'_>) -> BTreeMap<Vec<String>, TokenStream> {
    let secrets: BTreeSet<_> = protos
        .with_rules
        .values()
        .flat_map(|api| api.added.secrets.iter().flat_map(|secret| fields_at(Form::of(tables, &api.name), secret)))
        .collect();
    let is_secret = |field: &FieldDescriptor| secrets.contains(field.full_name());
    let mut impls = BTreeMap::new();
    let mut implement = |path: Vec<String>, body| impls.insert(path.clone(), debug_impl(names::from_root(&path), body));
    for message in protos.pool.all_messages().filter(|message| !names::is_well_known(message.full_name())) {
        if plain_fields(&message).any(|field| is_secret(&field)) {
            implement(names::type_path(message.full_name()), of_message(&message, &is_secret));
        }
        for oneof in oneofs(&message).filter(|oneof| oneof.fields().any(|field| is_secret(&field))) {
            implement(names::oneof_path(&oneof), of_oneof(&oneof, &is_secret));
        }
    }
    impls
}

/// The full names of the fields that hold what `secret` selects.
fn fields_at(root: Form<'_>, secret: &Selector) -> Vec<String> {
    let Some(last) = secret.0.iter().rposition(Option::is_some) else {
        let owner = root.message().unwrap_or_default();
        return root.fields().iter().map(|field| format!("{owner}.{}", field.name)).collect();
    };
    let owner = Selector(secret.0[..last].to_vec()).follow(root).and_then(Form::message);
    owner.zip(secret.0[last].as_ref()).map(|(owner, field)| format!("{owner}.{field}")).into_iter().collect()
}

fn oneofs(message: &MessageDescriptor) -> impl Iterator<Item = OneofDescriptor> {
    message.oneofs().filter(|oneof| !oneof.is_synthetic())
}

fn plain_fields(message: &MessageDescriptor) -> impl Iterator<Item = FieldDescriptor> {
    message.fields().filter(|field| field.containing_oneof().is_none_or(|oneof| oneof.is_synthetic()))
}

fn of_message(message: &MessageDescriptor, is_secret: &dyn Fn(&FieldDescriptor) -> bool) -> TokenStream {
    let fields = plain_fields(message).map(|field| (names::snake(field.name()), is_secret(&field)));
    let fields = fields.chain(oneofs(message).map(|oneof| (names::snake(oneof.name()), false)));
    let fields = fields.map(|(label, is_secret)| match ident(&label) {
        _ if is_secret => quote!(.field(#label, &"<secret>")),
        name => quote!(.field(#label, &self.#name)),
    });
    let name = names::camel(message.name());
    quote!(f.debug_struct(#name) #(#fields)* .finish())
}

fn of_oneof(oneof: &OneofDescriptor, is_secret: &dyn Fn(&FieldDescriptor) -> bool) -> TokenStream {
    let arms = oneof.fields().map(|field| {
        let label = names::camel(field.name());
        match ident(&label) {
            name if is_secret(&field) => quote!(Self::#name(_) => f.debug_tuple(#label).field(&"<secret>").finish()),
            name => quote!(Self::#name(value) => f.debug_tuple(#label).field(value).finish()),
        }
    });
    quote!(match self { #(#arms),* })
}
