//! What a configuration can learn from its era, its control plane, the secrets and the flags.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_aksnodeconfig::aksnodeconfig::v1::VmType;
use keelgen_boot::values::{ClusterId, Role};
use keelgen_boot::{Origin, Problems};
use keelgen_support::document::Severity;
use serde_json::{Value, json};

use super::{AksEra, Draft, Surroundings, kubelet};
use crate::azure::{ManagedCluster, Pool, without_v};
use crate::registration::Registration;

pub(super) const API_SERVER: &str = "api_server_config.api_server_name";
pub(super) const CA: &str = "kubernetes_ca_cert";
const DNS_FLAG: &str = "kubelet_config.kubelet_flags.--cluster-dns";
const DNS_LIST: &str = "kubelet_config.kubelet_config_file_config.cluster_dns";
pub(super) const TOKEN: &str = "bootstrapping_config.tls_bootstrapping_token";
pub(super) const VERSION: &str = "kubernetes_version";

/// The labels by which a node names its pool.
const POOL_LABELS: [&str; 2] = ["kubernetes.azure.com/agentpool", "agentpool"];

/// The only port on which a node looks for the API server.
const PORT: u16 = 443;

/// A value for a field that is unset.
pub(super) struct Fact {
    /// The names of the .proto file, joined by dots.
    pub field: &'static str,
    pub value: Value,
    pub clash: Clash,
}

/// What a fact does if its field has another value.
#[derive(Clone, PartialEq)]
pub(super) enum Clash {
    Yields,
    Overrides,
    /// It is a problem, in which the text names the fact's source.
    Reported(Severity, String),
}

/// At most one fact for each field.
pub(super) fn facts(draft: &Draft<'_>, era: AksEra, around: &Surroundings<'_>, problems: &mut Problems) -> Vec<Fact> {
    let mut facts = Facts { draft, around, problems, found: Vec::new() };
    facts.add(
        "version",
        era.version(),
        if around.options.aks_era.is_some() { Clash::Overrides } else { Clash::Yields },
    );
    facts.of_flags();
    facts.of_secrets();
    let mut registration = Registration::default();
    if let Some(cluster) = around.cluster {
        facts.of_cluster(cluster);
        facts.of_dns(cluster, era);
        facts.of_pool(cluster);
        if let Some(owner) = facts.pool(cluster).and_then(|pool| pool.owner.as_ref()) {
            registration.clone_from(owner.registration);
        }
    }
    facts.found.extend(kubelet::facts(draft, &registration));
    facts.found
}

struct Facts<'a> {
    draft: &'a Draft<'a>,
    around: &'a Surroundings<'a>,
    problems: &'a mut Problems,
    found: Vec<Fact>,
}

impl Facts<'_> {
    /// The first fact about a field wins.
    fn add(&mut self, field: &'static str, value: impl Into<Value>, clash: Clash) {
        if !self.knows(field) {
            self.found.push(Fact { field, value: value.into(), clash });
        }
    }

    fn knows(&self, field: &str) -> bool {
        self.found.iter().any(|fact| fact.field == field)
    }

    fn lacks(&self, field: &str) -> bool {
        self.draft.is_unset(field) && !self.knows(field)
    }

    fn add_endpoint(&mut self, host: &str, port: i64, origin: &Origin, clash: Clash) {
        if port != i64::from(PORT) && !self.knows(API_SERVER) {
            self.problems.error(origin, format!("an AKS node reaches the API server on port {PORT}, not {port}"));
        }
        self.add(API_SERVER, host, clash);
    }

    fn of_flags(&mut self) {
        let options = self.around.options;
        if let Some(version) = &options.kubernetes_version {
            self.add(VERSION, without_v(&version.to_string()), Clash::Overrides);
        }
        if let Some(endpoint) = &options.endpoint {
            self.add_endpoint(endpoint.host(), endpoint.port().into(), &Origin::default(), Clash::Overrides);
        }
        if let Some(token) = &options.join_token {
            self.add(TOKEN, token.reveal(), Clash::Overrides);
        }
    }

    /// Only the Secrets of a cluster that is named: a configuration does not say which it belongs to.
    fn of_secrets(&mut self) {
        let Surroundings { cluster, options, secrets } = self.around;
        let named = options.cluster_name.clone().map(|name| ClusterId { name, namespace: None });
        let Some(id) = cluster.map(|cluster| cluster.cluster_id.clone()).or(named) else { return };
        if self.lacks(CA)
            && let Some(Some(ca)) = self.problems.accept(&self.draft.origin, secrets.key_pair(&id, "ca"))
        {
            self.add(CA, BASE64_STANDARD.encode(ca.certificate), Clash::Yields);
        }
        if self.lacks(TOKEN) {
            let token = secrets.token(&id, Role::Worker, self.problems);
            if let Some(Some(token)) = self.problems.accept(&self.draft.origin, token) {
                self.add(TOKEN, token.reveal(), Clash::Yields);
            }
        }
    }

    /// A node that differs from its cluster in one of these can't be part of it.
    fn of_cluster(&mut self, cluster: &ManagedCluster<'_>) {
        let spec = cluster.spec;
        let clash = |source: &str| Clash::Reported(Severity::Error, format!("spec.{source} of {}", cluster.id));
        let variant = |prefix: &str, value: Option<String>| Some(format!("{prefix}_{}", value?.to_uppercase()));
        let (network, subnet) = cluster.network_names().unzip();
        let values = [
            ("cluster_config.location", "location", Some(spec.location.clone())),
            ("auth_config.subscription_id", "subscriptionID", spec.subscription_id.clone()),
            ("cluster_config.resource_group", "nodeResourceGroupName", Some(spec.node_resource_group_name.clone())),
            (
                "cluster_config.cluster_network_config.vnet_resource_group",
                "resourceGroupName",
                Some(spec.resource_group_name.clone()),
            ),
            ("cluster_config.cluster_network_config.vnet_name", "virtualNetwork.name", network.map(Into::into)),
            ("cluster_config.cluster_network_config.subnet", "virtualNetwork.subnet.name", subnet.map(Into::into)),
            (
                "network_config.network_plugin",
                "networkPlugin",
                variant("NETWORK_PLUGIN", spec.network_plugin.as_ref().map(ToString::to_string)),
            ),
            (
                "network_config.network_policy",
                "networkPolicy",
                variant("NETWORK_POLICY", spec.network_policy.as_ref().map(ToString::to_string)),
            ),
            (
                "cluster_config.load_balancer_config.load_balancer_sku",
                "loadBalancerSKU",
                variant("LOAD_BALANCER_SKU", spec.load_balancer_sku.as_ref().map(ToString::to_string)),
            ),
        ];
        for (field, source, value) in values {
            value.into_iter().for_each(|value| self.add(field, value, clash(source)));
        }
        if let Some(endpoint) = cluster.endpoint() {
            let origin = cluster.origin.field("spec.controlPlaneEndpoint.port");
            self.add_endpoint(&endpoint.host, endpoint.port.into(), &origin, clash("controlPlaneEndpoint.host"));
        }
    }

    fn of_dns(&mut self, cluster: &ManagedCluster<'_>, era: AksEra) {
        let address = cluster.addresses(self.problems).effective_dns().to_string();
        let clash = |severity| Clash::Reported(severity, format!("the DNS service of {}", cluster.id));
        if era == AksEra::August2026 {
            self.add("cluster_config.cluster_network_config.core_dns_service_ip", &*address, clash(Severity::Error));
        }
        // A kubelet may rightly point its pods at a cache on the node. Its flag beats its file.
        let kubelet = self.draft.config.kubelet_config.as_ref();
        if kubelet.is_some_and(|kubelet| kubelet.kubelet_config_file_config.is_some()) && self.lacks(DNS_FLAG) {
            self.add(DNS_LIST, json!([address]), clash(Severity::Warning));
        } else {
            self.add(DNS_FLAG, address, clash(Severity::Warning));
        }
    }

    /// A node that differs from its pool in one of these still works.
    fn of_pool(&mut self, cluster: &ManagedCluster<'_>) {
        let clash = |source: String| Clash::Reported(Severity::Warning, source);
        if let Some(pool) = self.pool(cluster) {
            self.add("vm_size", pool.spec.sku.as_str(), clash(format!("spec.sku of {}", pool.id)));
            if let Some(version) = pool.version(self.problems) {
                self.add(VERSION, version, clash(format!("the MachinePool of {}", pool.id)));
            }
        }
        self.add(VERSION, without_v(&cluster.spec.version), clash(format!("spec.version of {}", cluster.id)));
        self.add("cluster_config.vm_type", VmType::Vmss.as_str_name(), clash(format!("the pools of {}", cluster.id)));
    }

    /// The pool that the node's labels name, or else its file, or else the default one.
    fn pool<'c>(&mut self, cluster: &'c ManagedCluster<'c>) -> Option<&'c Pool<'c>> {
        let labels = self.draft.config.kubelet_config.as_ref().map(|kubelet| &kubelet.kubelet_node_labels);
        let Some(name) = POOL_LABELS.iter().find_map(|label| labels?.get(*label)) else {
            return cluster.pool(&self.draft.name).or_else(|| cluster.default_pool());
        };
        let pool = cluster.pool(name);
        if pool.is_none() {
            let message = format!("the input has no pool {name:?} of {}, so nothing is filled in from it", cluster.id);
            self.problems.warn(&self.draft.place("kubelet_config.kubelet_node_labels"), message);
        }
        pool
    }
}
