//! Fields, indexes and optionals.

use keelgen_model::cel::{Expr, Field};
use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Binding, Code, Failure, Repr};
use super::compiler::Compiler;
use super::condition::Condition;
use super::convert::{list_item, map_value, reads_cleanly};
use crate::ir::{Form, Ty};

/// A struct's field, or a map's value under a constant key.
struct Member<'m> {
    /// `owner.field`, or `owner.get("key")`.
    slot: Code<'m>,
    ty: Ty<'m>,
    holder: Holder,
    boxed: bool,
}

/// The wrapper type around a member's value.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Nothing,
    Option,
    Nullable,
    /// The slot is an `Option<&T>` already.
    Lookup,
}

impl<'m> Member<'m> {
    /// `Option<&T>`.
    fn option(&self) -> Code<'m> {
        let repr = Repr::Option(self.ty.clone());
        match (self.holder, self.boxed) {
            (Holder::Lookup, _) => self.slot.clone(),
            (Holder::Nothing, _) => self.place().borrowed().passed_to(quote!(Some), repr),
            (_, false) => self.slot.then(quote!(as_ref()), repr),
            (_, true) => self.slot.then(quote!(as_ref().map(Box::as_ref)), repr),
        }
    }

    fn place(&self) -> Code<'m> {
        if self.boxed { self.slot.then(quote!(as_ref()), Repr::Ref(self.ty.clone())) } else { self.slot.clone() }
    }
}

impl<'m> Compiler<'_, 'm> {
    fn member(&self, owner: &Code<'m>, field: &Field) -> Option<Member<'m>> {
        let (owner_type, name) = (owner.ty()?, field.wire.as_str());
        let member = |suffix, ty: Ty<'m>, holder, boxed| Member {
            slot: owner.then(suffix, Repr::Place(ty.clone())),
            ty,
            holder,
            boxed,
        };
        if let Some(value) = map_value(owner_type) {
            let slot = owner.then(quote!(get(#name)), Repr::Option(value.clone()));
            return Some(Member { slot, ty: value.clone(), holder: Holder::Lookup, boxed: false });
        }
        // A rule that uses `dyn` may contain a field name that the type checker has not unescaped.
        if name.contains("__") && field.written == name {
            return None;
        }
        if let (Form::Metadata, "name" | "generateName") = (&owner_type.form, name) {
            let ident = if name == "name" { quote!(name) } else { quote!(generate_name) };
            return Some(member(ident, Ty::new(Form::String, owner_type.node), Holder::Option, false));
        }
        let field = self.struct_of(owner_type)?.field(name).filter(|field| !matches!(field.ty.form, Form::Json))?;
        let holder = match (field.optional, field.ty.nullable) {
            (false, false) => Holder::Nothing,
            (true, true) => Holder::Nullable,
            _ => Holder::Option,
        };
        let ident = field.ident();
        Some(member(quote!(#ident), Ty { nullable: false, ..field.ty.clone() }, holder, field.boxed))
    }

    pub fn select(&mut self, operand: &Expr, field: &Field) -> Code<'m> {
        let (owner, name) = (self.expr(operand), &field.written);
        if let Some(option) = self.optional_member(&owner, field).filter(|_| matches!(owner.repr, Repr::Option(_))) {
            return option;
        }
        let Some(member) = self.member(&owner, field) else {
            return self.generic(quote!(select), owner, name, Repr::Value);
        };
        if member.holder == Holder::Nothing {
            return self.read(member.place());
        }
        let failure = if self.is_present(operand, &field.wire) { Failure::Never } else { Failure::Recoverable };
        let option = member.option();
        self.read(Code::tried(quote!(cel::field(#option, #name)), Repr::Ref(member.ty), failure).after([&owner]))
    }

    pub fn select_optional(&mut self, operand: &Expr, field: &Field) -> Code<'m> {
        let owner = self.expr(operand);
        self.optional_member(&owner, field)
            .unwrap_or_else(|| self.generic(quote!(select_optional), owner, &field.written, Repr::Value))
    }

    /// `owner.?field` as an `Option<&T>`, where the owner may be one too.
    fn optional_member(&self, owner: &Code<'m>, field: &Field) -> Option<Code<'m>> {
        let Repr::Option(inner) = &owner.repr else {
            return self.member(owner, field).filter(|member| reads_cleanly(&member.ty)).map(|member| member.option());
        };
        let member = self
            .member(&Code::atom(quote!(it), Repr::Ref(inner.clone())), field)
            .filter(|member| reads_cleanly(&member.ty))?;
        let (adapter, body) = match member.holder {
            Holder::Nothing => (quote!(map), member.place().borrowed()),
            _ => (quote!(and_then), member.option()),
        };
        Some(owner.then(quote!(#adapter(|it| #body)), Repr::Option(member.ty)))
    }

    pub fn has(&mut self, operand: &Expr, field: &Field) -> Condition<'m> {
        let (owner, name) = (self.expr(operand), &field.wire);
        match self.member(&owner, field) {
            // On the API server, `has` fails for a value that can't be parsed.
            Some(member) if !reads_cleanly(&member.ty) => {
                let (option, parsed) =
                    (member.option(), self.read(Code::atom(quote!(it), Repr::Ref(member.ty))).result());
                Condition::is_some(&option.then_try(quote!(map(|it| #parsed).transpose()), Repr::Value))
            }
            Some(Member { holder: Holder::Lookup, .. }) => {
                Condition::test(owner.then(quote!(contains_key(#name)), Repr::Bool))
            }
            Some(Member { holder: Holder::Option, slot, .. }) => Condition::is_some(&slot),
            Some(Member { holder: Holder::Nullable, slot, .. }) => {
                Condition::is_some(&slot.then(quote!(as_ref()), Repr::Value))
            }
            Some(_) => Condition::constant_after(&owner, true),
            None => match self.optional_member(&owner, field) {
                Some(option) => Condition::is_some(&option),
                None => Condition::test(self.generic(quote!(has), owner, &field.written, Repr::Bool)),
            },
        }
    }

    pub fn generic(&self, function: TokenStream, owner: Code<'m>, name: &str, repr: Repr<'m>) -> Code<'m> {
        let owner = self.any_value(owner).borrowed();
        Code::fallible(quote!(cel::access::#function(#owner, #name)), repr)
    }

    /// `owner[key]`.
    pub fn index(&self, owner: &Code<'m>, key: &Code<'m>) -> Option<Code<'m>> {
        let container = owner.borrowed();
        let item = match (&owner.repr, &key.repr) {
            (Repr::Vec(item), Repr::Int) => {
                Code::fallible(quote!(cel::at(#container, #key).copied()), Repr::clone(item))
            }
            (_, Repr::Int) => {
                Code::fallible(quote!(cel::at(#container, #key)), Repr::Ref(list_item(owner.ty()?)?.clone()))
            }
            _ => {
                let key = self.text(key)?.borrowed();
                Code::fallible(
                    quote!(cel::lookup(budget, #container, #key)),
                    Repr::Ref(map_value(owner.ty()?)?.clone()),
                )
            }
        };
        Some(self.read(item))
    }

    /// `map[?key]`.
    pub fn index_optional(&self, owner: &Code<'m>, key: &Code<'m>) -> Option<Code<'m>> {
        let value = map_value(owner.ty()?).filter(|value| reads_cleanly(value))?;
        let (map, key) = (owner.borrowed(), self.text(key)?.borrowed());
        Some(Code::charged(quote!(cel::get(budget, #map, #key)), Repr::Option(value.clone())).after([&map, &key]))
    }

    pub fn or_value(&mut self, optional: &Expr, other: &Expr) -> Code<'m> {
        let (optional, other) = (self.expr(optional), self.expr(other));
        if let Repr::Option(ty) = &optional.repr
            && other.is_pure()
        {
            let held = self.read(Code::atom(quote!(it), Repr::Ref(ty.clone())));
            let alike = match (&held.repr, &other.repr) {
                (Repr::Bool, Repr::Bool) | (Repr::Int, Repr::Int) | (Repr::Double, Repr::Double) => {
                    Some((held, other.clone()))
                }
                _ => self.lasting_text(&held).zip(self.lasting_text(&other)),
            };
            if let Some((held, other)) = alike.filter(|(held, _)| held.is_pure()) {
                let call = match other.tokens.to_string().as_str() {
                    "false" => quote!(is_some_and(|it| #held)),
                    "true" => quote!(is_none_or(|it| #held)),
                    _ => quote!(map_or(#other, |it| #held)),
                };
                return optional.then(call, held.repr.clone());
            }
        }
        let other = self.owned_value(other);
        self.unpacked(optional, quote!(it), quote!(it.read()?.clone()), &other)
    }

    pub fn or_optional(&mut self, optional: &Expr, other: &Expr) -> Code<'m> {
        let (optional, other) = (self.expr(optional), self.value(other));
        self.unpacked(optional, quote!(it), quote!(cel::Value::optional(Some(it))), &other)
    }

    pub fn and_then(&mut self, optional: &Expr, name: &str, body: &Expr) -> Code<'m> {
        let optional = self.expr(optional);
        let (variables, body) = self.binding(&[(name, Repr::Value)], |this| this.value(body));
        let variable = super::loops::parameters(&variables, &body.tokens);
        self.unpacked(optional, variable, body.tokens, &Code::atom(quote!(cel::Value::optional(None)), Repr::Value))
    }

    fn unpacked(&self, optional: Code<'m>, pattern: TokenStream, some: TokenStream, none: &Code<'m>) -> Code<'m> {
        let optional = self.any_value(optional).within(Binding::Atom);
        let tokens = quote!(match #optional.to_option()? { Some(#pattern) => #some, None => #none });
        Code::new(tokens, Repr::Value, Binding::If).failing(Failure::Recoverable)
    }
}
