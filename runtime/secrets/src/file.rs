//! The secrets file, and other files that only their owner may read.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use keelgen_support::document::Source;

use crate::store::{Entropy, Error, Secrets};

/// The prefix and the suffix of a temporary file's name.
const TEMPORARY: [&str; 2] = [".keelgen-", ".partial"];

/// Runs `work` on the secrets in the file at `path`. If it succeeds, the secrets that it created are added to the file.
///
/// The file need not exist, and its existing content is never changed. Concurrent runs agree on the new secrets: if the
/// file changed while `work` ran, the result is discarded and `work` runs again under a lock. A pipe or a device is
/// only read, so `work` can't create secrets.
///
/// The outer error is about the file, and the inner one is from `work`.
pub fn update<T, E>(
    path: &Path,
    entropy: Entropy,
    work: impl FnMut(&mut Secrets) -> Result<T, E>,
) -> Result<Result<T, E>, Error> {
    try_update(path, &entropy, work).map_err(|cause| Error(format!("{}: {cause}", path.display())))
}

fn try_update<T, E>(
    path: &Path,
    entropy: &Entropy,
    mut work: impl FnMut(&mut Secrets) -> Result<T, E>,
) -> io::Result<Result<T, E>> {
    let seen = read(path)?;
    if is_special(path) {
        return Ok(work(&mut Secrets::read_only(&seen, entropy.clone()).map_err(io::Error::other)?));
    }
    remove_leftovers(path);
    let open = |text: &str| Secrets::read(text, entropy.clone()).map_err(io::Error::other);
    let mut secrets = open(&seen)?;
    let mut result = work(&mut secrets);
    if result.is_err() || secrets.made.is_empty() {
        return Ok(result);
    }
    let mut save = || {
        let path = resolve(path)?;
        let _lock = lock(&path)?;
        let mut text = read(&path)?;
        if text != seen {
            secrets = open(&text)?;
            result = work(&mut secrets);
        }
        if result.is_err() || secrets.made.is_empty() {
            return Ok(());
        }
        text.push_str(if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
        text.push_str(&secrets.made());
        // The user may have edited the file, so check that it still parses with the new Secrets appended.
        open(&text)?;
        write_private(&path, text.as_bytes())?;
        // New keys must survive a crash before any node gets them. Only Unix opens a folder as a file.
        if cfg!(unix) && !is_special(&path) { File::open(directory(&resolve(&path)?))?.sync_all() } else { Ok(()) }
    };
    let is_read_only =
        |error: &io::Error| matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem);
    match save() {
        // A read-only file can still be used, as long as it already has every secret.
        Err(error) if is_read_only(&error) && secrets.has_only_new_records() => Ok(result),
        saved => saved.map(|()| result),
    }
}

/// Writes a file with mode 0600, and creates its folder. The file is replaced atomically.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_special(path) {
        // A pipe or a device must not be replaced.
        return fs::write(path, bytes);
    }
    let path = resolve(path)?;
    let mut file = tempfile::Builder::new().prefix(TEMPORARY[0]).suffix(TEMPORARY[1]).tempfile_in(directory(&path))?;
    // The lock tells `remove_leftovers` that the file is in use. If locking is unsupported, it removes nothing.
    file.as_file().lock().ok();
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Removes the temporary files that an interrupted [`write_private`] left next to `path`. They may contain keys.
pub fn remove_leftovers(path: &Path) {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    for entry in fs::read_dir(directory(&path)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_partial =
            name.to_str().is_some_and(|name| name.starts_with(TEMPORARY[0]) && name.ends_with(TEMPORARY[1]));
        // An empty file may belong to a run that has not locked it yet.
        let has_content = || entry.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        if is_partial && has_content() && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Locks `FILE.lock`, because the file itself gets replaced. If the lock file were removed afterwards, two runs could
/// each hold their own.
fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path.with_added_extension("lock"))?;
    file.lock().map(|()| file)
}

fn read(path: &Path) -> io::Result<String> {
    if !path.try_exists()? {
        return Ok(String::new());
    }
    // Here `-` is an ordinary file name, not standard input.
    let source = Source::read(&if path == Path::new("-") { Path::new(".").join(path) } else { path.to_owned() });
    source.map(|source| source.text().to_owned()).map_err(|error| io::Error::other(error.message))
}

/// Creates the folder of `path`, and resolves symbolic links so that writing does not replace them.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(directory(path))?;
    Ok(match (fs::canonicalize(path), fs::read_link(path)) {
        (Ok(real), _) => real,
        (Err(_), Ok(target)) => directory(path).join(target),
        (Err(_), Err(_)) => path.to_owned(),
    })
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_file_excludes_other_runs_until_it_is_released() {
        let folder = tempfile::tempdir().unwrap();
        let held = lock(&folder.path().join("secrets.yaml")).unwrap();
        let other = File::open(folder.path().join("secrets.yaml.lock")).unwrap();
        assert!(other.try_lock().is_err());
        drop(held);
        assert!(other.try_lock().is_ok());
    }
}
