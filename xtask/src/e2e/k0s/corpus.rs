//! Checks that real manifests either render to data that cloud-init and Ignition accept, or are rejected for a known
//! reason.

use std::fs;

use anyhow::{Context as _, Result, ensure};

use super::{Context, Keelgen, Sandbox, node};
use crate::process::Run;

/// Manifests that are invalid or incomplete, each with the expected message.
const REFUSED: [(&str, &str); 5] = [
    ("aws-v1beta2.yaml", "infrastructureRef.apiGroup: unknown field"),
    ("docker-tunneling-v1beta1.yaml", "tunneling: needs `serverAddress`"),
    ("hosted-control-plane-worker-v1beta1.yaml", "the Secret \"harbor-ca\" is missing"),
    ("invalid-ignition-misplaced-v1beta2.yaml", "in v1beta2 this is `provisioner.ignition`"),
    ("invalid-recreate-with-single-v1beta1.yaml", "cannot be `Recreate` with the argument `--single`"),
];

/// Does the work of `cloud-init devel render` and `cloud-init schema` for many files in one process.
const VALIDATE_SCRIPT: &str = include_str!("validate_cloud_config.py");

/// Writes the CA and token that a worker of a hosted control plane needs. Returns the arguments that pass them to
/// keelgen.
pub(super) fn hosted_flags(keelgen: &Keelgen<'_>, cluster: &str) -> Result<String> {
    let secret = serde_json::json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": format!("{cluster}-ca")},
        "stringData": {"tls.crt": crate::read("runtime/tests/render/ca.crt")?},
    });
    fs::write(keelgen.path("ca.json"), secret.to_string())?;
    fs::write(keelgen.path("token"), "abcdef.0123456789abcdef\n")?;
    Ok("ca.json --join-token-file token --endpoint 192.0.2.10:6443".to_owned())
}

pub(super) fn check(context: &Context) -> Result<String> {
    let folder = context.corpus.join("manifests/k0s");
    let names = crate::e2e::templates(&context.corpus, "k0s", &REFUSED.map(|(name, _)| name))?;
    let sandbox = Sandbox::new(&context.tools)?;
    let mut count = 0;
    for name in &names {
        for (file, data) in render(context, name, &crate::read(folder.join(name))?).with_context(|| name.clone())? {
            sandbox.write(&format!("/w/nodes/{name}-{file}"), data)?;
            count += 1;
        }
    }
    ensure!(count > 0, "{} holds nothing that renders", folder.display());
    sandbox.write("/w/validate_cloud_config.py", VALIDATE_SCRIPT)?;
    sandbox.write("/w/instance-data.json", node::INSTANCE_DATA)?;
    node::run_silently(
        &sandbox,
        "python3 validate_cloud_config.py nodes/*.yaml; for file in nodes/*.ign; do ignition-validate $file; done",
    )?;
    Ok(format!("{} manifests, {} rejected without changes, {count} nodes", names.len(), REFUSED.len()))
}

/// Renders the nodes of a manifest, supplying anything that it is known to lack.
fn render(context: &Context, name: &str, text: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let keelgen = Keelgen::new(context, text)?;
    let command = |flags: &str| keelgen.with_variables(&format!("render cluster.yaml {flags}"));
    let mut flags = "--endpoint 192.0.2.10:6443".to_owned();
    if let Some((_, message)) = REFUSED.iter().find(|(refused, _)| *refused == name) {
        command(&format!("{flags} --all --out out")).exits_with(1, &[message])?;
        match name.split('-').next() {
            Some("aws") => flags += " --unknown-fields warn",
            Some("hosted") => flags = hosted_flags(&keelgen, "harbor")?,
            Some("docker") => {
                let address = "enabled: true\n      serverAddress: frp.example";
                fs::write(keelgen.path("cluster.yaml"), text.replace("enabled: true", address))?;
            }
            _ => return Ok(Vec::new()),
        }
    }
    let mut nodes = keelgen.render_all(command(&format!("{flags} --secrets secrets.yaml")))?;
    let has =
        |nodes: &[(String, Vec<u8>)], role: &str| nodes.iter().any(|(file, _)| file.contains(&format!("-{role}.")));
    let has_controllers = text.contains("\nkind: K0sControlPlane");
    ensure!(has(&nodes, "init") == has_controllers, "the init node is missing or unexpected");
    ensure!(has(&nodes, "worker") == text.contains("\nkind: K0sWorkerConfig"), "the worker is missing or unexpected");
    if has_controllers && !has(&nodes, "control-plane") {
        let data = command(&format!("{flags} --secrets secrets.yaml --role control-plane")).bytes(b"")?;
        nodes.push(("later-control-plane.yaml".to_owned(), data));
    }
    Ok(nodes)
}
