//! Which types a value may have.

use std::collections::BTreeSet;

use keelgen_model::{NodeId, NodeRef};
use keelgen_support::structure::{JsonType, Structure};

use super::canonical::{own_keywords, type_name};
use super::view::{Unknown, View};

/// The types that a node allows. `number` includes `integer`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Types(BTreeSet<&'static str>);

const EVERY_TYPE: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

impl Types {
    pub fn of(node: NodeRef<'_>) -> Self {
        let choices = &node.combinators.any_of;
        match node.json_type {
            JsonType::Any if is_type_union(node, choices) => {
                Self(choices.iter().flat_map(|&id| Self::named(node.at(id).json_type).0).collect())
            }
            json_type => Self::named(json_type),
        }
    }

    pub fn named(json_type: JsonType) -> Self {
        Self(match json_type {
            JsonType::Any => EVERY_TYPE.into(),
            JsonType::Number => ["integer", "number"].into(),
            JsonType::IntOrString => ["integer", "string"].into(),
            single => [type_name(single)].into(),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().copied()
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.0.is_superset(&other.0)
    }
}

/// Whether the branches of an `anyOf` only list types, and so add no constraint beyond the node's type.
pub(super) fn is_type_union(node: NodeRef<'_>, branches: &[NodeId]) -> bool {
    let is_bare_type = |branch: NodeRef<'_>| {
        branch.json_type != JsonType::Any
            && branch.children().next().is_none()
            && branch.combinators.is_empty()
            && branch.additional == Default::default()
            && own_keywords(branch).keys().all(|key| key == "type" || key == "nullable")
    };
    let listed = || Types(branches.iter().flat_map(|&id| Types::named(node.at(id).json_type).0).collect());
    !branches.is_empty()
        && branches.iter().all(|&id| is_bare_type(node.at(id)))
        && (node.json_type == JsonType::Any || listed().covers(&Types::named(node.json_type)))
}

pub(crate) fn is_map(node: NodeRef<'_>) -> bool {
    node.values().is_some() && node.properties.is_empty()
}

/// Whether the value's contents have no schema and are all preserved.
pub(super) fn is_free_form(view: &View<'_>) -> bool {
    view.node.children().next().is_none() && view.unknown() == Unknown::Kept
}

/// A short name for the value's type.
pub(crate) fn form_name(node: NodeRef<'_>) -> String {
    match Types::of(node).0 {
        _ if is_map(node) => "map".to_owned(),
        types if node.json_type != JsonType::Any || types.len() == EVERY_TYPE.len() => {
            type_name(node.json_type).to_owned()
        }
        types => Vec::from_iter(types).join(" or "),
    }
}
