//! The requests that create or update a cluster and its pools, as far as they are the same in every API version.

use std::rc::Rc;

use keelgen_boot::Problems;
use keelgen_secrets::Secrets;
use serde_json::{Value, json};

use super::model::{Api, ManagedCluster, Pool, PoolOwner, without_v};
use super::{ssh, v1alpha3, v1beta1};
use crate::common::untyped::drop_nulls;
use crate::common::{Config, Node, Product, Registration, Subject, Taint, filled};

impl Config for ManagedCluster {
    fn subject(&self) -> Subject {
        Subject::AksCluster
    }

    fn render(&self, node: &Node<'_>, _: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>> {
        let (spec, options, addresses) = (&self.spec, node.options, self.addresses(problems));
        let version = options.kubernetes_version.as_ref().map_or_else(|| spec.version.clone(), ToString::to_string);
        if !options.arm_update && spec.load_balancer_sku.as_ref().is_some_and(|sku| sku.as_str() == "Basic") {
            let message = "Azure creates no cluster with the Basic load balancer; use Standard";
            problems.error(&self.origin.field("spec.loadBalancerSKU"), message);
        }
        let mut body = json!({
            "location": spec.location,
            "identity": {"type": "SystemAssigned"},
            "tags": spec.additional_tags,
            "properties": {
                "kubernetesVersion": without_v(&version),
                "dnsPrefix": spec.dns_prefix.as_ref().unwrap_or(&self.id.name),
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
            },
        });
        // Once the cluster exists, each pool is changed only by its own request.
        let pools = &mut body["properties"]["agentPoolProfiles"];
        if self.api == Api::V1beta1 {
            let profile = |pool: &Pool, problems: &mut Problems| self.profile(pool, node, problems);
            *pools =
                (!options.arm_update).then(|| named(v1beta1::first_pools(self, problems), profile, problems)).into();
            v1beta1::add_to_cluster(self, &mut body, problems);
        } else {
            let first = if options.arm_update { None } else { v1alpha3::first_pool(self, problems) };
            *pools = named(first, |pool, problems| self.sized_profile(pool, problems), problems);
        }
        Some(vec![self.put(format!("{}-cluster", self.id.name), &self.resource_id(problems), body)])
    }

    fn remaining(&self, node: &Node<'_>) -> Vec<String> {
        let network = self.spec.virtual_network.as_ref().filter(|_| !node.options.arm_update);
        let Some((network, subnet)) = network.and_then(|it| Some((it, it.subnet.as_ref()?))) else { return Vec::new() };
        let (group, _) = self.network_group();
        let home = if group == self.spec.resource_group_name { "it" } else { group };
        vec![format!(
            "Create the resource group {}, and in {home} the virtual network {} ({}) with the subnet {} ({}). \
             Then send the request of {}, before its pools'.",
            self.spec.resource_group_name, network.name, network.cidr_block, subnet.name, subnet.cidr_block, self.id
        )]
    }
}

/// The pools as the request of their cluster lists them.
fn named<'a>(
    pools: impl IntoIterator<Item = &'a Pool>,
    profile: impl Fn(&Pool, &mut Problems) -> Value,
    problems: &mut Problems,
) -> Value {
    let with_name = |pool: &Pool| {
        let mut profile = profile(pool, problems);
        profile["name"] = pool.name().into();
        drop_nulls(&mut profile);
        profile
    };
    pools.into_iter().map(with_name).collect()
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
        let body = json!({"properties": cluster.profile(pool, node, problems)});
        let id = format!("{}/agentPools/{}", cluster.resource_id(problems), pool.name());
        Some(vec![cluster.put(format!("{}-{}-pool", cluster.id.name, pool.name()), &id, body)])
    }
}

impl ManagedCluster {
    /// All the properties of a pool.
    fn profile(&self, pool: &Pool, node: &Node<'_>, problems: &mut Problems) -> Value {
        let mut profile = self.sized_profile(pool, problems);
        if let Some(PoolOwner { version: Some(version), origin, .. }) = &pool.owner {
            node.check_skew(version, self.version().as_ref(), &origin.field("spec.template.spec.version"), problems);
        }
        let flag = node.options.kubernetes_version.as_ref().map(|version| without_v(&version.to_string()).to_owned());
        profile["orchestratorVersion"] = flag.or_else(|| pool.version(problems)).into();
        if self.api == Api::V1beta1 {
            v1beta1::add_to_pool(pool, &mut profile, problems);
        }
        profile
    }

    /// The properties that say what the machines of a pool are, and how many.
    fn sized_profile(&self, pool: &Pool, problems: &mut Problems) -> Value {
        let count = pool.owner.as_ref().map_or(1, |owner| owner.replicas);
        let sizes = if self.api == Api::V1beta1 { v1beta1::pool_sizes(pool) } else { v1alpha3::POOL_SIZES };
        if let Some(owner) = pool.owner.as_ref().filter(|_| !sizes.contains(&count)) {
            let message = format!("an AKS pool has {} to {} nodes", sizes.start(), sizes.end());
            problems.error(&owner.origin.field("spec.replicas"), message);
        }
        let Registration { taints, mut labels, .. } =
            pool.owner.as_ref().map(|owner| owner.registration.clone()).unwrap_or_default();
        labels.extend(pool.spec.node_labels.clone().unwrap_or_default());
        // Azure needs the `=` of a taint that has no value too.
        let taint = |key: &str, value: &str, effect: &str| format!("{key}={value}:{effect}");
        let own = pool.spec.taints.iter().flatten().map(|it| taint(&it.key, &it.value, it.effect.as_str()));
        let inherited = |it: &Taint| taint(&it.key, it.value.as_deref().unwrap_or_default(), &it.effect);
        let taints: Vec<_> = own.chain(taints.iter().map(inherited)).collect();
        let mut profile = json!({
            "vmSize": pool.spec.sku,
            "osDiskSizeGB": pool.spec.os_disk_size_gb.unwrap_or(0),
            "count": count,
            "type": "VirtualMachineScaleSets",
            "vnetSubnetID": self.subnet_id(pool.spec.subnet_name.as_deref(), problems),
        });
        if !taints.is_empty() {
            profile["nodeTaints"] = json!(taints);
        }
        if !labels.is_empty() {
            profile["nodeLabels"] = json!(labels);
        }
        profile
    }

    fn linux_profile(&self, problems: &mut Problems) -> Option<Value> {
        let origin = self.origin.field("spec.sshPublicKey").hidden();
        let Some(encoded) = filled(&self.spec.ssh_public_key) else {
            problems
                .warn(&origin, "with no sshPublicKey the request has no linuxProfile, and nobody can log in by SSH");
            return None;
        };
        let key = problems.accept(&origin, ssh::authorized_key(&encoded))?;
        Some(json!({"adminUsername": "azureuser", "ssh": {"publicKeys": [{"keyData": key}]}}))
    }

    fn put(&self, stem: String, resource_id: &str, mut body: Value) -> Product {
        let escape = |byte: u8| if byte.is_ascii() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        drop_nulls(&mut body);
        let path: String = resource_id.bytes().map(escape).collect();
        let version = if self.api == Api::V1beta1 { v1beta1::api_version(self) } else { v1alpha3::API_VERSION };
        let request = json!({"method": "PUT", "url": format!("{path}?api-version={version}"), "body": body});
        Product::Document { what: "ARM request", stem, ending: "json", text: format!("{request:#}\n") }
    }
}
