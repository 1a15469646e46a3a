//! Enums of strings. They are open, so that a client can read and write back a value from a newer server.

use proc_macro2::TokenStream;
use quote::quote;

use super::schema_docs;
use crate::ir::{TypeDef, UNLISTED, Variant, ident};
use crate::shared::{attributes, docs};

pub(super) fn items(def: &TypeDef<'_>, variants: &[Variant]) -> Vec<TokenStream> {
    let (name, type_docs, unlisted) = (def.ident(), schema_docs::of_type(def), ident(UNLISTED));
    let names: Vec<_> = variants.iter().map(|variant| ident(&variant.name)).collect();
    let values: Vec<_> = variants.iter().map(|variant| variant.wire_name.as_str()).collect();
    let docs = values.iter().map(|value| docs::outer(&docs::quoted(value)));
    let present = [
        "Clone",
        "Debug",
        "Default",
        "PartialEq",
        "Eq",
        "PartialOrd",
        "Ord",
        "Hash",
        "Serialize",
        "Deserialize",
        "JsonSchema",
    ];
    let derives = attributes::more_derives(&def.derives, &present);
    vec![
        quote! {
            #type_docs
            #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash #(, #derives)*)]
            pub enum #name {
                #(#docs #names,)*
                #[doc = " A value that the schema does not list. It can be read and written, but it fails validation."]
                #unlisted(String),
            }
        },
        quote! {
            impl #name {
                #[doc = " The values that the schema lists."]
                pub const VALUES: &[&str] = &[#(#values),*];

                #[doc = " Returns the value as it is written in documents."]
                pub fn as_str(&self) -> &str {
                    match self {
                        #(Self::#names => #values,)*
                        Self::#unlisted(text) => text,
                    }
                }
            }
        },
        quote! {
            impl From<&str> for #name {
                fn from(text: &str) -> Self {
                    match text {
                        #(#values => Self::#names,)*
                        _ => Self::#unlisted(text.to_owned()),
                    }
                }
            }
        },
        quote!(keelgen_support::string_enum!(#name);),
    ]
}
