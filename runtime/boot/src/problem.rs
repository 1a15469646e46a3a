//! Collects the problems of a run.

use std::collections::HashSet;
use std::fmt;

use keelgen_support::document::{Diagnostic, Document, Severity};
use keelgen_support::{Path, Reason, Report, Step};
use serde_json::Value;

use crate::edits::Traced;
use crate::origin::Origin;
use crate::secrecy::sounds_secret;

/// An error or a warning. The message never contains a secret.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Problem {
    severity: Severity,
    document: Option<usize>,
    /// The path in the API version that the user wrote.
    path: Path,
    secret: bool,
    reason: Reason,
    message: String,
    help: Option<String>,
}

impl Problem {
    fn diagnostic(&self, documents: &[Document]) -> Diagnostic {
        let Some(document) = self.document.and_then(|index| documents.get(index)) else {
            return Diagnostic::new(self.severity, &self.message);
        };
        let path = existing_part(&self.path, &document.value);
        let message = if path.0.is_empty() { self.message.clone() } else { format!("{path}: {}", self.message) };
        let mut diagnostic = Diagnostic::new(self.severity, message).at(document.origin.locate(&path));
        diagnostic.help.clone_from(&self.help);
        diagnostic.secret = self.secret || document.kind() == "Secret" || is_in_secret_variable(&path, document);
        diagnostic
    }
}

/// Whether `path` is in a variable that sounds secret, even if that is so malformed that it could not be read.
fn is_in_secret_variable(path: &Path, document: &Document) -> bool {
    let Some(start) = path.0.iter().position(|step| step.name() == Some("variables")) else { return false };
    let end = (start..path.0.len()).find(|at| path.0[*at].name().is_none()).map_or(path.0.len(), |at| at + 1);
    let variable =
        Path(path.0[..end].to_vec()).find(&document.value).filter(|_| document.kind().starts_with("Cluster"));
    variable.is_some_and(|variable| sounds_secret(variable["name"].as_str().unwrap_or_default(), variable))
}

/// The longest prefix of `path` that exists in the document. The rest may come from a default.
fn existing_part(path: &Path, mut value: &Value) -> Path {
    let mut found = Path::default();
    for step in &path.0 {
        // A path may select an item of a list by its `name`, as the older dialects of kubeadm do with arguments.
        let position = step.name().and_then(|name| value.as_array()?.iter().position(|item| item["name"] == name));
        let step = Path(vec![position.map_or_else(|| step.clone(), Step::Index)]);
        let Some(inner) = step.find(value) else { break };
        (found, value) = (found.join(&step), inner);
    }
    found
}

/// The errors and warnings of a run, without duplicates.
#[derive(Default)]
pub struct Problems {
    /// Problems from validation, which already have source locations. They are shown first.
    located: Vec<Diagnostic>,
    /// The others, in the order in which they were found.
    list: Vec<Problem>,
    known: HashSet<Problem>,
    error_count: usize,
}

impl Problems {
    /// Adds an error.
    pub fn error(&mut self, origin: &Origin, message: impl Into<String>) {
        self.add(Severity::Error, origin, message);
    }

    /// Adds a warning.
    pub fn warn(&mut self, origin: &Origin, message: impl Into<String>) {
        self.add(Severity::Warning, origin, message);
    }

    /// Warns that each given flag in `flags` has no effect on `subject`.
    pub fn warn_of_unused_flags(&mut self, subject: &str, flags: &[(&str, bool)]) {
        for (flag, _) in flags.iter().filter(|(_, is_given)| *is_given) {
            self.warn(&Origin::default(), format!("{flag} has no effect on {subject}"));
        }
    }

    /// Adds an error or a warning, unless it is already known. The roles of one config often have the same problems.
    pub fn add(&mut self, severity: Severity, origin: &Origin, message: impl Into<String>) {
        self.push(severity, origin, Reason::Invalid, message.into());
    }

    /// Adds the result of validating the value at `origin`. `suffix` is appended to each message.
    pub fn add_report(&mut self, origin: &Origin, report: Report, suffix: &str) {
        for (severity, found) in [(Severity::Error, report.errors), (Severity::Warning, report.warnings)] {
            for problem in found.into_iter().filter(|problem| !problem.is_rules_skipped()) {
                let (mut place, mut alone) = (origin.at(&problem.path), Report::default());
                place.secret |= problem.secret;
                alone.errors.push(problem);
                if place.is_secret() {
                    alone.hide_values_of_secret();
                }
                for problem in alone.errors {
                    self.push(severity, &place, problem.reason, format!("{}{suffix}", problem.explanation()));
                }
            }
        }
    }

    fn push(&mut self, severity: Severity, origin: &Origin, reason: Reason, message: String) {
        let Traced { document, path, secret, note: help } = origin.trace();
        let problem = Problem { severity, document, path, secret, reason, message, help };
        self.error_count += usize::from(severity == Severity::Error);
        if self.known.insert(problem.clone()) {
            self.list.push(problem);
        }
    }

    /// Adds problems that already have source locations.
    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.error_count += usize::from(diagnostic.is_error());
            self.located.push(diagnostic);
        }
    }

    /// Removes the warnings about the other input documents, unless a patch has a part in them.
    pub fn drop_warnings_outside(&mut self, document: usize) {
        self.located.retain(Diagnostic::is_error);
        self.list.retain(|it| it.severity == Severity::Error || it.document == Some(document) || it.help.is_some());
    }

    /// Whether any problem is an error.
    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    /// How many errors were added, counting duplicates. It tells whether a step has added one.
    pub fn error_count(&self) -> usize {
        self.error_count
    }

    /// The problems with their source locations. `documents` are the inputs that their origins refer to.
    pub fn diagnostics(&self, documents: &[Document]) -> Vec<Diagnostic> {
        self.located.iter().cloned().chain(self.list.iter().map(|problem| problem.diagnostic(documents))).collect()
    }

    /// The problems as a report on `documents[0]`. Those in other documents are put at the path `elsewhere`.
    pub fn report(&self, documents: &[Document], elsewhere: &Path) -> Report {
        let remote = |it: &Diagnostic| (it.severity, elsewhere.clone(), Reason::Invalid, it.to_string());
        let listed = self.list.iter().map(|it| match it.document {
            Some(0) => {
                let help = it.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
                (it.severity, it.path.clone(), it.reason, format!("{}{help}", it.message))
            }
            _ => remote(&it.diagnostic(documents)),
        });
        let mut report = Report::default();
        for (severity, path, reason, message) in self.located.iter().map(remote).chain(listed) {
            let mut problem = keelgen_support::Problem::new(path, reason, message);
            // Cluster API writes the name of a variable in brackets.
            problem.field = problem.path.to_string();
            problem.path = documents.first().map(|it| existing_part(&problem.path, &it.value)).unwrap_or_default();
            if severity == Severity::Error { &mut report.errors } else { &mut report.warnings }.push(problem);
        }
        report
    }

    /// Returns the value of `result`, or adds its error at `origin`.
    pub fn accept<T>(&mut self, origin: &Origin, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.error(origin, error.to_string())).ok()
    }
}

/// A value that `Debug` does not show.
#[derive(Clone, Default, PartialEq, Eq, derive_more::Debug)]
#[debug("<hidden>")]
pub struct Hidden<T>(pub T);
