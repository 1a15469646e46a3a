//! Compiles .proto files with protox, so that protoc is not needed.

mod editions;
mod errors;
mod imports;
mod limits;
mod notes;
mod tokens;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use keelgen_support::document::{Diagnostic, Source};
use prost_reflect::DescriptorPool;
use prost_reflect::prost_types::FileDescriptorProto;
use protox::file::{File, FileResolver, GoogleFileResolver};

use self::errors::{MAX_ERRORS, diagnose};
pub use self::imports::syntax_errors;
use self::limits::MAX_IMPORT_DEPTH;
use super::tables::Index;
use super::{Editions, Protos, validation};
use crate::ReadFile;

/// Compiles the files at `paths`. Adds the errors or the warnings to `diagnostics`.
pub(crate) fn compile(
    paths: &[PathBuf],
    include: &[PathBuf],
    read: &ReadFile<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Protos> {
    let protos = protos(paths, include, read).map_err(|errors| diagnostics.extend(errors)).ok()?;
    diagnostics.extend(notes::of(&protos));
    Some(protos)
}

fn protos(paths: &[PathBuf], include: &[PathBuf], read: &ReadFile<'_>) -> Result<Protos, Vec<Diagnostic>> {
    let (tree, mut editions) = (imports::gather(paths, include, read)?, Editions::default());
    let mut pool = link(&tree, &mut editions, None)?;
    if editions.has_delimited {
        pool = link(&tree, &mut editions, Some(&pool))?;
    }
    let (imports::Tree { sources, named }, index) = (tree, Index::of(&pool, &editions));
    let (with_rules, places, validation) = (BTreeMap::new(), OnceLock::new(), Default::default());
    let mut protos = Protos { pool, editions, with_rules, validation, index, sources, named, places };
    protos.validation = validation::read(&protos).map_err(|error| vec![error])?;
    Ok(protos)
}

fn link(
    imports::Tree { sources, named }: &imports::Tree,
    editions: &mut Editions,
    resolved: Option<&DescriptorPool>,
) -> Result<DescriptorPool, Vec<Diagnostic>> {
    let mut gathered = Gathered { sources: sources.clone(), translated: BTreeMap::new(), open: RefCell::default() };
    for (name, source) in sources {
        gathered.translated.extend(editions.read(name, source, resolved)?.map(|file| (name.clone(), file)));
    }
    let mut compiler = protox::Compiler::with_file_resolver(gathered);
    let errors = named.iter().filter_map(|name| compiler.open_file(name).err()).take(MAX_ERRORS);
    let located = |error: protox::Error| diagnose(&error, error.file().and_then(|name| sources.get(name)), &|at| at);
    let errors: Vec<_> = errors.flat_map(located).collect();
    if errors.is_empty() { Ok(compiler.descriptor_pool()) } else { Err(errors) }
}

struct Gathered {
    sources: BTreeMap<String, Arc<Source>>,
    /// The descriptors of the edition files.
    translated: BTreeMap<String, FileDescriptorProto>,
    /// The imports of each file in the current import chain. The compiler is recursive, so the depth has to be limited.
    open: RefCell<Vec<Vec<String>>>,
}

impl FileResolver for Gathered {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        let Some(source) = self.sources.get(name) else {
            return editions::language_features(name).map_or_else(|| GoogleFileResolver::new().open_file(name), Ok);
        };
        let mut open = self.open.borrow_mut();
        while open.pop_if(|imports| imports.iter().all(|import| import != name)).is_some() {}
        if open.len() > MAX_IMPORT_DEPTH {
            open.clear();
            return Err(protox::Error::new(format!(
                "imports are nested more than {MAX_IMPORT_DEPTH} files deep, at {name}"
            )));
        }
        let file = match self.translated.get(name) {
            Some(file) => File::from_file_descriptor_proto(file.clone()),
            None => File::from_source(name, source.text())?,
        };
        open.push(file.file_descriptor_proto().dependency.clone());
        Ok(file)
    }
}
