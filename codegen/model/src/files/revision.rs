//! Reads a git revision as if it were checked out, following symbolic links, filters and submodules.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use keelgen_support::document::Diagnostic;

use super::git::Git;
use crate::paths::{clean, real};

/// The same limit as Linux has for symbolic links in one path.
const MAX_LINKS: usize = 40;

/// A commit of the repository that the working folder is in.
pub struct Revision {
    /// The revision as the user wrote it.
    pub name: String,
    top: Arc<Checkout>,
    /// The working directory, with symbolic links resolved.
    here: PathBuf,
    /// The folders that have been listed, by their absolute paths.
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
}

/// A commit of the repository or of a submodule.
struct Checkout {
    git: Git,
    commit: String,
}

pub(super) struct Folder {
    checkout: Arc<Checkout>,
    /// The absolute path, with symbolic links resolved.
    pub path: PathBuf,
    /// The git mode and object ID of each entry, by name.
    entries: BTreeMap<String, (String, String)>,
}

impl Folder {
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.entries.keys()
    }

    /// The path of an entry relative to its repository root, with forward slashes.
    fn path_of(&self, name: &str) -> String {
        let inside = self.path.strip_prefix(&self.checkout.git.root).unwrap_or(&self.path).join(name);
        inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

/// What a path leads to.
pub(super) enum Object {
    /// The file's folder and its name.
    File(Arc<Folder>, String),
    Folder(Arc<Folder>),
    /// A place outside the repository, which is the same for every revision.
    Outside(PathBuf),
    Missing,
}

/// A file in a revision that is no longer in the working tree. Paths are relative to the working directory.
pub struct Gone {
    /// Its path in the revision.
    pub path: PathBuf,
    /// Its new path, if git detects a rename.
    pub moved_to: Option<PathBuf>,
}

impl Revision {
    /// The commit that git finds under this name.
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        let git = Git::here()?;
        let commit = commit_of(&git, name)?;
        Ok(Self::of(name, git, commit))
    }

    /// The merge base of HEAD and `name`, so that later changes on that branch are not attributed to HEAD.
    pub fn merge_base(name: &str) -> Result<Self, Diagnostic> {
        let git = Git::here()?;
        // A pre-commit hook also runs for the first commit. Compare that with the empty tree.
        if name == "HEAD" && commit_of(&git, name).is_err() {
            let empty_tree = git.text(&["hash-object", "-t", "tree", "--stdin"])?;
            return Ok(Self::of(name, git, empty_tree));
        }
        let tip = commit_of(&git, name)?;
        // During a merge, the working tree already contains the other branch's changes.
        let merging = git.text(&["rev-parse", "--verify", "--quiet", "MERGE_HEAD"]);
        let arguments: Vec<_> = ["merge-base", &tip, "HEAD"].into_iter().chain(merging.as_deref().ok()).collect();
        let Ok(commit) = git.text(&arguments) else {
            let message = format!("`{name}` and HEAD have no commit in common");
            return Err(git.explained(message, "name both sides instead: REV:PATH PATH"));
        };
        Ok(Self::of(name, git, commit))
    }

    fn of(name: &str, git: Git, commit: String) -> Self {
        let (top, here) = (Arc::new(Checkout { git, commit }), real(Path::new(".")));
        Self { name: name.to_owned(), top, here, folders: Mutex::default() }
    }

    /// Converts a path relative to the repository root into one relative to the working directory.
    pub fn seen_from_here(&self, path: &Path) -> PathBuf {
        let depth = self.here.strip_prefix(&self.top.git.root).map_or(0, |prefix| prefix.components().count());
        Path::new(&"../".repeat(depth)).join(path)
    }

    /// Returns the reason that git does not track `path`, if it doesn't.
    pub fn why_untracked(&self, path: &Path) -> Result<Option<&'static str>, Diagnostic> {
        let (git, on_disk) = (&self.top.git, real(path));
        let is_nested = || on_disk.ancestors().take_while(|it| *it != git.root).any(|it| it.join(".git").is_dir());
        Ok(match self.object(path)? {
            Object::Outside(_) => Some("is outside the repository"),
            Object::Missing if path.exists() && git.ignores(&on_disk) => Some("is ignored by git"),
            Object::Missing if path.exists() && is_nested() => Some("is in another repository"),
            _ => None,
        })
    }

    /// The files that have been removed or moved since this revision.
    pub fn gone(&self) -> Result<Vec<Gone>, Diagnostic> {
        let Checkout { git, commit } = &*self.top;
        let listing =
            git.text(&["diff-index", "-z", "--name-status", "--find-renames", "--diff-filter=DR", commit, "--"])?;
        let (mut fields, mut gone) = (listing.split('\0'), Vec::new());
        let shown = |path: &str| {
            let below_here = git.root.join(path).strip_prefix(&self.here).map(Path::to_owned);
            below_here.unwrap_or_else(|_| self.seen_from_here(path.as_ref()))
        };
        while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
            let moved_to = if status.starts_with('R') { fields.next().map(shown) } else { None };
            gone.push(Gone { path: shown(path), moved_to });
        }
        Ok(gone)
    }

    /// Looks up a path relative to the working directory.
    pub(super) fn object(&self, path: &Path) -> Result<Object, Diagnostic> {
        let found = self.follow(self.here.join(path)).map_err(|error| unreadable(path, error))?;
        if !matches!(found, Object::Missing | Object::Outside(_)) {
            return Ok(found);
        }
        // The path may go through a symbolic link that exists only in the working tree.
        match self.follow(real(path)).map_err(|error| unreadable(path, error))? {
            Object::Missing | Object::Outside(_) => Ok(found),
            linked => Ok(linked),
        }
    }

    /// The content of a file in a folder.
    pub(super) fn read(folder: &Folder, name: &str, shown: &Path) -> Result<Vec<u8>, Diagnostic> {
        let Checkout { git, commit } = &*folder.checkout;
        git.checked_out(commit, &folder.path_of(name)).map_err(|error| unreadable(shown, error))
    }

    /// Resolves an absolute path, following the revision's symbolic links.
    fn follow(&self, mut path: PathBuf) -> Result<Object, Diagnostic> {
        let (root, mut links) = (&self.top.git.root, 0);
        'path: while links <= MAX_LINKS {
            let Ok(inside) = path.strip_prefix(root) else { return Ok(Object::Outside(path)) };
            let mut folder = self.list(&self.top, root.clone(), &self.top.commit)?;
            let mut parts = inside.components();
            while let Some(part) = parts.next() {
                let name = part.as_os_str().to_string_lossy();
                let entry = folder.entries.get(&*name).map(|(mode, id)| (mode.as_str(), id));
                folder = match entry {
                    Some(("040000", id)) => self.list(&folder.checkout, folder.path.join(&*name), id)?,
                    Some(("160000", id)) => self.submodule(&folder, &name, id)?,
                    Some(("120000", id)) => {
                        let target = folder.checkout.git.text(&["cat-file", "blob", id])?;
                        (path, links) = (folder.path.join(target).components().chain(parts).collect(), links + 1);
                        continue 'path;
                    }
                    Some(_) if parts.as_path().as_os_str().is_empty() => return Ok(Object::File(folder, name.into())),
                    None if part == Component::ParentDir => {
                        path = clean(folder.path.join(part)).components().chain(parts).collect();
                        continue 'path;
                    }
                    _ => return Ok(Object::Missing),
                };
            }
            return Ok(Object::Folder(folder));
        }
        Err(Diagnostic::error("its symbolic links form a loop"))
    }

    fn list(&self, checkout: &Arc<Checkout>, path: PathBuf, tree: &str) -> Result<Arc<Folder>, Diagnostic> {
        if let Some(known) = self.folders.lock().ok().and_then(|folders| folders.get(&path).cloned()) {
            return Ok(known);
        }
        let mut entries = BTreeMap::new();
        for entry in checkout.git.text(&["ls-tree", "-z", "--full-tree", tree])?.split('\0') {
            if let Some((about, name)) = entry.split_once('\t')
                && let [mode, _, id] = about.split(' ').collect::<Vec<_>>()[..]
            {
                entries.insert(name.to_owned(), (mode.to_owned(), id.to_owned()));
            }
        }
        let folder = Arc::new(Folder { checkout: checkout.clone(), path: path.clone(), entries });
        if let Ok(mut folders) = self.folders.lock() {
            folders.insert(path, folder.clone());
        }
        Ok(folder)
    }

    /// The top folder of the submodule `name` of `parent`, at the `commit` that the revision records for it.
    fn submodule(&self, parent: &Folder, name: &str, commit: &str) -> Result<Arc<Folder>, Diagnostic> {
        let (path, inside) = (parent.path.join(name), parent.path_of(name));
        let checkout = Arc::new(Checkout { git: Git::at(path.clone()), commit: commit.to_owned() });
        if path.join(".git").exists() {
            return self.list(&checkout, path, commit).map_err(|_| {
                let error = Diagnostic::error(format!("the submodule {inside} lacks the commit {commit}"));
                error.help(format!("run `git -C {inside} fetch`, with `--unshallow` if it is shallow"))
            });
        }
        // A submodule that is not checked out is empty on both sides, which is correct as long as its commit is
        // unchanged.
        let staged = parent.checkout.git.text(&["--literal-pathspecs", "ls-files", "--stage", "--", &inside])?;
        if staged.starts_with(&format!("160000 {commit} ")) {
            return Ok(Arc::new(Folder { checkout, path, entries: BTreeMap::new() }));
        }
        let error = Diagnostic::error(format!("the submodule {inside} has changed, and is not checked out"));
        Err(error.help("run `git submodule update --init`, or give actions/checkout `submodules: true`"))
    }
}

fn commit_of(git: &Git, name: &str) -> Result<String, Diagnostic> {
    git.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
        .map_err(|_| git.explained(format!("git has no revision `{name}`"), "check its spelling, or fetch it first"))
}

fn unreadable(path: &Path, mut cause: Diagnostic) -> Diagnostic {
    cause.message = format!("can't read {}: {}", path.display(), cause.message);
    cause
}
