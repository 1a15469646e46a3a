//! A config of Canonical Kubernetes, and the state of rendering one node.

use keelgen_boot::{File, Origin, Problems, Role};
use keelgen_ck8s::bootstrap::v1beta2 as api;
use keelgen_ck8s::inputs::BaseUserData;
use keelgen_secrets::Secrets;
use serde_json::Value;

use crate::common::{Manifest, Node};

const INIT: &[Role] = &[Role::Init];
pub(super) const CONTROL_PLANE: &[Role] = &[Role::Init, Role::ControlPlane];

/// The fields that go into a node's configuration, each with the roles that read it and the key that it becomes.
pub(super) const FIELDS: [(&str, &[Role], Option<&str>); 16] = [
    ("initConfig", INIT, Some("cluster-config")),
    ("bootstrapConfig", INIT, None),
    ("controlPlane.cloudProvider", INIT, Some("cluster-config")),
    ("controlPlane.nodeTaints", CONTROL_PLANE, Some("control-plane-taints")),
    ("controlPlane.datastoreType", INIT, None),
    ("controlPlane.datastoreServersSecretRef", INIT, Some("datastore-servers")),
    ("controlPlane.etcdPort", INIT, Some("etcd-port")),
    ("controlPlane.etcdPeerPort", INIT, Some("etcd-peer-port")),
    ("controlPlane.extraSANs", CONTROL_PLANE, Some("extra-sans")),
    ("controlPlane.extraKubeAPIServerArgs", CONTROL_PLANE, Some("extra-node-kube-apiserver-args")),
    ("controlPlane.extraKubeControllerManagerArgs", CONTROL_PLANE, Some("extra-node-kube-controller-manager-args")),
    ("controlPlane.extraKubeSchedulerArgs", CONTROL_PLANE, Some("extra-node-kube-scheduler-args")),
    ("extraKubeletArgs", Role::ALL, Some("extra-node-kubelet-args")),
    ("extraKubeProxyArgs", Role::ALL, Some("extra-node-kube-proxy-args")),
    ("extraContainerdArgs", Role::ALL, Some("extra-node-containerd-args")),
    ("ExtraK8sAPIServerProxyArgs", &[Role::Worker], Some("extra-node-k8s-apiserver-proxy-args")),
];

pub(crate) type Ck8s = Manifest<api::Ck8sConfigSpec>;

impl Ck8s {
    /// Whether the user gave a field more than an empty value.
    pub(super) fn has(&self, field: &str) -> bool {
        self.written.has_value(&self.origin.field(field))
    }
}

/// The work on one node.
pub(super) struct Job<'a> {
    /// The name of its config.
    pub name: &'a str,
    /// Where the config's fields are.
    pub origin: &'a Origin,
    pub node: &'a Node<'a>,
    pub secrets: &'a mut Secrets,
    pub problems: &'a mut Problems,
}

/// One node's settings, with every reference resolved.
pub(super) struct Boot {
    /// Its files and configuration are not read, as they are in the fields below.
    pub base: BaseUserData,
    /// The user's own.
    pub files: Vec<File>,
    pub configuration: Configuration,
    /// The auth token of the first node, or the join token of another.
    pub token: Option<String>,
    pub proxy_manifest: Option<String>,
}

/// The file that `k8s` reads.
pub(super) enum Configuration {
    Generated {
        node: Value,
        /// The keys of the first node's configuration that also affect the nodes that join.
        cluster: Value,
    },
    /// The user's own text.
    Given(String, Origin),
}
