//! The `validate` binary of a generated crate.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{Catalog, Found, Status, Validators};
use crate::admission::Options;
use crate::document::{DOCUMENT_EXTENSIONS, Diagnostic, Source, find_files};

const USAGE: &str = "usage: validate FILE... [--old FILE]";

/// Takes `FILE... [--old FILE]`, and prints what `keelgen validate --format json --print` would.
pub fn main(validators: Validators<'_>) -> ExitCode {
    run(validators).unwrap_or_else(|error| {
        _ = writeln!(std::io::stderr(), "{error}");
        ExitCode::from(2)
    })
}

fn run(validators: Validators<'_>) -> Result<ExitCode, Diagnostic> {
    let mut catalog = Catalog::default();
    catalog.add(validators);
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
        for file in find_files(old.as_ref(), DOCUMENT_EXTENSIONS)? {
            if let Some(error) = catalog.store_all(&Source::read(&file)?).into_iter().next() {
                return Err(error);
            }
        }
    }
    if files.is_empty() {
        return Err(Diagnostic::error(USAGE));
    }

    let (mut any_checked, mut any_invalid) = (false, false);
    let note = |batch: &mut Vec<_>, found| {
        batch.push(match found {
            Found::Outcome(outcome) => Ok((outcome.status(), outcome.to_json_line(true))),
            Found::Unreadable(unreadable) => Ok((Status::Invalid, unreadable.to_json_line())),
            Found::ReadError(error) => Err(error),
        });
    };
    let mut out = std::io::BufWriter::new(std::io::stdout());
    catalog.validate_files(&files, None, &Options::default(), note, |batch| {
        for validated in batch {
            let (status, line) = validated?;
            any_checked |= status != Status::Skipped;
            any_invalid |= status == Status::Invalid;
            // A closed pipe must not change the exit code.
            _ = writeln!(out, "{line}");
        }
        Ok::<_, Diagnostic>(())
    })?;
    match any_checked {
        true => Ok(ExitCode::from(u8::from(any_invalid))),
        false => Err(Diagnostic::error("nothing was checked: no document has a kind that this crate defines")),
    }
}
