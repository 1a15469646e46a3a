//! What is wrong with a value.

use std::fmt;

use crate::path::{Hop, Path, Step};

/// The class of a [`Problem`], as kube-apiserver names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A field that must be there is missing.
    Required,
    /// A value is not among those that an `enum` lists.
    NotSupported,
    /// A value has the wrong type or format.
    TypeInvalid,
    /// A string is too long.
    TooLong,
    /// A list or an object holds too much.
    TooMany,
    /// Any other constraint or rule is broken.
    Invalid,
    /// A set or a keyed list holds an item twice.
    Duplicate,
    /// A rule forbids the value.
    Forbidden,
    /// The schema has no such field.
    UnknownField,
    /// The document can't be read as an object of its kind at all.
    BadRequest,
}

impl Reason {
    /// The server's spelling, such as `FieldValueRequired`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Required => "FieldValueRequired",
            Self::NotSupported => "FieldValueNotSupported",
            Self::TypeInvalid => "FieldValueTypeInvalid",
            Self::TooLong => "FieldValueTooLong",
            Self::TooMany => "FieldValueTooMany",
            Self::Invalid => "FieldValueInvalid",
            Self::Duplicate => "FieldValueDuplicate",
            Self::Forbidden => "FieldValueForbidden",
            Self::UnknownField => "UnknownField",
            Self::BadRequest => "BadRequest",
        }
    }

    /// Whether the server runs no CEL rule once it has seen such an error.
    pub(crate) fn blocks_rules(self) -> bool {
        matches!(self, Self::Required | Self::NotSupported | Self::TypeInvalid | Self::TooLong | Self::TooMany)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One thing that is wrong with a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Where it is.
    pub path: Path,
    /// Where the server says it is, which for some problems is only `<nil>`.
    pub field: String,
    /// Its class.
    pub reason: Reason,
    /// What is wrong. For a CEL rule this is the server's text, to the letter.
    pub message: String,
    /// Whether it concerns a secret field, whose line should not be shown.
    pub secret: bool,
    pub(crate) explanation: Option<String>,
    /// Whether the message quotes the value, or something inside it.
    pub(crate) quotes_value: bool,
}

const RULES_SKIPPED: &str = "Invalid value: null: some validation rules were not checked because the object was \
                             invalid; correct the existing errors to complete validation";

impl Problem {
    /// A problem at `path`.
    pub fn new(path: Path, reason: Reason, message: impl Into<String>) -> Self {
        let field = path.spell(crate::path::Keys::Dotted);
        let quotes_value = matches!(reason, Reason::NotSupported | Reason::Duplicate | Reason::TypeInvalid);
        Self { path, field, reason, message: message.into(), secret: false, explanation: None, quotes_value }
    }

    /// What is wrong, for a person: [`message`](Self::message) without the server's boilerplate.
    pub fn explanation(&self) -> &str {
        self.explanation.as_deref().unwrap_or(&self.message)
    }

    /// Whether this only says that the other errors kept the CEL rules from running.
    pub fn is_rules_skipped(&self) -> bool {
        self.message == RULES_SKIPPED
    }

    /// A problem whose `field` does not say where it is, so that its message has to.
    pub(crate) fn misplaced(path: Path, field: &str, reason: Reason, explanation: String) -> Self {
        let message = format!("{path} {explanation}").trim_start().to_owned();
        Self { field: field.to_owned(), explanation: Some(explanation), ..Self::new(path, reason, message) }
    }

    pub(crate) fn rules_skipped() -> Self {
        let explanation = "the schema's CEL rules are checked once the other errors are mended".to_owned();
        Self { explanation: Some(explanation), ..Self::new(Path::default(), Reason::Invalid, RULES_SKIPPED) }
    }

    pub(crate) fn hide_if_within(&mut self, secret: &[Hop<'_>]) {
        if !secret.iter().zip(&self.path.0).all(|(hop, step)| hop.takes(step)) {
            return;
        }
        // The problem may also be about a list or an object that holds the secret.
        let further = secret.get(self.path.0.len()..).unwrap_or_default();
        // An excerpt shows the items of a list, but not the fields of an object.
        self.secret |= further.iter().all(|hop| *hop == Hop::Each);
        if self.quotes_value && (further.is_empty() || self.quotes_parts()) {
            self.message = "has a value that is not allowed here (it is secret, and not shown)".to_owned();
            self.explanation = None;
        }
    }

    /// Messages quote strings between double quotes, and lists and objects as JSON.
    fn quotes_parts(&self) -> bool {
        self.explanation().contains(['"', '[', '{'])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.0.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(self.explanation())
    }
}

/// Every problem of one value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What makes the value invalid.
    pub errors: Vec<Problem>,
    /// What is worth knowing, but no reason to refuse the value.
    pub warnings: Vec<Problem>,
}

impl Report {
    /// Whether there is no error. There may be warnings.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.errors.is_empty()
    }

    /// The report as an error, if it has any.
    #[inline]
    pub fn into_result(self) -> Result<(), Self> {
        if self.is_valid() { Ok(()) } else { Err(self) }
    }

    /// Hides the values of a Kubernetes Secret. They may be anywhere but in its metadata, if it is indented wrongly.
    #[doc(hidden)]
    pub fn hide_values_of_secret(&mut self) {
        for problem in self.errors.iter_mut().chain(&mut self.warnings) {
            if problem.reason == Reason::UnknownField || problem.path.0.first().and_then(Step::name) != Some("metadata")
            {
                problem.hide_if_within(&[]);
            }
        }
    }

    pub(crate) fn hide(&mut self, secret: &[Hop<'_>]) {
        self.errors.iter_mut().chain(&mut self.warnings).for_each(|problem| problem.hide_if_within(secret));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let warnings = self.warnings.iter().map(|warning| format!("warning: {warning}"));
        let lines: Vec<_> = self.errors.iter().map(Problem::to_string).chain(warnings).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Report {}
