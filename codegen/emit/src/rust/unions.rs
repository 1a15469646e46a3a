//! Enums with a variant for each branch of a union. They are written as the value alone, without the variant's name.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{schema_docs, structs};
use crate::ir::{Branch, Module, Test, TypeDef, ident};
use crate::shared::{attributes, docs, types};

pub(super) fn items<'m>(module: &Module<'m>, def: &TypeDef<'m>, branches: &[Branch<'m>]) -> Vec<TokenStream> {
    let (name, name_text, type_docs) = (def.ident(), &def.name, schema_docs::of_type(def));
    let present = ["Clone", "Debug", "Default", "PartialEq", "Serialize", "Deserialize", "JsonSchema"];
    let derives = attributes::more_derives(&def.derives, &present);
    let complexity = attributes::allow_complexity(branches.iter().map(|branch| &branch.ty));
    let variants = branches.iter().map(|branch| {
        let (name, ty) = (ident(&branch.variant.name), types::of(module, &branch.ty));
        let docs = docs::described(branch.ty.node.description.as_deref(), || match branch.test {
            Test::Tag(field, value) => format!("The field {} is {}.", docs::quoted(field), docs::quoted(value)),
            _ => docs::UNDESCRIBED.to_owned(),
        });
        let (ty, numbers) =
            (if branch.boxed { quote!(Box<#ty>) } else { ty }, structs::number_option(&branch.ty).into_iter());
        quote!(#docs #name(#(#[serde(#numbers)])* #ty))
    });
    let readers = branches.iter().map(|branch| {
        let (name, json_type) = (ident(&branch.variant.name), format_ident!("{}", format!("{:?}", branch.json_type)));
        let test = match &branch.test {
            Test::None => quote!(|_| true),
            Test::Tag(field, value) => quote!(|it| it[#field] == #value),
            Test::Fits(nodes) => {
                let uris = nodes.iter().filter_map(|node| module.standard()?.uri_of(node));
                quote!(|it| #(validate::SCHEMA.accepts(#uris, it))||*)
            }
        };
        quote!((check::JsonType::#json_type, #test, |it| json::from_value(it).map(Self::#name)))
    });
    vec![
        quote! {
            #type_docs
            #[derive(Clone, Debug, PartialEq, Serialize #(, #derives)*)]
            #[serde(untagged)]
            #[allow(clippy::enum_variant_names, clippy::large_enum_variant)]
            #complexity
            pub enum #name { #(#variants,)* }
        },
        quote! {
            impl<'de> Deserialize<'de> for #name {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    keelgen_support::standard::read_union(from, #name_text, &[#(#readers),*])
                }
            }
        },
    ]
}
