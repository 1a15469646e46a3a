//! Picks the schema for each document of a batch, and judges it.

use std::collections::HashMap;

use serde_json::Value;

use super::{Judge, Judges, Outcome};
use crate::admission::{Options, Verdict};
use crate::document::Document;
use crate::kind::{KindInfo, split_api_version};
use crate::path::Path;
use crate::report::{Problem, Reason, Report};
use crate::suggest::closest;

/// The schemas that documents can be judged by, and the stored objects that they may update.
#[derive(Default)]
pub struct Catalog<'a> {
    judges: Judges<'a>,
    stored: HashMap<Identity, Value>,
}

/// Group, kind, namespace and name.
type Identity = [String; 4];

impl<'a> Catalog<'a> {
    /// Adds schemas. Of two for one kind the first is used, and one that names no kind takes every other document.
    pub fn add(&mut self, judges: Judges<'a>) {
        self.judges.extend(judges);
    }

    /// Remembers a stored object, so that a document of the same identity is judged as its update.
    pub fn store(&mut self, old: Document) {
        self.stored.insert(identity(&old), old.value);
    }

    /// Judges one document.
    pub fn judge(&self, mut document: Document, options: &Options<'_>) -> Outcome {
        let old = if self.stored.is_empty() { None } else { self.stored.get(&identity(&document)) };
        let options = Options { old: old.or(options.old), ..*options };
        let mut outcome = Outcome::skipped(&document);
        let verdict = match self.find(&document) {
            Some(judge) => {
                if let Some(message) = judge.takes_as(&document.value).filter(|name| !name.is_empty()) {
                    outcome.kind = message;
                }
                let mut verdict = judge.admit(document.value.take(), &options);
                self.name_other_versions(judge, &mut verdict.report);
                Some(verdict)
            }
            None => {
                self.near_miss(&document).map(|it| Verdict::new(None, Report { errors: vec![it], ..Report::default() }))
            }
        };
        outcome.verdict = verdict;
        outcome
    }

    fn kinds(&self) -> impl Iterator<Item = (KindInfo<'_>, &(dyn Judge + 'a))> {
        self.judges.iter().filter_map(|judge| Some((judge.kind()?, &**judge)))
    }

    fn find(&self, document: &Document) -> Option<&(dyn Judge + 'a)> {
        let (api_version, name) = (document.api_version(), document.kind());
        let takes = |kind: KindInfo<'_>| kind.kind == name && kind.api_version == api_version;
        let mut judges = self.judges.iter().map(|judge| &**judge);
        judges.find(|judge| judge.kind().map_or_else(|| judge.takes_as(&document.value).is_some(), takes))
    }

    /// Why a document with no schema is still wrong, if it was meant to be of a known kind.
    pub fn near_miss(&self, document: &Document) -> Option<Problem> {
        let (api_version, name) = (document.api_version(), document.kind());
        let group = split_api_version(api_version).0;
        let problem = |field, message| Some(Problem::new(Path::default().field(field), Reason::NotSupported, message));
        let namesakes = || self.kinds().map(|(kind, _)| kind).filter(|kind| kind.kind == name);
        let is_meant = |kind: &KindInfo<'_>| {
            // Another project may have a kind of the same name, but hardly in a group one slip away.
            strsim::osa_distance(kind.group(), group) <= 2 || api_version.is_empty() || api_version == kind.group()
        };
        // Or it is filed under the wrong group of its own project.
        let parent = |group: &str| group.split_once('.').map(|(_, parent)| parent.to_owned());
        let is_own = |kind: &KindInfo<'_>| {
            parent(kind.group()) == parent(group) && self.kinds().any(|(it, _)| it.group() == group)
        };
        let mut versions: Vec<_> =
            namesakes().filter(|it| is_meant(it) || is_own(it)).map(|it| it.api_version).collect();
        versions.sort_unstable();
        versions.dedup();
        if !versions.is_empty() {
            let given =
                if api_version.is_empty() { "is missing".to_owned() } else { format!("`{api_version}` is not known") };
            return problem("apiVersion", format!("{given} for {name}, which has {}", versions.join(", ")));
        }
        let siblings = || self.kinds().filter(|(kind, _)| kind.group() == group).map(|(kind, _)| kind.kind);
        if name.is_empty() && siblings().next().is_some() {
            return problem("kind", "is missing".to_owned());
        }
        // Other kinds of a group can be two letters apart, but then at the start: TCPRoute and TLSRoute.
        let is_slip = |meant: &&str| {
            let (meant, name) = (meant.to_lowercase(), name.to_lowercase());
            strsim::osa_distance(&meant, &name) <= if meant.get(..3) == name.get(..3) { 2 } else { 1 }
        };
        let meant = closest(name, siblings()).filter(is_slip)?;
        problem("kind", format!("`{name}` is not known in {group}; did you mean `{meant}`?"))
    }

    /// Says of each unknown field which other versions of the kind have it.
    fn name_other_versions(&self, judge: &dyn Judge, report: &mut Report) {
        let Some(own) = judge.kind() else { return };
        let problems = report.errors.iter_mut().chain(&mut report.warnings);
        for problem in problems.filter(|problem| problem.reason == Reason::UnknownField) {
            let is_sibling = |kind: &KindInfo<'_>| {
                kind.kind == own.kind && kind.group() == own.group() && kind.version() != own.version()
            };
            let having = self.kinds().filter(|(kind, judge)| is_sibling(kind) && judge.declares(&problem.path));
            let versions: std::collections::BTreeSet<_> = having.map(|(kind, _)| kind.version()).collect();
            if !versions.is_empty() {
                let versions = versions.into_iter().collect::<Vec<_>>().join(" and ");
                problem.message = format!("unknown field in {}; it is a field of {versions}", own.version());
            }
        }
    }
}

fn identity(document: &Document) -> Identity {
    let namespace = document.value["metadata"]["namespace"].as_str().filter(|it| !it.is_empty()).unwrap_or("default");
    [split_api_version(document.api_version()).0, document.kind(), namespace, document.name()].map(str::to_owned)
}
