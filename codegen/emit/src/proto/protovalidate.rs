//! Emits a function for each message that checks its protovalidate rules, and those of the messages in it.

use std::collections::BTreeMap;

use keelgen_model::proto::validation::{Check, Choice, FieldRules, Ignore, MessageRules, Rule};
use keelgen_support::proto::{Count, Kind};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::cel::protovalidate::statement;
use crate::messages::names;
use crate::messages::typed::{Holder, Member, Messages, Typed, kind_expression};
use crate::shared::unique::{Name, Names};

/// The name of the function for each message that has a rule at any depth.
pub(super) struct Functions<'m>(pub BTreeMap<&'m str, Ident>);

impl<'m> Functions<'m> {
    pub fn new(messages: &Messages<'m>) -> Self {
        let mut taken = Names::default();
        let ruled = messages.holding(|name, _| messages.protos.validation.messages.contains_key(name));
        let named = |name| {
            (name, taken.fresh(Name { about: &format!("check {}", names::short(name)), ..Name::default() }, name))
        };
        Self(ruled.into_iter().map(named).collect())
    }

    /// The items of protovalidate.rs.
    pub fn items(&self, messages: &'m Messages<'m>) -> Vec<TokenStream> {
        let no_rules = MessageRules::default();
        let functions = messages.all().filter_map(|(name, message)| {
            let (function, rust) = (self.0.get(name)?, message.rust());
            let body = self.message(message, messages.protos.validation.messages.get(name).unwrap_or(&no_rules));
            Some(quote!(pub(super) fn #function(this: &#rust, at: check::At<'_>) { #body }))
        });
        functions.collect()
    }

    fn message(&self, message: Typed<'m>, rules: &MessageRules) -> TokenStream {
        let (mut statements, no_rules) = (checks(&rules.checks, message), FieldRules::default());
        statements.extend(rules.choices.iter().map(|it| choice(it, message)));
        for member in message.members().filter(|member| !member.field.is_extension()) {
            statements.extend(self.field(&member, rules.fields.get(member.field.name).unwrap_or(&no_rules)));
        }
        statements
    }

    fn field(&self, member: &Member<'m>, rules: &FieldRules) -> TokenStream {
        let (name, slot, body) = (member.field.name, &member.slot, self.value(member.typed, rules));
        let if_unset = rules.required.as_ref().map(rule).map(|rule| quote!({ at.property(#name).violates(#rule); }));
        let is_always_checked = match member.holder {
            Holder::Nothing => true,
            Holder::Zero => rules.ignore == Ignore::Never && if_unset.is_none(),
            Holder::Option | Holder::Variant(_) => false,
        };
        let ([_, is_unset], otherwise) = (member.tests(&quote!(this)), if_unset.iter());
        let (pattern, value) = match &member.holder {
            _ if body.is_empty() => return quote!(#(if #is_unset #otherwise)*),
            _ if is_always_checked => return quote!({ let (this, at) = (&this.#slot, at.property(#name)); #body }),
            Holder::Variant(path) => (quote!(#path(this)), quote!(&this.#slot)),
            _ => (quote!(this), member.option(&quote!(this))),
        };
        quote!(if let Some(#pattern) = #value { let at = at.property(#name); #body } #(else #otherwise)*)
    }

    /// The statements that check `this`, a value that is not skipped for being unset or zero.
    fn value(&self, typed: Typed<'m>, rules: &FieldRules) -> TokenStream {
        if rules.ignore == Ignore::Always {
            return TokenStream::new();
        }
        let own = checks(&rules.checks, typed);
        let Some(element) = typed.element() else {
            let nested = typed.kind.message().and_then(|name| self.0.get(name)).into_iter();
            return quote!(#own #(#nested(this, at);)*);
        };
        let keys = typed.key().map(|key| self.element(key, rules.keys.as_deref())).unwrap_or_default();
        let elements = self.element(element, rules.elements.as_deref());
        let enter = match typed.count {
            _ if keys.is_empty() && elements.is_empty() => return own,
            Count::Repeated => {
                return quote!(#own for (index, this) in this.iter().enumerate() { let at = at.index(index); #elements });
            }
            Count::Map(Kind::String) => quote!(let at = at.key(key);),
            _ => quote!(let text = key.to_string(); let at = at.key(&text);),
        };
        let keys = (!keys.is_empty()).then(|| quote!({ let this = key; #keys }));
        quote!(#own for (key, this) in this { #enter #keys #elements })
    }

    fn element(&self, typed: Typed<'m>, rules: Option<&FieldRules>) -> TokenStream {
        let body = self.value(typed, rules.unwrap_or(&FieldRules::default()));
        match rules.map(|rules| rules.ignore) {
            Some(Ignore::IfZero) if !body.is_empty() => quote!(if let Some(this) = proto::nonzero(this) { #body }),
            _ => body,
        }
    }
}

fn checks(all: &[Check], subject: Typed<'_>) -> TokenStream {
    all.iter().map(|check| statement(&check.expression, subject, &rule(&check.rule))).collect()
}

fn choice(choice: &Choice, message: Typed<'_>) -> TokenStream {
    let members = choice.fields.iter().filter_map(|name| message.member(name));
    let (is_set, is_unset): (Vec<_>, Vec<_>) = members.map(|member| member.tests(&quote!(this)).into()).unzip();
    let fails = match choice.is_minimum {
        true => quote!(#(#is_unset)&&*),
        false => quote!([#(#is_set),*].into_iter().filter(|&is_set| is_set).count() > 1),
    };
    let (oneof, rule) = (choice.oneof.iter(), rule(&choice.rule));
    quote!(if #fails { at #(.property(#oneof))* .violates(#rule); })
}

/// An expression of type `&'static proto::Rule`.
fn rule(Rule { id, message, path, kind, index, .. }: &Rule) -> TokenStream {
    let (numbers, names): (Vec<_>, Vec<_>) = path.iter().map(|(it, name)| (Literal::u32_unsuffixed(*it), name)).unzip();
    let path = kind.map(kind_expression).map(|kind| quote!(.path(&[#((#numbers, #names)),*], proto::#kind)));
    let index = index.map(Literal::u64_unsuffixed).into_iter();
    quote!(&const { proto::Rule::new(#id, #message) #path #(.index(#index))* })
}
