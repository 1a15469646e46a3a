//! Names the types of a module: as the lock file records, or else as their schemas suggest.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::proposal::{self, Rank, given_name};
use super::recorded::{self, Graph};
use super::{aliases, collisions, members, share};
use crate::config::Crate;
use crate::ir::{Body, Module, TypeId};
use crate::lock::{ModuleNames, TypeNames};
use crate::words::{RESERVED_TYPE_NAMES, camel, claim, fingerprint};

/// Returns the records for the lock file.
pub(super) fn assign<'m>(
    module: &mut Module<'m>,
    earlier: &[Module<'m>],
    recorded: Option<&ModuleNames>,
    config: &Crate,
) -> BTreeMap<String, TypeNames> {
    let graph = Graph::of(module);
    let mut taken: HashSet<_> = RESERVED_TYPE_NAMES.iter().map(|&name| name.to_owned()).collect();
    let former_records = match recorded {
        Some(recorded) => recorded::restore_names(module, &graph, recorded, &mut taken),
        None => vec![None; module.types.len()],
    };
    for alias in &mut module.aliases {
        let given = given_name(alias.ty.node).unwrap_or_default();
        alias.name = claim(&mut taken, [given.clone(), format!("{given}Value")])
            .unwrap_or_else(|| given + &camel(&[fingerprint(&format!("{:?}", alias.ty.node.id()))]));
    }
    name_new_types(module, &graph, &mut taken);
    taken.extend(config.rename.values().cloned());

    let (mut records, by_place) = (BTreeMap::new(), recorded.map(ModuleNames::by_place).unwrap_or_default());
    for &id in &graph.order {
        let members = members::assign(&mut module.types[id.0].body, former_records[id.0]);
        copy_member_names(module, id, earlier);
        let field_aliases = aliases::assign(module, &graph, id, &by_place, &mut taken);
        let def = module.get(id);
        let record = TypeNames {
            at: BTreeSet::from_iter(graph.places(module, id, |parent| vec![module.get(parent).name.as_str()])),
            aliases: def
                .aliases
                .iter()
                .filter(|it| !field_aliases.values().any(|alias| alias == *it))
                .cloned()
                .collect(),
            field_aliases,
            kubernetes: def.kubernetes().map(|ty| ty.name.to_owned()),
            hashes: if def.sites.len() > 1 { recorded::hashes(def) } else { BTreeMap::new() },
            ..members
        };
        records.insert(def.name.clone(), record);
    }
    records
}

fn name_new_types(module: &mut Module<'_>, graph: &Graph, taken: &mut HashSet<String>) {
    let unnamed = graph.order.iter().filter(|id| module.get(**id).name.is_empty());
    let mut waiting: Vec<_> = unnamed.map(|&id| proposal::propose(module, id)).collect();
    for rank in [Rank::Kind, Rank::Given, Rank::Kubernetes, Rank::Derived] {
        let (now, later) = waiting.into_iter().partition(|proposal| proposal.rank == rank);
        waiting = later;
        collisions::resolve(module, now, taken);
        if rank == Rank::Kind {
            // These are the names of the kinds' lists.
            let kinds = module.types.iter().filter(|def| def.kind().is_some());
            taken.extend(kinds.map(|def| format!("{}List", def.name)));
        }
    }
}

/// Gives an imported type's members the same names as in the module that declares it.
pub(super) fn copy_member_names<'m>(module: &mut Module<'m>, id: TypeId, earlier: &[Module<'m>]) {
    let Some((owner, original)) = module.get(id).import.as_ref().and_then(|it| share::original(earlier, it)) else {
        return;
    };
    match (&mut module.types[id.0].body, &earlier[owner].get(original).body) {
        (Body::Struct(ours), Body::Struct(theirs)) => {
            for (ours, theirs) in ours.fields.iter_mut().zip(&theirs.fields) {
                ours.name.clone_from(&theirs.name);
            }
            for (ours, theirs) in ours.extra.iter_mut().zip(&theirs.extra) {
                ours.name.clone_from(&theirs.name);
            }
        }
        (Body::Enum(ours), Body::Enum(theirs)) => {
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                ours.name.clone_from(&theirs.name);
            }
        }
        _ => {}
    }
}
