//! Finds the reasons why kube-apiserver 1.34 would refuse to install a CRD.
//!
//! A false alarm is worse than a missed fault, so whatever is uncertain is accepted. Faults that the loader reports,
//! such as a rule that does not compile, are not repeated.

mod calls;
mod cost;
mod defaults;
mod faults;
mod lists;
mod manifest;
mod rules;
mod sizes;
mod structure;
mod version;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use keelgen_model::{Api, Kind, Place};

use self::faults::Faults;

/// The most refusals that are returned for one CRD.
const MAX_REFUSALS: usize = 5;

/// One reason why the API server would refuse a CRD.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Where the cause is written.
    pub place: Place,
    /// What is wrong. It names the keyword or the field.
    pub message: String,
}

/// Returns the reasons why the API server would refuse the CRDs that `apis` were loaded from.
///
/// A fault that several versions share is returned once. A CRD gets at most five refusals, or one if it is written in
/// apiextensions v1beta1, and the last of them counts the rest.
pub fn refusals<'a>(apis: impl IntoIterator<Item = &'a Api>) -> Vec<Refusal> {
    let mut crds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for api in apis {
        if let Some(kind) = api.kind.as_ref().filter(|kind| !kind.is_bound) {
            crds.entry((kind.group(), &kind.name)).or_default().push((api, kind));
        }
    }
    crds.values().flat_map(|versions| check_crd(versions)).collect()
}

fn check_crd(versions: &[(&Api, &Kind)]) -> Vec<Refusal> {
    let faults = Faults::default();
    let has_storage = versions.iter().any(|(_, kind)| kind.entry["storage"] == true);
    let mut documents = HashSet::new();
    for (api, kind) in versions {
        if documents.insert(Arc::as_ptr(&kind.outline)) {
            // A v1beta1 CRD can only be installed in the v1 form that the generated `crd()` returns.
            let crd = if is_beta(kind) { &kind.crd } else { &*kind.outline };
            manifest::check(crd, has_storage, faults.at(&kind.crd_place));
        }
        version::check(&kind.entry, api.root(), faults.at(&kind.place));
        check_schema(api, kind, &faults);
    }

    let is_beta = versions.iter().all(|(_, kind)| is_beta(kind));
    let mut refusals = faults.into_refusals();
    let limit = if is_beta { 1 } else { MAX_REFUSALS };
    let omitted = refusals.len().saturating_sub(limit);
    refusals.truncate(limit);
    if let Some(last) = refusals.last_mut() {
        if is_beta {
            last.message.insert_str(0, "in apiextensions v1, ");
        }
        if omitted > 0 {
            last.message += &format!(" (and {omitted} more in this CRD)");
        }
    }
    refusals
}

fn check_schema(api: &Api, kind: &Kind, faults: &Faults) {
    let (root, written, before) = (api.root(), api.written.json(), faults.count());
    let at = faults.at(&root.place);
    structure::check(&written, kind.info().has_status, at);
    // The server also stops here. From now on there is no `$ref`, so the nodes form the same tree as `written`.
    if faults.count() == before {
        defaults::check(root, at);
        rules::check(root, &written, at);
    }
}

fn is_beta(kind: &Kind) -> bool {
    kind.outline["apiVersion"] == "apiextensions.k8s.io/v1beta1"
}
