//! Reads recorded kube-apiserver responses and compares keelgen's results with them. Used by the tests and by `cargo
//! xtask conformance`.

mod compare;
mod known;
mod typed;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;

use keelgen_support::catalog::Validator;
use keelgen_support::{Options, Problem, UnknownFields};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use typed::{ask_typed, serve};

/// One request to a real server, and its answer.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Case {
    /// The case's name.
    pub id: String,
    /// The CRD's file.
    pub crd: String,
    /// The object that was sent.
    pub input: Value,
    /// For an update, the stored object.
    pub old: Option<Value>,
    /// The server's response with strict field validation.
    #[serde(flatten)]
    pub strict: Verdict,
    /// The server's response with unknown fields pruned, if there were any.
    pub lenient: Option<Verdict>,
    /// False if the input holds a value that no Rust type can, and the server did not object to it.
    pub fits: Option<bool>,
}

/// The result of admission, from either the server or keelgen.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Verdict {
    /// The validation errors.
    pub errors: Vec<Error>,
    /// The admitted object.
    pub object: Option<Value>,
}

/// One error of a [`Verdict`].
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Error {
    field: String,
    reason: String,
    message: String,
    /// The server does not say this.
    #[serde(default)]
    cause: Cause,
}

/// The causes of [`keelgen_support::Cause`] that the comparison tells apart.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
enum Cause {
    Rule(String),
    RulesSkipped,
    #[default]
    Other,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let cause = match problem.cause {
            keelgen_support::Cause::Rule(text) => Cause::Rule(text),
            keelgen_support::Cause::RulesSkipped => Cause::RulesSkipped,
            _ => Cause::Other,
        };
        Self { field: problem.field, reason: problem.reason.to_string(), message: problem.message, cause }
    }
}

/// keelgen's results for a case.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Answer {
    strict: Verdict,
    lenient: Verdict,
    /// For generated code: whether the document fits the types.
    fits_types: bool,
    /// Whether the stored object of an update fits the types.
    old_fits_types: bool,
    /// For generated code: how `validate`, `apply_defaults` or serde disagrees with admission, if it does.
    inconsistency: Option<String>,
}

/// Which of our two validators answered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// The run-time validator, which walks a loaded schema.
    Admit,
    /// Generated code.
    Generated,
}

/// The cases in a file of JSON Lines, which may be gzipped.
pub fn read(file: &Path) -> io::Result<Vec<Case>> {
    let (mut opened, mut text) = (std::fs::File::open(file)?, String::new());
    match file.extension().is_some_and(|ending| ending == "gz") {
        true => flate2::read::MultiGzDecoder::new(opened).read_to_string(&mut text)?,
        false => opened.read_to_string(&mut text)?,
    };
    text.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

/// The `apiVersion` and `kind` that one CRD's cases were sent to. This takes the most common pair, because a few cases
/// have wrong ones on purpose.
pub fn target(cases: &[Case]) -> Option<(&str, &str)> {
    let mut counts = BTreeMap::new();
    for identity in cases.iter().filter_map(|case| case.input["apiVersion"].as_str().zip(case.input["kind"].as_str())) {
        *counts.entry(identity).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(identity, _)| identity)
}

impl Answer {
    /// The admitted objects, with unknown fields refused and with them pruned.
    pub fn objects_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        [&mut self.strict.object, &mut self.lenient.object].into_iter().flatten()
    }
}

impl Case {
    /// Runs this case through `validator`.
    pub fn ask(&self, validator: &dyn Validator) -> Answer {
        let [strict, lenient] = [UnknownFields::Error, UnknownFields::Warn].map(|unknown_fields| {
            let verdict = validator.admit(self.input.clone(), &self.options().unknown_fields(unknown_fields));
            Verdict { errors: verdict.report.errors.into_iter().map(Error::from).collect(), object: verdict.value }
        });
        Answer { strict, lenient, fits_types: true, old_fits_types: true, inconsistency: None }
    }

    /// Replaces the server's response with one validator's answer, so that the other validator can be compared with it.
    #[must_use]
    pub fn with_reference(self, reference: Answer, other: &Answer) -> Self {
        let is_reported = |mismatch: &Error| reference.lenient.errors.iter().any(|error| error.field == mismatch.field);
        let fits =
            Some(other.fits_types || other.lenient.errors.iter().filter(|it| it.is_type_mismatch()).any(is_reported));
        let mut strict = reference.strict;
        let has_unknown_fields = strict.errors.len() > reference.lenient.errors.len();
        strict.errors.retain(|error| !has_unknown_fields || error.reason == "UnknownField");
        Self { strict, lenient: has_unknown_fields.then_some(reference.lenient), fits, ..self }
    }

    fn options(&self) -> Options<'_> {
        match &self.old {
            Some(old) => Options::default().updating(old),
            None => Options::default(),
        }
    }
}
