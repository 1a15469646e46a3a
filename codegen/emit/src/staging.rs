//! Locks an output folder, and stages new files in it until they replace the old ones.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use keelgen_support::document::Diagnostic;

/// The lock and the staging folder exist only while a run is writing, or after a run was killed.
const MUTEX: &str = ".keelgen-writing";
const STAGE: &str = ".keelgen-staged";

/// A lock guard. While it exists, no other run writes to the folder.
pub(crate) struct Staging {
    folder: PathBuf,
    mutex: File,
}

impl Staging {
    /// Waits for any other run to finish, and removes what a killed one has left.
    pub fn begin(folder: &Path) -> Result<Self, Diagnostic> {
        let begin = || {
            fs::create_dir_all(folder)?;
            let staging = Self { folder: folder.to_owned(), mutex: acquire(&folder.join(MUTEX))? };
            let stage = folder.join(STAGE);
            if stage.symlink_metadata().is_ok() {
                fs::remove_dir_all(&stage)?;
            }
            fs::create_dir(stage).map(|()| staging)
        };
        begin().map_err(|error| cannot("write", folder, &error))
    }

    /// What a run that was killed has left in `folder`.
    pub fn leftovers(folder: &Path) -> Vec<PathBuf> {
        [MUTEX, STAGE].map(|name| folder.join(name)).into_iter().filter(|path| path.exists()).collect()
    }

    /// Whether `folder` is missing or has nothing but the files of a run, so that nothing in it can be in the way.
    pub fn is_unused(folder: &Path) -> bool {
        match folder.read_dir() {
            Ok(mut entries) => entries.all(|it| it.is_ok_and(|it| it.file_name() == MUTEX || it.file_name() == STAGE)),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
    }

    /// Stages the new text of the file at `path`. `number` must be unique among the staged files.
    pub fn stage(&self, number: usize, path: &str, text: &str) -> Result<Staged, Diagnostic> {
        let (text_at, target) = (self.folder.join(STAGE).join(number.to_string()), self.folder.join(path));
        fs::write(&text_at, text).map_err(|error| cannot("write", &target, &error))?;
        Ok(Staged { text_at, target })
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Errors are ignored, because the next run removes any leftovers.
        _ = fs::remove_dir_all(self.folder.join(STAGE));
        if fs::remove_file(self.folder.join(MUTEX)).is_ok() {
            _ = self.mutex.set_len(1);
        }
    }
}

/// Locks the file at `path`. The holder unlinks it and then makes it non-empty, which signals waiting runs to retry.
fn acquire(path: &Path) -> io::Result<File> {
    loop {
        if path.symlink_metadata().is_ok_and(|found| !found.is_file() || (found.len() > 0 && path.is_file())) {
            return Err(io::Error::other(format!("{} is in the way, and keelgen did not write it", path.display())));
        }
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        if file.metadata()?.len() == 0 {
            return Ok(file);
        }
    }
}

/// A file that has been written to the staging folder, but not yet moved into place.
pub(crate) struct Staged {
    text_at: PathBuf,
    target: PathBuf,
}

impl Staged {
    pub fn put_in_place(self) -> Result<(), Diagnostic> {
        let made = self.target.parent().filter(|folder| !folder.is_dir()).map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::rename(&self.text_at, &self.target))
            .map_err(|error| cannot("write", &self.target, &error))
    }
}

pub(crate) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't {verb} {}: {error}", path.display()))
}
