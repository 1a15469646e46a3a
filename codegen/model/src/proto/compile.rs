//! Runs protox, and converts its errors to diagnostics with positions.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use keelgen_support::document::{Diagnostic, Source};
use protox::file::{File, FileResolver, GoogleFileResolver};

use super::limits::{MAX_IMPORT_DEPTH, MAX_NESTED_MESSAGES};
use super::tables::Index;
use super::{Protos, imports, notes};
use crate::ReadFile;

/// The maximum number of files whose errors are shown, and of errors shown for each file.
const MAX_ERRORS: usize = 100;

/// Compiles the files at `paths`. On failure, adds errors to `diagnostics` and returns `None`.
pub(crate) fn compile(
    paths: &[PathBuf],
    include: &[PathBuf],
    read: &ReadFile<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Protos> {
    let imports::Tree { sources, named } = match imports::gather(paths, include, read) {
        Ok(tree) => tree,
        Err(errors) => {
            diagnostics.extend(errors);
            return None;
        }
    };
    let mut compiler =
        protox::Compiler::with_file_resolver(Gathered { sources: sources.clone(), open: RefCell::default() });
    let errors: Vec<_> = named.iter().filter_map(|name| compiler.open_file(name).err()).take(MAX_ERRORS).collect();
    for error in &errors {
        diagnostics.extend(diagnose(error, error.file().and_then(|name| sources.get(name))));
    }
    let pool = errors.is_empty().then(|| compiler.descriptor_pool())?;
    let protos =
        Protos { index: Index::of(&pool), with_rules: BTreeMap::new(), places: OnceLock::new(), pool, sources, named };
    diagnostics.extend(notes::of(&protos));
    Some(protos)
}

struct Gathered {
    sources: BTreeMap<String, Arc<Source>>,
    /// The imports of each file in the current import chain. The compiler is recursive, so the depth has to be limited.
    open: RefCell<Vec<Vec<String>>>,
}

impl FileResolver for Gathered {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        let Some(source) = self.sources.get(name) else { return GoogleFileResolver::new().open_file(name) };
        let mut open = self.open.borrow_mut();
        while open.pop_if(|imports| imports.iter().all(|import| import != name)).is_some() {}
        if open.len() > MAX_IMPORT_DEPTH {
            open.clear();
            return Err(protox::Error::new(format!(
                "imports are nested more than {MAX_IMPORT_DEPTH} files deep, at {name}"
            )));
        }
        let file = File::from_source(name, source.text())?;
        open.push(file.file_descriptor_proto().dependency.clone());
        Ok(file)
    }
}

/// Converts a protox error, which may contain several problems in `source`, to diagnostics.
pub(super) fn diagnose(error: &protox::Error, source: Option<&Arc<Source>>) -> Vec<Diagnostic> {
    let edition = source.filter(|_| error.is_parse()).and_then(refuse_edition);
    if let Some(refusal) = edition.or_else(|| refuse_no_break_space(error, source?)) {
        return vec![refusal];
    }
    let first: &dyn miette::Diagnostic = error;
    let convert = |problem: &dyn miette::Diagnostic| {
        let mut diagnostic = Diagnostic::error(problem.to_string());
        if diagnostic.message.ends_with("recursion limit for nested messages") {
            diagnostic.message += &format!(": at most {MAX_NESTED_MESSAGES} may be inside one another");
        }
        // With two labels, the first marks the earlier definition and the second marks the conflict.
        let bytes = problem.labels().and_then(Iterator::last).map(|it| it.offset()..it.offset() + it.len());
        diagnostic.location = source.map(|source| source.locate(bytes.unwrap_or_default()));
        diagnostic.help = match error.is_file_not_found() {
            true => Some("pass the folder that the import is relative to with -I, or `include` in keelgen.toml".into()),
            false => problem.help().map(|help| help.to_string()),
        };
        diagnostic
    };
    let mut problems = [first].into_iter().chain(first.related().into_iter().flatten());
    let mut shown: Vec<_> = problems.by_ref().take(MAX_ERRORS).map(convert).collect();
    if let (more @ 1.., Some(source)) = (problems.count(), source) {
        shown.push(Diagnostic::error(format!("{} has {more} more errors", source.name())));
    }
    shown
}

/// Text copied from a web page often contains no-break spaces, which protox only reports as invalid tokens.
fn refuse_no_break_space(error: &protox::Error, source: &Arc<Source>) -> Option<Diagnostic> {
    let at = miette::Diagnostic::labels(error)?.last()?.offset();
    source.text().get(at..)?.starts_with('\u{a0}').then(|| {
        let error = Diagnostic::error("this is a no-break space").at(source.locate(at..at));
        error.help("replace each one in the file with a plain space")
    })
}

fn refuse_edition(source: &Arc<Source>) -> Option<Diagnostic> {
    source.text().lines().enumerate().find_map(|(index, line)| {
        let edition = line.trim_start().strip_prefix("edition")?.trim_start().strip_prefix('=')?;
        let edition = edition.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next()?;
        let error = Diagnostic::error(format!("protobuf editions are not supported, and this is edition {edition}"));
        Some(error.at(source.locate_line(index + 1, 1)).help("write the file in `syntax = \"proto3\"` or \"proto2\""))
    })
}
