//! Runs protovalidate's rules and reports their violations, for both generated code and `keelgen-admit`.

use std::time::{SystemTime, UNIX_EPOCH};

use prost::Message;

use super::table::Kind;
use super::violations::{FieldPath, FieldPathElement, Subscript};
use crate::cel::{self, Budget, Timestamp};
use crate::check::At;
use crate::path::Keys;
use crate::report::{Cause, Problem, Reason, Violated};

/// How the violation of one rule is reported.
#[derive(Clone, Copy, Debug)]
pub struct Rule<'a> {
    id: &'a str,
    message: &'a str,
    path: &'a [(u32, &'a str)],
    kind: Kind<'a>,
    index: Option<u64>,
}

impl<'a> Rule<'a> {
    /// A rule of a message or a oneof. The message is used unless the rule computes one.
    pub const fn new(id: &'a str, message: &'a str) -> Self {
        Self { id, message, path: &[], kind: Kind::Bool, index: None }
    }

    /// Sets the numbers and names of the fields that lead to a field's rule in `FieldRules`, and the type of the last.
    #[must_use]
    pub const fn path(self, path: &'a [(u32, &'a str)], kind: Kind<'a>) -> Self {
        Self { path, kind, ..self }
    }

    /// Sets the rule's position in its list.
    #[must_use]
    pub const fn index(self, index: u64) -> Self {
        Self { index: Some(index), ..self }
    }

    fn violated(&self) -> Violated {
        let element = |&(number, name): &(u32, &str)| FieldPathElement::of(number, name, Kind::Message(""));
        let mut elements: Vec<_> = self.path.iter().map(element).collect();
        if let Some((last, &(number, name))) = elements.last_mut().zip(self.path.last()) {
            let subscript = self.index.map(Subscript::Index);
            *last = FieldPathElement { subscript, ..FieldPathElement::of(number, name, self.kind) };
        }
        Violated {
            rule_id: self.id.to_owned(),
            path: FieldPath { elements }.encode_to_vec(),
            for_key: matches!(self.path, [(_, "map"), (_, "keys"), ..]),
        }
    }
}

/// What a rule's expression gives.
pub trait Outcome {
    /// Returns `None` if the rule holds, and otherwise the computed message, which is empty if there is none.
    fn violation(self) -> cel::Result<Option<String>>;
}

impl Outcome for bool {
    #[inline]
    fn violation(self) -> cel::Result<Option<String>> {
        Ok((!self).then(String::new))
    }
}

impl Outcome for String {
    #[inline]
    fn violation(self) -> cel::Result<Option<String>> {
        Ok((!self.is_empty()).then_some(self))
    }
}

impl Outcome for cel::Value {
    fn violation(self) -> cel::Result<Option<String>> {
        match self {
            Self::Bool(holds) => holds.violation(),
            other => other.to_text()?.violation(),
        }
    }
}

impl At<'_> {
    /// The time that rules see as `now`. Unless it was given, the first call reads the system's clock.
    pub fn now(&self) -> Timestamp {
        let now = self.sink.now.get().unwrap_or_else(SystemTime::now);
        self.sink.now.set(Some(now));
        Timestamp::of_instant(match now.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        })
    }

    /// Evaluates a rule that can fail or compute its message.
    #[inline]
    pub fn evaluate<T: Outcome>(self, rule: &Rule<'_>, expression: impl FnOnce(&Budget) -> cel::Result<T>) {
        match expression(&Budget::generous()).and_then(T::violation) {
            Ok(None) => {}
            Ok(Some(message)) => self.report_violation(rule, message),
            Err(error) => self.report_failure(rule, &error),
        }
    }

    /// Reports that the value violates a rule.
    #[cold]
    #[inline(never)]
    pub fn violates(self, rule: &Rule<'_>) {
        self.report_violation(rule, String::new());
    }

    /// Reports that the message here has rules that can't be enforced.
    pub fn cannot_validate(self, why: &str) {
        self.refuse(Reason::BadRequest, format!("can't be validated: {why}"));
    }

    #[cold]
    fn report_violation(self, rule: &Rule<'_>, computed: String) {
        let (violated, quotes_value) = (rule.violated(), !computed.is_empty());
        let message = if quotes_value { computed } else { rule.message.to_owned() };
        let subject = if violated.for_key { "the key " } else { "" };
        let id =
            if rule.id.is_empty() || message.contains(rule.id) { String::new() } else { format!(" [{}]", rule.id) };
        let explanation = Some(format!("{subject}{message}{id}").into());
        let reason = if rule.id == "required" { Reason::Required } else { Reason::Invalid };
        let problem = self.problem(Keys::Bracketed, reason, message);
        self.push(Problem { cause: Cause::Violation(violated.into()), explanation, quotes_value, ..problem });
    }

    #[cold]
    fn report_failure(self, rule: &Rule<'_>, error: &cel::Error) {
        let message = format!("the rule `{}` can't be evaluated: {}", rule.id, error.cause());
        let problem = self.problem(Keys::Bracketed, Reason::Invalid, message);
        self.push(Problem { cause: Cause::Rule(rule.id.to_owned()), ..problem });
    }
}
