//! Compiles operators and function calls, using native Rust types where possible and `cel::Value` otherwise.

use keelgen_model::cel::{Expr, Function, Kind, Macro, Returns, Type};
use quote::{format_ident, quote};

use super::code::{Code, Repr};
use super::compiler::Compiler;
use super::condition::{Condition, Relation};
use super::constants::whole_number;
use super::convert::{list_item, map_value};

impl<'m> Compiler<'_, 'm> {
    /// Compiles a call that returns a `bool`.
    pub fn test(&mut self, function: &Function, written: &[Expr]) -> Condition<'m> {
        if let (["operators", "not"], [operand]) = (function.path, written) {
            return self.condition(operand).negated();
        }
        let relation = relation(function);
        if let (Some(relation), [left, right]) = (relation, written) {
            if relation.is_equality() && left.ty == Type::Bool && right.ty == Type::Bool {
                return self.same_truth(left, right).negated_if(relation == Relation::Unequal);
            }
            if let Some(test) = self.emptiness(relation, left, right) {
                return test;
            }
        }
        let arguments = self.arguments(written);
        if let Some(test) = self.protovalidate_call(function, &arguments) {
            return Condition::test(test);
        }
        let native = match (function.path, relation, &arguments[..], written) {
            (_, Some(relation), [left, right], _) => self.compare(relation, written, left, right),
            (["operators", "is_in"], _, [item, container], [_, written]) => self.is_in(item, written, container),
            (["optionals", "has_value"], _, [optional @ Code { repr: Repr::Option(_), .. }], _) => {
                Some(Condition::is_some(optional))
            }
            (["strings" | "regex", name], _, [text, argument], [_, written]) => {
                self.text_test(name, text, argument, written).map(Condition::test)
            }
            _ => None,
        };
        native.unwrap_or_else(|| Condition::test(self.generic_call(function, arguments)))
    }

    /// Compiles a call that does not return a `bool`.
    pub fn call(&mut self, function: &Function, written: &[Expr]) -> Code<'m> {
        if let (["operators", "size"], [Expr { kind: Kind::Loop(each), .. }]) = (function.path, written)
            && each.kind == Macro::Filter
        {
            return self.count(each);
        }
        let arguments = self.arguments(written);
        if let Some(call) = self.protovalidate_call(function, &arguments) {
            return call;
        }
        let is_int = |code: &Code| matches!(code.repr, Repr::Int);
        let native = match (function.path, &arguments[..]) {
            (["operators", "size"], [operand]) => self.size(operand),
            (["operators", name], _) if arguments.iter().all(is_int) => {
                let name = format_ident!("{name}");
                Some(Code::fallible(quote!(cel::#name(#(#arguments),*)), Repr::Int))
            }
            (["operators", "add"], [left, right]) => self.text(left).zip(self.text(right)).map(|(left, right)| {
                let (left, right) = (left.borrowed(), right.borrowed());
                Code::charged(quote!(cel::concat(budget, #left, #right)), Repr::String).after(&arguments)
            }),
            (["access", "index"], [owner, key]) => self.index(owner, key),
            (["access", "index_optional"], [owner, key]) => self.index_optional(owner, key),
            (["optionals", "value"], [optional @ Code { repr: Repr::Option(ty), .. }]) => {
                Some(self.read(Code::fallible(quote!(cel::optionals::unwrap(#optional)), Repr::Ref(ty.clone()))))
            }
            (["convert", "to_dyn"], [operand]) => Some(operand.clone()),
            _ => None,
        };
        native.unwrap_or_else(|| self.generic_call(function, arguments))
    }

    fn arguments(&mut self, written: &[Expr]) -> Vec<Code<'m>> {
        let argument = |expr: &Expr| match &expr.kind {
            Kind::Pattern(pattern) => {
                let source = pattern.source();
                let name = self.patterns.name_of(quote!(check::Pattern::new(#source)));
                Code::atom(quote!(&#name), Repr::ValueRef)
            }
            _ => self.expr(expr),
        };
        written.iter().map(argument).collect()
    }

    fn generic_call(&self, function: &Function, arguments: Vec<Code<'m>>) -> Code<'m> {
        let [module, name] = function.path.map(|part| format_ident!("{part}"));
        let budget = function.takes_budget.then(|| quote!(budget,));
        let arguments = arguments.into_iter().map(|argument| self.any_value(argument).borrowed());
        let repr = match function.returns {
            Returns::Bool => Repr::Bool,
            Returns::Int => Repr::Int,
            Returns::Double => Repr::Double,
            Returns::String => Repr::String,
            Returns::Value => Repr::Value,
        };
        Code::fallible(quote!(cel::#module::#name(#budget #(#arguments),*)), repr)
    }

    fn text_test(&self, name: &str, text: &Code<'m>, argument: &Code<'m>, written: &Expr) -> Option<Code<'m>> {
        let text = self.text(text)?;
        let (function, operand) = match name {
            "matches_compiled" => (format_ident!("matches"), argument.clone()),
            "contains" | "starts_with" | "ends_with" => (format_ident!("{name}"), self.text(argument)?.borrowed()),
            _ => return None,
        };
        if name.ends_with("_with") && written.constant().is_some() {
            return Some(text.then(quote!(#function(#operand)), Repr::Bool));
        }
        let text = text.borrowed();
        Some(Code::charged(quote!(cel::#function(budget, #text, #operand)), Repr::Bool).after([&text, &operand]))
    }

    fn is_collection(code: &Code<'m>) -> bool {
        matches!(code.repr, Repr::Vec(_) | Repr::Bytes)
            || code.protobuf().is_some_and(|typed| typed.element().is_some())
            || code.ty().is_some_and(|ty| list_item(ty).or(map_value(ty)).is_some())
    }

    fn size(&self, operand: &Code<'m>) -> Option<Code<'m>> {
        if Self::is_collection(operand) {
            return Some(operand.then(quote!(len()), Repr::Int).passed_to(quote!(cel::size), Repr::Int));
        }
        let text = self.text(operand)?.borrowed();
        Some(Code::charged(quote!(cel::length(budget, #text)), Repr::Int).after([operand]))
    }

    /// Compiles `size(path) > 0` and similar comparisons to `is_empty`.
    fn emptiness(&mut self, relation: Relation, left: &Expr, right: &Expr) -> Option<Condition<'m>> {
        let wants_empty = match (relation, whole_number(right)?) {
            (Relation::Equal | Relation::AtMost, 0) | (Relation::Less, 1) => true,
            (Relation::Unequal | Relation::Greater, 0) | (Relation::AtLeast, 1) => false,
            _ => return None,
        };
        let Kind::Call(Function { path: ["operators", "size"], .. }, arguments) = &left.kind else { return None };
        let operand = self.expr(arguments.first().filter(|operand| is_path(operand))?);
        let sized = if Self::is_collection(&operand) { operand } else { self.text(&operand)? };
        Some(Condition::test(sized.then(quote!(is_empty()), Repr::Bool)).negated_if(!wants_empty))
    }

    /// Compiles `left == right` for two `bool`s, either of which may be a null list item at run time.
    fn same_truth(&mut self, left: &Expr, right: &Expr) -> Condition<'m> {
        let mut side = |expr: &Expr| match self.is_test(expr) {
            true => Ok(self.condition(expr)),
            false => match self.expr(expr) {
                code @ Code { repr: Repr::Bool, .. } => Ok(Condition::test(code)),
                other => Err(Box::new(other)),
            },
        };
        match [side(left), side(right)] {
            [Ok(Condition::Constant(value)), Ok(other)] | [Ok(other), Ok(Condition::Constant(value))] => {
                other.negated_if(!value)
            }
            [Ok(left), Ok(right)] => {
                let differ = left.is_negation() != right.is_negation();
                let operands = [left, right].map(|side| side.clone().negated_if(side.is_negation()).code());
                Condition::Comparison(Relation::Equal, Box::new(operands)).negated_if(differ)
            }
            sides => {
                let [left, right] =
                    sides.map(|side| self.any_value(side.map_or_else(|code| *code, |test| test.code())).borrowed());
                Condition::test(Code::fallible(quote!(cel::operators::equals(budget, #left, #right)), Repr::Bool))
            }
        }
    }
}

/// Whether the expression is a variable or a field path, and so is cheap to compile a second time.
fn is_path(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Select(operand, _) => is_path(operand),
        kind => matches!(kind, Kind::Variable(_)),
    }
}

fn relation(function: &Function) -> Option<Relation> {
    let ["operators", name] = function.path else { return None };
    Some(match name {
        "equals" => Relation::Equal,
        "not_equals" => Relation::Unequal,
        "less" => Relation::Less,
        "less_or_equal" => Relation::AtMost,
        "greater" => Relation::Greater,
        "greater_or_equal" => Relation::AtLeast,
        _ => return None,
    })
}
