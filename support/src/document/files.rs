//! Finds the files that the arguments of a command stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Diagnostic, source};

/// The endings of the files in a folder that are taken for documents.
pub const DOCUMENT_EXTENSIONS: &[&str] = &["yaml", "yml", "json", "jsonl", "ndjson"];

/// `path` itself, or if it is a folder the files below it with one of `extensions`, sorted. Hidden ones are left out.
pub fn find_files(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    walk(path, extensions).collect()
}

/// Finds the same files one at a time. It holds only the entries of the directories that lead to the current file.
pub(crate) fn walk(path: &Path, extensions: &[&str]) -> impl Iterator<Item = Result<PathBuf, Diagnostic>> {
    // Several links may lead to one directory, whose files must be read only once.
    let mut seen = HashSet::new();
    let mut is_new = move |directory: &Path| directory.canonicalize().map_or(true, |real| seen.insert(real));
    let is_visited = move |entry: &DirEntry| {
        (entry.depth() == 0 || !is_hidden(entry.path())) && (!entry.file_type().is_dir() || is_new(entry.path()))
    };
    let (named, entries) = if path.is_dir() {
        (None, Some(WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visited)))
    } else {
        // This may be `-`, or a pipe that `<(command)` names.
        (Some(Ok(path.to_owned())), None)
    };
    named.into_iter().chain(entries.into_iter().flatten().filter_map(|entry| wanted_file(entry, extensions)))
}

fn wanted_file(entry: walkdir::Result<DirEntry>, extensions: &[&str]) -> Option<Result<PathBuf, Diagnostic>> {
    match entry {
        Ok(entry) if entry.file_type().is_dir() || !has_extension(entry.path(), extensions) => None,
        Ok(entry) if entry.file_type().is_file() => Some(Ok(entry.into_path())),
        Ok(entry) => Some(Err(not_a_file(entry.path()))),
        Err(error) => {
            // A loop has no I/O error, and its files have been found already.
            let (cause, path) = (error.io_error()?, error.path().unwrap_or(Path::new("a directory")));
            let is_broken_link = path.is_symlink() && !path.exists();
            let is_unwanted = is_broken_link && (is_hidden(path) || !has_extension(path, extensions));
            (!is_unwanted).then(|| Err(source::unreadable(&path.to_string_lossy(), cause)))
        }
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The error for a pipe, a socket or a device that was found and not named.
#[doc(hidden)]
pub fn not_a_file(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} is a pipe, a socket or a device, and not a regular file", path.display()))
        .help("move it out of the folder")
}

/// Whether the file's name ends in one of `extensions`, in either case.
#[doc(hidden)]
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|ending| extensions.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}
