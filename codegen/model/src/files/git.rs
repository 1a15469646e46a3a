//! Runs the `git` program in one repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use keelgen_support::document::Diagnostic;

use super::output;

const SHALLOW_HELP: &str =
    "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";

/// The variables that tell git where a repository is. A hook inherits some, and they are wrong in another directory.
const LOCATORS: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// A repository with a working tree.
#[derive(Clone)]
pub struct Git {
    /// The root of the working tree, with symbolic links resolved.
    pub root: PathBuf,
    /// The git directory, if it comes from the environment rather than from a `.git` entry.
    named_store: Option<PathBuf>,
}

impl Git {
    /// The repository that the working folder is in.
    pub fn here() -> Result<Self, Diagnostic> {
        let is_explicit = std::env::var_os("GIT_WORK_TREE").is_some_and(|tree| Path::new(&tree).is_absolute());
        if !is_explicit && let Ok(root) = Self::at(".".into()).text(&["rev-parse", "--show-toplevel"]) {
            return Ok(Self::at(root.into()));
        }
        let ask =
            |what| output(Command::new("git").args(["rev-parse", what])).map(|answer| PathBuf::from(line(&answer)));
        Ok(Self { named_store: Some(ask("--absolute-git-dir")?), ..Self::at(ask("--show-toplevel")?) })
    }

    /// The repository whose working tree starts at `root`.
    pub fn at(root: PathBuf) -> Self {
        Self { root: root.canonicalize().unwrap_or(root), named_store: None }
    }

    /// Reads a file from `commit` as it would be checked out, that is, after filters such as Git LFS.
    pub fn checked_out(&self, commit: &str, path: &str) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.command(&["cat-file", "--filters", &format!("{commit}:{path}")]);
        // Use the commit's own .gitattributes, which determine how the file was stored.
        output(command.env("GIT_ATTR_SOURCE", commit))
    }

    /// Whether git ignores the file or folder at `path`.
    pub fn ignores(&self, path: &Path) -> bool {
        output(self.command(&["check-ignore", "--quiet", "--"]).arg(path)).is_ok()
    }

    /// Creates an error about a revision. In a shallow clone, the help suggests fetching the missing history.
    pub fn explained(&self, message: String, help: &str) -> Diagnostic {
        let is_shallow = self.text(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true");
        Diagnostic::error(message).help(if is_shallow { SHALLOW_HELP } else { help })
    }

    /// Runs git and returns its output without the trailing newline.
    pub fn text(&self, arguments: &[&str]) -> Result<String, Diagnostic> {
        self.bytes(arguments).map(|answer| line(&answer))
    }

    /// Runs git and returns its output.
    pub fn bytes(&self, arguments: &[&str]) -> Result<Vec<u8>, Diagnostic> {
        output(&mut self.command(arguments))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).args(arguments);
        for name in LOCATORS {
            command.env_remove(name);
        }
        if let Some(store) = &self.named_store {
            command.env("GIT_DIR", store).env("GIT_WORK_TREE", &self.root);
        }
        command
    }
}

fn line(answer: &[u8]) -> String {
    String::from_utf8_lossy(answer).trim_end_matches(['\n', '\r']).to_owned()
}
