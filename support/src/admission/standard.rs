//! Prepares a document for a standalone JSON Schema, which judges it as it is written. A `default` changes no verdict.

use serde_json::Value;

use super::through_json::{additions, set};
use super::{Filler, Options, Request, UnknownFields, defaults};
use crate::check::Sink;
use crate::path::{Path, Step};
use crate::report::{Problem, Reason, Report};
use crate::structure::Structure;
use crate::suggest::did_you_mean;

impl<'s, S: Structure<'s>> Request<'s, S> {
    /// Like [`Request::prepare`], but fails if `judge` finds errors. Only CEL rules and rules files remain to be checked.
    pub fn prepare_standard(
        schema: S,
        judge: &dyn Fn(&Value) -> Vec<Problem>,
        mut written: Value,
        options: &Options<'_>,
        fill_added: &dyn Fn(&mut Filler<'_, S>),
    ) -> Result<Self, Report> {
        let sink = Sink::default();
        if defaults::drops_nulls(schema) && ["apiVersion", "kind", "metadata"].iter().all(|key| !written[key].is_null())
        {
            drop_nulls(schema, &mut written);
        }
        if options.unknown_fields == UnknownFields::Warn {
            for unknown in judge(&written).into_iter().filter(|problem| problem.reason == Reason::UnknownField) {
                set(&mut written, &unknown.path, None);
                sink.root().warning().push(placed(schema, unknown));
            }
        }

        let complete = |document: &Value| {
            let mut with_defaults = document.clone();
            defaults::apply(schema, &mut with_defaults, false);
            let mut completed = with_defaults.clone();
            let mut filler = Filler::new(schema, &mut completed);
            if !options.schema_only {
                fill_added(&mut filler);
            }
            let failures = filler.failures;
            (with_defaults, completed, failures)
        };
        // The defaults of rules files are not annotations, so the schema sees them.
        let ((with_defaults, completed, mut failures), mut added) = (complete(&written), Vec::new());
        additions(&with_defaults, &completed, &Path::default(), &mut added);
        for (path, value) in added {
            set(&mut written, &path, Some(value));
        }
        for problem in judge(&written) {
            sink.root().push(placed(schema, problem));
        }
        let report = sink.report.take();
        if !report.is_valid() {
            return Err(report);
        }
        failures.retain(|(path, _)| path.find(&completed).is_none());
        // Rules and typed values have the schema's defaults, unless those would make the document invalid.
        let new = if completed == written || judge(&completed).is_empty() { completed } else { written.clone() };
        let old = options.old.map(|old| complete(old).1);
        let (schema_only, written, failed_defaults) = (options.schema_only, Some(written), failures);
        Ok(Self {
            schema,
            kind: None,
            schema_only,
            written,
            new,
            old,
            has_placeholder_name: false,
            failed_defaults,
            report,
        })
    }
}

/// Tells the keys of maps from fields in the problem's path, and suggests what an unknown field should have been.
fn placed<'s, S: Structure<'s>>(root: S, mut problem: Problem) -> Problem {
    let (mut parent, mut schema) = (None, Some(root));
    for step in &mut problem.path.0 {
        parent = schema;
        schema = parent.and_then(|parent| step.name().map_or(parent.items(), |name| parent.child(name)));
        if let Step::Field(name) = step
            && schema.is_some()
            && parent.is_some_and(|parent| parent.property(name).is_none())
        {
            *step = Step::Key(std::mem::take(name));
        }
    }
    if let (Reason::UnknownField, Some(name)) = (problem.reason, problem.path.0.last().and_then(Step::name)) {
        let known = parent.into_iter().flat_map(S::properties).map(|(known, _)| known);
        problem.message += &did_you_mean(name, known.filter(|known| *known != name));
    }
    problem
}

/// A catalog has such schemas for Kubernetes objects, in which the API server takes a null field for an absent one.
fn drop_nulls<'s, S: Structure<'s>>(schema: S, value: &mut Value) {
    match (value, schema.items()) {
        (Value::Object(members), _) => members.retain(|key, member| {
            let Some(schema) = schema.child(key) else { return true };
            drop_nulls(schema, member);
            !member.is_null() || schema.nullable()
        }),
        (Value::Array(items), Some(schema)) => items.iter_mut().for_each(|item| drop_nulls(schema, item)),
        _ => {}
    }
}
