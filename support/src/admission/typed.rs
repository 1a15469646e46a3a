//! Admits a document into a generated type.

use std::collections::HashSet;

use serde_json::Value;

use super::{Admit, Options, Request, Verdict, fit};
use crate::check::{At, Checks, Sink, Typed, Validate};
use crate::path::{Hop, Path, ROOT};
use crate::report::{Problem, Reason, Report};
use crate::shape::Shape;

/// The generated checks for a value in which placeholders replace missing or mistyped fields.
#[derive(Default)]
struct Repaired {
    mismatches: Vec<Problem>,
    placeholders: Vec<Path>,
}

impl Repaired {
    /// Runs checks, and discards errors about the placeholders or about alternatives that involve them.
    fn ignoring_placeholders(&self, at: At<'_>, check: impl FnOnce()) {
        let before = at.sink.report.take();
        check();
        let replaced: HashSet<_> = self.placeholders.iter().map(|path| path.0.as_slice()).collect();
        let ancestors: HashSet<_> =
            replaced.iter().flat_map(|steps| (0..steps.len()).map(|end| &steps[..end])).collect();
        let is_real = |problem: &Problem| {
            let steps = problem.path.0.as_slice();
            let is_about_whole = problem.field == ROOT || problem.reason == Reason::Duplicate;
            let is_about_placeholder = (0..=steps.len()).any(|end| replaced.contains(&steps[..end]));
            !(is_about_placeholder || (is_about_whole && ancestors.contains(steps)))
        };
        let found = at.sink.report.replace(before);
        let mut report = at.sink.report.borrow_mut();
        report.errors.extend(found.errors.into_iter().filter(is_real));
        report.warnings.extend(found.warnings.into_iter().filter(is_real));
    }
}

impl<T: Validate> Checks<T> for Repaired {
    fn keywords(&self, value: &T, at: At<'_>) {
        for mismatch in &self.mismatches {
            at.push(mismatch.clone());
        }
        self.ignoring_placeholders(at, || value.check(at));
    }

    fn has_rules(&self) -> bool {
        T::HAS_RULES
    }

    /// CEL rules are skipped after a type mismatch.
    fn rules(&self, _: &T, _: Option<&T>, _: At<'_>) {}

    fn added_keywords(&self, value: &T, at: At<'_>) {
        self.ignoring_placeholders(at, || value.check_added(at));
    }

    fn added_rules(&self, _: &T, _: Option<&T>, _: At<'_>) {}

    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>])) {
        Checks::<T>::secrets(&Typed, hide);
    }
}

pub(crate) fn admit_typed<T: Admit>(document: Value, options: &Options<'_>) -> Verdict<T> {
    admit_as(document, options, |request, new| match request.has_placeholder_name {
        true => decode(&request.into_object()).0,
        false => Some(new),
    })
}

pub(crate) fn prepare_typed<T: Admit>(
    document: Value,
    options: &Options<'_>,
) -> Result<Request<'static, &'static Shape>, Report> {
    let Some(judge) = T::STANDARD else {
        return Request::prepare(T::SHAPE, T::INFO, document, options, &T::fill_added);
    };
    Request::prepare_standard(T::SHAPE, &judge, document, options, &T::fill_added)
        .map_err(|report| report.with_secrets_hidden::<T>(&Typed))
}

/// Admits a document as a `T`. `finish` makes the verdict's value from the request and its typed form.
pub(crate) fn admit_as<T: Admit, U>(
    document: Value,
    options: &Options<'_>,
    finish: impl FnOnce(Request<'static, &'static Shape>, T) -> Option<U>,
) -> Verdict<U> {
    let request = match prepare_typed::<T>(document, options) {
        Ok(request) => request,
        Err(report) => return Verdict::new(None, report),
    };
    let (new, repairs) = decode::<T>(&request.new);
    let Some(new) = new else { return Verdict::new(None, Report { errors: repairs.mismatches, ..Report::default() }) };
    let old = request.old.as_ref().and_then(|old| decode::<T>(old).0);
    let report = match repairs.mismatches.is_empty() {
        true => request.validate(&Typed, &new, old.as_ref()),
        false => request.validate(&repairs, &new, old.as_ref()),
    };
    Verdict::new(if report.is_valid() { finish(request, new) } else { None }, report)
}

/// Returns the typed value, and the replacements that were needed to deserialize it.
fn decode<T: Admit>(document: &Value) -> (Option<T>, Repaired) {
    let (mut repairs, mut repaired) = (Repaired::default(), None);
    if !fit::fits(T::SHAPE, document) {
        let sink = Sink::default();
        fit::repair(T::SHAPE, repaired.insert(document.clone()), sink.root(), &mut repairs.placeholders);
        repairs.mismatches = sink.report.take().errors;
    }
    let decoded = T::deserialize(repaired.as_ref().unwrap_or(document));
    // The shape can't predict what a user-supplied type rejects.
    if let (Err(error), true) = (&decoded, repairs.mismatches.is_empty()) {
        let message = format!("does not fit its Rust type: {error}");
        repairs.mismatches.push(Problem::new(Path::default(), Reason::TypeInvalid, message));
    }
    (decoded.ok(), repairs)
}
