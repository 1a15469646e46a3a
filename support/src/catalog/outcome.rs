//! The result of validating one document.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use crate::admission::Verdict;
use crate::document::{Diagnostic, Document, Origin, Severity};
use crate::report::{Problem, Reason};

/// Whether a document passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It would be admitted.
    Valid,
    /// It would be rejected.
    Invalid,
    /// There is no schema for it.
    Skipped,
}

/// A document's identity and its validation result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Where the document is.
    pub origin: Origin,
    /// Its `apiVersion`, or the empty string if it has none.
    pub api_version: String,
    /// Its `kind`, or the empty string if it has none.
    pub kind: String,
    /// Its `metadata.name`, or the empty string if it has none.
    pub name: String,
    /// Whether it was validated as an update of a stored object.
    pub is_update: bool,
    /// The validation result, or `None` if the document was skipped.
    pub verdict: Option<Verdict<Value>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    file: &'a str,
    index: usize,
    api_version: &'a str,
    kind: &'a str,
    name: &'a str,
    status: Status,
    errors: Vec<Entry<'a>>,
    warnings: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<&'a Value>,
}

#[derive(Serialize)]
struct Entry<'a> {
    field: &'a str,
    reason: &'a str,
    message: &'a str,
    line: usize,
    column: usize,
}

impl Outcome {
    pub(super) fn skipped(document: &Document) -> Self {
        let [api_version, kind, name] = [document.api_version(), document.kind(), document.name()].map(str::to_owned);
        Self { origin: document.origin.clone(), api_version, kind, name, is_update: false, verdict: None }
    }

    /// Whether the document passed.
    pub fn status(&self) -> Status {
        match &self.verdict {
            Some(verdict) if verdict.report.is_valid() => Status::Valid,
            Some(_) => Status::Invalid,
            None => Status::Skipped,
        }
    }

    /// The line that `keelgen validate --format json` prints, with the admitted object if asked for.
    pub fn to_json_line(&self, with_object: bool) -> String {
        let report = self.verdict.as_ref().map(|verdict| &verdict.report);
        let line = Line {
            file: self.origin.file(),
            index: self.origin.index(),
            api_version: &self.api_version,
            kind: &self.kind,
            name: &self.name,
            status: self.status(),
            errors: report.map(|report| self.entries(&report.errors)).unwrap_or_default(),
            warnings: report.map(|report| self.entries(&report.warnings)).unwrap_or_default(),
            object: self.verdict.as_ref().and_then(|verdict| verdict.value.as_ref()).filter(|_| with_object),
        };
        serde_json::to_string(&line).unwrap_or_default()
    }

    fn entries<'a>(&self, problems: &'a [Problem]) -> Vec<Entry<'a>> {
        let entry = |problem: &'a Problem| {
            let (Problem { field, message, .. }, place) = (problem, self.origin.locate(&problem.path));
            Entry { field, reason: problem.reason.as_str(), message, line: place.line, column: place.column }
        };
        let mut entries: Vec<_> = problems.iter().map(entry).collect();
        entries.sort_by_key(|it| (it.line, it.column, it.field, it.reason, it.message));
        entries
    }

    /// The problems as diagnostics to show to the user.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.verdict.as_ref().map(|verdict| self.origin.diagnose(&verdict.report)).unwrap_or_default()
    }
}

/// A document that is neither valid YAML nor valid JSON. It is reported like any other invalid document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unreadable {
    /// What is wrong, and where.
    pub error: Diagnostic,
    pub(super) index: usize,
}

impl Unreadable {
    /// The line that `keelgen validate --format json` prints.
    pub fn to_json_line(&self) -> String {
        let (file, line, column) =
            self.error.location.as_ref().map_or(("", 1, 1), |at| (at.file(), at.line, at.column));
        let message = &match &self.error.help {
            Some(help) => format!("{}; {help}", self.error.message),
            None => self.error.message.clone(),
        };
        let errors = vec![Entry { field: "", reason: Reason::BadRequest.as_str(), message, line, column }];
        let (index, status, [api_version, kind, name]) = (self.index, Status::Invalid, [""; 3]);
        let line = Line { file, index, api_version, kind, name, status, errors, warnings: Vec::new(), object: None };
        serde_json::to_string(&line).unwrap_or_default()
    }
}

impl Origin {
    /// Turns a report into diagnostics sorted by line, leaving out problems that only follow from a type error.
    pub fn diagnose(&self, report: &crate::Report) -> Vec<Diagnostic> {
        let mistyped = report.errors.iter().filter(|error| error.reason == Reason::TypeInvalid);
        let mistyped: HashSet<_> = mistyped.map(|error| error.path.0.as_slice()).collect();
        let follows = |problem: &Problem| {
            let steps = problem.path.0.as_slice();
            let is_itself = problem.reason == Reason::TypeInvalid || problem.is_rules_skipped();
            (0..steps.len() + usize::from(!is_itself)).any(|end| mistyped.contains(&steps[..end]))
        };
        let errors = report.errors.iter().map(|problem| (problem, Severity::Error));
        let problems = errors.chain(report.warnings.iter().map(|problem| (problem, Severity::Warning)));
        let mut seen = HashSet::new();
        let is_new = |(problem, _): &(&Problem, _)| {
            // One type error for a value is enough.
            let cause = if problem.reason == Reason::TypeInvalid { String::new() } else { problem.message.clone() };
            !follows(problem) && seen.insert((problem.path.clone(), cause))
        };
        let mut diagnostics: Vec<_> =
            problems.filter(is_new).map(|(it, level)| Diagnostic::of(it, level, self)).collect();
        diagnostics.sort_by_key(|it| it.location.as_ref().map_or((usize::MAX, 0), |at| (at.line, at.column)));
        diagnostics
    }
}
