//! Processes one create or update request, from the document to the report.

use std::cell::OnceCell;

use serde_json::Value;

use super::ratchet::Change;
use super::{Filler, Options, UnknownFields, Verdict, defaults, metadata, prune, scale};
use crate::check::{Checks, Sink, Written, run_checks};
use crate::kind::KindInfo;
use crate::path::{Path, Step};
use crate::report::{Reason, Report};
use crate::structure::Structure;
use crate::{cel, json};

/// A document that is ready to be validated.
pub struct Request<'s, S> {
    pub(super) schema: S,
    pub(super) kind: Option<KindInfo<'s>>,
    pub(super) schema_only: bool,
    /// For a standalone JSON Schema, the document without the schema's defaults.
    pub(super) written: Option<Value>,
    /// The document, pruned and defaulted.
    pub new: Value,
    /// The stored object, also pruned and defaulted.
    pub old: Option<Value>,
    /// Whether the name in `new` is a placeholder for the one that the server would generate from `generateName`.
    pub(super) has_placeholder_name: bool,
    /// The fields of `new` whose default could not be computed.
    pub(super) failed_defaults: Vec<(Path, cel::Error)>,
    pub(super) report: Report,
}

impl<'s, S: Structure<'s>> Request<'s, S> {
    /// Prunes and defaults a document for validation. Fails in the cases where the API server responds with HTTP 400.
    pub fn prepare(
        schema: S,
        kind: Option<KindInfo<'s>>,
        mut new: Value,
        options: &Options<'_>,
        fill_added: &dyn Fn(&mut Filler<'_, S>),
    ) -> Result<Self, Report> {
        let sink = Sink::default();
        if let Some(kind) = kind {
            metadata::check_identity(kind, &new, sink.root());
        }
        let warns = options.unknown_fields == UnknownFields::Warn;
        prune::prune(schema, &mut new, sink.root(), warns);
        let mut report = sink.report.take();
        if report.errors.iter().any(|error| error.reason == Reason::BadRequest) {
            report.errors.retain(|error| error.reason == Reason::BadRequest);
            return Err(report);
        }

        let drops_nulls = defaults::drops_nulls(schema);
        let complete = |object: &mut Value| {
            defaults::apply(schema, object, drops_nulls);
            let mut filler = Filler::new(schema, object);
            if !options.schema_only {
                fill_added(&mut filler);
            }
            filler.failures
        };
        let mut failed_defaults = complete(&mut new);
        let mut old = options.old.cloned();
        if let Some(old) = &mut old {
            prune::prune(schema, old, Sink::default().root(), warns);
            // A stored object has been through Go's JSON encoder.
            json::normalize_numbers(old);
            complete(old);
        }

        if kind.is_some_and(|kind| kind.has_status) && !options.keeps_status {
            keep_stored_status(&mut new, old.as_mut(), options.old.is_some_and(|old| old.get("status").is_some()));
        }
        let has_placeholder_name = kind.is_some_and(|kind| metadata::prepare(kind, &mut new));
        // A later default may have set the field, and the request's `status` may have been discarded.
        failed_defaults.retain(|(path, _)| {
            let is_discarded =
                kind.is_some_and(|kind| kind.has_status) && path.0.first().and_then(Step::name) == Some("status");
            !is_discarded && path.find(&new).is_none()
        });
        let schema_only = options.schema_only;
        Ok(Self { schema, kind, schema_only, written: None, new, old, has_placeholder_name, failed_defaults, report })
    }

    /// Validates `new` and `old`, which are this request's documents or their typed forms.
    pub fn validate<T>(&self, checks: &impl Checks<T>, new: &T, old: Option<&T>) -> Report {
        let change = OnceCell::new();
        let change =
            || change.get_or_init(|| self.old.as_ref().map(|old| Change::of(self.schema, &self.new, old))).as_ref();
        let unchanged = |path: &Path| change().is_some_and(|change| change.is_unchanged(path));
        let added = |path: &Path| change().is_some_and(|change| change.is_added(path));
        let sink = Sink {
            report: self.report.clone().into(),
            written: Written::Document(&self.new),
            failed_defaults: &self.failed_defaults,
            unchanged: self.old.is_some().then_some(&unchanged),
            added: self.old.is_some().then_some(&added),
            ..Sink::default()
        };
        if let Some(paths) = self.kind.and_then(|kind| kind.scale) {
            scale::check(paths, &self.new, sink.root());
        }
        run_checks(checks, &sink, new, old, self.schema_only)
    }

    /// What pruning has found.
    pub fn into_report(self) -> Report {
        self.report
    }

    /// The verdict, if nothing remains to be checked.
    pub(crate) fn into_verdict(mut self) -> Verdict<Value> {
        let report = std::mem::take(&mut self.report);
        Verdict::new(Some(self.into_object()), report)
    }

    /// The object that the server would store.
    pub fn into_object(mut self) -> Value {
        if let Some(written) = self.written {
            return written;
        }
        if self.has_placeholder_name
            && let Some(Value::Object(metadata)) = self.new.get_mut("metadata")
        {
            metadata.remove("name");
        }
        let normalize = if self.kind.is_some() { json::normalize_numbers } else { json::normalize_floats };
        normalize(&mut self.new);
        self.new
    }
}

/// With the status subresource, a request can't set `status`.
fn keep_stored_status(new: &mut Value, old: Option<&mut Value>, was_stored: bool) {
    let Some(new) = new.as_object_mut() else { return };
    new.remove("status");
    if let Some(old) = old.and_then(Value::as_object_mut)
        && let Some(status) = old.remove("status").filter(|_| was_stored)
    {
        new.insert("status".to_owned(), status.clone());
        old.insert("status".to_owned(), status);
    }
}
