//! Reports each document as it is judged, and counts them.

use std::collections::BTreeSet;

use keelgen_drift::report::annotations::{self, Rule};
use keelgen_support::catalog::{Outcome, Status, Unreadable};
use keelgen_support::document::Diagnostic;

use crate::terminal::{self, Exit, Stop};

/// Results are written in pieces of about this size.
const BUFFER_BYTES: usize = 32 << 10;
const KINDS_NAMED: usize = 8;

/// The values of `--format`.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// Each problem with its line, on standard error
    #[default]
    Text,
    /// A line of JSON for each document
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log
    Sarif,
}

#[derive(Default)]
pub(super) struct Printer {
    format: Format,
    with_objects: bool,
    buffer: String,
    /// What the SARIF log will hold.
    findings: Vec<Diagnostic>,
    valid: usize,
    invalid: usize,
    skipped: usize,
    skipped_kinds: BTreeSet<String>,
    is_incomplete: bool,
}

impl Printer {
    pub fn new(format: Format, with_objects: bool) -> Self {
        Self { format, with_objects, ..Self::default() }
    }

    pub fn outcome(&mut self, outcome: &Outcome) -> Result<(), Stop> {
        match outcome.status() {
            Status::Valid => self.valid += 1,
            Status::Invalid => self.invalid += 1,
            Status::Skipped => {
                self.skipped += 1;
                self.skipped_kinds.extend(Some(outcome.kind.clone()).filter(|kind| !kind.is_empty()));
            }
        }
        if self.format == Format::Json {
            return self.write(&(outcome.to_json_line(self.with_objects) + "\n"));
        }
        self.report(outcome.diagnostics())?;
        match outcome.verdict.as_ref().and_then(|verdict| verdict.value.as_ref()) {
            Some(object) if self.with_objects && self.format == Format::Text => {
                let yaml = serde_saphyr::to_string(object)
                    .map_err(|error| Stop::error(format!("can't write YAML: {error}")))?;
                self.write(&format!("---\n{yaml}"))
            }
            _ => Ok(()),
        }
    }

    pub fn unreadable(&mut self, unreadable: &Unreadable) -> Result<(), Stop> {
        self.invalid += 1;
        match self.format {
            Format::Json => self.write(&(unreadable.to_json_line() + "\n")),
            _ => self.report(vec![unreadable.error.clone()]),
        }
    }

    /// Reports a file that could not be had. The others are still judged.
    pub fn not_judged(&mut self, error: Diagnostic) -> Result<(), Stop> {
        self.is_incomplete = true;
        self.report(vec![error])
    }

    pub fn finish(mut self) -> Result<Exit, Stop> {
        if self.format == Format::Sarif {
            let rule = Rule { id: "admission", description: "The API server would object to this." };
            let results = self.findings.iter().filter(|it| it.severity != keelgen_support::document::Severity::Note);
            self.buffer = annotations::sarif(results.map(|diagnostic| (rule, diagnostic)));
        }
        terminal::print(&self.buffer)?;
        let mut kinds: Vec<_> =
            self.skipped_kinds.iter().take(KINDS_NAMED).map(|kind| kind.escape_debug().to_string()).collect();
        kinds.extend((self.skipped_kinds.len() > KINDS_NAMED).then(|| "others".to_owned()));
        let why = if kinds.is_empty() { String::new() } else { format!(" (no schema for {})", kinds.join(", ")) };
        terminal::say(format!("{} valid, {} invalid, {} skipped{why}", self.valid, self.invalid, self.skipped));
        match (self.is_incomplete, self.valid, self.invalid) {
            (true, ..) => Ok(Exit::NotJudged),
            (_, 0, 0) => {
                Err(Diagnostic::error("nothing was checked").help("give the documents' CRDs with --schema").into())
            }
            (_, _, 0) => Ok(Exit::Fine),
            _ => Ok(Exit::FoundWanting),
        }
    }

    fn report(&mut self, diagnostics: Vec<Diagnostic>) -> Result<(), Stop> {
        match self.format {
            Format::Text | Format::Json => terminal::show(&diagnostics),
            Format::Github => self.write(&diagnostics.iter().map(annotations::github).collect::<String>())?,
            Format::Sarif => self.findings.extend(diagnostics),
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result<(), Stop> {
        self.buffer.push_str(text);
        if self.buffer.len() < BUFFER_BYTES { Ok(()) } else { terminal::print(std::mem::take(&mut self.buffer)) }
    }
}
