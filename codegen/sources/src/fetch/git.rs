//! Fetches one commit of a git repository. Nothing is checked out, so no hook, filter or link of it has any effect.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use keelgen_model::files::Git;
use keelgen_model::paths::clean;
use keelgen_support::document::Diagnostic;

use super::{Fetched, is_schema_file};

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// The mode and the object ID of each file of a commit.
type Listing<'a> = BTreeMap<&'a Path, (&'a str, &'a str)>;

pub(super) fn fetch(url: &str, reference: &str, paths: &[String], scratch: &Path) -> Result<Fetched, Diagnostic> {
    let git = Git::at(scratch.to_owned());
    git.text(&["init", "--quiet", "--template="])?;
    let is_short_hash = (7..40).contains(&reference.len()) && reference.chars().all(|it| it.is_ascii_hexdigit());
    git.text(&["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, reference])
        .map_err(|error| if is_short_hash { error.help("a commit must be named by its full hash") } else { error })?;
    let commit = git.text(&["rev-parse", "--verify", "FETCH_HEAD^{commit}"])?;
    // The third column says what the ref is, as in `branch 'main' of URL`.
    let record = std::fs::read_to_string(scratch.join(".git/FETCH_HEAD")).unwrap_or_default();
    let is_branch = reference == "HEAD" || record.split('\t').nth(2).is_some_and(|it| it.starts_with("branch '"));

    let text = git.text(&["ls-tree", "-r", "-z", "--full-tree", &commit])?;
    let mut listing = Listing::new();
    for (about, path) in text.split('\0').filter_map(|entry| entry.split_once('\t')) {
        if let [mode, _, id] = about.split(' ').collect::<Vec<_>>()[..] {
            listing.insert(Path::new(path), (mode, id));
        }
    }
    let paths: Vec<_> = paths.iter().map(|path| relative(path)).collect();
    let is_file = |path: &Path| listing.contains_key(path);
    // The copies keep their paths below the deepest folder that has them all.
    let mut folders = paths.iter().take(1).flat_map(|first| first.ancestors());
    let top = folders.find(|top| !is_file(top) && paths.iter().all(|path| path.starts_with(top)));

    let mut files = BTreeMap::new();
    for wanted in &paths {
        if !listing.keys().any(|path| path.starts_with(wanted)) {
            let error = Diagnostic::error(format!("there is no {} at {reference}", wanted.display()));
            return Err(error.help("`paths` names files and folders from the repository's root, without wildcards"));
        }
        for path in listing.keys().filter(|path| path.starts_with(wanted)) {
            let below = path.strip_prefix(top.unwrap_or(Path::new(""))).unwrap_or(path);
            let parts = Vec::from_iter(below.iter().map(|part| part.to_string_lossy()));
            if !parts.iter().any(|part| part.starts_with('.'))
                && let Some(id) = blob(&git, &listing, path)?
            {
                files.insert(parts.join("/"), git.bytes(&["cat-file", "blob", id])?);
            }
        }
    }
    Ok(Fetched { files, revision: commit, is_branch })
}

/// A path from the root of the repository, which is empty for the root itself.
fn relative(path: &str) -> PathBuf {
    Some(clean(path.trim_start_matches('/'))).filter(|path| path != Path::new(".")).unwrap_or_default()
}

/// The object that has the contents of `path`, or `None` if that is not a schema file.
fn blob<'a>(git: &Git, listing: &Listing<'a>, path: &Path) -> Result<Option<&'a str>, Diagnostic> {
    let refuse = |why: String| Err(Diagnostic::error(format!("{} is {why}", path.display())));
    match listing[path] {
        (SUBMODULE, _) => refuse("a submodule; make its repository a source of its own".to_owned()),
        (LINK, id) => {
            let target = clean(path.with_file_name(git.text(&["cat-file", "blob", id])?));
            match listing.get(&*target) {
                None if listing.keys().any(|other| other.starts_with(&target)) => {
                    refuse(format!("a link to the folder {}; name that in `paths`", target.display()))
                }
                _ if !is_schema_file(path) => Ok(None),
                Some(&(mode, id)) if mode != LINK && mode != SUBMODULE => Ok(Some(id)),
                _ => refuse(format!("a link to {}, which is not a file of the repository", target.display())),
            }
        }
        (_, id) => Ok(is_schema_file(path).then_some(id)),
    }
}
