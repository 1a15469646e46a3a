//! Compiles rules on protobuf messages. Field paths are read from the struct, and only the final value is converted.

use keelgen_model::cel::{Expect, Expr, Expression, Field, Kind};
use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Binding, Code, Failure, Repr, parameter};
use super::compiler::Compiler;
use super::condition::Condition;
use super::function::scoped;
use super::message_path::{MessagePath, ty};
use crate::ir::{Form, Module};
use crate::messages::typed::{Holder, Member, Typed};

impl<'m> Compiler<'_, 'm> {
    /// Compiles `expr` if it is a field path in a message.
    pub fn message_part(&self, expr: &Expr) -> Option<Code<'m>> {
        if let Kind::Select(operand, field) = &expr.kind
            && let Some((owner, member)) = self.message_field(operand, field)
            && let option = owner.optional(&member)
            && !owner.is_optional()
            && !matches!(member.holder, Holder::Zero)
            && option.may_be_unreadable()
        {
            let (found, name) = (option.found(), &field.written);
            return Some(Code::fallible(quote!(cel::field(#found, #name)), Repr::Value));
        }
        let path = self.message_path(expr)?;
        Some(match (ty(path.typed).form, path.is_optional()) {
            (Form::Json, true) => path.found().passed_to(quote!(cel::Value::optional), Repr::Value),
            (Form::Json, false) => {
                let (value, kind) = (path.code.borrowed(), path.typed.kind_tokens());
                Code::fallible(quote!(REGISTRY.read(budget, #value, #kind)), Repr::Value)
            }
            _ => self.read(path.code),
        })
    }

    /// Compiles `has(operand.field)` if the operand is a field path in a message.
    pub fn message_has(&self, operand: &Expr, field: &Field) -> Option<Condition<'m>> {
        let (owner, member) = self.message_field(operand, field)?;
        let option = owner.optional(&member);
        if option.may_be_unreadable() {
            return Some(Condition::is_some(&option.found()));
        }
        Some(if owner.is_optional() { Condition::is_some(&option.code) } else { Self::is_set(&owner.code, &member) })
    }

    /// Whether a field of the message `owner` is set.
    pub fn is_set(owner: &Code<'m>, member: &Member<'m>) -> Condition<'m> {
        let binding = match member.holder {
            Holder::Nothing => return Condition::constant_after(owner, true),
            Holder::Option => Binding::Atom,
            _ => Binding::Comparison,
        };
        let tests = member.tests(&owner.tokens);
        Condition::Test(Box::new(tests.map(|test| Code::new(test, Repr::Bool, binding).after([owner]))))
    }

    fn message_path(&self, expr: &Expr) -> Option<MessagePath<'m>> {
        let (operand, field) = match &expr.kind {
            Kind::Variable(name) if self.variables.iter().all(|(inner, _)| inner != name) => {
                return self.messages.iter().find(|(known, _)| known == name).map(|(_, path)| path.clone());
            }
            Kind::Select(operand, field) | Kind::SelectOptional(operand, field) => (operand, field),
            _ => return None,
        };
        let (owner, member) = self.message_field(operand, field)?;
        let (option, slot, name) = (owner.optional(&member), &member.slot, &field.written);
        let code = match member.holder {
            _ if owner.is_optional() || matches!(expr.kind, Kind::SelectOptional(..)) => return Some(option),
            Holder::Zero | Holder::Nothing => owner.code.then(quote!(#slot), Repr::Place(ty(member.typed))),
            _ => {
                let failure = if self.is_present(operand, &field.wire) { Failure::Never } else { Failure::Recoverable };
                let option = option.code;
                Code::tried(quote!(cel::field(#option, #name)), Repr::Ref(ty(member.typed)), failure).after([&option])
            }
        };
        Some(MessagePath { code, typed: member.typed })
    }

    fn message_field(&self, operand: &Expr, field: &Field) -> Option<(MessagePath<'m>, Member<'m>)> {
        // A rule that uses `dyn` may contain a field name that the type checker has not unescaped.
        let is_plain = !(field.wire.contains("__") && field.written == field.wire);
        let owner = self.message_path(operand).filter(|_| is_plain)?;
        owner.typed.member(&field.wire).map(|member| (owner, member))
    }
}

/// Compiles a rule or a `messageExpression`.
pub(crate) fn rule(expression: &Expression, subject: Typed<'_>, optional_old: bool, expect: Expect) -> TokenStream {
    // Messages do not belong to a module, and the shapes of scalars do not need one.
    let module = Module::default();
    let mut compiler = Compiler::new(Some(&module));
    let old = MessagePath::variable(quote!(old), subject, if optional_old { Repr::Option } else { Repr::Ref });
    compiler.messages = vec![("self", MessagePath::variable(quote!(this), subject, Repr::Ref)), ("oldSelf", old)];
    let prelude = (!optional_old).then(|| ("old".to_owned(), quote!(let old = cel::field(old, "oldSelf")?;)));
    scoped(compiler, expression, expect, prelude.into_iter().collect(), &subject.rust())
}

/// Compiles a `defaultExpression`. The function takes the parent message and the root, each only if it is used.
pub(crate) fn default(expression: &Expression, [parent, root]: [Typed<'_>; 2]) -> TokenStream {
    let module = Module::default();
    let mut compiler = Compiler::new(Some(&module));
    let variables = [("self", quote!(this), parent), ("root", quote!(root), root)];
    compiler.messages =
        variables.clone().map(|(name, it, typed)| (name, MessagePath::variable(it, typed, Repr::Ref))).into();
    let body = compiler.value(expression.root()).result();
    let parameters = variables.into_iter().filter(|(name, ..)| expression.uses(name)).map(|(_, name, typed)| {
        let (name, rust_type) = (parameter(name, &body), typed.rust());
        quote!(#name: &#rust_type)
    });
    let (statics, budget) = (compiler.statics(&body), parameter(quote!(budget), &body));
    quote!((#(#parameters,)* #budget: &cel::Budget) -> cel::Result<cel::Value> { #statics #body })
}
