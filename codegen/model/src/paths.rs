//! Normalizes file paths so that they can be compared.

use std::path::{Component, Path, PathBuf};

/// The file in a generated crate that records its files and its names.
pub const LOCK_FILE: &str = "keelgen.lock";
/// The folder in a generated crate that holds the copies of its CRDs.
pub const CRD_FOLDER: &str = "src/crds";

/// Removes `.` and resolves `..` without reading the disk. `..` remains only at the start of a relative path.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() || tidy.has_root() => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

/// Returns the normalized absolute path. The path does not have to exist.
pub fn absolute(path: &Path) -> PathBuf {
    tidied(&std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()))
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
    let package = file.ancestors().nth(3).filter(|_| file.parent().is_some_and(|it| it.ends_with(CRD_FOLDER)));
    package.is_some_and(|it| it != folder && it.starts_with(folder) && exists(&it.join(LOCK_FILE)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dot_components_are_resolved_where_possible() {
        for (path, tidy) in [("./a/../b/./c", "b/c"), ("a/../../../b", "../../b"), ("/a/../../b", "/b"), ("a/..", "")] {
            assert_eq!(tidied(Path::new(path)).as_os_str(), tidy);
        }
    }
}
