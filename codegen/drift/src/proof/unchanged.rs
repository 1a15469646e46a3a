//! Finds the checks that did not change, but may now refuse a document because something below them did.

use keelgen_admit::default_problem;
use keelgen_model::{Keyword, NodeRef, Rule};
use keelgen_support::structure::{Additional, Structure};

use super::prover::{Check, Prover};
use super::terms::Reading;
use crate::schema::both::Both;
use crate::schema::combinators::{Combinator, constraints};
use crate::schema::rules::kept;
use crate::schema::view::Hop;

/// A recursive branch is assumed to read everything below this depth.
const MAX_DEPTH: usize = 8;

/// A default that the new side fills in, and a check that may refuse it.
pub(crate) struct RefusedDefault {
    /// The path of the field that has the default.
    pub hops: Vec<Hop>,
    /// The check, as the end of a sentence.
    pub check: String,
}

impl<'a> Prover<'a> {
    /// The unchanged rules that read a value whose schema was relaxed in a way that CEL can see.
    pub fn rules_with_new_meaning(&self) -> Vec<(&'a Rule, Vec<Reading>)> {
        let mut found = Vec::new();
        for rule in kept(&self.at.old, &self.at.new) {
            let mut readings = self.changed_readings(rule);
            readings.retain(|reading| reading.is_relaxed);
            if !readings.is_empty() && !self.proves(&Check::Rule(rule)) {
                found.push((rule, readings));
            }
        }
        found
    }

    /// A default of a new field that this value's unchanged checks, or the field's own, may refuse.
    pub fn refused_default(&self) -> Option<RefusedDefault> {
        let at = &self.at;
        for field in at.new_defaults().map(|name| at.field(name)) {
            if let Some(problem) = default_problem(field.new.node) {
                return Some(RefusedDefault { hops: field.hops, check: format!("its own schema: {problem}") });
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
