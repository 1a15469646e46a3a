//! Merges `$ref`, `allOf` and simple unions into the node that has them, so that each node describes its own structure.

use std::collections::{HashMap, HashSet};

use keelgen_support::structure::{Additional, JsonType, ListType};
use serde_json::Value;

use super::node::{Dialect, Reader};
use crate::{Keyword, Node, NodeId};

/// How long a chain of `$ref` and combinators on one value may be.
const MAX_CHAIN: usize = 64;
/// How many schemas one value may be checked against. Each link in a chain could double the number.
const MAX_BRANCHES: usize = 1_000_000;
/// Without a limit, merging recursive schemas could create new nodes forever.
const MAX_MERGED_PROPERTIES: usize = 10_000;

pub(super) fn merge_all(reader: &mut Reader<'_>) {
    let mut merger =
        Merger { reader, merged_nodes: HashMap::new(), reported_limits: HashSet::new(), merged_properties: 0 };
    // Merging adds nodes, which may need merging in turn.
    let mut next = 0;
    while next < merger.reader.schema.nodes.len() {
        merger.merge(NodeId(next), &mut Vec::new());
        next += 1;
    }
}

struct Merger<'a, 'd> {
    reader: &'a mut Reader<'d>,
    merged_nodes: HashMap<NodeId, Extent>,
    reported_limits: HashSet<String>,
    merged_properties: usize,
}

#[derive(Default)]
struct Extent {
    /// The number of schemas that a node's `$ref` and combinators expand to.
    branches: usize,
    /// The nesting depth of the combinators that remain after merging.
    depth: usize,
}

impl Merger<'_, '_> {
    /// Merges a node, after the schemas it refers to. Returns false if it refers to itself directly or exceeds a limit.
    fn merge(&mut self, id: NodeId, chain: &mut Vec<NodeId>) -> bool {
        let long_chain = || format!("`$ref` and combinators form a chain longer than the limit of {MAX_CHAIN}");
        let (node, target) = (self.reader.schema.get(id), self.reader.targets.get(&id).copied());
        if self.merged_nodes.contains_key(&id) || (target.is_none() && node.combinators.is_empty()) {
            return true;
        } else if chain.contains(&id) {
            self.reader
                .diagnostics
                .push(node.place.error("this schema refers to itself in a cycle of `$ref` or combinators"));
            return false;
        } else if chain.len() > MAX_CHAIN {
            return self.report_limit(id, long_chain());
        }
        chain.push(id);
        let parts: Vec<_> = node.combinators.branches().chain(target).collect();
        let mut is_valid = parts.iter().all(|&part| self.merge(part, chain));
        chain.pop();
        let branches = parts.iter().map(|part| self.merged_nodes.get(part).map_or(1, |it| it.branches)).sum();
        if branches > MAX_BRANCHES {
            let message =
                format!("this schema's `$ref` and combinators expand to more than the limit of {MAX_BRANCHES} schemas");
            is_valid = self.report_limit(id, message);
        }
        if is_valid {
            let mut node = std::mem::take(self.reader.schema.get_mut(id));
            self.fold(id, &mut node, target);
            *self.reader.schema.get_mut(id) = node;
        }

        // `chain` does not include links that were merged earlier, so check the total depth too.
        let left = self.reader.schema.get(id).node().combinators.branches();
        let depth = left.map(|part| self.merged_nodes.get(&part).map_or(0, |it| it.depth) + 1).max().unwrap_or(0);
        if is_valid && depth > MAX_CHAIN + 1 {
            is_valid = self.report_limit(id, long_chain());
        }
        if !is_valid {
            self.reader.schema.get_mut(id).combinators = Default::default();
        }
        self.merged_nodes.insert(id, if is_valid { Extent { branches, depth } } else { Extent::default() });
        is_valid
    }

    /// Reports each limit only once, because a schema may exceed it in thousands of places. Always returns false.
    fn report_limit(&mut self, id: NodeId, message: String) -> bool {
        if self.reported_limits.insert(message.clone()) {
            self.reader.diagnostics.push(self.reader.schema.get(id).place.error(message));
        }
        false
    }

    fn fold(&mut self, id: NodeId, node: &mut Node, target: Option<NodeId>) {
        let mut parts = Vec::from_iter(target);
        node.is_reference = target.is_some();
        let mut is_nullable = false;
        // A CRD's combinators are not merged, because the API server has a separate error message for each.
        if matches!(self.reader.dialect, Dialect::Plain | Dialect::Bound) {
            parts.append(&mut node.combinators.all_of);
            is_nullable = self.fold_unions(node, &mut parts);
        }
        let sees_all_parts = node.ignored.contains_key("unevaluatedProperties");
        for part in parts {
            self.note_closed_parts(node, part, sees_all_parts);
            self.absorb(id, node, part);
        }
        node.nullable |= is_nullable;
        if is_nullable && !node.keywords.allowed().is_empty() && !node.keywords.allowed().contains(&Value::Null) {
            node.keywords.set(Keyword::Enum([node.keywords.allowed(), &[Value::Null]].concat()));
        }
        let types = |branches: &[NodeId]| {
            branches.iter().map(|&it| self.reader.schema.get(it).json_type).collect::<HashSet<_>>()
        };
        let int_or_string = HashSet::from([JsonType::Integer, JsonType::String]);
        if node.json_type == JsonType::Any
            && [&node.combinators.any_of, &node.combinators.one_of].iter().any(|it| types(it) == int_or_string)
        {
            node.json_type = JsonType::IntOrString;
        }
    }

    /// Simplifies unions: "X or null" adds X to `parts`, and a union of constants becomes an enum. Returns whether null
    /// was one of the branches.
    fn fold_unions(&mut self, node: &mut Node, parts: &mut Vec<NodeId>) -> bool {
        let schema = &self.reader.schema;
        let is_null = |id: &NodeId| schema.get(*id).keywords.allowed() == [Value::Null];
        let mut is_nullable = false;
        for (branches, is_exclusive) in [(&mut node.combinators.any_of, false), (&mut node.combinators.one_of, true)] {
            let others: Vec<_> = branches.iter().copied().filter(|id| !is_null(id)).collect();
            let constants = |id: &NodeId| {
                let mut rest = schema.get(*id).node().clone();
                let allowed = rest.keywords.allowed().to_vec();
                rest.keywords.set(Keyword::Enum(Vec::new()));
                rest.json_type = JsonType::Any;
                (allowed.len() == 1 && is_unconstrained(&rest)).then_some(allowed)
            };
            // Folding would lose that `oneOf` refuses a value which two branches accept.
            let takes_null = |id: &NodeId| Some(schema.get(*id)).is_some_and(|it| it.nullable || is_unconstrained(&it));
            let values = Vec::from_iter(others.iter().filter_map(constants));
            let overlaps = values.iter().collect::<HashSet<_>>().len() < values.len()
                || (others.len() < branches.len() && others.iter().any(takes_null));
            self.reader.needs_library |= !branches.is_empty();
            if is_exclusive && overlaps {
                continue;
            }
            if let [only] = others[..] {
                parts.push(only);
            } else if let Some(constants) = others.iter().map(constants).collect::<Option<Vec<_>>>()
                && !others.is_empty()
                && node.keywords.allowed().is_empty()
            {
                node.keywords.set(Keyword::Enum(constants.concat()));
            } else {
                continue;
            }
            is_nullable |= others.len() < branches.len();
            branches.clear();
        }
        is_nullable
    }

    /// `additionalProperties` sees only the `properties` beside it, which merging would lose.
    fn note_closed_parts(&mut self, node: &mut Node, part: NodeId, sees_all_parts: bool) {
        let part = self.reader.schema.get(part).node();
        if self.reader.draft.is_none() || is_unconstrained(node) || is_unconstrained(part) {
            return;
        }
        let closed = [Some(&*node).filter(|_| !sees_all_parts), Some(part)].into_iter().flatten();
        let closed = closed.filter(|it| it.additional != Additional::Unspecified);
        let names = Vec::from_iter(closed.map(|it| Value::from_iter(it.properties.keys().cloned())));
        if !names.is_empty() {
            self.reader.needs_library = true;
            node.ignored.insert("the properties of a closed part".to_owned(), names.into());
        }
    }

    /// Merges the keywords of `part` into `node`. If any conflict, `part` is also kept as an `allOf` branch.
    fn absorb(&mut self, id: NodeId, node: &mut Node, part_id: NodeId) {
        let part = self.reader.schema.get(part_id).node().clone();
        if is_unconstrained(node) && !self.reader.validations.contains_key(&id) {
            node.definition = node.definition.take().or(part.definition);
        } else if node.definition.as_ref().is_some_and(|definition| definition.node != id) {
            node.definition = None;
        }
        for rules in self.reader.validations.get(&part_id).cloned().unwrap_or_default() {
            let own = self.reader.validations.entry(id).or_default();
            if !own.contains(&rules) {
                own.push(rules);
            }
        }

        node.nullable = if node.json_type == JsonType::Any {
            node.nullable || part.nullable
        } else {
            node.nullable && (part.nullable || part.json_type == JsonType::Any)
        };
        node.description = node.description.take().or(part.description);
        node.default = node.default.take().or(part.default);
        node.format = node.format.take().or(part.format);
        node.is_reference |= part.is_reference;
        node.preserves_unknown |= part.preserves_unknown;
        node.is_resource |= part.is_resource;
        for (key, theirs) in part.ignored {
            match node.ignored.get_mut(&key) {
                Some(ours) if *ours != theirs => *ours = Value::from([ours.take(), theirs]),
                _ => _ = node.ignored.insert(key, theirs),
            }
        }
        node.conditions.extend(part.conditions);
        take(&mut node.tuple, part.tuple, Vec::is_empty);
        take(&mut node.variants, part.variants, Vec::is_empty);
        node.required.extend(part.required);
        node.required.sort();
        node.required.dedup();
        for (name, theirs) in part.properties {
            let merged = node.properties.get(&name).map_or(theirs, |&ours| self.both(ours, theirs));
            node.properties.insert(name, merged);
        }
        node.items =
            node.items.zip(part.items).map(|(ours, theirs)| self.both(ours, theirs)).or(node.items).or(part.items);
        if node.list_type == ListType::Atomic {
            (node.list_type, node.list_keys) = (part.list_type, part.list_keys);
        }

        let mut fits =
            take(&mut node.json_type, part.json_type, |it| *it == JsonType::Any) || node.json_type == part.json_type;
        fits &= take(&mut node.additional, part.additional, |it| *it == Additional::Unspecified)
            || node.additional == part.additional;
        fits &= take(&mut node.checked_format, part.checked_format, Option::is_none);
        fits &= take(&mut node.keywords, part.keywords, |it| it.is_empty());
        fits &= take(&mut node.combinators.any_of, part.combinators.any_of, Vec::is_empty);
        fits &= take(&mut node.combinators.one_of, part.combinators.one_of, Vec::is_empty);
        fits &= take(&mut node.combinators.not, part.combinators.not, Option::is_none);
        // Keep either the part or its `allOf` branches. Keeping both would double the work at each link of a chain.
        node.combinators.all_of.extend(if fits { part.combinators.all_of } else { vec![part_id] });
    }

    /// Returns a node that combines the constraints of both nodes.
    fn both(&mut self, ours: NodeId, theirs: NodeId) -> NodeId {
        if ours == theirs {
            return ours;
        }
        self.merged_properties += 1;
        if self.merged_properties > MAX_MERGED_PROPERTIES {
            self.report_limit(
                ours,
                format!("`allOf` merges more than the limit of {MAX_MERGED_PROPERTIES} properties"),
            );
            return ours;
        }
        let first = self.reader.schema.get(ours);
        let mut merged = Node { place: first.place.clone(), is_plain: first.is_plain, ..Node::default() };
        merged.combinators.all_of = vec![theirs, ours];
        self.reader.schema.push(merged)
    }
}

/// Takes `theirs` if `ours` is unset, and returns whether nothing was lost.
fn take<T>(ours: &mut T, theirs: T, is_unset: impl Fn(&T) -> bool) -> bool {
    if is_unset(ours) {
        *ours = theirs;
        return true;
    }
    is_unset(&theirs)
}

/// Whether a node has nothing except documentation, a default and `nullable`.
fn is_unconstrained(node: &Node) -> bool {
    node.json_type == JsonType::Any
        && node.children().next().is_none()
        && node.tuple.is_empty()
        && node.additional == Additional::Unspecified
        && node.required.is_empty()
        && node.list_type == ListType::Atomic
        && !(node.preserves_unknown || node.is_resource)
        && !node.has_value_checks()
}
