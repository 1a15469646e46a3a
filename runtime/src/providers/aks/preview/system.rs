//! The kernel's parameters, and containerd's limits.

use std::collections::BTreeMap;

use keelgen_aksnodeconfig::ProtoJson;
use keelgen_aksnodeconfig::aksnodeconfig::v1::{SysctlConfig, UlimitConfig};
use keelgen_support::json;
use keelgen_support::proto::Style;
use serde_json::Value;

use super::section::{Node, Section, part};

/// What a node sets unless its configuration does.
const SYSCTLS: [(&str, u32); 8] = [
    ("net.core.message_burst", 80),
    ("net.core.message_cost", 40),
    ("net.core.somaxconn", 16384),
    ("net.ipv4.neigh.default.gc_thresh1", 4096),
    ("net.ipv4.neigh.default.gc_thresh2", 8192),
    ("net.ipv4.neigh.default.gc_thresh3", 16384),
    ("net.ipv4.tcp_max_syn_backlog", 16384),
    ("net.ipv4.tcp_retries2", 8),
];

/// The beginnings of field names in which `_` stands for a dot, each before any that it starts with.
const PREFIXES: [&str; 7] =
    ["net_ipv4_neigh_default_", "net_ipv4_", "net_core_", "net_netfilter_", "fs_inotify_", "fs_", "vm_"];

/// The node keeps this port out of a local range that goes past it.
const RESERVED_PORT: u16 = 65330;

pub(super) fn files(node: &Node) -> Vec<Section> {
    let os = part(&node.config.custom_linux_os_config);
    let mut files = vec![Section::file("/etc/sysctl.d/999-sysctl-aks.conf", "0644", sysctls(&part(&os.sysctl_config)))];
    let path = "/etc/systemd/system/containerd.service.d/set_ulimits.conf";
    files.extend(os.ulimit_config.map(|config| Section::file(path, "0600", limits(&config))));
    files
}

fn sysctls(config: &SysctlConfig) -> String {
    let mut values: BTreeMap<_, _> = SYSCTLS.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
    let fields = json::of(&config.to_json_with(Style::default().proto_names(true)).ok());
    for (field, value) in fields.as_object().into_iter().flatten() {
        let text = match value {
            Value::Bool(is_on) => u8::from(*is_on).to_string(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        values.insert(key(field), text);
    }
    let last_port = config.net_ipv4_ip_local_port_range().split_once(' ').and_then(|(_, last)| last.parse().ok());
    if last_port.is_some_and(|last: u16| last > RESERVED_PORT) {
        values.insert("net.ipv4.ip_local_reserved_ports".to_owned(), RESERVED_PORT.to_string());
    }
    values.iter().map(|(key, value)| format!("{key}={value}\n")).collect()
}

fn key(field: &str) -> String {
    match field {
        "net_ipv4_tcpkeepalive_intvl" => "net.ipv4.tcp_keepalive_intvl".to_owned(),
        "fs_file_max" => "fs.file-max".to_owned(),
        "fs_aio_max_nr" => "fs.aio-max-nr".to_owned(),
        "kernel_threads_max" => "kernel.threads-max".to_owned(),
        _ => {
            let dotted = |prefix: &&str| Some(prefix.replace('_', ".") + field.strip_prefix(prefix)?);
            PREFIXES.iter().find_map(dotted).unwrap_or_else(|| field.to_owned())
        }
    }
}

fn limits(config: &UlimitConfig) -> String {
    let limits = [("LimitMEMLOCK", &config.max_locked_memory), ("LimitNOFILE", &config.no_file)];
    let lines = limits.iter().filter_map(|(name, value)| Some(format!("{name}={}\n", value.as_ref()?)));
    format!("[Service]\n{}", lines.collect::<String>())
}
