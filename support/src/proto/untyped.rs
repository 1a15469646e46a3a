//! Admits a message that has no Rust type, by working on its JSON view.

use serde_json::Value;

use super::admission::{Contract, Message, Steps};
use super::json::Style;
use super::read::Reader;
use super::table::Kind;
use super::view::Form;
use super::write::write;
use crate::admission::{Options, Verdict};
use crate::check::{At, Checks, Sink};
use crate::json;
use crate::report::{Reason, Report};
use crate::structure::Structure;

/// The checks and defaults that rules files loaded at run time add to messages.
pub trait Added {
    /// Applies the defaults to the view of a message.
    fn fill(&self, message: &str, view: &mut Value);
    /// Reports the defaults that are still missing from the view because they can't be computed.
    fn check_defaults(&self, message: &str, view: &Value, at: At<'_>);
    /// Calls `run` with the checks of a message, if it has any.
    fn with_checks(&self, message: &str, run: &mut dyn FnMut(&dyn Checks<Value>));
}

/// Checks protovalidate's rules on a message in binary form.
type CheckOptions<'a> = &'a dyn Fn(&[u8], At<'_>);

/// Implements [`Contract::admit`] from the .proto definitions.
pub struct Untyped<'a> {
    message: Message<'a>,
    added: Option<&'a dyn Added>,
    check_options: Option<CheckOptions<'a>>,
    options_see_defaults: bool,
}

impl<'a> Untyped<'a> {
    /// Prepares to admit the message of this name.
    pub fn new(contract: &'a dyn Contract, name: &'a str) -> Self {
        Self { message: Message { contract, name }, added: None, check_options: None, options_see_defaults: false }
    }

    /// Adds the checks and defaults of rules files.
    #[must_use]
    pub fn with_added(self, added: &'a dyn Added) -> Self {
        Self { added: Some(added), ..self }
    }

    /// Adds protovalidate's rules, which are checked either before or after the defaults are applied.
    #[must_use]
    pub fn with_options(self, check: CheckOptions<'a>, see_defaults: bool) -> Self {
        Self { check_options: Some(check), options_see_defaults: see_defaults, ..self }
    }

    /// Returns the report, with the defaulted message in binary form.
    pub fn admit(&self, document: &Value, options: &Options<'_>) -> Verdict<Vec<u8>> {
        self.message.admit(self, document, options).map(|(bytes, _)| bytes)
    }
}

impl Steps for Untyped<'_> {
    /// The binary form, and the view.
    type Value = (Vec<u8>, Value);

    fn complete(&self, bytes: Vec<u8>, at: Option<At<'_>>) -> Result<Self::Value, Report> {
        let completed = self.with_defaults(bytes.clone())?;
        if let Some((check, at)) = self.check_options.zip(at) {
            check(if self.options_see_defaults { &completed.0 } else { &bytes }, at);
        }
        Ok(completed)
    }

    fn keywords(&self, (_, view): &Self::Value, at: At<'_>) {
        each_message(self.message.form(), view, None, at, &mut |name, form, value, _, at| {
            for field in form.fields().iter().filter(|field| field.is_required) {
                at.require(field.name, value.get(field.name).is_some());
            }
            if let Some(added) = self.added {
                added.with_checks(name, &mut |checks| checks.added_keywords(value, at));
            }
        });
    }

    fn rules(&self, (_, new): &Self::Value, old: Option<&Self::Value>, at: At<'_>) {
        let Some(added) = self.added else { return };
        each_message(self.message.form(), new, old.map(|(_, view)| view), at, &mut |name, _, new, old, at| {
            added.check_defaults(name, new, at);
            added.with_checks(name, &mut |checks| checks.added_rules(new, old, at));
        });
    }
}

impl Untyped<'_> {
    fn with_defaults(&self, bytes: Vec<u8>) -> Result<(Vec<u8>, Value), Report> {
        let Message { contract, name } = self.message;
        let view_of = |bytes: &[u8]| write(contract, name, bytes, Style::VIEW).map(|view| json::of(&view));
        let (view, sink) = (view_of(&bytes)?, Sink::default());
        let mut completed = view.clone();
        self.fill(self.message.form(), &mut completed);
        if completed == view {
            return Ok((bytes, view));
        }
        let bytes = Reader::of_views(contract).read(name, &completed, sink.root());
        // A missing proto2 `required` field was already reported when the document was read.
        let mut report = sink.report.take();
        report.errors.retain(|error| error.reason != Reason::Required);
        report.into_result().and_then(|()| view_of(&bytes)).map(|view| (bytes, view))
    }

    /// Applies defaults recursively. This terminates, because the loader rejects defaults that would nest endlessly.
    fn fill(&self, form: Form<'_>, value: &mut Value) {
        if let Some((added, name)) = self.added.zip(form.message()) {
            added.fill(name, value);
        }
        match value {
            Value::Object(members) => {
                for (field, text) in form.fields().iter().filter_map(|field| Some((field, field.default?))) {
                    let default = || if field.kind == Kind::Bool { (text == "true").into() } else { text.into() };
                    members.entry(field.name).or_insert_with(default);
                }
                for (key, member) in members {
                    if let Some(form) = form.child(key) {
                        self.fill(form, member);
                    }
                }
            }
            Value::Array(items) => {
                if let Some(form) = form.items() {
                    for item in items {
                        self.fill(form, item);
                    }
                }
            }
            _ => {}
        }
    }
}

type Visit<'v> = dyn FnMut(&str, Form<'_>, &Value, Option<&Value>, At<'_>) + 'v;

/// Visits each message in `value`, parents first. List items are not paired with old values.
fn each_message(form: Form<'_>, value: &Value, old: Option<&Value>, at: At<'_>, visit: &mut Visit<'_>) {
    if let Some(name) = form.message() {
        visit(name, form, value, old, at);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let (at, old) =
            (if form.message().is_some() { at.property(key) } else { at.key(key) }, old.and_then(|it| it.get(key)));
        if let Some(form) = form.child(key) {
            each_message(form, member, old, at, visit);
        }
    }
    if let (Some(items), Some(form)) = (value.as_array(), form.items()) {
        for (index, item) in items.iter().enumerate() {
            each_message(form, item, None, at.index(index), visit);
        }
    }
}
