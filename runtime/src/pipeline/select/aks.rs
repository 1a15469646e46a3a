//! Ties each AzureManagedControlPlane to its Cluster, its pools and the AKS nodes.

use std::rc::Rc;

use keelgen_azure::infrastructure::v1beta1 as api;
use keelgen_boot::{ClusterId, Origin, Problems, Role};

use super::names::file_stem;
use super::target::Target;
use crate::common::{Config, Id, Object};
use crate::options::Options;
use crate::pipeline::convert::AksObjects;
use crate::pipeline::link::Use;
use crate::pipeline::load::{Cluster, Manifests, Owner};
use crate::providers::aks::{AksNode, Api, ManagedCluster, Pool, PoolOwner, PoolRequest};

/// Each cluster followed by its pools, and then the nodes.
pub(super) fn targets<'a>(
    objects: AksObjects,
    manifests: &'a Manifests<'_>,
    options: &Options,
    problems: &mut Problems,
) -> Vec<Target<'a>> {
    let mut clusters: Vec<_> = objects.control_planes.into_iter().map(|it| managed_cluster(it, manifests)).collect();
    for pool in objects.pools {
        add_pool(pool, &mut clusters, manifests, problems);
    }
    if let Some(name) = &options.cluster_name {
        if clusters.iter().any(|it| it.cluster_id.name == *name) || manifests.picked_cluster(options).is_some() {
            clusters.retain(|cluster| cluster.cluster_id.name == *name);
        }
        for cluster in &mut clusters {
            cluster.cluster_id.name.clone_from(name);
        }
    }

    let (clusters, mut targets): (Vec<_>, _) = (clusters.into_iter().map(Rc::new).collect(), Vec::new());
    let mut add = |id: &Id, origin: &Origin, config: Rc<dyn Config>, role, user: Option<&'a Id>| {
        let used = Use { users: user.into_iter().collect(), roles: vec![role], ..Use::default() };
        targets.push(Target { id: id.clone(), origin: origin.clone(), config, managed_fields: Vec::new(), used });
    };
    for cluster in &clusters {
        let user = cluster_of(&cluster.id, manifests).map(|it| &it.id);
        add(&cluster.id, &cluster.origin, cluster.clone(), Role::ControlPlane, user);
        for pool in &cluster.pools {
            let request = Rc::new(PoolRequest { cluster: cluster.clone(), pool: pool.clone() });
            add(&pool.id, &cluster.origin, request, Role::Worker, owner_of(&pool.id, manifests).map(|it| &it.id));
        }
    }
    // A node is named after its file, which may hold several.
    let names: Vec<_> = objects.nodes.iter().map(|node| node.id.name.clone()).collect();
    for (index, manifest) in objects.nodes.into_iter().enumerate() {
        let (own, origin) = (&names[index], manifest.origin.clone());
        let count = |names: &[String]| names.iter().filter(|name| *name == own).count();
        let name =
            file_stem(&if count(&names) > 1 { format!("{own}-{}", count(&names[..index])) } else { own.clone() });
        let id = Id { name, ..manifest.id.clone() };
        let node = AksNode { id: id.clone(), manifest, clusters: clusters.clone() };
        add(&id, &origin, Rc::new(node), Role::Worker, None);
    }
    targets
}

fn cluster_of<'a>(control_plane: &Id, manifests: &'a Manifests<'_>) -> Option<&'a Object<Cluster>> {
    manifests.clusters.iter().find(|cluster| match &cluster.value.control_plane {
        Some(reference) => reference.is(control_plane),
        None => manifests.clusters.len() == 1,
    })
}

fn owner_of<'a>(pool: &Id, manifests: &'a Manifests<'_>) -> Option<&'a Object<Owner>> {
    manifests.owners.iter().find(|owner| owner.value.infrastructure.as_ref().is_some_and(|id| id.is(pool)))
}

fn managed_cluster(
    object: Object<(api::AzureManagedControlPlaneSpec, Api)>,
    manifests: &Manifests<'_>,
) -> ManagedCluster {
    let Object { id, origin, cluster_label, value: (spec, api) } = object;
    let owner = cluster_of(&id, manifests);
    let name = owner.map(|cluster| cluster.id.name.clone()).or(cluster_label).unwrap_or_else(|| id.name.clone());
    let network = |cluster: &Object<Cluster>| {
        (cluster.value.spec.cluster_network.clone().unwrap_or_default(), cluster.origin.field("spec.clusterNetwork"))
    };
    let cluster_id = ClusterId { name, namespace: id.namespace.clone() };
    ManagedCluster { id, origin, spec, api, network: owner.map(network), cluster_id, pools: Vec::new() }
}

fn add_pool(
    pool: Object<api::AzureManagedMachinePoolSpec>,
    clusters: &mut [ManagedCluster],
    manifests: &Manifests<'_>,
    problems: &mut Problems,
) {
    let (owner, id) = (owner_of(&pool.id, manifests), pool.id);
    let named = owner.and_then(|owner| owner.value.cluster.as_ref()).or(pool.cluster_label.as_ref());
    let beside = || clusters.iter().enumerate().filter(|(_, cluster)| cluster.id.is_beside(&id));
    let home = beside()
        .find(|(_, cluster)| named == Some(&cluster.cluster_id.name))
        .or_else(|| beside().find(|(_, it)| it.api == Api::V1alpha3 { default_pool: Some(id.name.clone()) }))
        .or_else(|| beside().find(|(_, it)| beside().count() == 1 && (named.is_none() || it.network.is_none())));
    let Some((home, _)) = home else {
        let message = format!("nothing is rendered for {id}, whose control plane is not among the inputs");
        return problems.warn(&pool.origin, message);
    };
    let owner = owner.map(|owner| PoolOwner {
        origin: owner.origin.clone(),
        replicas: owner.value.size.replicas(),
        version: owner.value.version.clone(),
        registration: owner.value.registration.clone(),
    });
    clusters[home].pools.push(Rc::new(Pool { id, origin: pool.origin, spec: pool.value, owner }));
}
