//! Replaces the copies of a source's files, and leaves every other file alone.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use keelgen_model::paths::{absolute, real};
use keelgen_support::document::Diagnostic;

use crate::pins::checksum;

/// What has to change in one folder.
#[derive(Default)]
pub(crate) struct Changes {
    pub written: Vec<(PathBuf, Vec<u8>)>,
    pub removed: Vec<PathBuf>,
}

impl Changes {
    /// Plans to put `files` in `into`. `recorded` has the checksums of the files that keelgen wrote there before.
    ///
    /// Fails if that would overwrite or remove anything else.
    pub fn plan(
        into: &Path,
        files: BTreeMap<String, Vec<u8>>,
        recorded: &BTreeMap<String, String>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut changes, mut errors) = (Self::default(), Vec::new());
        let gone: Vec<_> = recorded.keys().filter(|name| !files.contains_key(*name)).cloned().collect();
        let wanted = files.into_iter().map(|(name, content)| (name, Some(content)));
        for (name, content) in wanted.chain(gone.into_iter().map(|name| (name, None))) {
            let path = into.join(&name);
            let mut refuse = |why: &str, help: &str| {
                errors.push(Diagnostic::error(format!("{} {why}", path.display())).help(help));
            };
            let is_inside = absolute(&path).starts_with(absolute(into)) && real(&path).starts_with(real(into));
            let is_blocked = path.ancestors().skip(1).any(Path::is_file) || (path.exists() && !path.is_file());
            if !is_inside || is_blocked || path.is_symlink() {
                refuse(
                    "is not a plain file inside the source's folder",
                    "move away the link or file that is in the way",
                );
                continue;
            }
            let found = match fs::read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                found => Some(checksum(&found.map_err(|error| cannot("read", &path, &error))?)),
            };
            match (found, content) {
                (found, content) if found == content.as_deref().map(checksum) => {}
                (Some(_), _) if !recorded.contains_key(&name) => {
                    refuse("is in the way, and keelgen did not write it", "move or delete it");
                }
                (Some(found), _) if recorded.get(&name) != Some(&found) => {
                    refuse("was edited after it was fetched", "put the edit in a rules file, and delete this copy");
                }
                (_, Some(content)) => changes.written.push((path, content)),
                (_, None) => changes.removed.push(path),
            }
        }
        if errors.is_empty() { Ok(changes) } else { Err(errors) }
    }

    pub fn apply(&self) -> Result<(), Diagnostic> {
        for (path, content) in &self.written {
            replace(path, content)?;
        }
        self.removed.iter().try_for_each(|path| fs::remove_file(path).map_err(|error| cannot("remove", path, &error)))
    }
}

/// Writes a file so that it is never seen half written. It keeps its permissions, and a link to it stays a link.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        let target = real(path);
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(content)?;
        if let Ok(existing) = target.metadata() {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| cannot("write", path, &error))
}

pub(crate) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't {verb} {}: {error}", path.display()))
}
