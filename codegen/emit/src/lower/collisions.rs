//! Makes proposed names unique.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::proposal::{Proposal, Rank, VAGUE};
use crate::ir::{Module, TypeDef, TypeId};
use crate::kubernetes::Type;
use crate::words::{camel, fingerprint, words};

/// Prefixes each colliding name with the nearest ancestor that differs, until all names are unique, and names the types.
pub(super) fn resolve(module: &mut Module<'_>, mut proposals: Vec<Proposal>, taken: &mut HashSet<String>) {
    while !proposals.is_empty() {
        let mut groups: BTreeMap<String, Vec<Proposal>> = BTreeMap::new();
        for proposal in proposals.drain(..) {
            groups.entry(proposal.name.clone()).or_default().push(proposal);
        }
        for (name, mut rivals) in groups {
            rivals.sort_by_key(|proposal| Reverse(prominence(module, proposal)));
            let keeper = keeper(&name, &rivals);
            let is_alike =
                |depth: &usize| rivals.iter().all(|it| it.qualifiers.get(*depth) == rivals[0].qualifiers.get(*depth));
            let longest = rivals.iter().map(|it| it.qualifiers.len()).max().unwrap_or(0);
            let alike = (0..longest).find(|depth| !is_alike(depth)).unwrap_or(0);
            for mut proposal in rivals {
                proposal.qualifiers.drain(..alike.min(proposal.qualifiers.len()));
                let may_keep = keeper.map_or(proposal.qualifiers.is_empty(), |keeper| keeper == proposal.id);
                if may_keep && taken.insert(name.clone()) {
                    module.types[proposal.id.0].name = proposal.name;
                    continue;
                }
                proposal.name = match proposal.qualifiers.pop_front() {
                    Some(ancestor) => prefixed(&ancestor, &name),
                    None => without_ancestors(module, &name, proposal.id, keeper),
                };
                proposals.push(proposal);
            }
        }
    }
}

/// The most faithful copy of a Kubernetes type comes first, and otherwise the most used type.
fn prominence(module: &Module<'_>, proposal: &Proposal) -> (isize, usize) {
    let def = module.get(proposal.id);
    let score = |ty: &Type| def.node.properties.keys().map(|name| if ty.field(name).is_some() { 1 } else { -1 }).sum();
    (def.kubernetes().map_or(0, score), def.sites.len())
}

/// Which of the `rivals`, which are sorted by prominence, keeps the plain name. Of the copies of a Kubernetes type that is
/// the first. Of other types it is the one with the fewest qualifiers, which is the least deeply nested.
fn keeper(name: &str, rivals: &[Proposal]) -> Option<TypeId> {
    let fewest = rivals.iter().map(|it| it.qualifiers.len()).min()?;
    match (rivals[0].rank, &Vec::from_iter(rivals.iter().filter(|it| it.qualifiers.len() == fewest))[..]) {
        (Rank::Derived, _) if VAGUE.contains(&name) && fewest > 0 => None,
        (Rank::Kubernetes, _) => Some(rivals[0].id),
        (_, [only]) => Some(only.id),
        (_, [first, ..]) if fewest == 0 => Some(first.id),
        _ => None,
    }
}

/// Another name for a type whose sites have no further ancestor in common.
fn without_ancestors(module: &Module<'_>, name: &str, id: TypeId, keeper: Option<TypeId>) -> String {
    let def = module.get(id);
    let holder = module.types.iter().find(|other| other.name == name).or(keeper.map(|keeper| module.get(keeper)));
    let difference = holder.filter(|holder| holder.kind().is_none() && def.sites.len() > 1).and_then(|holder| {
        let with = field_only_in(def, holder).map(|field| format!("With{field}"));
        with.or_else(|| field_only_in(holder, def).map(|field| format!("Without{field}")))
    });
    match difference {
        Some(difference) => format!("{name}{difference}"),
        None if def.sites.len() > 1 && !name.starts_with("Shared") => format!("Shared{name}"),
        None if !name.ends_with("Type") => format!("{name}Type"),
        None => name.to_owned() + &camel(&[fingerprint(&format!("{name}{id:?}"))]),
    }
}

fn field_only_in(one: &TypeDef<'_>, other: &TypeDef<'_>) -> Option<String> {
    let other = other.as_struct()?;
    let field = one.as_struct()?.fields.iter().find(|field| other.field(&field.wire_name).is_none())?;
    Some(camel(&words(&field.wire_name)))
}

/// Joins two names without repeating their overlap: `VolumeClaim` and `ClaimSpec` give `VolumeClaimSpec`.
pub(super) fn prefixed(ancestor: &str, name: &str) -> String {
    let is_word_start = |at: &usize| name[*at..].starts_with(|it: char| it.is_ascii_uppercase());
    let overlap =
        (1..name.len()).rev().filter(is_word_start).find(|&end| ancestor.ends_with(&name[..end])).unwrap_or(0);
    if ancestor.ends_with(name) && ancestor != name {
        format!("{ancestor}Item")
    } else {
        format!("{ancestor}{}", &name[overlap..])
    }
}
