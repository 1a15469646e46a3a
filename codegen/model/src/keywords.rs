//! The keywords that constrain a value without defining its structure.

use keelgen_support::pattern::Pattern;
use serde_json::Value;

use crate::NodeId;

/// The keywords that constrain a single value, without a subschema.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "a field without a comment is the keyword of that name")]
pub struct Limits {
    /// `enum`, or `const`. Empty if there is neither.
    pub allowed: Vec<Value>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub pattern: Option<Pattern>,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<f64>,
    pub min_items: Option<usize>,
    pub max_items: Option<usize>,
    pub min_properties: Option<usize>,
    pub max_properties: Option<usize>,
}

impl Limits {
    /// Whether none of these keywords is set.
    pub fn is_empty(&self) -> bool {
        let counts = [
            self.min_length,
            self.max_length,
            self.min_items,
            self.max_items,
            self.min_properties,
            self.max_properties,
        ];
        self.allowed.is_empty()
            && counts.iter().all(Option::is_none)
            && self.pattern.is_none()
            && self.minimum.or(self.maximum).is_none()
            && self.multiple_of.is_none()
    }
}

/// A `minimum` or a `maximum`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// The limit.
    pub value: f64,
    /// Whether a value equal to the limit is invalid.
    pub exclusive: bool,
}

/// The keywords that check the same value against subschemas.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each field is the keyword of that name")]
pub struct Combinators {
    pub all_of: Vec<NodeId>,
    pub any_of: Vec<NodeId>,
    pub one_of: Vec<NodeId>,
    pub not: Option<NodeId>,
}

impl Combinators {
    /// The subschemas of all the combinators.
    pub fn branches(&self) -> impl Iterator<Item = NodeId> {
        self.all_of.iter().chain(&self.any_of).chain(&self.one_of).chain(&self.not).copied()
    }

    /// Whether there is no combinator.
    pub fn is_empty(&self) -> bool {
        self.branches().next().is_none()
    }
}
