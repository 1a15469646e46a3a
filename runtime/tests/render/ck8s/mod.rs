//! Canonical Kubernetes.

mod checks;
mod configuration;
mod inputs;
mod node;
mod syntax;
mod tokens;

use keelgen_runtime::secrets::Token;

use super::*;

const JOIN_TOKEN: &str = "eyJzZWNyZXQiOiJub3QgcmVhbCJ9";

/// Key pairs that are quick to make, under the names that this provider reads.
static PAIRS: LazyLock<String> = LazyLock::new(|| {
    KEPT.replace("kubernetes-proxy", "kubernetes-cca").replace("kubernetes-sa", "kubernetes-apiserver-etcd-client")
});

render_with!(PAIRS);

/// A CK8sConfig whose spec is the YAML `spec`.
fn config(spec: &str) -> String {
    object("bootstrap.cluster.x-k8s.io/v1beta2", "CK8sConfig", "c", yaml(spec))
}

fn cluster(spec: &str) -> String {
    object("cluster.x-k8s.io/v1beta1", "Cluster", "kubernetes", yaml(spec))
}

fn secret(name: &str, data: &str) -> String {
    format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{name: {name}}}, stringData: {data}}}\n")
}

/// The Machine `m`, which uses [`config`].
fn machine(metadata: &str) -> String {
    let spec = "{version: v1.31.2, bootstrap: {configRef: {kind: CK8sConfig, name: c}}}";
    format!(
        "---\n{{apiVersion: cluster.x-k8s.io/v1beta1, kind: Machine, metadata: {{name: m, {metadata}}}, spec: {spec}}}\n"
    )
}

fn options(role: Role) -> Options {
    let mut options = super::options(role);
    options.join_token = Some(Token::new(JOIN_TOKEN));
    options
}

impl Node {
    /// The text of a file in `/capi/etc`.
    #[track_caller]
    fn setting(&self, name: &str) -> String {
        self.file(&format!("/capi/etc/{name}"))["content"].as_str().unwrap().to_owned()
    }

    fn configuration(&self) -> Value {
        yaml(&self.setting("config.yaml"))
    }

    /// The names of the scripts that run, and the commands that start with `echo`.
    fn script_order(&self) -> String {
        let lines = self.document()["runcmd"].take();
        let step = |line: &Value| {
            let line = line.as_str()?;
            let script = || line.strip_prefix("/capi/scripts/")?.strip_suffix(".sh || exit");
            line.strip_prefix("echo ").or_else(script).map(str::to_owned)
        };
        lines.as_array().unwrap().iter().filter_map(step).collect::<Vec<_>>().join(" ")
    }
}
