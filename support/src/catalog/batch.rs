//! Picks the schema for each document of a batch, and validates the document against it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::{Outcome, Validator, Validators};
use crate::admission::{Options, Verdict};
use crate::conversion::Conversions;
use crate::document::{Diagnostic, Document, IsPlain, Source};
use crate::kind::{KindInfo, split_api_version};
use crate::path::{Hop, Path};
use crate::report::{Problem, Reason, Report};
use crate::suggest::closest;

/// The schemas to validate documents against, and the stored objects that the documents may update.
#[derive(Default)]
pub struct Catalog<'a> {
    validators: Validators<'a>,
    /// Indexes into `validators`: by kind, by API group, and for the validators that have no kind.
    by_name: HashMap<String, Vec<usize>>,
    by_group: HashMap<String, Vec<usize>>,
    kindless: Vec<usize>,
    secret_names: OnceLock<Vec<String>>,
    stored: HashMap<Identity, Value>,
    pub(super) conversions: Vec<&'a Conversions<'a>>,
}

/// Group, kind, namespace and name.
type Identity = [String; 4];

impl<'a> Catalog<'a> {
    /// Adds schemas. If two are for the same kind, the first is used. A schema with no kind applies to all other
    /// documents.
    pub fn add(&mut self, validators: Validators<'a>) {
        for validator in validators {
            let position = self.validators.len();
            match validator.kind() {
                Some(kind) => {
                    self.by_name.entry(kind.kind.to_owned()).or_default().push(position);
                    self.by_group.entry(kind.group().to_owned()).or_default().push(position);
                }
                None => self.kindless.push(position),
            }
            self.validators.push(validator);
        }
        self.secret_names.take();
    }

    /// Adds conversions between the versions of kinds. Of two for one kind the first is used.
    pub fn add_conversions(&mut self, conversions: &'a Conversions<'a>) {
        self.conversions.push(conversions);
    }

    /// The documents of a file. The error for one that can't be parsed does not show a line that may hold a secret.
    pub fn documents(&self, source: &Arc<Source>) -> Vec<Result<Document, Diagnostic>> {
        let mut documents: Vec<_> = source.documents_for(self.plain_data().as_deref()).collect();
        for error in documents.iter_mut().filter_map(|document| document.as_mut().err()) {
            error.hide_if_line_has(self.secret_names());
        }
        documents
    }

    /// If a schema is for plain data, the test for whether a document goes to it.
    pub(super) fn plain_data(&self) -> Option<Box<IsPlain<'_>>> {
        let goes_there = |document: &Document| self.find(document).is_some_and(Validator::reads_plain_data);
        // A list of objects that have schemas of their own is still unpacked.
        let is_plain = move |it: &Document| goes_there(it) && it.clone_items().iter().all(goes_there);
        self.kindless.iter().any(|&at| self.validators[at].reads_plain_data()).then(|| Box::new(is_plain) as _)
    }

    /// Remembers a stored object, so that a document with the same identity is validated as an update of it.
    pub fn store(&mut self, old: Document) {
        self.stored.insert(identity(&old), old.value);
    }

    /// Stores the objects in a file and returns any errors. Two different copies of one object are an error.
    pub fn store_all(&mut self, source: &Arc<Source>) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for document in self.documents(source) {
            match document {
                Ok(old) if self.contradicts_stored(&old) => {
                    let message =
                        format!("the stored {} {} is given twice, and the copies differ", old.kind(), old.name());
                    let place = old.origin.locate(&Path::default().field("kind"));
                    errors.push(Diagnostic::error(message).at(place).help("leave one of them out"));
                }
                Ok(old) => self.store(old),
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    /// The stored object that `document` would replace.
    #[doc(hidden)]
    pub fn stored(&self, document: &Document) -> Option<&Value> {
        if self.stored.is_empty() { None } else { self.stored.get(&identity(document)) }
    }

    fn contradicts_stored(&self, old: &Document) -> bool {
        self.stored.get(&identity(old)).is_some_and(|known| *known != old.value) && self.find(old).is_some()
    }

    /// Validates one document.
    pub fn validate(&self, document: Document, options: &Options<'_>) -> Outcome {
        if self.find(&document).and_then(Validator::kind).is_some_and(|kind| !kind.served) {
            return Outcome { verdict: Some(rejection(self.not_served(&document))), ..Outcome::skipped(&document) };
        }
        self.validate_any_version(document, options)
    }

    /// The same, but a version that is not served counts too: an object can still be converted from it.
    pub(super) fn validate_any_version(&self, mut document: Document, options: &Options<'_>) -> Outcome {
        let options = Options { old: self.stored(&document).or(options.old), ..*options };
        let mut outcome = Outcome { is_update: options.old.is_some(), ..Outcome::skipped(&document) };
        outcome.verdict = match self.find(&document) {
            Some(validator) => {
                if let Some(message) = validator.matched_type(&document.value).filter(|name| !name.is_empty()) {
                    outcome.kind = message;
                }
                let mut verdict = validator.admit(document.value.take(), &options);
                self.name_other_versions(validator, &mut verdict.report);
                self.hide_misplaced_secrets(&mut verdict.report);
                if outcome.kind == "Secret" {
                    verdict.report.hide_values_of_secret();
                }
                Some(verdict)
            }
            None => self.likely_typo(&document).map(rejection),
        };
        outcome
    }

    fn not_served(&self, document: &Document) -> Problem {
        let (api_version, name) = (document.api_version(), document.kind());
        let versions = self.kinds(self.by_name.get(name)).map(|(kind, _)| kind);
        let served = versions.filter(|kind| kind.served && kind.group() == split_api_version(api_version).0);
        let served: BTreeSet<_> = served.map(|kind| kind.api_version).filter(|it| *it != api_version).collect();
        let mut message = format!("`{api_version}` is not served, as the CRD of {name} says `served: false` for it");
        if !served.is_empty() {
            message += &format!("; use {}", Vec::from_iter(served).join(" or "));
        }
        Problem::new(Path::default().field("apiVersion"), Reason::NotSupported, message)
    }

    fn kinds(&self, positions: Option<&Vec<usize>>) -> impl Iterator<Item = (KindInfo<'_>, &(dyn Validator + 'a))> {
        let validators = positions.into_iter().flatten().map(|&position| &*self.validators[position]);
        validators.filter_map(|validator| Some((validator.kind()?, validator)))
    }

    /// Returns `None` if [`Catalog::validate`] would skip the document. Otherwise it returns the name of the message
    /// that a document without a kind is read as, or an empty string.
    pub fn matched_type(&self, document: &Document) -> Option<String> {
        match self.find(document) {
            Some(validator) => validator.matched_type(&document.value),
            None => self.likely_typo(document).map(|_| String::new()),
        }
    }

    pub(super) fn find(&self, document: &Document) -> Option<&(dyn Validator + 'a)> {
        let is_own =
            |&at: &usize| self.validators[at].kind().is_some_and(|kind| kind.api_version == document.api_version());
        let own = self.by_name.get(document.kind()).into_iter().flatten().copied().find(is_own);
        let mut earlier = self.kindless.iter().copied().take_while(|&at| own.is_none_or(|own| at < own));
        let position = earlier.find(|&at| self.validators[at].matched_type(&document.value).is_some()).or(own)?;
        Some(&*self.validators[position])
    }

    /// The names of the fields that are secret in any of the schemas.
    pub(super) fn secret_names(&self) -> &[String] {
        self.secret_names.get_or_init(|| {
            let mut names = BTreeSet::new();
            let name = |hop: &Hop<'_>| if let Hop::Field(name) = *hop { Some(name.to_owned()) } else { None };
            for validator in &self.validators {
                validator.secret_fields(&mut |hops| names.extend(hops.iter().rev().find_map(name)));
            }
            names.into_iter().collect()
        })
    }

    /// Marks unknown fields that resemble a secret field as secret, since the key may be misspelt or wrongly indented.
    fn hide_misplaced_secrets(&self, report: &mut Report) {
        for problem in unknown_fields(report) {
            let key = problem.path.0.last().and_then(|step| step.name()).unwrap_or_default();
            problem.secret |= closest(key, self.secret_names().iter().map(String::as_str)).is_some();
        }
    }

    /// Reports a document that has no schema but was probably meant to be of a known kind.
    pub fn likely_typo(&self, document: &Document) -> Option<Problem> {
        let (api_version, name) = (document.api_version(), document.kind());
        let group = split_api_version(api_version).0;
        let problem = |field, message| Some(Problem::new(Path::default().field(field), Reason::NotSupported, message));
        let is_known = |item: &Value| item["kind"].as_str().is_some_and(|kind| self.by_name.contains_key(kind));
        if document.value.as_array().is_some_and(|items| items.iter().any(is_known)) {
            let message = "kubectl does not accept a bare list of objects; make them the `items` of a `kind: List`";
            return Some(Problem::new(Path::default(), Reason::BadRequest, message));
        }
        if let Some(problem) = self.kindless.iter().find_map(|&at| self.validators[at].likely_typo(&document.value)) {
            return Some(problem);
        }
        let same_name = || self.kinds(self.by_name.get(name)).map(|(kind, _)| kind);
        let is_meant = |kind: &KindInfo<'_>| {
            // Another project may have a kind with the same name, but its group is unlikely to be a typo away.
            strsim::osa_distance(kind.group(), group) <= 2 || api_version.is_empty() || api_version == kind.group()
        };
        // The document may also name the wrong group of the right project.
        let parent = |group: &str| group.split_once('.').map(|(_, parent)| parent.to_owned());
        let is_own = |kind: &KindInfo<'_>| parent(kind.group()) == parent(group) && self.by_group.contains_key(group);
        let mut versions: Vec<_> =
            same_name().filter(|it| is_meant(it) || is_own(it)).map(|it| it.api_version).collect();
        versions.sort_unstable();
        versions.dedup();
        if !versions.is_empty() {
            let given =
                if api_version.is_empty() { "is missing".to_owned() } else { format!("`{api_version}` is not known") };
            return problem("apiVersion", format!("{given} for {name}, which has {}", versions.join(", ")));
        }
        let siblings = || self.kinds(self.by_group.get(group)).map(|(kind, _)| kind.kind);
        if name.is_empty() && siblings().next().is_some() {
            return problem("kind", "is missing".to_owned());
        }
        // Different kinds in a group can be two edits apart, but then they differ at the start: TCPRoute and TLSRoute.
        let is_typo = |meant: &&str| {
            let (meant, name) = (meant.to_lowercase(), name.to_lowercase());
            strsim::osa_distance(&meant, &name) <= if meant.get(..3) == name.get(..3) { 2 } else { 1 }
        };
        let meant = closest(name, siblings()).filter(is_typo)?;
        problem("kind", format!("`{name}` is not known in {group}; did you mean `{meant}`?"))
    }

    /// Adds to the message of each unknown field which other versions of the kind have that field.
    fn name_other_versions(&self, validator: &dyn Validator, report: &mut Report) {
        let Some(own) = validator.kind() else { return };
        for problem in unknown_fields(report) {
            let places = self.conversions.iter().flat_map(|it| it.moved_to(own.kind, own.api_version, &problem.path));
            let places: BTreeSet<_> = places.map(|place| format!("`{place}`")).collect();
            if !places.is_empty() {
                let places = Vec::from_iter(places).join(" and ");
                problem.message = format!("unknown field; in {} this is {places}", own.version());
                continue;
            }
            let is_sibling = |kind: &KindInfo<'_>| kind.group() == own.group() && kind.version() != own.version();
            let same_name = self.kinds(self.by_name.get(own.kind));
            let having = same_name.filter(|(kind, validator)| is_sibling(kind) && validator.declares(&problem.path));
            let versions: BTreeSet<_> = having.map(|(kind, _)| kind.version()).collect();
            if !versions.is_empty() {
                let versions = versions.into_iter().collect::<Vec<_>>().join(" and ");
                problem.message = format!("unknown field in {}; it is a field of {versions}", own.version());
            }
        }
    }
}

fn rejection(problem: Problem) -> Verdict<Value> {
    Verdict::new(None, problem.into())
}

fn unknown_fields(report: &mut Report) -> impl Iterator<Item = &mut Problem> {
    report.errors.iter_mut().chain(&mut report.warnings).filter(|problem| problem.reason == Reason::UnknownField)
}

fn identity(document: &Document) -> Identity {
    let namespace = document.value["metadata"]["namespace"].as_str().filter(|it| !it.is_empty()).unwrap_or("default");
    [split_api_version(document.api_version()).0, document.kind(), namespace, document.name()].map(str::to_owned)
}
