//! The second stage: follows the references between objects, to find how each config is used.

mod class;
mod machines;
mod used;

use keelgen_boot::Role;

pub(super) use machines::{Group, Machines};
pub(super) use used::{Placement, SkippedPatch, Use};

use super::load::{Index, Manifests, Owner, Size};
use crate::common::{Id, Object};

pub(super) const CONTROL_PLANE_ROLES: [Role; 2] = [Role::Init, Role::ControlPlane];

/// A config and its uses. Each later stage replaces the config's value, and keeps the uses.
pub(super) type Linked<'a, T> = (Object<T>, Vec<Use<'a>>);

pub(super) fn link<'a, T>(configs: Vec<Object<T>>, manifests: &'a Manifests<'_>) -> Vec<Linked<'a, T>> {
    let (mut uses, mut has_control_plane) = (Index::default(), Index::default());
    for owner in &manifests.owners {
        let cluster = Id::new("Cluster", owner.value.cluster.as_deref().unwrap_or_default());
        let cluster = Id { namespace: owner.id.namespace.clone(), ..cluster };
        let is_first = owner.value.is_control_plane && has_control_plane.get(&cluster).next().is_none();
        if owner.value.is_control_plane {
            has_control_plane.insert(cluster, ());
        }
        if let Some(config) = &owner.value.config {
            uses.insert(config.clone(), use_by_owner(owner, roles_of(owner, is_first, manifests), manifests));
        }
    }
    for cluster in &manifests.clusters {
        if let Some(config) = &cluster.value.control_plane {
            let (users, roles) = (vec![&cluster.id], CONTROL_PLANE_ROLES.to_vec());
            uses.insert(config.clone(), Use { users, roles, cluster: Some(cluster), ..Use::default() });
        }
    }
    class::add_uses(manifests, &mut uses);
    let with_uses = |config: Object<T>| {
        let own = uses.get(&config.id).cloned().collect();
        (config, own)
    };
    configs.into_iter().map(with_uses).collect()
}

fn use_by_owner<'a>(owner: &'a Object<Owner>, roles: Vec<Role>, manifests: &'a Manifests<'_>) -> Use<'a> {
    let cluster = owner.value.cluster.as_ref().or(owner.cluster_label.as_ref());
    Use {
        users: vec![&owner.id],
        owners: vec![&owner.value.metadata],
        groups: Some(vec![Group::new(&owner.id, &roles, owner.value.size, &owner.origin)]),
        roles,
        registration: owner.value.registration.clone(),
        cluster: cluster.and_then(|name| manifests.cluster_named(name, &owner.id)),
        version: owner.value.version.clone().map(|text| (text, owner.value.spec.field("version"))),
        ..Use::default()
    }
}

/// The first control plane Machine is the init node, unless a control plane object provides that.
fn roles_of(owner: &Object<Owner>, is_first: bool, manifests: &Manifests<'_>) -> Vec<Role> {
    if !owner.value.is_control_plane {
        return vec![Role::Worker];
    }
    let cluster = owner.value.cluster.as_ref().and_then(|name| manifests.cluster_named(name, &owner.id));
    let is_managed = cluster.and_then(|it| it.value.control_plane.as_ref()).is_some_and(|id| manifests.has_config(id));
    control_plane_roles(is_first && !is_managed, owner.value.size)
}

/// The roles of a group of control plane machines, whose first machine may be the init node.
pub(super) fn control_plane_roles(has_init_node: bool, size: Size) -> Vec<Role> {
    match (has_init_node, size) {
        (true, Size::Single) => vec![Role::Init],
        (true, _) => CONTROL_PLANE_ROLES.to_vec(),
        (false, _) => vec![Role::ControlPlane],
    }
}
