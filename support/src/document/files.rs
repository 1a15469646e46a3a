//! Finds the files that the arguments of a command stand for.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::{Diagnostic, source};

/// The endings of the files in a folder that are taken for documents.
pub const DOCUMENT_EXTENSIONS: &[&str] = &["yaml", "yml", "json", "jsonl", "ndjson"];

/// `path` itself, or if it is a folder the files below it with one of `extensions`, sorted. Hidden ones are left out.
pub fn find_files(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    walk(path, extensions).collect()
}

/// The same files one at a time. Only the names in the folders that lead to the current one are held.
pub(crate) fn walk(path: &Path, extensions: &[&str]) -> impl Iterator<Item = Result<PathBuf, Diagnostic>> {
    let mut open = vec![(PathBuf::new(), vec![Entry { name: path.as_os_str().into(), is_folder: path.is_dir() }])];
    let mut seen = HashSet::new();
    std::iter::from_fn(move || {
        loop {
            let (folder, entries) = open.last_mut()?;
            match entries.pop().map(|entry| (folder.join(&*entry.name), entry.is_folder)) {
                None => _ = open.pop(),
                Some((file, false)) => return Some(Ok(file)),
                Some((folder, true)) => match list(&folder, extensions, &mut seen) {
                    Ok(entries) => open.push((folder, entries)),
                    Err(error) => return Some(Err(source::unreadable(&folder.to_string_lossy(), &error))),
                },
            }
        }
    })
}

struct Entry {
    name: Box<OsStr>,
    is_folder: bool,
}

/// What is of interest in a folder, the last first.
fn list(folder: &Path, extensions: &[&str], seen: &mut HashSet<PathBuf>) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    // A link may lead back to a folder above it.
    if !seen.insert(folder.canonicalize()?) {
        return Ok(entries);
    }
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (name, file_type) = (entry.file_name(), entry.file_type()?);
        let is_folder = file_type.is_dir() || (file_type.is_symlink() && entry.path().is_dir());
        if !name.as_encoded_bytes().starts_with(b".") && (is_folder || has_extension(name.as_ref(), extensions)) {
            entries.push(Entry { name: name.into(), is_folder });
        }
    }
    entries.sort_unstable_by(|one, other| other.name.cmp(&one.name));
    Ok(entries)
}

/// Whether the file's name ends in one of `extensions`, in either case.
#[doc(hidden)]
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|ending| extensions.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}
