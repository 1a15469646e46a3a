//! Ties each AzureManagedControlPlane to its Cluster and its pools.

use keelgen_azure::exp::v1alpha3 as api;
use keelgen_boot::Problems;
use keelgen_boot::values::ClusterId;
use keelgen_support::Kind;
use keelgen_support::document::Document;
use serde::Deserialize;
use serde_json::Value;

use super::links::control_plane_of;
use super::machines::Size;
use super::objects::{Cluster, Owner};
use super::{Id, Manifests, Object};
use crate::Options;
use crate::azure::{ManagedCluster, Pool, PoolOwner};

type ControlPlane = Object<api::AzureManagedControlPlaneSpec>;

/// The specs of the two kinds, with their defaults.
#[derive(Default)]
pub(super) struct Managed {
    control_planes: Vec<ControlPlane>,
    pools: Vec<Object<api::AzureManagedMachinePoolSpec>>,
}

impl Managed {
    pub fn takes(id: &Id) -> bool {
        [api::AzureManagedControlPlane::KIND.kind, api::AzureManagedMachinePool::KIND.kind].contains(&&*id.kind)
    }

    pub fn add(&mut self, object: Object<&Document>, admitted: &Value, problems: &mut Problems) {
        let (spec, id) = (&admitted["spec"], &object.id);
        if spec.is_null() {
            problems.error(&object.origin, format!("{id} has no spec"));
        } else if id.kind == api::AzureManagedControlPlane::KIND.kind {
            self.control_planes
                .extend(problems.accept(&object.origin, Deserialize::deserialize(spec)).map(|it| object.with(it)));
        } else {
            self.pools
                .extend(problems.accept(&object.origin, Deserialize::deserialize(spec)).map(|it| object.with(it)));
        }
    }

    pub fn has(&self, id: &Id) -> bool {
        self.control_planes.iter().any(|control_plane| control_plane.id.is(id))
    }
}

impl Manifests {
    /// Those that `--cluster-name` does not pass over.
    pub fn managed_clusters(&self, options: &Options, problems: &mut Problems) -> Vec<ManagedCluster<'_>> {
        let mut clusters: Vec<_> = self.managed.control_planes.iter().map(|it| self.managed_cluster(it)).collect();
        for pool in &self.managed.pools {
            let owner =
                self.owners.iter().find(|it| it.value.infrastructure.as_ref().is_some_and(|id| id.is(&pool.id)));
            let named = owner.and_then(|owner| owner.value.cluster.as_ref()).or(pool.cluster_label.as_ref());
            let beside = || clusters.iter().enumerate().filter(|(_, cluster)| cluster.id.is_beside(&pool.id));
            let home = beside()
                .find(|(_, cluster)| named == Some(&cluster.cluster_id.name))
                .or_else(|| beside().find(|(_, it)| it.spec.default_pool_ref.name.as_ref() == Some(&pool.id.name)))
                .or_else(|| beside().find(|(_, it)| beside().count() == 1 && (named.is_none() || it.owner.is_none())))
                .map(|(index, _)| index);
            match home.and_then(|index| clusters.get_mut(index)) {
                Some(home) => home.pools.push(Pool { id: &pool.id, spec: &pool.value, owner: owner.map(pool_owner) }),
                None => {
                    let id = &pool.id;
                    let message = format!("nothing is rendered for {id}, whose control plane is not among the inputs");
                    problems.warn(&pool.origin, message);
                }
            }
        }
        let Some(name) = &options.cluster_name else { return clusters };
        let is_named = |cluster: &ManagedCluster<'_>| cluster.cluster_id.name == *name;
        if clusters.iter().any(is_named) || self.clusters.iter().any(|cluster| cluster.id.name == *name) {
            clusters.retain(is_named);
        } else {
            clusters.iter_mut().for_each(|cluster| cluster.cluster_id.name.clone_from(name));
        }
        clusters
    }

    fn managed_cluster<'a>(&'a self, control_plane: &'a ControlPlane) -> ManagedCluster<'a> {
        let id = &control_plane.id;
        let is_owner = |cluster: &&Object<Cluster>| match control_plane_of(cluster) {
            Some(reference) => reference.is(id),
            None => self.clusters.len() == 1,
        };
        let owner = self.clusters.iter().find(is_owner);
        let name = owner.map(|cluster| &cluster.id.name).or(control_plane.cluster_label.as_ref()).unwrap_or(&id.name);
        ManagedCluster {
            id,
            origin: &control_plane.origin,
            spec: &control_plane.value,
            owner: owner.map(|cluster| (&cluster.id, cluster.value.spec.cluster_network.as_ref(), &cluster.origin)),
            cluster_id: ClusterId { name: name.clone(), namespace: id.namespace.clone() },
            pools: Vec::new(),
        }
    }
}

fn pool_owner(owner: &Object<Owner>) -> PoolOwner<'_> {
    let replicas = if let Size::Replicas(replicas) = owner.value.size { replicas } else { None };
    PoolOwner {
        id: &owner.id,
        origin: &owner.origin,
        replicas,
        version: owner.value.version.as_deref(),
        registration: &owner.value.registration,
    }
}
