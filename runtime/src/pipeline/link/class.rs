//! The uses of the templates of ClusterClasses.

use super::machines::Group;
use super::used::{Placement, Use};
use crate::common::{Id, Object};
use crate::pipeline::load::{Class, Cluster, Index, Manifests, Member, Size, Slot};

/// Files a use under its template for each group of machines that a Cluster makes. A template that has no machines
/// gets one use too.
pub(super) fn add_uses<'a>(manifests: &'a Manifests<'_>, uses: &mut Index<Use<'a>>) {
    let users: Index<_> = manifests.clusters.iter().filter_map(|it| Some((it.value.class.clone()?, it))).collect();
    for class in &manifests.classes {
        let clusters: Vec<_> = users.get(&class.id).copied().map(Some).collect();
        for cluster in if clusters.is_empty() { vec![None] } else { clusters } {
            add_uses_by(cluster, class, uses);
        }
    }
}

fn add_uses_by<'a>(cluster: Option<&'a Object<Cluster>>, class: &'a Object<Class>, uses: &mut Index<Use<'a>>) {
    let members = |slot: &'a Slot| cluster.into_iter().flat_map(|it| &it.value.members).filter(|it| slot.holds(it));
    let slots = || class.value.slots.iter().filter_map(|slot| Some((slot.template_id(&class.id)?, slot)));
    let mut used = Index::default();
    for (template, slot) in slots() {
        for member in members(slot) {
            used.insert(template.clone(), ());
            uses.insert(template.clone(), new_use(cluster, class, slot, Some(member)));
        }
    }
    for (template, slot) in slots() {
        if used.get(&template).next().is_none() {
            used.insert(template.clone(), ());
            uses.insert(template, new_use(cluster, class, slot, None));
        }
    }
}

fn new_use<'a>(
    cluster: Option<&'a Object<Cluster>>,
    class: &'a Object<Class>,
    slot: &'a Slot,
    member: Option<&'a Member>,
) -> Use<'a> {
    let (roles, inherited) = (slot.part.roles(), slot.registration.clone());
    let group = |cluster: &Object<Cluster>, member: &Member| {
        let id = Id::new(&slot.part.to_string(), &format!("{}-{}", cluster.id.name, member.name));
        Group::new(&id, roles, Size::Replicas(member.replicas), &cluster.origin)
    };
    Use {
        users: cluster.iter().map(|cluster| &cluster.id).collect(),
        roles: roles.to_vec(),
        groups: cluster.map(|cluster| member.iter().map(|member| group(cluster, member)).collect()),
        registration: member.map(|member| member.registration.clone()).unwrap_or_default().over(inherited),
        cluster,
        version: cluster.and_then(|cluster| cluster.value.version.clone()),
        placement: Some(Placement { class, slot, member }),
        ..Use::default()
    }
}
