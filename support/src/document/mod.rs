//! Reads YAML and JSON as kubectl does, and finds a value's line again.

mod diagnostic;
mod files;
mod hints;
mod json;
mod location;
mod pieces;
mod places;
mod scalar;
mod sections;
mod source;
mod variables;
mod yaml;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use diagnostic::{Diagnostic, Severity};
pub(crate) use files::walk;
pub use files::{DOCUMENT_EXTENSIONS, find_files, has_extension};
pub use location::{Location, printable};
pub(crate) use pieces::{PIECE_BYTES, Piece, pieces};
use places::Places;
use serde_json::Value;
pub use source::Source;
pub use variables::Variables;

use crate::path::Path;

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

    fn numbered(self, index: usize) -> Self {
        Self { origin: Origin { index, ..self.origin }, ..self }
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
    places: OnceLock<Places>,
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
        let (places, path) = (self.places(), self.prefix.join(path));
        let place = places.find(&path);
        let location = self.excerpt.source.locate(place.bytes.clone());
        Location { withheld: places.others_near(place, &location), ..location }
    }

    /// How the key and the scalar at `path` are spelt.
    fn spelling(&self, path: &Path) -> [&str; 2] {
        let place = self.places().find(&self.prefix.join(path));
        [&place.bytes, &place.scalar].map(|bytes| self.excerpt.source.text().get(bytes.clone()).unwrap_or_default())
    }

    fn places(&self) -> &Places {
        let Excerpt { source, bytes, places } = &*self.excerpt;
        places.get_or_init(|| Places::of(source, bytes.clone()))
    }
}

/// The documents in these bytes of a file, which are whole sections. They are not yet numbered.
fn documents(source: &Arc<Source>, bytes: Range<usize>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let (text, mut aliased) = (source.text(), 0);
    let parsed = sections::sections(text, bytes).flat_map(move |section| {
        let section = sections::without_mark(text, section);
        let parsed = json::documents(source, section.clone());
        let parsed = parsed.unwrap_or_else(|| yaml::documents(source, section.clone(), &mut aliased));
        parsed.into_iter().map(move |it| it.map_err(|error| hints::discreet(error, &text[section.clone()])))
    });
    parsed.flat_map(|parsed| match parsed {
        Ok(document) if document.value.is_null() => Vec::new(),
        Ok(document) => document.into_items().into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}

fn too_deep(limit: usize) -> String {
    format!("values are nested deeper than the limit of {limit} levels")
}

#[cfg(test)]
mod tests;
