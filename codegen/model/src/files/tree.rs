//! The files on the disk, or in a git revision.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source, find_files, has_extension, not_a_file};

use super::revision::{Object, Revision};
use crate::SchemaArgument;

/// Paths are relative to the working directory, even in a revision.
pub enum Tree {
    /// The files as they are now.
    Disk,
    /// The files of a commit.
    Git(Revision),
}

impl Tree {
    /// Reads an argument: `PATH`, `REV:PATH` or `REV`, where a path may be `GROUP/VERSION/KIND=FILE`.
    pub fn parse(argument: &Path) -> Result<(Self, Option<PathBuf>), Diagnostic> {
        let is_on_disk = Self::Disk.has(&SchemaArgument::parse(argument).path)?;
        let Some(text) = argument.to_str().filter(|_| !is_on_disk) else {
            return Ok((Self::Disk, Some(argument.into())));
        };
        let Some((name, path)) = text.split_once(':') else {
            let neither = |error: Diagnostic| {
                let message = format!("can't read {text}: there is no such file, folder or git revision");
                error.help.into_iter().fold(Diagnostic::error(message), Diagnostic::help)
            };
            return Ok((Self::Git(Revision::named(text).map_err(neither)?), None));
        };
        let revision = Revision::named(name)?;
        // As in git, the path is relative to the repository root unless it starts with `./` or `../`. If it does not exist
        // there, it is relative to the working directory.
        let from_root = revision.seen_from_here(Path::new(if path.is_empty() { "." } else { path }));
        let tree = Self::Git(revision);
        let is_from_root = !(path.starts_with("./") || path.starts_with("../")) && tree.has(&from_root)?;
        Ok((tree, Some(if is_from_root { from_root } else { path.into() })))
    }

    /// Looks up `path`. For [`Tree::Disk`], every path is [`Object::Outside`].
    fn object(&self, path: &Path) -> Result<Object, Diagnostic> {
        match self {
            Self::Disk => Ok(Object::Outside(path.to_owned())),
            Self::Git(revision) => revision.object(path),
        }
    }

    /// Whether there is a file or a folder at `path`.
    pub fn has(&self, path: &Path) -> Result<bool, Diagnostic> {
        Ok(match self.object(path)? {
            Object::Outside(place) => place == Path::new("-") || place.exists(),
            found => !matches!(found, Object::Missing),
        })
    }

    /// Reads a file, or returns `None` if there is no file at that path.
    pub fn read_if_there(&self, path: &Path) -> Result<Option<Arc<Source>>, Diagnostic> {
        match self.object(path)? {
            Object::File(folder, name) => {
                Source::decode(path.display().to_string(), &Revision::read(&folder, &name, path)?).map(Some)
            }
            Object::Outside(place) if self.has(path)? && !place.is_dir() => Source::read(&place).map(Some),
            _ => Ok(None),
        }
    }

    /// Like [`Self::read_if_there`], but rejects a pipe, because the user did not ask for this file explicitly.
    pub fn find(&self, path: &Path) -> Result<Option<Arc<Source>>, Diagnostic> {
        match self.object(path)? {
            Object::Outside(place) if place.exists() && !place.is_file() && !place.is_dir() => Err(not_a_file(path)),
            _ => self.read_if_there(path),
        }
    }

    /// Reads a file that must exist.
    pub fn read(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let missing = || Diagnostic::error(format!("can't read {}: there is no such file", path.display()));
        self.read_if_there(path)?.ok_or_else(missing)
    }

    /// Like [`find_files`], but also works in a revision.
    pub fn files(&self, path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
        let (mut files, mut waiting, mut seen) = (Vec::new(), vec![path.to_owned()], HashSet::new());
        while let Some(next) = waiting.pop() {
            match self.object(&next)? {
                // A link may lead back to a folder above it.
                Object::Folder(folder) if !seen.insert(folder.path.clone()) => {}
                Object::Folder(folder) => {
                    waiting.extend(folder.names().rev().filter(|name| !name.starts_with('.')).map(|it| next.join(it)));
                }
                Object::Outside(place) if place.is_dir() => {
                    let found = find_files(&place, extensions)?;
                    files.extend(found.iter().map(|file| next.join(file.strip_prefix(&place).unwrap_or(file))));
                }
                _ if next == path || has_extension(&next, extensions) => files.push(next),
                _ => {}
            }
        }
        Ok(files)
    }

    /// Prefixes a diagnostic with the revision that it is about.
    pub fn qualify(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Self::Git(revision) = self {
            diagnostic.message = format!("in {}: {}", revision.name, diagnostic.message);
        }
        diagnostic
    }
}
