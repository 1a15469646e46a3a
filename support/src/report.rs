//! Validation errors and warnings.

use std::fmt;

use crate::path::{Hop, Path, Step};

/// The type of a [`Problem`], as kube-apiserver names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A required field is missing.
    Required,
    /// A value is not among those that an `enum` lists.
    NotSupported,
    /// A value has the wrong type or format.
    TypeInvalid,
    /// A string is too long.
    TooLong,
    /// A list has too many items, or an object has too many fields.
    TooMany,
    /// The value violates any other constraint or rule.
    Invalid,
    /// A list of type `set` or `map` has a duplicate item.
    Duplicate,
    /// A rule forbids the value.
    Forbidden,
    /// The schema has no such field.
    UnknownField,
    /// The document can't be read as an object of its kind at all.
    BadRequest,
}

impl Reason {
    /// The API server's name for the reason, such as `FieldValueRequired`.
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

    /// Whether an error with this reason makes the API server skip all CEL rules.
    pub(crate) fn blocks_rules(self) -> bool {
        matches!(self, Self::Required | Self::NotSupported | Self::TypeInvalid | Self::TooLong | Self::TooMany)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The check that found a [`Problem`], for the checks that a [`Reason`] does not tell apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A string does not match its `pattern`.
    Pattern,
    /// A number, a length or a count is out of bounds, or a number breaks `multipleOf`.
    Limit,
    /// The CEL rule with this text is false, or could not be evaluated.
    Rule(String),
    /// A protovalidate rule is violated.
    Violation(Box<Violated>),
    /// Other errors kept the CEL rules from running.
    RulesSkipped,
    /// Any other check.
    Other,
}

/// The protovalidate rule that a [`Problem`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violated {
    /// The rule's id, such as `string.min_len`.
    pub rule_id: String,
    /// Whether a map's key violates the rule, rather than its value.
    pub for_key: bool,
    /// Where the rule is in the field's `FieldRules`, as an encoded `FieldPath`.
    pub(crate) path: Vec<u8>,
}

/// One validation error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The path of the value that has the problem.
    pub path: Path,
    /// The field path that the API server reports. For some problems this is only `<nil>`.
    pub field: String,
    /// The type of the problem.
    pub reason: Reason,
    /// The check that found it.
    pub cause: Cause,
    /// What is wrong. For a CEL rule, this is exactly the API server's message.
    pub message: String,
    /// Whether the problem concerns a secret field, in which case its source line should not be shown.
    pub secret: bool,
    pub(crate) explanation: Option<Box<str>>,
    /// Whether the message quotes the value, or something inside it.
    pub(crate) quotes_value: bool,
}

const RULES_SKIPPED: &str = "Invalid value: null: some validation rules were not checked because the object was \
                             invalid; correct the existing errors to complete validation";

impl Problem {
    /// A problem at `path`.
    pub fn new(path: Path, reason: Reason, message: impl Into<String>) -> Self {
        let field = path.format(crate::path::Keys::Dotted);
        let quotes_value = matches!(reason, Reason::NotSupported | Reason::Duplicate | Reason::TypeInvalid);
        let message = message.into();
        Self { path, field, reason, cause: Cause::Other, message, secret: false, explanation: None, quotes_value }
    }

    /// A readable description: [`message`](Self::message) without the API server's boilerplate.
    pub fn explanation(&self) -> &str {
        self.explanation.as_deref().unwrap_or(&self.message)
    }

    /// Whether this problem only reports that CEL rules were skipped because of other errors.
    pub fn is_rules_skipped(&self) -> bool {
        self.cause == Cause::RulesSkipped
    }

    /// Creates a problem whose `field` does not identify the value, so the message includes the path instead.
    pub(crate) fn with_path_in_message(path: Path, field: &str, reason: Reason, explanation: String) -> Self {
        let message = format!("{path} {explanation}").trim_start().to_owned();
        let (field, quotes_value) = (field.to_owned(), explanation.contains('('));
        Self { field, quotes_value, explanation: Some(explanation.into()), ..Self::new(path, reason, message) }
    }

    pub(crate) fn rules_skipped() -> Self {
        let explanation = "the schema's CEL rules are checked once the other errors are fixed".to_owned();
        Self {
            cause: Cause::RulesSkipped,
            explanation: Some(explanation.into()),
            ..Self::new(Path::default(), Reason::Invalid, RULES_SKIPPED)
        }
    }

    pub(crate) fn hide_if_within(&mut self, secret: &[Hop<'_>]) {
        if !secret.iter().zip(&self.path.0).all(|(hop, step)| hop.matches(step)) {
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

    /// Whether the message may quote part of a value. Strings are shown in double quotes, and lists and objects as
    /// JSON. The errors of alternatives, which may quote numbers, are in parentheses.
    fn quotes_parts(&self) -> bool {
        self.explanation().contains(['"', '[', '{', '('])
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

/// All the errors and warnings from validating one value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The problems that make the value invalid.
    pub errors: Vec<Problem>,
    /// The problems that are worth knowing about but do not make the value invalid.
    pub warnings: Vec<Problem>,
}

impl Report {
    /// The report on an object that lacks the top-level field `name`.
    #[doc(hidden)]
    pub fn missing(name: &str) -> Self {
        let problem = Problem::new(Path::default().field(name), Reason::Required, "is required");
        Self { errors: vec![problem], ..Self::default() }
    }

    /// Whether there is no error. There may be warnings.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.errors.is_empty()
    }

    /// Returns `Err(self)` if the report has any errors, and `Ok(())` otherwise.
    #[inline]
    pub fn into_result(self) -> Result<(), Self> {
        if self.is_valid() { Ok(()) } else { Err(self) }
    }

    /// Hides the values of a Kubernetes Secret. Wrong indentation can put them anywhere, so only problems with the
    /// known fields of `metadata` are left as they are.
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
        for problem in self.errors.iter_mut().chain(&mut self.warnings) {
            problem.hide_if_within(secret);
        }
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

impl From<Problem> for Report {
    fn from(error: Problem) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}
