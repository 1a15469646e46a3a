//! Compiles protovalidate's expressions, which see protobuf values as they are: an enum is its number, integers keep
//! their sign, and a field that is unset has its default.

use keelgen_model::cel::{Expr, Expression, Field, Function, Type};
use keelgen_support::cel::Value;
use keelgen_support::proto::{Count, Kind};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::code::{Binding, Code, Failure, Repr, parameter};
use super::compiler::Compiler;
use super::condition::Condition;
use super::constants::constant;
use crate::messages::typed::{Holder, Typed};

/// The statement that checks `this`, which has the type `subject`, and reports a violation of `rule` at `at`.
pub(crate) fn statement(expression: &Expression, subject: Typed<'_>, rule: &TokenStream) -> TokenStream {
    let (mut compiler, root) = (Compiler::new(None), expression.root());
    compiler.is_protovalidate = true;
    compiler.declare("this", Code::atom(quote!(this), Repr::Protobuf(subject)));
    compiler.declare("now", Code::atom(quote!(at.now()), Repr::Timestamp));
    let evaluated = |code: Code<'_>| {
        let body = code.result();
        let budget = parameter(quote!(budget), &body);
        quote!(at.evaluate(#rule, |#budget| #body);)
    };
    let statement = match root.ty {
        Type::Bool => match compiler.condition(root) {
            holds if holds.failure() == Failure::Never => {
                let fails = holds.negated().code();
                quote!(if #fails { at.violates(#rule); })
            }
            holds => evaluated(holds.code()),
        },
        Type::String => evaluated(compiler.message(root)),
        _ => evaluated(compiler.value(root)),
    };
    let statics = compiler.statics(&statement);
    if statics.is_empty() { statement } else { quote!({ #statics #statement }) }
}

fn item(name: TokenStream, typed: Typed<'_>) -> Code<'_> {
    Code::atom(name, Repr::Protobuf(typed))
}

impl<'m> Compiler<'_, 'm> {
    /// Converts a scalar or a well-known type to its CEL type. Other messages, lists and maps stay references.
    pub fn read_protobuf(&self, code: Code<'m>, typed: Typed<'m>) -> Code<'m> {
        let widened = |function, repr: Repr<'m>| code.copied(repr.clone()).passed_to(function, repr);
        let time = |function, repr| {
            let place = code.place().within(Binding::Atom);
            Code::atom(quote!(proto::#function(#place.seconds, #place.nanos)), repr).after([&code])
        };
        match typed.kind {
            _ if typed.count != Count::Plain => code,
            Kind::Bool => code.copied(Repr::Bool),
            Kind::Int64 => code.copied(Repr::Int),
            Kind::Uint64 => code.copied(Repr::Uint),
            Kind::Double => code.copied(Repr::Double),
            Kind::Uint32 => widened(quote!(u64::from), Repr::Uint),
            Kind::Float => widened(quote!(f64::from), Repr::Double),
            Kind::String => code.then(quote!(as_str()), Repr::Str),
            Kind::Bytes => code.then(quote!(as_slice()), Repr::Bytes),
            Kind::Message(name) => match Type::of_field(typed.kind, Count::Plain) {
                Type::Duration => time(quote!(duration), Repr::Duration),
                Type::Timestamp => time(quote!(timestamp), Repr::Timestamp),
                Type::Message(_) => code,
                _ => Self::decoded(&code, name),
            },
            _ => widened(quote!(i64::from), Repr::Int),
        }
    }

    fn decoded(message: &Code<'m>, name: &str) -> Code<'m> {
        Code::atom(quote!(proto::value_of(&REGISTRY, #name, #message)), Repr::Value).after([message])
    }

    /// A protobuf value as a `cel::Value`.
    pub fn protobuf_value(&self, code: Code<'m>, typed: Typed<'m>) -> Code<'m> {
        match (typed.key(), typed.element(), self.read_protobuf(code.clone(), typed)) {
            (Some(key), Some(value), _) => {
                let [key, value] = [item(quote!(key), key), item(quote!(it), value)].map(|it| self.owned_value(it));
                let entries = code.then(quote!(iter().map(|(key, it)| (#key, #value))), Repr::Value);
                entries.passed_to(quote!(cel::Value::map), Repr::Value)
            }
            (_, Some(element), _) => self.protobuf_list(&code.then(quote!(iter()), Repr::Value), element),
            (.., Code { repr: Repr::Protobuf(_), .. }) => {
                Self::decoded(&code, typed.kind.message().unwrap_or_default())
            }
            (.., scalar) => self.any_value(scalar),
        }
    }

    /// An iterator over protobuf values as a `cel::Value`.
    pub fn protobuf_list(&self, items: &Code<'m>, element: Typed<'m>) -> Code<'m> {
        let value = self.owned_value(item(quote!(it), element));
        items.then(quote!(map(|it| #value)), Repr::Value).passed_to(quote!(cel::Value::list), Repr::Value)
    }

    /// `message.field`, which is `unset` if the field is not set.
    pub fn message_select(&mut self, operand: &Expr, name: &str, unset: &Value) -> Code<'m> {
        let owner = self.expr(operand);
        let Some(member) = owner.protobuf().and_then(|typed| typed.raw_member(name)) else {
            let [owner, unset] = [owner, constant(unset)].map(|it| self.any_value(it).borrowed());
            return Code::fallible(quote!(cel::protovalidate::field(#owner, #name, #unset)), Repr::Value);
        };
        let (repr, slot) = (Repr::Protobuf(member.typed), &member.slot);
        let binding = match member.holder {
            Holder::Zero | Holder::Nothing => {
                return self.read(owner.then(quote!(#slot), Repr::Value).prefixed(quote!(&), repr));
            }
            Holder::Option => Binding::Atom,
            Holder::Variant(_) => Binding::If,
        };
        let option =
            Code::new(member.option(&owner.place().within(Binding::Atom)), Repr::Value, binding).after([&owner]);
        let held = self.read(item(quote!(it), member.typed));
        if held.protobuf().is_some() {
            let (rust, unboxed) = (member.typed.rust(), member.is_boxed.then(|| quote!(map(Box::as_ref).)));
            let empty = quote!({
                static EMPTY: std::sync::LazyLock<#rust> = std::sync::LazyLock::new(Default::default);
                &*EMPTY
            });
            return option.then(quote!(#unboxed unwrap_or_else(|| #empty)), repr);
        }
        let (held, unset) = (if matches!(unset, Value::Null) { self.owned_value(held) } else { held }, constant(unset));
        option.then(quote!(map_or(#unset, |it| #held)), held.repr.clone())
    }

    /// `has(message.field)`.
    pub fn message_field_is_set(&mut self, operand: &Expr, field: &Field) -> Condition<'m> {
        let owner = self.expr(operand);
        match owner.protobuf().and_then(|typed| typed.raw_member(&field.wire)) {
            Some(member) => Self::is_set(&owner.place(), &member),
            None => Condition::test(self.generic(quote!(has), owner, &field.wire, Repr::Bool)),
        }
    }

    /// Compiles a call to plain Rust, if its arguments have native types. None of these needs the budget.
    pub fn protovalidate_call(&self, function: &Function, arguments: &[Code<'m>]) -> Option<Code<'m>> {
        let (first, rest) = arguments.split_first().filter(|_| self.is_protovalidate)?;
        let [module, name] = function.path;
        let (method, text) = (format_ident!("{name}"), self.text(first).map(|text| text.borrowed()));
        let is_simple = |code: &Code<'_>| matches!(code.repr, Repr::Int | Repr::Bool);
        let call = match (module, name, &first.repr, rest) {
            ("protovalidate", "is_nan" | "is_infinite", Repr::Double, []) => first.then(quote!(#method()), Repr::Bool),
            ("protovalidate", "unique", Repr::Protobuf(list), []) if list.is_ordered() => {
                first.passed_to(quote!(cel::protovalidate::are_unique), Repr::Bool)
            }
            ("protovalidate", ..) if name.starts_with("is_") && rest.iter().all(is_simple) => {
                let text = text?;
                Code::atom(quote!(cel::protovalidate::text::#method(#text #(, #rest)*)), Repr::Bool)
            }
            ("regex", "matches_compiled", _, [pattern]) => {
                let text = text?;
                Code::atom(quote!(check::Pattern::is_match(#pattern, #text)), Repr::Bool)
            }
            ("strings", "contains" | "starts_with" | "ends_with", _, [part]) => {
                let part = self.str(part)?;
                self.text(first)?.then(quote!(#method(#part)), Repr::Bool)
            }
            ("convert", "to_bytes", _, []) => self.text(first)?.then(quote!(as_bytes()), Repr::Bytes),
            ("operators", "size", Repr::Str | Repr::String, []) => {
                text?.passed_to(quote!(cel::protovalidate::text::size), Repr::Int)
            }
            ("operators", "is_in", _, [container]) => self.protobuf_contains(container, first)?,
            ("access", "index", Repr::Protobuf(container), [key]) => {
                let found = match (container.count, &key.repr) {
                    (Count::Repeated, Repr::Int) => quote!(cel::at(#first, #key)),
                    _ => self.protobuf_entry(first, key).map(|entry| quote!(cel::field(#entry, "the map lacks it")))?,
                };
                self.read(Code::fallible(found, Repr::Protobuf(container.element()?)))
            }
            _ => return None,
        };
        Some(call.after(arguments))
    }

    /// The value of a map's key, as an `Option`.
    fn protobuf_entry(&self, map: &Code<'m>, key: &Code<'m>) -> Option<Code<'m>> {
        match (map.protobuf()?.key()?.kind, &key.repr) {
            (Kind::String, _) => self.str(key).map(|key| map.then(quote!(get(#key)), Repr::Value)),
            (Kind::Bool, Repr::Bool)
            | (Kind::Int32 | Kind::Int64, Repr::Int)
            | (Kind::Uint32 | Kind::Uint64, Repr::Uint) => {
                Some(Code::atom(quote!(proto::lookup(#map, #key)), Repr::Value))
            }
            _ => None,
        }
    }

    fn protobuf_contains(&self, container: &Code<'m>, wanted: &Code<'m>) -> Option<Code<'m>> {
        let typed = container.protobuf()?;
        if typed.key().is_some() {
            return Some(self.protobuf_entry(container, wanted)?.then(quote!(is_some()), Repr::Bool));
        }
        let member = self.read(item(quote!(it), typed.element()?));
        let is_alike = matches!(
            (&member.repr, &wanted.repr),
            (Repr::Int, Repr::Int) | (Repr::Uint, Repr::Uint) | (Repr::Str, Repr::Str)
        );
        let operand = wanted.within(Binding::Prefix);
        (is_alike && wanted.is_pure()).then(|| container.then(quote!(iter().any(|it| #member == #operand)), Repr::Bool))
    }
}
