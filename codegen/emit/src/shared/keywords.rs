//! Emits the calls that check a single value against schema keywords.

use std::collections::HashMap;

use keelgen_model::{Keyword, NodeRef};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::literal;
use super::unique::{Name, Names};

/// Emits keyword checks, and declares one static for each distinct pattern.
#[derive(Default)]
pub(crate) struct KeywordChecks {
    /// The type and field that are being checked, after which new statics and functions are named.
    pub about: String,
    pub(super) names: Names,
    patterns: HashMap<String, Ident>,
    pub statics: TokenStream,
}

impl KeywordChecks {
    /// The calls for `format` and every other keyword except `enum`.
    pub fn limits(&mut self, node: NodeRef<'_>) -> TokenStream {
        let mut calls = TokenStream::new();
        if node.is_plain && node.keywords.iter().any(is_truncated_by_server) {
            calls.extend(quote!(.exactly()));
        }
        for keyword in node.keywords.iter() {
            calls.extend(match *keyword {
                // This comes before `type`, so `allowed` emits it.
                Keyword::Enum(_) => continue,
                Keyword::MaxLength(limit) => call("max_length", literal::count(limit)),
                Keyword::MinLength(limit) => call("min_length", literal::count(limit)),
                Keyword::Pattern(ref pattern) => {
                    let name = self.pattern(pattern.source());
                    quote!(.pattern(&#name))
                }
                Keyword::Minimum(bound) if bound.exclusive => call("above", literal::float(bound.value)),
                Keyword::Minimum(bound) => call("minimum", literal::float(bound.value)),
                Keyword::Maximum(bound) if bound.exclusive => call("below", literal::float(bound.value)),
                Keyword::Maximum(bound) => call("maximum", literal::float(bound.value)),
                Keyword::MultipleOf(factor) => call("multiple_of", literal::float(factor)),
                Keyword::MinItems(limit) => call("min_items", literal::count(limit)),
                Keyword::MaxItems(limit) => call("max_items", literal::count(limit)),
                Keyword::MinProperties(limit) => call("min_properties", literal::count(limit)),
                Keyword::MaxProperties(limit) => call("max_properties", literal::count(limit)),
            });
        }
        if let Some(format) = node.checked_format {
            let name = format_ident!("{format:?}");
            calls.extend(quote!(.format(check::Format::#name)));
        }
        calls
    }

    fn pattern(&mut self, source: &str) -> Ident {
        if let Some(known) = self.patterns.get(source) {
            return known.clone();
        }
        let name = self.names.fresh(Name { about: &self.about, ending: "pattern", ..Name::default() }, source);
        let name = format_ident!("{}", name.to_string().to_uppercase());
        self.statics.extend(quote!(static #name: check::Pattern = check::Pattern::new(#source);));
        self.patterns.insert(source.to_owned(), name.clone());
        name
    }
}

/// Whether the API server's conversion of the keyword's number to an integer can change the result.
fn is_truncated_by_server(keyword: &Keyword) -> bool {
    match keyword {
        Keyword::Minimum(bound) | Keyword::Maximum(bound) => {
            bound.value.fract() != 0.0 || bound.value.abs() >= i64::MAX as f64
        }
        other => matches!(other, Keyword::MultipleOf(_)),
    }
}

/// The call for `enum`.
pub(crate) fn allowed(node: NodeRef<'_>) -> TokenStream {
    if node.keywords.allowed().is_empty() {
        return TokenStream::new();
    }
    let (exactly, members) = (node.is_plain.then(|| quote!(.exactly())), literal::members(node.keywords.allowed()));
    quote!(#exactly .allowed(#members))
}

/// The calls for the combinators, given a function that emits the checks of a branch.
pub(crate) fn combinators<'m>(node: NodeRef<'m>, mut checks: impl FnMut(NodeRef<'m>) -> TokenStream) -> TokenStream {
    let mut calls = TokenStream::new();
    for (method, branches) in node.node().combinators.by_name().into_iter().filter(|(_, branches)| !branches.is_empty())
    {
        let branches = branches.iter().map(|&branch| checks(node.at(branch)));
        calls.extend(call(method, quote!(&[#(&|it| it #branches),*])));
    }
    calls
}

fn call(method: &str, argument: impl quote::ToTokens) -> TokenStream {
    let method = format_ident!("{method}");
    quote!(.#method(#argument))
}
