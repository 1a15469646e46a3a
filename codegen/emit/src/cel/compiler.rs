//! The compiler's state, and its traversal of an expression.

use keelgen_model::cel::{Expr, Field, Kind, Type};
use keelgen_support::cel::Value;
use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Code, Failure, Repr};
use super::condition::{Condition, Logic, if_else};
use super::constants;
use super::message_path::MessagePath;
use super::statics::Statics;
use crate::ir::Module;

/// A variable and the fields below it, such as `self.tls.mode`.
type Path = Vec<String>;

/// The end of a path in `present` that says that the `double` before it is not NaN. No field has this name.
const NOT_NAN: &str = "!isNan()";

pub(super) struct Compiler<'a, 'm> {
    /// None if all variables are `cel::Value`s.
    pub module: Option<&'a Module<'m>>,
    /// The CEL variables in scope and the Rust code for each, innermost last.
    pub variables: Vec<(String, Code<'m>)>,
    /// The variables that are protobuf values. An entry of `variables` with the same name shadows them.
    pub messages: Vec<(&'static str, MessagePath<'m>)>,
    /// The fields that a `has` test has proved present, so that reading them can't fail.
    pub present: Vec<Path>,
    /// The number of loops that enclose the current expression.
    pub loops: usize,
    /// Whether the expression is a protovalidate rule, for which the API server's costs do not matter.
    pub is_protovalidate: bool,
    pub patterns: Statics,
    pub shapes: Statics,
}

impl<'a, 'm> Compiler<'a, 'm> {
    pub fn new(module: Option<&'a Module<'m>>) -> Self {
        Self {
            module,
            variables: Vec::new(),
            messages: Vec::new(),
            present: Vec::new(),
            loops: 0,
            is_protovalidate: false,
            patterns: Statics::new("PATTERN", quote!(check::Pattern)),
            shapes: Statics::new("SHAPE", quote!(shape::Shape)),
        }
    }

    pub fn declare(&mut self, name: &str, code: Code<'m>) {
        self.variables.push((name.to_owned(), code));
    }

    /// The `static`s that `body` needs.
    pub fn statics(&self, body: &TokenStream) -> TokenStream {
        [&self.patterns, &self.shapes].into_iter().map(|statics| statics.used_by(body)).collect()
    }

    pub fn expr(&mut self, expr: &Expr) -> Code<'m> {
        if let Some(part) = self.message_part(expr) {
            return part;
        }
        match &expr.kind {
            Kind::Constant(value) => constants::constant(value),
            Kind::Pattern(pattern) => constants::constant(&pattern.source().into()),
            Kind::Variable(name) => self.variable(name),
            Kind::Select(operand, Field { wire, unset: Some(unset), .. }) => self.message_select(operand, wire, unset),
            Kind::Select(operand, field) => self.select(operand, field),
            Kind::SelectOptional(operand, field) => self.select_optional(operand, field),
            Kind::Has(..) | Kind::And(..) | Kind::Or(..) => self.condition(expr).code(),
            Kind::Conditional(..) | Kind::Call(..) if self.is_test(expr) => self.condition(expr).code(),
            Kind::Conditional(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            Kind::OrOptional(optional, other) => self.or_optional(optional, other),
            Kind::OrValue(optional, other) => self.or_value(optional, other),
            Kind::AndThen(optional, name, body) => self.and_then(optional, name, body),
            Kind::Call(function, arguments) => self.call(function, arguments),
            Kind::List(elements) => self.list(elements),
            Kind::Map(entries) => self.map(entries),
            Kind::Loop(each) => self.each(each),
        }
    }

    /// Whether the expression always yields a `bool` unless it fails. A `bool` field does not, as it may be null.
    pub fn is_test(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Has(..) | Kind::And(..) | Kind::Or(..) | Kind::Constant(Value::Bool(_)) => true,
            Kind::Call(function, _) => function.returns == keelgen_model::cel::Returns::Bool,
            Kind::Conditional(_, then, otherwise) => self.is_test(then) && self.is_test(otherwise),
            Kind::Loop(_) => expr.ty == Type::Bool,
            _ => false,
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Condition<'m> {
        match &expr.kind {
            Kind::Constant(Value::Bool(value)) => Condition::Constant(*value),
            Kind::Has(operand, field) if field.unset.is_some() => self.message_field_is_set(operand, field),
            Kind::Has(operand, field) => self.message_has(operand, field).unwrap_or_else(|| self.has(operand, field)),
            Kind::And(left, right) => self.logic(Logic::And, left, right),
            Kind::Or(left, right) => self.logic(Logic::Or, left, right),
            Kind::Conditional(condition, then, otherwise) => {
                let then = self.assuming(condition, true, |this| this.condition(then));
                let otherwise = self.assuming(condition, false, |this| this.condition(otherwise));
                Condition::choose(self.condition(condition), then, otherwise)
            }
            Kind::Call(function, arguments) if self.is_test(expr) => self.test(function, arguments),
            _ => {
                let code = self.expr(expr);
                Condition::test(match code.repr {
                    Repr::Bool => code,
                    _ => self.any_value(code).then_try(quote!(to_bool()), Repr::Bool),
                })
            }
        }
    }

    /// Compiles an expression to an owned `cel::Value`.
    pub fn value(&mut self, expr: &Expr) -> Code<'m> {
        let code = self.expr(expr);
        self.owned_value(code)
    }

    /// Compiles an expression to a `String`.
    pub fn message(&mut self, expr: &Expr) -> Code<'m> {
        let code = self.expr(expr);
        self.owned_text(&code).unwrap_or_else(|| self.any_value(code).then_try(quote!(to_text()), Repr::String))
    }

    pub fn variable(&self, name: &str) -> Code<'m> {
        let found = self.variables.iter().rfind(|(known, _)| known == name);
        found.map_or_else(|| constants::constant(&Value::Null), |(_, code)| self.read(code.clone()))
    }

    fn logic(&mut self, logic: Logic, left: &Expr, right: &Expr) -> Condition<'m> {
        let first = self.condition(left);
        // The right operand also runs if the left one fails, so it can't rely on the left one's `has` tests.
        let second = match first.failure() {
            Failure::Recoverable => self.condition(right),
            _ => self.assuming(left, !logic.decisive(), |this| this.condition(right)),
        };
        Condition::join(logic, first, second)
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Code<'m> {
        let then = self.assuming(condition, true, |this| this.expr(then));
        let otherwise = self.assuming(condition, false, |this| this.expr(otherwise));
        let (then, otherwise) = match (&then.repr, &otherwise.repr) {
            (Repr::Bool, Repr::Bool) | (Repr::Int, Repr::Int) | (Repr::Double, Repr::Double) => (then, otherwise),
            _ => (self.lasting_text(&then).zip(self.lasting_text(&otherwise)))
                .or_else(|| self.owned_text(&then).zip(self.owned_text(&otherwise)))
                .unwrap_or_else(|| (self.owned_value(then), self.owned_value(otherwise))),
        };
        match self.condition(condition) {
            Condition::Constant(true) => then,
            Condition::Constant(false) => otherwise,
            condition => if_else(&condition.code(), &then, &otherwise),
        }
    }

    /// Compiles an expression that runs only if `condition` had this outcome.
    pub fn assuming<T>(&mut self, condition: &Expr, outcome: bool, compile: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.present.len();
        self.learn(condition, outcome);
        let compiled = compile(self);
        self.present.truncate(known);
        compiled
    }

    fn learn(&mut self, condition: &Expr, outcome: bool) {
        match (&condition.kind, outcome) {
            (Kind::Has(operand, field), true) => self.present.extend(path_to(operand, &field.wire)),
            (Kind::And(left, right), true) | (Kind::Or(left, right), false) => {
                self.learn(left, outcome);
                self.learn(right, outcome);
            }
            (Kind::Call(function, operands), false) if function.path == ["protovalidate", "is_nan"] => {
                self.present.extend(operands.iter().filter_map(|operand| path_to(operand, NOT_NAN)));
            }
            (Kind::Call(function, operands), _) if function.path == ["operators", "not"] => {
                for operand in operands {
                    self.learn(operand, !outcome);
                }
            }
            _ => {}
        }
    }

    /// Whether a `double` is known not to be NaN, so that comparing it can't fail.
    pub fn is_ordered(&self, number: &Expr) -> bool {
        match number.constant() {
            Some(constant) => matches!(constant, Value::Double(it) if !it.is_nan()),
            None => self.is_present(number, NOT_NAN),
        }
    }

    pub fn is_present(&self, operand: &Expr, field: &str) -> bool {
        path_to(operand, field).is_some_and(|path| self.present.iter().any(|known| known.starts_with(&path)))
    }
}

fn path_to(operand: &Expr, field: &str) -> Option<Path> {
    let mut path = match &operand.kind {
        Kind::Variable(name) => vec![name.clone()],
        Kind::Select(outer, field) => path_to(outer, &field.wire)?,
        _ => return None,
    };
    path.push(field.to_owned());
    Some(path)
}
