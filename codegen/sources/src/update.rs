//! Fetches sources, and only then changes the project: the copies, the lock file and the refs in keelgen.toml.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use keelgen_emit::{Config, Upstream};
use keelgen_model::paths::clean;
use keelgen_model::schema_extensions;
use keelgen_support::document::{Diagnostic, Source, find_files};
use keelgen_support::suggest::did_you_mean;

use crate::copies::{Changes, cannot, replace};
use crate::fetch::fetch;
use crate::pins::{Pin, Pins, checksum, location};

/// Which sources to update.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    /// Each is `NAME` or `NAME@REF`. If there is none, all sources are fetched at their present refs.
    pub sources: &'a [String],
    /// Whether a ref may have other contents than when it was last fetched.
    pub repins: bool,
}

/// Sources that have been fetched and checked. Nothing has been written yet.
#[derive(Default)]
pub struct Update {
    /// A line for each source, which says what changes.
    pub summaries: Vec<String>,
    /// The folders of the sources.
    pub folders: Vec<PathBuf>,
    /// The schema files that a crate may read, although no source provides them.
    pub warnings: Vec<Diagnostic>,
    changes: Vec<Changes>,
    /// The lock file and keelgen.toml, if they change.
    settings: Vec<(PathBuf, String)>,
}

impl Update {
    /// Fetches the sources of the keelgen.toml at `path`. If any of them fails, so does the whole update.
    pub fn fetch(path: &Path, wanted: Wanted<'_>) -> Result<Self, Vec<Diagnostic>> {
        let written = Source::read(path)?;
        let config = Config::parse(&written, path.parent().unwrap_or(Path::new("")))?;
        let mut pins = Pins::read(&config)?;
        let (mut update, mut edits, mut errors) = (Self::default(), Vec::new(), Vec::new());
        for (name, pin) in pins.follow(&config) {
            update.warn_of_leftovers(&config, &pin, &format!("the source {name} is gone"));
        }
        for (source, reference) in select(&config, wanted.sources, path)? {
            match update.add(&config, source, reference, pins.sources.get(source.name()), wanted.repins) {
                Ok(pin) => _ = pins.sources.insert(source.name().to_owned(), pin),
                Err(more) => errors.extend(more),
            }
            edits.extend(source.reference_span().filter(|_| reference != source.reference()).map(|at| (at, reference)));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        update.settings.push((config.resolve(Pins::FILE_NAME.as_ref()), pins.into_text()?));
        if !edits.is_empty() {
            update.settings.push((path.to_owned(), with_references(path, written.text(), edits)?));
        }
        Ok(update)
    }

    /// Writes everything. If this is interrupted, the same update completes it.
    pub fn write(&self) -> Result<(), Diagnostic> {
        self.changes.iter().try_for_each(Changes::apply)?;
        self.settings.iter().try_for_each(|(path, text)| replace(path, text.as_bytes()))
    }

    fn add(
        &mut self,
        config: &Config,
        source: &Upstream,
        reference: &str,
        old: Option<&Pin>,
        repins: bool,
    ) -> Result<Pin, Vec<Diagnostic>> {
        let (name, fetched) = (source.name(), fetch(config, source, reference)?);
        if let Some(old) = old.filter(|old| old.expects_same(source, reference) && !repins)
            && old.revision != fetched.revision
        {
            let what = if source.git.is_some() {
                format!("the tag {reference} has moved")
            } else {
                "the checksum has changed".to_owned()
            };
            let message =
                format!("in the source {name}, {what}: it was {}, and is now {}", old.revision, fetched.revision);
            let help = format!("find out why; if you trust the change, run `keelgen update {name} --repin`");
            return Err(Diagnostic::error(message).help(help).into());
        }
        let pin = Pin {
            from: location(source, reference),
            reference: reference.to_owned(),
            revision: fetched.revision,
            branch: fetched.is_branch,
            paths: source.paths.clone(),
            values: source.values.clone(),
            into: clean(&source.into),
            files: fetched.files.iter().map(|(name, content)| (name.clone(), checksum(content))).collect(),
        };
        // The recorded checksums also hold for copies that the user has moved along with `into`.
        let into = config.resolve(&source.into);
        let changes = Changes::plan(&into, fetched.files, &old.map(|old| old.files.clone()).unwrap_or_default())?;
        if let Some(old) = old.filter(|old| old.into != pin.into) {
            self.warn_of_leftovers(config, old, &format!("the source {name} has another `into` now"));
        }
        let copies: HashSet<_> = pin.files.keys().map(|name| clean(into.join(name))).collect();
        let is_copy = |file: &PathBuf| copies.contains(&clean(file)) || changes.removed.contains(file);
        for file in find_files(&into, &schema_extensions())
            .unwrap_or_default()
            .iter()
            .filter(|file| file.exists() && !is_copy(file))
        {
            let warning = Diagnostic::warning(format!("{} is not a file of the source {name}", file.display()));
            self.warnings.push(warning.help("delete it, or move it out of the source's folder"));
        }
        let from = old.filter(|old| old.reference != reference).map(|old| format!("{} to ", old.reference));
        self.summaries.push(format!(
            "{name}: {}{reference} ({}), {} written, {} removed",
            from.unwrap_or_default(),
            pin.revision,
            changes.written.len(),
            changes.removed.len()
        ));
        self.folders.push(into);
        self.changes.push(changes);
        Ok(pin)
    }

    fn warn_of_leftovers(&mut self, config: &Config, pin: &Pin, cause: &str) {
        let folder = config.resolve(&pin.into);
        if pin.files.keys().any(|name| folder.join(name).exists()) {
            let warning = Diagnostic::warning(format!("{cause}, but its copies are still in {}", folder.display()));
            self.warnings.push(warning.help("delete them, unless you want to keep them as your own"));
        }
    }
}

/// Each wanted source, with the ref to fetch.
fn select<'a>(
    config: &'a Config,
    wanted: &'a [String],
    path: &Path,
) -> Result<Vec<(&'a Upstream, &'a str)>, Diagnostic> {
    if config.sources.is_empty() {
        return Err(Diagnostic::error(format!("{} has no [[source]]", path.display())));
    } else if wanted.is_empty() {
        return Ok(config.sources.iter().map(|source| (source, source.reference())).collect());
    }
    let mut selected: Vec<(&Upstream, &str)> = Vec::new();
    for argument in wanted {
        let (name, reference) = argument.split_once('@').map_or((&**argument, None), |(name, it)| (name, Some(it)));
        let Some(source) = config.sources.iter().find(|source| source.name() == name) else {
            let hint = did_you_mean(name, config.sources.iter().map(Upstream::name));
            return Err(Diagnostic::error(format!("{} has no source `{name}`{hint}", path.display())));
        };
        let fault = match reference {
            _ if selected.iter().any(|(earlier, _)| earlier.name() == name) => "the source is named twice",
            Some(_) if !source.uses_reference() => "the source's `url` has no `{ref}`",
            Some(reference) if !Upstream::is_reference(reference) => "that is no tag, branch, commit or version",
            _ => {
                selected.push((source, reference.unwrap_or(source.reference())));
                continue;
            }
        };
        return Err(Diagnostic::error(format!("can't update `{argument}`: {fault}")));
    }
    Ok(selected)
}

/// The file at `path` with new refs. `text` is what was parsed, which lacks any byte order mark.
fn with_references(path: &Path, text: &str, mut edits: Vec<(Range<usize>, &str)>) -> Result<String, Diagnostic> {
    let whole = std::fs::read_to_string(path).map_err(|error| cannot("edit", path, &error))?;
    let changed = || Diagnostic::error(format!("{} was changed while the sources were fetched", path.display()));
    let (mark, mut text) = (whole.strip_suffix(text).ok_or_else(changed)?, text.to_owned());
    edits.sort_by_key(|(span, _)| Reverse(span.start));
    for (span, reference) in edits {
        // A ref has no character that would need escaping.
        let quote = if text[span.clone()].starts_with('\'') { '\'' } else { '"' };
        text.replace_range(span, &format!("{quote}{reference}{quote}"));
    }
    Ok(format!("{mark}{text}"))
}
