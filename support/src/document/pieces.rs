//! Reads a file a few documents at a time, so that its size does not matter and several threads can parse it.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::sections::{Splitter, sections};
use super::source::{self, MAX_FILE_BYTES};
use super::{Diagnostic, Document, IsPlain, Source, Variables};

/// A piece has about this size, unless one document is larger.
pub(crate) const PIECE_BYTES: usize = 64 << 10;

/// A run of complete documents from a file.
pub(crate) struct Piece {
    source: Arc<Source>,
    bytes: Range<usize>,
    /// Receives the number of documents before this piece. `after` sends the number before the next piece.
    before: Option<Receiver<usize>>,
    after: Option<SyncSender<usize>>,
}

impl Piece {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the documents with their indexes in the file. To number them, it waits until earlier pieces are parsed.
    pub fn documents(
        self,
        is_plain: Option<&IsPlain<'_>>,
    ) -> impl Iterator<Item = (usize, Result<Document, Diagnostic>)> + use<> {
        let documents: Vec<_> = super::documents(&self.source, self.bytes, super::Syntax::Kubectl, is_plain).collect();
        let first = self.before.and_then(|before| before.recv().ok()).unwrap_or_default();
        if let Some(after) = self.after {
            _ = after.send(first + documents.len());
        }
        (first..).zip(documents).map(|(index, document)| (index, document.map(|it| it.numbered(index))))
    }
}

/// Splits a file, or standard input for `-`, into pieces. The iterator ends after an error.
pub(crate) fn pieces(
    path: &Path,
    variables: Option<&Variables>,
) -> impl Iterator<Item = Result<Piece, Diagnostic>> + Send + use<> {
    let cuts = cuts(path, variables).unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
    let mut count = None;
    cuts.map(move |cut| {
        let Cut { source, bytes, is_last } = cut?;
        let (after, next) = (!is_last).then(|| sync_channel(1)).unzip();
        Ok(Piece { source, bytes, before: std::mem::replace(&mut count, next), after })
    })
}

struct Cut {
    source: Arc<Source>,
    bytes: Range<usize>,
    is_last: bool,
}

type Cuts = Box<dyn Iterator<Item = Result<Cut, Diagnostic>> + Send>;

fn cuts(path: &Path, variables: Option<&Variables>) -> Result<Cuts, Diagnostic> {
    // Whether a variable needs a value depends on the whole file.
    if let Some(variables) = variables {
        return Ok(cuts_of_whole(variables.substitute(&Source::read(path)?)?));
    }
    let (name, input) = source::open(path)?;
    let (buffer, splitter) = (Vec::with_capacity(8 << 10), Splitter::default());
    let mut stream = Stream { name, input, buffer, splitter, scanned: 0, lines_before: 0, has_ended: false };
    let mut is_done = false;
    Ok(Box::new(std::iter::from_fn(move || {
        let cut = (!is_done).then(|| stream.cut())?;
        is_done = !cut.as_ref().is_ok_and(|cut| !cut.is_last);
        Some(cut)
    })))
}

fn cuts_of_whole(source: Arc<Source>) -> Cuts {
    let (text, mut start, mut cuts) = (source.text(), 0, Vec::new());
    for section in sections(text, 0..text.len()) {
        let is_last = section.end == text.len();
        if is_last || section.end - start >= PIECE_BYTES {
            cuts.push(Ok(Cut { source: source.clone(), bytes: start..section.end, is_last }));
            start = section.end;
        }
    }
    Box::new(cuts.into_iter())
}

struct Stream {
    name: String,
    input: Box<dyn Read + Send>,
    /// The bytes that have been read but not yet returned. The splitter has seen the first `scanned` of them.
    buffer: Vec<u8>,
    scanned: usize,
    splitter: Splitter,
    lines_before: usize,
    has_ended: bool,
}

impl Stream {
    /// Reads more input. The buffer grows by up to its own size, so that a long line is not scanned many times.
    fn fill(&mut self) -> Result<(), Diagnostic> {
        if self.buffer.len() > MAX_FILE_BYTES {
            return Err(source::too_large(&format!("a document in {}", self.name)));
        }
        let wanted = self.buffer.len().max(PIECE_BYTES).min(MAX_FILE_BYTES + 1 - self.buffer.len());
        self.has_ended = source::read_up_to(wanted, &mut self.input, &mut self.buffer, &self.name)? < wanted;
        Ok(())
    }

    fn cut(&mut self) -> Result<Cut, Diagnostic> {
        let mut rest = Vec::new();
        while !self.has_ended {
            let starts = std::iter::from_fn(|| self.splitter.next_start(&self.buffer, &mut self.scanned, false));
            if let Some(end) = starts.last().filter(|&end| end > 0) {
                (rest, self.scanned) = (self.buffer.split_off(end), self.scanned - end);
                break;
            }
            self.fill()?;
        }
        let bytes = std::mem::replace(&mut self.buffer, rest);
        let source = Source::from_utf8(self.name.clone(), bytes, self.lines_before)?;
        if !self.has_ended {
            self.lines_before += source.text().matches('\n').count();
        }
        Ok(Cut { bytes: 0..source.text().len(), source, is_last: self.has_ended })
    }
}
