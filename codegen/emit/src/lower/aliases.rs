//! Gives a field an alias of its own if the name of its type says nothing about it.

use std::collections::{BTreeMap, HashSet};

use super::collisions::prefixed;
use super::proposal::{self, VAGUE};
use super::recorded::Graph;
use crate::ir::{Body, Form, Module, Segment, TypeId};
use crate::lock::ByPlace;
use crate::words::camel;

/// Sets the aliases of the fields that have the type `id`, and returns them by their places.
pub(super) fn assign(
    module: &mut Module<'_>,
    graph: &Graph,
    id: TypeId,
    recorded: &ByPlace<'_>,
    taken: &mut HashSet<String>,
) -> BTreeMap<String, String> {
    let has_unrelated_sites = proposal::has_unrelated_sites(module.get(id));
    let mut by_place = BTreeMap::new();
    for (parent_id, wire_name) in &graph.uses[id.0] {
        let (def, parent) = (module.get(id), module.get(*parent_id));
        let Some(field) = parent.as_struct().and_then(|body| body.field(wire_name)) else { continue };
        let place = format!("{}.{wire_name}", parent.name);
        let segment = Segment { wire_name, is_collection: !matches!(field.ty.form, Form::Named(_)) };
        let plain = camel(&proposal::value_words(segment));
        let qualified = prefixed(&parent.name, &plain);
        let candidates = match wire_name.as_str() {
            // A kind's own types have the names that people look for, even if another kind has the same ones.
            "spec" | "status" if parent.kind().is_some() => vec![qualified],
            _ if !has_unrelated_sites || parent.import.is_some() => Vec::new(),
            _ if VAGUE.contains(&plain.as_str()) => vec![qualified],
            _ => vec![plain, qualified],
        };
        let known = recorded.get(place.as_str()).and_then(|(_, record)| record.field_aliases.get(&place));
        let is_own = |name: &String| *name == def.name || def.aliases.contains(name);
        let known = known.filter(|name| is_own(name)).cloned();
        let alias = known.or_else(|| candidates.into_iter().find(|name| is_own(name) || !taken.contains(name)));
        let Some(alias) = alias.filter(|alias| *alias != def.name) else { continue };

        if taken.insert(alias.clone()) {
            module.types[id.0].aliases.push(alias.clone());
        }
        if let Body::Struct(body) = &mut module.types[parent_id.0].body
            && let Some(field) = body.fields.iter_mut().find(|field| field.wire_name == *wire_name)
        {
            field.type_alias = Some(alias.clone());
        }
        by_place.insert(place, alias);
    }
    by_place
}
