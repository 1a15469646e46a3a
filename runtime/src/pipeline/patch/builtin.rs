//! The variable `builtin`, which describes the Cluster and the group of machines that a template is patched for.

use std::collections::BTreeMap;

use keelgen_capi::objects as capi;
use keelgen_secrets::CLUSTER_LABEL;
use serde_json::{Value, json};

use super::names::Names;
use crate::common::Object;
use crate::common::untyped::drop_nulls;
use crate::pipeline::load::{Cluster, Member, Part, Slot};

const TOPOLOGY: &str = "topology.cluster.x-k8s.io";

/// A field that is not set is absent.
pub(super) fn builtin(cluster: &Object<Cluster>, slot: &Slot, member: &Member, names: &Names) -> Value {
    let Cluster { metadata, spec, version, class, .. } = &cluster.value;
    let version = version.as_ref().map(|(text, _)| text);
    let namespace = cluster.id.namespace.as_deref().unwrap_or("default");
    let class_name = class.as_ref().map(|class| &class.name);
    let class_namespace = class.as_ref().and_then(|class| class.namespace.as_deref()).unwrap_or(namespace);
    let mut builtin = json!({"cluster": {
        "name": cluster.id.name,
        "namespace": namespace,
        "uid": metadata.uid,
        "metadata": merged(&cluster.id.name, &[metadata]),
        "topology": {
            "version": version,
            "class": class_name,
            "classNamespace": class_namespace,
            "classRef": {"name": class_name, "namespace": class_namespace},
        },
        "network": spec.cluster_network.as_ref().map(network),
    }});
    let infrastructure = slot.infrastructure.as_ref().map(|_| json!({"name": names.infrastructure}));
    let own = &mut builtin[member.part.key()];
    *own = json!({
        "name": names.object,
        "version": version,
        "replicas": member.replicas,
        "metadata": machine_metadata(cluster, slot, member),
    });
    if member.part == Part::ControlPlane {
        own["machineTemplate"] = infrastructure.map(|it| json!({"infrastructureRef": it})).into();
    } else {
        own["topologyName"] = member.name.as_str().into();
        own["class"] = member.class.as_str().into();
        own["bootstrap"] = json!({"configRef": {"name": names.bootstrap}});
        own["infrastructureRef"] = infrastructure.into();
    }
    drop_nulls(&mut builtin);
    builtin
}

/// The labels and annotations of a control plane, deployment or pool, and of its machines.
pub fn machine_metadata(cluster: &Object<Cluster>, slot: &Slot, member: &Member) -> Value {
    let mut metadata = merged(&cluster.id.name, &[&slot.metadata, &member.metadata]);
    match member.part {
        Part::ControlPlane => {}
        Part::MachineDeployment => metadata["labels"][format!("{TOPOLOGY}/deployment-name")] = json!(member.name),
        Part::MachinePool => metadata["labels"][format!("{TOPOLOGY}/pool-name")] = json!(member.name),
    }
    metadata
}

/// The labels and annotations of `layers`, in which a later one wins, and the labels that Cluster API adds.
fn merged(cluster: &str, layers: &[&capi::Metadata]) -> Value {
    let annotations: BTreeMap<_, _> = layers.iter().flat_map(|it| it.annotations.iter().flatten()).collect();
    let mut labels: BTreeMap<_, _> = layers.iter().flat_map(|it| it.labels.clone().unwrap_or_default()).collect();
    labels.extend([(CLUSTER_LABEL.to_owned(), cluster.to_owned()), (format!("{TOPOLOGY}/owned"), String::new())]);
    let mut metadata = json!({"labels": labels});
    if !annotations.is_empty() {
        metadata["annotations"] = json!(annotations);
    }
    metadata
}

fn network(network: &capi::ClusterNetwork) -> Value {
    let blocks =
        |ranges: &Option<capi::NetworkRanges>| ranges.as_ref()?.cidr_blocks.clone().filter(|it| !it.is_empty());
    let (pods, services) = (blocks(&network.pods), blocks(&network.services));
    let family = |blocks: &Option<Vec<String>>| {
        let is_v6 = |block: &&String| block.contains(':');
        Some(match (blocks.as_ref()?.iter().filter(is_v6).count(), blocks.as_ref()?.len()) {
            (0, _) => "IPv4",
            (v6, all) if v6 == all => "IPv6",
            _ => "DualStack",
        })
    };
    let ip_family = match (family(&pods), family(&services)) {
        (Some(pods), Some(services)) if pods != services && pods != "DualStack" => "Invalid",
        (pods, services) => pods.or(services).unwrap_or("IPv4"),
    };
    let domain = network.service_domain.as_ref().filter(|domain| !domain.is_empty());
    json!({"serviceDomain": domain, "pods": pods, "services": services, "ipFamily": ip_family})
}
