//! Clusters, and the objects that make machines from a config.

use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects as capi;
use keelgen_support::document::Document;
use serde::Deserialize;
use serde_json::Value;

use super::machines::Size;
use super::{Id, Object};
use crate::provider::MachineMetadata;
use crate::registration::Registration;

const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";

pub(super) struct Cluster {
    pub spec: capi::ClusterSpec,
    /// Host and port, its own or else those of its infrastructure object.
    pub endpoint: Option<(String, i64, Origin)>,
}

impl Cluster {
    pub fn read(object: &Object<&Document>, documents: &[Document], problems: &mut Problems) -> Option<Self> {
        let spec = object.decode::<capi::Cluster>(problems)?.spec.unwrap_or_default();
        // A management cluster would copy it from there. Every infrastructure provider keeps it as a Cluster does.
        let from_infrastructure = || {
            let id = object.id.follow(spec.infrastructure_ref.as_ref()?)?;
            let (index, document) = documents.iter().enumerate().find(|(_, document)| Id::of(document).is(&id))?;
            let endpoint = capi::Endpoint::deserialize(document.value.pointer("/spec/controlPlaneEndpoint")?).ok()?;
            known(&endpoint, &Origin::document(index))
        };
        let own = spec.control_plane_endpoint.as_ref().and_then(|endpoint| known(endpoint, &object.origin));
        let endpoint = own.or_else(from_infrastructure);
        Some(Self { spec, endpoint })
    }
}

fn known(endpoint: &capi::Endpoint, document: &Origin) -> Option<(String, i64, Origin)> {
    let host = endpoint.host.clone().filter(|host| !host.is_empty())?;
    let port = endpoint.port.filter(|port| *port != 0)?;
    Some((host, port.into(), document.field("spec.controlPlaneEndpoint")))
}

/// A Machine, or a deployment, set or pool of them.
pub(super) struct Owner {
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
    pub fn read(object: &Object<&Document>, problems: &mut Problems) -> Option<Self> {
        let (metadata, machine, cluster, size, spec) = if object.id.kind == "Machine" {
            let machine: capi::Machine = object.decode(problems)?;
            (machine.metadata, machine.spec.unwrap_or_default(), None, Size::Single, "spec")
        } else {
            // Sets and pools are the same, as far as they are read.
            let group = object.decode::<capi::MachineDeployment>(problems)?.spec.unwrap_or_default();
            let template = group.template.unwrap_or_default();
            let size = Size::Replicas(group.replicas);
            (template.metadata, template.spec.unwrap_or_default(), group.cluster_name, size, "spec.template.spec")
        };
        let registration = Registration::new(&machine.taints, &metadata);
        let metadata = metadata.unwrap_or_default();
        let labels = metadata.labels.unwrap_or_default();
        let reference = machine.bootstrap.and_then(|bootstrap| bootstrap.config_ref);
        Some(Self {
            cluster: cluster.or(machine.cluster_name).filter(|name| !name.is_empty()),
            config: reference.and_then(|reference| object.id.follow(&reference)),
            infrastructure: machine.infrastructure_ref.and_then(|reference| object.id.follow(&reference)),
            version: machine.version.filter(|version| !version.is_empty()),
            is_control_plane: labels.contains_key(CONTROL_PLANE_LABEL),
            size,
            registration,
            metadata: MachineMetadata {
                name: (size == Size::Single).then(|| object.id.name.clone()),
                annotations: metadata.annotations.unwrap_or_default(),
                origin: object.origin.field(if size == Size::Single { "metadata" } else { "spec.template.metadata" }),
            },
            spec: object.origin.field(spec),
        })
    }
}

/// What an admitted control plane, or a template of one, registers the Nodes of its machines with.
pub(super) fn of_machine_template(config: &Value) -> Registration {
    let template = &config.pointer("/spec/template/spec").unwrap_or(&config["spec"])["machineTemplate"];
    // v1beta2 moved the taints into `spec`.
    let taints = template.pointer("/spec/taints").unwrap_or(&template["taints"]);
    let metadata = Deserialize::deserialize(&template["metadata"]).unwrap_or_default();
    Registration::new(&Deserialize::deserialize(taints).unwrap_or_default(), &metadata)
}
