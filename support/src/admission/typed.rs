//! Admission that ends in a generated type.

use std::collections::HashSet;

use serde_json::Value;

use super::{Admit, Options, Request, Verdict, fit};
use crate::check::{At, Checks, Sink, Typed, Validate};
use crate::path::{Hop, Path, ROOT};
use crate::report::{Problem, Reason, Report};

/// The generated checks of a value that has stand-ins where the document did not fit.
#[derive(Default)]
struct Repaired {
    misfits: Vec<Problem>,
    stand_ins: Vec<Path>,
}

impl Repaired {
    /// Runs checks, and drops what they hold against the stand-ins, or against alternatives that involve them.
    fn without_echoes(&self, at: At<'_>, check: impl FnOnce()) {
        let before = at.sink.report.take();
        check();
        let misfits: HashSet<_> = self.stand_ins.iter().map(|path| path.0.as_slice()).collect();
        let holders: HashSet<_> = misfits.iter().flat_map(|steps| (0..steps.len()).map(|end| &steps[..end])).collect();
        let is_real = |problem: &Problem| {
            let steps = problem.path.0.as_slice();
            let is_about_whole = problem.field == ROOT || problem.reason == Reason::Duplicate;
            let is_echo = (0..=steps.len()).any(|end| misfits.contains(&steps[..end]));
            !(is_echo || (is_about_whole && holders.contains(steps)))
        };
        let found = at.sink.report.replace(before);
        let mut report = at.sink.report.borrow_mut();
        report.errors.extend(found.errors.into_iter().filter(is_real));
        report.warnings.extend(found.warnings.into_iter().filter(is_real));
    }
}

impl<T: Validate> Checks<T> for Repaired {
    fn keywords(&self, value: &T, at: At<'_>) {
        self.misfits.iter().for_each(|misfit| at.push(misfit.clone()));
        self.without_echoes(at, || value.check(at));
    }

    fn has_rules(&self) -> bool {
        T::HAS_RULES
    }

    /// A misfit keeps every rule from running.
    fn rules(&self, _: &T, _: Option<&T>, _: At<'_>) {}

    fn added_keywords(&self, value: &T, at: At<'_>) {
        self.without_echoes(at, || value.check_added(at));
    }

    fn added_rules(&self, _: &T, _: Option<&T>, _: At<'_>) {}

    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>])) {
        Checks::<T>::secrets(&Typed, hide);
    }
}

pub(crate) fn admit_typed<T: Admit>(document: Value, options: &Options<'_>) -> Verdict<T> {
    let request = match Request::prepare(T::SHAPE, T::INFO, document, options, &T::fill_added) {
        Ok(request) => request,
        Err(report) => return Verdict::new(None, report),
    };
    let (new, repairs) = decode::<T>(&request.new);
    let Some(new) = new else { return Verdict::new(None, Report { errors: repairs.misfits, ..Report::default() }) };
    let old = request.old.as_ref().and_then(|old| decode::<T>(old).0);
    let report = match repairs.misfits.is_empty() {
        true => request.validate(&Typed, &new, old.as_ref()),
        false => request.validate(&repairs, &new, old.as_ref()),
    };
    let value = if request.has_stand_in_name { decode(&request.into_object()).0 } else { Some(new) };
    Verdict::new(value, report)
}

/// The typed value, and what had to be replaced to get it.
fn decode<T: Admit>(document: &Value) -> (Option<T>, Repaired) {
    let (mut repairs, mut repaired) = (Repaired::default(), None);
    if !fit::fits(T::SHAPE, document) {
        let sink = Sink::default();
        fit::repair(T::SHAPE, repaired.insert(document.clone()), sink.root(), &mut repairs.stand_ins);
        repairs.misfits = sink.report.take().errors;
    }
    let decoded = T::deserialize(repaired.as_ref().unwrap_or(document));
    // The table does not know what a type of the user's own refuses.
    if let (Err(error), true) = (&decoded, repairs.misfits.is_empty()) {
        let message = format!("does not fit its Rust type: {error}");
        repairs.misfits.push(Problem::new(Path::default(), Reason::TypeInvalid, message));
    }
    (decoded.ok(), repairs)
}
