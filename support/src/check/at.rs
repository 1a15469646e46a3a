//! Tracks the path of the value that is being checked, and collects its problems.

use std::cell::{Cell, RefCell};

use serde_json::Value;

use super::combinator::Trials;
use crate::cel::{self, Budget};
use crate::path::{Keys, Path, ROOT, Step};
use crate::report::{Cause, Problem, Reason, Report};

/// The maximum number of errors for one value, and also of warnings. Each takes far more memory than the text it is
/// about.
const MAX_PROBLEMS: usize = 200_000;
/// How many problems of one value get a suggestion. Each one takes a comparison with all the valid names.
const MAX_HINTS: usize = 100;

/// Gathers the problems of one run.
#[derive(Default)]
pub(crate) struct Sink<'a> {
    pub report: RefCell<Report>,
    pub written: Written<'a>,
    /// The fields of the document whose default could not be computed.
    pub failed_defaults: &'a [(Path, cel::Error)],
    /// On an update, returns whether the value at a path equals the stored one. Errors in such values are ignored.
    pub unchanged: Option<&'a dyn Fn(&Path) -> bool>,
    /// On an update, returns whether the stored object lacks the field at a path.
    pub added: Option<&'a dyn Fn(&Path) -> bool>,
    /// How many checks ran, which decides whose errors a failed `anyOf` or `oneOf` shows.
    pub score: Cell<usize>,
    /// Set inside an alternative of a combinator: the nesting depth, and how often each value has been tried.
    pub trials: Option<(usize, &'a Trials)>,
    /// Whether a duplicate has been found in a list of type `set` or `map`.
    pub saw_duplicate: Cell<bool>,
    pub budget: Budget,
    pub budget_spent: Cell<bool>,
    /// The time that protovalidate's rules see, once it has been given or read.
    #[cfg(feature = "protobuf")]
    pub now: Cell<Option<std::time::SystemTime>>,
}

/// The original document. Unlike a typed value, it distinguishes `1` from `1.0`.
#[derive(Clone, Copy, Default)]
pub(crate) enum Written<'a> {
    /// The value did not come from a document.
    #[default]
    Nowhere,
    Document(&'a Value),
    /// There was a document, but it was not kept. The flag is set if a check needed to read it.
    Unread(&'a Cell<bool>),
}

impl Sink<'_> {
    #[inline]
    pub fn root(&self) -> At<'_> {
        At { sink: self, parent: None, step: Link::Index(0), warns: false }
    }
}

#[derive(Clone, Copy)]
enum Link<'a> {
    Field(&'a str),
    Key(&'a str),
    Index(usize),
}

/// A position in the value that is being checked. It lives on the stack, so a valid value costs no allocation.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub(crate) sink: &'a Sink<'a>,
    parent: Option<&'a At<'a>>,
    step: Link<'a>,
    warns: bool,
}

impl At<'_> {
    /// The position of a property.
    #[inline]
    pub fn property<'b>(&'b self, name: &'b str) -> At<'b> {
        self.below(Link::Field(name))
    }

    /// The position of a map's value.
    #[inline]
    pub fn key<'b>(&'b self, key: &'b str) -> At<'b> {
        self.below(Link::Key(key))
    }

    /// The position of a list's item.
    #[inline]
    pub fn index(&self, index: usize) -> At<'_> {
        self.below(Link::Index(index))
    }

    /// Returns the same position, but with problems reported as warnings.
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

    /// Whether the value comes from a document. On the fast path, asking makes admission start again on the plain path.
    pub(crate) fn has_document(&self) -> bool {
        self.written().is_some() || matches!(self.sink.written, Written::Unread(_))
    }

    /// The value at this position in the original document, if there is one.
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

    /// Whether ratcheting ignores schema errors in this value, because it is unchanged.
    pub(crate) fn is_ratcheted(&self) -> bool {
        self.sink.unchanged.is_some_and(|unchanged| unchanged(&self.path()))
    }

    /// Whether the stored document has no value here. Its typed form may still have a placeholder for a required field.
    #[inline]
    pub(crate) fn is_added(&self) -> bool {
        self.sink.added.is_some_and(|added| added(&self.path()))
    }

    /// Creates a problem at this position. `keys` sets how map keys are written in its `field`.
    pub(crate) fn problem(&self, keys: Keys, reason: Reason, message: impl Into<String>) -> Problem {
        let path = self.path();
        Problem { field: path.format(keys), ..Problem::new(path, reason, message) }
    }

    /// Reports that a schema keyword is violated, unless ratcheting ignores the error.
    ///
    /// Cold functions take `self` by value, so that a passing check does not have to store it in memory.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail(self, reason: Reason, cause: Cause, message: impl Into<String>) {
        if !self.is_ratcheted() {
            self.push(Problem { cause, ..Problem::new(self.path(), reason, message) });
        }
    }

    /// Like `fail`, but builds the message in this cold function instead of in the caller.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail_with(self, reason: Reason, cause: Cause, message: impl FnOnce() -> String) {
        self.fail(reason, cause, message());
    }

    /// Like `fail`, for a keyword that the API server reports without a field path.
    #[cold]
    pub(crate) fn fail_at_root(&self, explanation: String) {
        if !self.is_ratcheted() {
            self.push(Problem::with_path_in_message(self.path(), ROOT, Reason::Invalid, explanation));
        }
    }

    /// Reports a problem that ratcheting never ignores.
    #[cold]
    pub(crate) fn refuse(&self, reason: Reason, message: impl Into<String>) {
        self.push(Problem::new(self.path(), reason, message));
    }

    /// Reports that the default of the field at the relative `path` failed, unless it only read an absent field.
    pub(crate) fn default_failed(self, path: &Path, error: &cel::Error) {
        if error.is_absence() {
            return;
        }
        let message = format!("is not set, and its `defaultExpression` fails: {}", error.cause());
        self.push(Problem::new(self.path().join(path), Reason::Invalid, message));
    }

    /// "; did you mean …?" for the next problem, or an empty string.
    pub(crate) fn hint<'n>(&self, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> String {
        let report = self.sink.report.borrow();
        let is_wanted = report.errors.len() + report.warnings.len() < MAX_HINTS;
        if is_wanted { crate::suggest::did_you_mean(name, candidates) } else { String::new() }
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
