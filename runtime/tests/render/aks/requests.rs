//! The requests to Azure for a control plane and its pools.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_runtime::Options;
use serde_json::{Value, json};

use super::{CLUSTER, NODE, PLANE, attachment, edited, parsed, with};
use crate::{assert_refused, try_render};

const GROUP: &str = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/quay";

#[track_caller]
fn properties(manifest: &str, options: &Options) -> Value {
    parsed(&attachment(manifest, options).0)["body"]["properties"].take()
}

#[test]
fn the_cluster_is_created_with_the_webhooks_defaults_and_its_default_pool() {
    let manifest = edited(CLUSTER, PLANE, "spec: {version: 1.33.0, nodeResourceGroupName: '', sshPublicKey: null}");
    let (request, warnings) = attachment(&manifest, &Options::default());
    let pool = json!({
        "name": "system", "vmSize": "Standard_D4s_v5", "osDiskSizeGB": 128, "count": 3,
        "type": "VirtualMachineScaleSets",
        "vnetSubnetID": format!("{GROUP}/providers/Microsoft.Network/virtualNetworks/quay/subnets/quay"),
    });
    let network = json!({
        "networkPlugin": "azure", "networkPolicy": "calico", "loadBalancerSku": "Standard",
        "serviceCidr": "192.168.0.0/16", "dnsServiceIP": "192.168.0.10",
    });
    let expected = json!({
        "method": "PUT",
        "url": format!("{GROUP}/providers/Microsoft.ContainerService/managedClusters/quay?api-version=2020-02-01"),
        "body": {
            "location": "westeurope", "identity": {"type": "SystemAssigned"}, "tags": {"team": "platform"},
            "properties": {
                "kubernetesVersion": "1.33.0", "dnsPrefix": "quay", "nodeResourceGroup": "MC_quay_quay_westeurope",
                "servicePrincipalProfile": {"clientId": "msi"}, "networkProfile": network, "agentPoolProfiles": [pool],
            },
        },
    });
    assert_eq!(parsed(&request), expected);
    assert!(warnings.contains("with no sshPublicKey the request has no linuxProfile"), "{warnings}");
    assert_eq!(properties(CLUSTER, &with(|it| it.arm_update = true))["agentPoolProfiles"], json!([]));
}

#[test]
fn what_is_set_reaches_the_request() {
    let spec = "spec: {dnsServiceIP: 192.168.7.7, networkPlugin: kubenet, resourceGroupName: café, \
                virtualNetwork: {name: net, subnet: {cidrBlock: 10.1.0.0/16}}}";
    let manifest = edited(CLUSTER, "Cluster", "spec: {clusterNetwork: {pods: {cidrBlocks: [172.16.0.0/16]}}}");
    let request = parsed(&attachment(&edited(&manifest, PLANE, spec), &Options::default()).0);
    assert!(request["url"].as_str().unwrap().contains("/caf%C3%A9/"), "{request}");
    let found = &request["body"]["properties"];
    let expected = json!({
        "networkPlugin": "kubenet", "networkPolicy": "calico", "loadBalancerSku": "Standard",
        "podCidr": "172.16.0.0/16", "serviceCidr": "192.168.0.0/16", "dnsServiceIP": "192.168.7.7",
    });
    assert_eq!(found["networkProfile"], expected);
    assert!(found["agentPoolProfiles"][0]["vnetSubnetID"].as_str().unwrap().ends_with("/net/subnets/quay"));
    assert_eq!(found["linuxProfile"]["adminUsername"], "azureuser");
    assert!(found["linuxProfile"]["ssh"]["publicKeys"][0]["keyData"].as_str().unwrap().starts_with("ssh-rsa AAAAB3"));
    let bare = properties(&edited(CLUSTER, "Cluster", "spec: {clusterNetwork: null}"), &Options::default());
    assert_eq!(bare["networkProfile"].as_object().unwrap().len(), 3);
}

#[test]
fn a_control_plane_without_its_pools_gives_the_request_that_updates_it() {
    let alone = crate::documents(CLUSTER).into_iter().find(|it| it.kind() == PLANE).unwrap().value.to_string();
    let (request, warnings) = attachment(&alone, &Options::default());
    assert_eq!(parsed(&request)["body"]["properties"]["agentPoolProfiles"], json!([]));
    assert!(warnings.contains("can only update a cluster that exists"), "{warnings}");
    assert_eq!(attachment(&alone, &with(|it| it.arm_update = true)), (request, String::new()));
}

#[test]
fn a_cluster_that_exists_may_have_the_basic_load_balancer() {
    let basic = edited(CLUSTER, PLANE, "spec: {loadBalancerSKU: Basic}");
    assert_eq!(properties(&basic, &with(|it| it.arm_update = true))["networkProfile"]["loadBalancerSku"], "Basic");
    crate::render(&format!("{basic}---\n{NODE}"), &Options::default()).assert_warns("has retired");
}

#[test]
fn kubenet_needs_a_range_of_its_own_for_pods() {
    let kubenet = edited(CLUSTER, PLANE, "spec: {networkPlugin: kubenet}");
    for (pods, message) in
        [("192.168.8.0/24", "overlaps that of services"), ("10.240.0.0/12", "overlaps the range of pods")]
    {
        let network = format!("spec: {{clusterNetwork: {{pods: {{cidrBlocks: [{pods}]}}}}}}");
        assert_refused(&edited(&kubenet, "Cluster", &network), &Options::default(), message);
    }
}

#[test]
fn a_pool_cannot_be_newer_than_its_cluster() {
    let newer = edited(CLUSTER, "MachinePool", "spec: {template: {spec: {version: v1.35.0}}}");
    assert_refused(&newer, &with(|it| it.all = true), "version: a worker's version, v1.35.0, cannot be newer");
}

#[test]
fn each_pool_has_its_own_request() {
    let batch = with(|it| it.select = Some("MachinePool/batch".into()));
    let request = parsed(&attachment(CLUSTER, &batch).0);
    let url = request["url"].as_str().unwrap();
    assert!(url.ends_with("/managedClusters/quay/agentPools/batch?api-version=2020-02-01"));
    let found = &request["body"]["properties"];
    assert_eq!(json!([found["count"], found["orchestratorVersion"], found["name"]]), json!([2, "1.34.3", null]));

    let plain = edited(CLUSTER, "MachinePool", "spec: {replicas: null, template: {spec: {version: null}}}");
    let found = properties(&edited(&plain, "AzureManagedMachinePool", "spec: {osDiskSizeGB: null}"), &batch);
    assert_eq!([&found["count"], &found["osDiskSizeGB"]], [1, 0]);
    assert_eq!(found.get("orchestratorVersion"), None);
}

#[test]
fn everything_gets_a_file_of_its_own() {
    let elsewhere = |name: &str| CLUSTER.replace("metadata: {", &format!("metadata: {{namespace: {name}, "));
    let names = |manifest: &str| {
        let rendered = try_render(manifest, &with(|it| it.all = true)).unwrap();
        assert!(rendered.warnings.is_empty(), "{:?}", rendered.warnings);
        let names = rendered.outputs.into_iter().map(|it| it.file_name);
        names.chain(rendered.attachments.into_iter().map(|it| it.file_name)).collect::<Vec<_>>().join(" ")
    };
    let requests = "quay-cluster.json quay-system-pool.json quay-batch-pool.json";
    let expected = format!("in-worker.mime {requests} in-worker.cse.txt in-worker.preview.txt");
    assert_eq!(names(&format!("{CLUSTER}---\n{NODE}")), expected);
    let expected = format!("{requests} {}", requests.replace(".json", "-2.json"));
    assert_eq!(names(&format!("{}---\n{}", elsewhere("a"), elsewhere("b"))), expected);
}

#[test]
fn what_the_webhook_or_azure_would_refuse_is_refused() {
    let key = |text: &str| format!("spec: {{sshPublicKey: {}}}", BASE64_STANDARD.encode(text));
    let services = |ranges: &str| format!("spec: {{clusterNetwork: {{services: {{cidrBlocks: [{ranges}]}}}}}}");
    let dual_stack = services("192.168.0.0/16, 'fd00::/108'");
    let cases = [
        (PLANE, "spec: {version: v1.02.3}".into(), "spec.version: must be a version"),
        (PLANE, "spec: {dnsServiceIP: dns}".into(), "spec.dnsServiceIP: must be an IP address"),
        (PLANE, "spec: {dnsServiceIP: 10.0.0.10}".into(), "not in the Cluster's range of services, 192.168.0.0/16"),
        (PLANE, "spec: {sshPublicKey: ssh-rsa AAAA}".into(), "spec.sshPublicKey: must be a line of authorized_keys"),
        (PLANE, key("hello"), "spec.sshPublicKey: must be a line of authorized_keys"),
        (PLANE, key("ssh-rsa AAAAB3NzaC1yc2EAAAAD"), "does not decode to one line of authorized_keys"),
        (PLANE, "spec: {virtualNetwork: {cidrBlock: 10.0.0.0}}".into(), "must be an address range"),
        (PLANE, "spec: {virtualNetwork: {cidrBlock: 10.0.0.0/16}}".into(), "must lie inside the virtual network"),
        (PLANE, "spec: {subscriptionID: null}".into(), "needs spec.subscriptionID"),
        (PLANE, "spec: {resourceGroupName: a/b}".into(), "\"a/b\" is no name in Azure"),
        (PLANE, "spec: {defaultPoolRef: {name: none}}".into(), "names no AzureManagedMachinePool"),
        (PLANE, "metadata: {name: a.b}".into(), "an AKS cluster's name"),
        (PLANE, format!("metadata: {{name: {}}}", "a".repeat(55)), "dnsPrefix, which has up to 54"),
        (PLANE, format!("spec: {{resourceGroupName: {}}}", "a".repeat(62)), "has at most 80 characters"),
        (PLANE, "spec: {loadBalancerSKU: Basic}".into(), "creates no cluster with the Basic load balancer"),
        (PLANE, "spec: {networkPlugin: kubenet, networkPolicy: azure}".into(), "needs `networkPlugin: azure`"),
        (PLANE, "spec: null".into(), "has no spec"),
        ("AzureManagedMachinePool", "metadata: {name: pool-1}".into(), "an AKS pool's name"),
        ("MachinePool", "spec: {replicas: 0}".into(), "spec.replicas: an AKS pool has 1 to 100 nodes"),
        ("Cluster", dual_stack, "cidrBlocks[1]: an AKS cluster of this API version has one"),
        ("Cluster", services("192.168.0.0/33"), "is not an address range"),
        ("Cluster", services("192.168.0.128/25"), "would be 192.168.0.10, outside 192.168.0.128/25"),
        ("Cluster", services("10.240.8.0/24"), "the subnet 10.240.0.0/16 overlaps"),
    ];
    for (kind, extra, message) in cases {
        assert_refused(&edited(CLUSTER, kind, &extra), &Options::default(), message);
    }
    let manifest = edited(&edited(CLUSTER, "Cluster", &services("")), PLANE, "spec: {dnsServiceIP: 10.0.0.10}");
    assert_refused(&manifest, &Options::default(), "spec.dnsServiceIP: needs a Cluster");
}
