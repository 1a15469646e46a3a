//! One spelling for each path.

use std::path::{Component, Path, PathBuf};

/// The path without `.`, and with `..` only at the start of a relative one.
pub fn tidied(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, component| {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() || tidy.has_root() => _ = tidy.pop(),
            other => tidy.push(other),
        }
        tidy
    })
}

/// The same from the root, whether or not the path exists yet.
pub fn absolute(path: &Path) -> PathBuf {
    tidied(&std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()))
}

/// The same with links followed, for as much of the path as is on the disk.
pub fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let resolved = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    absolute(&path.ancestors().find_map(resolved).unwrap_or(path.clone()))
}

/// A path that a schema names, spelt so that it is never taken for standard input.
pub(crate) fn as_file(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("./-") } else { path }
}

/// Whether a `file` that was found in `folder` is the copy of a CRD in a generated crate below it. Read as a schema, it
/// would clash with its original once that is edited, and outlive it.
pub fn is_generated_copy(file: &Path, folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let package = file.ancestors().nth(3).filter(|_| file.parent().is_some_and(|it| it.ends_with("src/crds")));
    package.is_some_and(|it| it != folder && it.starts_with(folder) && exists(&it.join("keelgen.lock")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_folded_as_far_as_the_path_goes() {
        for (path, tidy) in [("./a/../b/./c", "b/c"), ("a/../../../b", "../../b"), ("/a/../../b", "/b"), ("a/..", "")] {
            assert_eq!(tidied(Path::new(path)).as_os_str(), tidy);
        }
    }
}
