//! Reports the reasons why the API server would refuse the new side of a CRD.

use std::collections::HashSet;

use keelgen_admit::{Refusal, refusals};
use keelgen_model::Release;
use keelgen_support::{Reason, Step};

use super::pairing::Contract;
use super::view::{Hop, format_path};
use crate::{Class, Finding};

/// Returns a finding for each refusal that the old side did not have.
pub(super) fn compare(contract: &Contract<'_>) -> Vec<Finding> {
    if contract.crosses_versions || contract.pairs.iter().all(|pair| pair.is_shared()) {
        return Vec::new();
    }
    // A CRD may well be meant for the newest servers. Without strict field validation, unknown fields are dropped.
    let mut new = refusals(contract.pairs.iter().filter_map(|pair| Some(pair.new?.api)), Release::FUTURE);
    // A comparison never depends on the order of branches.
    new.retain(|it| it.reason != Reason::UnknownField && !it.is_beta && !it.is_about_order);
    if new.is_empty() {
        return Vec::new();
    }
    let old = refusals(contract.pairs.iter().filter_map(|pair| Some(pair.old?.api)), Release::FUTURE);
    // The keyword and the reason stay the same if a version or a rule moves, or if a cost changes.
    let key = |refusal: &Refusal| (value_path(refusal), refusal.place.path().0.pop(), refusal.reason);
    let known: HashSet<_> = old.iter().map(key).collect();
    new.retain(|refusal| !known.contains(&key(refusal)));

    let finding = |refusal: Refusal| {
        let path = match (&refusal.version, value_path(&refusal)) {
            (Some(version), Some(path)) => format!("{version}:{path}"),
            (Some(version), None) => version.clone(),
            (None, _) => "crd".to_owned(),
        };
        let finding = Finding::new(Class::CrdNotInstallable, &contract.name, &path, &refusal.message);
        finding.values(serde_json::Value::Null, refusal.place.path().to_string()).at(refusal.place.locate())
    };
    new.into_iter().map(finding).collect()
}

/// The path of the value whose schema has the fault, if the fault is in a schema.
fn value_path(refusal: &Refusal) -> Option<String> {
    let steps = refusal.place.path().0;
    let start = steps.iter().position(|step| step.name() == Some("openAPIV3Schema"))?;
    let (mut names, mut hops) = (steps[start + 1..].iter().map(Step::name), Vec::new());
    loop {
        hops.push(match names.next().flatten() {
            Some("properties") if let Some(Some(name)) = names.next() => Hop::Field(name.to_owned()),
            // As the last step, these are the keyword at fault.
            Some("items") if names.len() > 0 => Hop::Items,
            Some("additionalProperties") if names.len() > 0 => Hop::Values,
            _ => return Some(format_path(&hops)),
        });
    }
}
