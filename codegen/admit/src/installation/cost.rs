//! Estimates the worst-case cost of a CEL expression, as the API server does.
//!
//! Where the typed tree has lost something that the server charges for, the estimate is the lower one.

use std::num::Saturating;

use keelgen_model::NodeRef;
use keelgen_model::cel::{Expr, Expression, Kind, Loop, Macro, Type, declares_its_identity};
use keelgen_support::cel::Value;
use keelgen_support::structure::Structure;

use super::calls::{Amount, Call, ONE, ZERO, amount};
use super::sizes::{CONTENT_BYTES, Sizes, element};

const UNKNOWN: Amount = Saturating(u64::MAX);
const NEW_LIST: Amount = Saturating(10);
const NEW_MAP: Amount = Saturating(30);

/// The cost of one evaluation of an expression whose `self` is `root`.
pub(super) fn estimate(expression: &Expression, root: NodeRef<'_>, sizes: &Sizes) -> u64 {
    // The server charges only 1 for `matches(text, pattern)`, which the tree can't tell from `text.matches(pattern)`.
    let text = expression.text();
    let has_global_matches = text.match_indices("matches(").any(|(at, _)| !text[..at].trim_end().ends_with('.'));
    Estimator { root, sizes, has_global_matches, locals: Vec::new() }.expr(expression.root()).cost.0
}

/// The part of the schema in which the server looks up a value's size.
#[derive(Clone, Copy)]
enum Source<'a> {
    /// None, because the value is computed.
    Computed,
    Node(NodeRef<'a>),
    /// A value with a fixed bound that no node describes, such as a map's key.
    Bounded(u64),
    /// A path that the schema does not have.
    Missing,
}

#[derive(Clone, Copy)]
struct Estimate<'a> {
    cost: Amount,
    size: Amount,
    source: Source<'a>,
}

struct Estimator<'a> {
    root: NodeRef<'a>,
    sizes: &'a Sizes,
    has_global_matches: bool,
    /// The variables of the enclosing macros, innermost last.
    locals: Vec<(&'a str, Source<'a>)>,
}

impl<'a> Estimator<'a> {
    fn expr(&mut self, expr: &'a Expr) -> Estimate<'a> {
        match &expr.kind {
            // The server takes any name for `self`, even that of a type.
            Kind::Constant(Value::Type(_)) => self.read(ONE, Source::Node(self.root), &expr.ty),
            Kind::Constant(value) => constant(value),
            Kind::Pattern(pattern) => computed(ZERO, amount(pattern.source().chars().count())),
            Kind::Variable(name) => {
                let local = self.locals.iter().rfind(|(local, _)| local == name);
                self.read(ONE, local.map_or(Source::Node(self.root), |(_, source)| *source), &expr.ty)
            }
            Kind::Select(operand, field) => {
                let of = self.expr(operand);
                let is_charged = matches!(operand.ty, Type::Map(..) | Type::Object(_) | Type::Metadata(_));
                let source = match (&operand.ty, of.source) {
                    (Type::Metadata(_), Source::Bounded(_)) => Source::Bounded(CONTENT_BYTES),
                    _ => self.below(of.source, |node| field_of(node, &field.wire, &expr.ty)),
                };
                self.read(of.cost + amount(is_charged.into()), source, &expr.ty)
            }
            Kind::Conditional(condition, then, otherwise) => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|part| self.expr(part));
                computed(condition.cost + then.cost.max(otherwise.cost), then.size.max(otherwise.size))
            }
            Kind::AndThen(optional, variable, body) => {
                // The macro evaluates its receiver twice, and binds the variable with an empty list.
                let receiver = self.expr(optional).cost + ONE;
                self.locals.push((variable, Source::Computed));
                let body = self.expr(body).cost;
                self.locals.pop();
                computed(receiver + receiver + NEW_LIST + body, size_of_type(&expr.ty))
            }
            Kind::Call(function, arguments) => self.call(function.path, arguments, &expr.ty),
            Kind::Loop(each) => self.each(each),
            Kind::List(elements) => computed(NEW_LIST + self.operands(expr), amount(elements.len())),
            Kind::Map(entries) => computed(NEW_MAP + self.operands(expr), amount(entries.len())),
            Kind::Has(..) | Kind::And(..) | Kind::Or(..) => computed(self.operands(expr), ONE),
            Kind::SelectOptional(..) | Kind::OrOptional(..) | Kind::OrValue(..) => {
                computed(ONE + self.operands(expr), size_of_type(&expr.ty))
            }
        }
    }

    fn operands(&mut self, expr: &'a Expr) -> Amount {
        expr.children().into_iter().map(|operand| self.expr(operand).cost).fold(ZERO, |sum, cost| sum + cost)
    }

    fn read(&self, cost: Amount, source: Source<'a>, ty: &Type) -> Estimate<'a> {
        let size = match source {
            Source::Node(node) => Saturating(self.sizes.largest(node)),
            Source::Bounded(size) => Saturating(size),
            Source::Computed | Source::Missing => size_of_type(ty),
        };
        Estimate { cost, size, source }
    }

    fn below(&self, source: Source<'a>, step: impl Fn(NodeRef<'a>) -> Option<Source<'a>>) -> Source<'a> {
        match source {
            // The server takes the first step of every path for `self`, so a part of a computed value has its size.
            Source::Computed => Source::Node(self.root),
            Source::Node(node) => step(node).unwrap_or(Source::Missing),
            Source::Bounded(_) | Source::Missing => Source::Missing,
        }
    }

    fn element_of(&self, source: Source<'a>) -> Source<'a> {
        self.below(source, |node| element(node).map(Source::Node))
    }

    fn each(&mut self, each: &'a Loop) -> Estimate<'a> {
        let (range, outer) = (self.expr(&each.range), self.locals.len());
        let item = self.element_of(range.source);
        let key = self.below(range.source, |node| node.values().map(|_| Source::Bounded(0)));
        let is_item = each.second.is_none() && matches!(each.range.ty, Type::List(_));
        self.locals.push((&each.first, if is_item { item } else { key }));
        self.locals.extend(each.second.as_deref().map(|second| (second, item)));
        let body = self.expr(&each.body).cost + each.filter.as_ref().map_or(ZERO, |filter| self.expr(filter).cost);
        self.locals.truncate(outer);

        // A macro expands into steps on an accumulator, which are charged too.
        let (once, per_item, size) = match each.kind {
            Macro::All => (1, 3, ONE),
            Macro::Exists => (1, 4, ONE),
            Macro::ExistsOne => (2, 2, ONE),
            Macro::Map | Macro::SortBy => (11, 12, range.size),
            Macro::Filter => (11, 13, range.size),
            Macro::TransformMap => (31, 3, range.size),
            Macro::TransformMapEntry => (31, 2, range.size),
        };
        computed(range.cost + amount(once) + range.size * (body + amount(per_item)), size)
    }

    fn call(&mut self, path: [&str; 2], arguments: &'a [Expr], ty: &Type) -> Estimate<'a> {
        let operands: Vec<_> = arguments.iter().map(|argument| self.expr(argument)).collect();
        let cost = operands.iter().fold(ZERO, |sum, operand| sum + operand.cost);
        let Some(receiver) = operands.first() else { return computed(ONE, size_of_type(ty)) };
        let is_split = matches!(arguments[0].kind, Kind::Call(function, _) if function.path[0] == "strings");
        let item = match (receiver.source, path) {
            // The server tracks the item sizes of some computed lists, which this does not.
            (Source::Computed, ["access", "index"]) if !is_split => Source::Bounded(0),
            (Source::Computed, [_, name]) if name != "index" => Source::Missing,
            (source, _) => self.element_of(source),
        };
        if path == ["access", "index"] && !matches!(ty, Type::Optional(_)) {
            return self.read(cost + ONE, item, ty);
        }
        let size = |index: usize| operands.get(index).map_or(ZERO, |operand| operand.size);
        let call = Call { arguments, sizes: [0, 1, 2].map(size), item_size: self.read(ZERO, item, &Type::Dyn).size };
        let is_flat = self.has_global_matches && path[1].starts_with("matches");
        let (own, size) = if is_flat { (ONE, None) } else { call.price(path) };
        computed(cost + own, size.unwrap_or_else(|| size_of_type(ty)))
    }
}

/// Rules see a resource's `apiVersion`, `kind` and `metadata` without bounds, unless it declares all that they can read.
fn field_of<'a>(node: NodeRef<'a>, name: &str, ty: &Type) -> Option<Source<'a>> {
    match node.property(name) {
        _ if matches!(ty, Type::Metadata(_)) => Some(Source::Bounded(0)),
        _ if node.is_resource && matches!(name, "apiVersion" | "kind") && !declares_its_identity(node) => {
            Some(Source::Bounded(CONTENT_BYTES))
        }
        None if node.is_resource => Some(Source::Bounded(CONTENT_BYTES)),
        property => property.map(Source::Node),
    }
}

fn constant<'a>(value: &Value) -> Estimate<'a> {
    match value {
        Value::String(text) => computed(ZERO, amount(text.chars().count())),
        Value::Bytes(bytes) => computed(ZERO, amount(bytes.len())),
        Value::List(list) => computed(NEW_LIST, amount(list.items().len())),
        Value::Map(map) => computed(NEW_MAP, amount(map.entries().len())),
        // These were written as a call.
        Value::Duration(_) | Value::Timestamp(_) => computed(ONE, ONE),
        _ => computed(ZERO, ONE),
    }
}

fn computed<'a>(cost: Amount, size: Amount) -> Estimate<'a> {
    Estimate { cost, size, source: Source::Computed }
}

fn size_of_type(ty: &Type) -> Amount {
    match ty {
        Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp => ONE,
        Type::Optional(inner) => size_of_type(inner),
        _ => UNKNOWN,
    }
}
