//! Completes kubeadm's ClusterConfiguration, InitConfiguration and JoinConfiguration.

use std::time::Duration;

use keelgen_boot::{Content, File, Role, Version};
use keelgen_capi::objects::NetworkRanges;
use keelgen_kubeadm::bootstrap::v1beta2 as api;

use super::checks;
use super::dialect::{ClusterSettings, Dialect};
use super::job::{Job, parse_endpoint};
use crate::common::{each, filled};

/// How long a join waits for the cluster. kubeadm's own 5 minutes are too few for an init node that boots last.
const JOIN_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// How a kubeadm with no `encryptionAlgorithm` is told to make P-256 keys.
const ECDSA_GATE: &str = "PublicKeysECDSA";
const LOCAL_MODE_GATE: &str = "ControlPlaneKubeletLocalMode";

impl Job<'_> {
    /// kubeadm's config file. Adds the discovery kubeconfig to `files`, if the config asks for one.
    pub(super) fn config_file(&mut self, dialect: Dialect, files: &mut Vec<File>) -> Content {
        self.check_durations();
        let documents = if self.node.role == Role::Init {
            let (cluster, mut init) =
                (self.cluster(dialect), self.config.spec.init_configuration.clone().unwrap_or_default());
            self.register(&mut init.node_registration);
            self.register_tokens(&mut init);
            dialect.init(cluster, &init, &self.config.origin, self.problems)
        } else {
            let join = self.join(files);
            let has_own_timeout =
                join.timeouts.as_ref().is_some_and(|it| it.discovery_seconds.or(it.tls_bootstrap_seconds).is_some());
            let wait = self.node.options.join_timeout.or((!has_own_timeout).then_some(JOIN_TIMEOUT));
            let origin = self.config.origin.field("joinConfiguration");
            dialect.join(&join, wait.map(|it| it.as_secs()), origin, self.problems)
        };
        for (document, origin) in &documents {
            checks::document(document, origin, &self.edits, self.problems);
        }
        Content::Yaml(documents)
    }

    /// The hub's schema refuses a negative duration, but those of older versions do not.
    fn check_durations(&mut self) {
        let (spec, origin) = (&self.config.spec, &self.config.origin);
        let init = spec.init_configuration.clone().unwrap_or_default();
        let join = spec.join_configuration.as_ref().and_then(|it| it.timeouts.clone()).unwrap_or_default();
        let tokens = each(&init.bootstrap_tokens, origin, "initConfiguration.bootstrapTokens");
        let timeouts = origin.field("joinConfiguration.timeouts");
        let health_check = join.control_plane_component_health_check_seconds;
        for (seconds, place) in tokens.map(|(token, at)| (token.ttl_seconds, at.field("ttlSeconds").hidden())).chain([
            (join.tls_bootstrap_seconds, timeouts.field("tlsBootstrapSeconds")),
            (health_check, timeouts.field("controlPlaneComponentHealthCheckSeconds")),
        ]) {
            if seconds.is_some_and(i32::is_negative) {
                self.problems.error(&place, "must not be negative");
            }
        }
    }

    fn join(&mut self, files: &mut Vec<File>) -> api::JoinConfiguration {
        let origin = self.config.origin.field("joinConfiguration");
        let mut join = self.config.spec.join_configuration.clone().unwrap_or_default();
        self.register(&mut join.node_registration);
        if self.node.role == Role::ControlPlane {
            join.control_plane.get_or_insert_default();
        } else if join.control_plane.is_some() {
            self.problems.error(&origin.field("controlPlane"), "a worker cannot have this; use --role control-plane");
        }
        files.extend(self.discover(join.discovery.get_or_insert_default(), &origin.field("discovery")));
        join
    }

    fn cluster(&mut self, dialect: Dialect) -> ClusterSettings {
        let (config, cluster, options) = (self.config, self.node.cluster, self.node.options);
        let (network, version) = (&cluster.network, Some(self.version.to_string()));
        let ranges = |ranges: &Option<NetworkRanges>| Some(ranges.as_ref()?.cidr_blocks.as_ref()?.join(","));
        let mut settings = ClusterSettings {
            config: config.spec.cluster_configuration.clone().unwrap_or_default(),
            name: self.setting("clusterName", Some(cluster.id.name.clone()), options.cluster_name.is_some()),
            version: self.setting("kubernetesVersion", version, options.kubernetes_version.is_some()),
            dns_domain: self.setting("networking.dnsDomain", network.service_domain.clone(), false),
            pod_subnet: self.setting("networking.podSubnet", ranges(&network.pods), false),
            service_subnet: self.setting("networking.serviceSubnet", ranges(&network.services), false),
            dns_type: config.retired("dns.type"),
            uses_hyperkube: config.origin.member("clusterConfiguration.useHyperKubeImage").lost_value(),
        };
        self.set_endpoint(&mut settings.config);
        if network.api_server_port.is_some_and(|port| port != config.bind_port()) {
            let origin = cluster.origin.field("spec.clusterNetwork.apiServerPort");
            self.problems.warn(&origin, "has no effect with kubeadm; set `localAPIEndpoint.bindPort` in the config");
        }
        self.check_ranges(&settings);
        self.check_release(&settings.config);

        let api::ClusterConfiguration { feature_gates, encryption_algorithm, .. } = &mut settings.config;
        if config.id.is_control_plane() && self.has_gate(LOCAL_MODE_GATE) {
            feature_gates.get_or_insert_default().entry(LOCAL_MODE_GATE.to_owned()).or_insert(true);
        }
        let is_p256 = encryption_algorithm.as_ref().is_some_and(|it| it.as_str() == "ECDSA-P256");
        if dialect < Dialect::V1beta4 && is_p256 && self.has_gate(ECDSA_GATE) {
            *encryption_algorithm = None;
            feature_gates.get_or_insert_default().insert(ECDSA_GATE.to_owned(), true);
        }
        settings
    }

    /// A setting that older configs may have too. A flag overrides the config, which overrides the other manifests.
    fn setting(&mut self, path: &str, around: Option<String>, is_flag: bool) -> Option<String> {
        let (own, around) = match (self.config.retired(path), filled(&around)) {
            (Some(own), Some(around)) if !is_flag && own != around => (own, around),
            (own, around) => return around.or(own),
        };
        let place = self.config.origin.field("clusterConfiguration").member(path);
        let differs = format!("differs from {around:?}, which the other manifests give");
        if path == "kubernetesVersion" && own.parse::<Version>().is_ok_and(|it| it.release() != self.version.release())
        {
            self.problems.error(&place, format!("{differs} for the node's kubeadm and kubelet"));
        } else if path != "clusterName" || self.node.cluster.is_declared {
            self.problems.warn(&place, format!("{differs}; this one is used"));
        }
        Some(own)
    }

    /// Sets the endpoint, and adds every other host at which nodes reach the API server to its certificate.
    fn set_endpoint(&mut self, config: &mut api::ClusterConfiguration) {
        let (node, own) = (self.node, filled(&config.control_plane_endpoint));
        let around = node.cluster.endpoint.as_ref().map(ToString::to_string);
        config.control_plane_endpoint = if node.options.endpoint.is_some() { around } else { own.or(around) };
        let named =
            config.control_plane_endpoint.as_deref().and_then(parse_endpoint).map(|it| it.host().to_lowercase());
        let own_host = node.endpoint().map(|endpoint| endpoint.host().to_owned());
        for host in own_host.iter().chain(&node.shared.wanted_hosts).map(|host| host.to_lowercase()) {
            if named.as_ref() != Some(&host) {
                let names = config.api_server.get_or_insert_default().cert_sans.get_or_insert_default();
                if !names.contains(&host) {
                    names.push(host);
                }
            }
        }
        if let Some(endpoint) = node.endpoint() {
            self.secrets.remember_endpoint(&node.cluster.id, endpoint);
        } else if config.control_plane_endpoint.is_none() {
            let message =
                "the cluster has no endpoint, so no other control plane node can ever join it; give --endpoint";
            self.problems.warn(&self.config.origin, message);
        }
    }
}
