//! The text of one file.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::variables::Template;
use super::{Diagnostic, Document, Location, Syntax};
use crate::text::floor_boundary;

/// The maximum size of the text held in memory at once: a whole file, or one document of a stream.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// In a line longer than this, columns are counted from a table.
const BLOCK_BYTES: usize = 1024;
/// The start of a Git LFS pointer. It is valid YAML, so it would otherwise be skipped as a document with no kind.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// A file's name and text.
pub struct Source {
    name: String,
    text: String,
    /// The number of lines before this text, if it is a later piece of a stream.
    lines_before: usize,
    /// The original file, if variables have been substituted. Diagnostics point into the original.
    template: Option<Template>,
    line_starts: OnceLock<Vec<usize>>,
    characters_before_blocks: OnceLock<Vec<usize>>,
}

impl Source {
    /// Creates a source from text in memory. `name` is the file name shown in messages.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self::whole(name.into(), text.into()))
    }

    fn whole(name: String, text: String) -> Self {
        let (line_starts, characters_before_blocks) = Default::default();
        Self { name, text, lines_before: 0, template: None, line_starts, characters_before_blocks }
    }

    pub(super) fn filled(template: Template, text: String) -> Arc<Self> {
        let name = template.source.name.clone();
        Arc::new(Self { template: Some(template), ..Self::whole(name, text) })
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        let (name, input) = open(path)?;
        match usize::try_from(path.metadata().map_or(0, |metadata| metadata.len())) {
            Ok(size) if size <= MAX_FILE_BYTES => Self::read_all(name, input, size),
            _ => Err(too_large(&name)),
        }
    }

    /// Takes bytes in UTF-8, or in UTF-16 with a byte order mark.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        Self::read_all(name.into(), as_utf8(bytes), bytes.len())
    }

    fn read_all(name: String, input: impl Read, expected_size: usize) -> Result<Arc<Self>, Diagnostic> {
        let mut bytes = Vec::with_capacity(expected_size);
        if read_up_to(MAX_FILE_BYTES + 1, input, &mut bytes, &name)? > MAX_FILE_BYTES {
            return Err(too_large(&name));
        }
        Self::from_utf8(name, bytes, 0)
    }

    pub(super) fn from_utf8(name: String, bytes: Vec<u8>, lines_before: usize) -> Result<Arc<Self>, Diagnostic> {
        if lines_before == 0 && bytes.starts_with(LFS_POINTER) {
            let error = Diagnostic::error(format!("{name} is a Git LFS pointer, not the file's content"));
            return Err(error.help("install Git LFS and run `git lfs pull`, or give actions/checkout `lfs: true`"));
        }
        let source = |text| Arc::new(Self { lines_before, ..Self::whole(name, text) });
        match String::from_utf8(bytes) {
            Ok(text) => Ok(source(text)),
            Err(error) => {
                let (bytes, offset) = (error.as_bytes(), error.utf8_error().valid_up_to());
                let help = if bytes.starts_with(b"\x1f\x8b") { "unpack it with gunzip" } else { "save it as UTF-8" };
                let source = source(String::from_utf8_lossy(&bytes[..bytes.len().min(offset + BLOCK_BYTES)]).into());
                let error = Diagnostic::error("the file is not UTF-8").at(source.locate(offset..offset)).help(help);
                // There is no way to know whether undecodable text belongs to a Secret, so the line is hidden.
                Err(error.without_excerpt())
            }
        }
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The documents of a YAML stream, a JSON value, JSON Lines or a `kind: List`, one at a time.
    ///
    /// A document that can't be parsed yields an error, and iteration continues with the next one.
    pub fn documents(self: &Arc<Self>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
        self.documents_for(None)
    }

    /// The same, but the documents that `is_plain` picks are read as YAML 1.2, and are never unpacked.
    pub(crate) fn documents_for(
        self: &Arc<Self>,
        is_plain: Option<&super::IsPlain<'_>>,
    ) -> impl Iterator<Item = Result<Document, Diagnostic>> {
        self.numbered_documents(Syntax::Kubectl, is_plain)
    }

    /// Like [`Self::documents`], but saves the work of building the mappings under `key`, which may be left empty.
    /// [`Origin::read_again`](super::Origin::read_again) returns a whole document.
    #[doc(hidden)]
    pub fn documents_skipping(
        self: &Arc<Self>,
        key: &'static str,
    ) -> impl Iterator<Item = Result<Document, Diagnostic>> {
        self.numbered_documents(Syntax::Skipping(key), None)
    }

    fn numbered_documents(
        self: &Arc<Self>,
        syntax: Syntax,
        is_plain: Option<&super::IsPlain<'_>>,
    ) -> impl Iterator<Item = Result<Document, Diagnostic>> {
        let documents = super::documents(self, 0..self.text.len(), syntax, is_plain);
        documents.enumerate().map(|(index, document)| document.map(|it| it.numbered(index)))
    }

    /// Returns the location of a byte range of the text.
    pub fn locate(self: &Arc<Self>, bytes: Range<usize>) -> Location {
        if let Some(template) = &self.template {
            return Location { is_filled: true, ..template.source.locate(template.written(bytes)) };
        }
        let offset = floor_boundary(&self.text, bytes.start);
        let (index, line) = self.line_at(offset);
        let end = floor_boundary(&self.text, bytes.end.min(line.end).max(offset));
        Location {
            source: self.clone(),
            offset,
            is_filled: false,
            withheld: Box::default(),
            line: self.lines_before + index + 1,
            column: self.characters(line.start..offset) + 1,
            width: self.characters(offset..end).max(1),
        }
    }

    /// Returns the location at a line and a byte column, both counted from 1.
    #[doc(hidden)]
    pub fn locate_line(self: &Arc<Self>, line: usize, column: usize) -> Location {
        let line_start = self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        let start = line_start.saturating_add(column.saturating_sub(1));
        self.locate(start..start)
    }

    /// Maps a byte range to the original text, as it was before variables were substituted.
    pub(super) fn written(&self, bytes: Range<usize>) -> Range<usize> {
        match &self.template {
            Some(template) => template.written(bytes),
            None => bytes,
        }
    }

    /// Returns the zero-based index of the line that contains `offset`, and its byte range without the line break.
    pub(super) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let index = self.line_starts().partition_point(|&start| start <= offset) - 1;
        let start = self.line_starts()[index];
        let end = self.line_starts().get(index + 1).map_or(self.text.len(), |next| next - 1);
        (index, start..end - usize::from(self.text[start..end].ends_with('\r')))
    }

    fn line_starts(&self) -> &[usize] {
        let starts = || [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.line_starts.get_or_init(starts)
    }

    /// Counts characters without scanning the whole range, since minified JSON may have many errors on one long line.
    fn characters(&self, bytes: Range<usize>) -> usize {
        let count = |bytes: Range<usize>| self.text[bytes].chars().count();
        if bytes.len() <= BLOCK_BYTES {
            return count(bytes);
        }
        let start_of = |block: usize| floor_boundary(&self.text, block * BLOCK_BYTES);
        let table = self.characters_before_blocks.get_or_init(|| {
            let add = |total: &mut usize, block| {
                Some(std::mem::replace(total, *total + count(start_of(block)..start_of(block + 1))))
            };
            (0..=self.text.len() / BLOCK_BYTES).scan(0, add).collect()
        });
        let before = |offset: usize| table[offset / BLOCK_BYTES] + count(start_of(offset / BLOCK_BYTES)..offset);
        before(bytes.end) - before(bytes.start)
    }
}

/// Leaves the text out, as it may hold secrets.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

/// Opens a file, or standard input for `-`, and returns it with the name to show in messages.
pub(super) fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>), Diagnostic> {
    if path == Path::new("-") {
        return Ok(("<stdin>".to_owned(), Box::new(as_utf8(std::io::stdin()))));
    }
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?;
    Ok((name, Box::new(as_utf8(file))))
}

/// Converts UTF-16 that has a byte order mark, and drops the mark. Any other bytes are left as they are.
fn as_utf8(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Appends at most `count` bytes to `bytes`, and returns how many were read.
pub(super) fn read_up_to(count: usize, input: impl Read, bytes: &mut Vec<u8>, name: &str) -> Result<usize, Diagnostic> {
    input.take(count as u64).read_to_end(bytes).map_err(|error| unreadable(name, &error))
}

pub(super) fn unreadable(name: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't read {name}: {error}"))
}

/// The error for something that is larger than [`MAX_FILE_BYTES`].
pub fn too_large(what: &str) -> Diagnostic {
    Diagnostic::error(format!("{what} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}
