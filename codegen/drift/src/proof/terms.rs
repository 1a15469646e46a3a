//! Names the values that rules read and compute. Two terms with the same name have the same value, on either side.
//!
//! A value that the two sides read differently has the side in its name, so nothing that is known about it on the old
//! side is assumed on the new side.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use keelgen_model::NodeRef;
use keelgen_model::cel::{Expr, Kind, Loop, Macro, Type};
use keelgen_support::cel;
use keelgen_support::format::Format;
use keelgen_support::structure::{JsonType, ListType, Structure};

use crate::schema::both::Both;
use crate::schema::view::{Hop, Unknown};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Old,
    New,
}

#[derive(Clone)]
pub(super) struct Term<'a> {
    pub name: String,
    /// The schemas, if the value is a part of the document.
    pub at: Option<Rc<Both<'a>>>,
    /// Whether the value has only some of the items of the list that `at` describes.
    pub is_filtered: bool,
    /// The value, if it is a constant.
    pub known: Option<cel::Value>,
}

impl<'a> Term<'a> {
    pub fn of(name: String, at: Option<Both<'a>>) -> Self {
        Self { name, at: at.map(Rc::new), is_filtered: false, known: None }
    }

    pub fn constant(value: cel::Value) -> Self {
        Self { name: format!("{value:?}"), at: None, is_filtered: false, known: Some(value) }
    }

    fn truth(&self) -> Option<bool> {
        self.known.as_ref()?.to_bool().ok()
    }

    /// The field or map entry `key`.
    pub fn member(&self, key: &str, side: Side) -> Self {
        let name = format!("{}.{key:?}", self.name);
        let Some((parent, at)) = self.at.as_ref().map(|parent| (parent, parent.field(key))) else {
            return Self::of(name, None);
        };
        let is_pruned = at.old.is_declared && !at.new.is_declared && parent.new.unknown() == Unknown::Lost;
        if at.old.is_envelope || at.new.is_envelope {
            Self::of(name, None)
        } else if is_pruned || (at.old.default() != at.new.default() && !parent.is_new_field(key)) {
            Self::of(format!("{name}@{side:?}"), None)
        } else {
            Self::of(name, Some(at))
        }
    }

    /// An item of this list, or a value of this map. `which` tells it from the others.
    pub fn element(&self, which: &str) -> Self {
        let hop = |at: &Both<'_>| at.old.node.items.map(|_| Hop::Items).or(at.old.node.values().map(|_| Hop::Values));
        Self::of(format!("{}[{which}]", self.name), self.at.as_ref().and_then(|at| Some(at.child(&hop(at)?))))
    }
}

/// The side whose rule is being read, and the variables that are visible.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub side: Side,
    pub variables: Vec<(&'a str, Term<'a>)>,
}

impl<'a> Scope<'a> {
    pub fn with(&self, variables: impl IntoIterator<Item = (&'a str, Term<'a>)>) -> Self {
        Self { side: self.side, variables: self.variables.iter().cloned().chain(variables).collect() }
    }

    /// The scope of a loop's body, for the element of `range` that `which` stands for.
    pub fn in_loop(&self, each: &'a Loop, range: &Term<'a>, which: &str) -> Self {
        let (key, element) = (Term::of(format!("key({}, {which})", range.name), None), range.element(which));
        match &each.second {
            Some(second) => self.with([(each.first.as_str(), key), (second.as_str(), element)]),
            None if matches!(each.range.ty, Type::List(_)) => self.with([(each.first.as_str(), element)]),
            None if matches!(each.range.ty, Type::Map(..)) => self.with([(each.first.as_str(), key)]),
            None => self.with([(each.first.as_str(), Term::of(format!("each({}, {which})", range.name), None))]),
        }
    }

    pub fn variable(&self, name: &str) -> Term<'a> {
        let found = self.variables.iter().rfind(|(known, _)| *known == name);
        found.map_or_else(|| Term::of(format!("{name}@{:?}", self.side), None), |(_, term)| term.clone())
    }
}

/// A change to a schema that gives a value another meaning in CEL.
#[derive(Clone, PartialEq)]
pub(crate) struct Reading {
    pub hops: Vec<Hop>,
    /// The keyword that changed.
    pub keyword: &'static str,
    /// Whether the change is harmless apart from this.
    pub is_relaxed: bool,
}

/// The format of a string, if it makes CEL read the string as another type.
pub(super) fn typed_format(node: NodeRef<'_>) -> Option<Format> {
    let is_typed =
        |format: &Format| matches!(format, Format::Byte | Format::Date | Format::DateTime | Format::Duration);
    node.checked_format.filter(|format| node.json_type == JsonType::String && is_typed(format))
}

pub(super) fn changed_reading(at: &Both<'_>) -> Option<Reading> {
    let (old, new) = (at.old.node, at.new.node);
    let (keyword, is_relaxed) = if typed_format(old) != typed_format(new) {
        ("format", typed_format(new).is_none())
    } else if old.list_type != new.list_type || old.list_keys != new.list_keys {
        let has_same_keys = old.list_keys.len() == new.list_keys.len() && old.list_type == new.list_type;
        if has_same_keys && old.list_keys.iter().all(|key| new.list_keys.contains(key)) {
            return None;
        }
        ("x-kubernetes-list-type", new.list_type == ListType::Atomic || old.list_type == ListType::Map)
    } else if new.json_type == JsonType::Number && old.json_type != JsonType::Number {
        ("type", old.json_type == JsonType::Integer)
    } else {
        return None;
    };
    Some(Reading { hops: at.hops.clone(), keyword, is_relaxed })
}

#[derive(Default)]
pub(super) struct Names {
    readings: RefCell<HashMap<Vec<Hop>, Rc<[Reading]>>>,
    /// The changed readings that a name has depended on so far.
    pub noticed: RefCell<Vec<Reading>>,
    /// How many subexpressions have been named, as a measure of the work done.
    pub count: Cell<usize>,
}

impl Names {
    /// The term for the value of `expr`. A part of the document keeps its plain path, which both sides share.
    pub fn term<'a>(&self, expr: &'a Expr, scope: &Scope<'a>) -> Term<'a> {
        self.count.set(self.count.get() + 1);
        let whole = |expr: &'a Expr| self.whole(expr, scope, false);
        let all = |expr: &'a Expr| Vec::from_iter(expr.children().into_iter().map(whole)).join(", ");
        let name = match &expr.kind {
            Kind::Constant(value) => return Term::constant(value.clone()),
            Kind::Variable(name) => return scope.variable(name),
            Kind::Select(of, field) | Kind::SelectOptional(of, field) => {
                return self.term(of, scope).member(&field.wire, scope.side);
            }
            Kind::Loop(each) => return self.each(each, scope),
            Kind::Call(function, arguments) => return self.call(function.path, arguments, scope),
            Kind::Pattern(pattern) => format!("{pattern:?}"),
            Kind::Has(of, field) => {
                let object = self.term(of, scope);
                if matches!(of.kind, Kind::Variable(_)) && optional_steps(of) == 0 && never_has(&object, &field.wire) {
                    return Term::constant(false.into());
                }
                format!("has({}){}", object.member(&field.wire, scope.side).name, "?".repeat(optional_steps(of)))
            }
            Kind::AndThen(of, variable, body) => {
                let inner = scope.with([(variable.as_str(), Term::of(format!("{}!", whole(of)), None))]);
                format!("then({}, {})", whole(of), self.whole(body, &inner, false))
            }
            Kind::And(left, right) | Kind::Or(left, right) => {
                let decisive = matches!(expr.kind, Kind::Or(..));
                let mut open = Vec::new();
                for operand in [left, right] {
                    let term = self.term(operand, scope);
                    match term.truth() {
                        Some(truth) if truth == decisive => return term,
                        Some(_) => {}
                        None => open.push((operand.ty == Type::Bool, self.marked(&term, scope.side, false))),
                    }
                }
                match &open[..] {
                    [] => return Term::constant((!decisive).into()),
                    [(true, only)] => only.clone(),
                    _ => format!(
                        "{}({})",
                        if decisive { "or" } else { "and" },
                        Vec::from_iter(open.iter().map(|it| &*it.1)).join(", ")
                    ),
                }
            }
            Kind::Conditional(condition, then, otherwise) => {
                let condition = self.term(condition, scope);
                match condition.truth() {
                    Some(truth) if expr.ty == Type::Bool => {
                        return self.term(if truth { then } else { otherwise }, scope);
                    }
                    _ => {
                        let condition = self.marked(&condition, scope.side, false);
                        format!("if({condition}, {}, {})", whole(then), whole(otherwise))
                    }
                }
            }
            Kind::OrOptional(..) => format!("orOptional({})", all(expr)),
            Kind::OrValue(..) => format!("orValue({})", all(expr)),
            Kind::List(items) => format!("list{:?}({})", Vec::from_iter(items.iter().map(|it| it.optional)), all(expr)),
            Kind::Map(entries) => {
                format!("map{:?}({})", Vec::from_iter(entries.iter().map(|it| it.element.optional)), all(expr))
            }
        };
        Term::of(name, None)
    }

    /// The name of a value of which every part matters. A comparison treats an integer and a double alike.
    pub fn whole<'a>(&self, expr: &'a Expr, scope: &Scope<'a>, is_compared: bool) -> String {
        self.marked(&self.term(expr, scope), scope.side, is_compared) + &"?".repeat(optional_steps(expr))
    }

    pub fn marked(&self, term: &Term<'_>, side: Side, is_compared: bool) -> String {
        let Some(at) = &term.at else { return term.name.clone() };
        let below = || at.with_descendants().filter_map(|at| changed_reading(&at)).collect();
        let readings = self.readings.borrow_mut().entry(at.hops.clone()).or_insert_with(below).clone();
        let mut is_marked = false;
        for reading in readings.iter().filter(|it| !(is_compared && it.keyword == "type")) {
            is_marked = true;
            self.notice(reading);
        }
        if is_marked { format!("{}@{side:?}", term.name) } else { term.name.clone() }
    }

    fn notice(&self, reading: &Reading) {
        if !self.noticed.borrow().contains(reading) {
            self.noticed.borrow_mut().push(reading.clone());
        }
    }

    /// The name of the length of a string, a list or a map.
    pub fn size(&self, of: &Term<'_>, side: Side) -> String {
        match &of.at {
            Some(at) if typed_format(at.old.node).or(typed_format(at.new.node)).is_some() => {
                format!("typedSize({})", self.marked(of, side, false))
            }
            _ => format!("size({})", of.name),
        }
    }

    fn call<'a>(&self, path: [&str; 2], arguments: &'a [Expr], scope: &Scope<'a>) -> Term<'a> {
        let name = match (path, arguments) {
            (["operators", "size"], [of]) => self.size(&self.term(of, scope), scope.side),
            (["access", _], [of, key]) if matches!(of.ty, Type::List(_) | Type::Map(..)) => {
                return self.term(of, scope).element(&self.whole(key, scope, false));
            }
            (["operators", "not"], [of]) => match self.term(of, scope) {
                term if let Some(truth) = term.truth() => return Term::constant((!truth).into()),
                term => format!("not({})", self.marked(&term, scope.side, false)),
            },
            // Through `dyn`, a rule can read a field that its schema does not declare yet.
            (["convert", "to_dyn"], [of]) if let Some(at) = Some(self.term(of, scope)).filter(gains_defaults) => {
                let hops = at.at.map(|at| at.hops.clone()).unwrap_or_default();
                self.notice(&Reading { hops, keyword: "properties", is_relaxed: true });
                format!("dyn({})@{:?}", self.whole(of, scope, false), scope.side)
            }
            _ => {
                let is_compared = comparison(path).is_some() || path == ["operators", "is_in"];
                let arguments = Vec::from_iter(arguments.iter().map(|it| self.whole(it, scope, is_compared)));
                format!("{}({})", path.join("::"), arguments.join(", "))
            }
        };
        Term::of(name, None)
    }

    fn each<'a>(&self, each: &'a Loop, scope: &Scope<'a>) -> Term<'a> {
        let range = self.term(&each.range, scope);
        let inner = scope.in_loop(each, &range, &format!("#{}", scope.variables.len()));
        let parts = Vec::from_iter(each.filter.iter().chain([&each.body]).map(|it| self.whole(it, &inner, false)));
        let over = if each.kind == Macro::SortBy { self.marked(&range, scope.side, false) } else { range.name };
        let name = format!("{:?}({over}, {})", each.kind, parts.join(", "));
        let keeps_items = each.kind == Macro::Filter && matches!(each.range.ty, Type::List(_));
        Term { name, at: range.at.filter(|_| keeps_items), is_filtered: true, known: None }
    }
}

/// How many of the last steps of a path give no value, rather than an error, where the path ends early.
fn optional_steps(expr: &Expr) -> usize {
    let is_step = match &expr.kind {
        Kind::Call(function, _) => function.path[0] == "access",
        other => matches!(other, Kind::Select(..) | Kind::SelectOptional(..)),
    };
    match expr.children().first() {
        _ if !matches!(expr.ty, Type::Optional(_)) => 0,
        Some(of) if is_step => 1 + optional_steps(of),
        _ => 1,
    }
}

/// Whether the value is an object that lacks the field in every old document, on both sides.
fn never_has(object: &Term<'_>, field: &str) -> bool {
    object.at.as_ref().is_some_and(|at| {
        let is_object = at.old.node.json_type == JsonType::Object && !at.old.node.nullable;
        is_object && at.is_new_field(field) && at.field(field).new.default().is_none()
    })
}

/// Whether the new side fills in a new field anywhere in the value.
pub(super) fn gains_defaults(term: &Term<'_>) -> bool {
    term.at.iter().flat_map(|at| at.with_descendants()).any(|at| at.new_defaults().next().is_some())
}

/// For an operator that compares, its result for each order of the operands.
pub(super) fn comparison(path: [&str; 2]) -> Option<fn(std::cmp::Ordering) -> bool> {
    use std::cmp::Ordering;
    Some(match path {
        ["operators", "equals"] => Ordering::is_eq,
        ["operators", "not_equals"] => Ordering::is_ne,
        ["operators", "less"] => Ordering::is_lt,
        ["operators", "less_or_equal"] => Ordering::is_le,
        ["operators", "greater"] => Ordering::is_gt,
        ["operators", "greater_or_equal"] => Ordering::is_ge,
        _ => return None,
    })
}
