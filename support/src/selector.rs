//! Paths that stand for many values, such as `spec.files[].content`.

use std::fmt;

use crate::path::{Hop, Path, Step};
use crate::structure::Structure;

/// A path that stands for many values. Each step is a property, or with `None` every list item or map value.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Selector(pub Vec<Option<String>>);

impl Selector {
    /// Reads a path in which `[]` is every item or value, and `['a.b']` is a name that contains dots.
    pub fn parse(text: &str) -> Self {
        let mut steps = Vec::new();
        let mut rest = text.strip_prefix('.').unwrap_or(text);
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix("[]").or_else(|| rest.strip_prefix("{}")) {
                steps.push(None);
                rest = after;
            } else if let Some((name, after)) = quoted_key(rest) {
                steps.push(Some(name));
                rest = after;
            } else {
                let end = rest.find(['.', '[', '{']).filter(|&end| end > 0).unwrap_or(rest.len());
                steps.push(Some(rest[..end].to_owned()));
                rest = &rest[end..];
            }
            rest = rest.strip_prefix('.').unwrap_or(rest);
        }
        Self(steps)
    }

    /// This selector, continued by more steps.
    #[must_use]
    pub fn join(&self, steps: &[Option<String>]) -> Self {
        Self([&self.0, steps].concat())
    }

    /// The schema of the values that it selects below `root`.
    pub fn follow<'a, S: Structure<'a>>(&self, root: S) -> Option<S> {
        self.0.iter().try_fold(root, |at, step| step.as_ref().map_or(at.items().or(at.values()), |it| at.property(it)))
    }

    /// The path in the form that admission takes.
    pub fn hops(&self) -> Vec<Hop<'_>> {
        self.0.iter().map(|step| step.as_deref().map_or(Hop::Each, Hop::Field)).collect()
    }

    /// Whether the selector and `path` agree for as many steps as both have.
    pub fn overlaps(&self, path: &Path) -> bool {
        self.0.iter().zip(&path.0).all(|(own, step)| own.is_none() || own.as_deref() == step.name())
    }

    /// The path that this selects when each `[]` takes the next of `steps`.
    pub(crate) fn with_steps<'a>(&self, mut steps: impl Iterator<Item = &'a Step>) -> Path {
        let mut path = Path::default();
        for step in &self.0 {
            path.0.extend(step.clone().map(Step::Field).or_else(|| steps.next().cloned()));
        }
        path
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                None => f.write_str("[]")?,
                Some(name) if name.is_empty() || name.contains(['.', '[', '{']) => {
                    write!(f, "['{}']", name.replace('\\', r"\\").replace('\'', r"\'"))?;
                }
                Some(name) if position == 0 => f.write_str(name)?,
                Some(name) => write!(f, ".{name}")?,
            }
        }
        Ok(())
    }
}

/// Splits `['key']` off the start of `text`.
pub fn quoted_key(text: &str) -> Option<(String, &str)> {
    let (mut rest, mut key) = (text.strip_prefix("['")?.chars(), String::new());
    loop {
        match rest.next()? {
            '\'' => return Some((key, rest.as_str().strip_prefix(']')?)),
            '\\' => key.push(rest.next()?),
            other => key.push(other),
        }
    }
}
