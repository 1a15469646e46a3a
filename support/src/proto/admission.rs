//! Reads, defaults and validates a protobuf message, for both generated code and `keelgen-admit`.

use std::collections::HashSet;

use serde_json::Value;

use super::read::Reader;
use super::table::Types;
use super::view::Form;
use crate::admission::{Options, UnknownFields, Verdict};
use crate::check::{At, Sink};
use crate::path::{Hop, Path, Step};
use crate::report::{Problem, Reason, Report};
use crate::structure::Structure;

/// A set of messages with the checks and defaults from rules files, which apply wherever a message is used.
pub trait Contract: Types + Sync {
    /// Admits a document as `message`, and returns the report with the defaulted message in binary form.
    fn admit(&self, message: &str, document: &Value, options: &Options<'_>) -> Verdict<Vec<u8>>;
    /// Whether `test` is true for any field of `message` that is marked as secret.
    fn any_secret(&self, message: &str, test: &dyn Fn(&[Hop<'_>]) -> bool) -> bool;
}

/// The steps of admission that depend on how a message is represented.
pub(super) trait Steps {
    type Value;

    /// Decodes a message and applies its defaults. With `at`, it also checks protovalidate's rules, to which a field
    /// with a default in its .proto file is still unset.
    fn complete(&self, bytes: Vec<u8>, at: Option<At<'_>>) -> Result<Self::Value, Report>;
    fn keywords(&self, value: &Self::Value, at: At<'_>);
    fn rules(&self, new: &Self::Value, old: Option<&Self::Value>, at: At<'_>);
}

/// One of a contract's messages.
#[derive(Clone, Copy)]
pub(super) struct Message<'a> {
    pub contract: &'a dyn Contract,
    pub name: &'a str,
}

impl<'a> Message<'a> {
    pub fn form(self) -> Form<'a> {
        Form::of(self.contract, self.name)
    }

    /// Encodes as much of the document as can be read, and reports the rest.
    pub fn read(self, document: &Value, unknown_fields: UnknownFields) -> (Vec<u8>, Report) {
        let (reader, sink) = (Reader::new(self.contract, unknown_fields == UnknownFields::Warn), Sink::default());
        (reader.read(self.name, document, sink.root()), sink.report.take())
    }

    pub fn admit<S: Steps>(self, steps: &S, document: &Value, options: &Options<'_>) -> Verdict<S::Value> {
        let (bytes, mut report) = self.read(document, options.unknown_fields);
        // Values that could not be read are missing from the message. Don't report them a second time.
        let unread = report.errors.iter().filter(|error| error.reason != Reason::UnknownField);
        let unread: HashSet<_> = unread.map(|error| error.path.0.clone()).collect();
        let is_own = |problem: &Problem| (0..=problem.path.0.len()).all(|end| !unread.contains(&problem.path.0[..end]));

        let sink = Sink { now: options.now.into(), ..Sink::default() };
        let new = steps.complete(bytes, unread.is_empty().then(|| sink.root()));
        if let Ok(new) = &new {
            steps.keywords(new, sink.root());
            if unread.is_empty() {
                let old = options.old.and_then(|old| steps.complete(self.read(old, UnknownFields::Warn).0, None).ok());
                steps.rules(new, old.as_ref(), sink.root());
            }
        }
        let found = new.as_ref().map_or_else(Report::clone, |_| sink.report.take());
        report.errors.extend(found.errors.into_iter().filter(is_own));
        report.warnings.extend(found.warnings.into_iter().filter(is_own));
        self.finish(&mut report, document);
        Verdict::new(new.ok(), report)
    }

    /// Hides secrets in a report, and rewrites its paths to use the field names in `document` so that their lines are
    /// found.
    pub fn finish(self, report: &mut Report, document: &Value) {
        for problem in report.errors.iter_mut().chain(&mut report.warnings) {
            if self.is_secret(&problem.path.0) {
                problem.hide_if_within(&[]);
            }
            use_document_names(&mut problem.path, self.form(), document);
        }
    }

    /// Whether any message along the path marks the value at `steps`, or one of its ancestors, as secret.
    fn is_secret(self, steps: &[Step]) -> bool {
        let way: Vec<_> = self.form().along(steps).collect();
        (0..=way.len()).any(|depth| {
            let (above, rest) = way.split_at(depth);
            let covers = |hops: &[Hop<'_>]| {
                let matches =
                    |(hop, (name, _)): (&Hop<'_>, &(Option<&str>, _))| name.is_none_or(|it| *hop == Hop::Field(it));
                hops.len() <= rest.len() && hops.iter().zip(rest).all(matches)
            };
            let here = above.last().map_or(self.form(), |&(_, form)| form);
            here.message().is_some_and(|message| self.contract.any_secret(message, &covers))
        })
    }

    /// Collects the paths of the secrets in `value`, which is at `path`.
    pub fn find_secrets(self, value: &Value, path: &mut Path, found: &mut Vec<Path>) {
        if self.is_secret(&path.0) {
            return found.push(path.clone());
        }
        let members = value.as_object().into_iter().flatten().map(|(key, member)| (Step::Field(key.clone()), member));
        let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Step::Index(index), item));
        for (step, part) in members.chain(items) {
            path.0.push(step);
            self.find_secrets(part, path, found);
            path.0.pop();
        }
    }
}

fn use_document_names(path: &mut Path, mut form: Form<'_>, mut value: &Value) -> Option<()> {
    for step in &mut path.0 {
        (form, value) = match step {
            Step::Index(index) => (form.items()?, value.get(*index)?),
            Step::Field(name) | Step::Key(name) => {
                let child = form.child(name)?;
                let field = form.fields().iter().find(|field| field.name == name);
                if let Some(field) = field.filter(|field| value.get(field.json_name).is_some()) {
                    field.json_name.clone_into(name);
                }
                (child, value.get(&*name)?)
            }
        };
    }
    Some(())
}
