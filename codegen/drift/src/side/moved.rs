//! Finds the base revision's paths for schemas that have since been moved into the compared paths.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use keelgen_emit::Config;
use keelgen_model::files::{Gone, Tree};
use keelgen_model::paths::real;
use keelgen_model::{Api, proto};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, has_extension};

use super::Side;
use crate::schema::crd::name_of;
use crate::schema::pairing::file_of;

/// The base revision's path for the keelgen.toml that is now at `config`, if it was moved.
pub(super) fn former_config(gone: &[Gone], config: &Path) -> Option<PathBuf> {
    let candidates: Vec<_> = gone.iter().filter(|it| it.path.ends_with(Config::FILE_NAME)).collect();
    let lone = candidates.first().filter(|only| candidates.len() == 1 && only.moved_to.is_none());
    candidates.iter().find(|it| is_moved_to(it, config)).or(lone).map(|it| it.path.clone())
}

/// Returns schema arguments for the base revision's copies of the schemas that appear to be new.
pub(super) fn former_schemas(base: &Tree, gone: &[Gone], old: &Side, new: &Side) -> Result<Vec<PathBuf>, Diagnostic> {
    let gone: Vec<_> = gone.iter().filter(|it| is_schema_file(&it.path)).collect();
    let known: HashSet<_> = old.apis().map(identity).collect();
    let added: Vec<_> = new.apis().filter(|api| !known.contains(&identity(api))).collect();
    let mut crds = Vec::new();
    for file in gone.iter().filter(|_| !added.is_empty()) {
        crds.extend(crd_names(base, &file.path).into_iter().map(|name| (name, *file)));
    }

    let (mut arguments, mut found) = (Vec::new(), Vec::new());
    for api in added {
        let now = Path::new(file_of(api));
        let origin = match &api.kind {
            Some(kind) if !kind.is_bound => {
                let holders = crds.iter().filter(|(name, _)| *name == name_of(kind)).map(|(_, file)| *file);
                holders.max_by_key(|file| likeness(file, now))
            }
            _ => most_alike(&gone, now),
        };
        let Some(origin) = origin else { continue };
        match api.kind.as_ref().filter(|kind| kind.is_bound) {
            Some(kind) => {
                arguments.push(format!("{}/{}={}", kind.api_version, kind.name, origin.path.display()).into())
            }
            None => found.push(origin),
        }
    }
    for (now, package) in added_proto_files(old, new) {
        let Some(origin) = most_alike(&gone, &now) else { continue };
        if is_moved_to(origin, &now) || base.read(&origin.path)?.text().contains(&package) {
            found.push(origin);
        }
    }

    // If a folder was moved, include the files that were deleted from it, so that they are reported as removed.
    let left: HashSet<_> = found.iter().filter_map(|file| file.path.parent()).collect();
    let left: Vec<_> = left.into_iter().filter(|folder| !Path::new(".").join(folder).exists()).collect();
    let is_deleted = |file: &&&Gone| file.moved_to.is_none() && left.iter().any(|folder| file.path.starts_with(folder));
    arguments.extend(found.iter().chain(gone.iter().filter(is_deleted)).map(|file| file.path.clone()));
    arguments.sort();
    arguments.dedup();
    Ok(arguments)
}

fn is_schema_file(path: &Path) -> bool {
    has_extension(path, DOCUMENT_EXTENSIONS) || has_extension(path, &[proto::EXTENSION])
}

/// The name that is used to pair old and new schemas.
fn identity(api: &Api) -> String {
    api.kind.as_ref().map_or_else(|| api.name.clone(), name_of)
}

/// The names of the full CRDs (not patches) in a file. A file that can't be parsed has none.
fn crd_names(base: &Tree, path: &Path) -> Vec<String> {
    let Ok(Some(source)) = base.read_if_there(path) else { return Vec::new() };
    let crds = source.documents().flatten().filter(|it| it.kind() == "CustomResourceDefinition");
    crds.filter(|crd| crd.value["spec"]["names"].is_object()).map(|crd| crd.name().to_owned()).collect()
}

/// The new side's .proto files that have no definition in common with the old side, each with its package.
fn added_proto_files(old: &Side, new: &Side) -> Vec<(PathBuf, String)> {
    let is_known = |name: &str| {
        old.protos().any(|it| it.pool.get_message_by_name(name).is_some() || it.pool.get_enum_by_name(name).is_some())
    };
    let mut added = Vec::new();
    for protos in new.protos() {
        for file in protos.pool.files().filter(|file| protos.is_named(file)) {
            let is_old =
                file.messages().any(|it| is_known(it.full_name())) || file.enums().any(|it| is_known(it.full_name()));
            if !is_old && let Some(place) = protos.locate(&file, &[]) {
                added.push((place.file().into(), file.package_name().to_owned()));
            }
        }
    }
    added
}

/// The removed file that git detects as renamed to `now`, or else one with the same file name.
fn most_alike<'a>(gone: &[&'a Gone], now: &Path) -> Option<&'a Gone> {
    let candidates = gone.iter().filter(|it| is_moved_to(it, now) || it.path.file_name() == now.file_name());
    candidates.max_by_key(|it| likeness(it, now)).copied()
}

fn likeness(file: &Gone, now: &Path) -> (bool, usize) {
    let common_end = file.path.iter().rev().zip(now.iter().rev()).take_while(|(was, is)| was == is).count();
    (is_moved_to(file, now), common_end)
}

fn is_moved_to(file: &Gone, now: &Path) -> bool {
    file.moved_to.as_ref().is_some_and(|target| target.file_name() == now.file_name() && real(target) == real(now))
}
