//! Walks a schema from its roots, to find the path of each node and the Kubernetes type that it is a copy of.

use std::collections::{HashMap, HashSet, VecDeque};

use keelgen_model::{Api, NodeId, NodeRef};
use keelgen_support::structure::Structure;

use super::unions;
use crate::ir::{Segment, Site};
use crate::kubernetes::{self, Type};
use crate::lock::{self, ByPlace};

/// What a struct's values under `additionalProperties` are called, in paths and in the lock file.
pub(super) const OTHER_VALUES: &str = "value";

/// What the items of a tuple are called.
const POSITIONS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth",
];

/// A place that `recorded` has keeps its Kubernetes type, or has none until its fields change, so that a change of descriptions changes no Rust type.
pub(super) fn find<'m>(api: &'m Api, recorded: &ByPlace<'_>) -> HashMap<NodeId, Site<'m>> {
    let root_site = |node| Site { node, root: node, is_in_kind: false, path: Vec::new(), part: None, kubernetes: None };
    let roots = [api.root].into_iter().chain(api.definitions.iter().copied());
    let mut waiting: VecDeque<_> = roots.map(|id| (root_site(api.schema.get(id)), None)).collect();
    let (mut sites, mut seen) = (HashMap::new(), HashSet::new());
    while let Some((mut site, mut record)) = waiting.pop_front() {
        if let Some(definition) = &site.node.node().definition {
            let is_in_kind = definition.node == api.root && api.kind.is_some();
            site = Site { is_in_kind, ..root_site(site.node.at(definition.node)) };
            record = recorded.get(lock::place_of(definition).as_str());
        }
        let node = site.node;
        if !seen.insert(node.id()) {
            continue;
        }
        let items = node.tuple.iter().zip(POSITIONS).map(|(&id, position)| (node.at(id), position));
        let parts: Vec<_> = unions::labelled(node).into_iter().chain(items).collect();
        waiting.extend(parts.iter().map(|&(node, part)| (Site { node, part: Some(part), ..site.clone() }, None)));
        if !parts.is_empty() {
            sites.insert(node.id(), site);
            continue;
        }
        if let Some(inner) = node.items().or(node.values().filter(|_| node.properties.is_empty())) {
            if let Some(last) = site.path.last_mut() {
                last.is_collection = true;
            }
            let part = site.part.map(|_| if node.items.is_some() { "item" } else { OTHER_VALUES });
            waiting.push_back((Site { node: inner, part, ..site }, record));
            continue;
        }

        // Until here, `kubernetes` was the type that the parent's type has in this field.
        site.kubernetes = match record {
            _ if api.kind.is_none() => None,
            Some((_, record)) if record.kubernetes.is_some() || node.properties.keys().eq(&record.members) => {
                record.kubernetes.as_deref().and_then(Type::named).filter(|ty| kubernetes::resembles(node, ty))
            }
            _ => kubernetes::recognise(node, site.kubernetes, site.field_name()),
        };
        let children = node.properties().chain(node.values().map(|values| (OTHER_VALUES, values)));
        for (wire_name, child) in children.filter(|(_, child)| may_have_named_type(*child)) {
            let path = [&site.path[..], &[Segment { wire_name, is_collection: false }]].concat();
            let expected = site.kubernetes.and_then(|ty| ty.field(wire_name)?.value.innermost_type());
            let record = record.and_then(|(parent, _)| recorded.get(format!("{parent}.{wire_name}").as_str()));
            waiting.push_back((Site { node: child, path, part: None, kubernetes: expected, ..site }, record));
        }
        sites.insert(node.id(), site);
    }
    sites
}

fn may_have_named_type(node: NodeRef<'_>) -> bool {
    node.definition.is_some()
        || node.children().next().is_some()
        || !(node.keywords.allowed().is_empty() && node.variants.is_empty() && node.tuple.is_empty())
}
