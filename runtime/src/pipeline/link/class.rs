//! The places in a ClusterClass that use a template.

use keelgen_boot::Role;
use keelgen_capi::objects as capi;

use super::machines::Group;
use crate::common::{Id, Object, Registration};
use crate::pipeline::load::{Class, Cluster, Size};

/// A place in a class.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot<'a> {
    ControlPlane,
    Deployment(&'a str),
    Pool(&'a str),
}

/// Whether `cluster` is built from `class`.
pub(super) fn is_built_from(cluster: &Object<Cluster>, class: &Class) -> bool {
    let Some(topology) = &cluster.value.spec.topology else { return false };
    let reference = topology.class_ref.clone().unwrap_or_default();
    let namespace = reference.namespace.or(topology.class_namespace.clone()).or(cluster.id.namespace.clone());
    let name = reference.name.or(topology.class.clone());
    name.is_some_and(|name| class.id.is(&Id { kind: class.id.kind.clone(), name, namespace }))
}

/// The places in `class` that use `config`.
pub(super) fn slots<'a>(class: &'a Class, config: &Id) -> Vec<Slot<'a>> {
    let points_here = |references: [&Option<capi::Reference>; 2]| {
        references.into_iter().flatten().any(|reference| class.id.follow(reference).is_some_and(|id| id.is(config)))
    };
    let uses = |worker: &&capi::WorkerClass| {
        let older = worker.template.as_ref().and_then(|template| template.bootstrap.as_ref());
        worker.bootstrap.as_ref().or(older).is_some_and(|it| points_here([&it.r#ref, &it.template_ref]))
    };
    let name = |worker: &'a capi::WorkerClass| worker.class.as_deref().unwrap_or_default();
    let control_plane = class.value.control_plane.iter().filter(|it| points_here([&it.r#ref, &it.template_ref]));
    let mut slots: Vec<_> = control_plane.map(|_| Slot::ControlPlane).collect();
    if let Some(workers) = &class.value.workers {
        slots.extend(workers.machine_deployments.iter().flatten().filter(uses).map(name).map(Slot::Deployment));
        slots.extend(workers.machine_pools.iter().flatten().filter(uses).map(name).map(Slot::Pool));
    }
    slots
}

/// The machines that the topology of `cluster` puts in `slots`, and what their Nodes are registered with.
pub(super) fn groups(cluster: &Object<Cluster>, class: &Class, slots: &[Slot<'_>]) -> Vec<(Group, Registration)> {
    let Some(topology) = &cluster.value.spec.topology else { return Vec::new() };
    let group = |kind: &str, name: &str, roles: &[Role], replicas| {
        let id = Id::new(kind, &format!("{}-{name}", cluster.id.name));
        Group::new(&id, roles, Size::Replicas(replicas), &cluster.origin)
    };
    let mut groups = Vec::new();
    for slot in slots {
        let (workers, inherited) = (topology.workers.as_ref(), registration(class, *slot));
        let (kind, class, workers) = match slot {
            Slot::ControlPlane => {
                let own = topology.control_plane.clone().unwrap_or_default();
                let group = group("ControlPlane", "control-plane", &[Role::Init, Role::ControlPlane], own.replicas);
                groups.push((group, Registration::new(&own.taints, &own.metadata).over(inherited)));
                continue;
            }
            Slot::Deployment(class) => ("MachineDeployment", class, workers.map(|it| &it.machine_deployments)),
            Slot::Pool(class) => ("MachinePool", class, workers.map(|it| &it.machine_pools)),
        };
        for worker in workers.into_iter().flatten().flatten().filter(|it| it.class.as_deref() == Some(class)) {
            let group = group(kind, worker.name.as_deref().unwrap_or(class), &[Role::Worker], worker.replicas);
            groups.push((group, Registration::new(&worker.taints, &worker.metadata).over(inherited.clone())));
        }
    }
    groups
}

/// What `class` registers the Nodes in `slot` with.
pub(super) fn registration(class: &Class, slot: Slot<'_>) -> Registration {
    let workers = class.value.workers.as_ref();
    let (name, list) = match slot {
        Slot::ControlPlane => {
            let own = class.value.control_plane.as_ref();
            return own.map(|own| Registration::new(&own.taints, &own.metadata)).unwrap_or_default();
        }
        Slot::Deployment(name) => (name, workers.map(|it| &it.machine_deployments)),
        Slot::Pool(name) => (name, workers.map(|it| &it.machine_pools)),
    };
    let found = list.into_iter().flatten().flatten().find(|worker| worker.class.as_deref() == Some(name));
    let Some(worker) = found else { return Registration::default() };
    Registration::new(&worker.taints, worker.template.as_ref().map_or(&worker.metadata, |older| &older.metadata))
}
