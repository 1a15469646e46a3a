//! Maps the fields that only v1beta1 has to the requests.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use keelgen_azure::infrastructure::v1beta1::PoolMode;
use keelgen_boot::{Origin, Problems};
use keelgen_support::{Parse, json};
use serde_json::{Value, json};

use super::model::{ManagedCluster, Pool};
use crate::common::{filled, items};

/// The fields that have the same name in a cluster's `properties`, in its `networkProfile`, and in a pool.
const OF_CLUSTER: [&str; 6] = [
    "aadProfile",
    "apiServerAccessProfile",
    "autoUpgradeProfile",
    "disableLocalAccounts",
    "httpProxyConfig",
    "oidcIssuerProfile",
];
const OF_NETWORK: [&str; 3] = ["networkDataplane", "networkPluginMode", "outboundType"];
const OF_POOL: [&str; 14] = [
    "availabilityZones",
    "enableEncryptionAtHost",
    "enableFIPS",
    "enableNodePublicIP",
    "enableUltraSSD",
    "kubeletConfig",
    "kubeletDiskType",
    "maxPods",
    "mode",
    "nodePublicIPPrefixID",
    "osDiskType",
    "osType",
    "scaleDownMode",
    "scaleSetPriority",
];

/// The fields that need other requests than those for the cluster and its pools.
const NOT_SENT: [&str; 4] =
    ["extensions", "fleetsMember", "virtualNetwork.subnet.privateEndpoints", "virtualNetwork.subnet.serviceEndpoints"];

pub(super) fn api_version(cluster: &ManagedCluster) -> &'static str {
    if cluster.spec.enable_preview_features == Some(true) { "2025-10-02-preview" } else { "2025-08-01" }
}

pub(super) fn pool_sizes(pool: &Pool) -> RangeInclusive<i32> {
    i32::from(pool.spec.mode == PoolMode::System)..=1000
}

/// The pools that are created with the cluster, which are all of them.
pub(super) fn first_pools<'a>(cluster: &'a ManagedCluster, problems: &mut Problems) -> Vec<&'a Pool> {
    if cluster.default_pool().is_none() {
        let message = "AKS creates no cluster without a pool of `mode: System`, and the input has none for this one";
        problems.error(&cluster.origin, format!("{message}; for a cluster that exists, give --arm-update"));
    }
    let mut by_name = BTreeMap::new();
    for pool in &cluster.pools {
        if let Some(other) = by_name.insert(pool.name(), pool.as_ref()) {
            problems.error(&pool.origin.field("spec.name"), format!("{} has the same name in Azure", other.id));
        }
    }
    by_name.into_values().collect()
}

pub(super) fn add_to_cluster(cluster: &ManagedCluster, body: &mut Value, problems: &mut Problems) {
    let (spec, fields) = (&cluster.spec, json::of(&cluster.spec));
    report_unsent(cluster, &fields, problems);
    body["sku"] = spec.sku.as_ref().map(|sku| json!({"name": "Base", "tier": sku.tier})).into();
    if let Some(id) = spec.identity.as_ref().and_then(|identity| filled(&identity.user_assigned_identity_resource_id)) {
        body["identity"] = json!({"type": "UserAssigned", "userAssignedIdentities": {id: {}}});
    }

    let properties = &mut body["properties"];
    copy(&fields, &OF_CLUSTER, properties);
    properties["enableRBAC"] = true.into();
    if let Some(profile) = &spec.aad_profile {
        properties["aadProfile"]["enableAzureRBAC"] = profile.managed.into();
    }
    let kubelet_identity = filled(&spec.kubelet_user_assigned_identity);
    properties["identityProfile"] = kubelet_identity.map(|id| json!({"kubeletidentity": {"resourceId": id}})).into();
    for add_on in items(&spec.addon_profiles) {
        properties["addonProfiles"][&add_on.name] = json!({"enabled": add_on.enabled, "config": add_on.config});
    }
    let kebab_case = |key: &str| {
        key.chars().flat_map(|c| [c.is_uppercase().then_some('-'), Some(c.to_ascii_lowercase())]).flatten().collect()
    };
    properties["autoScalerProfile"] = renamed(&fields["autoscalerProfile"], &kebab_case);
    properties["securityProfile"] = renamed(&fields["securityProfile"], &|key| key.replace("ID", "Id"));

    let network = &mut properties["networkProfile"];
    copy(&fields, &OF_NETWORK, network);
    network["loadBalancerSku"] = spec.load_balancer_sku.as_ref().map(|sku| sku.as_str().to_lowercase()).into();
    if let Some(profile) = &spec.load_balancer_profile {
        let resources = |key: &str, ids: &[String]| {
            (!ids.is_empty()).then(|| json!({key: ids.iter().map(|id| json!({"id": id})).collect::<Value>()}))
        };
        network["loadBalancerProfile"] = json!({
            "allocatedOutboundPorts": profile.allocated_outbound_ports,
            "idleTimeoutInMinutes": profile.idle_timeout_in_minutes,
            "managedOutboundIPs": profile.managed_outbound_ips.map(|count| json!({"count": count})),
            "outboundIPPrefixes": resources("publicIPPrefixes", items(&profile.outbound_ip_prefixes)),
            "outboundIPs": resources("publicIPs", items(&profile.outbound_ips)),
        });
    }
}

pub(super) fn add_to_pool(pool: &Pool, profile: &mut Value, problems: &mut Problems) {
    let (spec, fields, origin) = (&pool.spec, json::of(&pool.spec), pool.origin.field("spec"));
    refuse_patches(&fields, &origin, "asoManagedClustersAgentPoolPatches", problems);
    copy(&fields, &OF_POOL, profile);
    profile["tags"] = json!(spec.additional_tags);
    profile["enableAutoScaling"] = spec.scaling.is_some().into();
    profile["minCount"] = spec.scaling.as_ref().and_then(|scaling| scaling.min_size).into();
    profile["maxCount"] = spec.scaling.as_ref().and_then(|scaling| scaling.max_size).into();
    let spelling = |key: &str| key.replace("TCP", "Tcp").replace("IPLocal", "IpLocal");
    profile["linuxOSConfig"] = renamed(&fields["linuxOSConfig"], &spelling);
    if let Some(price) = &spec.spot_max_price {
        let billionths = price.to_string().to_quantity().ok().and_then(|quantity| quantity.nano_value());
        let billionths = problems.accept(&origin.field("spotMaxPrice"), billionths.ok_or("is not a price"));
        profile["spotMaxPrice"] = billionths.map(|count| count as f64 / 1e9).into();
    }
}

fn report_unsent(cluster: &ManagedCluster, fields: &Value, problems: &mut Problems) {
    let origin = cluster.origin.field("spec");
    refuse_patches(fields, &origin, "asoManagedClusterPatches", problems);
    for name in NOT_SENT.iter().filter(|name| is_set(name.split('.').fold(fields, |value, key| &value[key]))) {
        problems.warn(&origin.field(name), "is not in the request, as Azure takes it in requests of its own");
    }
    if let Some(cloud) = filled(&cluster.spec.azure_environment).filter(|name| name != "AzurePublicCloud") {
        let message = format!("is not in the request; send that to the Resource Manager of {cloud}");
        problems.warn(&origin.field("azureEnvironment"), message);
    }
}

fn refuse_patches(fields: &Value, spec: &Origin, name: &str, problems: &mut Problems) {
    if is_set(&fields[name]) {
        problems.error(&spec.field(name), "patches an object of Azure Service Operator, which keelgen does not make");
    }
}

fn is_set(value: &Value) -> bool {
    !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty())
}

fn copy(fields: &Value, names: &[&str], target: &mut Value) {
    for name in names {
        target[name] = fields[name].clone();
    }
}

/// `value` with each key at any depth changed by `rename`.
fn renamed(value: &Value, rename: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (rename(key), renamed(value, rename))).collect(),
        other => other.clone(),
    }
}
