//! Emits the tables that are used to convert messages to and from JSON.

use keelgen_support::Hop;
use keelgen_support::proto::{Count, Field};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::messages::typed::{Messages, kind_expression};

/// The items of tables.rs.
pub(super) fn items<'m>(all: &'m Messages<'m>) -> Vec<TokenStream> {
    let has_rules = |name: &str| all.additions(name).is_some() || all.protos.validation.messages.contains_key(name);
    let (tables, ruled) = (all.tables, all.holding(|name, _| has_rules(name)));
    let ruled = all.all().filter(|(name, _)| ruled.contains(name)).map(|(name, message)| {
        let path = message.rust();
        quote!((#name, admit::<#path>))
    });
    let secrets = all.protos.with_rules.iter().filter(|(_, api)| !api.added.secrets.is_empty()).map(|(name, api)| {
        let secrets = api.added.secrets.iter().map(|it| Hop::join(&it.hops()));
        quote!((#name, &[#(#secrets),*]))
    });
    let messages = tables.messages.iter().map(|(name, fields)| {
        let fields = fields.iter().map(field);
        quote!((#name, &[#(#fields),*]))
    });
    let enums = tables.enums.iter().map(|(name, values)| {
        let (names, numbers): (Vec<_>, Vec<_>) =
            values.iter().map(|&(name, number)| (name, Literal::i32_unsuffixed(number))).unzip();
        quote!((#name, &[#((#names, #numbers)),*]))
    });
    vec![
        quote!(
            use keelgen_support::proto::*;
        ),
        quote!(pub static REGISTRY: Registry = Registry { messages: MESSAGES, enums: ENUMS, ruled: &[#(#ruled),*], secrets: &[#(#secrets),*] };),
        quote!(static MESSAGES: &[(&str, &[Field<'_>])] = &[#(#messages),*];),
        quote!(static ENUMS: &[(&str, &[(&str, i32)])] = &[#(#enums),*];),
    ]
}

fn field(field: &Field<'_>) -> TokenStream {
    let (number, name, json_name) = (Literal::u32_unsuffixed(field.number), field.name, field.json_name);
    let count = match field.count {
        Count::Plain => None,
        Count::Optional => Some(quote!(Optional)),
        Count::Always => Some(quote!(Always)),
        Count::Oneof(oneof) => Some(quote!(Oneof(#oneof))),
        Count::Repeated => Some(quote!(Repeated)),
        Count::Map(key) => Some(kind_expression(key)).map(|key| quote!(Map(#key))),
    };
    let (kind, count, default) = (kind_expression(field.kind), count.iter(), field.default.iter());
    let (required, closed) =
        (field.is_required.then(|| quote!(.required())), field.is_closed.then(|| quote!(.closed())));
    quote!(field(#number, #name, #json_name, #kind) #(.count(Count::#count))* #required #closed #(.with_default(#default))*)
}
