//! The k0s ClusterConfig: what is read from it, and what a control plane fills in.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Job, K0s, Kind};
use crate::fields::filled;
use crate::values::{Endpoint, Range, Role};
use crate::{Origin, Problems};

const API_PORT: i64 = 6443;
const JOIN_PORT: i64 = 9443;

/// What k0s makes of the config that the user wrote.
impl K0s {
    /// The value at a JSON pointer below `spec`.
    pub(super) fn setting(&self, pointer: &str) -> &Value {
        self.spec.k0s.as_ref().and_then(|config| config.get("spec")?.pointer(pointer)).unwrap_or(&Value::Null)
    }

    fn port(&self, pointer: &str, usual: i64) -> i64 {
        self.setting(pointer).as_i64().filter(|port| *port != 0).unwrap_or(usual)
    }

    pub(super) fn api_port(&self) -> i64 {
        self.port("/api/port", API_PORT)
    }

    /// The port of the API through which controllers join.
    pub(super) fn join_port(&self) -> i64 {
        self.port("/api/k0sApiPort", JOIN_PORT)
    }

    pub(super) fn own_endpoint(&self) -> Option<Endpoint> {
        Endpoint::new(self.setting("/api/externalAddress").as_str()?, self.api_port()).ok()
    }

    fn data_source(&self) -> &str {
        self.setting("/storage/kine/dataSource").as_str().unwrap_or_default()
    }

    /// Why a controller of this config stays the only one.
    pub(super) fn why_alone(&self) -> Option<&'static str> {
        let is_sqlite = self.data_source().is_empty() || self.data_source().starts_with("sqlite");
        let on_sqlite = self.setting("/storage/type") == "kine" && is_sqlite;
        self.arguments.is_single.then_some("runs with `--single`").or(on_sqlite.then_some("uses kine on SQLite"))
    }
}

impl Job<'_> {
    /// The config to write, if there is one.
    pub(super) fn cluster_config(&mut self) -> Option<Value> {
        let config = self.config;
        let written = config.spec.k0s.as_ref().map(|written| json!(written));
        if config.kind != Kind::ControlPlane {
            return written.filter(|_| self.node.role != Role::Worker);
        }
        if written.is_none() && config.arguments.has_config() {
            let message = "names a k0s config of its own, which gets neither the Cluster's endpoint nor its networks";
            self.problems.warn(&config.origin.field("args"), message);
            return None;
        }
        let (host, names_member) = (self.endpoint().map(Endpoint::host), !self.is_before([1, 31, 1]));
        let document = written.unwrap_or_else(|| json!({}));
        let mut editor = Editor { document, origin: config.origin.field("k0s"), problems: self.problems };
        editor.fill("apiVersion", "k0s.k0sproject.io/v1beta1");
        editor.fill("kind", "ClusterConfig");

        let is_balanced = config.setting("/network/nodeLocalLoadBalancing/enabled") == true;
        if let Some(host) = host.filter(|_| !is_balanced) {
            editor.replace("spec.api.externalAddress", host, "the cluster's endpoint");
        }
        let tunnel = config.spec.tunneling.as_ref().and_then(|tunneling| filled(&tunneling.server_address));
        editor.add_names(host.filter(|_| is_balanced).map(str::to_owned).into_iter().chain(tunnel).collect());

        let (network, origin) = (&self.node.cluster.network, self.node.cluster.origin.field("spec.clusterNetwork"));
        for (ranges, field, key) in [(&network.pods, "pods", "podCIDR"), (&network.services, "services", "serviceCIDR")]
        {
            let blocks = ranges.as_ref().and_then(|ranges| ranges.cidr_blocks.as_deref()).unwrap_or_default();
            editor.fill_ranges(key, blocks, &origin.field(field).field("cidrBlocks"));
        }
        editor.check_dual_stack();
        if let Some(domain) = filled(&network.service_domain) {
            editor.fill("spec.network.clusterDomain", domain);
        }
        if names_member && config.data_source().is_empty() {
            editor.replace("spec.storage.etcd.extraArgs.name", self.name, "the machine's name");
        }
        Some(editor.document)
    }
}

/// Edits a document that no schema has checked. Paths are names joined by dots.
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
        let known = serde_json::from_value::<Option<Vec<String>>>(self.get(PATH).clone());
        let known = self.problems.accept(&self.origin.field(PATH), known.map_err(|_| "must be a list of strings"));
        names.extend(known.flatten().unwrap_or_default());
        self.set(PATH, json!(names));
    }

    /// k0s takes one range under `key`, and the IPv6 one of a dual stack apart from it.
    fn fill_ranges(&mut self, key: &str, blocks: &[String], origin: &Origin) {
        let plain = format!("spec.network.{key}");
        let is_v4 = |block: &String| Some(block.parse::<Range>().ok()?.address.is_ipv4());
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

    fn check_dual_stack(&mut self) {
        for key in ["IPv6podCIDR", "IPv6serviceCIDR"] {
            if self.get("spec.network.dualStack.enabled") == true
                && self.is_empty(&format!("spec.network.dualStack.{key}"))
            {
                let message = format!("k0s does not start a dual stack without `spec.network.dualStack.{key}`");
                self.problems.warn(&self.origin, message);
            }
        }
    }
}
