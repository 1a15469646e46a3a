//! What is wrong with an input, and where.

use std::collections::HashSet;
use std::fmt;

use keelgen_support::document::{Diagnostic, Document, Severity};
use keelgen_support::{Path, Step};
use serde_json::Value;

/// The place in the manifests that a value came from. The default is no place: a flag, or something generated.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The document's position among the inputs.
    pub document: Option<usize>,
    /// The way to the value within that document.
    pub path: Path,
    /// The value is secret, so no message may quote it.
    pub secret: bool,
}

impl Origin {
    /// The root of an input document.
    pub fn document(index: usize) -> Self {
        Self { document: Some(index), ..Self::default() }
    }

    /// A field below this place. `names` may hold several, joined by dots.
    pub fn field(&self, names: &str) -> Self {
        names.split('.').fold(self.clone(), |origin, name| origin.join(Step::Field(name.to_owned())))
    }

    /// The same place, whose line no message may show.
    pub fn hidden(&self) -> Self {
        Self { secret: true, ..self.clone() }
    }

    /// The value at this place of `document`.
    pub fn find_mut<'a>(&self, document: &'a mut Value) -> Option<&'a mut Value> {
        self.path.0.iter().try_fold(document, |value, step| match step {
            Step::Index(index) => value.get_mut(index),
            _ => value.get_mut(step.name()?),
        })
    }

    /// A map entry below this place.
    pub fn key(&self, key: &str) -> Self {
        self.join(Step::Key(key.to_owned()))
    }

    /// A list item below this place.
    pub fn index(&self, index: usize) -> Self {
        self.join(Step::Index(index))
    }

    /// The place one step below this one.
    pub fn join(&self, step: Step) -> Self {
        let mut origin = self.clone();
        origin.path.0.push(step);
        origin
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// One thing that is wrong. The message never holds a secret.
#[derive(Clone)]
struct Problem {
    /// Whether it stops the work.
    severity: Severity,
    /// Where it is.
    origin: Origin,
    /// The cause, and a way out.
    message: String,
}

impl Problem {
    fn diagnostic(&self, documents: &[Document]) -> Diagnostic {
        let severity = self.severity;
        let Some(document) = self.origin.document.and_then(|index| documents.get(index)) else {
            return Diagnostic::new(severity, &self.message);
        };
        let mut shown = self.clone();
        shown.origin.path = as_written(&self.origin.path, &document.value);
        let mut diagnostic =
            Diagnostic::new(severity, shown.to_string()).at(document.origin.locate(&shown.origin.path));
        diagnostic.secret = self.origin.secret || document.kind() == "Secret";
        diagnostic
    }
}

/// As much of `path` as `document` has: the value may come from a default, or have moved between API versions.
fn as_written(path: &Path, document: &Value) -> Path {
    let (mut found, mut value) = (Path::default(), document);
    for step in &path.0 {
        let step = match (step, value) {
            // One API has a map where another has a sorted list of `{name, value}`.
            (Step::Index(index), Value::Object(map)) => map.keys().nth(*index).cloned().map(Step::Key),
            (Step::Field(name), Value::Array(items)) => {
                items.iter().position(|it| it["name"] == **name).map(Step::Index)
            }
            _ => Some(step.clone()),
        };
        let Some((step, inner)) = step.and_then(|step| Some((step.clone(), Path(vec![step]).find(value)?))) else {
            break;
        };
        found.0.push(step);
        value = inner;
    }
    found
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.origin.path.0.is_empty() {
            write!(f, "{}: ", self.origin)?;
        }
        f.write_str(&self.message)
    }
}

/// Every problem of a run, each once, in the order found.
#[derive(Default)]
pub struct Problems {
    list: Vec<Problem>,
    known: HashSet<(bool, Origin, String)>,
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

    /// Warns of each of `flags` that was given, as `subject` does not read it.
    pub fn warn_of_unused_flags(&mut self, subject: &str, flags: &[(&str, bool)]) {
        for (flag, _) in flags.iter().filter(|(_, is_given)| *is_given) {
            self.warn(&Origin::default(), format!("{flag} has no effect on {subject}"));
        }
    }

    /// Adds a problem, unless it is known: the roles of one config meet the same ones.
    pub fn add(&mut self, severity: Severity, origin: &Origin, message: impl Into<String>) {
        let problem = Problem { severity, origin: origin.clone(), message: message.into() };
        if self.known.insert((severity == Severity::Error, origin.clone(), problem.message.clone())) {
            self.list.push(problem);
        }
    }

    /// Whether any problem is an error.
    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The problems at their lines. `documents` are the inputs that their origins count.
    pub fn diagnostics(&self, documents: &[Document]) -> Vec<Diagnostic> {
        self.list.iter().map(|problem| problem.diagnostic(documents)).collect()
    }

    /// The value of `result`, or nothing after adding its error at `origin`.
    pub fn accept<T>(&mut self, origin: &Origin, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.error(origin, error.to_string())).ok()
    }
}

/// A value that `Debug` does not show.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Hidden<T>(pub T);

impl<T> fmt::Debug for Hidden<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<hidden>")
    }
}
