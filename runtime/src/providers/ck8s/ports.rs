//! The ports on which the services of one node listen. No two may be the same.

use keelgen_boot::Role;
use serde_json::Value;

use super::job::{CONTROL_PLANE, Job};

/// Where a service's port comes from, the first that is set.
struct Service {
    name: &'static str,
    roles: &'static [Role],
    /// The key of its argument map, and the flag in that.
    flag: (&'static str, &'static str),
    /// A key of the first node's configuration, which holds for the whole cluster.
    key: Option<&'static str>,
    /// 0 if the service is off by default, or its default is not known.
    default: i64,
}

const SERVER: &str = "extra-node-kube-apiserver-args";
const SERVER_PROXY: &str = "extra-node-k8s-apiserver-proxy-args";
const MANAGER: &str = "extra-node-kube-controller-manager-args";
const SCHEDULER: &str = "extra-node-kube-scheduler-args";
const KUBELET: &str = "extra-node-kubelet-args";
const PROXY: &str = "extra-node-kube-proxy-args";
const ETCD: &str = "extra-node-etcd-args";

/// k8sd's default for etcd's peer port, which is also the port that Cluster API gives k8sd itself.
const PEER_PORT: i64 = 2380;

const fn service(
    name: &'static str,
    roles: &'static [Role],
    flag: (&'static str, &'static str),
    key: Option<&'static str>,
    default: i64,
) -> Service {
    Service { name, roles, flag, key, default }
}

const SERVICES: [Service; 11] = [
    service("the API server", CONTROL_PLANE, (SERVER, "--secure-port"), Some("secure-port"), 6443),
    service("the API server's proxy", &[Role::Worker], (SERVER_PROXY, "--listen"), Some("secure-port"), 6443),
    service("etcd", CONTROL_PLANE, (ETCD, "--listen-client-urls"), Some("etcd-port"), 2379),
    service("etcd's peer listener", CONTROL_PLANE, (ETCD, "--listen-peer-urls"), Some("etcd-peer-port"), 0),
    service("the controller manager", CONTROL_PLANE, (MANAGER, "--secure-port"), None, 10257),
    service("the scheduler", CONTROL_PLANE, (SCHEDULER, "--secure-port"), None, 10259),
    service("the kubelet", Role::ALL, (KUBELET, "--port"), None, 10250),
    service("the kubelet's health check", Role::ALL, (KUBELET, "--healthz-port"), None, 10248),
    service("the kubelet's read-only API", Role::ALL, (KUBELET, "--read-only-port"), None, 0),
    service("kube-proxy's health check", Role::ALL, (PROXY, "--healthz-bind-address"), None, 10256),
    service("kube-proxy's metrics", Role::ALL, (PROXY, "--metrics-bind-address"), None, 10249),
];

impl Service {
    /// The port and what gives it. There is none if only the node can tell.
    fn port(&self, node: &Value, cluster: &Value) -> Option<(i64, &'static str)> {
        let (map, flag) = self.flag;
        match &node[map][flag] {
            Value::Null => {}
            // The value is a port, or an address or URL that ends in one.
            Value::String(text) => return Some((text.rsplit(':').next()?.parse().ok()?, flag)),
            number => return Some((number.as_i64()?, flag)),
        }
        let shared = self.key.and_then(|key| Some((cluster[key].as_i64().filter(|port| *port != 0)?, key)));
        Some(shared.unwrap_or((self.default, "default")))
    }
}

impl Job<'_> {
    /// `node` is the node's configuration, and `cluster` what is known of the first node's.
    pub(super) fn check_ports(&mut self, k8sd: i64, node: &Value, cluster: &Value) {
        let (role, datastore) = (self.node.role, cluster["datastore-type"].as_str().unwrap_or_default());
        let runs = |it: &&Service| it.roles.contains(&role) && (it.flag.0 != ETCD || matches!(datastore, "" | "etcd"));
        let mut taken = vec![("k8sd", k8sd, "microclusterPort")];
        for service in SERVICES.iter().filter(runs) {
            let Some((mut port, source)) = service.port(node, cluster) else { continue };
            if service.key == Some("etcd-peer-port") && port == 0 && role == Role::Init {
                port = self.default_peer_port(k8sd, datastore);
            }
            if let Some((other, _, others)) = taken.iter().find(|(_, known, _)| port != 0 && *known == port) {
                let (name, advice) = (service.name, "give one of them another port");
                let message =
                    format!("{other} ({others}) and {name} ({source}) would both listen on port {port}; {advice}");
                self.problems.error(self.origin, message);
            }
            taken.push((service.name, port, source));
        }
    }

    /// Without `datastore-type`, the snap's revision decides whether etcd runs at all.
    fn default_peer_port(&mut self, k8sd: i64, datastore: &str) -> i64 {
        if datastore == "etcd" {
            return PEER_PORT;
        }
        if k8sd == PEER_PORT && self.node.version.as_ref().is_some_and(|version| version.release() >= (1, 32)) {
            let message = format!(
                "if this snap's default datastore is etcd, its peer port is k8sd's too ({PEER_PORT}); set \
                 `etcd-peer-port: 2381` in the configuration"
            );
            self.problems.warn(self.origin, message);
        }
        0
    }
}
