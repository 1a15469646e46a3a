//! The structure of a schema, behind one interface for generated tables and for schemas loaded at run time.

use serde_json::Value;

use crate::format::Format;
use crate::path::{Path, Step};

/// The `type` of a schema node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum JsonType {
    /// No `type` is given.
    #[default]
    Any,
    /// `boolean`.
    Boolean,
    /// `integer`.
    Integer,
    /// `number`.
    Number,
    /// `string`.
    String,
    /// `x-kubernetes-int-or-string`.
    IntOrString,
    /// `array`.
    Array,
    /// `object`.
    Object,
}

/// The `x-kubernetes-list-type` of an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ListType {
    /// Items have no identity of their own.
    #[default]
    Atomic,
    /// No item appears twice.
    Set,
    /// Items are identified by [`Structure::list_keys`].
    Map,
}

/// How an object treats keys that are not among its declared properties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Additional<S> {
    /// `additionalProperties` is not given.
    #[default]
    Unspecified,
    /// `additionalProperties: true`.
    Allowed,
    /// `additionalProperties: false`.
    Forbidden,
    /// The object is a map whose values have this schema.
    Values(S),
}

/// A handle on one node of a schema: a generated table, or a model loaded at run time.
///
/// Pruning, defaulting, ratcheting and CEL's view of a document are written once against this trait.
pub trait Structure<'a>: Copy + 'a {
    /// The node's `type`.
    fn json_type(self) -> JsonType;
    /// The node's `format`, if it is one that the server checks.
    fn format(self) -> Option<Format>;
    /// Whether null is allowed.
    fn nullable(self) -> bool;
    /// The node's `default`.
    fn default_value(self) -> Option<Value>;
    /// Whether the node has a `default`.
    fn has_default(self) -> bool;
    /// The declared properties, sorted by name.
    fn properties(self) -> impl Iterator<Item = (&'a str, Self)>;
    /// The declared property of that name.
    fn property(self, name: &str) -> Option<Self>;
    /// The node's `additionalProperties`.
    fn additional(self) -> Additional<Self>;
    /// The schema of an array's items.
    fn items(self) -> Option<Self>;
    /// The node's `x-kubernetes-list-type`.
    fn list_type(self) -> ListType;
    /// The node's `x-kubernetes-list-map-keys`.
    fn list_keys(self) -> impl Iterator<Item = &'a str>;
    /// The node's `x-kubernetes-preserve-unknown-fields`.
    fn preserves_unknown(self) -> bool;
    /// Whether the node has `apiVersion`, `kind` and `metadata` of its own: a kind's root, or an embedded resource.
    fn is_resource(self) -> bool;

    /// The zero values that CEL rules see for properties which, as in protobuf, are omitted when they are zero or
    /// empty.
    fn zeros(self) -> Vec<(&'a str, Value)> {
        Vec::new()
    }

    /// The schema of a map's values.
    fn values(self) -> Option<Self> {
        match self.additional() {
            Additional::Values(values) => Some(values),
            _ => None,
        }
    }

    /// The schema of whatever an object holds under `key`.
    fn child(self, key: &str) -> Option<Self> {
        self.property(key).or_else(|| self.values())
    }

    /// The schema of the value at `path`.
    fn descend(self, path: &Path) -> Option<Self> {
        path.0.iter().try_fold(self, |schema, step| match step {
            Step::Field(key) | Step::Key(key) => schema.child(key),
            Step::Index(_) => schema.items(),
        })
    }
}
