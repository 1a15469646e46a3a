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
use quote::quote;

/// A statement of `start` and the calls in `chain`, or nothing if there are no calls.
pub(crate) fn statement(start: &TokenStream, chain: &TokenStream) -> TokenStream {
    if chain.is_empty() { TokenStream::new() } else { quote!(#start #chain;) }
}
