//! Checks k0s bootstrap data with the real cloud-init, Ignition and kube-apiserver. k0s itself is mocked.

mod apply;
mod corpus;
mod tokens;

use anyhow::{Result, ensure};

use super::keelgen::Keelgen;
use super::sandbox::Sandbox;
use super::{Check, Context, node};

const MANIFEST: &str = include_str!("cluster.yaml");
/// The flags that pick each node of [`MANIFEST`].
const FIRST: &str = "--select first --role init";
const SECOND: &str = "--select second --role control-plane";
const THIRD: &str = "--select third";

pub fn checks() -> Vec<Check> {
    let mut checks = vec![Check::new("k0s/tokens", tokens::check), Check::new("k0s/corpus", corpus::check)];
    for format in ["cloud-config", "ignition"] {
        checks.push(Check::new(format!("k0s/apply/{format}"), move |context| apply::check(context, format)));
    }
    checks.push(Check::new("k0s/butane", butane));
    checks
}

/// The manifest for `format`. Custom user data is removed unless the format is cloud-config, the only one that supports
/// it.
fn manifest(format: &str) -> String {
    let is_kept = |line: &&str| format == "cloud-config" || !line.contains("customUserDataRef");
    MANIFEST.split_inclusive('\n').filter(is_kept).collect()
}

/// Creates a sandbox with mocks, and applies `data` to it.
fn boot(context: &Context, format: &str, data: &[u8]) -> Result<Sandbox> {
    let sandbox = Sandbox::new(&context.tools)?;
    sandbox.write("/w/mock", include_str!("mock.sh"))?;
    sandbox.run(
        "touch fail
         for name in curl oras note systemctl service update-rc.d; do install mock /usr/local/bin/$name; done",
    )?;
    node::boot_cleanly(&sandbox, format, data)?;
    ensure!(sandbox.exists(node::SENTINEL)?, "there is no sentinel");
    Ok(sandbox)
}

/// Checks that Ignition accepts our translation of every Butane section, and of each spec version that it supports.
fn butane(context: &Context) -> Result<String> {
    let every_section = crate::read("runtime/tests/render/k0s/every-section.bu")?;
    let small = "storage: {files: [{path: /a, contents: {inline: a}}], links: [{path: /b, target: /a}]}";
    let sandbox = Sandbox::new(&context.tools)?;
    for (version, body) in [("1.0.0", small), ("1.1.0", small), ("1.3.0", small), ("1.6.0", &every_section)] {
        let text = format!("variant: fcos\nversion: {version}\n{body}");
        let ignition = serde_json::json!({"variant": "fcos", "version": version, "additionalConfig": text});
        let manifest = serde_json::json!({
            "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1",
            "kind": "K0sWorkerConfig",
            "metadata": {"name": "w"},
            "spec": {"version": "v1.34.3+k0s.0", "ignition": ignition},
        });
        let keelgen = Keelgen::new(context, &manifest.to_string())?;
        sandbox.write("/w/config.ign", keelgen.render("ignition", &corpus::hosted_flags(&keelgen, "kubernetes")?)?)?;
        node::run_silently(&sandbox, "ignition-validate config.ign")?;
    }
    Ok("Ignition 3.0.0 to 3.3.0 validate without a warning".to_owned())
}
