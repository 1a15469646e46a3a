//! Collects private functions, and declares identical ones only once.

use std::collections::HashMap;

use keelgen_model::cel::{Expect, Expr, Expression, Kind};
use keelgen_model::{NodeRef, Rule};
use keelgen_support::Reason;
use keelgen_support::structure::Structure;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::docs;
use super::unique::{Name, Names};

/// The functions of one file.
#[derive(Default)]
pub(crate) struct Functions {
    pub items: Vec<TokenStream>,
    names: Names,
    /// The functions by their text, as several fields often have the same rule.
    known: HashMap<String, Ident>,
}

impl Functions {
    /// Declares a function that runs the checks or the rules of `node` on a struct. `tail` is all that follows its name.
    pub fn walk(&mut self, about: &str, ending: &str, node: NodeRef<'_>, tail: &TokenStream) -> Ident {
        let name = Name { about, detail: first_field(node), ending };
        self.declare(name, &tail.to_string(), &quote!(fn), tail)
    }

    /// Reserves the name of a function that may call itself, and so needs a name before its text is known.
    pub fn reserve(&mut self, about: &str, ending: &str, node: NodeRef<'_>) -> Ident {
        self.names.fresh(Name { about, detail: first_field(node), ending }, "")
    }

    /// Declares the function that an expression was `compiled` to.
    pub fn expression(&mut self, about: &str, ending: &str, expression: &Expression, compiled: &TokenStream) -> Ident {
        let (docs, detail) = (docs::code(expression.text()), new_words(expression, about, true));
        self.declare(Name { about, detail: &detail, ending }, expression.text(), &quote!(#docs pub(super) fn), compiled)
    }

    /// The call on a `check::Pair` that runs a rule. Its function is named after `fieldPath`, or the fields that it reads.
    pub fn rule(
        &mut self,
        about: &str,
        rule: &Rule,
        compile: impl Fn(&Expression, Expect) -> TokenStream,
    ) -> TokenStream {
        let fields = if rule.field_path.is_empty() {
            new_words(&rule.expression, about, false)
        } else {
            rule.field_path.join(" ")
        };
        let (about, report) = (format!("{about} {fields}"), report(rule));
        let holds = self.expression(&about, "", &rule.expression, &compile(&rule.expression, Expect::Bool));
        let Some(expression) = &rule.message_expression else { return quote!(.rule(&#report, rules::#holds)) };
        let message =
            self.expression(&holds.unraw().to_string(), "message", expression, &compile(expression, Expect::String));
        quote!(.explained_rule(&#report, rules::#holds, rules::#message))
    }

    fn declare(&mut self, name: Name<'_>, content: &str, head: &TokenStream, tail: &TokenStream) -> Ident {
        let text = format!("{head}{tail}");
        if let Some(known) = self.known.get(&text) {
            return known.clone();
        }
        let name = self.names.fresh(name, content);
        self.items.push(quote!(#head #name #tail));
        self.known.insert(text, name.clone());
        name
    }
}

/// The first two fields that an expression reads and that are not in `about`. `with_calls` counts functions too.
fn new_words(expression: &Expression, about: &str, with_calls: bool) -> String {
    fn collect<'e>(expr: &'e Expr, with_calls: bool, words: &mut Vec<&'e str>) {
        for child in expr.children() {
            collect(child, with_calls, words);
        }
        match &expr.kind {
            Kind::Select(_, field) | Kind::SelectOptional(_, field) | Kind::Has(_, field) => words.push(&field.wire),
            Kind::Call(function, _) if with_calls && !matches!(function.path, ["operators" | "access", _]) => {
                words.push(function.path[1].trim_end_matches("_compiled"))
            }
            _ => {}
        }
    }
    let (mut words, mut chosen) = (Vec::new(), Vec::new());
    collect(expression.root(), with_calls, &mut words);
    for word in words {
        if chosen.len() < 2 && !chosen.contains(&word) && about.split(' ').all(|known| known != word) {
            chosen.push(word);
        }
    }
    chosen.join(" ")
}

/// The name of the innermost field on the first path below `node`.
fn first_field(mut node: NodeRef<'_>) -> &str {
    let mut field = "";
    // A `$ref` may lead back to the same node.
    while !node.is_reference {
        let first = node.properties().next().or_else(|| Some((field, node.items().or(node.values())?)));
        let Some(first) = first else { break };
        (field, node) = first;
    }
    field
}

/// How a failure of the rule is reported.
fn report(rule: &Rule) -> TokenStream {
    let (schema_type, text, message) = (rule.schema_type(), rule.expression.text(), rule.message.iter());
    let message_expression = rule.message_expression.iter().map(Expression::text);
    let reason =
        (rule.reason != Reason::Invalid).then(|| format_ident!("{}", format!("{:?}", rule.reason))).into_iter();
    let (keys, path_text) = (&rule.field_path, &rule.field_path_text);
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
