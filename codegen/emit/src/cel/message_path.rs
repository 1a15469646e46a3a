//! The path by which a rule accesses a value inside a protobuf message.

use keelgen_model::NodeRef;
use keelgen_support::proto::{self, Count};
use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Binding, Code, Repr};
use crate::ir::{Form, Ty};
use crate::messages::typed::{Holder, Member, Typed};

/// A variable, or a field at some depth below one.
#[derive(Clone)]
pub(super) struct MessagePath<'m> {
    /// A place, a reference, or an `Option` of a reference.
    pub code: Code<'m>,
    pub typed: Typed<'m>,
}

impl<'m> MessagePath<'m> {
    pub fn variable(name: TokenStream, typed: Typed<'m>, repr: fn(Ty<'m>) -> Repr<'m>) -> Self {
        Self { code: Code::atom(name, repr(ty(typed))), typed }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self.code.repr, Repr::Option(_))
    }

    /// `self.?member`.
    pub fn optional(&self, member: &Member<'m>) -> Self {
        let repr = Repr::Option(ty(member.typed));
        let code = match (self.is_optional(), &member.holder, &member.slot) {
            (true, Holder::Nothing, slot) => self.code.then(quote!(map(|it| &it.#slot)), repr),
            (true, ..) => {
                let option = member.option(&quote!(it));
                self.code.then(quote!(and_then(|it| #option)), repr)
            }
            (false, holder, _) => {
                let binding = if matches!(holder, Holder::Variant(_)) { Binding::If } else { Binding::Atom };
                Code::new(member.option(&self.code.tokens), repr, binding).after([&self.code])
            }
        };
        Self { code, typed: member.typed }
    }

    /// Whether some values can't be converted to CEL or count as absent, so that even `has` must inspect the value.
    pub fn may_be_unreadable(&self) -> bool {
        self.typed.count == Count::Plain && !self.typed.has_plain_values() && self.typed.message().is_none()
    }

    /// The value as an `Option<cel::Value>`.
    pub fn found(&self) -> Code<'m> {
        let (option, kind) = (&self.code, self.typed.kind_tokens());
        Code::fallible(quote!(REGISTRY.find(budget, #option, #kind)), Repr::Value)
    }
}

/// The equivalent `Ty`, for the rest of the compiler. Any type that needs a conversion is `Json`.
pub(super) fn ty(typed: Typed<'_>) -> Ty<'static> {
    let one = |form| Ty::new(form, NodeRef::blank());
    let value = match (typed.kind, typed.count) {
        (proto::Kind::Bool, _) => Form::Bool,
        (proto::Kind::String, _) => Form::String,
        (proto::Kind::Int64, _) => Form::I64,
        (proto::Kind::Int32, _) | (proto::Kind::Uint32, Count::Plain) => Form::I32,
        _ => return one(Form::Json),
    };
    one(match typed.count {
        Count::Repeated => Form::List(Box::new(one(value))),
        Count::Map(proto::Kind::String) => Form::Map(Box::new(one(value))),
        Count::Map(_) => Form::Json,
        _ => value,
    })
}
