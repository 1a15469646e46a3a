//! Finds the checks that did not change, but may now refuse a document because something below them did.

use keelgen_admit::default_problem;
use keelgen_model::cel::{Expr, Kind, Type};
use keelgen_model::{Keyword, NodeRef, Place, Rule};
use keelgen_support::admission::apply_defaults;
use keelgen_support::structure::{Additional, ListType, Structure};
use serde_json::Value;

use super::prover::{Check, Prover};
use super::terms::{Reading, changed_reading, comparison};
use crate::schema::both::Both;
use crate::schema::combinators::{Combinator, constraints};
use crate::schema::rules::{kept, text_of};
use crate::schema::view::{Hop, View};

/// A recursive branch is assumed to read everything below this depth.
const MAX_DEPTH: usize = 8;

/// A default that the new side fills in, and a check that may refuse it.
pub(crate) struct RefusedDefault {
    /// The path of the field that has the default.
    pub hops: Vec<Hop>,
    /// The check, as the end of a sentence.
    pub check: String,
}

/// An unchanged CEL expression that reads a value whose schema was relaxed in a way that CEL can see.
pub(crate) struct NewMeaning {
    /// `rule` or `defaultExpression`.
    pub keyword: &'static str,
    pub text: String,
    pub place: Place,
    pub readings: Vec<Reading>,
}

impl<'a> Prover<'a> {
    pub fn new_meanings(&self) -> Vec<NewMeaning> {
        let (at, mut found) = (&self.at, Vec::new());
        let of_rule = |rule: &Rule, readings| NewMeaning {
            keyword: "rule",
            text: text_of(rule),
            place: rule.place.field("rule"),
            readings,
        };
        for rule in kept(&at.old, &at.new) {
            let readings = self.relaxed_readings(rule.expression.root(), None);
            if !readings.is_empty() && !self.proves(&Check::Rule(rule)) {
                found.push(of_rule(rule, readings));
            }
        }
        // With more keys, an item that had an old item may now be checked as a new one.
        if let Some(keys) = changed_reading(at).filter(|_| at.old.node.list_type == ListType::Map) {
            let below = at.with_descendants().skip(1).flat_map(|it| kept(&it.old, &it.new));
            found.extend(below.filter(|rule| rule.optional_old_self).map(|rule| of_rule(rule, vec![keys.clone()])));
        }
        // A computed default can read the whole document, so the root answers for all of them.
        for object in Some(at)
            .filter(|at| at.hops.is_empty() && at.new.has_additions())
            .into_iter()
            .flat_map(Both::with_descendants)
        {
            for field in object.old.node.properties().map(|(name, _)| object.field(name)) {
                for expression in field.new.computed_defaults().filter(|_| field.old.default() == field.new.default()) {
                    let readings = Self::new(object.clone()).relaxed_readings(expression.root(), Some(at));
                    let (text, place) = (expression.text().to_owned(), field.new.default_place());
                    found.push(NewMeaning { keyword: "defaultExpression", text, place, readings });
                }
            }
        }
        found.retain(|it| !it.readings.is_empty());
        found
    }

    /// A default of a new field that this value's unchanged checks, or the field's own, may refuse.
    pub fn refused_default(&self) -> Option<RefusedDefault> {
        let at = &self.at;
        for field in at.new_defaults().map(|name| at.field(name)) {
            if let Some(check) = own_check(&field.new) {
                return Some(RefusedDefault { hops: field.hops, check });
            }
        }
        let has_enum = |node: NodeRef<'_>| !node.keywords.allowed().is_empty();
        if at.old.layers().any(has_enum) && at.new.layers().any(has_enum) {
            return Some(RefusedDefault { hops: first_new_default(at)?, check: "the `enum` above it".to_owned() });
        }
        let mut affected = constraints(&at.new);
        affected.retain(|it| it.branches.iter().any(|branch| reads_new_default(*branch, at)));
        let old = if affected.is_empty() { Vec::new() } else { constraints(&at.old) };
        let old: Vec<_> = old.iter().map(Combinator::schema).collect();
        let refuses = |it: &Combinator<'a>| old.contains(&it.schema()) && !self.proves(&Check::Combinator(it.clone()));
        let refusing = affected.into_iter().find(refuses)?;
        let hops = refusing.branches.iter().find_map(|branch| new_default_read(*branch, at, 0))?;
        Some(RefusedDefault { hops, check: format!("the `{}` above it", refusing.combination) })
    }
}

/// What may go wrong when a field is filled in.
fn own_check(field: &View<'_>) -> Option<String> {
    if field.computed_defaults().any(|expression| may_fail(expression.root())) {
        return Some("to be computed".to_owned());
    }
    let mut constant = field.constant_default().cloned();
    let is_known = constant.iter_mut().all(|value| fill(field, value)) && field.computed_defaults().next().is_none();
    if !is_known && field.checks_anything() {
        return Some("its own schema".to_owned());
    }
    let problem = field.layers().find_map(|layer| default_problem(layer, constant.as_ref()?))?;
    Some(format!("its own schema: {problem}"))
}

/// Whether a computed default may fail for another cause than an absent field, which only leaves the field unset.
fn may_fail(expr: &Expr) -> bool {
    let is_partial = match &expr.kind {
        Kind::Call(function, _) => match function.path {
            ["operators", "add"] => expr.ty != Type::String,
            ["operators", "not" | "size" | "is_in"] | ["optionals", "has_value"] => false,
            path => comparison(path).is_none(),
        },
        _ => false,
    };
    is_partial || expr.ty == Type::Dyn || expr.children().into_iter().any(may_fail)
}

/// Fills in the defaults below a value. Returns false if one of them is computed, so that the result is not known.
fn fill(view: &View<'_>, value: &mut Value) -> bool {
    apply_defaults(view.node, value);
    let Some(object) = value.as_object_mut().filter(|_| view.has_additions()) else { return true };
    view.node.properties().all(|(name, _)| {
        let field = view.field(name);
        if !object.contains_key(name) {
            if field.computed_defaults().next().is_some() {
                return false;
            }
            object.extend(field.constant_default().map(|default| (name.to_owned(), default.clone())));
        }
        object.get_mut(name).is_none_or(|member| fill(&field, member))
    })
}

/// Whether a branch of a combinator can tell that the new side has filled in a new field.
pub(super) fn reads_new_default(branch: NodeRef<'_>, at: &Both<'_>) -> bool {
    new_default_read(branch, at, 0).is_some()
}

fn new_default_read(branch: NodeRef<'_>, at: &Both<'_>, depth: usize) -> Option<Vec<Hop>> {
    let any = first_new_default(at)?;
    let counts_fields =
        |keyword: &Keyword| matches!(keyword, Keyword::Enum(_) | Keyword::MinProperties(_) | Keyword::MaxProperties(_));
    let has_other_checks = branch.additional != Additional::Unspecified || !branch.ignored.is_empty();
    if depth > MAX_DEPTH || has_other_checks || branch.keywords.iter().any(counts_fields) {
        return Some(any);
    }
    let is_named = |name: &&str| branch.properties.contains_key(*name) || branch.required.iter().any(|it| it == name);
    let below = |branch, at: &Both<'_>| new_default_read(branch, at, depth + 1);
    (at.new_defaults().find(is_named).map(|name| at.field(name).hops))
        .or_else(|| branch.properties().find_map(|(name, property)| below(property, &at.field(name))))
        .or_else(|| below(branch.items()?, &at.child(&Hop::Items)))
        .or_else(|| branch.combinators.branches().find_map(|id| below(branch.at(id), at)))
}

fn first_new_default(at: &Both<'_>) -> Option<Vec<Hop>> {
    at.with_descendants().find_map(|object| object.new_defaults().next().map(|name| object.field(name).hops))
}
