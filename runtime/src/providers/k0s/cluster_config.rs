//! What a controller's ClusterConfig gains from its cluster.

use std::collections::BTreeSet;

use keelgen_boot::{Endpoint, File, Origin, Problems, Role};
use serde_json::{Value, json};

use super::checks::{TAKES_EXTERNAL_PORT, is_external_host};
use super::job::{Job, Kind};
use crate::common::{filled, range};

const EXTERNAL_ADDRESS: &str = "spec.api.externalAddress";

impl Job<'_> {
    /// The config to write, if there is one. `files` are the user's own.
    pub(super) fn cluster_config(&mut self, files: &[File]) -> Option<Value> {
        let (config, node) = (self.config, self.node);
        if node.role == Role::Worker {
            return None;
        }
        // Every host in a join token must be in the controllers' certificates.
        let endpoints = node.endpoint().into_iter().chain(&node.options.join_endpoint);
        let hosts: Vec<_> = endpoints.map(|endpoint| endpoint.host().to_owned()).collect();
        let written = config.spec.k0s.as_ref().map(|written| json!(written));
        if written.is_none() && config.arguments.config().is_some() {
            self.check_own_config(files, &hosts);
            return None;
        }
        let mut document = match written {
            Some(document) => document,
            None if config.kind == Kind::Controller && hosts.is_empty() => return None,
            None => json!({}),
        };
        if config.kind == Kind::ControlPlane {
            document = self.completed(document);
        }
        let address = node.endpoint().filter(|it| document["spec"]["api"]["externalAddress"] == it.host());
        let address = address.map(|endpoint| self.external_address(endpoint));
        self.warn_of_join_endpoint(&document);

        let origin = config.origin.field("k0s");
        let names = hosts.into_iter().filter(|host| !is_external_host(&document, host)).collect();
        let mut editor = Editor { document, origin: origin.clone(), problems: self.problems };
        if config.kind == Kind::ControlPlane || config.spec.k0s.is_none() {
            editor.fill("apiVersion", "k0s.k0sproject.io/v1beta1");
            editor.fill("kind", "ClusterConfig");
        }
        if let Some(address) = address {
            editor.set(EXTERNAL_ADDRESS, address.into());
        }
        editor.add_names(names);
        let document = editor.document;
        self.check_config(&document, &origin);
        Some(document)
    }

    /// A control plane's config, with the Cluster's endpoint and networks and the name of its etcd member.
    fn completed(&mut self, document: Value) -> Value {
        let config = self.config;
        let (endpoint, names_member) = (self.endpoint(), !self.is_before([1, 31, 1]));
        let mut editor = Editor { document, origin: config.origin.field("k0s"), problems: self.problems };
        let is_balanced = config.setting("/network/nodeLocalLoadBalancing/enabled") == true;
        if let Some(endpoint) = endpoint.filter(|it| !is_balanced && config.own_endpoint().as_ref() != Some(it)) {
            editor.replace(EXTERNAL_ADDRESS, endpoint.host(), "the cluster's endpoint");
        }
        let tunnel = config.spec.tunneling.as_ref().and_then(|tunneling| filled(&tunneling.server_address));
        editor.add_names(tunnel.into_iter().collect());

        let (network, origin) = (&self.node.cluster.network, self.node.cluster.origin.field("spec.clusterNetwork"));
        for (ranges, field, key) in [(&network.pods, "pods", "podCIDR"), (&network.services, "services", "serviceCIDR")]
        {
            let blocks = ranges.as_ref().and_then(|ranges| ranges.cidr_blocks.as_deref()).unwrap_or_default();
            editor.fill_ranges(key, blocks, &origin.field(field).field("cidrBlocks"));
        }
        if let Some(domain) = filled(&network.service_domain) {
            editor.fill("spec.network.clusterDomain", domain);
        }
        if names_member && config.takes_etcd_settings() {
            editor.replace("spec.storage.etcd.extraArgs.name", self.name, "the machine's name");
        }
        editor.document
    }

    /// k0s sends its own components to a bare host on `api.port`, so another port must be written out.
    fn external_address(&mut self, endpoint: &Endpoint) -> String {
        let (port, own) = (endpoint.port(), self.config.api_port());
        if i64::from(port) == own {
            return endpoint.host().to_owned();
        }
        if !self.is_before(TAKES_EXTERNAL_PORT) {
            return endpoint.to_string();
        }
        let message = format!(
            "the endpoint has the port {port} and the API server {own}, which may differ only from k0s 1.34.1 on; \
             set `spec.api.port: {port}` in the k0s config"
        );
        self.problems.error(&self.config.origin.field("k0s.spec.api.port"), message);
        endpoint.host().to_owned()
    }

    /// A controller that is rendered alone cannot add a name to the certificates of those that run already.
    fn warn_of_join_endpoint(&mut self, document: &Value) {
        let (node, names) = (self.node, document["spec"]["api"]["sans"].as_array());
        let Some(host) = node.options.join_endpoint.as_ref().map(Endpoint::host) else { return };
        let is_named =
            node.endpoint().is_some_and(|it| it.host() == host) || names.into_iter().flatten().any(|name| name == host);
        if node.role == Role::ControlPlane && !node.options.all && !is_named {
            let message = format!(
                "unless {host} is the first controller's own address, render that one with the same --join-endpoint"
            );
            self.problems.warn(&Origin::default(), message);
        }
    }
}

/// Edits a k0s config. Paths are names joined by dots.
struct Editor<'a> {
    document: Value,
    origin: Origin,
    problems: &'a mut Problems,
}

impl Editor<'_> {
    fn get(&self, path: &str) -> &Value {
        path.split('.').fold(&self.document, |value, name| &value[name])
    }

    fn is_empty(&self, path: &str) -> bool {
        self.get(path).is_null() || self.get(path) == ""
    }

    fn set(&mut self, path: &str, new: Value) {
        let (mut value, mut origin) = (&mut self.document, self.origin.clone());
        for name in path.split('.') {
            if !value.is_null() && !value.is_object() {
                return self.problems.error(&origin, "must be a mapping");
            }
            (value, origin) = (&mut value[name], origin.field(name));
        }
        *value = new;
    }

    fn fill(&mut self, path: &str, value: impl Into<Value>) {
        if self.is_empty(path) {
            self.set(path, value.into());
        }
    }

    fn replace(&mut self, path: &str, text: &str, meaning: &str) {
        if !self.is_empty(path) && self.get(path) != text {
            self.problems.warn(&self.origin.field(path), format!("is replaced by {meaning}"));
        }
        self.set(path, text.into());
    }

    /// Adds names to the API server's certificate.
    fn add_names(&mut self, mut names: BTreeSet<String>) {
        const PATH: &str = "spec.api.sans";
        if names.is_empty() {
            return;
        }
        names.extend(self.get(PATH).as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned));
        self.set(PATH, json!(names));
    }

    /// k0s takes one range under `key`, and the IPv6 one of a dual stack apart from it.
    fn fill_ranges(&mut self, key: &str, blocks: &[String], origin: &Origin) {
        let plain = format!("spec.network.{key}");
        let is_v4 = |block: &String| Some(range::parse(block).ok()?.addr().is_ipv4());
        match (blocks, blocks.iter().map(is_v4).collect::<Vec<_>>().as_slice()) {
            ([], _) => {}
            ([only], [Some(_)]) => self.fill(&plain, only.as_str()),
            ([v4, v6], [Some(true), Some(false)]) | ([v6, v4], [Some(false), Some(true)]) => {
                self.fill(&plain, v4.as_str());
                self.fill("spec.network.dualStack.enabled", true);
                if self.get("spec.network.dualStack.enabled") == true {
                    self.fill(&format!("spec.network.dualStack.IPv6{key}"), v6.as_str());
                } else {
                    self.problems.warn(origin, format!("{v6} has no effect, as the k0s config turns `dualStack` off"));
                }
            }
            _ if !self.is_empty(&plain) => {}
            _ => self.problems.error(origin, "k0s takes one CIDR range, or one of IPv4 and one of IPv6"),
        }
    }
}
