//! What the rest of the crate asks of a bootstrap provider.

use std::collections::BTreeMap;

use keelgen_boot::format::Format;
use keelgen_boot::plan::Plan;
use keelgen_boot::values::{ClusterId, Endpoint, Role, Version};
use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects::ClusterNetwork;
use keelgen_secrets::{Secrets, Token};
use keelgen_support::catalog::Validators;
use keelgen_support::document::Document;
use serde_json::Value;

use crate::Options;
use crate::manifests::Id;
use crate::registration::Registration;

/// How one provider's documents become configs.
pub(crate) struct Provider {
    /// A judge for each of its kinds.
    pub validators: fn() -> Validators<'static>,
    /// Mends one of its documents, with a warning, before that is judged.
    pub prepare: fn(&mut Document, &Origin, &mut Problems),
    pub read: Read,
}

/// Reads an object as a judge admitted it, and as it was written. Not every kind is a config.
type Read = fn(admitted: &Value, written: &Value, &Origin, &mut Problems) -> Option<Box<dyn Config>>;

/// One admitted object from which nodes can be rendered.
pub(crate) trait Config {
    /// Whether it describes a whole control plane. The roles of any other config depend on its Machines.
    fn is_control_plane(&self) -> bool;

    /// The roles that its content suggests, for when no Machine says.
    fn likely_roles(&self) -> Vec<Role>;

    /// The Kubernetes version that it names itself.
    fn version(&self) -> Option<(&str, Origin)>;

    /// The format that it asks for.
    fn format(&self) -> Format;

    /// Adds what it says, in `role`, that the cluster's other nodes must know.
    fn share(&self, role: Role, shared: &mut Shared);

    /// Whether its data holds the machine's name, so that each machine needs its own.
    fn is_per_machine(&self) -> bool {
        false
    }

    /// Whether its cluster's control plane nodes join through an API of their own, which `--join-endpoint` names.
    fn has_join_api(&self) -> bool {
        false
    }

    /// How many machines it asks for, if it is a control plane.
    fn replicas(&self) -> Option<i32> {
        None
    }

    /// Whether a join token admits only one node.
    fn spends_join_token(&self) -> bool {
        false
    }

    /// A group that the cluster binds to the role `cluster-admin`, if `node` creates it.
    fn admin_group(&self, _node: &Node<'_>) -> Option<&'static str> {
        None
    }

    /// What must happen before `node` can be rendered, if anything. It is an error, unless all nodes are rendered:
    /// then the node is left out, and the user is told this.
    fn awaits(&self, _node: &Node<'_>, _secrets: &Secrets) -> Option<String> {
        None
    }

    /// What `node` does at first boot. There is no plan only if an error was added to `problems`.
    fn plan(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Plan>;

    /// What is left to the user before `node` is of use, a sentence each.
    fn remaining(&self, node: &Node<'_>) -> Vec<String>;
}

/// One node to render, with what the flags and the other manifests say about it.
pub(crate) struct Node<'a> {
    pub role: Role,
    /// `--node-name`, or else the machine's name, which is given only to a config that is per machine.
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
    /// Whether the format writes files straight below `/run`. Otherwise a step must copy them there.
    pub keeps_run: bool,
    pub options: &'a Options,
    /// Every document, for the objects that a config names.
    pub inputs: &'a [Document],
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
}

/// The metadata of a Machine, or that which a group gives to its Machines.
pub(crate) struct MachineMetadata {
    /// A group's Machines have no names yet.
    pub name: Option<String>,
    pub annotations: BTreeMap<String, String>,
    pub origin: Origin,
}

/// A cluster, whether or not the manifests hold a Cluster object.
#[derive(Clone)]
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
    /// The version that the init node's config names, where that beats the version of its Machine.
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
