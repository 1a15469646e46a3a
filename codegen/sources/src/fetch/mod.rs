//! Fetches the files of one source into memory.

mod chart;
mod git;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use keelgen_emit::{Config, Upstream};
use keelgen_model::files::output;
use keelgen_model::paths::clean;
use keelgen_model::{Found, Loader, proto, schema_extensions};
use keelgen_support::document::{Diagnostic, MAX_FILE_BYTES, Source, has_extension};

use crate::pins::{checksum, location};

pub(crate) struct Fetched {
    /// The contents of the files, by their paths within `into`.
    pub files: BTreeMap<String, Vec<u8>>,
    pub revision: String,
    pub is_branch: bool,
}

/// Fetches a source, and checks that it has schemas that load.
pub(crate) fn fetch(config: &Config, source: &Upstream, reference: &str) -> Result<Fetched, Vec<Diagnostic>> {
    // A repository or a chart on this machine is relative to keelgen.toml.
    let local = |name: &String| Some(config.resolve(name.as_ref())).filter(|it| it.exists())?.canonicalize().ok();
    let scratch = tempfile::tempdir().map_err(|error| Diagnostic::error(format!("can't make a folder: {error}")))?;
    let fetched = match (&source.git, &source.chart) {
        (Some(url), _) => {
            let url = local(url).map_or_else(|| url.clone(), |path| path.to_string_lossy().into_owned());
            git::fetch(&url, reference, &source.paths, scratch.path())
        }
        (_, Some(chart)) => {
            let local = local(chart).filter(|_| source.repo.is_none());
            chart::render(source, local.as_deref(), reference, scratch.path())
        }
        _ => download(&location(source, reference), source.name()),
    };
    let fetched = fetched.map_err(|mut error| {
        error.message = format!("can't fetch the source {}: {}", source.name(), error.message);
        error
    })?;
    check(&fetched, source, &config.resolve(&source.into))?;
    Ok(fetched)
}

fn is_schema_file(path: &Path) -> bool {
    has_extension(path, &schema_extensions())
}

/// The file is named after the source, because its own name may change with every release.
fn download(url: &str, name: &str) -> Result<Fetched, Diagnostic> {
    let redirects = if url.to_lowercase().starts_with("https:") { "=https" } else { "=http,https" };
    let mut curl = Command::new("curl");
    curl.args(["--disable", "--silent", "--show-error", "--fail", "--globoff", "--location"]);
    curl.args(["--proto", "=http,https", "--proto-redir", redirects, "--connect-timeout", "30", "--speed-time", "60"]);
    let content = output(curl.args(["--max-filesize", &MAX_FILE_BYTES.to_string(), "--url", url]))?;
    let path = Path::new(url.split(['?', '#']).next().unwrap_or_default());
    let extension = path.extension().filter(|_| is_schema_file(path)).map_or("yaml".into(), |it| it.to_string_lossy());
    let (revision, file) = (checksum(&content), format!("{}.{extension}", name.replace('/', "-")));
    Ok(Fetched { files: [(file, content)].into(), revision, is_branch: false })
}

fn check(fetched: &Fetched, source: &Upstream, into: &Path) -> Result<(), Vec<Diagnostic>> {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0']);
    if let Some(name) = fetched.files.keys().find(|name| !name.split('/').all(is_plain)) {
        return Err(Diagnostic::error(format!("the source {} has a file named {name:?}", source.name())).into());
    }
    let files: BTreeMap<PathBuf, _> = fetched.files.iter().map(|(name, content)| (into.join(name), content)).collect();
    let read = |path: &Path| match files.get(&clean(path)).or(files.get(path)) {
        Some(content) => Source::decode(path.to_string_lossy(), content),
        // A copy on the disk is about to be removed.
        None if clean(path).starts_with(clean(into)) => {
            Err(Diagnostic::error(format!("{} is not among the fetched files", path.display())))
        }
        None => Source::read(path),
    };
    let (protos, documents): (Vec<_>, _) = files.keys().cloned().partition(|it| has_extension(it, &[proto::EXTENSION]));
    let mut loader = Loader::reading_with(&read);
    let found = loader.files(&documents, None);
    let mut errors = loader.finish().err().unwrap_or_default();
    errors.retain(Diagnostic::is_error);
    // A .proto file is only parsed, as compiling it needs the imports that the crate's settings provide.
    for path in &protos {
        errors.extend(read(path).map_or_else(|error| vec![error], |source| proto::syntax_errors(path, &source)));
    }
    if errors.is_empty() && (found == Found::Schemas || !protos.is_empty()) {
        return Ok(());
    }
    let why = if errors.is_empty() { "has no CRD, JSON Schema or .proto file" } else { "has files that don't load" };
    let mut error = Diagnostic::error(format!("what was fetched for the source {} {why}", source.name()));
    if !errors.is_empty() && source.git.is_some() {
        error = error.help("leave those files out of `paths`; for the templates of a chart, use a source with `chart`");
    }
    errors.push(error);
    Err(errors)
}
