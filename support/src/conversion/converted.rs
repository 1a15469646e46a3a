//! The result of a conversion.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::path::{Path, Step};
use crate::report::{Problem, Reason, Report};

/// An object in another version, and what that version could not hold.
#[derive(Clone, Debug)]
#[must_use = "`lost` may hold values that the object no longer has"]
pub struct Converted<T> {
    /// The object.
    pub object: T,
    /// The values of the source that the object does not have.
    pub lost: Vec<Lost>,
    /// The values that the object holds although its schema refuses them, at their paths in the source.
    pub invalid: Vec<Problem>,
    /// The values of the object that had to be guessed, at their paths in the source.
    pub warnings: Vec<Problem>,
    /// One map for each table that was applied, in order.
    pub(super) sources: Vec<Sources>,
}

/// A value that the other version cannot hold, wholly or in part.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Lost {
    /// Its path in the source.
    pub path: Path,
    /// The value.
    pub value: Value,
    /// The advice that the conversions file has for this field.
    pub note: Option<String>,
}

/// Leaves the value out, because it may be a secret.
impl fmt::Debug for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lost({})", self.path)
    }
}

impl Lost {
    /// The loss as a problem. `outcome` continues the sentence.
    pub(crate) fn problem(&self, version: &str, outcome: &str) -> Problem {
        let note = self.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
        Problem::new(self.path.clone(), Reason::Invalid, format!("{version} cannot hold this value{outcome}{note}"))
    }
}

impl<T> Converted<T> {
    pub(super) fn unchanged(object: T) -> Self {
        Self { object, lost: Vec::new(), invalid: Vec::new(), warnings: Vec::new(), sources: Vec::new() }
    }

    /// The path in the source of the value that the object has at `path`.
    pub fn source_path(&self, path: &Path) -> Path {
        self.sources.iter().rev().fold(path.clone(), |path, sources| sources.of(&path))
    }

    /// The paths in the source of the value at `path`, and of all that was moved into it.
    pub(super) fn source_paths(&self, path: Path) -> Vec<Path> {
        self.sources
            .iter()
            .rev()
            .fold(vec![path], |paths, sources| paths.iter().flat_map(|it| sources.all_of(it)).collect())
    }

    /// The lost value at this path of the source. The path may lead into a lost object.
    pub fn lost_at<V: DeserializeOwned>(&self, path: &Path) -> Option<V> {
        self.lost.iter().find_map(|lost| {
            let rest = Path(path.0.strip_prefix(lost.path.0.as_slice())?.to_vec());
            V::deserialize(rest.find(&lost.value)?).ok()
        })
    }

    /// The same result, with another form of the object.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Converted<U> {
        let Self { object, lost, invalid, warnings, sources } = self;
        Converted { object: change(object), lost, invalid, warnings, sources }
    }

    /// Moves the errors of a report on the object to their places in the source.
    pub(crate) fn errors_in_source(&self, report: Report, version: &str) -> Vec<Problem> {
        let mut errors = Vec::new();
        for error in report.errors.into_iter().filter(|error| !error.is_rules_skipped()) {
            let path = self.source_path(&error.path);
            let place = if path == error.path { String::new() } else { format!(" as `{}`", error.path) };
            let message = format!("is not valid in {version}{place}: {}", error.explanation());
            errors.push(Problem { secret: error.secret, ..Problem::new(path, Reason::Invalid, message) });
        }
        errors
    }
}

/// Where the values that one table moved came from, by their paths in its result.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources(BTreeMap<Vec<Step>, Path>);

impl Sources {
    /// Of several sources for one place, the first one counts, as it does for the value.
    pub fn record(&mut self, result: &Path, source: &Path) {
        self.0.entry(key(result)).or_insert_with(|| source.clone());
    }

    fn all_of(&self, path: &Path) -> Vec<Path> {
        let (steps, own) = (key(path), self.of(path));
        let inside = self.0.range(steps.clone()..).take_while(|(place, _)| place.starts_with(&steps));
        let moved_in = inside.map(|(_, source)| source).filter(|source| !source.0.starts_with(&own.0));
        moved_in.cloned().chain([own.clone()]).collect()
    }

    fn of(&self, path: &Path) -> Path {
        let steps = key(path);
        for length in (1..=steps.len()).rev() {
            if let Some(source) = self.0.get(&steps[..length]) {
                return source.join(&Path(path.0[length..].to_vec()));
            }
        }
        path.clone()
    }
}

/// Callers do not always know a map's key from a property.
fn key(path: &Path) -> Vec<Step> {
    path.0.iter().map(|step| step.name().map_or(step.clone(), |name| Step::Field(name.to_owned()))).collect()
}
