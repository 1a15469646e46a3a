//! Loads files into [`Api`]s.

mod argument;
mod conversions;
mod crd;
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

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use argument::{Binding, SchemaArgument};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Document, Source, has_extension};
use keelgen_support::parallel;
use patch::Patch;
use serde_json::Value;
pub use sharing::{Cache, Sharing};

use crate::files::Tree;
use crate::paths::is_generated_copy;
use crate::proto::{self, Protos};
use crate::schema::TYPE_NAMES;
use crate::{Api, Kind, Place, WrittenSchema, scope};

/// The result of loading a set of schemas and rules files.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The kinds, sorted by group, version and name, and then the bare schemas.
    pub apis: Vec<Api>,
    /// The .proto files, if there are any.
    pub protos: Option<Protos>,
    /// Warnings and notes, mostly about parts of the input that were ignored.
    pub warnings: Vec<Diagnostic>,
}

impl Model {
    /// Loads the schemas, import folders and rules files that a command line names.
    pub fn load(schemas: &[PathBuf], include: &[PathBuf], rules: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        let mut loader = Loader { include: include.to_vec(), ..Loader::default() };
        for schema in schemas {
            loader.schemas(&SchemaArgument::parse(schema));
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
    kinds: BTreeMap<[String; 3], Api>,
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
        Self { read, sharing: None, kinds, unbound, bare, patches, protos, include, rules, conversions, diagnostics }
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
            None => Loaded::of(source, binding, self.read),
        }
    }

    fn take(&mut self, Loaded { apis, unbound, patches, has_schema, diagnostics }: Loaded) -> Found {
        let without_schema = if diagnostics.is_empty() && patches.is_empty() { Found::Nothing } else { Found::Errors };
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
        self.load_unbound();
        let mut apis: Vec<_> = self.kinds.into_values().chain(self.bare).collect();
        for patch in &self.patches {
            self.diagnostics.push(patch.diagnose(&apis));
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
            false => Ok(Model { apis, protos, warnings: self.diagnostics }),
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
        let key = [kind.group(), kind.version(), &kind.name].map(str::to_owned);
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

/// The contents of one file.
#[derive(Default)]
struct Loaded {
    apis: Vec<Api>,
    unbound: Vec<Written>,
    patches: Vec<Patch>,
    has_schema: bool,
    diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    fn of(source: &Arc<Source>, binding: Option<&Binding>, read: &ReadFile<'_>) -> Self {
        let (mut apis, mut patches, mut has_schema, mut diagnostics) = (Vec::new(), Vec::new(), false, Vec::new());
        let mut unbound = Vec::new();
        for document in source.documents() {
            match document {
                Ok(document) if crd::is_crd(&document) => {
                    if let Some(patch) = Patch::of(&document) {
                        patches.push(patch);
                        continue;
                    }
                    if binding.is_some() {
                        let message = "a CustomResourceDefinition names its own kind, and can't be bound to one";
                        diagnostics.push(Place::of(&document.origin).error(message));
                    }
                    apis.extend(crd::load(document, read, &mut diagnostics));
                    has_schema = true;
                }
                Ok(document) if is_json_schema(&document) => {
                    match Written::bare(document, binding) {
                        written if binding.is_none() => unbound.push(written),
                        written => apis.push(written.load(read, &mut diagnostics)),
                    }
                    has_schema = true;
                }
                Ok(document) => diagnostics.extend(patch::refuse_json_patch(&document)),
                Err(error) => diagnostics.push(error),
            }
        }
        Self { apis, unbound, patches, has_schema, diagnostics }
    }
}

/// Loads a schema that is a part of another object, and is written as in a CRD.
pub fn embedded_schema(name: &str, schema: &Value, place: Place, diagnostics: &mut Vec<Diagnostic>) -> Api {
    let (name, value) = (name.to_owned(), Arc::new(schema.clone()));
    let refuse = |_: &Path| Err(Diagnostic::error("this schema can't refer to a file"));
    Written { name, kind: None, value, place, dialect: node::Dialect::Crd }.load(&refuse, diagnostics)
}

/// A schema's JSON, before it is converted to nodes.
#[derive(Clone)]
struct Written {
    name: String,
    kind: Option<Kind>,
    value: Arc<Value>,
    place: Place,
    dialect: node::Dialect,
}

impl Written {
    fn bare(document: Document, binding: Option<&Binding>) -> Self {
        let place = Place::of(&document.origin);
        let kind = binding.map(|binding| binding.kind(&place));
        let dialect = if kind.is_some() { node::Dialect::Bound } else { node::Dialect::Plain };
        let name = kind.as_ref().map_or_else(|| reference::stem(document.origin.file()), |kind| kind.name.clone());
        let value = Arc::new(if kind.is_some() { document.value } else { document.into_plain_value() });
        Self { name, kind, value, place, dialect }
    }

    fn load(self, read: &ReadFile<'_>, diagnostics: &mut Vec<Diagnostic>) -> Api {
        self.load_among(&reference::Given::new(), read, diagnostics)
    }

    fn load_among(self, given: &reference::Given, read: &ReadFile<'_>, diagnostics: &mut Vec<Diagnostic>) -> Api {
        let Self { name, kind, value: written, place, dialect } = self;
        let mut reader = node::Reader::new(Default::default(), dialect, diagnostics);
        reader.schema.nodes_mut().reserve(min_node_count(&written));
        let mut files = reference::read_all(&mut reader, &name, written.clone(), &place, (read, given));
        let (root, definitions) = (files.root, std::mem::take(&mut files.definitions));
        finish::finish(&mut reader, root, kind.is_some());
        let (schema, needs_library) = (reader.schema, reader.needs_library && dialect == node::Dialect::Plain);
        let (standard, places) = Some(files).filter(|_| needs_library).map(reference::Read::into_standard).unzip();
        let (written, standard) = (WrittenSchema::Json(Arc::unwrap_or_clone(written)), standard.map(Arc::new));
        let api = Api { name, kind, schema, root, definitions, written, added: Default::default(), standard };
        // A catalog has thousands of schemas, so each of those is compiled only when a document needs it.
        if let Some((standard, places)) = api.standard.as_ref().zip(places)
            && !diagnostics.iter().any(Diagnostic::is_error)
            && scope::in_group_folder(&api).is_none()
        {
            diagnostics.extend(standalone::refusals(standard, &places));
        }
        api
    }
}

/// A lower bound on the number of nodes. Nodes are large, so reserving space avoids costly reallocation.
fn min_node_count(schema: &Value) -> usize {
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    let others = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
    let branches = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    1 + properties.chain(others).chain(branches).map(min_node_count).sum::<usize>()
}

/// Whether a document is a JSON Schema, rather than a Kubernetes object or a Helm values file in the same folder.
fn is_json_schema(document: &Document) -> bool {
    let value = &document.value;
    let types = value["type"].as_array().map_or(std::slice::from_ref(&value["type"]), Vec::as_slice);
    let has_type = TYPE_NAMES.iter().any(|(name, _)| types.iter().any(|it| it == name));
    document.kind().is_empty()
        && (has_type
            || value.is_boolean()
            || ["$schema", "$ref"].iter().any(|key| value[key].is_string())
            || ["properties", "$defs", "definitions"].iter().any(|key| value[key].is_object())
            || ["allOf", "anyOf", "oneOf"].iter().any(|key| value[key].is_array()))
}
