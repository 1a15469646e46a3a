//! Runs the `git` program in one repository.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use keelgen_support::document::{Diagnostic, MAX_FILE_BYTES, too_large};

const SHALLOW_HELP: &str =
    "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";

/// The variables that tell git where a repository is. A hook inherits some, and they are wrong in another directory.
const LOCATORS: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// A repository with a working tree.
#[derive(Clone)]
pub(super) struct Git {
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
        output(&mut self.command(arguments)).map(|answer| line(&answer))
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

fn output(command: &mut Command) -> Result<Vec<u8>, Diagnostic> {
    let broken = |error| Diagnostic::error(format!("can't run git: {error}"));
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(broken)?;
    let mut answer = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut answer).map_err(broken)?;
    }
    let ended = child.wait_with_output().map_err(broken)?;
    let stderr = String::from_utf8_lossy(&ended.stderr);
    // If a filter fails, git prints an error but still exits successfully with the unfiltered content.
    let has_failed = !ended.status.success() || stderr.lines().any(|line| line.starts_with("error:"));
    if answer.len() > MAX_FILE_BYTES {
        Err(too_large("it"))
    } else if has_failed {
        Err(Diagnostic::error(format!("git failed: {}", stderr.trim())))
    } else {
        Ok(answer)
    }
}
