//! Checks the CRDs that a model was loaded from. Faults that stop the loader, such as a bad rule, can't occur here.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use keelgen_model::{Api, Kind, Release};
use keelgen_support::document::Diagnostic;
use keelgen_support::parallel;

use super::faults::{Faults, Refusal};
use super::version::Version;
use super::{decoding, manifest};

/// The most warnings for one CRD.
const MAX_WARNINGS: usize = 5;

/// Returns the reasons why the API server would refuse the CRDs that `apis` were loaded from.
pub fn refusals<'a>(apis: impl IntoIterator<Item = &'a Api>, release: Release) -> Vec<Refusal> {
    by_crd(apis).flat_map(|versions| check_crd(&versions, release)).collect()
}

/// The same as warnings. A fault that several versions share is given once. A CRD gets at most five warnings, or one if
/// it is written in apiextensions v1beta1, and the last of them counts the rest.
pub fn installation_warnings<'a>(apis: impl IntoIterator<Item = &'a Api>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for mut refusals in parallel::map(&Vec::from_iter(by_crd(apis)), |versions| check_crd(versions, Release::STANDARD))
    {
        let mut seen = HashSet::new();
        // The path of a version is `spec.versions[index]`.
        let below_version = |it: &Refusal| it.place.path().0.into_iter().skip(3).collect::<Vec<_>>();
        refusals.retain(|it| seen.insert((below_version(it), it.message.clone())));
        let is_beta = refusals.iter().all(|it| it.is_beta);
        let omitted = refusals.split_off(refusals.len().min(if is_beta { 1 } else { MAX_WARNINGS })).len();
        if let Some(last) = refusals.last_mut().filter(|_| omitted > 0) {
            last.message += &format!(" (and {omitted} more in this CRD)");
        }
        for Refusal { place, message, .. } in refusals {
            let form = if is_beta { "in apiextensions v1, " } else { "" };
            warnings.push(place.warning(format!("the API server would refuse to install this CRD: {form}{message}")));
        }
    }
    warnings
}

fn by_crd<'a>(apis: impl IntoIterator<Item = &'a Api>) -> impl Iterator<Item = Vec<(&'a Api, &'a Kind)>> {
    let mut crds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for api in apis {
        if let Some(kind) = api.kind.as_ref().filter(|kind| !kind.is_bound) {
            crds.entry((kind.group(), &kind.name)).or_default().push((api, kind));
        }
    }
    crds.into_values()
}

fn check_crd(versions: &[(&Api, &Kind)], release: Release) -> Vec<Refusal> {
    let has_storage = versions.iter().any(|(_, kind)| kind.entry["storage"] == true);
    let (mut documents, mut refusals) = (HashSet::new(), Vec::new());
    for (api, kind) in versions {
        let is_beta = kind.outline["apiVersion"] == "apiextensions.k8s.io/v1beta1";
        let faults = Faults::default();
        if documents.insert(Arc::as_ptr(&kind.outline)) {
            // A v1beta1 CRD can only be installed in the v1 form that the generated `crd()` returns.
            let crd = if is_beta { &kind.crd } else { &*kind.outline };
            decoding::check(crd, faults.at(&kind.crd_place));
            // A document with one version is often a part of a CRD whose storage version is in another file.
            let is_part = has_storage || crd["spec"]["versions"][1].is_null();
            manifest::check(crd, is_part, faults.at(&kind.crd_place));
        }
        let (root, schema) = (api.root(), api.written.json());
        let version = Version {
            entry: &kind.entry,
            place: &kind.place,
            schema: &schema,
            schema_place: &root.place,
            root: Some(root),
        };
        let found = faults.into_refusals().into_iter().chain(version.check(release));
        refusals.extend(found.map(|refusal| Refusal { is_beta, ..refusal }));
    }
    refusals
}
