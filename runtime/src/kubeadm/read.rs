//! Brings a config of any kind and version into one shape: the newest version's spec, and what that has dropped.

use keelgen_boot::values::duration;
use keelgen_boot::{Origin, Problems};
use keelgen_kubeadm::bootstrap::v1beta2 as api;
use keelgen_support::document::Document;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Kubeadm;
use crate::fields;
use crate::provider::{Config, Provider};

/// The argument maps that became lists.
const ARGUMENTS: [&str; 6] = [
    "/clusterConfiguration/apiServer/extraArgs",
    "/clusterConfiguration/controllerManager/extraArgs",
    "/clusterConfiguration/scheduler/extraArgs",
    "/clusterConfiguration/etcd/local/extraArgs",
    "/initConfiguration/nodeRegistration/kubeletExtraArgs",
    "/joinConfiguration/nodeRegistration/kubeletExtraArgs",
];

/// Settings that only versions before v1beta2 have.
#[derive(Default)]
pub(super) struct Retired {
    /// Fields of kubeadm's ClusterConfiguration, by their JSON pointer in it.
    pub cluster: Map<String, Value>,
    pub health_check_seconds: Option<u64>,
    pub retry_join: bool,
}

pub(crate) const PROVIDER: Provider =
    Provider { validators: keelgen_kubeadm::validators, prepare: forgive_empty_strings, read };

/// The field in which a control plane has its config.
const NESTED: &str = "kubeadmConfigSpec";

/// Takes an empty file content or SSH key for an absent one, with a warning, before the schema refuses it.
///
/// Both have one clear meaning, and templates get them from variables that default to nothing.
fn forgive_empty_strings(document: &mut Document, root: &Origin, problems: &mut Problems) {
    const MESSAGE: &str = "an API server refuses an empty string here; it is taken as absent";
    if document.api_version().ends_with("/v1alpha3") {
        return;
    }
    let (_, origin) = fields::places(document.kind(), root, NESTED);
    let Some(spec) = origin.find_mut(&mut document.value) else { return };
    for (index, file) in spec.get_mut("files").and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        if file["content"] == "" {
            take(file, "/content");
            problems.warn(&origin.field("files").index(index).field("content"), MESSAGE);
        }
    }
    for (index, user) in spec.get_mut("users").and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        let Some(keys) = user.get_mut("sshAuthorizedKeys").and_then(Value::as_array_mut) else { continue };
        let Some(first) = keys.iter().position(|key| key == "") else { continue };
        problems.warn(&origin.field("users").index(index).field("sshAuthorizedKeys").index(first), MESSAGE);
        keys.retain(|key| key != "");
        if keys.is_empty() {
            take(user, "/sshAuthorizedKeys");
        }
    }
}

fn read(admitted: &Value, written: &Value, root: &Origin, problems: &mut Problems) -> Option<Box<dyn Config>> {
    let kind = admitted["kind"].as_str()?;
    let is_control_plane = kind.starts_with("KubeadmControlPlane");
    let (outer, origin) = fields::places(kind, root, NESTED);

    let mut spec = origin.path.find(admitted).cloned().unwrap_or_else(|| json!({}));
    let retired = upgrade(&mut spec, &origin, problems);
    let version = outer.field("version").path.find(admitted).and_then(Value::as_str).map(str::to_owned);
    let own = outer.path.find(written).filter(|_| is_control_plane);
    let managed = own.map(|spec| fields::managed(spec, &outer)).unwrap_or_default();
    Some(Box::new(Kubeadm {
        spec: problems.accept(&origin, api::KubeadmConfigSpec::deserialize(&spec))?,
        retired,
        is_control_plane,
        is_template: kind.ends_with("Template"),
        version,
        managed,
        outer,
        origin,
    }))
}

/// Rewrites an older spec as v1beta2 has it. One of v1beta2 is left as it is.
fn upgrade(spec: &mut Value, origin: &Origin, problems: &mut Problems) -> Retired {
    for pointer in ARGUMENTS {
        if let Some(arguments) = spec.pointer_mut(pointer)
            && let Some(map) = arguments.as_object()
        {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_by_key(|(name, _)| *name);
            *arguments = entries.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        }
    }
    let mut seconds = |text: Value, origin: Origin| {
        let text = text.as_str().filter(|text| !text.is_empty())?;
        Some(problems.accept(&origin, duration::parse(text))?.as_secs())
    };
    let tokens = spec.pointer_mut("/initConfiguration/bootstrapTokens").and_then(Value::as_array_mut);
    for (index, token) in tokens.into_iter().flatten().enumerate() {
        let origin = origin.field("initConfiguration.bootstrapTokens").index(index).field("ttl").hidden();
        if let Some(ttl) = seconds(take(token, "/ttl"), origin) {
            token["ttlSeconds"] = ttl.into();
        }
    }
    let timeout = take(spec, "/joinConfiguration/discovery/timeout");
    if let Some(timeout) = seconds(timeout, origin.field("joinConfiguration.discovery.timeout")) {
        spec["joinConfiguration"]["timeouts"] = json!({"tlsBootstrapSeconds": timeout});
    }
    let timeout = take(spec, "/clusterConfiguration/apiServer/timeoutForControlPlane");
    let health_check_seconds = seconds(timeout, origin.field("clusterConfiguration.apiServer.timeoutForControlPlane"));

    let mut cluster = Map::new();
    for pointer in [
        "/clusterName",
        "/kubernetesVersion",
        "/networking/dnsDomain",
        "/networking/podSubnet",
        "/networking/serviceSubnet",
        "/dns/type",
        "/useHyperKubeImage",
    ] {
        let value = take(spec, &format!("/clusterConfiguration{pointer}"));
        if !value.is_null() && value != "" {
            cluster.insert(pointer.to_owned(), value);
        }
    }
    Retired { cluster, health_check_seconds, retry_join: take(spec, "/useExperimentalRetryJoin") == true }
}

/// Removes the value at a JSON pointer. Null if there is none.
pub(super) fn take(root: &mut Value, pointer: &str) -> Value {
    let Some((parent, key)) = pointer.rsplit_once('/') else { return Value::Null };
    root.pointer_mut(parent).and_then(Value::as_object_mut).and_then(|map| map.remove(key)).unwrap_or_default()
}

/// The value at a JSON pointer of plain keys. It starts as null, within any objects that were missing.
pub(super) fn slot<'a>(root: &'a mut Value, pointer: &str) -> &'a mut Value {
    pointer.split('/').skip(1).fold(root, |value, key| &mut value[key])
}
