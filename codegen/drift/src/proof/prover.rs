//! Proves that every value that the old schema accepts passes a check of the new schema.

use std::cmp::Reverse;
use std::collections::HashSet;

use keelgen_model::cel::Expr;
use keelgen_model::{Keyword, NodeRef, Rule};

use super::cases::in_every_case;
use super::document::{Document, Part, Shared};
use super::expressions::IS_UPDATE;
use super::terms::{Reading, Scope, Side, Term};
use crate::schema::both::Both;
use crate::schema::canonical::tokens;
use crate::schema::combinators::{Combinator, constraints};

/// How many subexpressions and branches the proofs about one value may visit. Unlike a timeout, this is repeatable.
const MAX_WORK: usize = 300_000;

/// A check on the value.
#[derive(Clone)]
pub(super) enum Check<'a> {
    Rule(&'a Rule),
    Combinator(Combinator<'a>),
    Branch(NodeRef<'a>),
    Keyword(Keyword),
    Required(&'a str),
}

pub(crate) struct Prover<'a> {
    pub at: Both<'a>,
    shared: Shared,
}

impl<'a> Prover<'a> {
    pub fn new(at: Both<'a>) -> Self {
        Self { at, shared: Shared::default() }
    }

    /// Whether the value passes `goal` on the new side, given the old side's rules and combinators.
    pub(super) fn proves(&self, goal: &Check<'a>) -> bool {
        if self.proves_from(goal, &[]) {
            return true;
        }
        // Each premise that does not settle a case multiplies the cases, so the likeliest ones go first.
        let words: HashSet<_> = if let Check::Rule(rule) = goal { tokens(rule.expression.text()) } else { Vec::new() }
            .into_iter()
            .collect();
        let mut rules: Vec<_> = self.at.old.rules().filter(|rule| !rule.warns).collect();
        rules.sort_by_cached_key(|rule| {
            let own: HashSet<_> = tokens(rule.expression.text()).into_iter().collect();
            Reverse(100 * own.intersection(&words).count() / own.union(&words).count().max(1))
        });
        let mut premises: Vec<_> = rules.into_iter().map(Check::Rule).collect();
        let position = if matches!(goal, Check::Rule(_)) { premises.len() } else { 0 };
        premises.splice(position..position, constraints(&self.at.old).into_iter().map(Check::Combinator));
        let is_proved = !premises.is_empty() && self.proves_from(goal, &premises);
        if is_proved {
            self.note("the old checks imply it");
        }
        is_proved
    }

    /// Whether the value passes `goal` on the new side whenever it passes all of `premises` on the old side.
    pub(super) fn proves_from(&self, goal: &Check<'a>, premises: &[Check<'a>]) -> bool {
        let facts = self.shared.facts.borrow().clone();
        let is_proved = in_every_case(|case| {
            let document = &mut Document::new(case, &self.shared);
            self.shared.names.count.get() < MAX_WORK
                && (self.passes(document, goal, "self", Side::New) || self.is_ruled_out(document, premises))
        });
        if !is_proved {
            self.shared.facts.replace(facts);
        }
        is_proved
    }

    pub fn note(&self, fact: &str) {
        self.shared.facts.borrow_mut().insert(fact.to_owned());
    }

    /// What the proofs have used since the last call, as clauses of a sentence.
    pub fn take_facts(&self) -> Vec<String> {
        self.shared.facts.take().into_iter().collect()
    }

    /// The values that an expression reads, and whose schemas were relaxed in a way that CEL can see.
    pub fn relaxed_readings(&self, expr: &'a Expr, root: Option<&Both<'a>>) -> Vec<Reading> {
        let scope = self.scope("self", Side::New).with([("root", Term::of("root".to_owned(), root.cloned()))]);
        self.shared.names.noticed.take();
        self.shared.names.whole(expr, &scope, false);
        self.shared.names.noticed.take().into_iter().filter(|reading| reading.is_relaxed).collect()
    }

    fn is_ruled_out(&self, document: &mut Document<'_, 'a>, premises: &[Check<'a>]) -> bool {
        for premise in premises {
            if document.is_impossible || !self.passes(document, premise, "self", Side::Old) {
                return true;
            }
        }
        // The stored object was valid too.
        let about_one_value = premises.iter().filter(|it| !matches!(it, Check::Rule(rule) if rule.is_transition()));
        for premise in about_one_value {
            if document.case.is_set(IS_UPDATE) && !self.passes(document, premise, "oldSelf", Side::Old) {
                return true;
            }
        }
        document.apply_universals();
        document.is_impossible || document.has_impossible_text()
    }

    /// The variables of a rule whose `self` is the value called `subject`.
    fn scope(&self, subject: &str, side: Side) -> Scope<'a> {
        let term = |name: &str| Term::of(name.to_owned(), Some(self.at.clone()));
        Scope { side, variables: vec![("self", term(subject)), ("oldSelf", term("oldSelf"))] }
    }

    fn passes(&self, document: &mut Document<'_, 'a>, check: &Check<'a>, subject: &str, side: Side) -> bool {
        let scope = self.scope(subject, side);
        let this = scope.variable("self");
        let node = if side == Side::Old { self.at.old.node } else { self.at.new.node };
        let part = document.part(this.clone(), side);
        let is_null = |part: &Part<'_>| matches!(part, Part::Json(serde_json::Value::Null, _));
        // In JSON Schema a combinator applies to null too, so a new one is not assumed to let it pass.
        let skips_null = is_null(&part) && (!node.is_plain || (node.nullable && side == Side::Old));
        match check {
            // `enum` is the one keyword that applies to null.
            Check::Keyword(keyword) => document.passes_keyword(keyword, node.is_plain, &part, side),
            Check::Combinator(combinator) => skips_null || document.passes_combinator(combinator, &part, side, 0),
            Check::Branch(branch) => skips_null || document.passes(*branch, &part, side, 0),
            Check::Required(name) => {
                is_null(&part) || document.type_of(&this) != "object" || document.member(&this, name, side).is_some()
            }
            Check::Rule(rule) => {
                let needs_old = rule.is_transition() && !rule.optional_old_self;
                let mut lacks_old = || {
                    !document.case.flag(IS_UPDATE.to_owned())
                        || is_null(&document.part(scope.variable("oldSelf"), side))
                };
                is_null(&part)
                    || (needs_old && lacks_old())
                    || document.truth(rule.expression.root(), &scope) == Some(true)
            }
        }
    }
}
