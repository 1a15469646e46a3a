//! Canonical Kubernetes.

mod checks;
mod configuration;
mod inputs;
mod node;
mod syntax;
mod tokens;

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
    links::object("Machine", "m", &format!("{{metadata: {{{metadata}}}, spec: {spec}}}"))
}

fn options(role: Role) -> Options {
    changed(super::options(role), |it| it.join_token = Some(Token::new(JOIN_TOKEN)))
}

impl Node {
    /// The text of a file in `/capi/etc`.
    #[track_caller]
    fn setting(&self, name: &str) -> String {
        self.content(&format!("/capi/etc/{name}"))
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
