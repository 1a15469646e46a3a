//! Walks a message to each CEL rule, and has the rule compiled to a function.

use std::collections::BTreeSet;

use keelgen_model::cel::Expression;
use keelgen_model::{Api, NodeRef, Rule};
use keelgen_support::proto::{Count, Kind};
use keelgen_support::structure::Structure;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names;
use super::typed::{Member, Messages, Typed};
use crate::cel::message;
use crate::rust::checks::statement;
use crate::rust::functions::Functions;

pub(super) struct Rules<'m> {
    /// The messages that have a `check_rules`.
    ruled: BTreeSet<&'m str>,
    pub functions: Functions,
}

impl<'m> Rules<'m> {
    pub fn new(messages: &Messages<'m>) -> Self {
        let has_rules = |api: &Api| api.added.overlays.iter().any(|overlay| api.schema.get(overlay.root).has_rules);
        let ruled = messages.holding(|name, _| messages.ruled(name).is_some_and(has_rules));
        Self { ruled, functions: Functions::default() }
    }

    /// The body of a message's `check_rules`.
    pub fn message(&mut self, message: Typed<'m>, api: Option<&'m Api>) -> TokenStream {
        let about = names::short(message.message().unwrap_or_default());
        let overlays = api.into_iter().flat_map(|api| api.added.overlays.iter().map(|it| api.schema.get(it.root)));
        let mut statements: TokenStream = overlays.map(|node| self.structure(about, message, node)).collect();
        for member in message.sorted_members().iter().filter(|member| member.typed.is_among(&self.ruled)) {
            let (start, each) = (access(member), member.typed.each());
            statements.extend(match member.typed.element() {
                Some(_) => quote!(#start.#each(|it| it.nested());),
                None => quote!(#start.nested();),
            });
        }
        statements
    }

    /// The function for a default that a rules file computes.
    pub fn default_function(&mut self, about: &str, expression: &Expression, types: [Typed<'m>; 2]) -> Ident {
        self.functions.expression(about, "default", expression, &message::default(expression, types))
    }

    /// The statements that run the rules at and below a struct, which is `this`.
    fn structure(&mut self, about: &str, message: Typed<'m>, node: NodeRef<'m>) -> TokenStream {
        let mut statements: TokenStream =
            node.rules.iter().map(|rule| statement(&quote!(this), &self.rule(about, message, rule))).collect();
        for (member, node) in node.properties().filter_map(|(name, node)| Some((message.member(name)?, node))) {
            let chain = self.value(&format!("{about} {}", member.field.name), member.typed, node);
            statements.extend(statement(&access(&member), &chain));
        }
        statements
    }

    /// The chain that runs the rules at and below a value. None runs on a null.
    fn value(&mut self, about: &str, typed: Typed<'m>, node: NodeRef<'m>) -> TokenStream {
        let is_one = |kind| (typed.count, typed.kind) == (Count::Plain, kind);
        if !node.has_rules || is_one(Kind::Enum(names::NULL_VALUE)) {
            return TokenStream::new();
        }
        if typed.message().is_some() {
            let statements = self.structure(about, typed, node);
            return if statements.is_empty() { statements } else { quote!(.within(|this| { #statements })) };
        }
        let mut chain = if is_one(Kind::Message(names::VALUE)) { quote!(.skip_null()) } else { quote!() };
        chain.extend(node.rules.iter().map(|rule| self.rule(about, typed, rule)));
        let (slot, collection) = typed.inside().map_or((None, typed), |(slot, inside)| (Some(slot), inside));
        let each =
            collection.element().zip(node.items().or(node.values())).map(|(it, node)| self.value(about, it, node));
        if let Some(each) = each.filter(|each| !each.is_empty()) {
            let (slot, method) = (slot.iter(), collection.each());
            chain.extend(quote!(#(.others(|it| &it.#slot))* .#method(|it| it #each)));
        }
        chain
    }

    fn rule(&mut self, about: &str, typed: Typed<'m>, rule: &Rule) -> TokenStream {
        self.functions.rule(about, rule, |it, expect| message::rule(it, typed, rule.optional_old_self, expect))
    }
}

fn access(member: &Member<'_>) -> TokenStream {
    let ((method, value), name) = (member.accessor(&quote!(it)), member.field.name);
    let unboxed = member.is_boxed.then(|| quote!(.unboxed()));
    quote!(this.#method(#name, |it| #value) #unboxed)
}
