//! Validates the documents in any number of files, using a bounded amount of memory.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::{Catalog, Outcome, Unreadable};
use crate::admission::Options;
use crate::document::{DOCUMENT_EXTENSIONS, Diagnostic, PIECE_BYTES, Piece, Variables, pieces, walk};
use crate::parallel::in_order;

/// Each file counts as at least this many bytes, because opening it also takes time.
const FILE_BYTES: usize = 256;
/// Larger pieces are parsed one at a time, as their values may take a hundred times the memory of their text.
const LARGE_BYTES: usize = 2 << 20;

/// The result for one part of the input.
pub enum Found {
    /// A document that was parsed.
    Outcome(Outcome),
    /// A document that is neither valid YAML nor valid JSON.
    Unreadable(Unreadable),
    /// A file, or the rest of a file, that could not be read.
    ReadError(Diagnostic),
}

impl Catalog<'_> {
    /// Validates the documents in files and directories, in parallel.
    ///
    /// `note` adds each result to a batch, on the thread that produced it. `take` receives the batches in input order.
    pub fn validate_files<B: Default + Send, E>(
        &self,
        paths: &[PathBuf],
        variables: Option<&Variables>,
        options: &Options<'_>,
        note: impl Fn(&mut B, Found) + Sync,
        take: impl FnMut(B) -> Result<(), E>,
    ) -> Result<(), E> {
        let files = paths.iter().flat_map(|path| walk(path, DOCUMENT_EXTENSIONS));
        let pieces = files.flat_map(|file| {
            let (pieces, error) =
                file.map_or_else(|it| (None, Some(Err(it))), |it| (Some(pieces(&it, variables)), None));
            pieces.into_iter().flatten().chain(error)
        });
        let work = |Task { pieces, predecessor, _running }| {
            if let Some(predecessor) = predecessor {
                _ = predecessor.recv();
            }
            let mut batch = B::default();
            for piece in pieces {
                match piece {
                    Ok(piece) => {
                        for found in self.validate_piece(piece, options) {
                            note(&mut batch, found);
                        }
                    }
                    Err(error) => note(&mut batch, Found::ReadError(error)),
                }
            }
            batch
        };
        in_order(tasks(pieces), work, take)
    }

    fn validate_piece(&self, piece: Piece, options: &Options<'_>) -> impl Iterator<Item = Found> {
        piece.documents(self.plain_data().as_deref()).map(|(index, document)| match document {
            Ok(document) => Found::Outcome(self.validate(document, options)),
            Err(mut error) => {
                error.hide_if_line_has(self.secret_names());
                Found::Unreadable(Unreadable { error, index })
            }
        })
    }
}

/// What one thread works on at a time.
struct Task {
    pieces: Vec<Result<Piece, Diagnostic>>,
    /// Large tasks run one at a time. Each waits for `predecessor` to close, and holds `_running` open for the next.
    predecessor: Option<Receiver<()>>,
    _running: Option<Sender<()>>,
}

/// Groups small files into one task, so that threads rarely have to synchronise.
fn tasks(mut input: impl Iterator<Item = Result<Piece, Diagnostic>>) -> impl Iterator<Item = Task> {
    let mut last_large = None;
    std::iter::from_fn(move || {
        let (mut task, mut size) = (Task { pieces: Vec::new(), predecessor: None, _running: None }, 0);
        while size < PIECE_BYTES / 2
            && let Some(piece) = input.next()
        {
            size += piece.as_ref().map_or(0, Piece::size).max(FILE_BYTES);
            task.pieces.push(piece);
        }
        if size > LARGE_BYTES {
            let (running, ended) = channel();
            (task.predecessor, task._running) = (last_large.replace(ended), Some(running));
        }
        (!task.pieces.is_empty()).then_some(task)
    })
}
