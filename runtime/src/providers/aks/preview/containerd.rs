//! containerd's configuration. The image's containerd decides the layout, so a newer node gets both.

use keelgen_aksnodeconfig::aksnodeconfig::v1::{NetworkPlugin, NetworkPolicy, WorkloadRuntime};
use serde_json::{Value, json};

use super::section::{Node, Section, part};
use crate::options::AksEra;

const CRI: &str = "io.containerd.grpc.v1.cri";
const IMAGES: &str = "io.containerd.cri.v1.images";
const RUNTIME: &str = "io.containerd.cri.v1.runtime";

/// containerd's major version.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    One,
    Two,
}

pub(super) fn files(node: &Node) -> Result<Vec<Section>, String> {
    let mut layouts = vec![(Layout::One, "with containerd 1.x")];
    layouts.extend((node.era == AksEra::August2026).then_some((Layout::Two, "with containerd 2.x")));
    let file = |(layout, remark)| {
        let text = toml::to_string(&settings(node, layout)).map_err(|error| error.to_string())?;
        Ok(Section::file("/etc/containerd/config.toml", remark, omissions(node) + &text))
    };
    layouts.into_iter().map(file).collect()
}

#[allow(deprecated, reason = "older nodes read these fields")]
fn omissions(node: &Node) -> String {
    let (config, is_old) = (&node.config, node.era == AksEra::January2025);
    let features = [
        ("Kata", config.is_kata),
        ("teleport", is_old && part(&config.teleport_config).status),
        ("WASM", is_old && config.workload_runtime() == WorkloadRuntime::WasmWasi),
    ];
    let used = features.iter().filter(|(_, is_used)| *is_used);
    used.map(|(name, _)| format!("# This preview leaves out the runtimes and snapshotters of {name}.\n")).collect()
}

fn settings(node: &Node, layout: Layout) -> Value {
    let (config, is_new) = (&node.config, node.era == AksEra::August2026);
    let mut root = json!({
        "version": 2,
        "oom_score": if is_new { -999 } else { 0 },
        "metrics": {"address": "0.0.0.0:10257"},
    });
    let data_folder = part(&config.kubelet_config).container_data_dir;
    if !data_folder.is_empty() {
        root["root"] = data_folder.into();
    }
    if config.enable_artifact_streaming {
        let address = "/run/overlaybd-snapshotter/overlaybd.sock";
        root["proxy_plugins"] = json!({"overlaybd": {"type": "snapshot", "address": address}});
    }
    let mut set = |plugin, path: &'static str, value: Value| {
        *path.split('.').fold(&mut root["plugins"][plugin], |parent, name| &mut parent[name]) = value;
    };
    let (images, runtime) = if layout == Layout::One { (CRI, CRI) } else { (IMAGES, RUNTIME) };
    let pause = part(&config.kube_binary_config).pod_infra_container_image_url;
    set(images, if layout == Layout::One { "sandbox_image" } else { "pinned_images.sandbox" }, pause.into());
    if layout == Layout::One && is_new {
        set(CRI, "enable_cdi", true.into());
    }
    set(runtime, "containerd", runtimes(node, layout));
    if node.runs_at_least((1, 22)) {
        set(images, "registry.config_path", "/etc/containerd/certs.d".into());
    }
    set(images, "registry.headers.X-Meta-Source-Client", json!(["azure/aks"]));
    let network = part(&config.network_config);
    if network.network_plugin() == NetworkPlugin::Kubenet && network.network_policy() != NetworkPolicy::Calico {
        let template = "/etc/containerd/kubenet_template.conf";
        let cni = json!({"bin_dir": "/opt/cni/bin", "conf_dir": "/etc/cni/net.d", "conf_template": template});
        set(runtime, "cni", cni);
    }
    if config.enable_artifact_streaming {
        let (snapshotter, annotations) = match layout {
            Layout::One => ("containerd.snapshotter", "containerd.disable_snapshot_annotations"),
            Layout::Two => ("snapshotter", "disable_snapshot_annotations"),
        };
        set(images, snapshotter, "overlaybd".into());
        set(images, annotations, false.into());
    }
    root
}

fn runtimes(node: &Node, layout: Layout) -> Value {
    let name = if part(&node.config.gpu_config).enable_nvidia() { "nvidia-container-runtime" } else { "runc" };
    let untrusted =
        json!({"runtime_type": "io.containerd.runc.v2", "options": {"BinaryName": format!("/usr/bin/{name}")}});
    let mut default = untrusted.clone();
    if layout == Layout::Two || node.config.needs_cgroupv2() {
        default["options"]["SystemdCgroup"] = true.into();
    }
    json!({"default_runtime_name": name, "runtimes": {name: default, "untrusted": untrusted}})
}
