//! Runs protox, and puts its errors at their lines.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};
use protox::file::{File, FileResolver, GoogleFileResolver};

use super::tables::Index;
use super::{Protos, imports, notes};
use crate::ReadFile;

/// Compiles the files at `paths`, unless `diagnostics` gets an error.
pub(crate) fn compile(
    paths: &[PathBuf],
    include: &[PathBuf],
    read: &ReadFile<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Protos> {
    let imports::Tree { sources, named } =
        imports::gather(paths, include, read).map_err(|errors| diagnostics.extend(errors)).ok()?;
    let mut compiler = protox::Compiler::with_file_resolver(Gathered(sources.clone()));
    let errors: Vec<_> = named.iter().filter_map(|name| compiler.open_file(name).err()).collect();
    for error in &errors {
        diagnostics.extend(diagnose(error, error.file().and_then(|name| sources.get(name))));
    }
    let pool = errors.is_empty().then(|| compiler.descriptor_pool())?;
    let protos = Protos { index: Index::of(&pool), ruled: BTreeMap::new(), pool, sources, named };
    diagnostics.extend(notes::of(&protos));
    Some(protos)
}

struct Gathered(BTreeMap<String, Arc<Source>>);

impl FileResolver for Gathered {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        match self.0.get(name) {
            Some(source) => File::from_source(name, source.text()),
            None => GoogleFileResolver::new().open_file(name),
        }
    }
}

/// The problems that an error stands for, all of which are in `source`.
pub(super) fn diagnose(error: &protox::Error, source: Option<&Arc<Source>>) -> Vec<Diagnostic> {
    if let Some(refusal) = source.filter(|_| error.is_parse()).and_then(refuse_edition) {
        return vec![refusal];
    }
    let first: &dyn miette::Diagnostic = error;
    let convert = |problem: &dyn miette::Diagnostic| {
        let mut diagnostic = Diagnostic::error(problem.to_string());
        // Of two labels, the first is on the definition that the second clashes with.
        let bytes = problem.labels().and_then(Iterator::last).map(|it| it.offset()..it.offset() + it.len());
        diagnostic.location = source.map(|source| source.locate(bytes.unwrap_or_default()));
        diagnostic.help = match error.is_file_not_found() {
            true => Some("name the folder that the import starts from with -I, or `include` in keelgen.toml".into()),
            false => problem.help().map(|help| help.to_string()),
        };
        diagnostic
    };
    [first].into_iter().chain(first.related().into_iter().flatten()).map(convert).collect()
}

fn refuse_edition(source: &Arc<Source>) -> Option<Diagnostic> {
    source.text().lines().enumerate().find_map(|(index, line)| {
        let edition = line.trim_start().strip_prefix("edition")?.trim_start().strip_prefix('=')?;
        let edition = edition.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next()?;
        let error = Diagnostic::error(format!("protobuf editions are not supported, and this is edition {edition}"));
        Some(error.at(source.locate_line(index + 1, 1)).help("write the file in `syntax = \"proto3\"` or \"proto2\""))
    })
}
