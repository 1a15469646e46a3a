//! The keywords that constrain a value without defining its structure.

use std::collections::HashSet;
use std::sync::Arc;

use keelgen_support::pattern::Pattern;
use serde_json::{Value, json};

use crate::NodeId;

/// A keyword that constrains one value, without regard to its parts.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "a variant without a comment is the keyword of that name")]
pub enum Keyword {
    /// `enum` or `const`. The server checks it before `type`, and all the others after.
    Enum(Vec<Value>),
    MaxLength(usize),
    MinLength(usize),
    Pattern(Pattern),
    Minimum(Bound),
    Maximum(Bound),
    MultipleOf(f64),
    MinItems(usize),
    MaxItems(usize),
    MinProperties(usize),
    MaxProperties(usize),
}

impl Keyword {
    /// The keyword as a CRD's schema writes it. A bound is two keys.
    pub fn to_json(&self) -> Vec<(&'static str, Value)> {
        match self {
            Self::Enum(values) => vec![("enum", json!(values))],
            Self::MaxLength(limit) => vec![("maxLength", json!(limit))],
            Self::MinLength(limit) => vec![("minLength", json!(limit))],
            Self::Pattern(pattern) => vec![("pattern", json!(pattern.source()))],
            Self::Minimum(it) => vec![("minimum", json!(it.value)), ("exclusiveMinimum", json!(it.exclusive))],
            Self::Maximum(it) => vec![("maximum", json!(it.value)), ("exclusiveMaximum", json!(it.exclusive))],
            Self::MultipleOf(factor) => vec![("multipleOf", json!(factor))],
            Self::MinItems(limit) => vec![("minItems", json!(limit))],
            Self::MaxItems(limit) => vec![("maxItems", json!(limit))],
            Self::MinProperties(limit) => vec![("minProperties", json!(limit))],
            Self::MaxProperties(limit) => vec![("maxProperties", json!(limit))],
        }
    }

    /// The keyword's place in the order in which the API server checks them.
    fn rank(&self) -> u8 {
        match self {
            Self::Enum(_) => 0,
            Self::MaxLength(_) => 1,
            Self::MinLength(_) => 2,
            Self::Pattern(_) => 3,
            Self::Minimum(_) => 4,
            Self::Maximum(_) => 5,
            Self::MultipleOf(_) => 6,
            Self::MinItems(_) => 7,
            Self::MaxItems(_) => 8,
            Self::MinProperties(_) => 9,
            Self::MaxProperties(_) => 10,
        }
    }
}

/// The keywords of one node, each at most once, in the order in which the API server checks them.
#[derive(Clone, Debug, Default, derive_more::Deref)]
pub struct Keywords {
    #[deref(forward)]
    list: Vec<Keyword>,
    /// The strings of an `enum` that is too long to search through.
    texts: Option<Arc<HashSet<String>>>,
}

const LONG_ENUM: usize = 32;

impl Keywords {
    /// Adds a keyword, or replaces the one of the same name. An empty `enum` counts as none.
    pub fn set(&mut self, keyword: Keyword) {
        if let Keyword::Enum(values) = &keyword {
            let texts = || Arc::new(values.iter().filter_map(Value::as_str).map(str::to_owned).collect());
            self.texts = (values.len() > LONG_ENUM).then(texts);
        }
        self.list.retain(|known| known.rank() != keyword.rank());
        if !matches!(&keyword, Keyword::Enum(values) if values.is_empty()) {
            self.list.insert(self.list.partition_point(|known| known.rank() < keyword.rank()), keyword);
        }
    }

    /// Whether `enum` has `value`, if that can be told without a search.
    #[inline]
    pub fn quickly_allows(&self, value: &Value) -> Option<bool> {
        Some(self.texts.as_ref()?.contains(value.as_str()?))
    }

    /// The values of `enum`. There are none if the node has no such keyword.
    #[inline]
    pub fn allowed(&self) -> &[Value] {
        if let Some(Keyword::Enum(values)) = self.first() { values } else { &[] }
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
    /// The subschemas of each combinator, with the name of the method of `check::Field` that checks it.
    pub fn by_name(&self) -> [(&'static str, &[NodeId]); 4] {
        [("all_of", &self.all_of), ("any_of", &self.any_of), ("one_of", &self.one_of), ("none_of", self.not.as_slice())]
    }

    /// The subschemas of all the combinators.
    pub fn branches(&self) -> impl Iterator<Item = NodeId> {
        self.all_of.iter().chain(&self.any_of).chain(&self.one_of).chain(&self.not).copied()
    }

    /// Whether there is no combinator.
    pub fn is_empty(&self) -> bool {
        self.branches().next().is_none()
    }
}
