//! An entry of `x-kubernetes-validations`, parsed and type-checked.

use keelgen_support::Reason;
use keelgen_support::structure::JsonType;

use crate::cel::Expression;
use crate::place::Place;
use crate::schema::type_keyword;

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
    /// The segments of `fieldPath`.
    pub field_path: Vec<String>,
    /// `fieldPath`, formatted as the API server prints it in an error.
    pub field_path_text: String,
    /// `optionalOldSelf`.
    pub optional_old_self: bool,
    /// Whether a rules file makes this only a warning.
    pub warns: bool,
    /// The type of the value that the rule is on.
    pub subject: JsonType,
}

impl Rule {
    /// Whether this is a transition rule, that is, whether it uses `oldSelf`.
    pub fn is_transition(&self) -> bool {
        self.expression.uses("oldSelf")
    }

    /// The `type` that the API server prints in the rule's error message.
    pub fn schema_type(&self) -> &'static str {
        type_keyword(self.subject).unwrap_or_default()
    }
}
