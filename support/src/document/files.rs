//! Finds the files that the arguments of a command stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Diagnostic;

/// The endings of the files in a folder that are taken for documents.
pub const DOCUMENT_EXTENSIONS: &[&str] = &["yaml", "yml", "json", "jsonl", "ndjson"];

/// `path` itself, or if it is a folder the files below it with one of `extensions`, sorted. Hidden ones are left out.
pub fn find_files(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![path.to_owned()], HashSet::new());
    while let Some(folder) = folders.pop() {
        let unreadable = |error| Diagnostic::error(format!("can't read {}: {error}", folder.display()));
        // A link may lead back to a folder above it.
        if !seen.insert(folder.canonicalize().map_err(unreadable)?) {
            continue;
        }
        for entry in folder.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            match entry.path() {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                path if path.is_dir() => folders.push(path),
                path if has_extension(&path, extensions) => files.push(path),
                _ => {}
            }
        }
        folders.sort();
    }
    files.sort();
    Ok(files)
}

/// Whether the file's name ends in one of `extensions`, in either case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|ending| extensions.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}
