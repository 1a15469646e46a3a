//! Reads a revision through the `git` program, without a checkout.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use keelgen_model::paths::tidied;
use keelgen_support::document::Diagnostic;

const SHALLOW_HELP: &str =
    "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";

/// The limit on a file, as on the disk.
const MAX_BYTES: u64 = 256 << 20;
/// Room for what git says beside a file's content.
const HEADER_BYTES: u64 = 1024;

/// A commit of the repository that the working folder is in.
#[derive(Clone)]
pub(crate) struct Revision {
    /// What the user called it.
    pub name: String,
    commit: String,
    /// The repository's root, and the working folder.
    root: PathBuf,
    here: PathBuf,
}

/// What a path leads to.
pub(super) enum Object {
    File(Vec<u8>),
    /// The id of a tree.
    Folder(String),
    Missing,
}

impl Revision {
    pub fn named(name: &str) -> Result<Self, Diagnostic> {
        let commit = text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]);
        let unknown = |_| explained(format!("git has no revision `{name}`"), "check its spelling, or fetch it first");
        Self::of(name, commit.map_err(unknown))
    }

    /// That there is no repository comes before any other fault.
    fn of(name: &str, commit: Result<String, Diagnostic>) -> Result<Self, Diagnostic> {
        let root = PathBuf::from(text(&["rev-parse", "--show-toplevel"])?);
        let here = root.join(text(&["rev-parse", "--show-prefix"])?);
        Ok(Self { name: name.to_owned(), commit: commit?, root, here })
    }

    /// The commit at which HEAD left that revision, so that what has happened there since is not held against HEAD.
    pub fn merge_base(name: &str) -> Result<Self, Diagnostic> {
        // A hook also runs before the first commit, to which everything is new.
        if name == "HEAD" && text(&["rev-parse", "--verify", "--quiet", "HEAD"]).is_err() {
            return Self::of(name, text(&["hash-object", "-t", "tree", "--stdin"]));
        }
        let tip = Self::named(name)?;
        // During a merge the files already hold what the other branch brings.
        let merging = text(&["rev-parse", "--verify", "--quiet", "MERGE_HEAD"]);
        let arguments = ["merge-base", &tip.commit, "HEAD"].into_iter().chain(merging.as_deref().ok());
        let unrelated = |_| {
            explained(format!("`{name}` and HEAD have no commit in common"), "name both sides instead: REV:PATH PATH")
        };
        Ok(Self { commit: text(&arguments.collect::<Vec<_>>()).map_err(unrelated)?, ..tip })
    }

    /// A path from the repository's root, as seen from the working folder.
    pub fn seen_from_here(&self, path: &Path) -> PathBuf {
        let depth = self.here.strip_prefix(&self.root).map_or(0, |prefix| prefix.components().count());
        Path::new(&"../".repeat(depth)).join(path)
    }

    /// The path from the repository's root, unless it leads outside.
    pub fn inside(&self, path: &Path) -> Option<String> {
        let given = if path.is_absolute() { path.canonicalize().unwrap_or(path.to_owned()) } else { path.to_owned() };
        let absolute = tidied(&self.here.join(given));
        let parts = absolute.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    }

    pub(super) fn object(&self, path: &Path) -> Result<Object, Diagnostic> {
        let unreadable = |why: &str| Diagnostic::error(format!("can't read {}: {why}", path.display()));
        let inside = self
            .inside(path)
            .filter(|it| !it.contains('\n'))
            .ok_or_else(|| unreadable("it is outside the repository"))?;
        let query = if inside.is_empty() {
            format!("{}^{{tree}}\n", self.commit)
        } else {
            format!("{}:{inside}\n", self.commit)
        };
        let output = run(&["cat-file", "--batch", "--follow-symlinks"], &query)?;
        let (header, rest) = output.split_at(output.iter().position(|byte| *byte == b'\n').unwrap_or_default());
        match String::from_utf8_lossy(header).split(' ').collect::<Vec<_>>()[..] {
            [_, "blob", size] if size.parse().is_ok_and(|size: u64| size > MAX_BYTES) => {
                Err(unreadable(&format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)))
            }
            [_, "blob", _] => Ok(Object::File(rest.get(1..rest.len().saturating_sub(1)).unwrap_or_default().to_vec())),
            [id, "tree", _] => Ok(Object::Folder(id.to_owned())),
            [.., "missing"] => self.confirm_missing(&inside).map_err(unreadable),
            ["notdir", _] => Ok(Object::Missing),
            _ => Err(unreadable("it is a submodule, or a link that leads to nothing in the repository")),
        }
    }

    /// git also calls missing what is in a submodule, and what a partial clone can't fetch.
    fn confirm_missing(&self, inside: &str) -> Result<Object, &'static str> {
        for path in Path::new(inside).ancestors().filter_map(Path::to_str).filter(|it| !it.is_empty()) {
            match text(&["--literal-pathspecs", "ls-tree", "--full-tree", &self.commit, "--", path]) {
                Ok(entry) if entry.is_empty() => {}
                Ok(entry) if entry.starts_with("160000") => return Err("it is in a submodule; run keelgen in there"),
                Ok(_) if path != inside => break,
                _ => return Err("this clone lacks its content"),
            }
        }
        Ok(Object::Missing)
    }

    /// The paths of the files below a tree, each with whether it is a link.
    pub(super) fn list(&self, tree: &str) -> Result<Vec<(String, bool)>, Diagnostic> {
        let listing = String::from_utf8_lossy(&run(&["ls-tree", "-r", "-z", "--full-tree", tree], "")?).into_owned();
        let entries = listing.split('\0').filter_map(|entry| entry.split_once('\t'));
        let files = entries.filter(|(about, _)| about.contains(" blob "));
        Ok(files.map(|(about, path)| (path.to_owned(), about.starts_with("120000"))).collect())
    }
}

fn explained(message: String, help: &str) -> Diagnostic {
    let is_shallow = text(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true");
    Diagnostic::error(message).help(if is_shallow { SHALLOW_HELP } else { help })
}

fn text(arguments: &[&str]) -> Result<String, Diagnostic> {
    Ok(String::from_utf8_lossy(&run(arguments, "")?).trim_end_matches(['\n', '\r']).to_owned())
}

fn run(arguments: &[&str], input: &str) -> Result<Vec<u8>, Diagnostic> {
    let broken = |error| Diagnostic::error(format!("can't run git: {error}"));
    let mut command = Command::new("git");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(broken)?;
    // If git has ended already, its own message says why.
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let (mut answer, most) = (Vec::new(), MAX_BYTES + HEADER_BYTES);
    child.stdout.take().map(|stdout| stdout.take(most).read_to_end(&mut answer)).transpose().map_err(broken)?;
    let output = child.wait_with_output().map_err(broken)?;
    // The header of a file that was cut off tells its size.
    match output.status.success() || (arguments.starts_with(&["cat-file"]) && answer.len() as u64 == most) {
        true => Ok(answer),
        false => Err(Diagnostic::error(format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim()))),
    }
}
