//! Checks that real cluster templates render for each role, and that cloud-init and Ignition accept the result.

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::{ROLES, folder};
use crate::e2e::sandbox::Sandbox;
use crate::e2e::{Context, node};
use crate::process::{Run, said};

/// Expected values for particular templates: the node's name, a JSON pointer, and the value there.
const EXPECTED: [(&str, &str, &str); 5] = [
    ("aws.yaml-init", "/cluster-config/cloud-provider", "external"),
    ("docker-dualstack.yaml-init", "/pod-cidr", "10.1.0.0/16,fd00::/108"),
    ("docker-dualstack.yaml-init", "/service-cidr", "10.152.0.0/16,fd01::/108"),
    ("docker.yaml-control-plane", "/extra-node-kube-apiserver-args/--anonymous-auth", "true"),
    ("lxd.yaml-worker", "/extra-node-kubelet-args/--provider-id", "lxc:///node-1"),
];

pub fn check(context: &Context) -> Result<String> {
    let templates = crate::e2e::templates(&context.corpus, "ck8s", &[])?;
    let (keelgen, sandbox) = (folder(context, "")?, Sandbox::new(&context.tools)?);
    let mut names = Vec::new();
    for name in &templates {
        let render = |flags: &str| {
            let mut command = keelgen.with_variables("render --endpoint 192.0.2.10:6443 --secrets secrets.yaml");
            command.args(flags.split(' ')).arg(context.corpus.join("manifests/ck8s").join(name));
            command
        };
        let first = render("--all --out out").feed(b"")?;
        let lists_next_steps = said(&first).matches("k8s get-join-token").count() == 2;
        ensure!(first.status.success() && lists_next_steps, "{name} with no token: {}", said(&first));
        for role in ROLES {
            let flags = format!("--role {role} --join-token-file token");
            sandbox.write(&format!("/w/{name}-{role}"), render(&flags).bytes(b"")?)?;
            let ignition =
                render(&format!("{flags} --format ignition --instance-data instance-data.json")).bytes(b"")?;
            let verdict = sandbox.shell("ignition-validate - 2>&1").bytes(&ignition)?;
            ensure!(verdict.is_empty(), "ignition-validate reports for {name}: {}", String::from_utf8_lossy(&verdict));
            names.push(format!("{name}-{role}"));
        }
    }

    sandbox.write("/w/instance-data.json", node::INSTANCE_DATA)?;
    let found = sandbox.shell(r#"python3 - "$@""#).args(&names).bytes(include_bytes!("read_back.py"))?;
    let found: Value = serde_json::from_slice(&found)?;
    for name in &names {
        let is_first = found[name].get("ca-key").is_some();
        let host = found[name]["extra-sans"].as_array().and_then(|names| names.last());
        let expected_host = (!name.ends_with("-worker")).then(|| json!("192.0.2.10"));
        ensure!(
            is_first == name.ends_with("-init") && host == expected_host.as_ref(),
            "{name} has another role's keys"
        );
    }
    for (name, pointer, expected) in EXPECTED {
        let value = found[name].pointer(pointer).ok_or_else(|| anyhow!("{name} has no {pointer}"))?;
        ensure!(value == expected, "{name} has {value} at {pointer}");
    }
    Ok(format!("{} templates, {} nodes in two formats", templates.len(), names.len()))
}
