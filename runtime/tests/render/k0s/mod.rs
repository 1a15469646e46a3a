//! k0s, from manifests to boot data.

mod butane;
mod cluster;
mod commands;
mod config;
mod custom;
mod rules;
mod syntax;
mod tokens;

use super::{without_version as options, *};

/// The secrets file of the k0s cluster `kubernetes`.
static KEPT: LazyLock<String> = LazyLock::new(|| {
    let keys: String =
        super::KEPT.split("---\n").filter(|it| it.contains("tls.crt")).map(|it| format!("---\n{it}")).collect();
    let mut secrets = Secrets::read(&keys, entropy(3)).unwrap();
    render_using(&mut secrets, &controllers("{}"), &options(Role::Init)).unwrap();
    keys + &for_any_init_node(&secrets)
});

render_with!(KEPT);

/// A Cluster whose control plane is hosted in a management cluster.
fn hosted(spec: &str) -> String {
    cluster("controlPlaneRef: {kind: K0smotronControlPlane, name: h}")
        + &object("controlplane.cluster.x-k8s.io/v1beta1", "K0smotronControlPlane", "h", yaml(spec))
}

fn cluster(spec: &str) -> String {
    object("cluster.x-k8s.io/v1beta2", "Cluster", "kubernetes", yaml(spec))
}

/// An object of any of the five kinds, named `n`. `outer` has a control plane's own fields, or another kind's version.
fn manifest(version: &str, kind: &str, outer: &str, config: Value) -> String {
    let (mut spec, mut group) = (config, "bootstrap");
    if kind.starts_with("K0sControlPlane") {
        (spec, group) = (json!({"k0sConfigSpec": spec}), "controlplane");
    }
    if kind == "K0sControlPlane" {
        spec["machineTemplate"] = json!({"infrastructureRef": {"kind": "T", "name": "t"}});
    }
    spec.as_object_mut().unwrap().extend(yaml(outer).as_object().unwrap().clone());
    let spec = if kind.ends_with("Template") { json!({"template": {"spec": spec}}) } else { spec };
    object(&format!("{group}.cluster.x-k8s.io/{version}"), kind, "n", spec)
}

fn controllers(config: &str) -> String {
    manifest("v1beta2", "K0sControlPlane", "version: v1.34.3+k0s.0", yaml(config))
}

fn worker(config: &str) -> String {
    manifest("v1beta2", "K0sWorkerConfig", "version: v1.34.3+k0s.0", yaml(config))
}

fn data(kind: &str, name: &str, value: &str) -> String {
    let field = if kind == "Secret" { "stringData" } else { "data" };
    format!("---\n{}\n", json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, field: {"value": value}}))
}

impl Node {
    /// Each step's name and command.
    fn steps(&self) -> Vec<(String, String)> {
        let lines: Vec<String> = serde_json::from_value(self.document()["runcmd"].take()).unwrap();
        let step = |pair: &[String]| {
            let name = pair[0].strip_prefix("keelgen_step ")?.trim_matches('\'');
            Some((name.to_owned(), pair[1].trim_end_matches(" || exit").to_owned()))
        };
        lines.windows(2).filter_map(step).skip(1).collect()
    }

    fn step_names(&self) -> Vec<String> {
        self.steps().into_iter().map(|(name, _)| name).collect()
    }

    #[track_caller]
    fn step(&self, name: &str) -> String {
        self.steps().into_iter().find(|step| step.0 == name).expect(name).1
    }
}
