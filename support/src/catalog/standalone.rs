//! The `validate` binary of a generated crate.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::{Catalog, Judges, Status, Unreadable};
use crate::admission::Options;
use crate::document::{DOCUMENT_EXTENSIONS, Diagnostic, Source, find_files};

const USAGE: &str = "usage: validate FILE... [--old FILE]";

/// Takes `FILE... [--old FILE]`, and prints what `keelgen validate --format json --print` would.
pub fn main(judges: Judges<'_>) -> ExitCode {
    run(judges).unwrap_or_else(|error| {
        _ = writeln!(std::io::stderr(), "{error}");
        ExitCode::from(2)
    })
}

fn run(judges: Judges<'_>) -> Result<ExitCode, Diagnostic> {
    let mut catalog = Catalog::default();
    catalog.add(judges);
    let (mut arguments, mut files) = (std::env::args_os().skip(1), Vec::new());
    while let Some(argument) = arguments.next() {
        let old = match argument.to_str() {
            Some("--old") => arguments.next().ok_or_else(|| Diagnostic::error(USAGE))?,
            Some(flag) if flag.starts_with("--") => {
                flag.strip_prefix("--old=").ok_or_else(|| Diagnostic::error(USAGE))?.into()
            }
            _ => {
                files.push(PathBuf::from(argument));
                continue;
            }
        };
        for source in sources(old.as_ref())? {
            source.documents().try_for_each(|old| old.map(|old| catalog.store(old)))?;
        }
    }
    if files.is_empty() {
        return Err(Diagnostic::error(USAGE));
    }

    let (mut out, mut any_judged, mut any_invalid) = (std::io::BufWriter::new(std::io::stdout()), false, false);
    for path in files {
        for document in sources(&path)?.iter().flat_map(Unreadable::among) {
            let (status, line) = match document.map(|document| catalog.judge(document, &Options::default())) {
                Ok(outcome) => (outcome.status(), outcome.to_json_line(true)),
                Err(unreadable) => (Status::Invalid, unreadable.to_json_line()),
            };
            any_judged |= status != Status::Skipped;
            any_invalid |= status == Status::Invalid;
            // A closed pipe changes no verdict.
            _ = writeln!(out, "{line}");
        }
    }
    match any_judged {
        true => Ok(ExitCode::from(u8::from(any_invalid))),
        false => Err(Diagnostic::error("nothing was checked: no document is of a kind that this crate has")),
    }
}

fn sources(path: &Path) -> Result<Vec<Arc<Source>>, Diagnostic> {
    find_files(path, DOCUMENT_EXTENSIONS)?.iter().map(|file| Source::read(file)).collect()
}
