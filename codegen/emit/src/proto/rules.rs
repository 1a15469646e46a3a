//! Emits the code that runs each CEL rule of a message, and compiles each rule to a function.

use std::collections::BTreeSet;

use keelgen_model::cel::Expression;
use keelgen_model::{AddedDefault, Api, DefaultValue, NodeRef, Rule};
use keelgen_support::proto::{Count, Kind};
use keelgen_support::structure::Structure;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::cel::message;
use crate::messages::names;
use crate::messages::typed::{Member, Messages, Typed};
use crate::shared::functions::Functions;
use crate::shared::statement;

pub(super) struct Rules<'m> {
    /// The messages that have a `check_rules`.
    ruled: BTreeSet<&'m str>,
    pub functions: Functions,
}

impl<'m> Rules<'m> {
    pub fn new(messages: &Messages<'m>) -> Self {
        let has_rules = |api: &Api| {
            api.added.has_computed_default() || api.added.overlays.iter().any(|it| api.schema.get(it.root).has_rules)
        };
        let ruled = messages.holding(|name, _| messages.additions(name).is_some_and(has_rules));
        Self { ruled, functions: Functions::default() }
    }

    /// The body of a message's `check_rules`.
    pub fn message(&mut self, message: Typed<'m>, api: Option<&'m Api>) -> TokenStream {
        let about = names::short(message.message().unwrap_or_default());
        let mut statements = TokenStream::new();
        if let Some(api) = api {
            for default in &api.added.defaults {
                statements.extend(self.default_check(message, default));
            }
            for overlay in &api.added.overlays {
                statements.extend(self.structure(about, message, api.schema.get(overlay.root)));
            }
        }
        statements.extend(message.nested_calls(&self.ruled, access));
        statements
    }

    /// The function for a default that a rules file computes.
    pub fn default_function(&mut self, about: &str, expression: &Expression, types: [Typed<'m>; 2]) -> Ident {
        self.functions.expression(about, "default", expression, &message::default(expression, types))
    }

    /// The statement that reports a default whose expression fails, because `apply_defaults` can't return errors.
    fn default_check(&mut self, root: Typed<'m>, default: &AddedDefault) -> Option<TokenStream> {
        let DefaultValue::Computed(expression) = &default.value else { return None };
        let statement = descend(root, &default.parent.0, &mut |parent| {
            let (name, message) = (&default.name, parent.message()?);
            let about = format!("{} {name}", names::short(root.message()?));
            let function = self.default_function(&about, expression, [parent, root]);
            let [_, is_unset] = parent.member(name)?.tests(&quote!(it));
            let (this, root) =
                (expression.uses("self").then(|| quote!(it,)), expression.uses("root").then(|| quote!(root,)));
            let compute = quote!(|budget| rules::#function(#this #root budget));
            Some(
                quote!(this.with_value(|it, at| if #is_unset { at.computed_default(&REGISTRY, #message, #name, #compute); });),
            )
        })?;
        Some(if expression.uses("root") { quote!(this.with_value(|root, _| { #statement });) } else { statement })
    }

    /// The statements that run the rules at and below a struct, which is `this`.
    fn structure(&mut self, about: &str, message: Typed<'m>, node: NodeRef<'m>) -> TokenStream {
        let mut statements = TokenStream::new();
        for rule in &node.rules {
            statements.extend(statement(&quote!(this), &self.rule(about, message, rule)));
        }
        for (member, node) in node.properties().filter_map(|(name, node)| Some((message.member(name)?, node))) {
            let chain = self.value(&format!("{about} {}", member.field.name), member.typed, node);
            statements.extend(statement(&access(&member), &chain));
        }
        statements
    }

    /// The call chain that runs the rules of a value and its children. Rules are skipped for null.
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
        for rule in &node.rules {
            chain.extend(self.rule(about, typed, rule));
        }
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

/// Emits the statement from `check` for each message at the path `steps` in `this`, which has the type `typed`.
fn descend<'m>(
    typed: Typed<'m>,
    steps: &[Option<String>],
    check: &mut dyn FnMut(Typed<'m>) -> Option<TokenStream>,
) -> Option<TokenStream> {
    let Some((name, rest)) = steps.split_first() else { return check(typed) };
    let member = typed.member(name.as_ref()?)?;
    let (start, each) = (access(&member), member.typed.each());
    Some(match member.typed.element() {
        Some(element) => {
            let inside = descend(element, rest.get(1..)?, check)?;
            quote!(#start.#each(|it| it.within(|this| { #inside }));)
        }
        None => {
            let inside = descend(member.typed, rest, check)?;
            quote!(#start.within(|this| { #inside });)
        }
    })
}

fn access(member: &Member<'_>) -> TokenStream {
    let ((method, value), name) = (member.accessor(&quote!(it)), member.field.name);
    let unboxed = member.is_boxed.then(|| quote!(.unboxed()));
    quote!(this.#method(#name, |it| #value) #unboxed)
}
