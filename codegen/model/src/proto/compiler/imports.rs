//! Resolves imports to files, and gives each file a single name.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};
use protox::file::{File, FileResolver, GoogleFileResolver};

use super::editions::language_features;
use super::errors::diagnose;
use super::limits;
use crate::ReadFile;
use crate::paths::{absolute, as_file};
use crate::proto::Editions;

/// Every file that is needed.
#[derive(Default)]
pub(super) struct Tree {
    pub sources: BTreeMap<String, Arc<Source>>,
    /// The names of the files that the user passed, as opposed to those that are only imported.
    pub named: BTreeSet<String>,
}

/// Reads `paths` and their imports. Imports are looked up in `include`, then in the importing file's parent folders.
pub(super) fn gather(paths: &[PathBuf], include: &[PathBuf], read: &ReadFile<'_>) -> Result<Tree, Vec<Diagnostic>> {
    let (mut tree, mut errors, mut unparsed) = (Tree::default(), Vec::new(), Vec::new());
    for path in paths {
        match read(path) {
            Ok(source) => unparsed.push((path.clone(), source)),
            Err(error) => errors.push(error),
        }
    }
    unparsed.retain(|(path, source)| !is_too_new(path, source));
    let asked_for = unparsed.clone();
    let (mut names, mut seen, built_in) = (HashMap::new(), HashSet::new(), GoogleFileResolver::new());
    while let Some((path, source)) = unparsed.pop() {
        if !seen.insert(absolute(&path)) {
            continue;
        }
        let imports = match imports_of(&source) {
            Ok(imports) => imports,
            Err(found) => {
                errors.extend(found);
                continue;
            }
        };
        for import in imports {
            if tree.sources.contains_key(&import) {
                continue;
            }
            // Only a copy on the include path overrides protobuf's built-in files.
            let nearby = if built_in.open_file(&import).is_ok() { Vec::new() } else { folders_above(&path, &import) };
            let mut candidates = include.iter().chain(&nearby).map(|folder| folder.join(&import));
            let found = candidates.find_map(|path| read(as_file(&path)).ok().map(|source| (path, source)));
            if let Some((path, source)) = found.filter(|(path, source)| !is_too_new(path, source)) {
                names.entry(absolute(&path)).or_insert_with(|| import.clone());
                tree.sources.insert(import, source.clone());
                unparsed.push((path, source));
            }
        }
    }
    for (path, source) in asked_for {
        let name = names.entry(absolute(&path)).or_insert_with(|| {
            let name = own_name(&path, |name| tree.sources.contains_key(name));
            tree.sources.insert(name.clone(), source);
            name
        });
        tree.named.insert(name.clone());
    }
    if errors.is_empty() { Ok(tree) } else { Err(errors) }
}

/// The errors that a file has by itself, whatever it imports.
pub fn syntax_errors(path: &Path, source: &Arc<Source>) -> Vec<Diagnostic> {
    imports_of(source).err().filter(|_| !is_too_new(path, source)).unwrap_or_default()
}

/// Whether a file is one of protobuf's own that needs a newer protox. The built-in copy is used instead.
fn is_too_new(path: &Path, source: &Arc<Source>) -> bool {
    let name = format!("google/protobuf/{}", path.file_name().unwrap_or_default().display());
    path.ends_with(&name)
        && (language_features(&name).is_some() || (name.ends_with("/descriptor.proto") && imports_of(source).is_err()))
}

fn imports_of(source: &Arc<Source>) -> Result<Vec<String>, Vec<Diagnostic>> {
    limits::check(source)?;
    // The parser would read such a file as one line, so the first comment would hide the rest.
    if let Some(at) = source.text().trim_end().find('\r').filter(|_| !source.text().trim_end().contains('\n')) {
        let error = Diagnostic::error("the file's lines end in a carriage return alone").at(source.locate(at..at));
        return Err(vec![error.help("save it with LF or CRLF")]);
    }
    if let Some(file) = Editions::default().read(source.name(), source, None)? {
        return Ok(file.dependency);
    }
    let file =
        File::from_source(source.name(), source.text()).map_err(|error| diagnose(&error, Some(source), &|at| at))?;
    Ok(file.file_descriptor_proto().dependency.clone())
}

/// The folders to search, nearest first. They include parents of the working directory, which may be inside the
/// package.
fn folders_above(file: &Path, import: &str) -> Vec<PathBuf> {
    let beyond = (1..=import.matches('/').count()).filter(|_| file.is_relative()).map(|up| "../".repeat(up).into());
    file.ancestors().skip(1).map(Path::to_owned).chain(beyond).collect()
}

/// Chooses a unique name for a file that nothing imports: its path, without the components that protox rejects.
fn own_name(path: &Path, is_taken: impl Fn(&str) -> bool) -> String {
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let mut name = parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/");
    while is_taken(&name) {
        name.insert_str(0, "_/");
    }
    name
}
