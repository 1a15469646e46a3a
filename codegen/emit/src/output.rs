//! Writes the generated files, or checks that they are up to date. Both use the same list of files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use keelgen_model::paths::{CRD_FOLDER, LOCK_FILE};
use keelgen_support::document::{Diagnostic, find_files};
use keelgen_support::parallel;

use crate::failure::Failure;
use crate::lock::{self, Lock};
use crate::staging::{Staged, Staging, cannot};

/// How many lines of a stale file's diff are shown, and of how many files.
const DIFF_LINES: usize = 20;
const DIFFED_FILES: usize = 5;

/// The files of a crate, before they are written.
pub struct Output {
    pub(crate) folder: PathBuf,
    /// The text of each file, keyed by its `/`-separated path in the folder.
    pub(crate) files: BTreeMap<String, String>,
    /// The folder's new lock file, and the previous one.
    pub(crate) lock: Lock,
    pub(crate) previous: Lock,
    pub(crate) inputs: BTreeSet<PathBuf>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// What [`Output::write`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many files were new or had changed.
    pub written: usize,
    /// How many were left as they were.
    pub unchanged: usize,
    /// How many are no longer generated, and were removed.
    pub removed: usize,
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} written, {} unchanged, {} removed", self.written, self.unchanged, self.removed)
    }
}

impl Output {
    /// The folder that the files belong in.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Each file's path in the folder, and its text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// The warnings about the schemas and settings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Writes the files that have changed, and removes those that keelgen wrote earlier and no longer generates.
    ///
    /// It never touches a file that keelgen did not write, and after an error the folder's files are unchanged.
    /// Concurrent runs wait for each other. If a run is killed, the next one cleans up after it.
    pub fn write(&self) -> Result<Summary, Failure> {
        self.write_if(self.needs_writing()?)
    }

    /// Whether the folder differs from the output. It fails if a file that keelgen did not write is in the way.
    pub(crate) fn needs_writing(&self) -> Result<bool, Failure> {
        Ok(!(self.changed()?.is_empty() && Staging::leftovers(&self.folder).is_empty() && self.removable()?.is_empty()))
    }

    /// An up-to-date folder may be read-only, so it is not locked. Otherwise the files are compared again once locked.
    pub(crate) fn write_if(&self, needs_writing: bool) -> Result<Summary, Failure> {
        if !needs_writing {
            return Ok(Summary { unchanged: self.files.len(), ..Summary::default() });
        }
        let staging = Staging::begin(&self.folder)?;
        self.refuse_if_overtaken()?;
        let (changed, orphans) = (self.changed()?, self.removable()?);

        // Stage all new files on disk before replacing any old one.
        let numbered: Vec<_> = changed.iter().filter(|(path, _)| *path != LOCK_FILE).zip(2..).collect();
        let staged = parallel::map(&numbered, |((path, text), number)| staging.stage(*number, path, text));
        let staged = staged.into_iter().collect::<Result<Vec<_>, _>>()?;
        let final_lock =
            (!orphans.is_empty()).then(|| staging.stage(1, LOCK_FILE, &self.files[LOCK_FILE])).transpose()?;

        // The lock file must always list every file that keelgen has written, in case the run is killed.
        let interim = if orphans.is_empty() { self.files[LOCK_FILE].clone() } else { self.lock_with(&orphans) };
        if self.on_disk(LOCK_FILE).as_ref() != Some(&interim) {
            staging.stage(0, LOCK_FILE, &interim)?.put_in_place()?;
        }
        for file in staged {
            file.put_in_place()?;
        }
        for path in &orphans {
            self.remove(path)?;
        }
        final_lock.map(Staged::put_in_place).transpose()?;
        Ok(Summary { written: changed.len(), unchanged: self.files.len() - changed.len(), removed: orphans.len() })
    }

    fn lock_with(&self, more_files: &[String]) -> String {
        let mut lock = self.lock.clone();
        lock.files.extend(more_files.iter().cloned());
        lock.to_text()
    }

    /// The names and the file list depend on the lock file, so they are invalid if another run has changed it.
    fn refuse_if_overtaken(&self) -> Result<(), Diagnostic> {
        let now = Lock::read(&self.folder)?;
        if now == self.previous || now == self.lock {
            return Ok(());
        }
        let message = format!("another run of keelgen has written {} since this one started", self.folder.display());
        Err(Diagnostic::error(message).help("run the command again"))
    }

    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        let path = self.folder.join(path);
        fs::remove_file(&path).map_err(|error| cannot("remove", &path, &error))?;
        // Remove the folders that are now empty. `remove_dir` fails on any other.
        for folder in path.ancestors().skip(1) {
            if folder == self.folder || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// The files that have to be written. It fails if something that keelgen did not write is in the way.
    fn changed(&self) -> Result<Vec<(&str, &str)>, Failure> {
        let files: Vec<_> = self.files().collect();
        if Staging::is_unused(&self.folder) {
            return Ok(files);
        }
        let differs = parallel::map(&files, |&(path, text)| self.on_disk(path).as_deref() != Some(text));
        let changed: Vec<_> =
            files.into_iter().zip(differs).filter_map(|(file, differs)| differs.then_some(file)).collect();
        // A concurrent run with the same input may have just written the file.
        let is_foreign = |path: &str, text| !self.is_ours(path) && self.on_disk(path).as_deref() != Some(text);
        let foreign =
            |path: &str, text| Some(self.folder.join(path)).filter(|it| it.exists() && is_foreign(path, text));
        let in_the_way: BTreeSet<_> =
            changed.iter().filter_map(|&(path, text)| self.obstacle(path).or(foreign(path, text))).collect();
        let refuse = |path: &PathBuf| {
            let message = format!("{} is in the way, and keelgen did not write it", path.display());
            Diagnostic::error(message).help("move it, or generate into another folder")
        };
        if in_the_way.is_empty() {
            return Ok(changed);
        }
        self.refuse_if_overtaken()?;
        Err(in_the_way.iter().map(refuse).collect::<Vec<_>>().into())
    }

    /// The first component of `path` that exists with the wrong file type. A symbolic link always counts as wrong.
    fn obstacle(&self, path: &str) -> Option<PathBuf> {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.map(|end| (self.folder.join(&path[..end]), end == path.len())).find_map(|(place, is_last)| {
            let found = place.symlink_metadata().ok()?;
            (if is_last { !found.is_file() } else { !found.is_dir() }).then_some(place)
        })
    }

    /// Returns an error for each stale, missing or orphaned file, and suggests `command` as the fix. It writes nothing.
    pub fn check(&self, command: &str) -> Result<Vec<Diagnostic>, Failure> {
        let mut findings = Vec::new();
        for (path, text) in self.files() {
            let shown = self.folder.join(path).display().to_string();
            findings.push(Diagnostic::error(match self.on_disk(path) {
                Some(found) if found == text => continue,
                Some(_) if findings.len() >= DIFFED_FILES => format!("{shown} is stale"),
                Some(found) => format!("{shown} is stale:\n{}", diff(&found, text)),
                None => format!("{shown} is missing"),
            }));
        }
        for path in self.orphans()? {
            let why = if self.may_remove(&path) {
                "it is no longer generated"
            } else {
                "keelgen did not write it, so remove it yourself"
            };
            findings.push(Diagnostic::error(format!("{} is orphaned: {why}", self.folder.join(path).display())));
        }
        for path in Staging::leftovers(&self.folder) {
            findings.push(Diagnostic::error(format!("{} is left from a run that has not finished", path.display())));
        }
        let cause = match self.previous.generator.as_str() {
            "" | lock::GENERATOR => String::new(),
            other => format!(
                "; keelgen {other} wrote the folder and this is {}, so the schemas may not be the cause",
                lock::GENERATOR
            ),
        };
        let last = findings.pop().map(|last| last.help(format!("run `{command}`{cause}")));
        Ok(findings.into_iter().chain(last).collect())
    }

    /// Keeps a copy of the lock file in another folder.
    pub(crate) fn write_lock_to(&self, folder: &Path) -> Result<(), Failure> {
        let (path, text) = (folder.join(LOCK_FILE), &self.files[LOCK_FILE]);
        if read_text(&path).as_ref() != Some(text) {
            let staging = Staging::begin(folder)?;
            staging.stage(0, LOCK_FILE, text)?.put_in_place()?;
        }
        Ok(())
    }

    fn on_disk(&self, path: &str) -> Option<String> {
        read_text(&self.folder.join(path))
    }

    /// The `@generated` header only decides if there is no lock file, because a user's copy of a file also has it.
    fn is_ours(&self, path: &str) -> bool {
        match self.previous.files.is_empty() {
            true => self.is_marked(path),
            false => path == LOCK_FILE || self.previous.files.contains(path),
        }
    }

    /// The lock file can be edited, so the file must also have the `@generated` header. Schemas are JSON and have none.
    fn may_remove(&self, path: &str) -> bool {
        let is_crd = Path::new(path.trim_start_matches("src/")).starts_with(CRD_FOLDER) && path.ends_with(".json");
        let is_schema = Path::new(path).ends_with(crate::layout::SCHEMA_FILE);
        self.is_ours(path) && (is_crd || is_schema || self.is_marked(path)) && self.obstacle(path).is_none()
    }

    fn is_marked(&self, path: &str) -> bool {
        self.on_disk(path)
            .is_some_and(|text| text.lines().next().is_some_and(|it| it.contains("@generated by keelgen")))
    }

    fn removable(&self) -> Result<Vec<String>, Diagnostic> {
        Ok(self.orphans()?.into_iter().filter(|path| self.may_remove(path)).collect())
    }

    /// The files that were generated before and no longer are, and any other unexpected Rust file in `src`.
    fn orphans(&self) -> Result<Vec<String>, Diagnostic> {
        let source = self.folder.join("src");
        let in_source = if source.is_dir() { find_files(&source, &["rs"])? } else { Vec::new() };
        let in_source = in_source
            .iter()
            .filter_map(|path| Some(path.strip_prefix(&self.folder).ok()?.to_str()?.replace('\\', "/")));
        // The lock file can be edited, and must not lead outside the folder.
        let is_inside = |path: &&String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let listed =
            self.previous.files.iter().filter(is_inside).filter(|path| self.folder.join(path).is_file()).cloned();
        let all: BTreeSet<_> = in_source.chain(listed).collect();
        Ok(all.into_iter().filter(|path| !self.files.contains_key(path)).collect())
    }
}

/// Reads a file, undoing git's CRLF conversion. Only regular files are read, because a pipe could block forever.
fn read_text(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}

fn diff(found: &str, wanted: &str) -> String {
    let patch = diffy::DiffOptions::new().set_context_len(1).create_patch(found, wanted).to_string();
    // The first two lines only name the two sides.
    let lines: Vec<_> = patch.lines().skip(2).collect();
    match lines.split_at_checked(DIFF_LINES) {
        Some((shown, rest @ [_, ..])) => format!("{}\n… and {} more lines", shown.join("\n"), rest.len()),
        _ => lines.join("\n"),
    }
}
