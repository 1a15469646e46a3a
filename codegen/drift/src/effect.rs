//! Runs one document through both sides, and reports what the new side does differently.

use std::cell::OnceCell;
use std::fmt;

use keelgen_admit::admit;
use keelgen_model::Api;
use keelgen_support::structure::Structure;
use keelgen_support::{Cause, Options, Path, Reason, Report, Step, UnknownFields, Verdict};
use serde_json::Value;

use crate::finding::brief;

/// What the new side does to a document that the old one accepts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// Whether the document is rejected, loses a value or is changed.
    pub kind: EffectKind,
    /// The affected field.
    pub path: Path,
    /// The error message, or the old and new values.
    pub detail: String,
    pub(crate) reason: Option<Reason>,
    pub(crate) cause: Cause,
}

/// The ways in which a schema change can affect a document, most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum EffectKind {
    /// The document is rejected.
    Rejected,
    /// A value is pruned from it.
    Dropped,
    /// One of its values changes.
    Altered,
}

impl Effect {
    pub(crate) fn new(kind: EffectKind, path: Path, detail: impl Into<String>) -> Self {
        Self { kind, path, detail: detail.into(), reason: None, cause: Cause::Other }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [self.kind.to_string(), self.path.to_string(), self.detail.clone()];
        f.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "))
    }
}

/// The old and new schemas that a document is run through.
pub(crate) struct Trial<'a> {
    pub old: &'a Api,
    pub new: &'a Api,
    without_status_subresource: OnceCell<[Api; 2]>,
}

/// How a document is submitted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Submission<'a> {
    /// The stored object, if this is an update.
    pub stored: Option<&'a Value>,
    /// Whether to validate `status` along with `spec`, even if it is a subresource.
    pub with_status: bool,
}

/// The result for a document that the old side accepts.
pub(crate) struct Outcome {
    /// Whether the old side kept every value in the document.
    pub was_intact: bool,
    /// Empty if the new side treats it the same.
    pub effects: Vec<Effect>,
}

impl<'a> Trial<'a> {
    pub fn new(old: &'a Api, new: &'a Api) -> Self {
        Self { old, new, without_status_subresource: OnceCell::new() }
    }

    /// Returns `None` if the old side rejects the document.
    pub fn run(&self, document: &Value, submission: Submission<'_>) -> Option<Outcome> {
        let [old, new] = match submission.with_status {
            true => self.without_status_subresource.get_or_init(|| [self.old, self.new].map(open_status)).each_ref(),
            false => [self.old, self.new],
        };
        let before = submit(old, document, submission.stored).value?;
        let Verdict { value: after, report, .. } = submit(new, document, submission.stored);
        let mut effects = rejections(&report);
        if let Some(mut after) = after {
            // The two sides may be different versions of one kind, so ignore `apiVersion`.
            if old.kind.is_some() && after.is_object() {
                after["apiVersion"] = before["apiVersion"].clone();
            }
            let was_declared = |path: &Path| self.old.root().descend(path).is_some();
            let alterations =
                Alterations { input: document, was_declared: &was_declared, is_secret: &|path| self.is_secret(path) };
            effects.extend(alterations.between(&before, &after));
        } else {
            let pruned = report.warnings.iter().filter(|it| it.reason == Reason::UnknownField);
            let lost = pruned.filter(|it| it.path.find(&before).is_some());
            effects.extend(lost.map(|it| Effect::new(EffectKind::Dropped, it.path.clone(), "")));
        }
        Some(Outcome { was_intact: contains(&before, document), effects })
    }

    /// Whether the value at `path` is a secret field, contains one, or is inside one.
    fn is_secret(&self, path: &Path) -> bool {
        self.old.added.secrets.iter().chain(&self.new.added.secrets).any(|secret| secret.overlaps(path))
    }
}

pub(crate) fn rejections(report: &Report) -> Vec<Effect> {
    let errors = report.errors.iter().filter(|error| !error.is_rules_skipped());
    errors
        .map(|it| Effect {
            reason: Some(it.reason),
            cause: it.cause.clone(),
            ..Effect::new(EffectKind::Rejected, it.path.clone(), it.explanation())
        })
        .collect()
}

/// Finds the differences between the objects that the two sides produce from one document.
pub(crate) struct Alterations<'a> {
    pub input: &'a Value,
    pub was_declared: &'a dyn Fn(&Path) -> bool,
    pub is_secret: &'a dyn Fn(&Path) -> bool,
}

impl Alterations<'_> {
    pub fn between(&self, before: &Value, after: &Value) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.compare(Some(before), Some(after), &mut Path::default(), &mut effects);
        effects
    }

    fn compare(&self, old: Option<&Value>, new: Option<&Value>, at: &mut Path, out: &mut Vec<Effect>) {
        let mut below = |step, old, new| {
            at.0.push(step);
            self.compare(old, new, at, out);
            at.0.pop();
        };
        match (old, new) {
            _ if old == new => {}
            (Some(Value::Object(old)), Some(Value::Object(new))) => {
                for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                    below(Step::Field(key.clone()), old.get(key), new.get(key));
                }
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
                for (index, (old, new)) in old.iter().zip(new).enumerate() {
                    below(Step::Index(index), Some(old), Some(new));
                }
            }
            // A default for a newly added field does not affect existing users.
            (None, _) if !(self.was_declared)(at) => {}
            (_, None) if at.find(self.input).is_some() => out.push(Effect::new(EffectKind::Dropped, at.clone(), "")),
            _ => {
                let show = |value: Option<&Value>| match value {
                    None => "absent".to_owned(),
                    Some(Value::Null) => "null".to_owned(),
                    Some(_) if (self.is_secret)(at) => "a secret value".to_owned(),
                    Some(value) => brief(value),
                };
                out.push(Effect::new(
                    EffectKind::Altered,
                    at.clone(),
                    format!("was {}, is now {}", show(old), show(new)),
                ));
            }
        }
    }
}

fn submit(api: &Api, document: &Value, stored: Option<&Value>) -> Verdict<Value> {
    let in_version = |document: &Value| {
        let mut document = document.clone();
        if let (Some(kind), Some(version)) = (&api.kind, document.get_mut("apiVersion")) {
            *version = kind.api_version.clone().into();
        }
        document
    };
    // Unknown fields are only pruned for a kind. A plain schema that doesn't preserve them rejects them.
    let unknown = if api.kind.is_some() { UnknownFields::Warn } else { UnknownFields::Error };
    let (options, stored) = (Options::default().unknown_fields(unknown), stored.map(in_version));
    admit(api, in_version(document), &stored.iter().fold(options, Options::updating))
}

fn open_status(api: &Api) -> Api {
    let mut api = api.clone();
    if let Some(status) = api.kind.as_mut().and_then(|kind| kind.entry.pointer_mut("/subresources/status")) {
        status.take();
    }
    api
}

/// Whether `whole` has every value of `part`.
fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|whole| contains(whole, part)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(whole, part)| contains(whole, part))
        }
        (Value::Number(whole), Value::Number(part)) => whole.as_f64() == part.as_f64(),
        _ => whole == part,
    }
}
