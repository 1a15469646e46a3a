//! Writes or checks several crates, as `keelgen generate` and `cargo xtask codegen` do.

use keelgen_support::document::Diagnostic;

use crate::config::Crate;
use crate::failure::Failure;
use crate::generate::generate;

/// What to do with the files.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Mode<'a> {
    /// Write those that have changed.
    Write,
    /// Write nothing, and report those that are stale, missing or orphaned.
    Check {
        /// The command to suggest for regenerating them.
        command: &'a str,
    },
}

/// The result of [`run`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// Warnings and, in check mode, an error for each file that is out of date.
    pub diagnostics: Vec<Diagnostic>,
    /// A line for each crate.
    pub summaries: Vec<String>,
}

impl Run {
    /// Whether a check has failed.
    pub fn is_stale(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Generates every crate, and then writes or checks them. If any crate fails to generate, nothing is written.
pub fn run(crates: &[Crate], mode: Mode<'_>) -> Result<Run, Failure> {
    let (mut outputs, mut failures) = (Vec::new(), Vec::new());
    for config in crates {
        let checked = generate(config).and_then(|it| Ok((matches!(mode, Mode::Write) && it.needs_writing()?, it)));
        match checked {
            Ok(output) => outputs.push(output),
            Err(failure) => failures.extend(failure.diagnostics),
        }
    }
    if !failures.is_empty() {
        return Err(failures.into());
    }
    let mut run = Run::default();
    for (needs_writing, output) in outputs {
        run.diagnostics.extend_from_slice(output.warnings());
        let summary = match mode {
            Mode::Write => output.write_if(needs_writing)?.to_string(),
            Mode::Check { command } => {
                let findings = output.check(command)?;
                let summary = if findings.is_empty() { "up to date" } else { "out of date" };
                run.diagnostics.extend(findings);
                summary.to_owned()
            }
        };
        run.summaries.push(format!("{}: {summary}", output.folder().display()));
    }
    Ok(run)
}
