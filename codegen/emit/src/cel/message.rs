//! Rules on protobuf messages. A path of fields is read from the struct, and only what it ends in may be converted.

use keelgen_model::NodeRef;
use keelgen_model::cel::{Expect, Expr, Expression, Field, Kind};
use keelgen_support::proto::{self, Count};
use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Binding, Code, Failure, Repr, mentions};
use super::compiler::Compiler;
use super::condition::Condition;
use crate::ir::{Form, Module, Ty};
use crate::proto::typed::{Holder, Member, Typed};

/// A variable, or a field at some depth below one.
#[derive(Clone)]
pub(super) struct Path<'m> {
    /// A place, a reference, or an `Option` of a reference.
    code: Code<'m>,
    typed: Typed<'m>,
}

impl<'m> Path<'m> {
    fn variable(name: TokenStream, typed: Typed<'m>, repr: fn(Ty<'m>) -> Repr<'m>) -> Self {
        Self { code: Code::atom(name, repr(ty(typed))), typed }
    }

    fn is_optional(&self) -> bool {
        matches!(self.code.repr, Repr::Option(_))
    }

    /// `self.?member`.
    fn optional(&self, member: &Member<'m>) -> Self {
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

    /// Whether CEL can't see some of its values, or takes one for absent, so that even `has` must look at it.
    fn may_be_unreadable(&self) -> bool {
        self.typed.count == Count::Plain && !self.typed.has_plain_values() && self.typed.message().is_none()
    }

    /// An `Option<cel::Value>`.
    fn found(&self) -> Code<'m> {
        let (option, kind) = (&self.code, self.typed.kind_tokens());
        Code::tried(quote!(REGISTRY.find(budget, #option, #kind)), Repr::Value, Failure::Recoverable)
    }
}

/// The type as the rest of the compiler knows it. To that, whatever has to be converted is `Json`.
fn ty(typed: Typed<'_>) -> Ty<'static> {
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

impl<'m> Compiler<'_, 'm> {
    /// The value of a part that is such a path.
    pub fn message_part(&self, expr: &Expr) -> Option<Code<'m>> {
        if let Kind::Select(operand, field) = &expr.kind
            && let Some((owner, member)) = self.message_field(operand, field)
            && let option = owner.optional(&member)
            && !owner.is_optional()
            && !matches!(member.holder, Holder::Zero)
            && option.may_be_unreadable()
        {
            let (found, name) = (option.found(), &field.written);
            return Some(Code::tried(quote!(cel::field(#found, #name)), Repr::Value, Failure::Recoverable));
        }
        let path = self.message_path(expr)?;
        Some(match (ty(path.typed).form, path.is_optional()) {
            (Form::Json, true) => path.found().passed_to(quote!(cel::Value::optional), Repr::Value),
            (Form::Json, false) => {
                let (value, kind) = (path.code.borrowed(), path.typed.kind_tokens());
                Code::tried(quote!(REGISTRY.read(budget, #value, #kind)), Repr::Value, Failure::Recoverable)
            }
            _ => self.read(path.code),
        })
    }

    /// `has(operand.field)`, if the operand is such a path.
    pub fn message_has(&self, operand: &Expr, field: &Field) -> Option<Condition<'m>> {
        let (owner, member) = self.message_field(operand, field)?;
        let option = owner.optional(&member);
        Some(match member.holder {
            _ if option.may_be_unreadable() => Condition::is_some(&option.found()),
            _ if owner.is_optional() => Condition::is_some(&option.code),
            Holder::Nothing => Condition::constant_after(&owner.code, true),
            _ => Condition::Test(Box::new(member.tests(&owner.code.tokens).map(|test| {
                let binding = if matches!(member.holder, Holder::Option) { Binding::Atom } else { Binding::Comparison };
                Code::new(test, Repr::Bool, binding).after([&owner.code])
            }))),
        })
    }

    fn message_path(&self, expr: &Expr) -> Option<Path<'m>> {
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
        Some(Path { code, typed: member.typed })
    }

    fn message_field(&self, operand: &Expr, field: &Field) -> Option<(Path<'m>, Member<'m>)> {
        // Through `dyn`, a rule may spell a name that the checker has not unescaped.
        let is_plain = !(field.wire.contains("__") && field.written == field.wire);
        let owner = self.message_path(operand).filter(|_| is_plain)?;
        owner.typed.member(&field.wire).map(|member| (owner, member))
    }
}

/// Messages are no types of a module, and the shapes of scalars need none.
fn no_module() -> Module<'static> {
    Module { path: Vec::new(), subject: String::new(), apis: Vec::new(), types: Vec::new(), aliases: Vec::new() }
}

/// The function of a rule or of a `messageExpression`.
pub(crate) fn rule(expression: &Expression, subject: Typed<'_>, optional_old: bool, expect: Expect) -> TokenStream {
    let module = no_module();
    let mut compiler = Compiler::new(Some(&module));
    let old = Path::variable(quote!(old), subject, if optional_old { Repr::Option } else { Repr::Ref });
    compiler.messages = vec![("self", Path::variable(quote!(this), subject, Repr::Ref)), ("oldSelf", old)];
    let prelude = (!optional_old).then(|| ("old".to_owned(), quote!(let old = cel::field(old, "oldSelf")?;)));
    super::scoped(compiler, expression, expect, prelude.into_iter().collect(), &subject.rust())
}

/// The function of a computed default. It takes those of the message that lacks the field and of the root that it uses.
pub(crate) fn default(expression: &Expression, [parent, root]: [Typed<'_>; 2]) -> TokenStream {
    let module = no_module();
    let mut compiler = Compiler::new(Some(&module));
    let variables = [("self", quote!(this), parent), ("root", quote!(root), root)];
    compiler.messages = variables.clone().map(|(name, it, typed)| (name, Path::variable(it, typed, Repr::Ref))).into();
    let body = compiler.value(expression.root()).result();
    let used = |name: TokenStream| if mentions(&body, &name.to_string()) { name } else { quote!(_) };
    let parameters = variables.into_iter().filter(|(name, ..)| expression.uses(name)).map(|(_, name, typed)| {
        let (name, rust_type) = (used(name), typed.rust());
        quote!(#name: &#rust_type)
    });
    let (statics, budget) = (compiler.statics(&body), used(quote!(budget)));
    quote!((#(#parameters,)* #budget: &cel::Budget) -> cel::Result<cel::Value> { #statics #body })
}
