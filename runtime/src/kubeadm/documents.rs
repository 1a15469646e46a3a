//! kubeadm's ClusterConfiguration, InitConfiguration and JoinConfiguration.

use std::time::Duration;

use keelgen_boot::Origin;
use keelgen_boot::plan::File;
use keelgen_boot::values::{Role, Version};
use serde::Serialize;
use serde_json::{Value, json};

use super::dialect::{Dialect, format_seconds};
use super::read::{slot, take};
use super::{Job, parse_endpoint};

/// How long a join waits for the cluster. kubeadm's own 5 minutes are too few for an init node that boots last.
pub(super) const JOIN_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// How a kubeadm with no `encryptionAlgorithm` is told to make P-256 keys.
const ECDSA_GATE: &str = "PublicKeysECDSA";
const LOCAL_MODE_GATE: &str = "ControlPlaneKubeletLocalMode";

const HEALTH_CHECK: &str = "/timeouts/controlPlaneComponentHealthCheckSeconds";
const TLS_BOOTSTRAP: &str = "/timeouts/tlsBootstrapSeconds";
const DISCOVERY: &str = "/timeouts/discoverySeconds";

impl Job<'_> {
    pub(super) fn init(&mut self, dialect: Dialect) -> Vec<(Value, Origin)> {
        let origin = &self.config.origin;
        let mut cluster = self.cluster();
        let mut init = self.node_document(&self.config.spec.init_configuration);
        self.check_ranges(&cluster);
        self.check_release(&cluster);
        self.register_tokens(&mut init);
        if dialect < Dialect::V1beta4 && cluster["encryptionAlgorithm"] == "ECDSA-P256" && self.has_gate(ECDSA_GATE) {
            take(&mut cluster, "/encryptionAlgorithm");
            cluster["featureGates"][ECDSA_GATE] = true.into();
        }
        if dialect < Dialect::V1beta4
            && let Some(seconds) = take(&mut init, HEALTH_CHECK).as_u64()
        {
            *slot(&mut cluster, "/apiServer/timeoutForControlPlane") = format_seconds(seconds);
        }
        vec![
            dialect.finish("ClusterConfiguration", cluster, origin.field("clusterConfiguration"), self.problems),
            dialect.finish("InitConfiguration", init, origin.field("initConfiguration"), self.problems),
        ]
    }

    /// Adds the discovery kubeconfig to `files`, if the config asks for one.
    pub(super) fn join(&mut self, dialect: Dialect, files: &mut Vec<File>) -> Vec<(Value, Origin)> {
        let (origin, options) = (self.config.origin.field("joinConfiguration"), self.node.options);
        let mut join = self.node_document(&self.config.spec.join_configuration);
        if self.node.role == Role::ControlPlane {
            fill(slot(&mut join, "/controlPlane"), json!({}));
        } else if join.get("controlPlane").is_some() {
            self.problems.error(&origin.field("controlPlane"), "a worker cannot have this; use --role control-plane");
        }
        files.extend(self.discover(&mut join, &origin.field("discovery")));

        let has_own_timeout = [DISCOVERY, TLS_BOOTSTRAP].iter().any(|pointer| join.pointer(pointer).is_some());
        let wait = options.join_timeout.or((!has_own_timeout).then_some(JOIN_TIMEOUT)).map(|wait| wait.as_secs());
        if dialect < Dialect::V1beta4 {
            // Here a join reads this from the cluster, where the init node put it.
            take(&mut join, HEALTH_CHECK);
            let own = take(&mut join, TLS_BOOTSTRAP).as_u64().or_else(|| take(&mut join, DISCOVERY).as_u64());
            if let Some(seconds) = wait.or(own) {
                *slot(&mut join, "/discovery/timeout") = format_seconds(seconds);
            }
        } else if let Some(seconds) = wait {
            *slot(&mut join, DISCOVERY) = seconds.into();
        }
        vec![dialect.finish("JoinConfiguration", join, origin, self.problems)]
    }

    /// What an init and a join have in common.
    fn node_document(&self, block: &Option<impl Serialize>) -> Value {
        let mut document = to_document(block);
        if let Some(name) = &self.node.options.node_name {
            *slot(&mut document, "/nodeRegistration/name") = name.as_str().into();
        }
        self.register(&mut document);
        if let Some(seconds) = self.config.retired.health_check_seconds {
            *slot(&mut document, HEALTH_CHECK) = seconds.into();
        }
        document
    }

    fn cluster(&mut self) -> Value {
        let (config, cluster, options) = (self.config, self.node.cluster, self.node.options);
        let origin = config.origin.field("clusterConfiguration");
        let mut document = to_document(&config.spec.cluster_configuration);
        for (pointer, value) in &config.retired.cluster {
            *slot(&mut document, pointer) = value.clone();
        }
        let network = &cluster.network;
        let ranges = |ranges: &Option<keelgen_capi::objects::NetworkRanges>| {
            Some(ranges.as_ref()?.cidr_blocks.as_ref()?.join(","))
        };
        // A flag beats the config, which beats the objects around it.
        for (pointer, around, is_flag) in [
            ("/clusterName", Some(cluster.id.name.clone()), options.cluster_name.is_some()),
            ("/kubernetesVersion", Some(self.version.to_string()), options.kubernetes_version.is_some()),
            ("/controlPlaneEndpoint", cluster.endpoint.as_ref().map(ToString::to_string), options.endpoint.is_some()),
            ("/networking/dnsDomain", network.service_domain.clone(), false),
            ("/networking/podSubnet", ranges(&network.pods), false),
            ("/networking/serviceSubnet", ranges(&network.services), false),
        ] {
            let Some(around) = around.filter(|text| !text.is_empty()) else { continue };
            let own = slot(&mut document, pointer);
            if own.is_null() || is_flag {
                *own = around.into();
                continue;
            }
            let place = origin.field(&pointer[1..].replace('/', "."));
            let differs = format!("differs from {around:?}, which the other manifests give");
            match pointer {
                _ if *own == around => {}
                "/clusterName" if !cluster.is_declared => {}
                // Joins use the Cluster's, so the certificate names both.
                "/controlPlaneEndpoint" => {}
                "/kubernetesVersion"
                    if own
                        .as_str()
                        .and_then(|text| text.parse::<Version>().ok())
                        .is_some_and(|it| it.release() != self.version.release()) =>
                {
                    self.problems.error(&place, format!("{differs} for the node's kubeadm and kubelet"));
                }
                _ => self.problems.warn(&place, format!("{differs}; this one is used")),
            }
        }
        self.name_joined_hosts(&mut document);
        if let Some(endpoint) = self.node.endpoint() {
            self.secrets.remember_endpoint(&cluster.id, endpoint);
        } else if document.get("controlPlaneEndpoint").is_none() {
            let message =
                "the cluster has no endpoint, so no other control plane node can ever join it; give --endpoint";
            self.problems.warn(&config.origin, message);
        }
        if network.api_server_port.is_some_and(|port| port != config.bind_port()) {
            let origin = cluster.origin.field("spec.clusterNetwork.apiServerPort");
            self.problems.warn(&origin, "has no effect with kubeadm; set `localAPIEndpoint.bindPort` in the config");
        }
        if config.is_control_plane && self.has_gate(LOCAL_MODE_GATE) {
            fill(&mut document["featureGates"][LOCAL_MODE_GATE], true.into());
        }
        document
    }

    /// Puts every host at which joins and the kubeconfig reach the API server into its certificate.
    fn name_joined_hosts(&self, cluster: &mut Value) {
        let named = cluster["controlPlaneEndpoint"].as_str().and_then(parse_endpoint);
        let own = self.node.endpoint().map(|endpoint| endpoint.host().to_owned());
        for host in own.iter().chain(&self.node.shared.wanted_hosts).map(|host| host.to_lowercase()) {
            let mut names = cluster["apiServer"]["certSANs"].as_array().cloned().unwrap_or_default();
            if named.as_ref().is_none_or(|named| named.host().to_lowercase() != host)
                && names.iter().all(|name| *name != *host)
            {
                names.push(host.into());
                cluster["apiServer"]["certSANs"] = names.into();
            }
        }
    }
}

pub(super) fn fill(slot: &mut Value, value: Value) {
    if slot.is_null() {
        *slot = value;
    }
}

/// A block of the config as JSON. A missing one is empty.
fn to_document(block: &Option<impl Serialize>) -> Value {
    let mut document = serde_json::to_value(block).unwrap_or_default();
    fill(&mut document, json!({}));
    drop_placeholders(&mut document);
    document
}

/// v1alpha3 requires some fields that may be unset, which users then give as empty or zero.
fn drop_placeholders(value: &mut Value) {
    let Value::Object(entries) = value else { return };
    let is_placeholder = |key: &str, value: &Value| *value == "" || (key == "bindPort" && *value == 0);
    entries.retain(|key, value| !is_placeholder(key, value));
    entries.iter_mut().filter(|(key, _)| *key != "kubeConfig").for_each(|(_, value)| drop_placeholders(value));
}
