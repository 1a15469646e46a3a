//! k8sd-proxy, through which a management cluster reaches k8sd if it later adopts the cluster.

use keelgen_boot::{Content, Origin};
use serde_json::json;

const IMAGE: &str = "ghcr.io/canonical/cluster-api-k8s/socat:1.8.0.0";

/// A ConfigMap and a DaemonSet that forward port 2380 of a pod to `port` of its node.
pub(super) fn manifest(port: i32) -> Content {
    let labels = json!({"app": "k8sd-proxy"});
    let tolerate =
        |role| json!({"key": format!("node-role.kubernetes.io/{role}"), "operator": "Exists", "effect": "NoSchedule"});
    let settings = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "k8sd-proxy-config", "namespace": "kube-system"},
        "data": {"k8sd-port": port.to_string()},
    });
    let container = json!({
        "name": "k8sd-proxy",
        "image": IMAGE,
        "env": [
            {"name": "HOSTIP", "valueFrom": {"fieldRef": {"fieldPath": "status.hostIP"}}},
            {"name": "K8SD_PORT", "valueFrom": {"configMapKeyRef": {"name": "k8sd-proxy-config", "key": "k8sd-port"}}},
        ],
        "args": ["-t", "5", "TCP4-LISTEN:2380,fork,reuseaddr,nodelay", "TCP4:$(HOSTIP):$(K8SD_PORT),nodelay"],
    });
    let pod = json!({
        "tolerations": [tolerate("control-plane"), tolerate("master")],
        "terminationGracePeriodSeconds": 30,
        "containers": [container],
    });
    let daemons = json!({
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": {"name": "k8sd-proxy", "namespace": "kube-system", "labels": labels},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}},
    });
    Content::Yaml(vec![(settings, Origin::default()), (daemons, Origin::default())])
}
