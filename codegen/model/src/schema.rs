//! One schema as a graph of nodes. Types, validators, defaults and drift all read this.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use keelgen_support::format::Format;
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use serde_json::Value;

use crate::keywords::{Combinators, Keyword, Keywords};
use crate::place::Place;
use crate::rule::Rule;

/// The values of the keyword `type`, apart from `null`.
pub(crate) const TYPE_NAMES: [(&str, JsonType); 6] = [
    ("array", JsonType::Array),
    ("boolean", JsonType::Boolean),
    ("integer", JsonType::Integer),
    ("number", JsonType::Number),
    ("object", JsonType::Object),
    ("string", JsonType::String),
];

/// The entry of [`Node::ignored`] for a map that stands for `patternProperties`.
pub(crate) const KEY_PATTERNS: &str = "the patterns of keys";

/// The value of the keyword `type`, if there is one for this type.
pub fn type_keyword(json_type: JsonType) -> Option<&'static str> {
    TYPE_NAMES.iter().find(|(_, known)| *known == json_type).map(|(name, _)| *name)
}

/// The position of a node in its [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) usize);

/// The nodes of one schema. With `$ref`, they can form cycles.
///
/// Clones share their nodes until one of them is changed.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub(crate) nodes: Arc<Vec<Node>>,
}

impl Schema {
    /// Adds a node, and returns its position.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes_mut().push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// A handle on the node at `id`.
    pub fn get(&self, id: NodeId) -> NodeRef<'_> {
        NodeRef { schema: self, id }
    }

    /// Every node, including those that are not reachable from the root.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        (0..self.nodes.len()).map(|index| self.get(NodeId(index)))
    }

    /// Whether one is a clone of the other, and neither has changed since.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.nodes, &other.nodes)
    }

    pub(crate) fn get_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes_mut()[id.0]
    }

    pub(crate) fn nodes_mut(&mut self) -> &mut Vec<Node> {
        Arc::make_mut(&mut self.nodes)
    }
}

/// The schema of one value.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "a field without a comment is the keyword of that name")]
pub struct Node {
    /// Where the node is written.
    pub place: Place,
    pub title: Option<String>,
    pub description: Option<String>,
    /// The other keywords that only document the value, such as `example`.
    pub annotations: BTreeMap<String, Value>,
    /// The entry of `$defs` that this node is, or that it refers to without changing the structure.
    pub definition: Option<Definition>,
    /// Whether the node shares the children of another node through `$ref`. Every cycle contains such a node.
    pub is_reference: bool,
    /// Whether standard JSON Schema semantics apply, rather than the API server's.
    pub is_plain: bool,

    pub json_type: JsonType,
    pub format: Option<String>,
    /// The format, if it is one that is validated.
    pub checked_format: Option<Format>,
    /// The numeric format whose range is validated, which only [`Release::add_checks`](crate::Release::add_checks) sets.
    pub checked_range: Option<&'static str>,
    pub nullable: bool,
    pub default: Option<Value>,
    pub properties: BTreeMap<String, NodeId>,
    pub required: Vec<String>,
    pub additional: Additional<NodeId>,
    pub items: Option<NodeId>,
    /// In a standalone JSON Schema, the items of a list that always has exactly these.
    pub tuple: Vec<NodeId>,
    /// In a standalone JSON Schema, the forms that the value may have, if no one type describes them all.
    pub variants: Vec<NodeId>,
    /// In a standalone JSON Schema, the schemas of `if` and `contains`. Relaxing one of them can refuse a document.
    pub conditions: Vec<NodeId>,
    pub list_type: ListType,
    pub list_keys: Vec<String>,
    pub map_type: Option<String>,
    pub preserves_unknown: bool,
    /// Whether this is the root of a kind or an `x-kubernetes-embedded-resource`.
    pub is_resource: bool,
    /// For a protobuf message, the zero value of each field that is omitted when it is zero or empty.
    pub zeros: Vec<(String, Value)>,

    pub keywords: Keywords,
    pub combinators: Combinators,
    pub rules: Vec<Rule>,
    /// Whether this node or any descendant has a rule.
    pub has_rules: bool,
    /// The keywords that the other fields don't describe. They have no effect, except through [`crate::Standard`].
    pub ignored: BTreeMap<String, Value>,
}

/// A named schema that others refer to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its key under `$defs`, or else the name of its file.
    pub name: String,
    /// Whether it is the root of a file or of a CRD's version.
    pub is_file: bool,
    /// The node of the definition itself.
    pub node: NodeId,
}

impl Node {
    /// Whether a keyword, a combinator or a format constrains the value as a whole.
    pub fn has_value_checks(&self) -> bool {
        !self.keywords.is_empty() || !self.combinators.is_empty() || self.checked_format.is_some()
    }

    /// The node's declared type, or the type that its keywords imply.
    pub fn form(&self) -> JsonType {
        match self.json_type {
            JsonType::Any if self.items.is_some() || !self.tuple.is_empty() => JsonType::Array,
            JsonType::Any if self.children().next().is_some() => JsonType::Object,
            given => given,
        }
    }

    /// The type of the node's values as a variant of a union, which its constants can also imply.
    pub fn variant_type(&self) -> JsonType {
        let allowed = self.keywords.allowed();
        match self.form() {
            JsonType::Any if !allowed.is_empty() && allowed.iter().all(Value::is_boolean) => JsonType::Boolean,
            JsonType::Any if !allowed.is_empty() && allowed.iter().all(Value::is_i64) => JsonType::Integer,
            other => other,
        }
    }

    /// Whether a keyword in `ignored` may refuse keys that the node seems to allow.
    pub fn may_refuse_other_keys(&self) -> bool {
        ["additionalProperties", "unevaluatedProperties", KEY_PATTERNS]
            .iter()
            .any(|key| self.ignored.contains_key(*key))
    }

    /// Whether it is an integer of a standalone schema that needs a `u64`.
    pub fn is_unsigned(&self) -> bool {
        let has = |test: fn(&Keyword) -> bool| self.keywords.iter().any(test);
        let is_wide = has(|it| matches!(it, Keyword::Maximum(bound) if bound.value > i64::MAX as f64))
            && has(|it| matches!(it, Keyword::Minimum(bound) if bound.value >= 0.0));
        self.is_plain && self.json_type == JsonType::Integer && (is_wide || self.format.as_deref() == Some("uint64"))
    }

    /// The nodes of the properties, the items and the map's values.
    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        let values = if let Additional::Values(values) = self.additional { Some(values) } else { None };
        self.properties.values().copied().chain(self.items).chain(values)
    }
}

/// A node together with the schema that its children are in.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    schema: &'a Schema,
    id: NodeId,
}

impl<'a> NodeRef<'a> {
    /// A node that accepts anything, for a value that the schema does not describe.
    pub fn blank() -> Self {
        static BLANK: LazyLock<Schema> =
            LazyLock::new(|| Schema { nodes: vec![Node { preserves_unknown: true, ..Node::default() }].into() });
        BLANK.get(NodeId(0))
    }

    /// The node's position in its schema.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The node, borrowed for the lifetime of the schema.
    pub fn node(self) -> &'a Node {
        &self.schema.nodes[self.id.0]
    }

    /// Another node of the same schema.
    pub fn at(self, id: NodeId) -> Self {
        self.schema.get(id)
    }
}

impl Deref for NodeRef<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node()
    }
}

impl<'a> Structure<'a> for NodeRef<'a> {
    fn json_type(self) -> JsonType {
        self.json_type
    }

    fn format(self) -> Option<Format> {
        self.checked_format
    }

    fn nullable(self) -> bool {
        self.nullable
    }

    fn default_value(self) -> Option<Value> {
        self.default.clone()
    }

    fn has_default(self) -> bool {
        self.default.is_some()
    }

    fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node().properties.iter().map(move |(name, &id)| (name.as_str(), self.at(id)))
    }

    fn property(self, name: &str) -> Option<Self> {
        // For a few properties a linear scan beats a tree lookup, because most names differ in length.
        let found = match self.properties.len() {
            ..=8 => self.properties.iter().find(|(known, _)| *known == name).map(|(_, id)| id),
            _ => self.properties.get(name),
        };
        found.map(|&id| self.at(id))
    }

    fn additional(self) -> Additional<Self> {
        match self.additional {
            Additional::Unspecified => Additional::Unspecified,
            Additional::Allowed => Additional::Allowed,
            // In a plain schema or an object with properties, extra fields are reported as unknown fields. Only an
            // object without properties under the API server's semantics forbids them outright.
            Additional::Forbidden if self.is_plain || !self.properties.is_empty() => Additional::Unspecified,
            Additional::Forbidden => Additional::Forbidden,
            Additional::Values(id) => Additional::Values(self.at(id)),
        }
    }

    fn items(self) -> Option<Self> {
        self.items.map(|id| self.at(id))
    }

    fn list_type(self) -> ListType {
        self.list_type
    }

    fn list_keys(self) -> impl Iterator<Item = &'a str> {
        self.node().list_keys.iter().map(String::as_str)
    }

    fn preserves_unknown(self) -> bool {
        self.preserves_unknown
    }

    fn is_resource(self) -> bool {
        self.is_resource
    }

    fn zeros(self) -> Vec<(&'a str, Value)> {
        self.node().zeros.iter().map(|(name, zero)| (name.as_str(), zero.clone())).collect()
    }
}
