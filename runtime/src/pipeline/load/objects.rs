//! Clusters, and the objects that make machines from a config.

use keelgen_boot::Origin;
use keelgen_capi::objects as capi;
use keelgen_support::document::Document;
use serde::Deserialize;

use super::index::Index;
use super::topology::{self, Member};
use crate::common::{Id, MachineMetadata, Object, Registration, filled};

const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";

pub struct Cluster {
    pub metadata: capi::Metadata,
    pub spec: capi::ClusterSpec,
    /// The object that its `controlPlaneRef` names.
    pub control_plane: Option<Id>,
    /// The host and port of its own endpoint, or else of its infrastructure object's.
    pub endpoint: Option<(String, i64, Origin)>,
    /// The Kubernetes version of its topology.
    pub version: Option<(String, Origin)>,
    /// The ClusterClass that it is built from.
    pub class: Option<Id>,
    /// The groups of machines in its topology.
    pub members: Vec<Member>,
}

impl Cluster {
    /// `positions` tells where each object is among `documents`.
    pub fn new(object: &Object<capi::Cluster>, documents: &[Document], positions: &Index<usize>) -> Self {
        let spec = object.value.spec.clone().unwrap_or_default();
        // A management cluster would copy it from there. Every infrastructure provider keeps it as a Cluster does.
        let from_infrastructure = || {
            let id = object.id.follow(spec.infrastructure_ref.as_ref()?)?;
            let index = *positions.get(&id).next()?;
            let endpoint = documents[index].value.pointer("/spec/controlPlaneEndpoint")?;
            let endpoint = capi::Endpoint::deserialize(endpoint).ok()?;
            known(&endpoint, &Origin::document(index))
        };
        let own = spec.control_plane_endpoint.as_ref().and_then(|endpoint| known(endpoint, &object.origin));
        let (topology, origin) = (spec.topology.as_ref(), object.origin.field("spec.topology"));
        let version = topology.and_then(|topology| topology.version.as_deref());
        Self {
            metadata: object.value.metadata.clone().unwrap_or_default(),
            class: topology.and_then(|topology| topology::class_of(topology, &object.id)),
            members: topology.map(|topology| topology::members(topology, &origin)).unwrap_or_default(),
            control_plane: spec.control_plane_ref.as_ref().and_then(|reference| object.id.follow(reference)),
            endpoint: own.or_else(from_infrastructure),
            version: version.map(|text| (with_v(text), origin.field("version"))),
            spec,
        }
    }
}

/// Cluster API's webhook adds the `v`.
fn with_v(version: &str) -> String {
    if version.starts_with(|c: char| c.is_ascii_digit()) { format!("v{version}") } else { version.to_owned() }
}

fn known(endpoint: &capi::Endpoint, document: &Origin) -> Option<(String, i64, Origin)> {
    let port = endpoint.port.filter(|port| *port != 0)?;
    Some((filled(&endpoint.host)?, port.into(), document.field("spec.controlPlaneEndpoint")))
}

/// How many machines an object asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// It is one machine, which has the object's name.
    Single,
    Replicas(Option<i32>),
}

impl Size {
    pub fn replicas(self) -> i32 {
        if let Self::Replicas(Some(replicas)) = self { replicas } else { 1 }
    }
}

/// A Machine, or a deployment, set or pool of them.
pub struct Owner {
    pub cluster: Option<String>,
    pub config: Option<Id>,
    pub infrastructure: Option<Id>,
    pub version: Option<String>,
    pub is_control_plane: bool,
    pub size: Size,
    pub metadata: MachineMetadata,
    pub registration: Registration,
    /// Where the machine's spec is.
    pub spec: Origin,
}

impl Owner {
    pub fn of_machine(object: &Object<capi::Machine>) -> Self {
        let capi::Machine { metadata, spec, .. } = object.value.clone();
        Self::new(&object.id, metadata, spec.unwrap_or_default(), Size::Single, &object.origin)
    }

    pub fn of_group(object: &Object<capi::MachineDeployment>) -> Self {
        let group = object.value.spec.clone().unwrap_or_default();
        let template = group.template.unwrap_or_default();
        let mut machine = template.spec.unwrap_or_default();
        machine.cluster_name = group.cluster_name.or(machine.cluster_name);
        let origin = object.origin.field("spec.template");
        Self::new(&object.id, template.metadata, machine, Size::Replicas(group.replicas), &origin)
    }

    /// `origin` is the place of the object that has `metadata` and `spec`.
    fn new(id: &Id, metadata: Option<capi::Metadata>, spec: capi::MachineSpec, size: Size, origin: &Origin) -> Self {
        let registration = Registration::new(&spec.taints, &metadata);
        let metadata = metadata.unwrap_or_default();
        Self {
            cluster: filled(&spec.cluster_name),
            config: spec.bootstrap.and_then(|bootstrap| id.follow(&bootstrap.config_ref?)),
            infrastructure: spec.infrastructure_ref.and_then(|reference| id.follow(&reference)),
            version: filled(&spec.version),
            is_control_plane: metadata.labels.is_some_and(|labels| labels.contains_key(CONTROL_PLANE_LABEL)),
            size,
            registration,
            metadata: MachineMetadata {
                name: (size == Size::Single).then(|| id.name.clone()),
                annotations: metadata.annotations.unwrap_or_default(),
                origin: origin.field("metadata"),
            },
            spec: origin.field("spec"),
        }
    }
}
