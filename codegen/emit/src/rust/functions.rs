//! The functions that CEL expressions are compiled to.

use std::collections::HashMap;

use keelgen_model::Rule;
use keelgen_model::cel::{Expect, Expression};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::unique::Names;
use super::{docs, rules};
use crate::ir::ident;

/// The items of a rules.rs.
#[derive(Default)]
pub(crate) struct Functions {
    pub items: Vec<TokenStream>,
    names: Names,
    /// The functions by their text, as several fields often have the same rule.
    known: HashMap<String, Ident>,
}

impl Functions {
    /// The name of the function that `compile` spells, which is declared unless an equal one is.
    pub fn declare(
        &mut self,
        about: &str,
        ending: &str,
        expression: &Expression,
        compile: impl Fn(&Ident) -> TokenStream,
    ) -> Ident {
        let declare = || {
            let name = format_ident!("{}", self.names.fresh(about, ending));
            let (docs, function) = (docs::code(expression.text()), compile(&name));
            self.items.push(quote!(#docs #function));
            name
        };
        self.known.entry(format!("{}\n{}", expression.text(), compile(&ident(ending)))).or_insert_with(declare).clone()
    }

    /// The call on a `check::Pair` that runs a rule.
    pub fn rule(
        &mut self,
        about: &str,
        rule: &Rule,
        compile: impl Fn(&Ident, &Expression, Expect) -> TokenStream,
    ) -> TokenStream {
        let mut declare = |ending, expression, expect| {
            self.declare(about, ending, expression, |name| compile(name, expression, expect))
        };
        let (holds, report) = (declare("rule", &rule.expression, Expect::Bool), rules::report(rule));
        match rule.message_expression.as_ref().map(|expression| declare("message", expression, Expect::String)) {
            Some(message) => quote!(.explained_rule(&#report, rules::#holds, rules::#message)),
            None => quote!(.rule(&#report, rules::#holds)),
        }
    }
}
