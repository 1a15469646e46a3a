//! Reports each document as it is judged, and counts them.

use std::collections::BTreeSet;

use keelgen_drift::report::annotations::{self, Rule};
use keelgen_support::catalog::{Found, Outcome, Status};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Severity};

use crate::progress;
use crate::terminal::{self, Exit, Stop};

const KINDS_NAMED: usize = 8;
const RULE: Rule = Rule { id: "admission", description: "The API server would object to this." };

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

/// What is to be said about some documents. The thread that judges them writes it.
#[derive(Default)]
pub(super) struct Batch {
    results: String,
    messages: String,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    valid: usize,
    invalid: usize,
    skipped: usize,
    /// The first few in the alphabet.
    skipped_kinds: BTreeSet<String>,
    is_incomplete: bool,
    has_update: bool,
    /// What a SARIF log has after its results, as it has no place in a file.
    unplaced: Vec<Diagnostic>,
}

impl Batch {
    pub fn note(&mut self, found: Found, format: Format, with_objects: bool) {
        match found {
            Found::Outcome(outcome) => self.outcome(&outcome, format, with_objects),
            Found::Unreadable(unreadable) => {
                self.tally.invalid += 1;
                match format {
                    Format::Json => self.results.extend([&unreadable.to_json_line(), "\n"]),
                    _ => self.report(&[unreadable.error], format),
                }
            }
            Found::Missing(error) => self.not_checked(error, format),
        }
    }

    fn outcome(&mut self, outcome: &Outcome, format: Format, with_objects: bool) {
        self.tally.has_update |= outcome.is_update;
        match outcome.status() {
            Status::Valid => self.tally.valid += 1,
            Status::Invalid => self.tally.invalid += 1,
            Status::Skipped => {
                self.tally.skipped += 1;
                self.tally.skipped_kinds.insert(outcome.kind.clone());
            }
        }
        if format == Format::Json {
            return self.results.extend([&outcome.to_json_line(with_objects), "\n"]);
        }
        self.report(&outcome.diagnostics(), format);
        let object = outcome.verdict.as_ref().and_then(|verdict| verdict.value.as_ref());
        match object.filter(|_| with_objects && format == Format::Text).map(serde_saphyr::to_string) {
            Some(Ok(yaml)) => self.results.extend(["---\n", &yaml]),
            Some(Err(error)) => self.not_checked(Diagnostic::error(format!("can't write YAML: {error}")), format),
            None => {}
        }
    }

    /// The other files are still judged.
    fn not_checked(&mut self, error: Diagnostic, format: Format) {
        self.tally.is_incomplete = true;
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
                    None => self.tally.unplaced.push(diagnostic.clone()),
                },
            }
        }
    }
}

/// Prints batches, and then the summary.
pub(super) struct Printer {
    format: Format,
    /// What only goes between results, and not before the first.
    separator: &'static str,
    tally: Tally,
}

impl Printer {
    pub fn start(format: Format) -> Result<Self, Stop> {
        let (head, separator) =
            if format == Format::Sarif { (annotations::sarif_head(&[RULE]), ",") } else { Default::default() };
        terminal::print(head).map(|()| Self { format, separator, tally: Tally::default() })
    }

    pub fn print(&mut self, batch: Batch) -> Result<(), Stop> {
        let (Batch { results, messages, tally }, all) = (batch, &mut self.tally);
        (all.valid, all.invalid, all.skipped) =
            (all.valid + tally.valid, all.invalid + tally.invalid, all.skipped + tally.skipped);
        all.is_incomplete |= tally.is_incomplete;
        all.has_update |= tally.has_update;
        all.unplaced.extend(tally.unplaced);
        all.skipped_kinds.extend(tally.skipped_kinds);
        while all.skipped_kinds.len() > KINDS_NAMED + 1 {
            all.skipped_kinds.pop_last();
        }
        progress::doing(format!("validating: {} documents so far", all.valid + all.invalid + all.skipped));
        terminal::tell(&messages);
        let separator = if results.is_empty() { "" } else { std::mem::take(&mut self.separator) };
        terminal::print(results.strip_prefix(separator).unwrap_or(&results))
    }

    pub fn has_seen_update(&self) -> bool {
        self.tally.has_update
    }

    pub fn finish(self) -> Result<Exit, Stop> {
        let Tally { valid, invalid, skipped, skipped_kinds, is_incomplete, unplaced, .. } = self.tally;
        if self.format == Format::Sarif {
            terminal::print(annotations::sarif_tail(!is_incomplete && valid + invalid > 0, &unplaced))?;
            terminal::show(&unplaced);
        }
        let name =
            |kind: &String| if kind.is_empty() { "what has no `kind`".to_owned() } else { terminal::one_line(kind) };
        let mut kinds: Vec<_> = skipped_kinds.iter().take(KINDS_NAMED).map(name).collect();
        kinds.extend((skipped_kinds.len() > KINDS_NAMED).then(|| "others".to_owned()));
        let why = if kinds.is_empty() { String::new() } else { format!(" (no schema for {})", kinds.join(", ")) };
        terminal::say(format!("{valid} valid, {invalid} invalid, {skipped} skipped{why}"));
        let nothing_checked = |help: &str| Err(Diagnostic::error("nothing was checked").help(help).into());
        match (is_incomplete, valid, invalid, skipped) {
            (true, ..) => Ok(Exit::NotChecked),
            (_, 0, 0, 0) => nothing_checked(&format!(
                "there is no document; in a folder, the files that end in .{} are read",
                DOCUMENT_EXTENSIONS.join(", .")
            )),
            (_, 0, 0, _) => nothing_checked("give the documents' CRDs with --schema"),
            (_, _, 0, _) => Ok(Exit::Fine),
            _ => Ok(Exit::Invalid),
        }
    }
}
