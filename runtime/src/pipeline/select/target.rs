//! A config in one of its uses.

use std::hash::Hash;
use std::rc::Rc;

use keelgen_boot::{ClusterId, Origin, Problems, Role, Version};
use keelgen_secrets::InitNode;

use crate::common::{Config, Id, Object, Registration, Subject};
use crate::options::Options;
use crate::pipeline::convert::Bootstrap;
use crate::pipeline::link::{CONTROL_PLANE_ROLES, Group, Use, control_plane_roles};
use crate::pipeline::load::Size;

/// One thing that `--select` can name.
pub struct Target<'a> {
    pub id: Id,
    pub origin: Origin,
    pub config: Rc<dyn Config>,
    /// The fields of a control plane that only a management cluster acts on.
    pub managed_fields: Vec<Origin>,
    pub used: Use<'a>,
}

impl<'a> Target<'a> {
    /// Completes `used` with what only the config itself can tell.
    pub(super) fn new(object: &Object<Bootstrap>, mut used: Use<'a>) -> Self {
        let Object { id, origin, value: Bootstrap { config, control_plane, managed_fields }, .. } = object;
        if used.roles.is_empty() {
            used.roles = if id.is_control_plane() { CONTROL_PLANE_ROLES.to_vec() } else { config.likely_roles() };
        }
        let size = match used.roles.len() {
            _ if id.is_control_plane() => Size::Replicas(control_plane.replicas.filter(|_| config.is_per_machine())),
            1 if !id.is_template() => Size::Single,
            count => Size::Replicas(count.try_into().ok()),
        };
        used.groups.get_or_insert_with(|| vec![Group::new(id, &used.roles, size, origin)]);
        used.version = used.version.or_else(|| config.version()).or_else(|| used.cluster?.value.version.clone());
        let template = control_plane.machine_template.clone().unwrap_or_default();
        let inherited = Registration::new(&template.spec.unwrap_or_default().taints, &template.metadata);
        used.registration = used.registration.over(inherited);
        let managed_fields = managed_fields.clone();
        Self { id: id.clone(), origin: origin.clone(), config: config.clone(), managed_fields, used }
    }

    /// Whether it is a bootstrap config. The other targets are the objects of AKS, which have one role each.
    pub fn is_bootstrap(&self) -> bool {
        self.config.subject() == Subject::Machines
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.used.groups.iter().flatten()
    }

    /// Every object that `--select` may name it by. A group in a Cluster's topology counts as one.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.used.users.iter().copied().chain(self.groups().map(|group| &group.id)).chain([&self.id])
    }

    /// Whether `selector` is absent, or names it.
    pub fn is_selected_by(&self, selector: Option<&str>) -> bool {
        selector.is_none_or(|selector| self.ids().any(|id| id.is_selected_by(selector)))
    }

    /// A single config may get a role that the manifests don't give it, but a control plane is never a worker.
    pub fn can_take(&self, role: Role) -> bool {
        !(self.id.is_control_plane() && role == Role::Worker)
    }

    /// The name of its Cluster object.
    pub fn cluster_name(&self) -> Option<&str> {
        self.used.cluster.map(|cluster| cluster.id.name.as_str())
    }

    /// The cluster whose Secrets it uses.
    pub fn cluster_id(&self, options: &Options) -> ClusterId {
        ClusterId {
            namespace: self.used.cluster.map_or(&self.id, |cluster| &cluster.id).namespace.clone(),
            ..ClusterId::named(options.cluster_name.as_deref().or(self.cluster_name()))
        }
    }

    /// Its Cluster object.
    pub fn cluster(&self) -> Option<&'a Id> {
        self.used.cluster.map(|cluster| &cluster.id)
    }

    pub fn version(&self, options: &Options, problems: &mut Problems) -> Option<Version> {
        let own = || self.used.version.as_ref().and_then(|(text, origin)| problems.accept(origin, text.parse()));
        options.kubernetes_version.clone().or_else(own)
    }

    /// Once a cluster has had an init node, that machine keeps the role, and every other one joins.
    pub(super) fn keep_init_node(&mut self, first: &InitNode) {
        let Use { groups, owners, roles, .. } = &mut self.used;
        let Some([group]) = groups.as_deref_mut() else { return };
        if owners.is_empty() || *roles == [Role::Worker] {
            return;
        }
        // The config may have been rendered before it had a Machine.
        let is_adopted = first.object == self.id.to_string() && roles.contains(&Role::Init);
        *roles = control_plane_roles(first.object == group.id.to_string() || is_adopted, group.size);
        group.roles.clone_from(roles);
    }

    /// The uses of a config can boot from the same data if this is equal.
    pub(super) fn likeness(&self) -> impl Hash + Eq + use<'a> {
        let (Registration { taints, labels, .. }, version) = (&self.used.registration, self.used.version.as_ref());
        (self.cluster(), taints.clone(), labels.clone(), version.map(|(text, _)| text.clone()))
    }

    /// Adds another use of the same config.
    pub(super) fn merge(&mut self, other: Use<'a>) {
        let used = &mut self.used;
        used.users.extend(other.users);
        used.owners.extend(other.owners);
        used.registration.reserved_labels.extend(other.registration.reserved_labels);
        for patch in other.skipped_patches {
            if used.skipped_patches.iter().all(|known| known.name != patch.name) {
                used.skipped_patches.push(patch);
            }
        }
        used.groups.get_or_insert_default().extend(other.groups.into_iter().flatten());
        used.roles.extend(other.roles);
        used.roles.sort();
        used.roles.dedup();
    }
}
