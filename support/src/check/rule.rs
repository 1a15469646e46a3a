//! Reports the result of a CEL rule, for both compiled and interpreted rules.

use super::At;
use crate::cel::{self, Budget};
use crate::path::{Keys, Step};
use crate::report::{Cause, Problem, Reason};

/// The longest result of a `messageExpression` that the server uses.
const MAX_MESSAGE_BYTES: usize = 5 * 1024;

/// An entry of `x-kubernetes-validations`, without its compiled expressions.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    schema_type: &'a str,
    text: &'a str,
    message: Option<&'a str>,
    message_expression: Option<&'a str>,
    reason: Reason,
    field_path: &'a [&'a str],
    field: &'a str,
    old: Old,
    warns: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Old {
    Unused,
    Needed,
    Optional,
}

impl<'a> Rule<'a> {
    /// A rule on a node of this `type`.
    pub const fn on(schema_type: &'a str, text: &'a str) -> Self {
        let reason = Reason::Invalid;
        Self {
            schema_type,
            text,
            message: None,
            message_expression: None,
            reason,
            field_path: &[],
            field: "",
            old: Old::Unused,
            warns: false,
        }
    }

    /// `message`.
    #[must_use]
    pub const fn message(self, message: &'a str) -> Self {
        Self { message: Some(message), ..self }
    }

    /// The text of `messageExpression`.
    #[must_use]
    pub const fn message_expression(self, text: &'a str) -> Self {
        Self { message_expression: Some(text), ..self }
    }

    /// `reason`.
    #[must_use]
    pub const fn reason(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    /// Sets `fieldPath`, both as a list of keys and as the text that the API server reports.
    #[must_use]
    pub const fn field_path(self, keys: &'a [&'a str], text: &'a str) -> Self {
        Self { field_path: keys, field: text, ..self }
    }

    /// Marks a transition rule, which reads `oldSelf` and runs only if there is an old value.
    #[must_use]
    pub const fn transition(self) -> Self {
        Self { old: Old::Needed, ..self }
    }

    /// Marks a transition rule with `optionalOldSelf`, which also runs if there is no old value.
    #[must_use]
    pub const fn optional_transition(self) -> Self {
        Self { old: Old::Optional, ..self }
    }

    /// Whether the rule or its message may read `oldSelf`.
    #[inline]
    pub(super) fn may_read_old(&self) -> bool {
        self.old != Old::Unused || self.message_expression.is_some()
    }

    /// Reports a violation of the rule as a warning.
    #[must_use]
    pub const fn warning(self) -> Self {
        Self { warns: true, ..self }
    }
}

impl At<'_> {
    /// Runs a rule on the value here. `message` evaluates its `messageExpression`, if it has one.
    #[inline]
    pub fn rule(
        &self,
        rule: &Rule<'_>,
        has_old: bool,
        holds: &dyn Fn(&Budget) -> cel::Result<bool>,
        message: &dyn Fn(&Budget) -> Option<cel::Result<String>>,
    ) {
        let budget = &self.sink.budget;
        if self.sink.budget_spent.get() || (rule.old == Old::Needed && !has_old) {
            return;
        }
        budget.begin_rule();
        let outcome = holds(budget);
        if !matches!(outcome, Ok(true)) {
            self.report_rule(rule, outcome, message);
        }
    }

    #[cold]
    fn report_rule(
        &self,
        rule: &Rule<'_>,
        outcome: cel::Result<bool>,
        message: &dyn Fn(&Budget) -> Option<cel::Result<String>>,
    ) {
        let (at, budget) = (if rule.warns { self.warning() } else { *self }, &self.sink.budget);
        match outcome {
            Ok(true) => {}
            Ok(false) if rule.old == Old::Unused && at.is_ratcheted() => {}
            Ok(false) => {
                budget.begin_rule();
                match rule.message_expression.zip(message(budget)) {
                    Some((text, Err(error))) if error.stops_validation() => {
                        at.rule_error(rule, &error, error.describe_message_expression(text));
                    }
                    computed => at.rule_failed(rule, computed.and_then(|(_, text)| text.ok())),
                }
            }
            Err(error) => at.rule_error(rule, &error, error.describe(rule.message.unwrap_or(rule.text).trim())),
        }
    }

    fn rule_error(&self, rule: &Rule<'_>, error: &cel::Error, explanation: String) {
        self.sink.budget_spent.set(error.stops_validation());
        let message = format!("Invalid value: {:?}: {explanation}", rule.schema_type);
        self.push(Problem {
            cause: Cause::Rule(rule.text.to_owned()),
            explanation: Some(explanation.into()),
            quotes_value: error.to_string().contains('"'),
            ..self.problem(Keys::Bracketed, Reason::Invalid, message)
        });
    }

    fn rule_failed(&self, rule: &Rule<'_>, computed: Option<String>) {
        let usable = |text: &&str| !text.is_empty() && text.len() <= MAX_MESSAGE_BYTES && !text.contains('\n');
        let explanation = match computed.as_deref().map(str::trim).filter(usable).or(rule.message) {
            Some(text) => text.trim().to_owned(),
            None => format!("failed rule: {}", rule.text.trim()),
        };
        let message = match rule.reason {
            Reason::Required => format!("Required value: {explanation}"),
            Reason::Forbidden => format!("Forbidden: {explanation}"),
            Reason::Duplicate => format!("Duplicate value: {:?}", rule.schema_type),
            _ => format!("Invalid value: {:?}: {explanation}", rule.schema_type),
        };
        let mut problem = self.problem(Keys::Bracketed, rule.reason, message);
        if !rule.field_path.is_empty() {
            let is_root = problem.path.0.is_empty();
            problem.field = if is_root { rule.field.to_owned() } else { format!("{}.{}", problem.field, rule.field) };
            problem.path.0.extend(rule.field_path.iter().map(|&key| Step::Field(key.to_owned())));
        }
        self.push(Problem {
            cause: Cause::Rule(rule.text.to_owned()),
            explanation: Some(explanation.into()),
            ..problem
        });
    }
}
