//! The kubelet's flags, labels and configuration file.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::section::{Node, Section, json_file, part};
use crate::options::AksEra;

/// The release from which the node leaves out the idle timeout of streams.
const NO_IDLE_TIMEOUT: (u32, u32) = (1, 34);

const SERVING_CA_LABEL: &str = "kubernetes.azure.com/kubelet-serving-ca";

#[allow(deprecated, reason = "older nodes read these fields")]
pub(super) fn files(node: &Node) -> Result<Vec<Section>, String> {
    let mut kubelet = part(&node.config.kubelet_config);
    let mut file = part(&kubelet.kubelet_config_file_config);
    if node.era == AksEra::August2026 && node.runs_at_least(NO_IDLE_TIMEOUT) {
        kubelet.kubelet_flags.remove("--streaming-connection-idle-timeout");
        file.streaming_connection_idle_timeout.clear();
    }
    let mut labels = pairs(&kubelet.kubelet_node_labels);
    if file.server_tls_bootstrap {
        file.tls_cert_file.clear();
        file.tls_private_key_file.clear();
        if !kubelet.kubelet_node_labels.contains_key(SERVING_CA_LABEL) {
            labels.push(format!("{SERVING_CA_LABEL}=cluster"));
        }
    }
    let variables = [
        ("KUBELET_FLAGS", pairs(&kubelet.kubelet_flags).join(" ")),
        ("KUBELET_REGISTER_SCHEDULABLE", "true".to_owned()),
        ("NETWORK_POLICY", node.word(part(&node.config.network_config).network_policy().as_str_name())),
        ("KUBELET_IMAGE", String::new()),
        ("KUBELET_NODE_LABELS", labels.join(",")),
    ];
    let variables = variables.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
    let mut files = vec![Section::file("/etc/default/kubelet", "0600", variables)];
    if kubelet.enable_kubelet_config_file {
        let text = match node.era {
            AksEra::January2025 => decode(&kubelet.kubelet_config_file_content)?,
            AksEra::August2026 => json_file(&file)?,
        };
        files.push(Section::file("/etc/default/kubeletconfig.json", "0600", text));
    }
    Ok(files)
}

fn pairs(map: &BTreeMap<String, String>) -> Vec<String> {
    map.iter().map(|(key, value)| format!("{key}={value}")).collect()
}

fn decode(content: &str) -> Result<String, String> {
    let bytes = BASE64_STANDARD.decode(content.replace('\n', ""));
    let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
    text.ok_or_else(|| "kubelet_config_file_content does not decode to text".to_owned())
}
