//! Follows the references between objects, to find each config's cluster, roles and Kubernetes version.

use keelgen_boot::values::{ClusterId, Endpoint, Role, Version};
use keelgen_boot::{Origin, Problems};
use keelgen_secrets::{InitNode, Secrets};

use super::class::{self, Slot};
use super::machines::{Group, Size};
use super::objects::{self, Owner};
use super::{Id, Manifests, Object};
use crate::Options;
use crate::provider::{Cluster, Config, MachineMetadata};
use crate::registration::Registration;

type ClusterObject = Object<objects::Cluster>;
type ConfigObject = Object<Box<dyn Config>>;

/// A config as it is used in one cluster, at one version, and with one set of taints and labels.
pub(crate) struct Target<'a> {
    pub config: &'a ConfigObject,
    /// The machines, groups and Clusters that use it so.
    pub users: Vec<&'a Id>,
    pub owners: Vec<&'a MachineMetadata>,
    pub roles: Vec<Role>,
    pub registration: Registration,
    /// The patches of a ClusterClass that would change it.
    pub patches: Vec<(String, Origin)>,
    pub(super) groups: Vec<Group>,
    cluster: Option<&'a ClusterObject>,
    version: Option<(&'a str, Origin)>,
}

impl Target<'_> {
    pub fn shares_cluster_with(&self, other: &Self) -> bool {
        self.cluster.map(|cluster| &cluster.id) == other.cluster.map(|cluster| &cluster.id)
    }

    pub fn version(&self, options: &Options, problems: &mut Problems) -> Option<Version> {
        let own = || self.version.as_ref().and_then(|(text, origin)| problems.accept(origin, text.parse::<Version>()));
        options.kubernetes_version.clone().or_else(own)
    }

    /// The name of its Cluster object.
    pub fn cluster_name(&self) -> Option<&str> {
        self.cluster.map(|cluster| cluster.id.name.as_str())
    }

    /// Which cluster's Secrets it uses.
    pub fn cluster_id(&self, options: &Options) -> ClusterId {
        ClusterId {
            namespace: self.cluster.map_or(&self.config.id, |cluster| &cluster.id).namespace.clone(),
            ..ClusterId::named(options.cluster_name.as_deref().or(self.cluster_name()))
        }
    }

    /// Every object that `--select` may name it by. A group in a Cluster's topology counts as one.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.users.iter().copied().chain(self.groups.iter().map(|group| &group.id)).chain([&self.config.id])
    }

    /// Once a cluster has had an init node, that machine keeps the role, and every other one joins.
    fn keep_init_node(&mut self, first: &InitNode) {
        let [group] = self.groups.as_mut_slice() else { return };
        if self.owners.is_empty() || self.roles == [Role::Worker] {
            return;
        }
        // The config may have been rendered before it had a Machine.
        let is_adopted = first.object == self.config.id.to_string() && self.roles.contains(&Role::Init);
        self.roles = match (first.object == group.id.to_string() || is_adopted, group.size) {
            (true, Size::Single) => vec![Role::Init],
            (true, _) => vec![Role::Init, Role::ControlPlane],
            (false, _) => vec![Role::ControlPlane],
        };
        group.roles.clone_from(&self.roles);
    }
}

impl Manifests {
    /// Every use of every config, in the order of the configs.
    pub fn targets(&self, options: &Options, secrets: &Secrets) -> Vec<Target<'_>> {
        let picked = self.picked_cluster(options);
        let fallback = picked.or(self.clusters.first().filter(|_| self.clusters.len() == 1));
        let mut targets: Vec<Target<'_>> = Vec::new();
        for mut target in self.configs.iter().flat_map(|config| self.uses(config)) {
            let by_label = || self.cluster_named(target.config.cluster_label.as_deref()?, &target.config.id);
            target.cluster = target.cluster.or_else(by_label).or(fallback);
            let topology = || topology_version(target.cluster?);
            target.version = target.version.or_else(|| target.config.value.version()).or_else(topology);
            let inherited = self.registrations.get(&target.config.id).cloned().unwrap_or_default();
            target.registration = target.registration.over(inherited);
            if let Some(first) = secrets.init_node(&target.cluster_id(options)) {
                target.keep_init_node(&first);
            }
            let is_alike = |known: &&mut Target<'_>| {
                known.config.id == target.config.id
                    && known.shares_cluster_with(&target)
                    && known.registration.is_like(&target.registration)
                    && known.version.as_ref().map(|(text, _)| text) == target.version.as_ref().map(|(text, _)| text)
            };
            match targets.iter_mut().find(is_alike) {
                Some(known) => {
                    known.users.extend(target.users);
                    known.owners.extend(target.owners);
                    known.registration.reserved_labels.extend(target.registration.reserved_labels);
                    for patch in target.patches {
                        if !known.patches.contains(&patch) {
                            known.patches.push(patch);
                        }
                    }
                    known.groups.extend(target.groups);
                    known.roles.extend(target.roles);
                    known.roles.sort();
                    known.roles.dedup();
                }
                None => targets.push(target),
            }
        }
        targets.retain(|target| picked.is_none_or(|picked| target.cluster_name() == Some(&picked.id.name)));
        targets
    }

    /// The Cluster that `--cluster-name` names.
    pub(super) fn picked_cluster(&self, options: &Options) -> Option<&ClusterObject> {
        self.clusters.iter().find(|cluster| options.cluster_name.as_ref() == Some(&cluster.id.name))
    }

    fn uses<'a>(&'a self, config: &'a ConfigObject) -> Vec<Target<'a>> {
        let whole_control_plane = || vec![Role::Init, Role::ControlPlane];
        let own_group = |roles: &[Role]| {
            let size = match roles.len() {
                _ if config.value.is_control_plane() => Size::Replicas(config.value.replicas()),
                1 if !config.id.kind.ends_with("Template") => Size::Single,
                count => Size::Replicas(count.try_into().ok()),
            };
            Group::new(&config.id, roles, size, &config.origin)
        };
        let target = |user: Option<&'a Id>, roles: Vec<Role>, cluster, version| Target {
            groups: vec![own_group(&roles)],
            config,
            users: user.into_iter().collect(),
            owners: Vec::new(),
            roles,
            registration: Registration::default(),
            patches: Vec::new(),
            cluster,
            version,
        };
        let mut uses = Vec::new();
        for owner in self.owners.iter().filter(|owner| owner.value.config.as_ref().is_some_and(|id| id.is(&config.id)))
        {
            let cluster = owner.value.cluster.as_ref().or(owner.cluster_label.as_ref());
            let cluster = cluster.and_then(|name| self.cluster_named(name, &owner.id));
            let version = owner.value.version.as_deref().map(|text| (text, owner.value.spec.field("version")));
            let used = target(Some(&owner.id), self.roles_of(owner), cluster, version);
            let groups = vec![Group::new(&owner.id, &used.roles, owner.value.size, &owner.origin)];
            let registration = owner.value.registration.clone();
            uses.push(Target { groups, registration, owners: vec![&owner.value.metadata], ..used });
        }
        for cluster in self.clusters.iter().filter(|it| control_plane_of(it).is_some_and(|id| id.is(&config.id))) {
            uses.push(target(Some(&cluster.id), whole_control_plane(), Some(cluster), None));
        }
        for class in &self.classes {
            let slots = class::slots(class, &config.id);
            let Some(first) = slots.first() else { continue };
            let roles = if *first == Slot::ControlPlane { whole_control_plane() } else { vec![Role::Worker] };
            let patches = class::patches(class, &config.id, &slots);
            let is_user = |cluster: &&ClusterObject| {
                let topology = cluster.value.spec.topology.as_ref();
                topology.is_some_and(|topology| class::is_built_from(&cluster.id, topology, class))
            };
            let mut clusters: Vec<_> = self.clusters.iter().filter(is_user).map(Some).collect();
            clusters.extend(clusters.is_empty().then_some(None));
            for cluster in clusters {
                let used = |groups, registration| {
                    let version = cluster.and_then(topology_version);
                    let used = target(cluster.map(|cluster| &cluster.id), roles.clone(), cluster, version);
                    Target { patches: patches.clone(), groups, registration, ..used }
                };
                let groups = cluster.map(|cluster| class::groups(cluster, class, &slots)).unwrap_or_default();
                if groups.is_empty() {
                    let own = cluster.is_none().then(|| own_group(&roles));
                    uses.push(used(own.into_iter().collect(), class::registration(class, *first)));
                }
                for (group, registration) in groups {
                    uses.push(used(vec![group], registration));
                }
            }
        }
        if uses.is_empty() {
            let roles =
                if config.value.is_control_plane() { whole_control_plane() } else { config.value.likely_roles() };
            uses.push(target(None, roles, None, None));
        }
        uses
    }

    /// The first control plane Machine inits, unless a control plane object does that.
    fn roles_of(&self, owner: &Object<Owner>) -> Vec<Role> {
        if !owner.value.is_control_plane {
            return vec![Role::Worker];
        }
        let cluster = owner.value.cluster.as_ref().and_then(|name| self.cluster_named(name, &owner.id));
        let is_managed = cluster.and_then(control_plane_of).is_some_and(|id| self.has_config(&id));
        let is_peer = |other: &&Object<Owner>| {
            other.value.is_control_plane && other.value.cluster == owner.value.cluster && other.id.is_beside(&owner.id)
        };
        let is_first = self.owners.iter().find(is_peer).is_some_and(|first| first.id == owner.id);
        match (is_first && !is_managed, owner.id.kind == "Machine") {
            (true, true) => vec![Role::Init],
            (true, false) => vec![Role::Init, Role::ControlPlane],
            (false, _) => vec![Role::ControlPlane],
        }
    }

    pub(super) fn has_config(&self, id: &Id) -> bool {
        self.configs.iter().any(|config| config.id.is(id))
    }

    fn cluster_named(&self, name: &str, beside: &Id) -> Option<&ClusterObject> {
        self.clusters.iter().find(|cluster| cluster.id.name == name && cluster.id.is_beside(beside))
    }

    /// The cluster of `target`, with the flags applied. `targets` are all that there are.
    pub fn cluster(
        &self,
        target: &Target<'_>,
        targets: &[Target<'_>],
        options: &Options,
        problems: &mut Problems,
    ) -> Cluster {
        let object = target.cluster;
        if object.is_none() && !self.clusters.is_empty() {
            let message =
                format!("nothing ties {} to one of the Clusters; pick one with --cluster-name", target.config.id);
            problems.error(&target.config.origin, message);
        }
        let mut own_endpoint = || {
            let (host, port, origin) = object?.value.endpoint.as_ref()?;
            problems.accept(origin, Endpoint::new(host, *port))
        };
        let endpoint = options.endpoint.clone().or_else(&mut own_endpoint);
        let peers = targets.iter().filter(|peer| peer.shares_cluster_with(target));
        let control_plane = peers.filter(|peer| peer.roles != [Role::Worker]).min_by_key(|peer| peer.roles.first());
        Cluster {
            id: target.cluster_id(options),
            is_declared: object.is_some(),
            endpoint,
            network: object.and_then(|cluster| cluster.value.spec.cluster_network.clone()).unwrap_or_default(),
            control_plane: object.and_then(control_plane_of),
            control_plane_version: control_plane.and_then(|peer| peer.version(options, problems)),
            origin: object.map(|cluster| cluster.origin.clone()).unwrap_or_default(),
        }
    }
}

pub(super) fn control_plane_of(cluster: &ClusterObject) -> Option<Id> {
    cluster.id.follow(cluster.value.spec.control_plane_ref.as_ref()?)
}

fn topology_version(cluster: &ClusterObject) -> Option<(&str, Origin)> {
    let version = cluster.value.spec.topology.as_ref()?.version.as_deref()?;
    Some((version, cluster.origin.field("spec.topology.version")))
}
