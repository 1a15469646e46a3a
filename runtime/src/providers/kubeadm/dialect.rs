//! kubeadm's own configuration API, whose version follows from the Kubernetes version.
//!
//! The provider completes the types of Cluster API v1beta2, and this module writes them as kubeadm reads them.

use std::time::Duration;

use keelgen_boot::{Origin, Problems, Version, duration};
use keelgen_kubeadm::bootstrap::v1beta2 as api;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq, PartialOrd, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub(super) enum Dialect {
    V1beta2,
    V1beta3,
    V1beta4,
}

/// kubeadm's ClusterConfiguration, which has fields that Cluster API's no longer has.
pub(super) struct ClusterSettings {
    pub config: api::ClusterConfiguration,
    pub name: Option<String>,
    pub version: Option<String>,
    pub dns_domain: Option<String>,
    pub pod_subnet: Option<String>,
    pub service_subnet: Option<String>,
    pub dns_type: Option<String>,
    pub uses_hyperkube: Option<bool>,
}

const HEALTH_CHECK: &str = "/timeouts/controlPlaneComponentHealthCheckSeconds";

const COMPONENTS: [&str; 4] = ["/apiServer", "/controllerManager", "/scheduler", "/etcd/local"];

/// Fields that are missing from the dialects before the one named.
const ADDED: [(&str, Dialect); 11] = [
    ("/nodeRegistration/imagePullPolicy", Dialect::V1beta3),
    ("/skipPhases", Dialect::V1beta3),
    ("/patches", Dialect::V1beta3),
    ("/nodeRegistration/imagePullSerial", Dialect::V1beta4),
    ("/apiServer/extraEnvs", Dialect::V1beta4),
    ("/controllerManager/extraEnvs", Dialect::V1beta4),
    ("/scheduler/extraEnvs", Dialect::V1beta4),
    ("/etcd/local/extraEnvs", Dialect::V1beta4),
    ("/encryptionAlgorithm", Dialect::V1beta4),
    ("/certificateValidityPeriodDays", Dialect::V1beta4),
    ("/caCertificateValidityPeriodDays", Dialect::V1beta4),
];

/// Fields that only v1beta2 has.
const REMOVED: [&str; 2] = ["/dns/type", "/useHyperKubeImage"];

impl Dialect {
    pub fn of(version: &Version) -> Result<Self, String> {
        match version.release() {
            (1, 15..=21) => Ok(Self::V1beta2),
            (1, 22..=30) => Ok(Self::V1beta3),
            (1, 31..) => Ok(Self::V1beta4),
            _ => Err(format!("Kubernetes {version} is not supported; kubeadm's config is written for 1.15 and later")),
        }
    }

    /// The ClusterConfiguration and the InitConfiguration of the config at `origin`.
    pub fn init(
        self,
        settings: ClusterSettings,
        init: &api::InitConfiguration,
        origin: &Origin,
        problems: &mut Problems,
    ) -> Vec<(Value, Origin)> {
        let (mut cluster, mut init) = (to_document(json!(settings.config)), to_document(json!(init)));
        let timeout = if self < Self::V1beta4 { take(&mut init, HEALTH_CHECK).as_u64() } else { None };
        for (pointer, value) in [
            ("/clusterName", json!(settings.name)),
            ("/kubernetesVersion", json!(settings.version)),
            ("/networking/dnsDomain", json!(settings.dns_domain)),
            ("/networking/podSubnet", json!(settings.pod_subnet)),
            ("/networking/serviceSubnet", json!(settings.service_subnet)),
            ("/dns/type", json!(settings.dns_type)),
            ("/useHyperKubeImage", json!(settings.uses_hyperkube)),
            ("/apiServer/timeoutForControlPlane", json!(timeout.map(format_seconds))),
        ] {
            if !value.is_null() {
                *slot(&mut cluster, pointer) = value;
            }
        }
        vec![
            self.finish("ClusterConfiguration", cluster, origin.field("clusterConfiguration"), problems),
            self.finish("InitConfiguration", init, origin.field("initConfiguration"), problems),
        ]
    }

    /// The JoinConfiguration at `origin`. `wait` is how many seconds the node waits, in place of its own timeouts.
    pub fn join(
        self,
        join: &api::JoinConfiguration,
        wait: Option<u64>,
        origin: Origin,
        problems: &mut Problems,
    ) -> Vec<(Value, Origin)> {
        let mut join = to_document(json!(join));
        if self < Self::V1beta4 {
            // Here a join reads this from the cluster, where the init node put it.
            take(&mut join, HEALTH_CHECK);
            let own = take(&mut join, "/timeouts/tlsBootstrapSeconds").as_u64();
            let own = own.or_else(|| take(&mut join, "/timeouts/discoverySeconds").as_u64());
            if let Some(seconds) = wait.or(own) {
                *slot(&mut join, "/discovery/timeout") = format_seconds(seconds);
            }
        } else if let Some(seconds) = wait {
            *slot(&mut join, "/timeouts/discoverySeconds") = seconds.into();
        }
        vec![self.finish("JoinConfiguration", join, origin, problems)]
    }

    /// Makes `document` one of kubeadm's `kind`, with an error for each setting that this dialect lacks.
    fn finish(self, kind: &str, mut document: Value, origin: Origin, problems: &mut Problems) -> (Value, Origin) {
        let mut lacking: Vec<_> = ADDED.iter().filter(|(_, since)| self < *since).map(|it| it.0.to_owned()).collect();
        lacking.extend(REMOVED.iter().filter(|_| self > Self::V1beta2).map(|pointer| (*pointer).to_owned()));
        if self < Self::V1beta4 {
            let timeouts = document["timeouts"].as_object().into_iter().flat_map(Map::keys);
            lacking.extend(timeouts.map(|key| format!("/timeouts/{key}")));
            list_to_maps(&mut document, &origin, problems);
        }
        for pointer in lacking {
            let value = take(&mut document, &pointer);
            if !is_dispensable(&pointer, &value) {
                let message =
                    format!("cannot reach the node: this Kubernetes version reads kubeadm's {self}, which lacks it");
                problems.error(&origin.member(&pointer[1..].replace('/', ".")), message);
            }
        }
        if self < Self::V1beta4 {
            take(&mut document, "/timeouts");
        }
        format_durations(&mut document, "Days", 86_400);
        if let Some(timeouts) = document.get_mut("timeouts") {
            format_durations(timeouts, "Seconds", 1);
        }
        for token in document.get_mut("bootstrapTokens").and_then(Value::as_array_mut).into_iter().flatten() {
            format_durations(token, "Seconds", 1);
        }
        *slot(&mut document, "/apiVersion") = format!("kubeadm.k8s.io/{self}").into();
        *slot(&mut document, "/kind") = kind.into();
        (document, origin)
    }
}

/// Whether a node is the same without this setting, as it asks for what a kubeadm that lacks it does anyway.
fn is_dispensable(pointer: &str, value: &Value) -> bool {
    match pointer {
        _ if value.is_null() || value.as_array().is_some_and(Vec::is_empty) => true,
        // The CAs are made while rendering.
        "/caCertificateValidityPeriodDays" => true,
        "/certificateValidityPeriodDays" => value == 365,
        "/encryptionAlgorithm" => value == "RSA-2048",
        "/nodeRegistration/imagePullPolicy" => value == "IfNotPresent",
        "/nodeRegistration/imagePullSerial" => value == true,
        "/dns/type" => value == "CoreDNS",
        "/useHyperKubeImage" => value == false,
        _ => false,
    }
}

fn format_seconds(seconds: u64) -> Value {
    duration::format(Duration::from_secs(seconds)).into()
}

/// Turns each number under a key that ends in `unit` into a duration under the key without it.
fn format_durations(object: &mut Value, unit: &str, seconds: u64) {
    let Some(entries) = object.as_object_mut() else { return };
    let convert = |(key, value): (String, Value)| match (key.strip_suffix(unit), value.as_u64()) {
        (Some(name), Some(count)) => (name.to_owned(), format_seconds(count.saturating_mul(seconds))),
        _ => (key, value),
    };
    *entries = std::mem::take(entries).into_iter().map(convert).collect();
}

fn list_to_maps(document: &mut Value, origin: &Origin, problems: &mut Problems) {
    let pointers = COMPONENTS.iter().map(|component| format!("{component}/extraArgs"));
    for pointer in pointers.chain(["/nodeRegistration/kubeletExtraArgs".to_owned()]) {
        let Some(arguments) = document.pointer_mut(&pointer) else { continue };
        let mut map = Map::new();
        for argument in arguments.as_array().into_iter().flatten() {
            let name = argument["name"].as_str().unwrap_or_default();
            if map.insert(name.to_owned(), argument["value"].clone()).is_some() {
                let origin = origin.field(&pointer[1..].replace('/', "."));
                problems.error(&origin, format!("before Kubernetes 1.31, kubeadm cannot take {name:?} twice"));
            }
        }
        *arguments = map.into();
    }
}

/// Leaves out empty and zero values, with which users fill the fields that v1alpha3 requires although they may be unset.
fn to_document(mut value: Value) -> Value {
    if let Value::Object(entries) = &mut value {
        entries.retain(|key, value| (*value != "" || key == "name") && (*value != 0 || key != "bindPort"));
        for value in entries.values_mut() {
            *value = to_document(value.take());
        }
    }
    value
}

/// Removes the value at a JSON pointer. Returns null if there is none.
fn take(root: &mut Value, pointer: &str) -> Value {
    let Some((parent, key)) = pointer.rsplit_once('/') else { return Value::Null };
    root.pointer_mut(parent).and_then(Value::as_object_mut).and_then(|map| map.remove(key)).unwrap_or_default()
}

/// The value at a JSON pointer of plain keys. It starts as null, within any objects that were missing.
fn slot<'a>(root: &'a mut Value, pointer: &str) -> &'a mut Value {
    pointer.split('/').skip(1).fold(root, |value, key| &mut value[key])
}
