//! The `validate` binary of a generated crate.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{Catalog, Judges, Status};
use crate::admission::Options;
use crate::document::{DOCUMENT_EXTENSIONS, Diagnostic, Document, Source, find_files};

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
        for_each_document(old.into(), |old| catalog.store(old))?;
    }
    if files.is_empty() {
        return Err(Diagnostic::error(USAGE));
    }

    let (mut out, mut any_judged, mut any_invalid) = (std::io::BufWriter::new(std::io::stdout()), false, false);
    for path in files {
        for_each_document(path, |document| {
            let outcome = catalog.judge(document, &Options::default());
            any_judged |= outcome.status() != Status::Skipped;
            any_invalid |= outcome.status() == Status::Invalid;
            // A closed pipe changes no verdict.
            _ = writeln!(out, "{}", outcome.to_json_line(true));
        })?;
    }
    match any_judged {
        true => Ok(ExitCode::from(u8::from(any_invalid))),
        false => Err(Diagnostic::error("nothing was checked: no document is of a kind that this crate has")),
    }
}

fn for_each_document(path: PathBuf, mut visit: impl FnMut(Document)) -> Result<(), Diagnostic> {
    for file in find_files(&path, DOCUMENT_EXTENSIONS)? {
        Source::read(&file)?.documents().try_for_each(|document| document.map(&mut visit))?;
    }
    Ok(())
}
