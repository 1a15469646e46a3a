//! The secrets file, and other files that only their owner may read.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use keelgen_support::document::Source;

use crate::store::{Entropy, Error, Secrets};

/// What the name of a file starts and ends with until the file is complete.
const TEMPORARY: [&str; 2] = [".keelgen-", ".partial"];

/// Runs `work` on the secrets in the file at `path`, and if it succeeds, adds what it made to the file.
///
/// The file need not exist. Nothing in it is ever changed, and two runs at once agree on what is new: if the file
/// grew while `work` ran, what it made is dropped and it runs again, this time under the lock. A pipe or a device is
/// only read, and `work` can then make nothing.
///
/// The outer error is that of the file, and the inner one that of `work`.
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
        // Whatever the user's own part looks like, the whole must stay readable.
        open(&text)?;
        write_private(&path, text.as_bytes())
    };
    let is_read_only =
        |error: &io::Error| matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem);
    match save() {
        // A file that is mounted read-only still serves, as long as it has every secret.
        Err(error) if is_read_only(&error) && secrets.has_only_new_records() => Ok(result),
        saved => saved.map(|()| result),
    }
}

/// Writes a file of mode 0600, and any folders above it. A reader finds all of the old content, or all of the new.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_special(path) {
        // A pipe or a device must not be replaced.
        return fs::write(path, bytes);
    }
    let path = resolve(path)?;
    let mut file = tempfile::Builder::new().prefix(TEMPORARY[0]).suffix(TEMPORARY[1]).tempfile_in(directory(&path))?;
    // This tells `remove_leftovers` that the file is in use. Where it fails, so does the test of it.
    file.as_file().lock().ok();
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    // Only Unix opens a folder as a file.
    if cfg!(unix) { File::open(directory(&path))?.sync_all() } else { Ok(()) }
}

/// Removes the partial files, which may hold keys, that a killed [`write_private`] left beside `path`.
pub fn remove_leftovers(path: &Path) {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    for entry in fs::read_dir(directory(&path)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_partial =
            name.to_str().is_some_and(|name| name.starts_with(TEMPORARY[0]) && name.ends_with(TEMPORARY[1]));
        // An empty one may not be locked yet.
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
    // Here `-` is a file like any other.
    let source = Source::read(&if path == Path::new("-") { Path::new(".").join(path) } else { path.to_owned() });
    source.map(|source| source.text().to_owned()).map_err(|error| io::Error::other(error.message))
}

/// Makes the folder of `path`, and follows links so that they are not replaced.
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
    fn a_file_beside_the_secrets_can_hold_the_lock() {
        let folder = tempfile::tempdir().unwrap();
        let held = lock(&folder.path().join("secrets.yaml")).unwrap();
        let other = File::open(folder.path().join("secrets.yaml.lock")).unwrap();
        assert!(other.try_lock().is_err());
        drop(held);
        assert!(other.try_lock().is_ok());
    }
}
