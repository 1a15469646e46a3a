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

/// The methods of one type's `ApplyDefaults`.
#[derive(Default)]
pub(crate) struct Defaulting {
    statements: TokenStream,
    /// For each statement, whether it would change the value.
    tests: Vec<TokenStream>,
    has_untested_statement: bool,
}

impl Defaulting {
    /// Adds statements that have an effect only if `test` is true. Without a test, they may always have one.
    pub fn push(&mut self, statements: TokenStream, test: Option<TokenStream>) {
        self.has_untested_statement |= test.is_none() && !statements.is_empty();
        self.statements.extend(statements);
        self.tests.extend(test.filter(|test| !test.is_empty()));
    }

    /// Applies the defaults inside the value at `place`.
    pub fn descend(&mut self, place: &TokenStream) {
        self.push(quote!(#place.apply_defaults();), Some(quote!(#place.lacks_defaults())));
    }
}

/// The impls of `ApplyDefaults`. The empty ones are grouped at the end.
pub(crate) fn defaults_impls(bodies: Vec<(impl ToTokens, Defaulting)>) -> Vec<TokenStream> {
    let (mut items, mut empty) = (Vec::new(), TokenStream::new());
    for (name, Defaulting { statements, tests, has_untested_statement }) in bodies {
        if statements.is_empty() {
            empty.extend(quote!(impl ApplyDefaults for #name {}));
            continue;
        }
        // With a statement for each field, a new field changes no other line.
        let test = match tests[..] {
            _ if has_untested_statement => quote!(true),
            [] => quote!(),
            _ => quote!(let mut lacks = false; #(lacks |= #tests;)* lacks),
        };
        let lacks = (!test.is_empty()).then(|| quote!(fn lacks_defaults(&self) -> bool { #test }));
        items.push(quote! {
            impl ApplyDefaults for #name {
                fn apply_defaults(&mut self) { #statements }
                #lacks
            }
        });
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
