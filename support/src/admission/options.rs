//! The options and the result of admission.

use std::time::SystemTime;

use serde_json::Value;

use crate::report::Report;

/// How to report a field that is not in the schema. The field is pruned in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownFields {
    /// Reject the document, as kubectl does by default.
    #[default]
    Error,
    /// Report a warning and accept the document.
    Warn,
}

/// How to admit a document. The default is a create request that rejects unknown fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The stored object, if this is an update. It need not be valid.
    pub old: Option<&'a Value>,
    /// What to do about unknown fields.
    pub unknown_fields: UnknownFields,
    /// Whether to ignore the checks and defaults that rules files add.
    pub schema_only: bool,
    /// The time that protovalidate's rules see as `now`. By default it is that of the system's clock.
    pub now: Option<SystemTime>,
    /// Whether `status` is validated and kept even if it is a subresource.
    pub(crate) keeps_status: bool,
}

impl<'a> Options<'a> {
    /// Treats the document as an update of `old`.
    #[must_use]
    pub fn updating(self, old: &'a Value) -> Self {
        Self { old: Some(old), ..self }
    }

    /// Sets how unknown fields are reported.
    #[must_use]
    pub fn unknown_fields(self, unknown_fields: UnknownFields) -> Self {
        Self { unknown_fields, ..self }
    }

    /// Sets whether to ignore the checks and defaults that rules files add.
    #[must_use]
    pub fn schema_only(self, schema_only: bool) -> Self {
        Self { schema_only, ..self }
    }

    /// Sets the time that protovalidate's rules see as `now`.
    #[must_use]
    pub fn at(self, now: SystemTime) -> Self {
        Self { now: Some(now), ..self }
    }

    /// The same options, for a whole object as the server stores it, with its status.
    #[must_use]
    #[doc(hidden)]
    pub fn keeping_status(self) -> Self {
        Self { keeps_status: true, ..self }
    }
}

/// The result of admitting a document.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict<T> {
    /// The value that would be stored, or `None` if the report has errors.
    pub value: Option<T>,
    /// Every error and warning.
    pub report: Report,
}

impl<T> Verdict<T> {
    /// Creates a verdict. `value` is dropped if the report has errors.
    #[doc(hidden)]
    pub fn new(value: Option<T>, report: Report) -> Self {
        Self { value: value.filter(|_| report.is_valid()), report }
    }

    /// Returns the value and discards any warnings, or returns the report if the document is invalid.
    pub fn into_result(self) -> Result<T, Report> {
        self.value.ok_or(self.report)
    }

    /// Converts the value and keeps the report.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Verdict<U> {
        Verdict { value: self.value.map(convert), report: self.report }
    }
}
