//! What a caller asks for, and what comes back.

use serde_json::Value;

use crate::report::Report;

/// What to do about a field that the schema lacks. It is pruned either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownFields {
    /// Refuse the document, as kubectl does by default.
    #[default]
    Error,
    /// Only warn.
    Warn,
}

/// How to admit a document. The default is a create that refuses unknown fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The stored object, if this is an update. It need not be valid.
    pub old: Option<&'a Value>,
    /// What to do about unknown fields.
    pub unknown_fields: UnknownFields,
    /// Whether to leave out what rules files add.
    pub schema_only: bool,
}

impl<'a> Options<'a> {
    /// The same options, for an update of `old`.
    #[must_use]
    pub fn updating(self, old: &'a Value) -> Self {
        Self { old: Some(old), ..self }
    }

    /// The same options, with another treatment of unknown fields.
    #[must_use]
    pub fn unknown_fields(self, unknown_fields: UnknownFields) -> Self {
        Self { unknown_fields, ..self }
    }

    /// The same options, with or without what rules files add.
    #[must_use]
    pub fn schema_only(self, schema_only: bool) -> Self {
        Self { schema_only, ..self }
    }
}

/// The answer to a document.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict<T> {
    /// What would be stored, if the report has no error.
    pub value: Option<T>,
    /// Every error and warning.
    pub report: Report,
}

impl<T> Verdict<T> {
    /// A verdict that keeps `value` only if the report allows.
    #[doc(hidden)]
    pub fn new(value: Option<T>, report: Report) -> Self {
        Self { value: value.filter(|_| report.is_valid()), report }
    }

    /// The value without its warnings, or else the report.
    pub fn into_result(self) -> Result<T, Report> {
        self.value.ok_or(self.report)
    }

    /// The same verdict on another form of the value.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Verdict<U> {
        Verdict { value: self.value.map(convert), report: self.report }
    }
}
