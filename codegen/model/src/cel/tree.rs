//! The typed tree of an expression.

use std::sync::Arc;

use keelgen_support::cel::Value;
use keelgen_support::pattern::Pattern;

use super::{Function, Type};

/// A subexpression and its type.
#[derive(Clone, Debug)]
pub struct Expr {
    /// The operation.
    pub kind: Kind,
    /// The type of the result.
    pub ty: Type,
}

/// The operation that a subexpression performs.
#[derive(Clone, Debug)]
pub enum Kind {
    /// A literal, or something made of literals alone.
    Constant(Value),
    /// A constant pattern, as an argument of a function that takes one.
    Pattern(Arc<Pattern>),
    /// The innermost variable of that name.
    Variable(String),
    /// `operand.field`.
    Select(Box<Expr>, Field),
    /// `operand.?field`.
    SelectOptional(Box<Expr>, Field),
    /// `has(operand.field)`.
    Has(Box<Expr>, Field),
    /// `left && right`.
    And(Box<Expr>, Box<Expr>),
    /// `left || right`.
    Or(Box<Expr>, Box<Expr>),
    /// `condition ? then : otherwise`.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `optional.or(other)`.
    OrOptional(Box<Expr>, Box<Expr>),
    /// `optional.orValue(other)`.
    OrValue(Box<Expr>, Box<Expr>),
    /// `optional.optFlatMap(variable, body)`. `optMap` is this with a body that calls `optional.of`.
    AndThen(Box<Expr>, String, Box<Expr>),
    /// A function or operator that evaluates all of its arguments. A method's receiver is the first argument.
    Call(&'static Function, Vec<Expr>),
    /// `[a, ?b]`.
    List(Vec<Element>),
    /// `{a: b, ?c: d}`.
    Map(Vec<Entry>),
    /// A macro that loops.
    Loop(Box<Loop>),
}

/// The name after a dot.
#[derive(Clone, Debug)]
pub struct Field {
    /// The name as written in the rule, possibly with escapes.
    pub written: String,
    /// The name in documents, if the operand is known to be an object. Otherwise the same as `written`.
    pub wire: String,
    /// What reading the field gives while it is unset, if the operand is a protobuf message.
    pub unset: Option<Value>,
}

/// An item of a list literal.
#[derive(Clone, Debug)]
pub struct Element {
    /// The item.
    pub value: Expr,
    /// Whether the value is an optional, to be left out if it is empty.
    pub optional: bool,
}

/// An entry of a map literal.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key.
    pub key: Expr,
    /// The value.
    pub element: Element,
}

/// `range.macro(variables, filter, body)`.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Which macro.
    pub kind: Macro,
    /// The list or map.
    pub range: Expr,
    /// A list's item or a map's key. With a second variable, a list's position or a map's key.
    pub first: String,
    /// A list's item or a map's value.
    pub second: Option<String>,
    /// The condition of a macro that transforms only some items.
    pub filter: Option<Expr>,
    /// The test or the transformation.
    pub body: Expr,
    /// The cost of each iteration.
    pub cost: usize,
}

/// The macros that loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Macro {
    /// `all`.
    All,
    /// `exists`.
    Exists,
    /// `exists_one` and `existsOne`.
    ExistsOne,
    /// `filter`.
    Filter,
    /// `map` and `transformList`.
    Map,
    /// `transformMap`.
    TransformMap,
    /// `transformMapEntry`.
    TransformMapEntry,
    /// `sortBy`.
    SortBy,
}

macro_rules! children {
    ($kind:expr, $iter:ident $(, $mutable:tt)?) => {
        match $kind {
            Kind::Constant(_) | Kind::Pattern(_) | Kind::Variable(_) => Vec::new(),
            Kind::Select(a, _) | Kind::SelectOptional(a, _) | Kind::Has(a, _) => vec![a],
            Kind::And(a, b) | Kind::Or(a, b) | Kind::OrOptional(a, b) | Kind::OrValue(a, b) | Kind::AndThen(a, _, b) => {
                vec![a, b]
            }
            Kind::Conditional(a, b, c) => vec![a, b, c],
            Kind::Call(_, arguments) => arguments.$iter().collect(),
            Kind::List(elements) => elements.$iter().map(|Element { value, .. }| value).collect(),
            Kind::Map(entries) => {
                entries.$iter().flat_map(|Entry { key, element: Element { value, .. } }| [key, value]).collect()
            }
            Kind::Loop(each) => {
                let Loop { range, filter, body, .. } = &$($mutable)? **each;
                [range].into_iter().chain(filter).chain([body]).collect()
            }
        }
    };
}

impl Expr {
    /// The direct subexpressions, in source order.
    pub fn children(&self) -> Vec<&Self> {
        children!(&self.kind, iter)
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Self> {
        children!(&mut self.kind, iter_mut, mut)
    }

    /// The value, if it is a constant.
    pub fn constant(&self) -> Option<&Value> {
        match &self.kind {
            Kind::Constant(value) => Some(value),
            _ => None,
        }
    }
}
