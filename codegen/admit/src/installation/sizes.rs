//! Computes the sizes that the API server assumes for a schema's values when it estimates the cost of a rule.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use keelgen_model::{Keyword, NodeId, NodeRef};
use keelgen_support::structure::{JsonType, Structure};

/// The size of the largest request, which bounds every value that has no bound of its own.
const REQUEST_BYTES: u64 = 3 * 1024 * 1024;
/// The same, without a pair of quotes or brackets.
pub(super) const CONTENT_BYTES: u64 = REQUEST_BYTES - 2;

#[derive(Default)]
pub(super) struct Sizes {
    /// The least size of each object, so that many rules on a large object don't take quadratic time.
    least: RefCell<HashMap<NodeId, u64>>,
    /// The nodes whose largest size has been asked for.
    pub measured: RefCell<BTreeSet<NodeId>>,
    /// A node whose size is taken to be 1, to see how much it matters.
    pub shrunk: Cell<Option<NodeId>>,
}

impl Sizes {
    /// The most bytes, items or entries that a value can have.
    pub fn largest(&self, node: NodeRef<'_>) -> u64 {
        self.measured.borrow_mut().insert(node.id());
        if self.shrunk.get() == Some(node.id()) {
            return 1;
        }
        let length = max_length(node);
        // A character takes up to four bytes.
        let bytes = length.map(|length| length.saturating_mul(4));
        let longest_member = || node.keywords.allowed().iter().map(|it| it.as_str().map_or(0, str::len) as u64).max();
        match (node.json_type, node.format.as_deref(), element(node)) {
            (JsonType::String, Some("byte"), _) => length.unwrap_or(CONTENT_BYTES),
            (JsonType::String, Some("date"), _) => 12,
            (JsonType::String, Some("date-time" | "duration"), _) => 32,
            (JsonType::String, ..) => bytes.or_else(longest_member).unwrap_or(CONTENT_BYTES),
            (JsonType::IntOrString, ..) => bytes.unwrap_or(CONTENT_BYTES),
            (json_type, _, Some(element)) => {
                let punctuation = if json_type == JsonType::Array { 1 } else { 6 };
                max_elements(node).unwrap_or_else(|| CONTENT_BYTES / (self.least_bytes(element) + punctuation))
            }
            _ => 0,
        }
    }

    /// How many values of this node fit in a request.
    pub fn most_in_request(&self, node: NodeRef<'_>) -> u64 {
        REQUEST_BYTES / (self.least_bytes(node) + 1)
    }

    /// The length of a value's shortest JSON text.
    fn least_bytes(&self, node: NodeRef<'_>) -> u64 {
        match (node.json_type, node.format.as_deref()) {
            (JsonType::Integer | JsonType::Number | JsonType::IntOrString, _) => 1,
            (JsonType::Boolean, _) => 4,
            (JsonType::String, Some("duration")) => 3,
            (JsonType::String, Some("date")) => 12,
            (JsonType::String, Some("date-time")) => 21,
            (JsonType::Object, _) if node.values().is_none() => self.least_object_bytes(node),
            _ => 2,
        }
    }

    fn least_object_bytes(&self, node: NodeRef<'_>) -> u64 {
        if let Some(&known) = self.least.borrow().get(&node.id()) {
            return known;
        }
        let mut bytes = 2;
        for name in &node.required {
            let value = match node.property(name) {
                Some(property) if is_visible(property) && !property.has_default() => self.least_bytes(property),
                None if node.is_resource && matches!(name.as_str(), "apiVersion" | "kind" | "metadata") => 2,
                _ => continue,
            };
            bytes += name.len() as u64 + value + 4;
        }
        self.least.borrow_mut().insert(node.id(), bytes);
        bytes
    }
}

/// A list's items or a map's values.
pub(super) fn element(node: NodeRef<'_>) -> Option<NodeRef<'_>> {
    match node.json_type {
        JsonType::Array => node.items(),
        JsonType::Object => node.values(),
        _ => None,
    }
}

pub(super) fn max_length(node: NodeRef<'_>) -> Option<u64> {
    node.keywords.iter().find_map(|it| if let Keyword::MaxLength(limit) = it { Some(*limit as u64) } else { None })
}

/// A list's `maxItems` or a map's `maxProperties`.
pub(super) fn max_elements(node: NodeRef<'_>) -> Option<u64> {
    node.keywords.iter().find_map(|keyword| match (keyword, node.json_type) {
        (Keyword::MaxItems(limit), JsonType::Array) | (Keyword::MaxProperties(limit), JsonType::Object) => {
            Some(*limit as u64)
        }
        _ => None,
    })
}

/// Whether a node has a CEL type.
pub(super) fn is_visible(node: NodeRef<'_>) -> bool {
    node.json_type != JsonType::Any && element(node).is_none_or(is_visible)
}
