//! azure.json, which tells the cloud provider where the node is and who it acts as.

use keelgen_aksnodeconfig::aksnodeconfig::v1::{Configuration, LoadBalancerSku};
use serde_json::{Value, json};

use super::section::{Node, Section, json_file, part};
use crate::options::AksEra;

pub(super) fn file(node: &Node) -> Result<Section, String> {
    let (auth, cluster) = (part(&node.config.auth_config), part(&node.config.cluster_config));
    let (network, balancer) = (part(&cluster.cluster_network_config), part(&cluster.load_balancer_config));
    let provider = part(&cluster.cloud_provider_config);
    let sku = match (balancer.load_balancer_sku(), node.era) {
        (LoadBalancerSku::Standard, AksEra::January2025) => "Standard".to_owned(),
        (sku, _) => node.word(sku.as_str_name()),
    };
    let mut file = json!({
        "cloud": cloud_name(&node.config, &cluster.location),
        "tenantId": auth.tenant_id,
        "subscriptionId": auth.subscription_id,
        "aadClientId": auth.service_principal_id,
        "aadClientSecret": if auth.service_principal_secret.is_empty() { "" } else { "<hidden>" },
        "useManagedIdentityExtension": auth.use_managed_identity_extension,
        "userAssignedIdentityID": auth.assigned_identity_id,
        "resourceGroup": cluster.resource_group,
        "location": cluster.location,
        "vmType": node.word(cluster.vm_type().as_str_name()),
        "primaryAvailabilitySetName": cluster.primary_availability_set,
        "primaryScaleSetName": cluster.primary_scale_set,
        "useInstanceMetadata": cluster.use_instance_metadata,
        "subnetName": network.subnet,
        "securityGroupName": network.security_group_name,
        "vnetName": network.vnet_name,
        "vnetResourceGroup": network.vnet_resource_group,
        "routeTableName": network.route_table,
        "loadBalancerSku": sku,
        "disableOutboundSNAT": balancer.disable_outbound_snat,
        "excludeMasterFromStandardLB": balancer.exclude_master_from_standard_load_balancer,
        "maximumLoadBalancerRuleCount": balancer.max_load_balancer_rule_count,
        "cloudProviderBackoff": provider.backoff,
        "cloudProviderBackoffMode": provider.backoff_mode,
        "cloudProviderBackoffRetries": provider.backoff_retries,
        "cloudProviderBackoffDuration": provider.backoff_duration,
        "cloudProviderRateLimit": provider.rate_limit,
        "cloudProviderRateLimitQPS": provider.rate_limit_qps,
        "cloudProviderRateLimitQPSWrite": provider.rate_limit_qps_write,
        "cloudProviderRateLimitBucket": provider.rate_limit_bucket,
        "cloudProviderRateLimitBucketWrite": provider.rate_limit_bucket_write,
        "providerVaultName": "",
        "providerKeyName": "k8s",
        "providerKeyVersion": "",
    });
    if provider.backoff_mode != "v2" {
        file["cloudProviderBackoffExponent"] = Value::from(provider.backoff_exponent);
        file["cloudProviderBackoffJitter"] = Value::from(provider.backoff_jitter);
    }
    keelgen_support::json::normalize_numbers(&mut file);
    Ok(Section::file("/etc/kubernetes/azure.json", "0600", json_file(&file)?))
}

fn cloud_name(config: &Configuration, location: &str) -> &'static str {
    if part(&config.custom_cloud_config).custom_cloud_env_name.eq_ignore_ascii_case("akscustom") {
        return "AzureStackCloud";
    }
    match location.to_lowercase().replace(' ', "").as_str() {
        "germanynortheast" | "germanycentral" => "AzureGermanCloud",
        location if location.starts_with("china") => "AzureChinaCloud",
        location if location.starts_with("usgov") || location.starts_with("usdod") => "AzureUSGovernmentCloud",
        _ => "AzurePublicCloud",
    }
}
