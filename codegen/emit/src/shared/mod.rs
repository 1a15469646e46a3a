//! The building blocks that `cel`, `rust` and `proto` have in common. Nothing here imports any of those.

pub(crate) mod attributes;
pub(crate) mod docs;
pub(crate) mod functions;
pub(crate) mod imports;
pub(crate) mod json_checks;
pub(crate) mod keywords;
pub(crate) mod literal;
pub(crate) mod print;
pub(crate) mod shapes;
pub(crate) mod types;
pub(crate) mod unique;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// A statement of `start` and the calls in `chain`, or nothing if there are no calls.
pub(crate) fn statement(start: &TokenStream, chain: &TokenStream) -> TokenStream {
    if chain.is_empty() { TokenStream::new() } else { quote!(#start #chain;) }
}

/// The impls of `ApplyDefaults`, given each type's statements. The empty ones are grouped at the end.
pub(crate) fn defaults_impls(bodies: Vec<(impl ToTokens, TokenStream)>) -> Vec<TokenStream> {
    let (mut items, mut empty) = (Vec::new(), TokenStream::new());
    for (name, statements) in bodies {
        if statements.is_empty() {
            empty.extend(quote!(impl ApplyDefaults for #name {}));
        } else {
            items.push(quote!(impl ApplyDefaults for #name { fn apply_defaults(&mut self) { #statements } }));
        }
    }
    items.into_iter().chain([empty]).collect()
}

/// An impl of `Debug` whose `body` writes to `f`.
pub(crate) fn debug_impl(name: impl ToTokens, body: TokenStream) -> TokenStream {
    quote! {
        impl std::fmt::Debug for #name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { #body }
        }
    }
}
