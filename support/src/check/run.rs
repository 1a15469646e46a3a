//! Runs all the checks of a schema in the order that the API server does.

use super::{At, Sink};
use crate::path::Hop;
use crate::report::{Problem, Reason, Report};

/// The checks of one schema on values of type `T`. They are either generated code or interpreted from a loaded schema.
pub trait Checks<T> {
    /// Checks the schema's keywords.
    fn keywords(&self, value: &T, at: At<'_>);
    /// Whether the schema has a CEL rule anywhere.
    fn has_rules(&self) -> bool;
    /// Runs the schema's CEL rules.
    fn rules(&self, new: &T, old: Option<&T>, at: At<'_>);
    /// Checks the keywords that rules files add.
    fn added_keywords(&self, value: &T, at: At<'_>);
    /// Runs the CEL rules that rules files add.
    fn added_rules(&self, new: &T, old: Option<&T>, at: At<'_>);
    /// Calls `hide` with each field that rules files mark as secret.
    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>]));
}

/// Runs the schema's checks in the server's order, and then those of rules files, as a webhook would.
#[inline]
pub(crate) fn run_checks<T>(
    checks: &impl Checks<T>,
    sink: &Sink<'_>,
    new: &T,
    old: Option<&T>,
    schema_only: bool,
) -> Report {
    checks.keywords(new, sink.root());
    if let Some(old) = old.filter(|_| sink.saw_duplicate.get()) {
        let stored = Sink::default();
        checks.keywords(old, stored.root());
        // If the stored object has a duplicate anywhere, the server skips all list type checks.
        if stored.saw_duplicate.get() {
            sink.report.borrow_mut().errors.retain(|error| error.reason != Reason::Duplicate);
        }
    }
    let is_blocked = sink.report.borrow().errors.iter().any(|error| error.reason.blocks_rules());
    if checks.has_rules() {
        if is_blocked {
            sink.root().push(Problem::rules_skipped());
        } else {
            checks.rules(new, old, sink.root());
        }
    }
    if !schema_only {
        checks.added_keywords(new, sink.root());
        if !is_blocked {
            for (path, error) in sink.failed_defaults {
                sink.root().default_failed(path, error);
            }
            checks.added_rules(new, old, sink.root());
        }
    }
    sink.report.take().with_secrets_hidden(checks)
}

impl Report {
    /// Hides the values of the fields that rules files mark as secret.
    #[doc(hidden)]
    #[inline]
    pub fn with_secrets_hidden<T>(mut self, checks: &impl Checks<T>) -> Self {
        if !(self.errors.is_empty() && self.warnings.is_empty()) {
            checks.secrets(&mut |secret| self.hide(secret));
        }
        self
    }
}
