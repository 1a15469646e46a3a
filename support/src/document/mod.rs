//! Reads YAML and JSON as kubectl does, and finds the line that a value came from.

mod allowance;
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

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use allowance::Allowance;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use files::walk;
pub use files::{DOCUMENT_EXTENSIONS, find_files, has_extension, not_a_file};
pub use location::{Location, printable};
pub(crate) use pieces::{PIECE_BYTES, Piece, pieces};
use places::Places;
use serde_json::Value;
pub use source::Source;
#[doc(hidden)]
pub use source::{MAX_FILE_BYTES, too_large};
pub use variables::Variables;

use crate::path::Path;

/// One document of a file, or one item of a `kind: List`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// The parsed content.
    pub value: Value,
    /// Where the document is in its file.
    pub origin: Origin,
}

impl Document {
    /// The document's `apiVersion`, or the empty string if it has none.
    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    /// The document's `kind`, or the empty string if it has none.
    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    /// The document's `metadata.name`, or the empty string if it has none.
    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// The document as it is written, if that text can stand in a YAML stream after a `---` line.
    pub fn text(&self) -> Option<String> {
        let Excerpt { source, bytes, .. } = &*self.origin.excerpt;
        let above = source.text().get(..bytes.start)?.split_inclusive('\n').rev();
        let comments =
            above.take_while(|line| line.ends_with('\n') && (line.starts_with('#') || line.trim().is_empty()));
        let start = bytes.start - comments.map(str::len).sum::<usize>();
        let text = source.text().get(start..bytes.end).filter(|_| self.origin.prefix.0.is_empty())?;
        let text = if text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") };
        let mut copies = Source::new("", format!("---\n{text}")).documents().collect::<Vec<_>>().into_iter();
        let is_same = matches!((copies.next(), copies.next()), (Some(Ok(copy)), None) if copy.value == self.value);
        (is_same && !text.starts_with("---")).then_some(text)
    }

    /// The document read again as plain data, in which `on` is a string and a large integer is exact.
    #[doc(hidden)]
    pub fn into_plain_value(self) -> Value {
        let Excerpt { source, bytes, .. } = &*self.origin.excerpt;
        let mut again = parse(source, bytes.clone(), Syntax::Plain, &mut Allowance::default());
        let mut again = again.pop().and_then(Result::ok).map(|document| document.value);
        again.as_mut().and_then(|whole| self.origin.prefix.find_mut(whole)).map_or(self.value, Value::take)
    }

    /// Whether the document has no content, as opposed to being the value null.
    fn is_empty(&self) -> bool {
        self.value.is_null() && !["null", "Null", "NULL", "~"].contains(&self.origin.source_text(&Path::default())[1])
    }

    /// The objects in it, if it is a list of objects.
    pub(crate) fn clone_items(&self) -> Vec<Self> {
        if self.kind().ends_with("List") { self.clone().into_items() } else { Vec::new() }
    }

    fn numbered(self, index: usize) -> Self {
        Self { origin: Origin { index, ..self.origin }, ..self }
    }

    /// The items if this is a list of objects, and otherwise just the document.
    fn into_items(mut self) -> Vec<Self> {
        let is_list = self.kind() == "List" || (self.kind().ends_with("List") && self.name().is_empty());
        if !is_list || !self.value["items"].is_array() {
            return vec![self];
        }
        let Value::Array(items) = self.value["items"].take() else { return Vec::new() };
        let (prefix, mut documents) = (self.origin.prefix.field("items"), Vec::new());
        let item_kind = self.kind().strip_suffix("List").unwrap_or_default();
        for (index, value) in items.into_iter().enumerate() {
            let mut item = Self { value, origin: Origin { prefix: prefix.index(index), ..self.origin.clone() } };
            // The API server omits `apiVersion` and `kind` from the items of a list, and kubectl infers them from the
            // list.
            if !item_kind.is_empty()
                && item.value.is_object()
                && item.kind().is_empty()
                && item.api_version().is_empty()
            {
                item.value["apiVersion"] = self.api_version().into();
                item.value["kind"] = item_kind.into();
            }
            documents.extend(item.into_items());
        }
        documents
    }
}

/// Where a document came from. Line numbers are computed only when they are needed.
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
    /// The items of a list by their paths, once one of them has been read again.
    items: OnceLock<Result<HashMap<Path, Value>, Diagnostic>>,
}

impl Origin {
    fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        let excerpt = Excerpt { source: source.clone(), bytes, places: OnceLock::new(), items: OnceLock::new() };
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

    /// Returns the location of the value at `path`, or of its nearest ancestor that exists.
    pub fn locate(&self, path: &Path) -> Location {
        let (places, path) = (self.places(), self.prefix.join(path));
        let place = places.find(&path);
        let location = self.excerpt.source.locate(place.bytes.clone());
        Location { withheld: places.others_near(place, &location), ..location }
    }

    /// Parses the document again, for a caller that kept only its place. It is meant for objects: a lone number or
    /// string from a JSON stream would be read as YAML.
    #[doc(hidden)]
    pub fn read_again(&self) -> Result<Document, Diagnostic> {
        let Excerpt { source, bytes, items, .. } = &*self.excerpt;
        let whole = || parse(source, bytes.clone(), Syntax::Kubectl, &mut Allowance::default()).pop().transpose();
        let value = if self.prefix.0.is_empty() {
            whole()?.map(|document| document.value)
        } else {
            let by_path = |list: Document| list.into_items().into_iter().map(|it| (it.origin.prefix, it.value));
            let items = items.get_or_init(|| whole().map(|list| list.into_iter().flat_map(by_path).collect()));
            items.as_ref().map_err(Clone::clone)?.get(&self.prefix).cloned()
        };
        let lost = || Diagnostic::error("this document can't be read by itself").at(self.locate(&Path::default()));
        Ok(Document { value: value.ok_or_else(lost)?, origin: self.clone() })
    }

    /// The source text of the key and of the scalar at `path`.
    fn source_text(&self, path: &Path) -> [&str; 2] {
        let place = self.places().find(&self.prefix.join(path));
        [&place.bytes, &place.scalar].map(|bytes| self.excerpt.source.text().get(bytes.clone()).unwrap_or_default())
    }

    fn places(&self) -> &Places {
        let Excerpt { source, bytes, places, .. } = &*self.excerpt;
        places.get_or_init(|| Places::of(source, bytes.clone()))
    }
}

/// Whether a document is plain data and no Kubernetes object.
pub(crate) type IsPlain<'a> = dyn Fn(&Document) -> bool + 'a;

/// How text becomes values.
#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// YAML 1.1, and numbers as in Go.
    Kubectl,
    /// The same, but a YAML mapping under a key of this name is passed over, and read as empty.
    Skipping(&'static str),
    /// YAML 1.2, and numbers as they are written.
    Plain,
}

/// Parses the documents in a byte range, which must consist of whole sections. The documents are not numbered yet.
/// `syntax` is for those that are not plain data.
fn documents(
    source: &Arc<Source>,
    bytes: Range<usize>,
    syntax: Syntax,
    is_plain: Option<&IsPlain<'_>>,
) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let (text, mut allowance) = (source.text(), Allowance::default());
    let read_section = move |section| {
        // The limit has already been reported, and every further document would exceed it too.
        if allowance.is_spent() {
            return None;
        }
        let (section, before) = (sections::without_mark(text, section), allowance);
        let plain = is_plain.and_then(|is_plain| {
            let mut parsed = parse(source, section.clone(), Syntax::Plain, &mut allowance);
            parsed.retain(|it| !it.as_ref().is_ok_and(Document::is_empty));
            Some(parsed).filter(|parsed| parsed.iter().flatten().all(is_plain))
        });
        let parsed = match plain {
            Some(plain) if plain.iter().all(Result::is_ok) => plain,
            _ => {
                allowance = before;
                let unpack = |parsed: Result<Document, Diagnostic>| match parsed {
                    Ok(document) if document.value.is_null() => Vec::new(),
                    Ok(document) => document.into_items().into_iter().map(Ok).collect(),
                    Err(error) => vec![Err(error)],
                };
                let objects = parse(source, section.clone(), syntax, &mut allowance).into_iter();
                let objects = Vec::from_iter(objects.flat_map(unpack));
                // An error in plain data stands, unless the text turns out to be a Kubernetes object.
                plain
                    .filter(|_| objects.iter().flatten().all(|it| is_plain.is_some_and(|test| test(it))))
                    .unwrap_or(objects)
            }
        };
        Some(parsed.into_iter().map(move |it| it.map_err(|error| hints::redact(error, &text[section.clone()]))))
    };
    sections::sections(text, bytes).map_while(read_section).flatten()
}

fn parse(
    source: &Arc<Source>,
    section: Range<usize>,
    syntax: Syntax,
    allowance: &mut Allowance,
) -> Vec<Result<Document, Diagnostic>> {
    let before = *allowance;
    json::documents(source, section.clone(), syntax, allowance).unwrap_or_else(|| {
        *allowance = before;
        yaml::documents(source, section, syntax, allowance)
    })
}

fn too_deep(limit: usize) -> String {
    format!("values are nested deeper than the limit of {limit} levels")
}

#[cfg(test)]
mod tests;
