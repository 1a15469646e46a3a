//! The files of one side: on the disk, or in a git revision.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source, find_files, has_extension};

use super::git::{Object, Revision};

/// Paths are as seen from the working folder, in a revision too.
#[derive(Clone)]
pub(crate) enum Tree {
    Disk,
    Git(Revision),
}

impl Tree {
    /// The revision that has `path`. What lies outside the repository is the same for every revision.
    fn revision_of(&self, path: &Path) -> Option<&Revision> {
        match self {
            Self::Git(revision) if revision.inside(path).is_some() => Some(revision),
            _ => None,
        }
    }

    pub fn has(&self, path: &Path) -> Result<bool, Diagnostic> {
        match self.revision_of(path) {
            Some(revision) => Ok(!matches!(revision.object(path)?, Object::Missing)),
            None => Ok(path == Path::new("-") || path.exists()),
        }
    }

    /// A file's text, or nothing if there is no file at that path.
    pub fn read_if_there(&self, path: &Path) -> Result<Option<Arc<Source>>, Diagnostic> {
        match self.revision_of(path).map(|revision| revision.object(path)).transpose()? {
            Some(Object::File(bytes)) => Source::decode(path.display().to_string(), bytes).map(Some),
            None if self.has(path)? && !path.is_dir() => Source::read(path).map(Some),
            _ => Ok(None),
        }
    }

    pub fn read(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let missing = || Diagnostic::error(format!("can't read {}: there is no such file", path.display()));
        self.read_if_there(path)?.ok_or_else(missing)
    }

    /// As [`find_files`].
    pub fn files(&self, path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
        let Some(revision) = self.revision_of(path) else { return find_files(path, extensions) };
        let (mut files, mut waiting, mut seen) = (Vec::new(), vec![path.to_owned()], HashSet::new());
        while let Some(next) = waiting.pop() {
            let is_wanted = next == path || has_extension(&next, extensions);
            match revision.object(&next) {
                // A link may lead back to a folder above it.
                Ok(Object::Folder(tree)) if !seen.insert(tree.clone()) => {}
                Ok(Object::Folder(tree)) => {
                    let is_hidden = |name: &str| name.split('/').any(|part| part.starts_with('.'));
                    for (name, is_link) in revision.list(&tree)?.into_iter().filter(|(name, _)| !is_hidden(name)) {
                        match next.join(name) {
                            link if is_link => waiting.push(link),
                            file if has_extension(&file, extensions) => files.push(file),
                            _ => {}
                        }
                    }
                }
                _ if is_wanted => files.push(next),
                _ => {}
            }
        }
        files.sort();
        Ok(files)
    }

    /// The same message, saying which revision it is about.
    pub fn qualify(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Self::Git(revision) = self {
            diagnostic.message = format!("in {}: {}", revision.name, diagnostic.message);
        }
        diagnostic
    }
}
