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
    // A pipe is read if it is named, as `<(command)` names one.
    let kind = if path.is_dir() { EntryKind::Folder } else { EntryKind::File };
    let mut open = vec![(PathBuf::new(), vec![Entry { name: path.as_os_str().into(), kind }])];
    let mut seen = HashSet::new();
    std::iter::from_fn(move || {
        loop {
            let (folder, entries) = open.last_mut()?;
            match entries.pop().map(|entry| (folder.join(&*entry.name), entry.kind)) {
                None => _ = open.pop(),
                Some((file, EntryKind::File)) => return Some(Ok(file)),
                Some((file, EntryKind::Special)) => return Some(Err(not_a_file(&file))),
                Some((folder, EntryKind::Folder)) => match list(&folder, extensions, &mut seen) {
                    Ok(entries) => open.push((folder, entries)),
                    Err(error) => return Some(Err(source::unreadable(&folder.to_string_lossy(), &error))),
                },
            }
        }
    })
}

struct Entry {
    name: Box<OsStr>,
    kind: EntryKind,
}

#[derive(Clone, Copy, PartialEq)]
enum EntryKind {
    Folder,
    File,
    /// A pipe, a socket or a device, which could keep a reader waiting for ever.
    Special,
}

/// The error for a pipe, a socket or a device that was found and not named.
#[doc(hidden)]
pub fn not_a_file(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} is a pipe, a socket or a device, and not a regular file", path.display()))
        .help("move it out of the folder")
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
        let (name, mut file_type) = (entry.file_name(), entry.file_type()?);
        if file_type.is_symlink() {
            file_type = entry.path().metadata().map_or(file_type, |target| target.file_type());
        }
        let kind = match file_type {
            _ if file_type.is_dir() => EntryKind::Folder,
            // Reading a broken link tells what is wrong with it.
            _ if file_type.is_file() || file_type.is_symlink() => EntryKind::File,
            _ => EntryKind::Special,
        };
        let is_wanted = kind == EntryKind::Folder || has_extension(name.as_ref(), extensions);
        if is_wanted && !name.as_encoded_bytes().starts_with(b".") {
            entries.push(Entry { name: name.into(), kind });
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
