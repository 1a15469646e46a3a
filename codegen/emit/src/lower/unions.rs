//! Decides what the variants of a union are called, and how a value is matched to one.

use std::collections::HashSet;

use keelgen_model::NodeRef;
use keelgen_support::structure::{JsonType, Structure};

use super::proposal::given_name;
use crate::ir::{Branch, Form, Test, Ty, Variant};

/// Each variant of a union, with what the schema calls it: its tag, the one field that sets it apart, or its type.
pub(super) fn labelled(union: NodeRef<'_>) -> Vec<(NodeRef<'_>, &str)> {
    let nodes: Vec<_> = union.variants.iter().map(|&id| union.at(id)).collect();
    let (objects, tag) = (objects(union), tag(union));
    let label = |node: NodeRef<'_>| -> Option<usize> {
        let is_own = |name: &String| objects.iter().filter(|other| other.required.contains(name)).count() == 1;
        node.required.iter().position(is_own).filter(|_| objects.len() > 1)
    };
    let with_label = |node| match (tag.and_then(|tag| tag_value(node, tag)), label(node)) {
        (Some(value), _) => (node, value),
        (_, Some(position)) => (node, node.node().required[position].as_str()),
        _ => (node, type_label(node)),
    };
    nodes.into_iter().map(with_label).collect()
}

fn type_label(node: NodeRef<'_>) -> &'static str {
    match node.variant_type() {
        JsonType::Any => "other",
        JsonType::Boolean => "boolean",
        JsonType::Integer => "integer",
        JsonType::Number => "number",
        JsonType::String if node.keywords.allowed().is_empty() => "string",
        JsonType::String => "keyword",
        JsonType::IntOrString => "integer or string",
        JsonType::Array => "list",
        JsonType::Object if node.properties.is_empty() => "map",
        JsonType::Object => "object",
    }
}

fn objects(union: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    union.variants.iter().map(|&id| union.at(id)).filter(|node| node.form() == JsonType::Object).collect()
}

fn tag_value<'m>(node: NodeRef<'m>, field: &str) -> Option<&'m str> {
    if let [only] = node.property(field)?.node().keywords.allowed() { only.as_str() } else { None }
}

/// The field that has a different constant value in each variant that is an object.
fn tag(union: NodeRef<'_>) -> Option<&str> {
    let objects = Some(objects(union)).filter(|objects| objects.len() > 1)?;
    let is_tag = |field: &&str| {
        let values: Option<HashSet<_>> = objects.iter().map(|object| tag_value(*object, field)).collect();
        values.is_some_and(|values| values.len() == objects.len())
    };
    objects[0].properties().map(|(field, _)| field).find(is_tag)
}

/// `lower` returns the type of a variant, and whether it needs a box.
pub(super) fn branches<'m>(
    union: NodeRef<'m>,
    mut lower: impl FnMut(NodeRef<'m>) -> (Ty<'m>, bool),
) -> Vec<Branch<'m>> {
    let (mut branches, tag) = (Vec::<Branch<'m>>::new(), tag(union));
    for (node, label) in labelled(union) {
        let ((mut ty, boxed), json_type) = (lower(node), node.variant_type());
        match (&ty.form, json_type) {
            (Form::Json, JsonType::Boolean) => ty.form = Form::Bool,
            (Form::Json, JsonType::Integer) => ty.form = Form::I64,
            _ => {}
        }
        ty.nullable = false;
        let tagged = tag.and_then(|tag| Some((tag, tag_value(node, tag)?)));
        // Branches that differ only in their constraints share a variant.
        if let Some(Branch { test: Test::Fits(nodes), .. }) =
            branches.iter_mut().find(|known| known.json_type == json_type && is_same(&known.ty, &ty))
        {
            nodes.push(node);
            continue;
        }
        let given =
            given_name(node).filter(|_| tagged.is_none() && matches!(json_type, JsonType::Object | JsonType::Array));
        let label = given.unwrap_or_else(|| label.to_owned());
        let mut labels = [label.clone()].into_iter().chain((2..).map(|number| format!("{label} {number}")));
        let wire_name =
            labels.find(|label| branches.iter().all(|it| it.variant.wire_name != *label)).unwrap_or_default();
        let tagged = tagged.filter(|(field, _)| node.required.iter().any(|name| name == field));
        let test = tagged.map_or(Test::Fits(vec![node]), |(field, value)| Test::Tag(field, value));
        branches.push(Branch { variant: Variant { name: String::new(), wire_name }, ty, boxed, json_type, test });
    }
    branches.sort_by_key(|branch| branch.json_type == JsonType::Any);
    for index in 0..branches.len() {
        let (own, later) = (branches[index].json_type, &branches[index + 1..]);
        if matches!(branches[index].test, Test::Fits(_)) && !later.iter().any(|it| overlap(own, it.json_type)) {
            branches[index].test = Test::None;
        }
    }
    branches
}

fn overlap(one: JsonType, other: JsonType) -> bool {
    let holds = |wide, narrow| match wide {
        JsonType::Any => true,
        JsonType::Number => matches!(narrow, JsonType::Integer | JsonType::IntOrString),
        JsonType::IntOrString => matches!(narrow, JsonType::Integer | JsonType::String),
        _ => false,
    };
    one == other || holds(one, other) || holds(other, one)
}

fn is_same(one: &Ty<'_>, other: &Ty<'_>) -> bool {
    one.nullable == other.nullable
        && match (&one.form, &other.form) {
            (Form::Named(one), Form::Named(other)) => one == other,
            (Form::List(one), Form::List(other)) | (Form::Map(one), Form::Map(other)) => is_same(one, other),
            (Form::Tuple(_), _) => false,
            (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
        }
}
