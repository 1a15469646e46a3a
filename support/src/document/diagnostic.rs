//! A message about a place in a file.

use std::fmt;

use super::{Location, Origin, hints};
use crate::report::Problem;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The work can't be done.
    Error,
    /// The work is done, but perhaps not as it was meant.
    Warning,
    /// Only for information.
    Note,
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// The place, if there is one.
    pub location: Option<Location>,
    /// A way out.
    pub help: Option<String>,
    /// Whether the place's line must not be shown.
    pub secret: bool,
}

impl Diagnostic {
    /// A message with no place yet.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), location: None, help: None, secret: false }
    }

    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// A problem of a document, at its line.
    pub fn of(problem: &Problem, severity: Severity, origin: &Origin) -> Self {
        if problem.is_rules_skipped() {
            return Self::new(Severity::Note, problem.explanation());
        }
        let place = origin.locate(&problem.path);
        let help = hints::for_problem(problem, &place);
        Self { secret: problem.secret, help, ..Self::new(severity, problem.to_string()).at(place) }
    }

    /// The same message at a place.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// The same message with a way out.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same message, whose line is not shown.
    pub(super) fn without_excerpt(self) -> Self {
        Self { secret: true, ..self }
    }

    /// The same error of a parser without the input that it quotes, which starts at a backtick.
    pub(super) fn without_quotation(self) -> Self {
        let Some((before, quoted)) = self.message.split_once('`') else { return self };
        let after = quoted.rsplit_once('`').map_or("", |(_, after)| after.trim_start_matches('\''));
        Self { message: [before.trim_end_matches([' ', ':']), after].concat(), ..self }
    }

    /// Makes the line secret if it has one of these words, in either case.
    pub(crate) fn hide_if_line_has(&mut self, words: &[impl AsRef<str>]) {
        let line = self.location.as_ref().map(|place| place.line_text().to_ascii_lowercase()).unwrap_or_default();
        self.secret |= words.iter().any(|word| line.contains(&word.as_ref().to_ascii_lowercase()));
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(f, "{severity}: {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl std::error::Error for Diagnostic {}
