//! One schema as a graph of nodes. Types, validators, defaults and drift all read this.

use std::collections::BTreeMap;
use std::ops::Deref;

use keelgen_support::format::Format;
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use serde_json::Value;

/// The position of a node in its [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) usize);

/// The nodes of one schema. A `$ref` may make them a graph with cycles.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub(crate) nodes: Vec<Node>,
}

impl Schema {
    /// Adds a node, and returns its position.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// A handle on the node at `id`.
    pub fn get(&self, id: NodeId) -> NodeRef<'_> {
        NodeRef { schema: self, id }
    }
}

/// What a schema says about one value.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each field is the keyword of that name")]
pub struct Node {
    pub json_type: JsonType,
    pub checked_format: Option<Format>,
    pub nullable: bool,
    pub default: Option<Value>,
    pub properties: BTreeMap<String, NodeId>,
    pub required: Vec<String>,
    pub additional: Additional<NodeId>,
    pub items: Option<NodeId>,
    pub list_type: ListType,
    pub list_keys: Vec<String>,
    pub preserves_unknown: bool,
    /// A kind's root, or an `x-kubernetes-embedded-resource`.
    pub is_resource: bool,
}

/// A node together with the schema that its children are in.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    schema: &'a Schema,
    id: NodeId,
}

impl<'a> NodeRef<'a> {
    /// The node's position in its schema.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The node, for as long as its schema lives.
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
        self.properties.get(name).map(|&id| self.at(id))
    }

    fn additional(self) -> Additional<Self> {
        match self.additional {
            Additional::Unspecified => Additional::Unspecified,
            Additional::Allowed => Additional::Allowed,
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
}
