//! The files that `keelgen render` reads and writes. It never reads its own output, and never replaces an input.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use keelgen_model::paths::real;
use keelgen_runtime::secrets::{is_secrets_file, remove_leftovers, write_private};
use keelgen_runtime::{Diagnostic, Document, Rendered, Role, Source, is_output, looks_like_output_name};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, find_files, has_extension};

use crate::input::Reader;
use crate::terminal::Stop;

/// The contents of the files and folders named on the command line.
#[derive(Default)]
pub(crate) struct Inputs {
    pub documents: Vec<Document>,
    pub malformed: Vec<Diagnostic>,
    /// The secrets files of other runs, which were found in a folder and skipped.
    pub other_secrets: Vec<PathBuf>,
    /// The real paths of the files that were read, and of the folders that were searched.
    files: HashSet<PathBuf>,
    folders: Vec<PathBuf>,
}

/// One file to write.
pub(crate) struct Destination<'a> {
    pub path: PathBuf,
    pub data: &'a [u8],
    /// The config and role that the file is for, as shown in messages.
    pub subject: String,
}

impl Inputs {
    /// Reads `paths`. In a folder, earlier output is skipped. Other secrets files are skipped too if `secrets_file` is
    /// given.
    pub fn read(paths: &[PathBuf], secrets_file: Option<&Path>, reader: &Reader) -> Result<Self, Diagnostic> {
        let (mut inputs, own_secrets) = (Self::default(), secrets_file.map(real));
        for path in paths {
            let is_folder = path.is_dir();
            if is_folder {
                inputs.folders.push(real(path));
            }
            for file in find_files(path, DOCUMENT_EXTENSIONS)? {
                let real_file = real(&file);
                if own_secrets.as_ref() == Some(&real_file) {
                    continue;
                }
                let source = Source::read(&file)?;
                if is_folder && is_output(source.text()) {
                    continue;
                }
                inputs.files.insert(real_file);
                let mut documents = Vec::new();
                for document in reader.fill(source)?.documents() {
                    match document {
                        Ok(document) => documents.push(document),
                        // The document can't be parsed, so it may be a Secret. Don't print its line.
                        Err(mut error) => {
                            error.secret = true;
                            inputs.malformed.push(error);
                        }
                    }
                }
                if is_folder && own_secrets.is_some() && is_secrets_file(&documents) {
                    inputs.other_secrets.push(file);
                } else {
                    inputs.documents.append(&mut documents);
                }
            }
        }
        Ok(inputs)
    }

    /// Adds to the files that must not be overwritten.
    pub fn protect<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        self.files.extend(paths.into_iter().map(real));
    }

    /// Checks every destination before anything is written, so that a run writes all of its files or none.
    pub fn check(&self, destinations: &[Destination<'_>]) -> Result<(), Stop> {
        let mut taken = HashSet::new();
        for Destination { path, data, .. } in destinations {
            let target = real(path);
            let is_found_later =
                has_extension(path, DOCUMENT_EXTENSIONS) && self.folders.iter().any(|it| target.starts_with(it));
            let reason = if self.files.contains(&target) {
                "is an input or the secrets file"
            } else if path.is_dir() {
                "is a folder"
            } else if holds_manifests(path) {
                "holds manifests or Secrets"
            } else if is_found_later && !str::from_utf8(data).is_ok_and(is_output) {
                "would be read as a manifest by the next run"
            } else if !taken.insert(target) {
                "would be written twice"
            } else {
                continue;
            };
            return Err(Stop::error(format!("{} {reason}; choose another --out", path.display())));
        }
        Ok(())
    }

    /// The files in `folder` that are named like the output for `role`, and that this run neither read nor wrote.
    pub fn stale_outputs(&self, folder: &Path, role: Option<Role>, written: &[Destination<'_>]) -> Vec<PathBuf> {
        let written: HashSet<_> = written.iter().map(|destination| &destination.path).collect();
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let named =
            entries.filter(|entry| entry.file_name().to_str().is_some_and(|name| looks_like_output_name(name, role)));
        let mut stale: Vec<_> = named.map(|entry| entry.path()).collect();
        stale.retain(|path| !written.contains(path) && !self.files.contains(&real(path)) && !holds_manifests(path));
        stale.sort();
        stale
    }
}

fn holds_manifests(path: &Path) -> bool {
    let Some(source) = path.is_file().then(|| Source::read(path).ok()).flatten() else { return false };
    !is_output(source.text()) && source.documents().flatten().any(|document| !document.kind().is_empty())
}

/// The path of each result: a file inside `out` if `is_folder`, and otherwise `out` itself.
pub(super) fn destinations<'a>(rendered: &'a Rendered, out: &Path, is_folder: bool) -> Vec<Destination<'a>> {
    let outputs = rendered.outputs.iter().map(|it| (&it.file_name, &it.config, it.role.name(), &it.data.0));
    let attachments = rendered.attachments.iter().map(|it| (&it.file_name, &it.config, it.what, &it.data.0));
    let destination = |(name, config, what, data): (_, _, _, &'a Vec<u8>)| Destination {
        path: if is_folder { out.join(name) } else { out.to_owned() },
        data,
        subject: format!("{config}, {what}"),
    };
    outputs.chain(attachments).map(destination).collect()
}

/// Writes the files, which are all in one folder.
pub(super) fn write(destinations: &[Destination<'_>], mut done: impl FnMut(&Destination<'_>)) -> Result<(), Stop> {
    if let Some(first) = destinations.first() {
        remove_leftovers(&first.path);
    }
    for destination in destinations {
        let Destination { path, data, .. } = destination;
        write_private(path, data).map_err(|error| Stop::error(format!("can't write {}: {error}", path.display())))?;
        done(destination);
    }
    Ok(())
}
