//! The secrets file, and other files that only their owner may read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use keelgen_support::document::Source;

use super::{Entropy, Error, Secrets};

/// Runs `work` on the secrets in the file at `path`, and if it succeeds, adds what it made to the file.
///
/// The file need not exist. Nothing in it is ever changed, and two runs at once agree on what is new: if the file
/// grew while `work` ran, what it made is dropped and it runs again, this time under the lock.
///
/// The outer error is that of the file, and the inner one that of `work`.
pub fn update<T, E>(
    path: &Path,
    entropy: Entropy,
    mut work: impl FnMut(&mut Secrets) -> Result<T, E>,
) -> Result<Result<T, E>, Error> {
    let mut attempt = |text: &str| {
        let mut secrets = Secrets::read(text, entropy.clone()).map_err(io::Error::other)?;
        let result = work(&mut secrets);
        let made = if result.is_ok() { secrets.made() } else { String::new() };
        io::Result::Ok((result, made))
    };
    let mut run = || {
        let seen = read(path)?;
        let (mut result, mut made) = attempt(&seen)?;
        if made.is_empty() {
            return Ok(result);
        }
        let path = resolve(path)?;
        let _lock = lock_folder(&path).or_else(|_| lock_beside(&path))?;
        let mut text = read(&path)?;
        if text != seen {
            (result, made) = attempt(&text)?;
        }
        if !made.is_empty() {
            text.push_str(if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
            text.push_str(&made);
            // Whatever the user's own part looks like, the whole must stay readable.
            Secrets::read(&text, entropy.clone()).map_err(io::Error::other)?;
            write_private(&path, text.as_bytes())?;
        }
        Ok(result)
    };
    run().map_err(|cause: io::Error| Error(format!("{}: {cause}", path.display())))
}

/// Writes a file of mode 0600, and any folders above it. A reader finds all of the old content, or all of the new.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        // A pipe or a device must not be replaced.
        return fs::write(path, bytes);
    }
    let path = resolve(path)?;
    let mut file = tempfile::Builder::new().prefix(".keelgen-").tempfile_in(directory(&path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    // Only Unix opens a folder as a file.
    if cfg!(unix) { File::open(directory(&path))?.sync_all() } else { Ok(()) }
}

/// The file itself is replaced, so it can't hold the lock. Its folder can, which leaves nothing behind.
fn lock_folder(path: &Path) -> io::Result<File> {
    let folder = File::open(directory(path))?;
    folder.lock().map(|()| folder)
}

/// For Windows and NFS, which lock no folders. The file stays: if it were removed, two runs could each hold their own.
fn lock_beside(path: &Path) -> io::Result<File> {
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
        let held = lock_beside(&folder.path().join("secrets.yaml")).unwrap();
        let other = File::open(folder.path().join("secrets.yaml.lock")).unwrap();
        assert!(other.try_lock().is_err());
        drop(held);
        assert!(other.try_lock().is_ok());
    }
}
