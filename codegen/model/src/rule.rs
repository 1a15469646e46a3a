//! An entry of `x-kubernetes-validations`, parsed and type-checked.

use keelgen_support::Reason;
use keelgen_support::structure::JsonType;

use crate::cel::Expression;
use crate::place::Place;

/// A CEL rule.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Where the entry is written.
    pub place: Place,
    /// `rule`.
    pub expression: Expression,
    /// `message`.
    pub message: Option<String>,
    /// `messageExpression`.
    pub message_expression: Option<Expression>,
    /// `reason`.
    pub reason: Reason,
    /// The keys that `fieldPath` goes through.
    pub field_path: Vec<String>,
    /// `fieldPath`, as the server spells it in an error.
    pub field_spelling: String,
    /// `optionalOldSelf`.
    pub optional_old_self: bool,
    /// Whether a rules file makes this only a warning.
    pub warns: bool,
    /// The type of the value that the rule is on.
    pub subject: JsonType,
}

impl Rule {
    /// Whether the rule compares a value with its predecessor.
    pub fn is_transition(&self) -> bool {
        self.expression.uses("oldSelf")
    }

    /// The `type` that the server names in the rule's message.
    pub fn schema_type(&self) -> &'static str {
        match self.subject {
            JsonType::Any | JsonType::IntOrString => "",
            JsonType::Boolean => "boolean",
            JsonType::Integer => "integer",
            JsonType::Number => "number",
            JsonType::String => "string",
            JsonType::Array => "array",
            JsonType::Object => "object",
        }
    }
}
