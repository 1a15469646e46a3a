//! Emits `apply_defaults` for each message: rules file defaults first, then proto2 defaults, then nested messages.

use keelgen_model::{AddedDefault, DefaultValue};
use keelgen_support::proto::{Count, Kind};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use serde_json::Value;

use super::rules::Rules;
use crate::messages::names;
use crate::messages::typed::{Holder, Member, Messages, Typed};
use crate::shared::{Defaulting, defaults_impls, literal};

/// The items of defaults.rs.
pub(super) fn items<'m>(messages: &'m Messages<'m>, rules: &mut Rules<'m>) -> Vec<TokenStream> {
    let added = |name: &str| messages.additions(name).map_or(&[][..], |api| &api.added.defaults);
    let defaulted =
        messages.holding(|name, fields| !added(name).is_empty() || fields.iter().any(|it| it.default.is_some()));
    let (mut bodies, this) = (Vec::new(), quote!(self));
    for (name, message) in messages.all() {
        let mut code = Defaulting::default();
        for default in added(name) {
            let own_field = message.member(&default.name).filter(|_| default.parent.0.is_empty());
            code.push(of_rules_file(message, default, rules).unwrap_or_default(), own_field.as_ref().map(is_unset));
        }
        for member in message.members() {
            let Some(text) = member.field.default else { continue };
            let value = if member.typed.kind == Kind::Bool { (text == "true").into() } else { text.into() };
            code.push(constant(&member, &this, &value), Some(is_unset(&member)));
        }
        for member in message.members().filter(|member| member.typed.is_among(&defaulted)) {
            let slot = &member.slot;
            match &member.holder {
                Holder::Variant(path) => code.push(
                    quote!(if let Some(#path(it)) = &mut self.#slot { it.apply_defaults(); }),
                    Some(quote!(matches!(&self.#slot, Some(#path(it)) if it.lacks_defaults()))),
                ),
                _ => code.descend(&quote!(self.#slot)),
            }
        }
        bodies.push((message.rust(), code));
    }
    defaults_impls(bodies)
}

fn is_unset(member: &Member<'_>) -> TokenStream {
    let [_, is_unset] = member.tests(&quote!(self));
    is_unset
}

fn of_rules_file<'m>(root: Typed<'m>, default: &AddedDefault, rules: &mut Rules<'m>) -> Option<TokenStream> {
    let steps = &default.parent.0;
    // The root is cloned because a nested message can't be mutated while the root is borrowed.
    let copies_root = !steps.is_empty() && matches!(&default.value, DefaultValue::Computed(it) if it.uses("root"));
    let statement = descend(root, &quote!(self), steps, &mut |parent, owner| {
        let member = parent.member(&default.name)?;
        let expression = match &default.value {
            DefaultValue::Constant(value) => return Some(constant(&member, owner, value)),
            DefaultValue::Computed(expression) => expression,
        };
        let about = format!("{} {}", names::short(root.message()?), default.name);
        let (function, kind) = (rules.default_function(&about, expression, [parent, root]), member.typed.kind_tokens());
        let this = expression.uses("self").then(|| quote!(#owner,));
        let root = expression.uses("root").then(|| if copies_root { quote!(&root,) } else { quote!(self,) });
        Some(fallible(&member, owner, quote!(REGISTRY.computed(#kind, |budget| rules::#function(#this #root budget)))))
    })?;
    let copy = copies_root.then(|| quote!(let root = Self::clone(self);));
    Some(quote!(#copy #statement))
}

/// Emits the statement from `fill` for each value at the path `steps` in `owner`, a `&mut` of the type `typed`.
fn descend<'m>(
    typed: Typed<'m>,
    owner: &TokenStream,
    steps: &[Option<String>],
    fill: &mut dyn FnMut(Typed<'m>, &TokenStream) -> Option<TokenStream>,
) -> Option<TokenStream> {
    let Some((name, rest)) = steps.split_first() else { return fill(typed, owner) };
    let member = typed.member(name.as_ref()?)?;
    let (slot, element) = (&member.slot, member.typed.element());
    let rest = if element.is_some() { rest.get(1..)? } else { rest };
    let inside = descend(element.unwrap_or(member.typed), &quote!(it), rest, fill)?;
    Some(match (&member.holder, member.typed.count) {
        (_, Count::Repeated) => quote!(for it in &mut #owner.#slot { #inside }),
        (_, Count::Map(_)) => quote!(for it in #owner.#slot.values_mut() { #inside }),
        (Holder::Option, _) => quote!(if let Some(it) = &mut #owner.#slot { #inside }),
        (Holder::Variant(path), _) => quote!(if let Some(#path(it)) = &mut #owner.#slot { #inside }),
        _ => quote!({ let it = &mut #owner.#slot; #inside }),
    })
}

fn constant(member: &Member<'_>, owner: &TokenStream, view: &Value) -> TokenStream {
    match (plain_literal(member.typed, view), &member.holder) {
        (Some(value), Holder::Option) => fill(member, owner, quote!(Some(#value))),
        (Some(value), _) => fill(member, owner, value),
        (None, _) => {
            let (kind, view) = (member.typed.kind_tokens(), literal::json(view));
            fallible(member, owner, quote!(REGISTRY.constant(#kind, #view)))
        }
    }
}

/// Sets an unset field from an expression of type `Option`.
fn fallible(member: &Member<'_>, owner: &TokenStream, option: TokenStream) -> TokenStream {
    let or_zero = (!matches!(member.holder, Holder::Option)).then(|| quote!(.unwrap_or_default()));
    fill(member, owner, quote!(#option #or_zero))
}

fn fill(member: &Member<'_>, owner: &TokenStream, value: TokenStream) -> TokenStream {
    let ([_, is_unset], slot) = (member.tests(owner), &member.slot);
    quote!(if #is_unset { #owner.#slot = #value; })
}

/// The value as a Rust literal, if it has a simple one. Numbers in proto2 defaults are given as strings.
fn plain_literal(typed: Typed<'_>, view: &Value) -> Option<TokenStream> {
    let number = || view.as_str().map_or_else(|| view.to_string(), str::to_owned);
    match (typed.count, typed.kind) {
        (Count::Repeated, _) => {
            let items = view.as_array()?.iter().map(|item| plain_literal(typed.element()?, item));
            items.collect::<Option<Vec<_>>>().map(|items| quote!(vec![#(#items),*]))
        }
        (Count::Map(_), _) => None,
        (_, Kind::Bool) => view.as_bool().map(|flag| quote!(#flag)),
        (_, Kind::String) => view.as_str().map(|text| quote!(#text.to_owned())),
        (_, Kind::Enum(_)) => typed.variant(view.as_str()?).map(|variant| quote!(#variant.into())),
        (_, Kind::Double) => number().parse().ok().filter(|it: &f64| it.is_finite()).map(literal::float),
        (_, Kind::Int32 | Kind::Int64 | Kind::Uint32 | Kind::Uint64) => {
            number().parse().ok().map(Literal::i128_unsuffixed).map(|integer| quote!(#integer))
        }
        _ => None,
    }
}
