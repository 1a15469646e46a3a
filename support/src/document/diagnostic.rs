//! A message about a location in a file.

use std::fmt;

use super::{Location, Origin, hints};
use crate::report::Problem;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The operation failed.
    Error,
    /// The operation succeeded, but the result may not be what was intended.
    Warning,
    /// Only for information.
    Note,
}

impl Severity {
    /// The word that introduces a message.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How serious the problem is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where the problem is, if it has a location.
    pub location: Option<Location>,
    /// A suggestion for fixing the problem.
    pub help: Option<String>,
    /// Whether the source line may contain a secret, and so must not be shown.
    pub secret: bool,
}

impl Diagnostic {
    /// Creates a diagnostic without a location.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), location: None, help: None, secret: false }
    }

    /// Creates an error without a location.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// Creates a warning without a location.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// Creates a diagnostic that points at the line of a validation problem.
    pub fn of(problem: &Problem, severity: Severity, origin: &Origin) -> Self {
        if problem.is_rules_skipped() {
            return Self::new(Severity::Note, problem.explanation());
        }
        let place = origin.locate(&problem.path);
        let help = hints::for_problem(problem, &place);
        Self { secret: problem.secret, help, ..Self::new(severity, problem.to_string()).at(place) }
    }

    /// Sets the location.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// Adds a suggestion for fixing the problem.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Hides the source line.
    pub(super) fn without_excerpt(self) -> Self {
        Self { secret: true, ..self }
    }

    /// Removes the input that a parser's error message quotes, which starts at a backtick.
    pub(super) fn without_quotation(self) -> Self {
        let Some((before, quoted)) = self.message.split_once('`') else { return self };
        let after = quoted.rsplit_once('`').map_or("", |(_, after)| after.trim_start_matches('\''));
        Self { message: [before.trim_end_matches([' ', ':']), after].concat(), ..self }
    }

    /// Marks the line as secret if it contains one of these words, ignoring case.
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
        write!(f, "{}: {}", self.severity.name(), self.message)?;
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}
