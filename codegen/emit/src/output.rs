//! The one writer. Writing and checking share the same list of files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use keelgen_model::paths::{CRD_FOLDER, LOCK_FILE};
use keelgen_support::document::{Diagnostic, find_files};
use keelgen_support::parallel;

use crate::failure::Failure;
use crate::lock::{self, Lock};
use crate::staging::{Staging, cannot};

/// How many lines of a stale file's diff are shown, and of how many files.
const DIFF_LINES: usize = 20;
const DIFFED_FILES: usize = 5;
/// So many are worth a thread.
const FILES_PER_TASK: usize = 64;

/// The files of a crate, before they are written.
pub struct Output {
    pub(crate) folder: PathBuf,
    /// By their path in the folder, with `/` between its parts.
    pub(crate) files: BTreeMap<String, String>,
    /// What the folder's lock file is to say, and what it said.
    pub(crate) lock: Lock,
    pub(crate) previous: Lock,
    pub(crate) inputs: Vec<PathBuf>,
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

    /// What was generated, but not as the schema has it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Writes what has changed, and removes what keelgen wrote earlier and no longer does.
    ///
    /// It touches no file that keelgen did not write, and on an error leaves the folder's files as they were. Runs take
    /// turns, and after one that was killed, the next leaves the folder as a clean run would.
    pub fn write(&self) -> Result<Summary, Failure> {
        self.write_if(self.needs_writing()?)
    }

    /// Whether the folder differs from the output. It fails if a file that keelgen did not write is in the way.
    pub(crate) fn needs_writing(&self) -> Result<bool, Failure> {
        Ok(!(self.changed()?.is_empty() && Staging::leftovers(&self.folder).is_empty() && self.removable()?.is_empty()))
    }

    /// A folder that is up to date may be read-only, so it is not locked. Any other is compared again under the lock.
    pub(crate) fn write_if(&self, needs_writing: bool) -> Result<Summary, Failure> {
        if !needs_writing {
            return Ok(Summary { unchanged: self.files.len(), ..Summary::default() });
        }
        let staging = Staging::begin(&self.folder)?;
        self.refuse_if_overtaken()?;
        let (changed, orphans) = (self.changed()?, self.removable()?);

        // Every new text is on the disk before any old one is replaced.
        let numbered: Vec<_> = changed.iter().filter(|(path, _)| *path != LOCK_FILE).zip(2..).collect();
        let stage_all = |files: &&[(&(&str, &str), usize)]| {
            files.iter().map(|((path, text), number)| staging.stage(*number, path, text)).collect::<Vec<_>>()
        };
        let staged = parallel::map(&Vec::from_iter(numbered.chunks(FILES_PER_TASK)), stage_all);
        let staged = staged.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
        let final_lock = staging.stage(1, LOCK_FILE, &self.files[LOCK_FILE])?;

        // At any moment the lock file lists every file that keelgen has written, so none is forgotten if the run is killed.
        let mut interim = self.lock.clone();
        interim.files.extend(orphans.iter().cloned());
        if self.on_disk(LOCK_FILE) != Some(interim.to_text()) {
            staging.stage(0, LOCK_FILE, &interim.to_text())?.put_in_place()?;
        }
        for file in staged {
            file.put_in_place()?;
        }
        for path in &orphans {
            self.remove(path)?;
        }
        if !orphans.is_empty() {
            final_lock.put_in_place()?;
        }
        Ok(Summary { written: changed.len(), unchanged: self.files.len() - changed.len(), removed: orphans.len() })
    }

    /// The names and the list of files follow from the lock file, so they are void if another run has changed it.
    fn refuse_if_overtaken(&self) -> Result<(), Diagnostic> {
        let now = Lock::read(&self.folder)?.to_text();
        if now == self.previous.to_text() || now == self.files[LOCK_FILE] {
            return Ok(());
        }
        let message = format!("another run of keelgen has written {} since this one started", self.folder.display());
        Err(Diagnostic::error(message).help("run the command again"))
    }

    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        let path = self.folder.join(path);
        fs::remove_file(&path).map_err(|error| cannot("remove", &path, &error))?;
        // Folders go with their last file, and removing any other fails.
        for folder in path.ancestors().skip(1) {
            if folder == self.folder || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// The files that have to be written, unless something is in the way of any.
    fn changed(&self) -> Result<Vec<(&str, &str)>, Failure> {
        let changed: Vec<_> = self.files().filter(|(path, text)| self.on_disk(path).as_deref() != Some(text)).collect();
        // An equal run may have written the file a moment ago.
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

    /// What is on the way to a file, and is not the folder or file that keelgen would make there. A link never is.
    fn obstacle(&self, path: &str) -> Option<PathBuf> {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.map(|end| (self.folder.join(&path[..end]), end == path.len())).find_map(|(place, is_last)| {
            let found = place.symlink_metadata().ok()?;
            (if is_last { !found.is_file() } else { !found.is_dir() }).then_some(place)
        })
    }

    /// Writes nothing, and returns an error for each file that is stale, missing or orphaned. `command` would mend them.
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

    /// Only where there is no lock file does the first line decide, as a user's copy of a file has it too.
    fn is_ours(&self, path: &str) -> bool {
        match self.previous.files.is_empty() {
            true => self.is_marked(path),
            false => path == LOCK_FILE || self.previous.files.contains(path),
        }
    }

    /// The lock file can be edited, so its word is not enough. Only the CRDs have no line to be marked by.
    fn may_remove(&self, path: &str) -> bool {
        let is_crd = Path::new(path).starts_with(CRD_FOLDER) && path.ends_with(".json");
        self.is_ours(path) && (is_crd || self.is_marked(path)) && self.obstacle(path).is_none()
    }

    fn is_marked(&self, path: &str) -> bool {
        self.on_disk(path)
            .is_some_and(|text| text.lines().next().is_some_and(|it| it.contains("@generated by keelgen")))
    }

    fn removable(&self) -> Result<Vec<String>, Diagnostic> {
        Ok(self.orphans()?.into_iter().filter(|path| self.may_remove(path)).collect())
    }

    /// The files that were written before and no longer are, and any other Rust file in `src`.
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

/// A regular file's text, with the line ends that git may have given it put back. Reading a pipe would never end.
fn read_text(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

fn diff(found: &str, wanted: &str) -> String {
    let diff = similar::TextDiff::from_lines(found, wanted).unified_diff().context_radius(1).to_string();
    let mut lines: Vec<_> = diff.lines().take(DIFF_LINES).map(str::to_owned).collect();
    lines.extend(diff.lines().count().checked_sub(DIFF_LINES + 1).map(|more| format!("… and {} more lines", more + 1)));
    lines.join("\n")
}
