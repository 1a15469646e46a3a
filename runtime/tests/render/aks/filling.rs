//! A node's configuration is completed from its control plane.

use keelgen_runtime::{AksEra, AksPart, Options};
use serde_json::{Value, json};

use super::{CLUSTER, NODE, PLANE, attachment, edited, node, parsed, part, with};
use crate::{assert_refused, try_render};

/// A node with only what no control plane can tell.
const BARE: &str = "clusterConfig: {location: '', clusterNetworkConfig: {routeTable: r}}";

/// The example, with the YAML `extra` merged into its node.
fn example(extra: &str) -> String {
    edited(&format!("{CLUSTER}---\n{NODE}"), "", extra)
}

#[track_caller]
fn filled(manifest: &str) -> (Value, String) {
    let (json, warnings) = part(manifest, AksPart::Config);
    (parsed(&json), warnings)
}

#[test]
fn what_is_unset_comes_from_the_cluster_and_the_pool() {
    let older_pools = "spec: {template: {spec: {version: v1.33.5}}}";
    let manifest = format!("{CLUSTER}---\n{BARE}");
    let (mut config, warnings) = filled(&edited(&manifest, "MachinePool", older_pools));
    assert!(warnings.lines().count() == 1 && warnings.contains("has no token or method"), "{warnings}");
    let ca = config.as_object_mut().unwrap().remove("kubernetes_ca_cert").unwrap();
    assert!(ca.as_str().unwrap().starts_with("LS0tLS1CRUdJTiBDRVJU"));
    let network = json!({
        "vnet_name": "quay", "vnet_resource_group": "quay", "subnet": "quay", "route_table": "r",
        "core_dns_service_ip": "192.168.0.10",
    });
    let mut flags = super::safe_flags();
    flags["--cluster-dns"] = "192.168.0.10".into();
    let expected = json!({
        "version": "v1", "kubernetes_version": "1.33.5", "vm_size": "Standard_D4s_v5",
        "linux_admin_username": "azureuser",
        "api_server_config": {"api_server_name": "quay.westeurope.example.com"},
        "auth_config": {"subscription_id": "00000000-0000-4000-8000-000000000001"},
        "cluster_config": {
            "location": "westeurope", "resource_group": "MC_quay_quay_westeurope", "vm_type": "VM_TYPE_VMSS",
            "cluster_network_config": network,
            "load_balancer_config": {"load_balancer_sku": "LOAD_BALANCER_SKU_STANDARD"},
        },
        "kubelet_config": {"kubelet_flags": flags},
        "network_config": {"network_plugin": "NETWORK_PLUGIN_AZURE", "network_policy": "NETWORK_POLICY_CALICO"},
    });
    assert_eq!(config, expected);
}

#[test]
fn a_label_names_the_pool() {
    assert_eq!(filled(&example("{}")).0["vm_size"], "Standard_D16s_v5");
    let (config, warnings) =
        filled(&example("kubelet_config: {kubelet_node_labels: {kubernetes.azure.com/agentpool: x}}"));
    assert_eq!((config.get("vm_size"), &config["kubernetes_version"]), (None, &json!("1.34.3")));
    assert!(warnings.contains("the input has no pool \"x\""), "{warnings}");
}

#[test]
fn the_dns_address_goes_where_the_node_reads_it() {
    let file =
        "kubelet_config: {enable_kubelet_config_file: true, kubelet_config_file_config: {kind: K, api_version: v}}";
    let kubelet = filled(&edited(&example(file), "Cluster", "spec: {clusterNetwork: null}")).0["kubelet_config"].take();
    assert_eq!(kubelet["kubelet_config_file_config"]["cluster_dns"], json!(["10.0.0.10"]));
    assert_eq!(kubelet["kubelet_flags"].get("--cluster-dns"), None);

    let old = with(|it| (it.aks_era, it.aks_part) = (Some(AksEra::January2025), Some(AksPart::Config)));
    let json = attachment(&example("{}"), &old).0;
    assert!(json.contains(r#""--cluster-dns":"192.168.0.10""#) && !json.contains("core_dns"), "{json}");
}

#[test]
fn conflicts_are_reported_together() {
    let differing = example("{cluster_config: {location: eastus}, networkConfig: {networkPlugin: 3}}");
    let error = try_render(&differing, &Options::default()).unwrap_err().to_string();
    let location = "cluster_config.location: \"eastus\" conflicts with \"westeurope\", from spec.location of";
    let plugin = "networkConfig.networkPlugin: \"NETWORK_PLUGIN_KUBENET\" conflicts with \"NETWORK_PLUGIN_AZURE\"";
    assert!(error.contains(location) && error.contains(plugin), "{error}");

    let (config, warnings) = filled(&example("{vm_size: tiny, cluster_config: {location: West Europe, vm_type: 2}}"));
    assert_eq!((&config["vm_size"], warnings.lines().count()), (&json!("tiny"), 1));
    assert!(warnings.contains("from spec.sku of AzureManagedMachinePool/batch; it is kept"), "{warnings}");
    assert_refused(&example("cluster_config: {vm_type: VM_TYPE_TYPO}"), &Options::default(), "VM_TYPE_TYPO");
}

#[test]
fn a_node_cannot_be_newer_than_its_cluster() {
    assert!(filled(&example("kubernetes_version: 1.33.0")).1.contains("it is kept"));
    assert_refused(&example("kubernetes_version: 1.35.0"), &Options::default(), "cannot be newer");
}

#[test]
fn a_node_waits_for_the_endpoint_but_the_requests_do_not() {
    let new = edited(&example("api_server_config: null"), PLANE, "spec: {controlPlaneEndpoint: {host: '', port: 0}}");
    assert_refused(&new, &Options::default(), "has no endpoint until Azure has made the cluster");
    let rendered = try_render(&new, &with(|it| it.all = true)).unwrap();
    assert_eq!((rendered.outputs.len(), rendered.attachments.len()), (0, 3));
    assert!(rendered.remaining.iter().any(|task| task.starts_with("Render Configuration/in later")));
    assert!(try_render(&new, &with(|it| it.endpoint = Some("a.example:443".parse().unwrap()))).is_ok());
    let other_port = edited(&example("{}"), PLANE, "spec: {controlPlaneEndpoint: {port: 6443}}");
    let expected = "controlPlaneEndpoint.port: an AKS node reaches the API server on";
    assert_refused(&other_port, &Options::default(), expected);
}

#[test]
fn one_of_several_control_planes_is_picked_by_its_cluster() {
    let second = CLUSTER.replace("quay", "dock").replace("system", "main").replace("batch", "spare");
    let manifest = format!("{CLUSTER}---\n{second}---\n{BARE}");
    assert_refused(&manifest, &Options::default(), "pick one with --cluster-name");
    let options = with(|it| (it.cluster_name, it.aks_part) = (Some("dock".into()), Some(AksPart::Config)));
    let config = parsed(&attachment(&manifest, &options).0);
    assert_eq!(config["cluster_config"]["resource_group"], "MC_dock_dock_westeurope");
}

#[test]
fn secrets_are_taken_only_from_a_cluster_that_is_named() {
    let manifest = node("kubernetes_ca_cert: null");
    assert_refused(&manifest, &Options::default(), "error: kubernetes_ca_cert: is not set");
    let options = with(|it| (it.cluster_name, it.aks_part) = (Some("kubernetes".into()), Some(AksPart::Config)));
    let config = parsed(&attachment(&manifest, &options).0);
    assert!(config["kubernetes_ca_cert"].is_string());
    assert!(config["bootstrapping_config"]["tls_bootstrapping_token"].is_string());
}

#[test]
fn a_machine_pools_taints_and_labels_reach_its_request_and_its_node() {
    let template = "{metadata: {labels: {node.cluster.x-k8s.io/a: b}}, spec: {taints: [{key: c, effect: NoExecute}]}}";
    let manifest = edited(&example("{}"), "MachinePool", &format!("spec: {{template: {template}}}"));
    let kubelet = filled(&manifest).0["kubelet_config"].take();
    assert!(kubelet["kubelet_flags"]["--register-with-taints"].as_str().unwrap().ends_with("c:NoExecute"));
    assert_eq!(kubelet["kubelet_node_labels"]["node.cluster.x-k8s.io/a"], "b");
    let options = with(|options| options.select = Some("AzureManagedMachinePool/batch".into()));
    let pool = parsed(&attachment(&manifest, &options).0)["body"]["properties"].take();
    assert_eq!(pool["nodeTaints"], json!(["c=:NoExecute"]));
    assert_eq!(pool["nodeLabels"], json!({"node.cluster.x-k8s.io/a": "b"}));
}
