//! `allOf`, `anyOf`, `oneOf` and `not`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::{At, Field, Sink};
use crate::path::Path;
use crate::report::{Problem, Reason};

/// The checks of one alternative.
pub type Branch<'f, T> = &'f dyn for<'b> Fn(Field<'b, T>) -> Field<'b, T>;

/// Limits how often one value is tried. If several alternatives recurse into one field, the work grows exponentially.
const MAX_TRIALS: usize = 10_000;
/// Trials are counted only from this nesting depth on. Below it, counting would cost more than it could save.
const COUNTED_NESTING: usize = 4;

/// How often alternatives have been tried on each value, within one outermost combinator.
#[derive(Default)]
pub(crate) struct Trials {
    counts: RefCell<BTreeMap<Path, usize>>,
    is_past_limit: Cell<bool>,
}

impl Trials {
    fn count(&self, at: At<'_>) {
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry(at.path()).or_default();
        *count += 1;
        self.is_past_limit.set(*count > MAX_TRIALS);
    }
}

/// The result of trying one alternative.
struct Attempt {
    errors: Vec<Problem>,
    score: usize,
}

impl<T> Field<'_, T> {
    /// `allOf`.
    pub fn all_of(self, branches: &[Branch<'_, T>]) -> Self {
        let attempts = self.attempt(branches);
        if attempts.iter().any(|attempt| !attempt.errors.is_empty()) {
            self.at.fail_at_root("must meet all of the schema's `allOf` conditions".to_owned());
        }
        for attempt in attempts {
            self.adopt(attempt);
        }
        self
    }

    /// `anyOf`.
    pub fn any_of(self, branches: &[Branch<'_, T>]) -> Self {
        let attempts = self.attempt(branches);
        if !attempts.is_empty() && attempts.iter().all(|attempt| !attempt.errors.is_empty()) {
            self.at.fail_at_root(format!("must fit one of its alternatives, but {}", self.first_errors(&attempts)));
        }
        self.adopt_best(attempts)
    }

    /// `oneOf`.
    pub fn one_of(self, branches: &[Branch<'_, T>]) -> Self {
        let attempts = self.attempt(branches);
        match attempts.iter().filter(|attempt| attempt.errors.is_empty()).count() {
            _ if attempts.is_empty() => {}
            0 => self.at.fail_at_root(format!(
                "must fit exactly one of its alternatives, but {}",
                self.first_errors(&attempts)
            )),
            1 => {}
            fitting => {
                self.at.fail_at_root(format!("must fit exactly one of its alternatives, but fits {fitting}"));
                return self;
            }
        }
        self.adopt_best(attempts)
    }

    /// `not`.
    pub fn none_of(self, branches: &[Branch<'_, T>]) -> Self {
        if self.attempt(branches).iter().any(|attempt| attempt.errors.is_empty()) {
            self.at.fail_at_root("has a form that the schema rules out with `not`".to_owned());
        }
        self
    }

    fn attempt(&self, branches: &[Branch<'_, T>]) -> Vec<Attempt> {
        let Some(value) = self.value else { return Vec::new() };
        let outermost = Trials::default();
        let (nesting, trials) = self.at.sink.trials.unwrap_or((0, &outermost));
        if nesting >= COUNTED_NESTING && !trials.is_past_limit.get() {
            trials.count(self.at);
        }
        let mut attempts = Vec::with_capacity(branches.len());
        for branch in branches {
            if trials.is_past_limit.get() {
                break;
            }
            let sink = Sink { written: self.at.sink.written, trials: Some((nesting + 1, trials)), ..Sink::default() };
            branch(self.at.with_sink(&sink).this(value));
            attempts.push(Attempt { errors: sink.report.take().errors, score: sink.score.get() });
        }
        if outermost.is_past_limit.get() {
            let why =
                format!("needs one value to be checked against alternatives more than the limit of {MAX_TRIALS} times");
            self.at.refuse(Reason::Invalid, why);
            return Vec::new();
        }
        attempts
    }

    /// Adopts the result of the first alternative that matches, or else of the one that came closest.
    fn adopt_best(self, attempts: Vec<Attempt>) -> Self {
        let rank = |attempt: &Attempt| if attempt.errors.is_empty() { usize::MAX } else { attempt.score };
        if let Some(best) = attempts.into_iter().rev().max_by_key(rank) {
            self.adopt(best);
        }
        self
    }

    fn adopt(&self, attempt: Attempt) {
        self.at.add_score(attempt.score);
        // Ratcheting ignores the errors of an alternative only if the whole value is unchanged.
        if !attempt.errors.is_empty() && !self.at.is_ratcheted() {
            for error in attempt.errors {
                self.at.push(error);
            }
        }
    }

    /// Describes the first error of each alternative.
    fn first_errors(&self, attempts: &[Attempt]) -> String {
        const LONGEST: usize = 120;
        let depth = self.at.path().0.len();
        let describe = |error: &Problem| {
            let mut error = error.clone();
            error.path.0.drain(..depth.min(error.path.0.len()));
            error.to_string().chars().take(LONGEST).collect()
        };
        let all: Vec<String> = attempts.iter().filter_map(|attempt| attempt.errors.first()).map(describe).collect();
        format!("fits none ({})", all.join("; or "))
    }
}
