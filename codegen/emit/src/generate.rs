//! Turns a crate's settings into its files, in three steps: load, lower and emit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use keelgen_admit::installation_warnings;
use keelgen_model::files::Tree;
use keelgen_model::paths::{CRD_FOLDER, LOCK_FILE};
use keelgen_model::{Loader, Model, SchemaArgument};
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::parallel;

use crate::config::Crate;
use crate::failure::Failure;
use crate::layout::{Feature, Layout, Placement};
use crate::lock::{self, Lock};
use crate::output::Output;
use crate::{lower, package, proto, rust};

/// Generates every file of a crate in memory. Nothing is written until [`Output::write`].
pub fn generate(config: &Crate) -> Result<Output, Failure> {
    let folder = config.resolve(&config.out);
    generate_in(config, folder.clone(), &folder, if config.module { Placement::Module } else { Placement::Package })
}

/// `names_from` is the folder whose keelgen.lock records the names from earlier runs.
pub(crate) fn generate_in(
    config: &Crate,
    folder: PathBuf,
    names_from: &Path,
    placement: Placement,
) -> Result<Output, Failure> {
    let (Model { apis, protos, warnings: mut diagnostics, .. }, inputs) = load(config)?;
    let previous = Lock::read(&folder)?;
    let mut lock = if names_from == folder { previous.clone() } else { Lock::read(names_from)? };
    let has_kinds = apis.iter().any(|api| api.kind.is_some());
    diagnostics.extend(proto::settings::without_effect(config, protos.is_some(), has_kinds));
    let messages = protos.as_ref().map(proto::settings::type_paths).unwrap_or_default();
    let modules = lower::lower(&apis, &messages, config, &mut lock, &mut diagnostics);
    // The loader has already warned about some of these keywords.
    let place = |diagnostic: &Diagnostic| diagnostic.location.as_ref().map(ToString::to_string);
    let warned: BTreeSet<_> = diagnostics.iter().filter_map(place).collect();
    let refusals = installation_warnings(modules.iter().flat_map(|module| module.apis.iter().copied()));
    diagnostics.extend(refusals.into_iter().filter(|it| place(it).is_none_or(|place| !warned.contains(&place))));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(diagnostics.into());
    }

    let layout = Layout::new(placement, config, has_kinds)?;
    let mut files = BTreeMap::new();
    for texts in parallel::map(&modules, |module| rust::module_files(module, &layout, config)) {
        files.extend(texts?);
    }
    if layout.has(Feature::Kube) {
        let crds = rust::crd_files(&modules, &apis);
        files.extend(crds.into_iter().map(|(name, text)| (format!("src/{CRD_FOLDER}/{name}"), text)));
    }
    let protobuf = protos.as_ref().map(|protos| proto::part(protos, config)).transpose()?;
    let mut files = package::complete(files, config, &folder, &modules, protobuf, &layout, &mut diagnostics)?;

    (lock.generator, lock.files) = (lock::GENERATOR.to_owned(), files.keys().cloned().collect());
    files.insert(LOCK_FILE.to_owned(), lock.to_text());
    Ok(Output { folder, files, lock, previous, inputs, warnings: diagnostics })
}

/// The model, and the files and folders that it came from.
fn load(config: &Crate) -> Result<(Model, BTreeSet<PathBuf>), Failure> {
    let inputs = Mutex::new(BTreeSet::new());
    let note = |path: &Path| {
        if let Ok(mut inputs) = inputs.lock() {
            inputs.insert(path.to_owned());
        }
    };
    let mut arguments = Vec::new();
    for written in &config.schemas {
        let may_name_revision = !config.is_configured() && written.to_string_lossy().contains(':');
        let (tree, path) = if may_name_revision { Tree::parse(written)? } else { (Tree::Disk, None) };
        let mut argument = SchemaArgument::parse(path.as_ref().unwrap_or(written));
        argument.path = config.resolve(&argument.path);
        note(&argument.path);
        arguments.push((tree, argument));
    }
    let read = |path: &Path| -> Result<Arc<Source>, Diagnostic> {
        let is_named = config.rules.iter().chain(&config.conversions).any(|it| config.resolve(it) == path);
        let own = arguments.iter().find(|(_, argument)| path.starts_with(&argument.path));
        // What a revision's schemas import or refer to comes from that revision, if it is there.
        let has_it =
            || arguments.iter().find(|(tree, _)| matches!(tree, Tree::Git(_)) && tree.has(path).unwrap_or(false));
        match own.or_else(has_it).filter(|_| !is_named) {
            Some((tree @ Tree::Git(_), _)) => tree.read(path).map_err(|error| tree.qualify(error)),
            _ => Source::read(path).inspect(|_| note(path)),
        }
    };
    let mut loader = Loader::reading_with(&read);
    for (tree, argument) in &arguments {
        loader.schemas_in(tree, argument);
    }
    for folder in &config.include {
        loader.include(&config.resolve(folder));
    }
    for rules in &config.rules {
        loader.rules(&config.resolve(rules));
    }
    for file in &config.conversions {
        loader.conversions(&config.resolve(file));
    }
    let mut model = loader.finish()?;
    if let Some(protos) = model.protos.as_mut().filter(|_| config.ignore_validate_rules) {
        protos.validation.legacy.clear();
    }
    Ok((model, inputs.into_inner().unwrap_or_default()))
}
