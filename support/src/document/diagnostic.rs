//! A message about a place in a file.

use std::fmt;
use std::sync::Arc;

use super::{Origin, Source};
use crate::report::Problem;

/// A place in a file.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) source: Arc<Source>,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// How many characters of the line are meant.
    pub width: usize,
}

impl Location {
    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The text of the line.
    pub fn line_text(&self) -> &str {
        self.source.line(self.line)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line, self.column)
    }
}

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
        Self { secret: problem.secret, ..Self::new(severity, problem.to_string()).at(origin.locate(&problem.path)) }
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
