//! A document that the old schema accepts, of which each part is decided only when a check asks about it.
//!
//! The cases include every real document, and may include impossible ones. So a check that passes in all of them is
//! harmless, while one that fails in some case may or may not be.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use keelgen_admit::{problems, with_defaults};
use keelgen_model::cel::Loop;
use keelgen_model::{Bound, NodeRef};
use keelgen_support::structure::JsonType;
use serde_json::Value;

use super::cases::{Case, Range};
use super::language::{Inclusion, includes};
use super::terms::{Names, Scope, Side, Term};
use crate::schema::both::Both;
use crate::schema::form::Types;
use crate::schema::keywords::allowed;
use crate::schema::limits::{self, Measure};
use crate::schema::view::Hop;

/// A longer enum is not split into one case for each value.
const MAX_ENUM_CASES: usize = 64;
/// Up to this magnitude, an `f64` holds every whole number and its neighbours.
pub(super) const MAX_EXACT: f64 = 4e15;

/// What all the cases of the proofs about one value share.
#[derive(Default)]
pub(super) struct Shared {
    pub names: Names,
    /// What the old schema says that a proof has used, as clauses of a sentence.
    pub facts: RefCell<BTreeSet<String>>,
    /// Whether a regex is implied, by the name of the string, that regex and the regexes that the string matches.
    inclusions: RefCell<HashMap<Vec<String>, bool>>,
}

/// A part of the document.
#[derive(Clone)]
pub(super) enum Part<'a> {
    /// A known value, and the node that gives it its type in CEL.
    Json(Value, NodeRef<'a>),
    Open(Term<'a>),
}

/// A loop whose body has the same result for every element of `range`.
#[derive(Clone)]
pub(super) struct Universal<'a> {
    pub each: &'a Loop,
    pub range: Term<'a>,
    pub scope: Scope<'a>,
    pub result: bool,
}

pub(super) struct Document<'p, 'a> {
    pub case: &'p mut Case,
    pub shared: &'p Shared,
    /// Set once the choices contradict each other.
    pub is_impossible: bool,
    pub universals: Vec<Universal<'a>>,
    /// The elements that this case supposes, each as the name of its list or map and what tells it from the others.
    pub elements: Vec<(String, String)>,
    /// The strings that were tested against a regex, with the results.
    matches: Vec<(Term<'a>, String, bool)>,
}

impl<'p, 'a> Document<'p, 'a> {
    pub fn new(case: &'p mut Case, shared: &'p Shared) -> Self {
        let (universals, elements, matches) = Default::default();
        Self { case, shared, is_impossible: false, universals, elements, matches }
    }

    fn note(&self, fact: String) {
        self.shared.facts.borrow_mut().insert(fact);
    }

    /// The value under `key` in an object, as `side` sees it after defaulting, or `None` if there is none.
    pub fn member(&mut self, object: &Term<'a>, key: &str, side: Side) -> Option<Part<'a>> {
        let member = object.member(key, side);
        let (Some(parent), Some(at)) = (&object.at, &member.at) else {
            return self.case.flag(format!("has({})", member.name)).then_some(Part::Open(member));
        };
        // The status subresource takes `status` out of an ordinary request.
        let may_be_discarded = parent.old.node.is_resource && key == "status";
        if parent.is_new_field(key) {
            let default = with_defaults(at.new.node)
                .filter(|_| !(may_be_discarded || at.new.has_additions() || at.new.node.is_plain));
            return match (side, at.new.default(), default) {
                (Side::Old, ..) | (_, None, _) => {
                    self.note(format!("no old document has `{key}`"));
                    None
                }
                (.., Some(default)) => {
                    self.note(format!("`{key}` has its default in every old document"));
                    Some(Part::Json(default, at.new.node))
                }
                (.., None) => {
                    let name = format!("{}@{side:?}", member.name);
                    self.case.flag(format!("has({name})")).then(|| Part::Open(Term::of(name, None)))
                }
            };
        }
        let is_certain = parent.old.required().contains(key) || parent.old.field(key).is_always_defaulted();
        let is_there = (is_certain && !may_be_discarded) || self.case.flag(format!("has({})", member.name));
        is_there.then(|| self.part(member, side))
    }

    /// Decides whether the value is null, and which it is if the old schema allows only a few.
    pub fn part(&mut self, term: Term<'a>, side: Side) -> Part<'a> {
        let Some(at) = term.at.as_ref().filter(|_| !term.is_filtered) else { return Part::Open(term) };
        let node = if side == Side::Old { at.old.node } else { at.new.node };
        if (at.old.node.nullable || at.old.node.json_type == JsonType::Any)
            && self.case.flag(format!("{} is null", term.name))
        {
            return Part::Json(Value::Null, node);
        }
        let Some(mut values) = finite_values(at).filter(|values| values.len() <= MAX_ENUM_CASES) else {
            return Part::Open(term);
        };
        if at.old.node.json_type != JsonType::Boolean {
            self.note(match &values[..] {
                [only] => format!("{} is always {only}", subject(at)),
                _ => format!("{} has one of its {} old values", subject(at), values.len()),
            });
        }
        let value = values.swap_remove(self.case.choose(format!("which({})", term.name), values.len()));
        if value.is_string() && !is_old_value(at, &value) {
            self.is_impossible = true;
        }
        Part::Json(value, node)
    }

    /// The JSON type of a value that is not null. Here `number` means one that is not an integer.
    pub fn type_of(&mut self, term: &Term<'a>) -> &'static str {
        let types = Vec::from_iter(Types::of(term.at.as_ref().map_or(NodeRef::blank(), |at| at.old.node)).names());
        types[self.case.choose(format!("type({})", term.name), types.len())]
    }

    pub fn is_text(&mut self, term: &Term<'a>, text: &str) -> bool {
        let is_text =
            term.at.as_ref().is_none_or(|at| is_old_value(at, &text.into())) && self.case.is_text(&term.name, text);
        if text.is_empty() {
            let size = format!("size({})", term.name);
            self.limit(&size, term, Measure::Length);
            self.is_impossible |= self.case.compare(&size, 0.0).is_eq() != is_text;
        }
        is_text
    }

    /// Records the old schema's bounds for the number `name`, which is this measure of `term`.
    pub fn limit(&mut self, name: &str, term: &Term<'a>, measure: Measure) {
        let is_size = measure != Measure::Number;
        let is_integer = term.at.as_ref().is_some_and(|at| at.old.node.json_type == JsonType::Integer);
        let low = is_size.then_some(Bound { value: 0.0, exclusive: false });
        let mut range = Range { low, high: None, is_whole: is_size || is_integer };
        for node in term.at.iter().flat_map(|at| at.old.layers()) {
            let [low, high] = limits::bounds(node, measure).map(|bound| bound.filter(is_exact));
            range = range.within([low.filter(|_| !term.is_filtered), high]);
        }
        self.case.limit(name, range);
    }

    pub fn is_match(&mut self, term: &Term<'a>, regex: String) -> bool {
        let is_match = self.case.flag(format!("{} matches {regex:?}", term.name));
        self.matches.push((term.clone(), regex, is_match));
        is_match
    }

    /// Whether some string fails a regex that its schema and the regexes that it matches imply.
    pub fn has_impossible_text(&self) -> bool {
        self.matches.iter().filter(|(.., is_match)| !is_match).any(|(term, target, _)| {
            let matched = self.matches.iter().filter(|(other, _, is_match)| *is_match && other.name == term.name);
            let matched: Vec<_> = matched.map(|(_, regex, _)| regex.clone()).collect();
            let key = [&term.name, target].into_iter().chain(&matched).cloned().collect();
            *self.shared.inclusions.borrow_mut().entry(key).or_insert_with(|| {
                let layers = term.at.iter().flat_map(|at| at.old.layers());
                matches!(includes(target, layers, &matched), Inclusion::Holds)
            })
        })
    }
}

/// Whether a bound means what it says. The API server truncates others when the value is an integer.
pub(super) fn is_exact(bound: &Bound) -> bool {
    bound.value.fract() == 0.0 && bound.value.abs() < MAX_EXACT
}

/// Every value apart from null that the old schema may accept, if it lists them.
pub(super) fn finite_values(at: &Both<'_>) -> Option<Vec<Value>> {
    // For the other types, the API server also accepts values that only convert to a member: 1.5 for 1, or 65 for "A".
    let fits = match at.old.node.json_type {
        JsonType::Boolean => return Some(vec![true.into(), false.into()]),
        JsonType::String => Value::is_string,
        JsonType::Integer => Value::is_i64,
        _ => return None,
    };
    let mut values = allowed(&at.old)?;
    values.retain(|value| !value.is_null());
    Some(values).filter(|values| !values.is_empty() && values.iter().all(fits))
}

/// Whether the old schema's own checks may accept a scalar. What a rule refuses on a create may arrive in an update.
pub(super) fn is_old_value(at: &Both<'_>, value: &Value) -> bool {
    !at.old.is_declared
        || at.old.node.rules.iter().any(|rule| rule.optional_old_self)
        || problems(at.old.node, value).is_empty()
}

fn subject(at: &Both<'_>) -> String {
    match at.hops.last() {
        Some(Hop::Field(name)) => format!("`{name}`"),
        _ => "the value".to_owned(),
    }
}
