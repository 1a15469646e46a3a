//! The requests that create or update a cluster and its pools.

use std::ops::RangeInclusive;
use std::rc::Rc;

use keelgen_boot::Problems;
use keelgen_secrets::Secrets;
use serde_json::{Value, json};

use super::model::{ManagedCluster, Pool, PoolOwner, without_v};
use super::ssh;
use crate::common::untyped::drop_nulls;
use crate::common::{Config, Node, Product, Registration, Subject, Taint};

const API_VERSION: &str = "2020-02-01";

/// How many nodes a pool may have in that version.
const POOL_SIZES: RangeInclusive<i32> = 1..=100;

impl Config for ManagedCluster {
    fn subject(&self) -> Subject {
        Subject::AksCluster
    }

    fn render(&self, node: &Node<'_>, _: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let (spec, options, addresses) = (&self.spec, node.options, self.addresses(problems));
        let version = options.kubernetes_version.as_ref().map_or_else(|| spec.version.clone(), ToString::to_string);
        // Once the cluster exists, each pool is changed only by its own request.
        let first_pool = if options.arm_update { None } else { self.first_pool(problems) };
        if !options.arm_update && spec.load_balancer_sku.as_ref().is_some_and(|sku| sku.as_str() == "Basic") {
            let message = "Azure creates no cluster with the Basic load balancer; use Standard";
            problems.error(&self.origin.field("spec.loadBalancerSKU"), message);
        }
        let body = json!({
            "location": spec.location,
            "identity": {"type": "SystemAssigned"},
            "tags": spec.additional_tags,
            "properties": {
                "kubernetesVersion": without_v(&version),
                "dnsPrefix": self.id.name,
                "nodeResourceGroup": spec.node_resource_group_name,
                "linuxProfile": self.linux_profile(problems),
                "servicePrincipalProfile": {"clientId": "msi"},
                "networkProfile": {
                    "networkPlugin": spec.network_plugin,
                    "networkPolicy": spec.network_policy,
                    "loadBalancerSku": spec.load_balancer_sku,
                    "podCidr": addresses.pods.map(|range| range.to_string()),
                    "serviceCidr": addresses.services.map(|range| range.to_string()),
                    "dnsServiceIP": addresses.dns,
                },
                "agentPoolProfiles": Vec::from_iter(first_pool),
            },
        });
        Some(vec![put(format!("{}-cluster", self.id.name), &self.resource_id(problems), body)])
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        let network = self.spec.virtual_network.as_ref().filter(|_| !node.options.arm_update);
        let Some((network, subnet)) = network.and_then(|it| Some((it, it.subnet.as_ref()?))) else { return Vec::new() };
        vec![format!(
            "Create the resource group {}, and in it the virtual network {} ({}) with the subnet {} ({}). \
             Then send the request of {}, before its pools'.",
            self.spec.resource_group_name, network.name, network.cidr_block, subnet.name, subnet.cidr_block, self.id
        )]
    }
}

/// One pool of a cluster, as something to render.
pub(crate) struct PoolRequest {
    pub cluster: Rc<ManagedCluster>,
    pub pool: Rc<Pool>,
}

impl Config for PoolRequest {
    fn subject(&self) -> Subject {
        Subject::AksPool
    }

    fn render(&self, node: &Node<'_>, _: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let Self { cluster, pool } = self;
        let mut properties = cluster.pool_profile(pool, problems);
        if let Some(PoolOwner { version: Some(version), origin, .. }) = &pool.owner {
            node.check_skew(version, cluster.version().as_ref(), &origin.field("spec.template.spec.version"), problems);
        }
        let flag = node.options.kubernetes_version.as_ref().map(|version| without_v(&version.to_string()).to_owned());
        properties["orchestratorVersion"] = flag.or_else(|| pool.version(problems)).into();
        let id = format!("{}/agentPools/{}", cluster.resource_id(problems), pool.id.name);
        Some(vec![put(format!("{}-{}-pool", cluster.id.name, pool.id.name), &id, json!({"properties": properties}))])
    }
}

impl ManagedCluster {
    fn first_pool(&self, problems: &mut Problems) -> Option<Value> {
        let origin = self.origin.field("spec.defaultPoolRef.name");
        let missing = "names no AzureManagedMachinePool among the inputs, and AKS creates no cluster without a pool";
        // A control plane may be kept apart from all its pools, but among pools a wrong name is a mistake.
        if self.pools.is_empty() {
            problems.warn(&origin, format!("{missing}; this request can only update a cluster that exists"));
            return None;
        }
        let pool = problems.accept(&origin, self.default_pool().ok_or(missing))?;
        let mut profile = self.pool_profile(pool, problems);
        profile["name"] = pool.id.name.as_str().into();
        Some(profile)
    }

    fn pool_profile(&self, pool: &Pool, problems: &mut Problems) -> Value {
        let count = pool.owner.as_ref().map_or(1, |owner| owner.replicas);
        if let Some(owner) = pool.owner.as_ref().filter(|_| !POOL_SIZES.contains(&count)) {
            let message = format!("an AKS pool has {} to {} nodes", POOL_SIZES.start(), POOL_SIZES.end());
            problems.error(&owner.origin.field("spec.replicas"), message);
        }
        let (network, subnet) = self.network_names().unwrap_or_default();
        let subnet_id = format!(
            "{}/providers/Microsoft.Network/virtualNetworks/{}/subnets/{}",
            self.group_id(problems),
            self.segment(network, "spec.virtualNetwork.name", problems),
            self.segment(subnet, "spec.virtualNetwork.subnet.name", problems),
        );
        let Registration { taints, labels, .. } =
            pool.owner.as_ref().map(|owner| owner.registration.clone()).unwrap_or_default();
        // Azure needs the `=` of a taint that has no value too.
        let taint =
            |taint: &Taint| format!("{}={}:{}", taint.key, taint.value.as_deref().unwrap_or_default(), taint.effect);
        let mut profile = json!({
            "vmSize": pool.spec.sku,
            "osDiskSizeGB": pool.spec.os_disk_size_gb.unwrap_or(0),
            "count": count,
            "type": "VirtualMachineScaleSets",
            "vnetSubnetID": subnet_id,
        });
        if !taints.is_empty() {
            profile["nodeTaints"] = taints.iter().map(taint).collect();
        }
        if !labels.is_empty() {
            profile["nodeLabels"] = json!(labels);
        }
        profile
    }

    fn linux_profile(&self, problems: &mut Problems) -> Option<Value> {
        let origin = self.origin.field("spec.sshPublicKey").hidden();
        if self.spec.ssh_public_key.is_empty() {
            problems
                .warn(&origin, "with no sshPublicKey the request has no linuxProfile, and nobody can log in by SSH");
            return None;
        }
        let key = problems.accept(&origin, ssh::authorized_key(&self.spec.ssh_public_key))?;
        Some(json!({"adminUsername": "azureuser", "ssh": {"publicKeys": [{"keyData": key}]}}))
    }

    fn resource_id(&self, problems: &mut Problems) -> String {
        format!("{}/providers/Microsoft.ContainerService/managedClusters/{}", self.group_id(problems), self.id.name)
    }

    fn group_id(&self, problems: &mut Problems) -> String {
        let subscription = self.spec.subscription_id.as_deref().unwrap_or_default();
        format!(
            "/subscriptions/{}/resourceGroups/{}",
            self.segment(subscription, "spec.subscriptionID", problems),
            self.segment(&self.spec.resource_group_name, "spec.resourceGroupName", problems),
        )
    }

    /// `name`, which must stay one part of a resource's ID.
    fn segment<'n>(&self, name: &'n str, field: &str, problems: &mut Problems) -> &'n str {
        if name.is_empty() {
            problems.error(&self.origin.field(field), format!("a request to Azure needs {field}"));
        } else if name.ends_with('.') || !name.chars().all(|c| c.is_alphanumeric() || "-_.()".contains(c)) {
            let message = format!("{name:?} is no name in Azure, which has letters, digits and -_.() but no final dot");
            problems.error(&self.origin.field(field), message);
        }
        name
    }
}

fn put(stem: String, resource_id: &str, mut body: Value) -> Product {
    let escape = |byte: u8| if byte.is_ascii() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    drop_nulls(&mut body);
    let path: String = resource_id.bytes().map(escape).collect();
    let request = json!({"method": "PUT", "url": format!("{path}?api-version={API_VERSION}"), "body": body});
    Product::Document { what: "ARM request", stem, ending: "json", text: format!("{request:#}\n") }
}
