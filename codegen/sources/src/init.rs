//! Writes a first keelgen.toml for the schemas in a project.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use keelgen_emit::Config;
use keelgen_model::paths::{LOCK_FILE, absolute, clean};
use keelgen_model::{Api, Loader, Model, proto, schema_extensions};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Severity, Source, find_files, has_extension};
use walkdir::{DirEntry, WalkDir};

use crate::copies::cannot;

/// Folders that have other people's files, or copies of the project's.
const SKIPPED: [&str; 4] = ["node_modules", "target", "testdata", "vendor"];

/// Where kubebuilder keeps the originals of its CRDs, and the patches that add their conversion webhooks.
const KUBEBUILDER: &str = "config/crd";

/// The file that was written.
pub struct Draft {
    /// Its entries of `schemas`.
    pub schemas: Vec<PathBuf>,
    /// The files that look like schemas, but were left out.
    pub notes: Vec<Diagnostic>,
}

/// Writes a keelgen.toml in the working directory, for `schemas` or else for those that are found below it.
pub fn init(schemas: &[PathBuf]) -> Result<Draft, Vec<Diagnostic>> {
    let path = Path::new(Config::FILE_NAME);
    if path.symlink_metadata().is_ok() {
        return Err(Diagnostic::error(format!("{} exists already", path.display())).into());
    }
    let mut notes = Vec::new();
    let schemas = if schemas.is_empty() { discover(&mut notes) } else { schemas.to_vec() };
    if schemas.is_empty() {
        let error = Diagnostic::error("no CRD, JSON Schema or .proto file was found in this folder or below it");
        notes.push(error.help("name them: keelgen init SCHEMA|DIR..."));
        return Err(notes);
    } else if schemas.iter().any(|schema| schema == Path::new("-")) {
        return Err(Diagnostic::error("keelgen.toml can't refer to standard input").into());
    }
    Model::load(&schemas, &[], &[])?;

    let here = absolute(Path::new("."));
    let project = here.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = project.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.skip_while(|word| !word.starts_with(char::is_alphabetic)).chain(["api"]);
    let name = Vec::from_iter(words).join("-");
    let listed =
        schemas.iter().map(|it| toml::Value::from(it.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")));
    let listed = Vec::from_iter(listed.map(|it| it.to_string())).join(", ");
    let text = format!(
        "# `keelgen generate` writes each crate below, and `keelgen diff --base REV` checks its schemas for breaking changes.\n\
         \n[[crate]]\nout = \"generated/{name}\"\nschemas = [{listed}]\n"
    );
    File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|it| cannot("write", path, &it))?;
    Ok(Draft { schemas, notes })
}

/// Finds the schema files, and names a folder in place of its files if it has no other schemas.
fn discover(notes: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let (mut taken, mut harmless, mut kinds) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    if let Ok(model) = Model::load(&[KUBEBUILDER.into()], &[], &[]) {
        kinds.extend(model.apis.iter().filter_map(kind_of));
        taken.insert(PathBuf::from(KUBEBUILDER));
    }
    let whole = taken.clone();
    let is_visited = |entry: &DirEntry| {
        let (name, path) = (entry.file_name().to_string_lossy(), clean(entry.path()));
        let is_skipped = name.starts_with('.') || SKIPPED.contains(&&*name) || path.join(LOCK_FILE).exists();
        entry.depth() == 0 || !(is_skipped || whole.contains(&path))
    };
    let entries = WalkDir::new(".").sort_by_file_name().into_iter().filter_entry(is_visited).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| clean(entry.path()));
    for file in files {
        if has_extension(&file, &[proto::EXTENSION]) {
            taken.insert(file);
        } else if has_extension(&file, DOCUMENT_EXTENSIONS) {
            match examine(&file, &mut kinds) {
                Examined::Schemas => _ = taken.insert(file),
                Examined::Harmless => _ = harmless.insert(file),
                Examined::Other => {}
                Examined::LeftOut(why) => {
                    notes.push(Diagnostic::new(Severity::Note, format!("{} is left out, as {why}", file.display())));
                }
            }
        }
    }
    let is_clean = |folder: &&Path| {
        let files = find_files(folder, &schema_extensions());
        files.is_ok_and(|files| files.iter().all(|file| taken.contains(file) || harmless.contains(file)))
    };
    let folders: BTreeSet<_> =
        taken.iter().filter_map(|file| file.parent()).filter(|it| *it != Path::new("")).collect();
    let folders: BTreeSet<_> = folders.into_iter().filter(is_clean).collect();
    let outermost =
        |file: &PathBuf| file.ancestors().filter(|it| folders.contains(it)).last().unwrap_or(file).to_owned();
    Vec::from_iter(taken.iter().map(outermost).collect::<BTreeSet<_>>())
}

fn kind_of(api: &Api) -> Option<(String, String)> {
    api.kind.as_ref().map(|kind| (kind.api_version.clone(), kind.name.clone()))
}

enum Examined {
    Schemas,
    /// The file has no schema, and the loader would pass over it.
    Harmless,
    /// The file has no schema, but the loader would stop at it or take it for one.
    Other,
    LeftOut(String),
}

/// `kinds` has the kinds of the files that were taken so far.
fn examine(file: &Path, kinds: &mut BTreeSet<(String, String)>) -> Examined {
    let Ok(source) = Source::read(file) else { return Examined::Other };
    // Many configuration files have a `$schema` or a `type`. A schema's own `$schema` names a draft.
    let is_meant = ["CustomResourceDefinition", "json-schema.org"].iter().any(|word| source.text().contains(word));
    let mut loader = Loader::default();
    loader.source(&source, None);
    let apis = match loader.finish() {
        Ok(model) => model.apis,
        Err(ref errors) if is_meant && let Some(error) = errors.iter().find(|it| it.is_error()) => {
            return Examined::LeftOut(format!("it does not load: {}", error.message));
        }
        Err(_) => return Examined::Other,
    };
    let own: Vec<_> = apis.iter().filter_map(kind_of).collect();
    if apis.is_empty() {
        Examined::Harmless
    } else if !is_meant {
        Examined::Other
    } else if let Some((_, kind)) = own.iter().find(|kind| kinds.contains(kind)) {
        Examined::LeftOut(format!("another file has {kind} already"))
    } else {
        kinds.extend(own);
        Examined::Schemas
    }
}
