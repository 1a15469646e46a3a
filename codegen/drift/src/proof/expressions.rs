//! Evaluates CEL on a [`Document`]. What this does not understand becomes an unknown of its own, which may also fail.

use std::borrow::Cow;
use std::cmp::Ordering;

use keelgen_model::cel::{Argument, Expr, Function, Kind, Loop, Macro, Type};
use keelgen_support::cel::{self, Budget, access};
use keelgen_support::structure::JsonType;

use super::document::{Document, MAX_EXACT, Part, Universal};
use super::terms::{Scope, Side, Term, comparison, typed_format};
use crate::schema::limits::Measure;

/// The unknown that is set if there is a stored object.
pub(super) const IS_UPDATE: &str = "the request is an update";
/// How many times the body of a loop is evaluated for a supposed element, in one case.
const MAX_INSTANCES: usize = 64;

#[derive(Clone)]
enum Outcome<'a> {
    Known(cel::Value),
    Unknown(Term<'a>),
    Optional(Option<Box<Outcome<'a>>>),
}

/// `None` stands for an error in the evaluation.
type Evaluated<'a> = Option<Outcome<'a>>;

fn flag<'a>(value: bool) -> Outcome<'a> {
    Outcome::Known(value.into())
}

impl<'a> Document<'_, 'a> {
    /// The result of a condition, or `None` if its evaluation fails.
    pub fn truth(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Option<bool> {
        match self.value(expr, scope)? {
            Outcome::Known(value) => value.to_bool().ok(),
            Outcome::Unknown(term) if expr.ty == Type::Bool => Some(self.case.flag(format!("{} holds", term.name))),
            Outcome::Unknown(term) => self.true_false_or_error(format!("{} as a condition", term.name)),
            Outcome::Optional(_) => None,
        }
    }

    /// Applies what holds for every element of a list or a map to the elements that this case supposes.
    pub fn apply_universals(&mut self) {
        let mut done = Vec::new();
        while done.len() < MAX_INSTANCES && !self.is_impossible {
            let mut pairs =
                (0..self.universals.len()).flat_map(|one| (0..self.elements.len()).map(move |it| (one, it)));
            let is_due = |pair: &(usize, usize)| {
                self.universals[pair.0].range.name == self.elements[pair.1].0 && !done.contains(pair)
            };
            let Some(pair) = pairs.find(is_due) else { return };
            done.push(pair);
            let Universal { each, range, scope, result } = self.universals[pair.0].clone();
            let scope = scope.in_loop(each, &range, &self.elements[pair.1].1);
            self.is_impossible |= self.truth(&each.body, &scope) != Some(result);
        }
    }

    fn true_false_or_error(&mut self, name: String) -> Option<bool> {
        [Some(true), Some(false), None][self.case.choose(name, 3)]
    }

    fn value(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Evaluated<'a> {
        match &expr.kind {
            Kind::Constant(value) => Some(Outcome::Known(value.clone())),
            Kind::Variable(name) => self.variable(name, expr, scope),
            Kind::Select(of, field) | Kind::SelectOptional(of, field) | Kind::Has(of, field) => {
                let (is_optional, inner) = match &of.ty {
                    Type::Optional(inner) => (true, &**inner),
                    plain => (matches!(expr.kind, Kind::SelectOptional(..)), plain),
                };
                if *inner == Type::Dyn || field.written != field.wire && matches!(of.ty, Type::Optional(_)) {
                    return self.opaque(expr, scope);
                }
                let mut object = Some(self.value(of, scope)?);
                if matches!(of.ty, Type::Optional(_)) {
                    object = self.optional(object?);
                }
                let found = match object {
                    Some(object) => self.lookup(object, inner, [&field.written, &field.wire], scope.side)?,
                    None => None,
                };
                match expr.kind {
                    Kind::Has(..) => Some(flag(found.is_some())),
                    _ if is_optional => Some(Outcome::Optional(found.map(Box::new))),
                    _ => found,
                }
            }
            Kind::And(left, right) | Kind::Or(left, right) => {
                let decisive = matches!(expr.kind, Kind::Or(..));
                self.first_with(decisive, [(&**left, scope.clone()), (&**right, scope.clone())]).map(flag)
            }
            Kind::Conditional(condition, then, otherwise) => {
                let taken = if self.truth(condition, scope)? { then } else { otherwise };
                self.value(taken, scope)
            }
            Kind::OrValue(optional, other) => {
                let optional = self.value(optional, scope)?;
                self.optional(optional).or_else(|| self.value(other, scope))
            }
            Kind::AndThen(optional, ..) => {
                let optional = self.value(optional, scope)?;
                if self.optional(optional).is_some() { self.opaque(expr, scope) } else { Some(Outcome::Optional(None)) }
            }
            // As in `[has(self.a), has(self.b)].exists_one(x, x)`.
            Kind::List(items) if items.iter().all(|item| !item.optional && item.value.ty == Type::Bool) => {
                let truths = items.iter().map(|item| self.truth(&item.value, scope).map(cel::Value::from));
                Some(Outcome::Known(cel::Value::list(truths.collect::<Option<Vec<_>>>()?)))
            }
            Kind::Call(function, arguments) => self.call(expr, function, arguments, scope),
            Kind::Loop(each) if matches!(each.range.ty, Type::List(_) | Type::Map(..)) => self.each(expr, each, scope),
            _ => self.opaque(expr, scope),
        }
    }

    /// Evaluates `||` if `decisive` is true, and `&&` if it is false. A decisive operand hides an error in another.
    fn first_with(
        &mut self,
        decisive: bool,
        operands: impl IntoIterator<Item = (&'a Expr, Scope<'a>)>,
    ) -> Option<bool> {
        let mut result = Some(!decisive);
        for (operand, scope) in operands {
            match self.truth(operand, &scope) {
                Some(truth) if truth == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    fn opaque(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Evaluated<'a> {
        let term = self.shared.names.term(expr, scope);
        let name = self.shared.names.whole(expr, scope, false);
        let fails = self.case.flag(format!("{name} as {} fails", expr.ty));
        // An optional has a name of its own, because the plain name stands for the value in it.
        let term = if matches!(expr.ty, Type::Optional(_)) { Term::of(name, None) } else { term };
        if fails { None } else { self.read(term, scope.side) }
    }

    fn variable(&mut self, name: &str, expr: &Expr, scope: &Scope<'a>) -> Evaluated<'a> {
        let term = scope.variable(name);
        if term.name != "oldSelf" || !matches!(expr.ty, Type::Optional(_)) {
            return self.read(term, scope.side);
        }
        let old = if self.case.flag(IS_UPDATE.to_owned()) { Some(self.read(term, scope.side)?) } else { None };
        Some(Outcome::Optional(old.filter(|it| !matches!(it, Outcome::Known(cel::Value::Null))).map(Box::new)))
    }

    fn read(&mut self, term: Term<'a>, side: Side) -> Evaluated<'a> {
        match term.known {
            Some(value) => Some(Outcome::Known(value)),
            None => {
                let part = self.part(term, side);
                self.convert(part, side)
            }
        }
    }

    fn convert(&mut self, part: Part<'a>, side: Side) -> Evaluated<'a> {
        match part {
            Part::Json(json, node) => cel::Value::of(&json, node).read().ok().cloned().map(Outcome::Known),
            Part::Open(term) => {
                // A string may pass the check of its format, and still fail to convert.
                let node = term.at.as_ref().map(|at| if side == Side::Old { at.old.node } else { at.new.node });
                let format = node.and_then(typed_format);
                let fails = format.is_some_and(|format| self.case.flag(format!("{} is no {format:?}", term.name)));
                (!fails).then_some(Outcome::Unknown(term))
            }
        }
    }

    fn optional(&mut self, outcome: Outcome<'a>) -> Option<Outcome<'a>> {
        match outcome {
            Outcome::Optional(inner) => inner.map(|inner| *inner),
            Outcome::Known(value) => value.to_option().ok().flatten().map(Outcome::Known),
            Outcome::Unknown(Term { name, .. }) => {
                self.case.flag(format!("{name} has a value")).then(|| Outcome::Unknown(Term::of(name + "!", None)))
            }
        }
    }

    /// Looks up a field by its names in the rule and in the document. The inner `None` means that it is absent.
    fn lookup(
        &mut self,
        object: Outcome<'a>,
        ty: &Type,
        [written, wire]: [&str; 2],
        side: Side,
    ) -> Option<Evaluated<'a>> {
        match object {
            Outcome::Known(object) => {
                Some(access::select_optional(&object, written).and_then(|it| it.to_option()).ok()?.map(Outcome::Known))
            }
            Outcome::Unknown(object) => match self.member(&object, wire, side) {
                Some(Part::Json(serde_json::Value::Null, _)) if !matches!(ty, Type::Map(..)) => Some(None),
                Some(part) => self.convert(part, side).map(Some),
                None => Some(None),
            },
            Outcome::Optional(_) => None,
        }
    }

    fn call(&mut self, expr: &'a Expr, function: &Function, arguments: &'a [Expr], scope: &Scope<'a>) -> Evaluated<'a> {
        match (function.path, arguments) {
            (["operators", "not"], [operand]) => return self.truth(operand, scope).map(|truth| flag(!truth)),
            (["optionals", name @ ("has_value" | "value")], [operand]) if operand.ty != Type::Dyn => {
                let optional = self.value(operand, scope)?;
                let inner = self.optional(optional);
                return if name == "value" { inner } else { Some(flag(inner.is_some())) };
            }
            _ => {}
        }
        let mut values = Vec::new();
        for argument in arguments {
            values.push(match &argument.kind {
                Kind::Pattern(pattern) => Outcome::Known(pattern.source().into()),
                _ => self.value(argument, scope)?,
            });
        }
        let known = arguments.iter().zip(&values).map(|pair| match pair {
            (Expr { kind: Kind::Pattern(pattern), .. }, _) => Some(Argument::Pattern(pattern)),
            (_, Outcome::Known(value)) => Some(Argument::Value(Cow::Borrowed(value))),
            _ => None,
        });
        if let Some(known) = known.collect::<Option<Vec<_>>>() {
            return (function.call)(&Budget::new(), &known).ok().map(Outcome::Known);
        }
        match self.understood_call(expr, function.path, arguments, &values, scope) {
            Some(evaluated) => evaluated,
            None => self.opaque(expr, scope),
        }
    }

    /// Evaluates a call with an unknown argument, or returns `None` if nothing is known about its result.
    fn understood_call(
        &mut self,
        expr: &'a Expr,
        path: [&str; 2],
        arguments: &'a [Expr],
        values: &[Outcome<'a>],
        scope: &Scope<'a>,
    ) -> Option<Evaluated<'a>> {
        use Outcome::{Known, Unknown};
        let (names, side) = (&self.shared.names, scope.side);
        let types: Vec<_> = arguments.iter().map(|argument| &argument.ty).collect();
        let has_null = values.iter().any(|value| matches!(value, Known(cel::Value::Null)));
        if let Some(holds) = comparison(path) {
            let is_equality = matches!(path[1], "equals" | "not_equals");
            if let Some(order) = self.order(&types, values, is_equality, side) {
                return Some(Some(flag(holds(order))));
            } else if !is_equality {
                return None;
            }
            // `!=` is true where `==` fails.
            let operands = Vec::from_iter(arguments.iter().map(|it| names.whole(it, scope, true)));
            let is_equal = self.true_false_or_error(format!("equal({})", operands.join(", ")));
            return Some(if path[1] == "equals" { is_equal.map(flag) } else { Some(flag(is_equal != Some(true))) });
        }
        Some(Some(match (path, &types[..], values) {
            (["operators", "size"], [ty @ (Type::String | Type::List(_) | Type::Map(..))], [Unknown(of)]) => {
                let name = names.size(of, side);
                let measure = match ty {
                    Type::String => Measure::Length,
                    Type::List(_) => Measure::Items,
                    _ => Measure::Properties,
                };
                self.limit(&name, of, measure);
                Unknown(Term::of(name, None))
            }
            (["operators", "is_in"], [Type::String, _], [Unknown(text), Known(cel::Value::List(list))]) => {
                let texts = list.items().iter().map(cel::Value::as_str).collect::<Option<Vec<_>>>()?;
                flag(texts.into_iter().any(|member| self.is_text(text, member)))
            }
            (["operators", "is_in"], [_, Type::Map(..)], [Known(cel::Value::String(key)), Unknown(map)]) => {
                return Some(
                    self.lookup(Unknown(map.clone()), types[1], [key, key], side).map(|it| flag(it.is_some())),
                );
            }
            (["access", "index"], [Type::Map(..), _], [Unknown(map), Known(cel::Value::String(key))]) => {
                return Some(self.lookup(Unknown(map.clone()), types[0], [key, key], side).flatten());
            }
            (["regex", "matches_compiled"], [Type::String, _], [Unknown(text), _]) => {
                let Kind::Pattern(pattern) = &arguments[1].kind else { return None };
                flag(self.is_match(text, pattern.in_regex_syntax()?))
            }
            (["strings", test @ ("contains" | "starts_with" | "ends_with")], [Type::String, Type::String], _)
                if !has_null =>
            {
                let [Unknown(text), Known(cel::Value::String(part))] = values else {
                    return Some(Some(Unknown(names.term(expr, scope))));
                };
                let [start, end] = [("starts_with", r"\A"), ("ends_with", r"\z")]
                    .map(|(anchored, anchor)| if test == anchored { anchor } else { "" });
                flag(self.is_match(text, format!("{start}{}{end}", regex_syntax::escape(part))))
            }
            _ => return None,
        }))
    }

    /// The order of two operands whose comparison can't fail. For equality alone, any other order stands for "unequal".
    fn order(&mut self, types: &[&Type], values: &[Outcome<'a>], is_equality: bool, side: Side) -> Option<Ordering> {
        use Outcome::{Known, Unknown};
        let names = &self.shared.names;
        // A computed double may be NaN, which has no order.
        let is_ordered = |term: &Term<'_>, ty: &Type| match ty {
            Type::Double => term.at.is_some(),
            _ => matches!(ty, Type::Int | Type::String | Type::Bytes | Type::Duration | Type::Timestamp),
        };
        match (values, types) {
            ([constant @ Known(_), term @ Unknown(_)], &[one, other]) => {
                self.order(&[other, one], &[term.clone(), constant.clone()], is_equality, side).map(Ordering::reverse)
            }
            ([Unknown(term), Known(cel::Value::String(text))], [Type::String, _]) if is_equality => {
                Some(if self.is_text(term, text) { Ordering::Equal } else { Ordering::Less })
            }
            ([Unknown(term), Known(constant)], [ty, _]) if is_ordered(term, ty) => {
                let number = match (ty, constant) {
                    (Type::Int | Type::Double, cel::Value::Int(number)) => *number as f64,
                    (Type::Int | Type::Double, cel::Value::Double(number)) => *number,
                    // In nanoseconds, 46 days would be the longest exact duration.
                    (Type::Duration, cel::Value::Duration(nanoseconds)) if nanoseconds % 1_000_000 == 0 => {
                        (nanoseconds / 1_000_000) as f64
                    }
                    _ => return None,
                };
                let name = names.marked(term, side, true);
                if term.at.as_ref().is_some_and(|at| at.old.node.json_type != JsonType::String) {
                    self.limit(&name, term, Measure::Number);
                }
                (number.abs() < MAX_EXACT).then(|| self.case.compare(&name, number))
            }
            ([Unknown(left), Unknown(right)], [one, other])
                if one == other && is_ordered(left, one) && is_ordered(right, other) =>
            {
                let [left, right] = [left, right].map(|term| names.marked(term, side, true));
                let name = format!("order({}, {})", (&left).min(&right), (&left).max(&right));
                let order = [Ordering::Less, Ordering::Equal, Ordering::Greater][self.case.choose(name, 3)];
                Some(if left <= right { order } else { order.reverse() })
            }
            _ => None,
        }
    }

    /// A test over a list or a map has the usual result for every element, or the other result or an error for one.
    fn each(&mut self, expr: &'a Expr, each: &'a Loop, scope: &Scope<'a>) -> Evaluated<'a> {
        let usual = match each.kind {
            Macro::All => true,
            Macro::Exists | Macro::ExistsOne | Macro::Filter => false,
            _ => return self.opaque(expr, scope),
        };
        let term = self.shared.names.term(expr, scope);
        let result = match self.value(&each.range, scope)? {
            Outcome::Known(cel::Value::List(list)) if each.second.is_none() => {
                let bind = |item: &cel::Value| scope.with([(each.first.as_str(), Term::constant(item.clone()))]);
                if list.items().iter().any(|item| item.read().is_err()) {
                    return self.opaque(expr, scope);
                }
                if matches!(each.kind, Macro::ExistsOne | Macro::Filter) {
                    let mut found = Vec::new();
                    for item in list.items() {
                        found.extend(self.truth(&each.body, &bind(item))?.then(|| item.clone()));
                    }
                    let is_filter = each.kind == Macro::Filter;
                    return Some(if is_filter {
                        Outcome::Known(cel::Value::list(found))
                    } else {
                        flag(found.len() == 1)
                    });
                }
                self.first_with(!usual, list.items().iter().map(|item| (&each.body, bind(item))))
            }
            Outcome::Unknown(range) => {
                let result = [Some(usual), Some(!usual), None][self.case.choose(format!("loop({})", term.name), 3)];
                let element = (range.name.clone(), term.name.clone());
                if result == Some(usual) {
                    self.universals.push(Universal { each, range, scope: scope.clone(), result: usual });
                } else if !self.elements.contains(&element) {
                    self.elements.push(element);
                    self.is_impossible |= self.truth(&each.body, &scope.in_loop(each, &range, &term.name)) != result;
                }
                result
            }
            _ => return self.opaque(expr, scope),
        };
        Some(match (each.kind, result?) {
            (Macro::Filter, false) => Outcome::Known(cel::Value::list::<cel::Value>([])),
            (Macro::Filter | Macro::ExistsOne, true) => Outcome::Unknown(term),
            (_, result) => flag(result),
        })
    }
}
