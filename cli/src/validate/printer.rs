//! Prints the result for each document as it is validated, and counts the results.

use std::collections::BTreeSet;

use keelgen_drift::report::annotations::{self, Rule};
use keelgen_support::catalog::{Found, Outcome, Status};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Severity};

use crate::progress;
use crate::terminal::{self, Exit, Stop};

const KINDS_NAMED: usize = 8;
const RULE: Rule = Rule { id: "admission", description: "The API server would reject or warn about this." };

/// The values of `--format`.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// Each problem with its source line, on standard error
    #[default]
    Text,
    /// A line of JSON for each document
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log
    Sarif,
}

/// What is printed for each document.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub format: Format,
    pub with_objects: bool,
}

/// The output for a group of documents. It is formatted on the thread that validates them.
#[derive(Default)]
pub(super) struct Batch {
    results: String,
    messages: String,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    valid: usize,
    invalid: usize,
    skipped: usize,
    /// Only the first few kinds in alphabetical order are kept.
    skipped_kinds: BTreeSet<String>,
    is_incomplete: bool,
    has_update: bool,
    /// Diagnostics with no location. A SARIF log lists them after its results.
    without_location: Vec<Diagnostic>,
}

impl Batch {
    pub fn note(&mut self, found: Found, style: Style) {
        let format = style.format;
        match found {
            Found::Outcome(outcome) => self.outcome(&outcome, || outcome.diagnostics(), style),
            Found::Unreadable(unreadable) => {
                self.totals.invalid += 1;
                match format {
                    Format::Json => self.results.extend([&unreadable.to_json_line(), "\n"]),
                    _ => self.report(&[unreadable.error], format),
                }
            }
            Found::ReadError(error) => self.not_checked(error, format),
        }
    }

    pub fn outcome(&mut self, outcome: &Outcome, diagnostics: impl FnOnce() -> Vec<Diagnostic>, style: Style) {
        let Style { format, with_objects } = style;
        self.totals.has_update |= outcome.is_update;
        match outcome.status() {
            Status::Valid => self.totals.valid += 1,
            Status::Invalid => self.totals.invalid += 1,
            Status::Skipped => {
                self.totals.skipped += 1;
                self.totals.skipped_kinds.insert(outcome.kind.clone());
            }
        }
        if format == Format::Json {
            return self.results.extend([&outcome.to_json_line(with_objects), "\n"]);
        }
        self.report(&diagnostics(), format);
        let object = outcome.verdict.as_ref().and_then(|verdict| verdict.value.as_ref());
        match object.filter(|_| with_objects && format == Format::Text).map(terminal::yaml) {
            Some(Ok(yaml)) => self.results.extend(["---\n", &yaml]),
            Some(Err(error)) => self.not_checked(error, format),
            None => {}
        }
    }

    /// Reports an error that prevented a check. The other files are still validated.
    fn not_checked(&mut self, error: Diagnostic, format: Format) {
        self.totals.is_incomplete = true;
        self.report(&[error], format);
    }

    fn report(&mut self, diagnostics: &[Diagnostic], format: Format) {
        for diagnostic in diagnostics {
            match format {
                Format::Text | Format::Json => self.messages += &terminal::rendered(diagnostic),
                Format::Github => self.results += &annotations::github(diagnostic),
                Format::Sarif if diagnostic.severity == Severity::Note => {}
                Format::Sarif => match annotations::sarif_result(RULE, diagnostic) {
                    Some(result) => self.results.extend([",", &result]),
                    None => self.totals.without_location.push(diagnostic.clone()),
                },
            }
        }
    }
}

/// Prints batches, and then the summary.
pub(super) struct Printer {
    format: Format,
    /// The separator that starts each result, and that must be stripped from the first one.
    separator: &'static str,
    totals: Totals,
}

impl Printer {
    pub fn start(format: Format) -> Result<Self, Stop> {
        let (head, separator) =
            if format == Format::Sarif { (annotations::sarif_head(&[RULE]), ",") } else { Default::default() };
        terminal::print(head).map(|()| Self { format, separator, totals: Totals::default() })
    }

    pub fn print(&mut self, batch: Batch) -> Result<(), Stop> {
        let (Batch { results, messages, totals }, all) = (batch, &mut self.totals);
        (all.valid, all.invalid, all.skipped) =
            (all.valid + totals.valid, all.invalid + totals.invalid, all.skipped + totals.skipped);
        all.is_incomplete |= totals.is_incomplete;
        all.has_update |= totals.has_update;
        all.without_location.extend(totals.without_location);
        all.skipped_kinds.extend(totals.skipped_kinds);
        while all.skipped_kinds.len() > KINDS_NAMED + 1 {
            all.skipped_kinds.pop_last();
        }
        progress::doing(format!("validating: {} documents so far", all.valid + all.invalid + all.skipped));
        terminal::tell(&messages);
        let separator = if results.is_empty() { "" } else { std::mem::take(&mut self.separator) };
        terminal::print(results.strip_prefix(separator).unwrap_or(&results))
    }

    /// Reports the problems of schemas that were loaded during the run. After an error, the check is incomplete.
    pub fn report_on_schemas<'a>(&mut self, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Result<(), Stop> {
        let mut batch = Batch::default();
        for diagnostic in diagnostics {
            match diagnostic.is_error() {
                true => batch.not_checked(diagnostic.clone(), self.format),
                false => batch.messages += &terminal::rendered(diagnostic),
            }
        }
        self.print(batch)
    }

    pub fn has_seen_update(&self) -> bool {
        self.totals.has_update
    }

    pub fn finish(self) -> Result<Exit, Stop> {
        let Totals { valid, invalid, skipped, skipped_kinds, is_incomplete, without_location, .. } = self.totals;
        if self.format == Format::Sarif {
            terminal::print(annotations::sarif_tail(!is_incomplete && valid + invalid > 0, &without_location))?;
            terminal::show(&without_location);
        }
        let name = |kind: &String| match kind.as_str() {
            "" => "documents without a `kind`".to_owned(),
            "CustomResourceDefinition" => "kustomize patches of CRDs".to_owned(),
            kind => terminal::one_line(kind),
        };
        let mut kinds: Vec<_> = skipped_kinds.iter().take(KINDS_NAMED).map(name).collect();
        if skipped_kinds.len() > KINDS_NAMED {
            kinds.push("others".to_owned());
        }
        let why = if kinds.is_empty() { String::new() } else { format!(" (no schema for {})", kinds.join(", ")) };
        terminal::say(format!("{valid} valid, {invalid} invalid, {skipped} skipped{why}"));
        let nothing_checked = |help: &str| Err(Diagnostic::error("nothing was checked").help(help).into());
        match (is_incomplete, valid, invalid, skipped) {
            (true, ..) => Ok(Exit::NotChecked),
            (_, 0, 0, 0) => nothing_checked(&format!(
                "no documents were found; in a folder, only the files that end in .{} are read",
                DOCUMENT_EXTENSIONS.join(", .")
            )),
            (_, 0, 0, _) => nothing_checked("give the documents' CRDs with --schema"),
            (_, _, 0, _) => Ok(Exit::Fine),
            _ => Ok(Exit::Invalid),
        }
    }
}
