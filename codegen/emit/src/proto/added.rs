//! Spells what rules files add to messages. It works on a message's view, as it does on a CRD's free-form values.

use std::collections::HashMap;

use keelgen_model::cel::Expression;
use keelgen_model::{Api, DefaultValue, NodeRef, Selector};
use keelgen_support::structure::Structure;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::cel;
use crate::rust::json_checks::JsonChecks;
use crate::rust::keywords::Keywords;
use crate::rust::{docs, literal, rules, shapes};

/// The items of validate.rs, and those of rules.rs.
pub(super) fn items<'m>(apis: impl Iterator<Item = &'m Api>) -> (Vec<TokenStream>, Vec<TokenStream>) {
    let mut speller = Speller::default();
    let entries: Vec<_> = apis.map(|api| speller.entry(api)).collect();
    let Speller { mut keywords, mut json, mut functions, expressions, .. } = speller;
    if entries.is_empty() {
        return Default::default();
    }
    functions.extend(json.functions(&mut keywords));
    let table = quote!(pub static ADDED: &[(&str, proto::Added)] = &[#(#entries),*];);
    ([table, keywords.statics].into_iter().chain(functions).collect(), expressions)
}

#[derive(Default)]
struct Speller<'m> {
    /// The name of the message at hand, without its package.
    owner: &'m str,
    keywords: Keywords,
    json: JsonChecks<'m>,
    functions: Vec<TokenStream>,
    expressions: Vec<TokenStream>,
    /// The functions of those by their text, as several fields often have the same rule.
    known: HashMap<String, Ident>,
}

impl<'m> Speller<'m> {
    fn entry(&mut self, api: &'m Api) -> TokenStream {
        self.owner = api.name.rsplit('.').next().unwrap_or_default();
        self.owner.clone_into(&mut self.keywords.about);
        let (mut checks, mut rules) = (TokenStream::new(), TokenStream::new());
        for overlay in &api.added.overlays {
            let (node, warning) = (api.schema.get(overlay.root), overlay.warns.then(|| quote!(.warning())));
            let chain = has_keywords(node).then(|| self.json.chain(node, &mut self.keywords));
            checks.extend(chain.map(|chain| quote!(at #warning .this(this) #chain;)));
            rules.extend(self.rules(node, &Selector::default()));
        }
        let defaults = self.defaults(api);
        let keywords = self.function("keywords", &[quote!(this: &json::Value), quote!(at: check::At<'_>)], &checks);
        let rules = self.function("rules", &[quote!(this: &proto::Subject<'_>)], &rules);
        let filler = quote!(filler: &mut admission::Filler<'_, proto::Form<'_>>);
        let defaults = self.function("defaults", &[filler], &defaults);
        let (name, secrets) = (&api.name, api.added.secrets.iter().map(shapes::hops));
        quote!((#name, proto::Added { keywords: #keywords, rules: #rules, defaults: #defaults, secrets: &[#(#secrets),*] }))
    }

    /// Declares a function, unless it would do nothing, and returns an expression for it.
    fn function(&mut self, ending: &str, parameters: &[TokenStream], body: &TokenStream) -> TokenStream {
        if body.is_empty() {
            let ignored = parameters.iter().map(|_| quote!(_));
            return quote!(|#(#ignored),*| {});
        }
        let name = format_ident!("{}", self.keywords.names.fresh(self.owner, ending));
        self.functions.push(quote!(fn #name(#(#parameters),*) { #body }));
        quote!(#name)
    }

    fn rules(&mut self, node: NodeRef<'m>, selector: &Selector) -> TokenStream {
        let mut statements = TokenStream::new();
        let about = selector.0.iter().flatten().next_back().map_or("", String::as_str);
        for rule in &node.rules {
            let (path, report) = (shapes::hops(selector), rules::report(rule));
            let holds = self.expression(about, "rule", &rule.expression, cel::untyped_rule);
            let message =
                rule.message_expression.as_ref().map(|it| self.expression(about, "message", it, cel::untyped_rule));
            let message = message.map_or(quote!(None), |message| quote!(Some(rules::#message)));
            statements.extend(quote!(this.rule(#path, &#report, rules::#holds, #message);));
        }
        let properties = node.properties().map(|(name, child)| (Some(name.to_owned()), child));
        for (step, child) in properties.chain(node.items().or(node.values()).map(|child| (None, child))) {
            statements.extend(self.rules(child, &Selector(selector.0.iter().cloned().chain([step]).collect())));
        }
        statements
    }

    fn defaults(&mut self, api: &Api) -> TokenStream {
        let statements = api.added.defaults.iter().map(|default| {
            let (parent, field) = (shapes::hops(&default.parent), &default.name);
            match &default.value {
                DefaultValue::Constant(value) => {
                    let value = literal::json(value);
                    quote!(filler.constant(#parent, #field, || #value);)
                }
                DefaultValue::Computed(expression) => {
                    let function = self.expression(field, "default", expression, cel::default);
                    quote!(filler.computed(#parent, #field, rules::#function);)
                }
            }
        });
        statements.collect()
    }

    fn expression(
        &mut self,
        field: &str,
        ending: &str,
        expression: &Expression,
        compile: fn(&Ident, &Expression) -> TokenStream,
    ) -> Ident {
        let declare = || {
            let name = format_ident!("{}", self.keywords.names.fresh(&format!("{} {field}", self.owner), ending));
            let (docs, function) = (docs::code(expression.text()), compile(&name, expression));
            self.expressions.push(quote!(#docs #function));
            name
        };
        let unnamed = compile(&format_ident!("{ending}"), expression);
        self.known.entry(format!("{}\n{unnamed}", expression.text())).or_insert_with(declare).clone()
    }
}

/// Whether an overlay has more than CEL rules.
fn has_keywords(node: NodeRef<'_>) -> bool {
    !(node.limits.is_empty() && node.combinators.is_empty() && node.required.is_empty())
        || node.checked_format.is_some()
        || node.list_type != Default::default()
        || node.children().any(|child| has_keywords(node.at(child)))
}
