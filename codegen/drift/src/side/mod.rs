//! Loads the schemas on each side of a comparison.

mod moved;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keelgen_emit::{Config, Crate};
use keelgen_model::files::{Revision, Tree};
use keelgen_model::paths::{LOCK_FILE, is_generated_copy};
use keelgen_model::proto::{self, Protos};
use keelgen_model::{Api, Cache, Found, Loader, SchemaArgument, Sharing, schema_extensions};
use keelgen_sources::{Pin, Pins};
use keelgen_support::document::{Diagnostic, Severity, Source, has_extension};

use crate::{Request, Sides};

/// The schemas of one side.
#[derive(Default)]
pub(crate) struct Side {
    pub units: Vec<Unit>,
    /// Whether the schemas come from a keelgen.toml.
    pub is_project: bool,
    /// Whether any schemas were passed directly. Only those use the rules files from the command line.
    pub has_loose_schemas: bool,
    /// The name, the folder and the recorded revision of each `[[source]]`.
    pub pins: Vec<(String, PathBuf, Pin)>,
    pub warnings: Vec<Diagnostic>,
}

/// The inputs of one generated crate.
#[derive(Default)]
pub(crate) struct Unit {
    pub config: Crate,
    pub apis: Vec<Api>,
    pub protos: Option<Protos>,
    /// The path of each .proto file relative to the folder that was passed.
    pub proto_paths: HashMap<String, PathBuf>,
    pub lock: Option<Arc<Source>>,
}

impl Side {
    pub fn apis(&self) -> impl Iterator<Item = &Api> {
        self.units.iter().flat_map(|unit| &unit.apis)
    }

    pub fn is_empty(&self) -> bool {
        self.apis().next().is_none() && self.protos().next().is_none()
    }

    pub fn protos(&self) -> impl Iterator<Item = &Protos> {
        self.units.iter().filter_map(|unit| unit.protos.as_ref())
    }

    /// Finds the .proto files that define `message`, preferring the crate with the same output folder as `other`.
    pub fn protos_with(&self, message: &str, other: &Unit) -> Option<&Protos> {
        let has_it =
            |unit: &&Unit| unit.protos.as_ref().is_some_and(|it| it.pool.get_message_by_name(message).is_some());
        self.units.iter().filter(has_it).min_by_key(|unit| unit.config.out != other.config.out)?.protos.as_ref()
    }
}

/// Loads the old and the new side, or returns the errors from both.
pub(crate) fn load(request: &Request) -> Result<[Side; 2], Vec<Diagnostic>> {
    // Findings point at the new side, so load it first and let the shared nodes keep its locations.
    let cache = Cache::default();
    let (store, reuse) = (Sharing::Store(&cache), Sharing::Reuse(&cache));
    let (new, old) = match &request.sides {
        Sides::Two(old, new) => {
            let [(old_tree, old_path), (new_tree, new_path)] = [Tree::parse(old)?, Tree::parse(new)?];
            // A revision without a path uses the other side's path.
            let shared = old_path.clone().or(new_path.clone()).unwrap_or(request.config.clone());
            let read = |tree: &Tree, path: Option<PathBuf>, sharing| {
                Reader::new(tree, request, sharing, false).paths(&[path.unwrap_or(shared.clone())], Vec::new())
            };
            (read(&new_tree, new_path, store), read(&old_tree, old_path, reuse))
        }
        Sides::Base(_, paths) if paths.is_empty() && !request.config.exists() => {
            let error = Diagnostic::error(format!("there is no {}", request.config.display()));
            return Err(error.help("name the schemas: keelgen diff --base REV PATH...").into());
        }
        Sides::Base(name, paths) => {
            let base = Tree::Git(Revision::merge_base(name)?);
            let paths = if paths.is_empty() { std::slice::from_ref(&request.config) } else { paths };
            // A path that only the base has was removed, but a path that neither side has is a mistake.
            let is_known = |path: &PathBuf| {
                base.has(&SchemaArgument::parse(path).path).unwrap_or(true) && !has_extension(path, &["toml"])
            };
            let may_be_gone = paths.iter().all(|path| SchemaArgument::parse(path).path.exists() || is_known(path));
            let is_project = paths.iter().any(|path| matches!(config_at(&Tree::Disk, path), Ok(Some(_))));
            let new = Reader::new(&Tree::Disk, request, store, may_be_gone && !is_project).paths(paths, Vec::new());
            let old = load_base(&base, paths, new.as_ref().ok(), || Reader::new(&base, request, reuse, true));
            (new, old)
        }
    };
    match (old, new) {
        (Ok(old), Ok(new)) if old.is_empty() && new.is_empty() => {
            Err(Diagnostic::error("neither side has a CRD, a JSON Schema or a .proto file").into())
        }
        (Ok(old), Ok(new)) if !request.rules.is_empty() && !old.has_loose_schemas && !new.has_loose_schemas => {
            let error = Diagnostic::error("--rules does not apply to the schemas of a keelgen.toml");
            Err(error.help("list the file under `rules` there").into())
        }
        (Ok(old), Ok(new)) => Ok([old, new]),
        (old, new) => Err(old.err().into_iter().chain(new.err()).flatten().collect()),
    }
}

/// Loads the project on the disk, in which sources that have not been fetched yet count as empty.
pub(crate) fn load_project(request: &Request, sharing: Sharing<'_>) -> Result<Side, Vec<Diagnostic>> {
    let reader = Reader { allows_empty: true, ..Reader::new(&Tree::Disk, request, sharing, true) };
    reader.paths(std::slice::from_ref(&request.config), Vec::new())
}

/// Loads the base revision's schemas at `paths`, plus those that have been moved to `paths` since then.
fn load_base<'a>(
    base: &Tree,
    paths: &[PathBuf],
    new: Option<&Side>,
    reader: impl Fn() -> Reader<'a>,
) -> Result<Side, Vec<Diagnostic>> {
    let (Tree::Git(revision), Some(new)) = (base, new) else { return reader().paths(paths, Vec::new()) };
    let one = |error| vec![base.qualify(error)];
    let (gone, mut paths) = (revision.gone().map_err(one)?, paths.to_vec());
    for path in &mut paths {
        let config = config_file(path);
        if config.is_file()
            && !base.has(&config).map_err(one)?
            && let Some(former) = moved::former_config(&gone, &config)
        {
            *path = former;
        }
    }
    let old = reader().paths(&paths, Vec::new())?;
    // The base's own keelgen.toml says where its schemas were.
    if paths.iter().all(|path| matches!(config_at(base, path), Ok(Some(_)))) {
        return Ok(old);
    }
    let moved = moved::former_schemas(base, &gone, &old, new).map_err(one)?;
    if moved.is_empty() { Ok(old) } else { reader().paths(&paths, moved) }
}

/// Returns `path` if it is a TOML file, and otherwise the keelgen.toml inside it.
fn config_file(path: &Path) -> PathBuf {
    if has_extension(path, &["toml"]) { path.to_owned() } else { path.join(Config::FILE_NAME) }
}

/// Parses the keelgen.toml at `path`, if there is one.
fn config_at(tree: &Tree, path: &Path) -> Result<Option<Config>, Diagnostic> {
    let file = config_file(path);
    let source = tree.find(&file)?;
    source.map(|source| Config::parse(&source, file.parent().unwrap_or(Path::new("")))).transpose()
}

struct Reader<'a> {
    tree: &'a Tree,
    request: &'a Request,
    sharing: Sharing<'a>,
    /// Whether a missing path is treated as empty instead of as an error.
    allows_missing: bool,
    /// Whether a folder may have no schema.
    allows_empty: bool,
    side: Side,
    errors: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn new(tree: &'a Tree, request: &'a Request, sharing: Sharing<'a>, allows_missing: bool) -> Self {
        // In the base revision, a folder may not have had schemas yet, and a moved folder may include other files.
        let allows_empty = allows_missing && matches!(tree, Tree::Git(_));
        Self { tree, request, sharing, allows_missing, allows_empty, side: Side::default(), errors: Vec::new() }
    }

    /// Loads the schemas at `paths`, plus the `moved` files, which this revision has at other paths.
    fn paths(mut self, paths: &[PathBuf], moved: Vec<PathBuf>) -> Result<Side, Vec<Diagnostic>> {
        let mut loose = Crate::default();
        loose.schemas = moved;
        for path in paths {
            match self.refuse_untracked(path).and_then(|()| self.config(path)) {
                Ok(Some(config)) => self.project(config),
                Ok(None) => loose.schemas.push(path.clone()),
                Err(error) => self.errors.push(error),
            }
        }
        if !loose.schemas.is_empty() {
            self.side.has_loose_schemas = true;
            loose.rules.clone_from(&self.request.rules);
            self.unit(loose, false);
        }
        let errors: Vec<_> = self.errors.into_iter().map(|error| self.tree.qualify(error)).collect();
        if errors.is_empty() { Ok(self.side) } else { Err(errors) }
    }

    fn project(&mut self, config: Config) {
        self.side.is_project = true;
        let lock = self.tree.find(&config.resolve(Pins::FILE_NAME.as_ref()));
        let mut pins = match lock.and_then(|lock| lock.as_ref().map(Pins::parse).transpose()) {
            Ok(pins) => pins.unwrap_or_default(),
            Err(error) => return self.errors.push(error),
        };
        // The schemas of a source are compared even if no crate is generated from them.
        let mut unused = Crate::default();
        for source in &config.sources {
            let folder = config.resolve(&source.into);
            if !config.crates.iter().any(|it| it.reads(&folder)) && self.tree.has(&folder).unwrap_or(true) {
                unused.schemas.push(folder.clone());
            }
            self.side.pins.extend(pins.take(source.name()).map(|pin| (source.name().to_owned(), folder, pin)));
        }
        for config in config.crates {
            self.unit(config, true);
        }
        if !unused.schemas.is_empty() {
            self.unit(unused, false);
        }
    }

    fn why_untracked(&self, path: &Path) -> Result<Option<&'static str>, Diagnostic> {
        let Tree::Git(revision) = self.tree else { return Ok(None) };
        revision.why_untracked(path)
    }

    /// Rejects a path that git doesn't track. It would be compared with itself or with nothing, and always pass.
    fn refuse_untracked(&self, argument: &Path) -> Result<(), Diagnostic> {
        let path = SchemaArgument::parse(argument).path;
        let Some(why) = self.why_untracked(&path)? else { return Ok(()) };
        let error = Diagnostic::error(format!("{} {why}, so the revision has no version of it", path.display()));
        Err(error.help("run keelgen in the repository that tracks it, or name both sides: keelgen diff OLD NEW"))
    }

    fn config(&mut self, path: &Path) -> Result<Option<Config>, Diagnostic> {
        let own = config_at(self.tree, path)?;
        if own.is_some() || !self.allows_missing {
            return Ok(own);
        }
        // The revision may predate keelgen.toml, so use the current one. The new side reports any errors in it.
        let today = config_at(&Tree::Disk, path).ok().flatten();
        if today.is_some() {
            let message = format!("there is no {}, so the schema paths of the current one are used", Config::FILE_NAME);
            self.side.warnings.push(self.tree.qualify(Diagnostic::new(Severity::Note, message)));
        }
        Ok(today)
    }

    fn unit(&mut self, config: Crate, is_configured: bool) {
        for path in
            config.schemas.iter().filter(|_| is_configured).map(|it| config.resolve(&SchemaArgument::parse(it).path))
        {
            if let Ok(Some(why)) = self.why_untracked(&path) {
                let message = format!("{} {why}, so git can't tell whether its schemas have changed", path.display());
                self.side.warnings.push(Diagnostic::warning(message));
            }
        }
        match self.load_unit(config, is_configured) {
            Ok(unit) => self.side.units.push(unit),
            Err(errors) => self.errors.extend(errors.into_iter().filter(Diagnostic::is_error)),
        }
    }

    fn load_unit(&self, config: Crate, is_configured: bool) -> Result<Unit, Vec<Diagnostic>> {
        let tree = self.tree;
        let includes: Vec<_> =
            config.include.iter().map(|it| config.resolve(it)).chain(self.request.includes.clone()).collect();
        // Imports that are installed but not committed are missing from a revision, so read them from the disk.
        let installed: Vec<_> = includes.iter().filter(|folder| matches!(tree.has(folder), Ok(false))).collect();
        let read =
            |path: &Path| if installed.iter().any(|it| path.starts_with(it)) { &Tree::Disk } else { tree }.read(path);
        let mut loader = Loader::reading_with(&read).sharing(self.sharing);
        let (mut proto_paths, mut errors) = (HashMap::new(), Vec::new());
        for folder in &includes {
            loader.include(folder);
        }
        let mut has_schemas = false;
        for mut argument in config.schemas.iter().map(SchemaArgument::parse) {
            argument.path = config.resolve(&argument.path);
            match self.schemas(&argument, &mut loader, &mut proto_paths) {
                Ok(found) => has_schemas |= found,
                Err(error) => errors.push(error),
            }
        }
        // A rules file from the command line is the same for both sides.
        let rules_tree = if is_configured { tree } else { &Tree::Disk };
        for path in config.rules.iter().map(|rules| config.resolve(rules)).filter(|_| has_schemas) {
            match rules_tree.read(&path) {
                Ok(source) => loader.rules_source(source),
                Err(_) if is_configured && self.allows_missing && matches!(tree.has(&path), Ok(false)) => {}
                Err(error) => errors.push(error),
            }
        }
        let lock = is_configured.then(|| tree.find(&config.resolve(&config.out).join(LOCK_FILE))).transpose();
        match (loader.finish(), lock) {
            (Ok(mut model), Ok(lock)) if errors.is_empty() => {
                // A change to protoc-gen-validate's options is a finding, so they need not keep messages from being read.
                if let Some(protos) = &mut model.protos {
                    protos.validation.legacy.clear();
                }
                Ok(Unit { config, apis: model.apis, protos: model.protos, proto_paths, lock: lock.flatten() })
            }
            (model, lock) => {
                Err(errors.into_iter().chain(model.err().into_iter().flatten()).chain(lock.err()).collect())
            }
        }
    }

    /// Loads a file or a folder, and returns whether it contained a schema.
    fn schemas(
        &self,
        argument: &SchemaArgument,
        loader: &mut Loader<'_>,
        proto_paths: &mut HashMap<String, PathBuf>,
    ) -> Result<bool, Diagnostic> {
        let path = &argument.path;
        if self.allows_missing && !self.tree.has(path)? {
            return Ok(false);
        }
        let mut files = self.tree.files(path, &schema_extensions())?;
        files.retain(|file| !is_generated_copy(file, path, |lock| self.tree.has(lock).unwrap_or_default()));
        let (protos, documents): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|file| has_extension(file, &[proto::EXTENSION]));
        for file in &protos {
            loader.proto_file(file);
            let below = file.strip_prefix(if file == path { file.parent().unwrap_or(file) } else { path });
            proto_paths
                .insert(file.to_string_lossy().trim_start_matches("./").to_owned(), below.unwrap_or(file).into());
        }
        let found = loader.files(&documents, argument.binding.as_ref());
        let (is_found, is_broken) = (found == Found::Schemas || !protos.is_empty(), found == Found::Errors);
        let is_folder_or_gone = files.first() != Some(path) || !path.exists();
        let may_be_empty = self.allows_empty && is_folder_or_gone;
        if !(is_found || is_broken || may_be_empty) {
            return Err(Diagnostic::error(format!("{} holds no CRD, JSON Schema or .proto file", path.display())));
        }
        Ok(is_found)
    }
}
