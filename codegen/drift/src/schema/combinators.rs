//! Lists and compares the `allOf`, `anyOf`, `oneOf` and `not` of a value.

use keelgen_model::{NodeId, NodeRef};
use keelgen_support::structure::JsonType;
use serde_json::{Value, json};

use super::canonical::{lacking, own_keywords, schema_of, set_of, sorted};
use super::form::{Types, is_type_union};
use super::view::View;
use super::walk::NodePair;
use crate::Class;

/// How many branches must accept a value.
#[derive(Clone, Copy, PartialEq, derive_more::Display)]
#[display(rename_all = "camelCase")]
pub(crate) enum Combination {
    AllOf,
    AnyOf,
    OneOf,
    Not,
}

/// One constraint. Each branch of an `allOf` is a constraint of its own.
#[derive(Clone)]
pub(crate) struct Combinator<'a> {
    pub combination: Combination,
    pub branches: Vec<NodeRef<'a>>,
}

impl<'a> Combinator<'a> {
    /// The combinators of one node, whether or not they constrain anything.
    pub fn of(node: NodeRef<'a>) -> impl Iterator<Item = Self> {
        let all = &node.node().combinators;
        let each = all.all_of.iter().map(|id| (Combination::AllOf, std::slice::from_ref(id)));
        let others = [
            (Combination::AnyOf, &all.any_of[..]),
            (Combination::OneOf, &all.one_of[..]),
            (Combination::Not, all.not.as_slice()),
        ];
        each.chain(others)
            .filter(|(_, ids)| !ids.is_empty())
            .map(move |(combination, ids)| Self { combination, branches: ids.iter().map(|&id| node.at(id)).collect() })
    }

    /// The constraint as a schema in canonical form.
    pub fn schema(&self) -> Value {
        let branches = self.branches.iter().map(|branch| schema_of(*branch));
        let value = match self.combination {
            Combination::AllOf | Combination::OneOf => sorted(branches).into(),
            Combination::AnyOf => set_of(branches).into(),
            Combination::Not => sorted(branches).pop().unwrap_or_default(),
        };
        json!({self.combination.to_string(): value})
    }
}

/// The combinators of a value that say more than its type does.
pub(crate) fn constraints<'a>(view: &View<'a>) -> Vec<Combinator<'a>> {
    let mut constraints = Vec::new();
    for node in view.layers() {
        let lists_types = |ids: &[NodeId]| is_type_union(node, ids);
        let all = &node.combinators;
        constraints.extend(Combinator::of(node).filter(|it| match it.combination {
            Combination::AllOf => !it.branches.iter().all(|branch| only_repeats_type(node, *branch)),
            // A union of types in the schema's own node is compared as its type.
            Combination::AnyOf => !(node.id() == view.node.id() && lists_types(&all.any_of)),
            Combination::OneOf => {
                !(node.json_type == JsonType::IntOrString && all.one_of.len() == 2 && lists_types(&all.one_of))
            }
            Combination::Not => true,
        }));
    }
    constraints
}

/// The same constraints, each as a schema.
pub(crate) fn schemas(view: &View<'_>) -> Vec<Value> {
    set_of(constraints(view).iter().map(Combinator::schema))
}

/// Whether an `allOf` branch is just the `anyOf` that is the expanded form of int-or-string.
fn only_repeats_type(node: NodeRef<'_>, branch: NodeRef<'_>) -> bool {
    let all = &branch.combinators;
    is_type_union(branch, &all.any_of)
        && all.branches().count() == all.any_of.len()
        && branch.children().next().is_none()
        && own_keywords(branch).keys().all(|key| key == "type")
        && Types::of(branch).covers(&Types::of(node))
}

pub(super) fn compare(pair: &mut NodePair<'_>) {
    let (old, new) = (schemas(&pair.old), schemas(&pair.new));
    let (lost, gained) = (lacking(&old, &new), lacking(&new, &old));
    let Some(keyword) = gained.first().or(lost.first()).and_then(|it| it.as_object()?.keys().next().cloned()) else {
        return;
    };
    let (class, verb) = match (lost.is_empty(), gained.is_empty()) {
        (_, true) => (Class::CombinatorRemoved, "was removed"),
        (true, _) => (Class::CombinatorChanged, "is new"),
        _ => (Class::CombinatorChanged, "changed"),
    };
    let place = pair.new.place_of(&keyword, |node| !node.combinators.is_empty());
    pair.report(class, format!("`{keyword}` {verb}")).values(lost, gained).at(place);
}
