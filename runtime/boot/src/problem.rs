//! Collects the problems of a run.

use std::collections::HashSet;
use std::fmt;

use keelgen_support::document::{Diagnostic, Document, Severity};
use keelgen_support::{Path, Step};
use serde_json::Value;

use crate::origin::Origin;

/// An error or a warning. The message never contains a secret.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Problem {
    severity: Severity,
    document: Option<usize>,
    /// The path in the API version that the user wrote.
    path: Path,
    secret: bool,
    message: String,
}

impl Problem {
    fn diagnostic(&self, documents: &[Document]) -> Diagnostic {
        let Some(document) = self.document.and_then(|index| documents.get(index)) else {
            return Diagnostic::new(self.severity, &self.message);
        };
        let path = existing_part(&self.path, &document.value);
        let message = if path.0.is_empty() { self.message.clone() } else { format!("{path}: {}", self.message) };
        let mut diagnostic = Diagnostic::new(self.severity, message).at(document.origin.locate(&path));
        diagnostic.secret = self.secret || document.kind() == "Secret";
        diagnostic
    }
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
        let (path, message) = (origin.written_path(), message.into());
        let problem = Problem { severity, document: origin.document, path, secret: origin.secret, message };
        if self.known.insert(problem.clone()) {
            self.list.push(problem);
        }
    }

    /// Adds problems that already have source locations.
    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.located.extend(diagnostics);
    }

    /// Whether any problem is an error.
    pub fn has_errors(&self) -> bool {
        self.located.iter().any(Diagnostic::is_error) || self.list.iter().any(|it| it.severity == Severity::Error)
    }

    /// The problems with their source locations. `documents` are the inputs that their origins refer to.
    pub fn diagnostics(&self, documents: &[Document]) -> Vec<Diagnostic> {
        self.located.iter().cloned().chain(self.list.iter().map(|problem| problem.diagnostic(documents))).collect()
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
