//! Reads YAML and JSON as kubectl does, and finds a value's line again.

mod diagnostic;
mod files;
mod json;
mod places;
mod scalar;
mod source;
mod variables;
mod yaml;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use diagnostic::{Diagnostic, Location, Severity};
pub use files::{DOCUMENT_EXTENSIONS, find_files, has_extension};
use serde_json::Value;
pub use source::Source;
pub use variables::Variables;

use crate::path::Path;

/// How deep lists and objects may nest in a document.
const MAX_DEPTH: usize = 120;

/// One document of a file, or one item of a `kind: List`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// What it says.
    pub value: Value,
    /// Where it is.
    pub origin: Origin,
}

impl Document {
    /// The document's `apiVersion`, or else the empty string.
    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    /// The document's `kind`, or else the empty string.
    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    /// The document's `metadata.name`, or else the empty string.
    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// The items if this is a list of objects, and otherwise just the document.
    fn into_items(mut self) -> Vec<Self> {
        let is_list = self.kind() == "List" || (self.kind().ends_with("List") && self.name().is_empty());
        match self.value.get_mut("items") {
            Some(Value::Array(items)) if is_list => {
                let prefix = self.origin.prefix.field("items");
                let origin = |index| Origin { prefix: prefix.index(index), ..self.origin.clone() };
                let items = items.drain(..).enumerate().map(|(index, value)| Self { value, origin: origin(index) });
                items.flat_map(Self::into_items).collect()
            }
            _ => vec![self],
        }
    }
}

/// Where a document came from. Lines are only worked out when one is asked for.
#[derive(Clone, Debug)]
pub struct Origin {
    excerpt: Arc<Excerpt>,
    prefix: Path,
    index: usize,
}

/// The part of a file that holds one document.
#[derive(Debug)]
struct Excerpt {
    source: Arc<Source>,
    bytes: Range<usize>,
    places: OnceLock<places::Place>,
}

impl Origin {
    fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        let excerpt = Excerpt { source: source.clone(), bytes, places: OnceLock::new() };
        Self { excerpt: Arc::new(excerpt), prefix: Path::default(), index: 0 }
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        self.excerpt.source.name()
    }

    /// The document's position in its file, from 0. Empty documents don't count, and a list counts as its items.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Where the value at `path` is, or else the nearest value that would hold it.
    pub fn locate(&self, path: &Path) -> Location {
        let Excerpt { source, bytes, places } = &*self.excerpt;
        let places = places.get_or_init(|| places::Place::of(source.text().get(bytes.clone()).unwrap_or_default()));
        let found = places.find(&self.prefix.join(path));
        source.locate(bytes.start + found.start..bytes.start + found.end)
    }
}

/// The documents of a YAML stream, a JSON value or JSON Lines. After a syntax error there are no more.
fn documents(source: &Arc<Source>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let parsed: Box<dyn Iterator<Item = Result<Document, Diagnostic>>> = match json::is_json(source.text()) {
        true => Box::new(json::documents(source)),
        false => Box::new(yaml::documents(source)),
    };
    let items = parsed.flat_map(|parsed| match parsed {
        Ok(document) if document.value.is_null() => Vec::new(),
        Ok(document) => document.into_items().into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    items.enumerate().map(|(index, item)| item.map(|it| Document { origin: Origin { index, ..it.origin }, ..it }))
}

#[cfg(test)]
mod tests;
