//! Holds back the results from the first Cluster or ClusterClass on, until all the classes and templates are known.

use keelgen_runtime::{Topologies, is_part_of_topology};
use keelgen_support::catalog::{Catalog, Found, Outcome};
use keelgen_support::document::{Diagnostic, Document, Origin, Severity};
use keelgen_support::{UnknownFields, Verdict};

use super::printer::{Batch, Printer, Style};
use crate::terminal::{self, Stop};

/// How many templates are kept for the classes. Each keeps the text around it in memory.
const MAX_TEMPLATES: usize = 5_000;

/// The results for a part of the input.
#[derive(Default)]
pub(super) struct Results {
    /// Each Cluster or ClusterClass, with the output that comes before it.
    waiting: Vec<(Batch, Outcome)>,
    /// The output after the last of those.
    rest: Batch,
    classes: Vec<Origin>,
    templates: Vec<Origin>,
}

impl Results {
    pub fn note(&mut self, found: Found, style: Style, checks_topologies: bool) {
        let is_part = |it: &Outcome| checks_topologies && is_part_of_topology(&it.api_version, &it.kind);
        match found {
            Found::Outcome(outcome) if is_part(&outcome) => {
                let has_topology = |cluster: Document| !cluster.value["spec"]["topology"].is_null();
                let needs_others = match outcome.kind.as_str() {
                    "Cluster" => outcome.origin.read_again().is_ok_and(has_topology),
                    "ClusterClass" => {
                        self.classes.push(outcome.origin.clone());
                        true
                    }
                    _ => {
                        self.templates.push(outcome.origin.clone());
                        false
                    }
                };
                match needs_others && outcome.verdict.is_none() {
                    true => self.waiting.push((std::mem::take(&mut self.rest), outcome)),
                    false => self.rest.note(Found::Outcome(outcome), style),
                }
            }
            found => self.rest.note(found, style),
        }
    }
}

/// The results that have not been printed yet.
#[derive(Default)]
pub(super) struct Queue {
    waiting: Vec<(Batch, Option<Outcome>)>,
    classes: Vec<Origin>,
    templates: Vec<Origin>,
}

impl Queue {
    pub fn push(&mut self, results: Results, printer: &mut Printer) -> Result<(), Stop> {
        self.classes.extend(results.classes);
        self.templates.extend(results.templates.into_iter().take(MAX_TEMPLATES - self.templates.len()));
        self.waiting.extend(results.waiting.into_iter().map(|(before, outcome)| (before, Some(outcome))));
        if self.waiting.is_empty() {
            return printer.print(results.rest);
        }
        self.waiting.push((results.rest, None));
        Ok(())
    }

    /// Validates the Clusters and ClusterClasses, and prints everything in the order of the input.
    pub fn finish(
        self,
        catalog: &Catalog<'_>,
        (unknown_fields, variables_are_filled): (UnknownFields, bool),
        style: Style,
        printer: &mut Printer,
    ) -> Result<(), Stop> {
        let has_class = self.waiting.iter().flat_map(|(_, it)| it).any(|outcome| outcome.kind == "ClusterClass");
        let parts: Vec<_> =
            self.classes.iter().chain(&self.templates).filter(|_| has_class).flat_map(Origin::read_again).collect();
        let topologies = has_class.then(|| Topologies::new(&parts, unknown_fields, variables_are_filled));
        let mut has_skipped = false;
        for (mut batch, outcome) in self.waiting {
            if let Some(mut outcome) = outcome {
                let checked = topologies.as_ref().and_then(|topologies| {
                    let document = outcome.origin.read_again().ok()?;
                    topologies.check(&document, catalog.stored(&document))
                });
                has_skipped |= checked.is_none();
                let (report, diagnostics) = checked.map(|it| (it.report, it.diagnostics)).unzip();
                outcome.verdict = report.map(|report| Verdict::new(None, report));
                batch.outcome(&outcome, || diagnostics.unwrap_or_default(), style);
            }
            printer.print(batch)?;
        }
        if has_skipped {
            let message =
                "a topology is checked only if its ClusterClass is in the input, and no `${NAME}` is left in either";
            terminal::show(&[Diagnostic::new(Severity::Note, message)]);
        }
        Ok(())
    }
}
