//! Loads files into [`Api`]s.

mod argument;
mod conversions;
mod crd;
mod deferred;
mod file;
mod finish;
mod merge;
mod node;
mod patch;
mod reference;
mod resources;
mod rules_file;
mod select;
mod sharing;
mod standalone;
mod validations;
mod written;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use argument::{Binding, SchemaArgument};
pub use deferred::DeferredCrd;
use file::Loaded;
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Source, has_extension};
use keelgen_support::parallel;
use patch::Patch;
pub use sharing::{Cache, Sharing};
use written::Written;
pub use written::embedded_schema;

use crate::files::Tree;
use crate::paths::is_generated_copy;
use crate::proto::{self, Protos};
use crate::{Api, Kind, scope};

/// The result of loading a set of schemas and rules files.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The kinds, sorted by group, version and name, and then the bare schemas.
    pub apis: Vec<Api>,
    /// The CRDs that [`Model::load_deferring`] has left out of `apis`.
    pub deferred: Vec<DeferredCrd>,
    /// The .proto files, if there are any.
    pub protos: Option<Protos>,
    /// Warnings and notes, mostly about parts of the input that were ignored.
    pub warnings: Vec<Diagnostic>,
}

impl Model {
    /// Loads the schemas, import folders and rules files that a command line names.
    pub fn load(schemas: &[PathBuf], include: &[PathBuf], rules: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        Self::load_with(schemas, include, rules, false)
    }

    /// The same, but defers the CRDs that are found in a folder, unless there is a rules file to check against them.
    pub fn load_deferring(
        schemas: &[PathBuf],
        include: &[PathBuf],
        rules: &[PathBuf],
    ) -> Result<Self, Vec<Diagnostic>> {
        Self::load_with(schemas, include, rules, rules.is_empty())
    }

    fn load_with(
        schemas: &[PathBuf],
        include: &[PathBuf],
        rules: &[PathBuf],
        may_defer: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut loader = Loader { include: include.to_vec(), ..Loader::default() };
        for argument in schemas.iter().map(SchemaArgument::parse) {
            loader.defers_crds = may_defer && argument.binding.is_none() && argument.path.is_dir();
            loader.schemas(&argument);
        }
        for file in rules {
            loader.rules(file);
        }
        loader.finish()
    }
}

/// What a set of files contained. For several files, the greatest variant applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    /// No schemas, though there may be other documents.
    Nothing,
    /// No schemas, but an error or a patch that a diagnostic reports.
    Errors,
    /// At least one schema.
    Schemas,
}

/// The extensions of the files that may hold a schema.
pub fn schema_extensions() -> Vec<&'static str> {
    [DOCUMENT_EXTENSIONS, &[proto::EXTENSION]].concat()
}

/// Reads the file at a path, for `$ref`.
pub type ReadFile<'a> = dyn Fn(&Path) -> Result<Arc<Source>, Diagnostic> + Sync + 'a;

/// Loads schemas and rules files, and collects every problem in them.
pub struct Loader<'a> {
    read: &'a ReadFile<'a>,
    sharing: Option<Sharing<'a>>,
    defers_crds: bool,
    kinds: BTreeMap<[String; 3], Api>,
    deferred: Vec<DeferredCrd>,
    /// They are loaded last, as they may refer to each other by `$id`.
    unbound: Vec<Written>,
    bare: Vec<Api>,
    patches: Vec<Patch>,
    protos: Vec<PathBuf>,
    include: Vec<PathBuf>,
    rules: Vec<Arc<Source>>,
    conversions: Vec<Arc<Source>>,
    diagnostics: Vec<Diagnostic>,
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::reading_with(&Source::read)
    }
}

impl<'a> Loader<'a> {
    /// Creates a loader that reads files through `read` instead of from the disk.
    pub fn reading_with(read: &'a ReadFile<'a>) -> Self {
        let (kinds, unbound, bare, patches, protos, include, rules, conversions, diagnostics) = Default::default();
        let (sharing, defers_crds, deferred) = Default::default();
        Self {
            read,
            sharing,
            defers_crds,
            kinds,
            deferred,
            unbound,
            bare,
            patches,
            protos,
            include,
            rules,
            conversions,
            diagnostics,
        }
    }

    /// Makes the loader share loaded CRDs with other loaders.
    #[must_use]
    pub fn sharing(self, sharing: Sharing<'a>) -> Self {
        Self { sharing: Some(sharing), ..self }
    }

    /// Adds a folder to the import path for .proto files.
    pub fn include(&mut self, folder: &Path) {
        self.include.push(folder.to_owned());
    }

    /// Loads a file, or every schema in a folder. It is an error if there is none.
    pub fn schemas(&mut self, argument: &SchemaArgument) {
        self.schemas_in(&Tree::Disk, argument);
    }

    /// The same for a folder of `tree`, from which the loader must also read.
    pub fn schemas_in(&mut self, tree: &Tree, argument: &SchemaArgument) {
        let files = match tree.files(&argument.path, &schema_extensions()) {
            Ok(files) => files,
            Err(error) => return self.diagnostics.push(error),
        };
        let exists = |path: &Path| tree.has(path).unwrap_or_default();
        let files = files.into_iter().filter(|file| !is_generated_copy(file, &argument.path, exists));
        let (protos, files): (Vec<_>, _) = files.partition(|it| has_extension(it, &[proto::EXTENSION]));
        let has_protos = !protos.is_empty();
        self.protos.extend(protos);
        if self.files(&files, argument.binding.as_ref()) == Found::Nothing && !has_protos {
            let message =
                format!("{} holds no CustomResourceDefinition, JSON Schema or .proto file", argument.path.display());
            self.diagnostics.push(Diagnostic::error(message));
        }
    }

    /// Loads the schemas in these files in parallel.
    pub fn files(&mut self, files: &[PathBuf], binding: Option<&Binding>) -> Found {
        let load = |file: &PathBuf| match (self.read)(file) {
            Ok(source) => self.load(&source, binding),
            Err(error) => Loaded { diagnostics: vec![error], ..Loaded::default() },
        };
        let mut found = Found::Nothing;
        for loaded in parallel::map(files, load) {
            found = found.max(self.take(loaded));
        }
        found
    }

    /// Loads the schemas in a file that has already been read. `$ref` is resolved relative to the file's name.
    pub fn source(&mut self, source: &Arc<Source>, binding: Option<&Binding>) -> Found {
        self.take(self.load(source, binding))
    }

    fn load(&self, source: &Arc<Source>, binding: Option<&Binding>) -> Loaded {
        match self.sharing {
            Some(sharing) => sharing.load(source, binding, self.read),
            None if self.defers_crds => Loaded::deferring_crds(source, self.read),
            None => Loaded::of(source, binding, self.read),
        }
    }

    fn take(&mut self, Loaded { apis, deferred, unbound, patches, has_schema, diagnostics }: Loaded) -> Found {
        let without_schema = if diagnostics.is_empty() && patches.is_empty() { Found::Nothing } else { Found::Errors };
        self.deferred.extend(deferred);
        self.unbound.extend(unbound);
        self.patches.extend(patches);
        self.diagnostics.extend(diagnostics);
        for api in apis {
            self.add(api);
        }
        if has_schema { Found::Schemas } else { without_schema }
    }

    /// Adds a .proto file without checking that it exists on the disk.
    pub fn proto_file(&mut self, path: &Path) {
        self.protos.push(path.to_owned());
    }

    /// Loads a rules file. It applies to all schemas, including those that are loaded later.
    pub fn rules(&mut self, path: &Path) {
        match (self.read)(path) {
            Ok(source) => self.rules_source(source),
            Err(error) => self.diagnostics.push(error),
        }
    }

    /// Like [`Self::rules`], for a file that has already been read.
    pub fn rules_source(&mut self, source: Arc<Source>) {
        self.rules.push(source);
    }

    /// Loads a conversions file. Like a rules file, it applies to every schema.
    pub fn conversions(&mut self, path: &Path) {
        match (self.read)(path) {
            Ok(source) => self.conversions.push(source),
            Err(error) => self.diagnostics.push(error),
        }
    }

    /// Returns the model, or all the diagnostics if any of them is an error.
    pub fn finish(mut self) -> Result<Model, Vec<Diagnostic>> {
        self.load_repeated();
        self.load_unbound();
        let mut apis: Vec<_> = self.kinds.into_values().chain(self.bare).collect();
        for patch in &self.patches {
            let deferred = self.deferred.iter().flat_map(|crd| &crd.kinds);
            self.diagnostics.push(patch.diagnose(apis.iter().filter_map(|api| api.kind.as_ref()).chain(deferred)));
            patch.record_strategy(&mut apis);
        }
        let mut protos = if self.protos.is_empty() {
            None
        } else {
            proto::compile(&self.protos, &self.include, self.read, &mut self.diagnostics)
        };
        // If a schema failed to load, its rules would only cause misleading errors.
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            conversions::apply(&self.conversions, &mut apis, &mut self.diagnostics);
            let (own, targets) = (apis.len(), self.rules.iter().flat_map(rules_file::targets));
            apis.extend(protos.as_ref().map(|it| it.targeted(&targets.collect::<Vec<_>>())).unwrap_or_default());
            for source in &self.rules {
                rules_file::apply(source, &mut apis, &mut self.diagnostics);
            }
            if let Some(protos) = &mut protos {
                protos.keep(apis.split_off(own), &mut self.diagnostics);
            }
        }
        // An error inside a YAML anchor is found once for each alias, so remove duplicates.
        let mut seen = std::collections::HashSet::new();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
        match self.diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(self.diagnostics),
            false => Ok(Model { apis, deferred: self.deferred, protos, warnings: self.diagnostics }),
        }
    }

    /// Loads each deferred CRD that defines a version a second time, so that the copies are compared.
    fn load_repeated(&mut self) {
        let mut counts: HashMap<_, usize> = HashMap::new();
        for key in self.deferred.iter().flat_map(|crd| &crd.kinds).map(key_of).chain(self.kinds.keys().cloned()) {
            *counts.entry(key).or_default() += 1;
        }
        let is_repeated = |crd: &mut DeferredCrd| crd.kinds.iter().any(|kind| counts[&key_of(kind)] > 1);
        for crd in Vec::from_iter(self.deferred.extract_if(.., is_repeated)) {
            for api in crd.load(&mut self.diagnostics) {
                self.add(api);
            }
        }
    }

    fn load_unbound(&mut self) {
        let unbound = std::mem::take(&mut self.unbound);
        let by_id =
            |it: &Written| Some((reference::id_of(&it.value)?.to_owned(), (it.value.clone(), it.place.clone())));
        let (given, read) = (unbound.iter().filter_map(by_id).collect(), self.read);
        let load = |written: &Written| {
            let mut diagnostics = Vec::new();
            (written.clone().load_among(&given, read, &mut diagnostics), diagnostics)
        };
        for (api, diagnostics) in parallel::map(&unbound, load) {
            self.diagnostics.extend(diagnostics);
            self.add(api);
        }
    }

    fn add(&mut self, api: Api) {
        let Some(kind) = &api.kind else {
            // In a catalog the folder gives the group, so identical files can have different scopes.
            let is_same = |known: &Api| known.name == api.name && known.written == api.written;
            let scope = |api| scope::of_each([api]).pop().and_then(|(_, scope)| scope);
            if !self.bare.iter().any(|known| is_same(known) && scope(known) == scope(&api)) {
                self.bare.push(api);
            }
            return;
        };
        let key = key_of(kind);
        match self.kinds.get(&key) {
            None => _ = self.kinds.insert(key, api),
            Some(known) if known.written == api.written && known.kind.as_ref().map(Kind::info) == Some(kind.info()) => {
            }
            Some(known) => {
                let first = known.kind.as_ref().and_then(|kind| kind.place.locate()).map(|at| at.to_string());
                let message = format!("{} {} is defined twice, and the copies differ", kind.name, kind.api_version);
                let help = format!("the other is at {}; leave one of them out", first.unwrap_or_default());
                self.diagnostics.push(kind.place.error(message).help(help));
            }
        }
    }
}

fn key_of(kind: &Kind) -> [String; 3] {
    [kind.group(), kind.version(), &kind.name].map(str::to_owned)
}
