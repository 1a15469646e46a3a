//! The second stage: follows the references between objects, to find how each config is used.

mod class;
mod machines;

use keelgen_boot::{Origin, Role};

pub(super) use class::Slot;
pub(super) use machines::{Group, Machines};

use super::load::{Class, Cluster, Manifests, Owner, Size};
use crate::common::{Id, MachineMetadata, Object, Registration};

pub(super) const CONTROL_PLANE_ROLES: [Role; 2] = [Role::Init, Role::ControlPlane];

/// A config and its uses. Each later stage replaces the config's value, and keeps the uses.
pub(super) type Linked<'a, T> = (Object<T>, Vec<Use<'a>>);

/// How a config is used in one cluster, at one version, and with one set of taints and labels.
#[derive(Default)]
pub(super) struct Use<'a> {
    /// The machines, groups and Clusters that use it in this way.
    pub users: Vec<&'a Id>,
    pub owners: Vec<&'a MachineMetadata>,
    pub roles: Vec<Role>,
    /// Its machines. This is `None` if the config itself says how many there are.
    pub groups: Option<Vec<Group>>,
    pub registration: Registration,
    pub cluster: Option<&'a Object<Cluster>>,
    pub version: Option<(String, Origin)>,
    /// The ClusterClass that has it as a template, and the places in that class.
    pub class: Option<(&'a Class, Vec<Slot<'a>>)>,
    /// The name and place of each patch of that class that would change it, and was not applied.
    pub skipped_patches: Vec<(String, Origin)>,
}

pub(super) fn link<'a, T>(configs: Vec<Object<T>>, manifests: &'a Manifests<'_>) -> Vec<Linked<'a, T>> {
    let mut linked = Vec::new();
    for config in configs {
        let is_config = |reference: &Option<Id>| reference.as_ref().is_some_and(|id| id.is(&config.id));
        let owners = manifests.owners.iter().filter(|owner| is_config(&owner.value.config));
        let mut uses: Vec<_> = owners.map(|owner| use_by_owner(owner, manifests)).collect();
        for cluster in manifests.clusters.iter().filter(|cluster| is_config(&cluster.value.control_plane)) {
            let roles = CONTROL_PLANE_ROLES.to_vec();
            uses.push(Use { users: vec![&cluster.id], roles, cluster: Some(cluster), ..Use::default() });
        }
        for class in &manifests.classes {
            uses.extend(uses_in_class(&config.id, class, manifests));
        }
        linked.push((config, uses));
    }
    linked
}

fn use_by_owner<'a>(owner: &'a Object<Owner>, manifests: &'a Manifests<'_>) -> Use<'a> {
    let cluster = owner.value.cluster.as_ref().or(owner.cluster_label.as_ref());
    let roles = roles_of(owner, manifests);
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
fn roles_of(owner: &Object<Owner>, manifests: &Manifests<'_>) -> Vec<Role> {
    if !owner.value.is_control_plane {
        return vec![Role::Worker];
    }
    let cluster = owner.value.cluster.as_ref().and_then(|name| manifests.cluster_named(name, &owner.id));
    let is_managed = cluster.and_then(|it| it.value.control_plane.as_ref()).is_some_and(|id| manifests.has_config(id));
    let is_peer = |other: &&Object<Owner>| {
        other.value.is_control_plane && other.value.cluster == owner.value.cluster && other.id.is_beside(&owner.id)
    };
    let is_first = manifests.owners.iter().find(is_peer).is_some_and(|first| first.id == owner.id);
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

/// One use for each group of machines that a Cluster makes from the template `config`.
fn uses_in_class<'a>(config: &Id, class: &'a Class, manifests: &'a Manifests<'_>) -> Vec<Use<'a>> {
    let slots = class::slots(class, config);
    let Some(&first) = slots.first() else { return Vec::new() };
    let new_use = |cluster: Option<&'a Object<Cluster>>, groups, registration| Use {
        users: cluster.iter().map(|cluster| &cluster.id).collect(),
        roles: if first == Slot::ControlPlane { CONTROL_PLANE_ROLES.to_vec() } else { vec![Role::Worker] },
        groups,
        registration,
        cluster,
        version: cluster.and_then(|cluster| cluster.value.version.clone()),
        class: Some((class, slots.clone())),
        ..Use::default()
    };
    let mut uses = Vec::new();
    for cluster in manifests.clusters.iter().filter(|cluster| class::is_built_from(cluster, class)) {
        let groups = class::groups(cluster, class, &slots);
        if groups.is_empty() {
            uses.push(new_use(Some(cluster), Some(Vec::new()), class::registration(class, first)));
        }
        for (group, registration) in groups {
            uses.push(new_use(Some(cluster), Some(vec![group]), registration));
        }
    }
    if uses.is_empty() {
        uses.push(new_use(None, None, class::registration(class, first)));
    }
    uses
}
