//! What a node assumes for the fields that are unset. None of it is ever written to the node's configuration.

use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use serde_json::{Value, json};

use super::Section;
use crate::aks::{AksEra, assign, fields_of, lookup};

/// The configuration as the node takes it, and the list of what it assumes.
pub(super) fn fill(config: &Configuration, era: AksEra) -> Result<(Configuration, Section), String> {
    let (mut fields, mut text) = (fields_of(config), String::new());
    for (path, value) in assumptions(config, era) {
        let own = lookup(&fields, &path);
        if own.is_null() || (*own == 0 && path.starts_with("local_dns_profile")) {
            text += &format!("{path}: {value}\n");
            assign(&mut fields, path.split('.'), value);
        }
    }
    let config = serde_json::from_value(fields).map_err(|error| error.to_string())?;
    Ok((config, Section { title: "What the node assumes for unset fields".to_owned(), text }))
}

fn assumptions(config: &Configuration, era: AksEra) -> Vec<(String, Value)> {
    let balancer = json!({"exclude_master_from_standard_load_balancer": true, "max_load_balancer_rule_count": 148});
    let cloud_provider = json!({
        "backoff": true, "backoff_mode": "v2", "backoff_retries": 6, "backoff_exponent": 0, "backoff_duration": 5,
        "backoff_jitter": 0, "rate_limit": true, "rate_limit_qps": 10, "rate_limit_qps_write": 10,
        "rate_limit_bucket": 100, "rate_limit_bucket_write": 100,
    });
    let mut groups = vec![
        ("", json!({"is_vhd": true, "enable_ssh": true, "needs_cgroupv2": false})),
        ("gpu_config", json!({"enable_nvidia": false})),
        ("cluster_config.load_balancer_config", balancer),
        ("cluster_config.cloud_provider_config", cloud_provider),
    ];
    if era == AksEra::August2026 {
        groups.push(("", json!({"disable_pubkey_auth": false, "cse_timeout": 900})));
    }
    if config.local_dns_profile.as_ref().is_some_and(|profile| profile.enable_local_dns) {
        groups.push(("local_dns_profile", json!({"cpu_limit_in_milli_cores": 2000, "memory_limit_in_mb": 128})));
        groups.push(("cluster_config.cluster_network_config", json!({"core_dns_service_ip": "10.0.0.10"})));
    }
    let entries = groups.iter().flat_map(|(parent, group)| {
        let entry = move |(name, value): (&String, &Value)| {
            (format!("{parent}.{name}").trim_start_matches('.').to_owned(), value.clone())
        };
        group.as_object().into_iter().flatten().map(entry)
    });
    entries.collect()
}
