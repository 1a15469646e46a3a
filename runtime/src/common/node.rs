//! What a provider is told about the node to render.

use std::collections::BTreeMap;

use keelgen_boot::{ClusterId, Endpoint, Format, Origin, Problems, Role, Version};
use keelgen_capi::objects::ClusterNetwork;
use keelgen_secrets::Token;

use super::inputs::Inputs;
use super::object::Id;
use super::registration::Registration;
use crate::options::Options;

/// One node to render, with what the flags and the other manifests say about it.
pub(crate) struct Node<'a> {
    pub role: Role,
    /// The name from the inventory or `--node-name`, or else a Machine's name if the config is per machine.
    pub name: Option<&'a str>,
    /// All the roles in which its config is used.
    pub roles: &'a [Role],
    /// The Machines, and the groups of them, that use its config.
    pub owners: &'a [&'a MachineMetadata],
    /// The taints and labels that they, or the flags, ask for.
    pub registration: Registration,
    pub version: Option<Version>,
    pub cluster: &'a Cluster,
    pub shared: &'a Shared,
    pub format: Format,
    pub options: &'a Options,
    pub inputs: Inputs<'a>,
}

impl<'a> Node<'a> {
    /// The cluster's endpoint, or else the one that the init node's config names.
    pub fn endpoint(&self) -> Option<&'a Endpoint> {
        self.cluster.endpoint.as_ref().or(self.shared.endpoint.as_ref())
    }

    /// The version that the control plane runs, if the input says.
    pub fn control_plane_version(&self) -> Option<&'a Version> {
        self.shared.version.as_ref().or(self.cluster.control_plane_version.as_ref())
    }

    /// The version, for a provider that cannot do without one.
    pub fn needed_version(&self) -> Result<&Version, &'static str> {
        let missing = "no Machine, control plane or topology gives this config a version; give --kubernetes-version";
        self.version.as_ref().ok_or(missing)
    }

    /// Refuses a worker of a newer release than its control plane. `--kubernetes-version` gives both the same version.
    pub fn check_skew(&self, own: &str, control_plane: Option<&Version>, origin: &Origin, problems: &mut Problems) {
        let (Ok(own), Some(limit)) = (own.parse::<Version>(), control_plane) else { return };
        if self.role == Role::Worker && self.options.kubernetes_version.is_none() && own.release() > limit.release() {
            let message = format!("a worker's version, {own}, cannot be newer than that of its control plane, {limit}");
            problems.error(origin, message);
        }
    }

    /// Whether its config is used in any of these roles, for this node or another.
    pub fn config_has_role(&self, wanted: &[Role]) -> bool {
        self.roles.iter().chain([&self.role]).any(|role| wanted.contains(role))
    }
}

/// The metadata of a Machine, or that which a group gives to its Machines.
pub(crate) struct MachineMetadata {
    /// A group's Machines have no names yet.
    pub name: Option<String>,
    pub annotations: BTreeMap<String, String>,
    pub origin: Origin,
}

/// A cluster, whether or not the manifests hold a Cluster object.
pub(crate) struct Cluster {
    pub id: ClusterId,
    /// There is a Cluster object.
    pub is_declared: bool,
    pub endpoint: Option<Endpoint>,
    pub network: ClusterNetwork,
    /// The object that its `controlPlaneRef` names.
    pub control_plane: Option<Id>,
    pub control_plane_version: Option<Version>,
    pub origin: Origin,
}

/// What the configs of one cluster tell each other.
#[derive(Default)]
pub(crate) struct Shared {
    /// The endpoint that the init node's config names.
    pub endpoint: Option<Endpoint>,
    /// The version that the init node's config names, where that overrides the version of its Machine.
    pub version: Option<Version>,
    /// The port at which the init node takes control plane nodes in, if that is not the API server's.
    pub join_port: Option<i64>,
    /// The roles in which no node can join the init node, each with the reason.
    pub closed_to: Vec<(Role, &'static str)>,
    /// Join tokens that the init node's config registers.
    pub offered_tokens: Vec<Token>,
    /// Join tokens that other configs name, which the init node must register.
    pub wanted_tokens: Vec<Token>,
    /// Hosts at which other configs reach the API server, which its certificate must name.
    pub wanted_hosts: Vec<String>,
}
