//! Reads a revision as a checkout of it would be: through links, filters and submodules.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use keelgen_model::paths::{real, tidied};
use keelgen_support::document::Diagnostic;

use super::git::Git;

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// A commit of the repository that the working folder is in.
pub(crate) struct Revision {
    /// What the user called it.
    pub name: String,
    top: Arc<Checkout>,
    /// The working folder, without links.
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
    /// Its absolute path, without links.
    pub path: PathBuf,
    /// The mode and the object of each name.
    entries: BTreeMap<String, (String, String)>,
}

impl Folder {
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.entries.keys()
    }

    /// The path of an entry from the top of its repository, as git spells it.
    fn path_of(&self, name: &str) -> String {
        let inside = self.path.strip_prefix(&self.checkout.git.root).unwrap_or(&self.path).join(name);
        inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

/// What a path leads to.
pub(super) enum Object {
    /// The folder that has the file, and its name there.
    File(Arc<Folder>, String),
    Folder(Arc<Folder>),
    /// A place outside the repository, which is the same for every revision.
    Outside(PathBuf),
    Missing,
}

/// A file of a revision that the disk no longer has. The paths are as seen from the working folder.
pub(super) struct Gone {
    pub path: PathBuf,
    /// Where it has been moved, if git can tell.
    pub moved_to: Option<PathBuf>,
}

impl Revision {
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        let git = Git::here()?;
        let commit = commit_of(&git, name)?;
        Ok(Self::of(name, git, commit))
    }

    /// The commit at which HEAD left that revision, so that what has happened there since does not count against HEAD.
    pub fn merge_base(name: &str) -> Result<Self, Diagnostic> {
        let git = Git::here()?;
        // A hook also runs before the first commit, to which everything is new.
        if name == "HEAD" && commit_of(&git, name).is_err() {
            let empty_tree = git.text(&["hash-object", "-t", "tree", "--stdin"])?;
            return Ok(Self::of(name, git, empty_tree));
        }
        let tip = commit_of(&git, name)?;
        // During a merge the files already hold what the other branch brings.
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

    /// A path from the repository's root, as seen from the working folder.
    pub fn seen_from_here(&self, path: &Path) -> PathBuf {
        let depth = self.here.strip_prefix(&self.top.git.root).map_or(0, |prefix| prefix.components().count());
        Path::new(&"../".repeat(depth)).join(path)
    }

    /// Why no revision can have the `path` of the disk, if that is so.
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

    /// The files that have been removed or moved since.
    pub(super) fn gone(&self) -> Result<Vec<Gone>, Diagnostic> {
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

    /// What is at a path, which starts from the working folder.
    pub(super) fn object(&self, path: &Path) -> Result<Object, Diagnostic> {
        let found = self.follow(self.here.join(path)).map_err(|error| unreadable(path, error))?;
        if !matches!(found, Object::Missing | Object::Outside(_)) {
            return Ok(found);
        }
        // The way there may be a link that only the disk has.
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

    /// Follows an absolute path, and the links that the revision has on the way.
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
                        path = tidied(&folder.path.join(part)).components().chain(parts).collect();
                        continue 'path;
                    }
                    _ => return Ok(Object::Missing),
                };
            }
            return Ok(Object::Folder(folder));
        }
        Err(Diagnostic::error("its links lead in a circle"))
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
        // One that is not checked out is empty on the disk too, which hides nothing while its commit stays.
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
