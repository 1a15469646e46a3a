//! The calls for the keywords that look at one value alone.

use std::collections::HashMap;

use keelgen_model::{Bound, NodeRef};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::literal;
use super::unique::Names;

/// Spells keywords, and gathers the patterns that they need, each once.
#[derive(Default)]
pub(crate) struct Keywords {
    /// The type and field that are being checked, after which new statics and functions are named.
    pub about: String,
    pub(super) names: Names,
    patterns: HashMap<String, Ident>,
    pub statics: TokenStream,
}

impl Keywords {
    /// Every keyword but `enum`, in the server's order.
    pub fn limits(&mut self, node: NodeRef<'_>) -> TokenStream {
        let limits = &node.limits;
        let counted = |method: &str, count: Option<usize>| call(method, count.map(literal::count));
        let bounded = |bound: Option<Bound>, inclusive, exclusive| {
            bound.map(|bound| {
                call(if bound.exclusive { exclusive } else { inclusive }, Some(literal::float(bound.value)))
            })
        };
        let pattern = limits.pattern.as_ref().map(|pattern| self.pattern(pattern.source())).map(|name| quote!(&#name));
        let format =
            node.checked_format.map(|format| format_ident!("{format:?}")).map(|name| quote!(check::Format::#name));
        let is_fractional = |number: f64| number.fract() != 0.0 || number.abs() >= i64::MAX as f64;
        let is_inexact = limits.minimum.iter().chain(&limits.maximum).any(|bound| is_fractional(bound.value))
            || limits.multiple_of.is_some();
        let calls = [
            counted("max_length", limits.max_length),
            counted("min_length", limits.min_length),
            call("pattern", pattern),
            call("format", format),
            if node.is_plain && is_inexact { quote!(.exactly()) } else { quote!() },
            bounded(limits.minimum, "minimum", "above").unwrap_or_default(),
            bounded(limits.maximum, "maximum", "below").unwrap_or_default(),
            call("multiple_of", limits.multiple_of.map(literal::float)),
            counted("min_items", limits.min_items),
            counted("max_items", limits.max_items),
            counted("min_properties", limits.min_properties),
            counted("max_properties", limits.max_properties),
        ];
        calls.into_iter().collect()
    }

    fn pattern(&mut self, source: &str) -> Ident {
        let declare = || {
            let name = format_ident!("{}", self.names.fresh(&self.about, "pattern").to_uppercase());
            self.statics.extend(quote!(static #name: check::Pattern = check::Pattern::new(#source);));
            name
        };
        self.patterns.entry(source.to_owned()).or_insert_with(declare).clone()
    }
}

/// `enum`.
pub(crate) fn allowed(node: NodeRef<'_>) -> TokenStream {
    let members = &node.limits.allowed;
    let exactly = (node.is_plain && !members.is_empty()).then(|| quote!(.exactly()));
    let allowed = call("allowed", (!members.is_empty()).then(|| literal::members(members)));
    quote!(#exactly #allowed)
}

/// The combinators, given the checks of a branch.
pub(crate) fn combinators<'m>(node: NodeRef<'m>, mut checks: impl FnMut(NodeRef<'m>) -> TokenStream) -> TokenStream {
    let all = &node.node().combinators;
    let lists = [
        ("all_of", &all.all_of[..]),
        ("any_of", &all.any_of),
        ("one_of", &all.one_of),
        ("none_of", all.not.as_slice()),
    ];
    let combine = |(method, branches): (&str, &[_])| {
        let branches: Vec<_> = branches.iter().map(|&branch| checks(node.at(branch))).collect();
        call(method, (!branches.is_empty()).then(|| quote!(&[#(&|it| it #branches),*])))
    };
    lists.into_iter().map(combine).collect()
}

/// `.method(argument)`, if there is an argument.
fn call(method: &str, argument: Option<impl quote::ToTokens>) -> TokenStream {
    argument
        .map(|argument| (format_ident!("{method}"), argument))
        .map(|(method, argument)| quote!(.#method(#argument)))
        .unwrap_or_default()
}
