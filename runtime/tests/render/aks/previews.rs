//! The files that a node will derive.

use keelgen_runtime::AksPart;
use serde_json::json;

use super::{node, parsed, parsed_toml, part, section};

#[track_caller]
fn file(extra: &str, title: &str) -> String {
    section(&part(&node(extra), AksPart::Preview).0, title).expect(title)
}

const KUBELET: &str = "
network_config: {network_policy: NETWORK_POLICY_NONE}
kubelet_config:
  kubelet_flags: {--b: '', --a-b: '1', --a: '2', --streaming-connection-idle-timeout: 4h}
  kubelet_node_labels: {z: '1', a.io/b: ''}
  enable_kubelet_config_file: true
";
const KUBELET_FILE: &str = "  kubelet_config_file_config:
    {kind: K, api_version: v, cluster_dns: [10.0.0.10], tls_cert_file: c, streaming_connection_idle_timeout: 4h";

#[test]
fn the_kubelets_files_follow_the_version_and_the_era() {
    let current = format!("{KUBELET}{KUBELET_FILE}, event_record_qps: 0}}");
    let variables = "KUBELET_FLAGS=--a=2 --a-b=1 --b= --streaming-connection-idle-timeout=4h\n\
                     KUBELET_REGISTER_SCHEDULABLE=true\nNETWORK_POLICY=none\nKUBELET_IMAGE=\n\
                     KUBELET_NODE_LABELS=a.io/b=,z=1\n";
    assert_eq!(file(&current, "/etc/default/kubelet (0600)"), variables);
    let json = "{\n    \"kind\": \"K\",\n    \"apiVersion\": \"v\",\n    \"tlsCertFile\": \"c\",\n";
    let found = file(&current, "kubeletconfig.json");
    assert!(found.starts_with(json) && parsed(&found)["eventRecordQPS"] == 0, "{found}");

    let later = format!("kubernetes_version: 1.34.0{KUBELET}{KUBELET_FILE}, server_tls_bootstrap: true}}");
    let variables = file(&later, "/etc/default/kubelet (");
    assert!(!variables.contains("idle"));
    assert!(variables.ends_with("z=1,kubernetes.azure.com/kubelet-serving-ca=cluster\n"));
    let expected = json!({"kind": "K", "apiVersion": "v", "serverTLSBootstrap": true, "clusterDNS": ["10.0.0.10"]});
    assert_eq!(parsed(&file(&later, "kubeletconfig.json")), expected);

    let old = format!("version: v0{KUBELET}  kubelet_config_file_content: e30=");
    assert_eq!(file(&old, "kubeletconfig.json"), "{}\n");
    assert!(file(&old, "/etc/default/kubelet (").contains("\nNETWORK_POLICY=\n"));
}

#[test]
fn sysctls_get_the_kernels_names() {
    let set = "custom_linux_os_config: {sysctl_config: {net_core_somaxconn: 1, net_ipv4_tcp_tw_reuse: false, \
               net_ipv4_tcpkeepalive_intvl: 2, net_ipv4_neigh_default_gc_thresh2: 3, \
               net_netfilter_nf_conntrack_max: 4, fs_inotify_max_user_watches: 5, fs_file_max: 6, fs_aio_max_nr: 7, \
               fs_nr_open: 8, kernel_threads_max: 9, vm_swappiness: 0, net_ipv4_ip_local_port_range: 1024 65331}}";
    let expected = "fs.aio-max-nr=7\nfs.file-max=6\nfs.inotify.max_user_watches=5\nfs.nr_open=8\nkernel.threads-max=9\n\
                    net.core.message_burst=80\nnet.core.message_cost=40\nnet.core.somaxconn=1\n\
                    net.ipv4.ip_local_port_range=1024 65331\nnet.ipv4.ip_local_reserved_ports=65330\n\
                    net.ipv4.neigh.default.gc_thresh1=4096\nnet.ipv4.neigh.default.gc_thresh2=3\n\
                    net.ipv4.neigh.default.gc_thresh3=16384\nnet.ipv4.tcp_keepalive_intvl=2\n\
                    net.ipv4.tcp_max_syn_backlog=16384\nnet.ipv4.tcp_retries2=8\nnet.ipv4.tcp_tw_reuse=0\n\
                    net.netfilter.nf_conntrack_max=4\nvm.swappiness=0\n";
    assert_eq!(file(set, "sysctl"), expected);
    assert!(!file(&set.replace("65331", "65330"), "sysctl").contains("reserved"));
}

#[test]
fn a_file_is_there_only_if_the_node_writes_it() {
    let preview = part(&node("{}"), AksPart::Preview).0;
    assert_eq!((section(&preview, "ulimits"), section(&preview, "kubeletconfig")), (None, None));
    assert_eq!(file("custom_linux_os_config: {ulimit_config: {}}", "ulimits"), "[Service]\n");
    let both = "custom_linux_os_config: {ulimit_config: {no_file: '1', max_locked_memory: 2M}}";
    assert_eq!(file(both, "ulimits"), "[Service]\nLimitMEMLOCK=2M\nLimitNOFILE=1\n");
}

#[test]
fn containerd_has_a_layout_for_each_major_version() {
    let extra = "{gpu_config: {enable_nvidia: true}, network_config: {network_plugin: NETWORK_PLUGIN_KUBENET}, \
                 enable_artifact_streaming: true, kubelet_config: {container_data_dir: /mnt/c}, \
                 kube_binary_config: {pod_infra_container_image_url: pause}}";
    let (one, two) = (parsed_toml(&file(extra, "containerd 1.x")), parsed_toml(&file(extra, "containerd 2.x")));
    assert_eq!((&one["root"], &one["oom_score"]), (&json!("/mnt/c"), &json!(-999)));
    assert_eq!(two["proxy_plugins"]["overlaybd"]["type"], "snapshot");
    let options = json!({"BinaryName": "/usr/bin/nvidia-container-runtime"});
    let runtime = json!({"runtime_type": "io.containerd.runc.v2", "options": options});
    let cri = &one["plugins"]["io.containerd.grpc.v1.cri"];
    let expected = json!({
        "default_runtime_name": "nvidia-container-runtime",
        "snapshotter": "overlaybd",
        "disable_snapshot_annotations": false,
        "runtimes": {"nvidia-container-runtime": runtime, "untrusted": runtime},
    });
    assert_eq!((&cri["containerd"], &cri["sandbox_image"]), (&expected, &json!("pause")));
    let [images, runtime] = ["images", "runtime"].map(|name| &two["plugins"][format!("io.containerd.cri.v1.{name}")]);
    assert_eq!((&images["pinned_images"]["sandbox"], &images["snapshotter"]), (&json!("pause"), &json!("overlaybd")));
    assert_eq!(runtime["containerd"]["runtimes"]["nvidia-container-runtime"]["options"]["SystemdCgroup"], true);
    assert_eq!((&runtime["cni"], &cri["cni"]["bin_dir"]), (&cri["cni"], &json!("/opt/cni/bin")));

    let old = file("{version: v0, kubernetes_version: 1.21.9, is_kata: true, needs_cgroupv2: true}", "containerd 1.x");
    assert!(old.contains("leaves out the runtimes and snapshotters of Kata") && old.contains("SystemdCgroup = true"));
    assert!(old.contains("oom_score = 0") && !old.contains("enable_cdi") && !old.contains("certs.d"), "{old}");
}

#[test]
fn azure_json_has_the_effective_values() {
    let extra = "cluster_config: {location: US Gov Iowa, cloud_provider_config: {backoff_mode: v1, rate_limit: false}, \
                 load_balancer_config: {load_balancer_sku: LOAD_BALANCER_SKU_STANDARD}}";
    let json = parsed(&file(extra, "azure.json"));
    let expected = json!({
        "cloud": "AzureUSGovernmentCloud", "vmType": "", "loadBalancerSku": "standard", "routeTableName": "routes",
        "maximumLoadBalancerRuleCount": 148, "excludeMasterFromStandardLB": true, "cloudProviderRateLimit": false,
        "cloudProviderBackoffRetries": 6, "cloudProviderBackoffJitter": 0,
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(json[key], *value, "{key}"));
    let old = "{version: v0, custom_cloud_config: {custom_cloud_env_name: AKSCustom}, \
               cluster_config: {load_balancer_config: {load_balancer_sku: 2}}}";
    let json = parsed(&file(old, "azure.json"));
    assert_eq!((&json["cloud"], &json["loadBalancerSku"]), (&json!("AzureStackCloud"), &json!("Standard")));

    let assumed =
        file("{enable_ssh: false, local_dns_profile: {enable_local_dns: true, memory_limit_in_mb: 0}}", "assumes");
    assert!(assumed.contains("is_vhd: true\n") && assumed.contains("memory_limit_in_mb: 128\n"), "{assumed}");
    assert!(!assumed.contains("enable_ssh"), "{assumed}");
}

#[test]
fn no_secret_is_shown() {
    let extra = "{auth_config: {service_principal_secret: hunter22}, \
                 kubelet_config: {kubelet_client_key: LS0thunter22}, \
                 bootstrapping_config: {tls_bootstrapping_token: abcdef.hunter22hunter22}, \
                 custom_search_domain_config: {domain_name: a, realm_user: b, realm_password: hunter22}}";
    let (preview, warnings) = part(&node(extra), AksPart::Preview);
    assert!(preview.contains(r#""aadClientSecret": "<hidden>""#) && !(preview + &warnings).contains("hunter"));
}
