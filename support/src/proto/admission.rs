//! Reads, defaults and validates a message, for generated code and `keelgen-admit` alike.

use std::collections::HashSet;

use serde_json::Value;

use super::json::Style;
use super::read::Reader;
use super::table::{Kind, Types};
use super::view::Form;
use super::write::write;
use crate::admission::{Checks, Options, UnknownFields, Verdict};
use crate::check::{At, Sink};
use crate::json;
use crate::path::{Hop, Path, Step};
use crate::report::{Problem, Reason, Report};
use crate::structure::Structure;

/// Messages, with what rules files add to them. That holds for a message wherever it is used.
pub trait Contract: Types + Sync {
    /// Fills the added defaults into the view of a message.
    fn fill(&self, message: &str, view: &mut Value);
    /// Calls `run` with the added checks of a message, if it has any.
    fn with_checks(&self, message: &str, run: &mut dyn FnMut(&dyn Checks<Value>));
}

/// The verdict on a document, with the binary form of the defaulted message.
pub fn admit(contract: &dyn Contract, message: &str, document: &Value, options: &Options<'_>) -> Verdict<Vec<u8>> {
    let (this, sink) = (Message { contract, name: message }, Sink::default());
    let bytes =
        Reader::new(contract, options.unknown_fields == UnknownFields::Warn).read(message, document, sink.root());
    let bytes = this.complete(&bytes, options.schema_only, sink.root()).unwrap_or(bytes);
    let mut report = sink.report.take();
    let old = options.old.and_then(|old| {
        let ignored = Sink::default();
        let bytes = Reader::new(contract, true).read(message, old, ignored.root());
        this.view(&this.complete(&bytes, options.schema_only, ignored.root()).unwrap_or(bytes)).ok()
    });

    // What could not be read is missing from the view, which is no further fault.
    let unread = report.errors.iter().filter(|error| error.reason != Reason::UnknownField);
    let unread: HashSet<_> = unread.map(|error| error.path.0.clone()).collect();
    let is_own = |problem: &Problem| (0..=problem.path.0.len()).all(|end| !unread.contains(&problem.path.0[..end]));
    let view = this.view(&bytes);
    let depth = match (options.schema_only, unread.is_empty()) {
        (true, _) => Depth::Schema,
        (false, false) => Depth::Keywords,
        (false, true) => Depth::Rules,
    };
    let found = view.as_ref().map_or_else(Report::clone, |view| this.check(view, old.as_ref(), depth));
    report.errors.extend(found.errors.into_iter().filter(is_own));
    report.warnings.extend(found.warnings.into_iter().filter(is_own));
    this.finish(&mut report, &view.unwrap_or_default(), document);
    Verdict::new(Some(bytes), report)
}

/// How much is checked.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Depth {
    Schema,
    Keywords,
    Rules,
}

/// One of a contract's messages.
#[derive(Clone, Copy)]
pub(super) struct Message<'a> {
    pub contract: &'a dyn Contract,
    pub name: &'a str,
}

impl Message<'_> {
    fn form(&self) -> Form<'_> {
        Form::of(self.contract, self.name)
    }

    pub fn view(self, bytes: &[u8]) -> Result<Value, Report> {
        write(self.contract, self.name, bytes, Style::VIEW).map(|view| json::of(&view))
    }

    /// The message with its defaults filled in, if it lacks any.
    pub fn complete(self, bytes: &[u8], schema_only: bool, at: At<'_>) -> Option<Vec<u8>> {
        let view = self.view(bytes).ok()?;
        let mut completed = view.clone();
        self.fill(self.form(), &mut completed, schema_only, 0);
        (completed != view).then(|| {
            let sink = Sink::default();
            let bytes = Reader::of_views(self.contract).read(self.name, &completed, sink.root());
            // A field that proto2 requires was missed already, when the document was read.
            let errors = sink.report.take().errors.into_iter();
            errors.filter(|error| error.reason != Reason::Required).for_each(|error| at.push(error));
            bytes
        })
    }

    /// A default may call for further ones without end. The reader refuses what has grown too deep.
    fn fill(self, form: Form<'_>, value: &mut Value, schema_only: bool, depth: usize) {
        if let (Some(name), false) = (form.message(), schema_only) {
            self.contract.fill(name, value);
        }
        match value {
            _ if depth > 2 * super::wire::MAX_DEPTH => {}
            Value::Object(members) => {
                for (field, text) in form.fields().iter().filter_map(|field| Some((field, field.default?))) {
                    let default = || if field.kind == Kind::Bool { (text == "true").into() } else { text.into() };
                    members.entry(field.name).or_insert_with(default);
                }
                for (key, member) in members {
                    form.child(key).into_iter().for_each(|form| self.fill(form, member, schema_only, depth + 1));
                }
            }
            Value::Array(items) => {
                for (item, form) in items.iter_mut().zip(form.items().into_iter().cycle()) {
                    self.fill(form, item, schema_only, depth + 1);
                }
            }
            _ => {}
        }
    }

    pub fn check(self, view: &Value, old: Option<&Value>, depth: Depth) -> Report {
        let sink = Sink::default();
        each_message(self.form(), view, old, sink.root(), &mut |name, form, value, old, at| {
            for field in form.fields().iter().filter(|field| field.is_required) {
                at.require(field.name, value.get(field.name).is_some());
            }
            self.contract.with_checks(name, &mut |checks| {
                if depth >= Depth::Keywords {
                    checks.added_keywords(value, at);
                }
                if depth >= Depth::Rules {
                    checks.added_rules(value, old, at);
                }
            });
        });
        sink.report.take()
    }

    /// Hides what a report has of secrets, and spells its paths as `document` does, so that their lines are found.
    pub fn finish(self, report: &mut Report, view: &Value, document: &Value) {
        if report.errors.is_empty() && report.warnings.is_empty() {
            return;
        }
        each_message(self.form(), view, None, Sink::default().root(), &mut |name, _, value, _, at| {
            self.contract.with_checks(name, &mut |checks| {
                checks.secrets(&mut |secret| {
                    let path = at.path();
                    let above = path.0.iter().map(|step| step.name().map_or(Hop::Each, Hop::Field));
                    report.hide(&above.chain(secret.iter().copied()).collect::<Vec<_>>());
                    report.secrets.extend(places(secret, value, path));
                });
            });
        });
        let problems = report.errors.iter_mut().chain(&mut report.warnings);
        for path in problems.map(|problem| &mut problem.path).chain(&mut report.secrets) {
            respell(path, self.form(), document);
        }
    }
}

type Visit<'v> = dyn FnMut(&str, Form<'_>, &Value, Option<&Value>, At<'_>) + 'v;

/// Visits each message at or below `value`, parent first. The items of a list have no predecessors.
fn each_message(form: Form<'_>, value: &Value, old: Option<&Value>, at: At<'_>, visit: &mut Visit<'_>) {
    if let Some(name) = form.message() {
        visit(name, form, value, old, at);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let (at, old) =
            (if form.message().is_some() { at.property(key) } else { at.key(key) }, old.and_then(|it| it.get(key)));
        form.child(key).into_iter().for_each(|form| each_message(form, member, old, at, visit));
    }
    for ((index, item), form) in
        value.as_array().into_iter().flatten().enumerate().zip(form.items().into_iter().cycle())
    {
        each_message(form, item, None, at.index(index), visit);
    }
}

/// The paths of the values that `hops` select in `value`, which is at `path`.
fn places(hops: &[Hop<'_>], value: &Value, path: Path) -> Vec<Path> {
    let Some((hop, rest)) = hops.split_first() else { return vec![path] };
    let members = value.as_object().into_iter().flatten().map(|(key, member)| (path.field(key), member));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (path.index(index), item));
    let taken = members.chain(items).filter(|(path, _)| path.0.last().is_some_and(|step| hop.takes(step)));
    taken.flat_map(|(path, value)| places(rest, value, path)).collect()
}

fn respell(path: &mut Path, mut form: Form<'_>, mut value: &Value) -> Option<()> {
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
