//! Says which bounds a CRD's author has to add or lower, to bring down the estimated cost of a rule.

use keelgen_model::NodeRef;
use keelgen_model::cel::Expression;
use keelgen_support::Step;
use keelgen_support::structure::JsonType;

use super::cost::estimate;
use super::sizes::{Sizes, max_elements, max_length};

/// How many bounds are named, and how many values are tried. Each try estimates the cost again.
const MAX_NAMED: usize = 4;
const MAX_TRIED: usize = 64;

/// The advice for an expression on `node`. It is evaluated once for each element of the `enclosing` lists and maps.
pub(super) fn advice(expression: &Expression, node: NodeRef<'_>, enclosing: &[NodeRef<'_>], sizes: &Sizes) -> String {
    sizes.measured.take();
    let cost = estimate(expression, node, sizes);
    let mut savings = Vec::new();
    for id in sizes.measured.take().into_iter().take(MAX_TRIED) {
        sizes.shrunk.set(Some(id));
        savings.push((cost - estimate(expression, node, sizes).min(cost), node.at(id)));
    }
    sizes.shrunk.set(None);
    savings.retain(|(saving, _)| *saving > 0 && *saving >= cost / 10);
    savings.sort_by_key(|(saving, _)| std::cmp::Reverse(*saving));

    let drivers = savings.iter().map(|(_, node)| *node).chain(enclosing.iter().rev().copied());
    let (missing, set): (Vec<_>, Vec<_>) = drivers.filter_map(bound).partition(|(.., limit)| limit.is_none());
    let listed = |bounds: &[(&str, String, Option<u64>)]| {
        let each = bounds.iter().take(MAX_NAMED).map(|(keyword, path, limit)| match limit {
            Some(limit) => format!("`{keyword}: {limit}` on {path}"),
            None => format!("`{keyword}` on {path}"),
        });
        Vec::from_iter(each).join(", ")
    };
    match (&missing[..], &set[..]) {
        ([], []) => "simplify it".to_owned(),
        ([], set) => format!("lower {}", listed(set)),
        (missing, _) => format!("set {}", listed(missing)),
    }
}

/// The keyword that bounds a value's size, the value's path, and the bound if there is one.
fn bound(node: NodeRef<'_>) -> Option<(&'static str, String, Option<u64>)> {
    let (keyword, limit) = match node.json_type {
        JsonType::Array => ("maxItems", max_elements(node)),
        JsonType::Object => ("maxProperties", max_elements(node)),
        JsonType::String | JsonType::IntOrString if node.keywords.allowed().is_empty() => {
            ("maxLength", max_length(node))
        }
        _ => return None,
    };
    let steps = node.place.path().0;
    let mut names = steps.iter().filter_map(Step::name).skip_while(|name| *name != "openAPIV3Schema").skip(1);
    let mut path = String::new();
    while let Some(name) = names.next() {
        path += &match name {
            "properties" => format!(".{}", names.next()?),
            "items" => "[*]".to_owned(),
            _ => ".*".to_owned(),
        };
    }
    Some((keyword, path.trim_start_matches('.').to_owned(), limit))
}
