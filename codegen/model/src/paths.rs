//! Normalizes file paths so that they can be compared.

use std::path::{Path, PathBuf};

pub use path_clean::clean;

/// The file in a generated crate that records its files and its names.
pub const LOCK_FILE: &str = "keelgen.lock";
/// The folder beside the generated modules that holds the copies of their CRDs.
pub const CRD_FOLDER: &str = "crds";

/// The absolute path without `.` and `..`, whether or not it exists yet.
pub fn absolute(path: &Path) -> PathBuf {
    clean(std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()))
}

/// Like [`absolute`], but also resolves symbolic links in the part of the path that exists.
pub fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let resolved = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    absolute(&path.ancestors().find_map(resolved).unwrap_or(path.clone()))
}

/// Turns `-` into `./-`, so that a path from a schema is never read as standard input.
pub(crate) fn as_file(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("./-") } else { path }
}

/// Whether `file` is a copy of a CRD inside a generated crate below `folder`. Such a copy must not be loaded: it would
/// conflict with the original after an edit, and would still be found after the original is deleted.
pub fn is_generated_copy(file: &Path, folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let Some(modules) = file.parent().filter(|it| it.ends_with(CRD_FOLDER)).and_then(Path::parent) else {
        return false;
    };
    // The lock file is in the folder of the modules if they are part of the user's crate, and above `src` otherwise.
    let out =
        if modules.ends_with("src") { modules.parent() } else { exists(&modules.join("mod.rs")).then_some(modules) };
    out.is_some_and(|it| it != folder && it.starts_with(folder) && exists(&it.join(LOCK_FILE)))
}
