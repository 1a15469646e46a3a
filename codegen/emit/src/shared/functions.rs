//! Collects private functions, and declares identical ones only once.

use std::collections::HashMap;

use keelgen_model::Rule;
use keelgen_model::cel::{Expect, Expression};
use keelgen_support::Reason;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::docs;
use super::unique::Names;

/// The functions of one file.
#[derive(Default)]
pub(crate) struct Functions {
    pub items: Vec<TokenStream>,
    names: Names,
    /// The functions by their text, as several fields often have the same rule.
    known: HashMap<String, Ident>,
}

impl Functions {
    /// Declares the function `head NAME tail`, unless an identical one exists, and returns its name.
    pub fn declare(&mut self, about: &str, ending: &str, head: &TokenStream, tail: &TokenStream) -> Ident {
        let declare = || {
            let name = format_ident!("{}", self.names.fresh(about, ending));
            self.items.push(quote!(#head #name #tail));
            name
        };
        self.known.entry(format!("{head}{tail}")).or_insert_with(declare).clone()
    }

    /// Reserves a name for a recursive function, whose name is needed before its body is known.
    pub fn reserve(&mut self, about: &str, ending: &str) -> Ident {
        format_ident!("{}", self.names.fresh(about, ending))
    }

    /// The name of the function that an expression was `compiled` to.
    pub fn expression(&mut self, about: &str, ending: &str, expression: &Expression, compiled: &TokenStream) -> Ident {
        let docs = docs::code(expression.text());
        self.declare(about, ending, &quote!(#docs pub(super) fn), compiled)
    }

    /// The call on a `check::Pair` that runs a rule.
    pub fn rule(
        &mut self,
        about: &str,
        rule: &Rule,
        compile: impl Fn(&Expression, Expect) -> TokenStream,
    ) -> TokenStream {
        let mut declare =
            |ending, expression, expect| self.expression(about, ending, expression, &compile(expression, expect));
        let (holds, report) = (declare("rule", &rule.expression, Expect::Bool), report(rule));
        match rule.message_expression.as_ref().map(|expression| declare("message", expression, Expect::String)) {
            Some(message) => quote!(.explained_rule(&#report, rules::#holds, rules::#message)),
            None => quote!(.rule(&#report, rules::#holds)),
        }
    }
}

/// How a failure of the rule is reported.
fn report(rule: &Rule) -> TokenStream {
    let (schema_type, text, message) = (rule.schema_type(), rule.expression.text(), rule.message.iter());
    let message_expression = rule.message_expression.iter().map(Expression::text);
    let reason =
        (rule.reason != Reason::Invalid).then(|| format_ident!("{}", format!("{:?}", rule.reason))).into_iter();
    let (keys, path_text) = (&rule.field_path, &rule.field_spelling);
    let field_path = (!keys.is_empty()).then(|| quote!(.field_path(&[#(#keys),*], #path_text)));
    let transition = rule
        .is_transition()
        .then(|| if rule.optional_old_self { quote!(.optional_transition()) } else { quote!(.transition()) });
    let warning = rule.warns.then(|| quote!(.warning()));
    quote! {
        check::Rule::on(#schema_type, #text) #(.message(#message))* #(.message_expression(#message_expression))*
            #(.reason(check::Reason::#reason))* #field_path #transition #warning
    }
}
