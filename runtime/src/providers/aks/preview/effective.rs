//! What a node assumes for the fields that are unset. None of it is ever written to the node's configuration.

use super::section::{Node, Section};
use crate::options::AksEra;

/// Gives the configuration what the node assumes, and returns the list of that.
pub(super) fn fill(Node { config, era }: &mut Node) -> Section {
    let mut text = String::new();
    // Sets the unset fields of `$part`, whose path is `$path`.
    macro_rules! assume {
        ($part:ident, $path:literal, $($field:ident = $value:literal),+) => {$(
            if is_unset(&$part.$field) {
                $part.$field = $value.into();
                text += &format!("{}{}: {}\n", $path, stringify!($field), stringify!($value).trim_end_matches(".0"));
            }
        )+};
    }
    assume!(config, "", enable_ssh = true, is_vhd = true, needs_cgroupv2 = false);
    let gpu = config.gpu_config.get_or_insert_default();
    assume!(gpu, "gpu_config.", enable_nvidia = false);
    let cluster = config.cluster_config.get_or_insert_default();
    let balancer = cluster.load_balancer_config.get_or_insert_default();
    assume! { balancer, "cluster_config.load_balancer_config.",
    exclude_master_from_standard_load_balancer = true, max_load_balancer_rule_count = 148 }
    let provider = cluster.cloud_provider_config.get_or_insert_default();
    assume! { provider, "cluster_config.cloud_provider_config.",
    backoff = true, backoff_duration = 5, backoff_exponent = 0.0, backoff_jitter = 0.0, backoff_mode = "v2",
    backoff_retries = 6, rate_limit = true, rate_limit_bucket = 100, rate_limit_bucket_write = 100,
    rate_limit_qps = 10.0, rate_limit_qps_write = 10.0 }
    if *era == AksEra::August2026 {
        assume!(config, "", cse_timeout = 900, disable_pubkey_auth = false);
    }
    if let Some(dns) = config.local_dns_profile.as_mut().filter(|profile| profile.enable_local_dns) {
        for limit in [&mut dns.cpu_limit_in_milli_cores, &mut dns.memory_limit_in_mb] {
            limit.take_if(|limit| *limit == 0);
        }
        assume!(dns, "local_dns_profile.", cpu_limit_in_milli_cores = 2000, memory_limit_in_mb = 128);
        let network = cluster.cluster_network_config.get_or_insert_default();
        assume!(network, "cluster_config.cluster_network_config.", core_dns_service_ip = "10.0.0.10");
    }
    Section { title: "What the node assumes for unset fields".to_owned(), text }
}

fn is_unset<T: Default + PartialEq>(field: &T) -> bool {
    *field == T::default()
}
