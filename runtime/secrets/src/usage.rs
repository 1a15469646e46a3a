//! What a bootstrap token may be used for, and the Secret that registers it with a cluster.

use keelgen_boot::{Role, yaml};
use serde_json::json;

/// What a bootstrap token may be used for.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// Joining any node to a kubeadm cluster.
    Kubeadm,
    /// Joining a worker to a k0s cluster.
    K0sWorker,
    /// Joining a k0s controller. The token can fetch the cluster's keys, but can't access the API server.
    K0sController,
}

impl Usage {
    /// The usage of a k0s token for `role`.
    pub fn k0s(role: Role) -> Self {
        if role == Role::Worker { Self::K0sWorker } else { Self::K0sController }
    }

    /// The Secret that makes a cluster accept a token, as YAML.
    pub fn manifest(self, id: &str, secret: &str, expiration: Option<&str>) -> String {
        let mut values = match self {
            Self::Kubeadm => json!({
                "usage-bootstrap-signing": "true",
                "usage-bootstrap-authentication": "true",
                "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
            }),
            Self::K0sWorker => json!({
                "usage-bootstrap-authentication": "true",
                "usage-bootstrap-api-auth": "true",
                "usage-bootstrap-api-worker-calls": "true",
            }),
            Self::K0sController => json!({
                "usage-controller-join": "true",
                "usage-bootstrap-controller-join": "true",
                "usage-bootstrap-api-auth": "true",
                "usage-bootstrap-authentication": "false",
                "usage-bootstrap-signing": "false",
            }),
        };
        values["token-id"] = id.into();
        values["token-secret"] = secret.into();
        values["description"] = "Made by keelgen".into();
        if let Some(expiration) = expiration {
            values["expiration"] = expiration.into();
        }
        yaml::to_string(&json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": format!("bootstrap-token-{id}"), "namespace": "kube-system"},
            "type": "bootstrap.kubernetes.io/token",
            "stringData": values,
        }))
    }
}
