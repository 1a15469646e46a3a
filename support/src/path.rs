//! Where a value is in a document.

use std::fmt::{self, Write};

use serde_json::Value;

/// One segment of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A declared property of an object.
    Field(String),
    /// A key of a map.
    Key(String),
    /// An item of a list.
    Index(usize),
}

impl Step {
    /// The field name or map key, or `None` for a list index.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Field(name) | Self::Key(name) => Some(name),
            Self::Index(_) => None,
        }
    }
}

/// The steps from a document's root to a value. It displays as `spec.files[0].path`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

/// How the API server writes a map key in a path. This depends on which of its validators raised the error.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keys {
    Dotted,
    Bracketed,
}

impl Path {
    /// Returns this path with a field name appended.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.then(Step::Field(name.to_owned()))
    }

    /// Returns this path with a list index appended.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    /// Returns this path with another path appended.
    #[must_use]
    pub fn join(&self, rest: &Self) -> Self {
        Self(self.0.iter().chain(&rest.0).cloned().collect())
    }

    /// Returns the value at this path in `root`, if there is one.
    pub fn find<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Field(name) | Step::Key(name) => value.get(name),
            Step::Index(index) => value.get(index),
        })
    }

    /// The same as [`Path::find`], for changing the value.
    pub fn find_mut<'v>(&self, root: &'v mut Value) -> Option<&'v mut Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Field(name) | Step::Key(name) => value.get_mut(name),
            Step::Index(index) => value.get_mut(index),
        })
    }

    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// Formats the path as the API server does in an error's `field`.
    pub(crate) fn format(&self, keys: Keys) -> String {
        if self.0.is_empty() {
            return ROOT.to_owned();
        }
        let mut text = String::new();
        for (position, step) in self.0.iter().enumerate() {
            // Writing to a string can't fail.
            let _ = match step {
                Step::Index(index) => write!(text, "[{index}]"),
                Step::Key(key) if keys == Keys::Bracketed => write!(text, "[{key}]"),
                Step::Field(name) | Step::Key(name) if position == 0 => write!(text, "{name}"),
                Step::Field(name) | Step::Key(name) => write!(text, ".{name}"),
            };
        }
        text
    }
}

/// How the API server writes the empty path.
pub(crate) const ROOT: &str = "<nil>";

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { Ok(()) } else { f.write_str(&self.format(Keys::Bracketed)) }
    }
}

/// One segment of a path in a rules file. Such a path can match many values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hop<'a> {
    /// The property of that name.
    Field(&'a str),
    /// Every item of a list, or every value of a map.
    Each,
}

impl Hop<'_> {
    /// Writes a path as generated code holds it, such as `spec.files[].content`. A backslash escapes part of a name.
    pub fn join(hops: &[Self]) -> String {
        let mut text = String::new();
        for hop in hops {
            let Self::Field(name) = hop else {
                text.push_str("[]");
                continue;
            };
            if !text.is_empty() || name.is_empty() {
                text.push('.');
            }
            text.push_str(&name.replace('\\', r"\\").replace('.', r"\.").replace('[', r"\["));
        }
        text
    }

    /// Calls `with` on the segments of a path that [`Hop::join`] wrote.
    pub(crate) fn split<R>(text: &str, with: impl FnOnce(&[Hop<'_>]) -> R) -> R {
        let (mut names, mut characters) = (Vec::new(), text.chars());
        if !(text.is_empty() || text.starts_with(['.', '['])) {
            names.push(Some(String::new()));
        }
        while let Some(character) = characters.next() {
            match (character, names.last_mut()) {
                ('.', _) => names.push(Some(String::new())),
                ('[', _) => names.push(None),
                ('\\', Some(Some(name))) => name.extend(characters.next()),
                (_, Some(Some(name))) => name.push(character),
                // This is the closing bracket of `[]`.
                _ => {}
            }
        }
        with(&names.iter().map(|name| name.as_deref().map_or(Hop::Each, Hop::Field)).collect::<Vec<_>>())
    }

    pub(crate) fn matches(self, step: &Step) -> bool {
        match self {
            Self::Field(name) => step.name() == Some(name),
            Self::Each => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Hop::{self, Each, Field};

    #[test]
    fn any_path_survives_being_written_as_one_string() {
        assert_eq!(Hop::join(&[Field("spec"), Field("files"), Each, Field("content")]), "spec.files[].content");
        let segments = [Each, Field(""), Field("a"), Field("a.b"), Field("[]"), Field("\\"), Field(".é]")];
        let mut paths = vec![Vec::new()];
        for first in segments {
            paths.push(vec![first]);
            paths.extend(segments.map(|second| vec![first, second, first]));
        }
        for path in paths {
            Hop::split(&Hop::join(&path), |found| assert_eq!(found, path));
        }
    }
}
