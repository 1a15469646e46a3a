//! Decides which documents each bare JSON Schema validates. Unlike a CRD, a bare schema does not declare a kind, so the
//! kind is inferred from its path or contents.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use keelgen_support::catalog::Scope;
use keelgen_support::document::Diagnostic;
use keelgen_support::structure::Structure;

use crate::Api;
use crate::paths::absolute;

/// A bare schema and the documents that it applies to. Without a scope, it applies to every document.
pub type Scoped<'a> = (&'a Api, Option<Scope>);

/// The bare schemas among `apis` that validate whole documents, in the order in which they are tried.
///
/// # Errors
/// Fails if two schemas apply to the same documents, because one of them would never be used.
pub fn validators<'a>(apis: impl IntoIterator<Item = &'a Api>) -> Result<Vec<Scoped<'a>>, Diagnostic> {
    let mut scoped = of_each(apis);
    let parts: HashSet<_> = scoped.iter().flat_map(|(api, _)| referenced_files(api)).collect();
    let is_whole = |(api, scope): &Scoped<'_>| scope.is_some() || !parts.contains(&absolute(file_of(api)));
    // If every file is referenced by another, there is no way to identify the top-level schema, so keep them all.
    if scoped.iter().any(is_whole) {
        scoped.retain(is_whole);
    }
    let mut seen = BTreeMap::new();
    for (api, scope) in &scoped {
        let first = *seen.entry(scope).or_insert(*api);
        if first.written != api.written {
            let (first, second) = (file_of(first).display(), file_of(api).display());
            let message =
                format!("{first} and {second} are JSON Schemas for the same documents, and only one can apply");
            let help = "pass only one, bind each to its kind with GROUP/VERSION/KIND=FILE, \
                        or arrange them as GROUP/kind_version.json";
            return Err(Diagnostic::error(message).help(help));
        }
    }
    scoped.sort_by_key(|(_, scope)| {
        scope.as_ref().map_or(3, |it| u8::from(it.group.is_none()) + u8::from(it.version.is_none()))
    });
    Ok(scoped)
}

/// Every bare schema among `apis`, with its scope.
pub fn of_each<'a>(apis: impl IntoIterator<Item = &'a Api>) -> Vec<Scoped<'a>> {
    let bare: Vec<_> = apis.into_iter().filter(|api| api.kind.is_none()).collect();
    let scope = |api: &Api| {
        // A single schema is not scoped by its contents or name, so that it still rejects documents of other kinds.
        in_group_folder(api).or_else(|| (bare.len() > 1).then(|| declared(api).or_else(|| named(api))).flatten())
    };
    bare.iter().map(|&api| (api, scope(api))).collect()
}

fn file_of(api: &Api) -> &Path {
    Path::new(api.root().node().place.file().unwrap_or_default())
}

/// The other files that the schema reaches through `$ref`.
fn referenced_files(api: &Api) -> Vec<PathBuf> {
    let definitions = api.schema.nodes().filter(|node| node.definition.is_some());
    let files: HashSet<_> = definitions.filter_map(|node| node.node().place.file()).collect();
    let own = absolute(file_of(api));
    files.into_iter().map(|file| absolute(Path::new(file))).filter(|file| *file != own).collect()
}

/// Infers the scope from a path like `GROUP/kind_version.json`, the layout of kubeconform's catalogs.
pub(crate) fn in_group_folder(api: &Api) -> Option<Scope> {
    let (kind, version) = api.name.rsplit_once('_').filter(|(_, version)| is_version(version))?;
    let file = absolute(file_of(api));
    let group = file.parent()?.file_name()?.to_str()?;
    let is_group = group.rsplit_once('.').is_some_and(|(_, last)| last.bytes().all(|it| it.is_ascii_lowercase()));
    let is_object = ["apiVersion", "kind", "metadata", "spec"].iter().any(|name| api.root().property(name).is_some());
    (is_group && is_object).then(|| Scope::new(Some(group), Some(version), kind))
}

/// Infers the scope from `x-kubernetes-group-version-kind`, or from a `kind` that allows only one value.
fn declared(api: &Api) -> Option<Scope> {
    if let Some([only]) = api.written.json()["x-kubernetes-group-version-kind"].as_array().map(Vec::as_slice) {
        return Some(Scope::new(only["group"].as_str(), only["version"].as_str(), only["kind"].as_str()?));
    }
    let only_value = |name| match api.root().property(name)?.node().keywords.allowed() {
        [only] => only.as_str(),
        _ => None,
    };
    let kind = only_value("kind")?;
    let Some(api_version) = only_value("apiVersion") else {
        return named(api).or(Some(Scope::new(None, None, kind)));
    };
    let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
    Some(Scope::new(Some(group), Some(version), kind))
}

/// Infers the scope from a file name like `kind_version.json`, `kind-version.json` or `kind-group-version.json`, where
/// `group` is the first label of the API group.
fn named(api: &Api) -> Option<Scope> {
    api.root().property("kind")?;
    let (rest, version) = api.name.rsplit_once(['_', '-']).filter(|(_, version)| is_version(version))?;
    let (kind, group) = rest.split_once(['_', '-']).map_or((rest, None), |(kind, group)| (kind, Some(group)));
    Some(Scope::new(group, Some(version), kind))
}

fn is_version(text: &str) -> bool {
    let rest = text.strip_prefix('v').unwrap_or_default();
    rest.starts_with(|it: char| it.is_ascii_digit()) && rest.bytes().all(|it| it.is_ascii_alphanumeric())
}
