//! Compares CRDs and bare JSON Schemas.

pub(crate) mod both;
pub(crate) mod canonical;
pub(crate) mod combinators;
pub(crate) mod crd;
mod evidence;
pub(crate) mod form;
mod installation;
pub(crate) mod keywords;
pub(crate) mod limits;
pub(crate) mod pairing;
pub(crate) mod rules;
mod storage;
pub(crate) mod view;
pub(crate) mod walk;

use std::collections::{BTreeMap, HashSet};

use keelgen_model::{Api, NodeId};
use keelgen_support::document::Diagnostic;

use self::pairing::Contract;
use self::view::{View, format_path};
use self::walk::{Change, Walk};
use crate::witness::{self, Search, Searches};
use crate::{Class, Finding, Witness};

/// Every finding about one CRD or bare schema, and a warning for what was left unchecked.
pub(crate) fn compare(contract: &Contract<'_>) -> (Vec<Finding>, Vec<Diagnostic>) {
    let old_kinds: Vec<_> = contract.pairs.iter().filter_map(|pair| pair.old?.api.kind.as_ref()).collect();
    let new_kinds: Vec<_> = contract.pairs.iter().filter_map(|pair| pair.new?.api.kind.as_ref()).collect();
    let (mut findings, mut warnings) = (installation::compare(contract), Vec::new());
    findings.extend(storage::compare(contract, &mut warnings));
    if let (Some(old), Some(new), false) = (old_kinds.first(), new_kinds.first(), contract.crosses_versions) {
        findings.extend(crd::storage(&old_kinds, &new_kinds));
        if !contract.pairs.iter().any(|pair| pair.old.and(pair.new).is_some()) {
            findings.extend(crd::whole(old, new));
        }
    }
    for pair in contract.pairs.iter().filter(|pair| !pair.is_shared()) {
        match (pair.old.map(|it| it.api), pair.new.map(|it| it.api)) {
            (Some(old), Some(new)) => findings.extend(both(contract, old, new)),
            (None, Some(Api { kind: Some(new), .. })) => findings.push(crd::added(new)),
            (Some(api @ Api { kind: Some(old), .. }), None) => {
                let finding = crd::removed(old, new_kinds.first().copied());
                let witness = finding.breaking.then(|| witness::of_removed(api)).flatten();
                findings.push(Finding { witness, ..finding });
            }
            (None, Some(new)) => findings.push(whole_schema(Class::VersionAdded, &contract.name, "$", new, new.root)),
            (Some(old), None) => findings.push(whole_schema(Class::VersionRemoved, &contract.name, "$", old, old.root)),
            (None, None) => {}
        }
    }
    (findings, warnings)
}

fn whole_schema(class: Class, name: &str, path: &str, api: &Api, node: NodeId) -> Finding {
    let text = if class == Class::VersionAdded { "the schema is new" } else { "the schema was removed" };
    Finding::new(class, name, path, text).at(api.schema.get(node).place.locate())
}

fn both(contract: &Contract<'_>, old: &Api, new: &Api) -> Vec<Finding> {
    let (mut findings, search) = (Vec::new(), Search::new(old, new));
    if let (Some(was), Some(is)) = (&old.kind, &new.kind) {
        findings.extend(crd::whole(was, is).into_iter().chain(crd::version(was, is)));
        if contract.crosses_versions {
            findings.retain(|it| {
                ![Class::VersionAdded, Class::VersionUnserved, Class::VersionDeprecated].contains(&it.class)
            });
        }
        for finding in &mut findings {
            finding.witness = search.for_crd(finding.class);
        }
        if !(contract.crosses_versions || (crd::is_live(was) && crd::is_live(is))) {
            return findings;
        }
    }
    let (mut walk, searches) = (Walk::with_proofs(), Searches::default());
    let changes = walk.run(View::root(old), View::root(new));
    let witness = |change: &Change| searches.run(|| search.for_change(change));
    findings.extend(changes.into_iter().map(|change| finding(&contract.name, &prefix(new), change, witness)));

    findings.extend(changed_draft(&contract.name, old, new));

    // Compare definitions that the root does not use too, because other files may refer to them.
    let (mut was, is) = (definitions(old), definitions(new));
    for (name, new_id) in is {
        let Some(old_id) = was.remove(name) else { continue };
        if walk.has_compared(old.schema.get(old_id), new.schema.get(new_id)) {
            continue;
        }
        let changes = walk.run(View::bare(old.schema.get(old_id)), View::bare(new.schema.get(new_id)));
        let witness = |change: &Change| {
            searches.run(|| Search::new(&old.rooted_at(old_id), &new.rooted_at(new_id)).for_change(change))
        };
        findings.extend(changes.into_iter().map(|it| finding(&contract.name, &format!("{name}:"), it, witness)));
    }
    // A removed definition that the old schema used has already been compared with its replacement.
    let used = if was.is_empty() { HashSet::new() } else { referred_to(old) };
    for (name, id) in was.into_iter().filter(|(_, id)| !used.contains(id)) {
        findings.push(whole_schema(Class::VersionRemoved, &contract.name, &format!("{name}:$"), old, id));
    }
    findings
}

/// Drafts differ in their keywords and in whether they check formats, which the nodes don't show.
fn changed_draft(name: &str, old: &Api, new: &Api) -> Option<Finding> {
    old.standard.as_ref().or(new.standard.as_ref())?;
    let [was, is] = [old, new].map(|api| {
        let written = api.written.json();
        let folder = written["$schema"].as_str().and_then(|uri| uri.rsplit('/').nth(1));
        folder.filter(|it| it.starts_with("draft") || it.starts_with("20")).unwrap_or("2020-12").to_owned()
    });
    let text = format!("the draft changed from {was} to {is}, which keelgen can't evaluate");
    let finding = Some(Finding::new(Class::UnknownChange, name, "$", &text)).filter(|_| was != is)?;
    Some(finding.at(new.root().place.field("$schema").locate()).values(was, is))
}

fn definitions(api: &Api) -> BTreeMap<&str, NodeId> {
    let name = |id| Some(api.schema.get(id).node().definition.as_ref()?.name.as_str());
    api.definitions.iter().filter_map(|&id| Some((name(id)?, id))).collect()
}

fn referred_to(api: &Api) -> HashSet<NodeId> {
    api.schema.nodes().filter_map(|node| Some(node.definition.as_ref()?.node).filter(|id| *id != node.id())).collect()
}

/// What comes before the `$` of a path.
pub(crate) fn prefix(api: &Api) -> String {
    api.kind.as_ref().map(|kind| format!("{}:", kind.version())).unwrap_or_default()
}

fn finding(schema: &str, prefix: &str, change: Change, witness: impl FnOnce(&Change) -> Option<Witness>) -> Finding {
    let path = format!("{prefix}{}", format_path(&change.hops));
    change.into_finding(schema, &path, witness)
}
