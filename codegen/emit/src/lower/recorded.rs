//! Gives types the names that the lock file has for their places.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet, VecDeque};

use keelgen_model::NodeRef;
use keelgen_support::structure::Structure;

use super::key;
use super::members::is_identifier;
use super::sites::OTHER_VALUES;
use crate::ir::{Body, Form, Module, Ty, TypeDef, TypeId};
use crate::lock::{self, ModuleNames, TypeNames};
use crate::words::{claim, fingerprint};

/// Which types of a module contain which others.
pub(super) struct Graph {
    /// For each type, the structs that have it and the names of their fields.
    pub uses: Vec<Vec<(TypeId, String)>>,
    /// The types in breadth-first order, so that each comes after the parent through which it was first reached.
    pub order: Vec<TypeId>,
}

impl Graph {
    pub fn of(module: &Module<'_>) -> Self {
        let ids = || (0..module.types.len()).map(TypeId);
        let mut graph = Self { uses: ids().map(|_| Vec::new()).collect(), order: Vec::new() };
        let mut roots: Vec<_> = ids().filter(|&id| module.get(id).node.definition.is_some()).collect();
        roots.sort_by_key(|&id| module.get(id).node.definition.as_ref().map(|it| (!it.is_file, &it.name)));
        let mut seen: HashSet<_> = roots.iter().copied().collect();
        let mut queue = VecDeque::from(roots);
        // A type that is only reachable through an alias is also a root. Parents have higher ids than their children.
        let mut rest = ids().rev();
        while let Some(parent) = queue.pop_front().or_else(|| rest.find(|id| !seen.contains(id))) {
            seen.insert(parent);
            graph.order.push(parent);
            for (wire_name, ty) in parts(module.get(parent)) {
                if let Form::Named(id) = ty.innermost().form {
                    graph.uses[id.0].push((parent, wire_name.to_owned()));
                    if seen.insert(id) {
                        queue.push_back(id);
                    }
                }
            }
        }
        graph
    }

    /// The keys of a type in the lock file: each field that holds it, or its own name if it is a root.
    pub fn places<'a>(
        &self,
        module: &Module<'_>,
        id: TypeId,
        names_of: impl Fn(TypeId) -> Vec<&'a str>,
    ) -> Vec<String> {
        if let Some(definition) = &module.get(id).node.definition {
            return vec![lock::place_of(definition)];
        }
        let mut places = Vec::new();
        for (parent, wire_name) in &self.uses[id.0] {
            places.extend(names_of(*parent).into_iter().map(|parent| format!("{parent}.{wire_name}")));
        }
        places
    }

    /// For each type, the names that the lock file has for the places where it is now used.
    fn recorded_names<'a>(&self, module: &Module<'_>, recorded: &'a ModuleNames) -> Vec<Vec<&'a str>> {
        let by_place = recorded.by_place();
        let mut all: Vec<Vec<&str>> = vec![Vec::new(); module.types.len()];
        // The second pass finds the uses in parents that come later in the order.
        for &id in self.order.iter().chain(&self.order) {
            for place in self.places(module, id, |parent| all[parent.0].clone()) {
                let Some(&(name, record)) = by_place.get(place.as_str()) else { continue };
                let aliases = record.field_aliases.get(&place).into_iter().chain(&record.aliases);
                for name in [name].into_iter().chain(aliases.map(String::as_str)) {
                    if !all[id.0].contains(&name) && is_identifier(name) {
                        all[id.0].push(name);
                    }
                }
            }
        }
        all
    }
}

/// The types that a type has in its fields or variants, with the names that the lock file has for those.
fn parts<'a, 'm>(def: &'a TypeDef<'m>) -> Vec<(&'a str, &'a Ty<'m>)> {
    match &def.body {
        Body::Struct(body) => {
            let others = body.extra.iter().flat_map(|extra| &extra.values).map(|values| (OTHER_VALUES, values));
            body.fields.iter().map(|field| (field.wire_name.as_str(), &field.ty)).chain(others).collect()
        }
        Body::Union(branches) => branches.iter().map(|it| (it.variant.wire_name.as_str(), &it.ty)).collect(),
        Body::Enum(_) => Vec::new(),
    }
}

/// Returns the record that each type's members are named from.
pub(super) fn restore_names<'a>(
    module: &mut Module<'_>,
    graph: &Graph,
    recorded: &'a ModuleNames,
    taken: &mut HashSet<String>,
) -> Vec<Option<&'a TypeNames>> {
    let names = graph.recorded_names(module, recorded);
    let records: Vec<_> = names.iter().map(|names| recorded.types.get(*names.first()?)).collect();
    // If a type has split, the part that has changed least keeps the name, and of equal parts the most used one.
    let mut changes = vec![0_usize; module.types.len()];
    for (index, def) in module.types.iter().enumerate() {
        let parts = def.as_struct().into_iter().flat_map(|body| body.parts());
        let inside = parts.map(|ty| if let Form::Named(id) = ty.innermost().form { changes[id.0] } else { 0 });
        let own = usize::from(!records[index].is_some_and(|record| is_unchanged(def, record)));
        changes[index] = inside.fold(own, usize::saturating_add);
    }
    let field_aliases: HashSet<_> =
        recorded.types.values().flat_map(|it| it.field_aliases.values()).map(String::as_str).collect();
    let mut order = graph.order.clone();
    order.sort_by_key(|id| (changes[id.0], Reverse(module.get(*id).sites.len())));

    for &id in &order {
        // One field's alias is no name for a type that other fields have too.
        let fits = |name: &&&str| graph.uses[id.0].len() == 1 || !field_aliases.contains(**name);
        module.types[id.0].name =
            claim(taken, names[id.0].iter().filter(fits).map(|&it| it.to_owned())).unwrap_or_default();
    }
    for &id in &order {
        for &name in &names[id.0] {
            if taken.insert(name.to_owned()) {
                module.types[id.0].aliases.push(name.to_owned());
            }
        }
    }
    records
}

fn is_unchanged(def: &TypeDef<'_>, record: &TypeNames) -> bool {
    def.body.wire_names() == record.members && (record.hashes.is_empty() || record.hashes == hashes(def))
}

/// A hash of each field's schema, without its docs and without the structs inside it. The key `.` is for the type itself.
pub(super) fn hashes(def: &TypeDef<'_>) -> BTreeMap<String, String> {
    let mut own = String::new();
    describe_constraints(def.node, &mut own);
    let mut hashes = BTreeMap::from([(".".to_owned(), fingerprint(&own))]);
    for (name, property) in def.node.properties() {
        let mut description = property.default.as_ref().map(ToString::to_string).unwrap_or_default();
        let mut level = Some(property);
        while let Some(node) = level.filter(|node| node.properties.is_empty() && !node.is_reference) {
            description.push(if node.nullable { '?' } else { ' ' });
            describe_constraints(node, &mut description);
            level = node.items().or(node.values());
        }
        hashes.extend((!description.is_empty()).then(|| (name.to_owned(), fingerprint(&description))));
    }
    hashes
}

/// A node's keywords and combinators. References are left out, because they may be recursive.
fn describe_constraints(node: NodeRef<'_>, out: &mut String) {
    key::describe_keywords(node, out);
    for (name, branches) in node.combinators.by_name() {
        let mut waiting = Vec::from_iter(branches.iter().map(|&id| node.at(id)));
        while let Some(part) = waiting.pop() {
            out.push_str(name);
            if !part.is_reference {
                describe_constraints(part, out);
                waiting.extend(part.children().map(|id| node.at(id)));
            }
        }
    }
}
