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
    pub(crate) fn matches(self, step: &Step) -> bool {
        match self {
            Self::Field(name) => step.name() == Some(name),
            Self::Each => true,
        }
    }
}
