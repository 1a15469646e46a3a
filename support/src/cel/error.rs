//! Why a rule could not be evaluated.

use std::fmt;
use std::sync::Arc;

use super::{Value, go};

/// The outcome of evaluating CEL.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to evaluate a rule, as opposed to a rule that is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    /// A separate variant so that it needs no allocation, since `||` often discards this error.
    MissingField(&'static str),
    MissingKey(Arc<str>),
    Text(Arc<str>),
    /// The API server aborts the rule with a panic when it hashes a value of this Go type.
    Unhashable(&'static str),
    RuleCost,
    RequestCost,
}

const NO_OVERLOAD: &str = "no such overload";
const NO_MORE_RULES: &str = "no further validation rules will be run";

impl Error {
    /// The start of the text. What follows it quotes a value, which may come from any field, and so be secret.
    pub(crate) fn cause(&self) -> String {
        self.to_string().split(['"', '\'', ':']).next().unwrap_or_default().trim_end().to_owned()
    }

    pub(super) const RULE_COST: Self = Self(Cause::RuleCost);
    pub(super) const REQUEST_COST: Self = Self(Cause::RequestCost);

    /// An error with this text.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self(Cause::Text(text.into()))
    }

    /// The error for an operand whose type its operator does not accept.
    pub fn no_overload() -> Self {
        Self::new(NO_OVERLOAD)
    }

    /// The error for a first operand whose type does not support `operator` at all.
    pub(super) fn no_operator(operator: &str) -> Self {
        Self::new(format!("{NO_OVERLOAD}: {operator}"))
    }

    /// The error for arguments whose types `function` does not accept.
    pub(super) fn no_function(function: &str, arguments: &[&Value]) -> Self {
        let types: Vec<_> = arguments.iter().map(|argument| argument.type_name()).collect();
        Self::new(format!("{NO_OVERLOAD}: {function}({})", types.join(", ")))
    }

    pub(super) fn missing_field(name: &'static str) -> Self {
        Self(Cause::MissingField(name))
    }

    pub(super) fn missing_key(key: impl fmt::Display) -> Self {
        Self(Cause::MissingKey(key.to_string().into()))
    }

    pub(super) fn out_of_bounds(index: impl fmt::Display) -> Self {
        Self::new(format!("index out of bounds: {index}"))
    }

    pub(super) fn overflow() -> Self {
        Self::new("integer overflow")
    }

    pub(super) fn unsigned_overflow() -> Self {
        Self::new("unsigned integer overflow")
    }

    pub(super) fn unhashable(go_type: &'static str) -> Self {
        Self(Cause::Unhashable(go_type))
    }

    /// Whether the error aborts its rule, so that operators such as `||` can't discard it.
    pub(super) fn is_fatal(&self) -> bool {
        self.stops_validation() || matches!(self.0, Cause::Unhashable(_))
    }

    /// Whether the error is only that a field or key is absent.
    pub(crate) fn is_absence(&self) -> bool {
        matches!(self.0, Cause::MissingField(_) | Cause::MissingKey(_))
    }

    /// Whether a cost limit was exceeded, after which the API server runs no more rules.
    pub fn stops_validation(&self) -> bool {
        matches!(self.0, Cause::RuleCost | Cause::RequestCost)
    }

    /// The API server's message for a rule that failed with this error. It identifies the rule by its `message`, if it
    /// has one, and otherwise by its expression.
    pub fn describe(&self, rule_or_message: &str) -> String {
        let rule = rule_or_message.trim();
        match &self.0 {
            Cause::RequestCost => format!("validation failed due to running out of cost budget, {NO_MORE_RULES}"),
            Cause::RuleCost => format!("'{self}': {NO_MORE_RULES} due to call cost exceeds limit for rule: {rule}"),
            // The API server also chooses this message by the start of the text.
            Cause::Text(text) if text.starts_with(NO_OVERLOAD) => format!(
                "'{text}': call arguments did not match a supported operator, function or macro signature for rule: {rule}"
            ),
            _ => format!("{self} evaluating rule: {rule}"),
        }
    }

    /// The server's message when a `messageExpression` stops validation. Its other failures are not reported.
    pub fn describe_message_expression(&self, expression: &str) -> String {
        match self.0 {
            Cause::RequestCost => {
                format!("messageExpression evaluation failed due to running out of cost budget, {NO_MORE_RULES}")
            }
            _ => format!(
                "{NO_MORE_RULES} due to call cost exceeds limit for messageExpression: {}",
                go::quote(expression)
            ),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::MissingField(name) => write!(f, "no such key: {name}"),
            Cause::MissingKey(key) => write!(f, "no such key: {key}"),
            Cause::Text(text) => f.write_str(text),
            Cause::Unhashable(go_type) => write!(f, "internal error: runtime error: hash of unhashable type {go_type}"),
            Cause::RuleCost => f.write_str("operation cancelled: actual cost limit exceeded"),
            Cause::RequestCost => f.write_str("the request's cost budget is spent"),
        }
    }
}

impl std::error::Error for Error {}
