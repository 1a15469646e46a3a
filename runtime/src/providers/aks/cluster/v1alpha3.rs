//! What is particular to the requests of v1alpha3.

use std::ops::RangeInclusive;

use keelgen_boot::Problems;

use super::model::{ManagedCluster, Pool};

pub(super) const API_VERSION: &str = "2020-02-01";

/// How many nodes a pool may have in that version.
pub(super) const POOL_SIZES: RangeInclusive<i32> = 1..=100;

/// The pool that is created with the cluster.
pub(super) fn first_pool<'a>(cluster: &'a ManagedCluster, problems: &mut Problems) -> Option<&'a Pool> {
    let origin = cluster.origin.field("spec.defaultPoolRef.name");
    let missing = "names no AzureManagedMachinePool among the inputs, and AKS creates no cluster without a pool";
    // A control plane may be kept apart from all its pools, but among pools a wrong name is a mistake.
    if cluster.pools.is_empty() {
        problems.warn(&origin, format!("{missing}; this request can only update a cluster that exists"));
        return None;
    }
    problems.accept(&origin, cluster.default_pool().ok_or(missing))
}
