//! The place that is being checked, and where its problems go.

use std::cell::{Cell, RefCell};

use serde_json::Value;

use super::combinator::Trials;
use crate::cel::Budget;
use crate::path::{Keys, Path, ROOT, Step};
use crate::report::{Problem, Reason, Report};

/// How many errors one value may have, and how many warnings. Each takes far more memory than the text that it is about.
const MAX_PROBLEMS: usize = 200_000;

/// Gathers the problems of one run.
#[derive(Default)]
pub(crate) struct Sink<'a> {
    pub report: RefCell<Report>,
    pub written: Written<'a>,
    /// On an update: whether the value at a path equals the stored one, so that its errors are forgiven.
    pub unchanged: Option<&'a dyn Fn(&Path) -> bool>,
    /// On an update: whether the stored object lacks the field at a path.
    pub added: Option<&'a dyn Fn(&Path) -> bool>,
    /// How many checks ran, which decides whose errors a failed `anyOf` or `oneOf` shows.
    pub score: Cell<usize>,
    /// Inside an alternative: how many are around it, and what they have tried.
    pub trials: Option<(usize, &'a Trials)>,
    /// Whether a set or a keyed list has been found with a duplicate.
    pub saw_duplicate: Cell<bool>,
    pub budget: Budget,
    pub budget_spent: Cell<bool>,
}

/// The document as it was written, which knows `1` from `1.0` where a typed value does not.
#[derive(Clone, Copy, Default)]
pub(crate) enum Written<'a> {
    /// The value came from no document.
    #[default]
    Nowhere,
    Document(&'a Value),
    /// There is a document, which was not kept. The flag is set if a check would have looked at it.
    Unread(&'a Cell<bool>),
}

impl Sink<'_> {
    #[inline]
    pub fn root(&self) -> At<'_> {
        At { sink: self, parent: None, step: Link::Index(0), warns: false }
    }

    /// Whether an error so far keeps CEL rules from running.
    #[inline]
    pub fn blocks_rules(&self) -> bool {
        self.report.borrow().errors.iter().any(|error| error.reason.blocks_rules())
    }
}

#[derive(Clone, Copy)]
enum Link<'a> {
    Field(&'a str),
    Key(&'a str),
    Index(usize),
}

/// A place in the value that is being checked. It lives on the stack, so a valid value costs no allocation.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub(crate) sink: &'a Sink<'a>,
    parent: Option<&'a At<'a>>,
    step: Link<'a>,
    warns: bool,
}

impl At<'_> {
    /// The place of a property.
    #[inline]
    pub fn property<'b>(&'b self, name: &'b str) -> At<'b> {
        self.below(Link::Field(name))
    }

    /// The place of a map's value.
    #[inline]
    pub fn key<'b>(&'b self, key: &'b str) -> At<'b> {
        self.below(Link::Key(key))
    }

    /// The place of a list's item.
    #[inline]
    pub fn index(&self, index: usize) -> At<'_> {
        self.below(Link::Index(index))
    }

    /// The same place, where problems are only warnings.
    #[must_use]
    pub fn warning(self) -> Self {
        Self { warns: true, ..self }
    }

    #[inline]
    fn below<'b>(&'b self, step: Link<'b>) -> At<'b> {
        At { sink: self.sink, parent: Some(self), step, warns: self.warns }
    }

    pub(crate) fn with_sink<'b>(&'b self, sink: &'b Sink<'b>) -> At<'b> {
        At { sink, parent: self.parent, step: self.step, warns: false }
    }

    pub(crate) fn path(&self) -> Path {
        let places = std::iter::successors(Some(self), |at| at.parent).filter(|at| at.parent.is_some());
        let mut steps: Vec<_> = places
            .map(|at| match at.step {
                Link::Field(name) => Step::Field(name.to_owned()),
                Link::Key(key) => Step::Key(key.to_owned()),
                Link::Index(index) => Step::Index(index),
            })
            .collect();
        steps.reverse();
        Path(steps)
    }

    /// The value here as the document spelt it, if there is a document.
    pub(crate) fn written(&self) -> Option<&Value> {
        match self.sink.written {
            Written::Nowhere => None,
            Written::Document(document) => self.path().find(document),
            Written::Unread(was_missed) => {
                was_missed.set(true);
                None
            }
        }
    }

    /// Whether ratcheting forgives what the schema has against the value here.
    pub(crate) fn is_forgiven(&self) -> bool {
        self.sink.unchanged.is_some_and(|unchanged| unchanged(&self.path()))
    }

    /// Whether the stored document has nothing here, although its typed form may have a stand-in for a required field.
    #[inline]
    pub(crate) fn is_added(&self) -> bool {
        self.sink.added.is_some_and(|added| added(&self.path()))
    }

    /// A problem here, with the map keys in its `field` spelt as given.
    pub(crate) fn problem(&self, keys: Keys, reason: Reason, message: impl Into<String>) -> Problem {
        let path = self.path();
        Problem { field: path.spell(keys), ..Problem::new(path, reason, message) }
    }

    /// Reports a broken schema keyword, unless ratcheting forgives it.
    ///
    /// Cold functions take the place by value, so that a check that holds need not put it in memory.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail(self, reason: Reason, message: impl Into<String>) {
        if !self.is_forgiven() {
            self.refuse(reason, message);
        }
    }

    /// The same with a message that is yet to be made.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail_with(self, reason: Reason, message: impl FnOnce() -> String) {
        self.fail(reason, message());
    }

    /// The same for a keyword that the server reports with no field.
    #[cold]
    pub(crate) fn fail_at_root(&self, explanation: String) {
        if !self.is_forgiven() {
            self.push(Problem::misplaced(self.path(), ROOT, Reason::Invalid, explanation));
        }
    }

    /// Reports a problem that is never forgiven.
    #[cold]
    pub(crate) fn refuse(&self, reason: Reason, message: impl Into<String>) {
        self.push(Problem::new(self.path(), reason, message));
    }

    pub(crate) fn push(&self, problem: Problem) {
        let mut report = self.sink.report.borrow_mut();
        let problems = if self.warns { &mut report.warnings } else { &mut report.errors };
        if problems.len() < MAX_PROBLEMS {
            problems.push(problem);
        } else if problems.len() == MAX_PROBLEMS {
            let message =
                format!("there are more problems than the limit of {MAX_PROBLEMS}, and the rest are not listed");
            problems.push(Problem::new(Path::default(), Reason::Invalid, message));
        }
    }

    #[inline]
    pub(crate) fn add_score(&self, score: usize) {
        self.sink.score.set(self.sink.score.get().wrapping_add(score));
    }
}
