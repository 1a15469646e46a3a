//! Checks for Canonical Kubernetes, with mocks of snap, k8s and the other programs that its scripts call.

mod boot;
mod corpus;

use std::fs;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::apiserver::ApiServer;
use super::keelgen::Keelgen;
use super::sandbox::Sandbox;
use super::{Check, Context, node};
use crate::process::Run;

const MANIFEST: &str = include_str!("cluster.yaml");
const JOIN_TOKEN: &str = "secret-join";
const ROLES: [&str; 3] = ["init", "control-plane", "worker"];

pub fn checks() -> Vec<Check> {
    let mut checks = vec![
        Check::new("ck8s/cluster", cluster),
        Check::new("ck8s/corpus", corpus::check),
        Check::new("ck8s/shellcheck", shellcheck),
    ];
    checks.extend(boot::checks());
    checks
}

/// A folder that holds `manifest`, and a join token in the file `token`.
fn folder<'a>(context: &'a Context, manifest: &str) -> Result<Keelgen<'a>> {
    let keelgen = Keelgen::new(context, manifest)?;
    fs::write(keelgen.path("token"), JOIN_TOKEN)?;
    Ok(keelgen)
}

fn render(keelgen: &Keelgen<'_>, format: &str, role: &str) -> Result<Vec<u8>> {
    keelgen.render(format, &format!("--role {role} --endpoint 192.0.2.10:6443 --join-token-file token"))
}

/// Runs shellcheck on the scripts as they are written to a node.
fn shellcheck(context: &Context) -> Result<String> {
    let sandbox = Sandbox::new(&context.tools)?;
    node::run_ignition(&sandbox, &render(&folder(context, MANIFEST)?, "ignition", "worker")?)?;
    node::run_silently(&sandbox, "shellcheck /capi/scripts/*.sh /etc/ck8s-bootstrap.sh")?;
    node::run_silently(&sandbox, "systemd-analyze verify --man=no ck8s-bootstrap.service")?;
    Ok(format!("{} scripts, their runner and its unit", sandbox.run("ls /capi/scripts | wc -l")?.trim()))
}

/// Checks that the first node's CAs match our kubeconfig, and that an API server accepts its manifest.
fn cluster(context: &Context) -> Result<String> {
    let (keelgen, sandbox) = (folder(context, MANIFEST)?, Sandbox::new(&context.tools)?);
    node::run_ignition(&sandbox, &render(&keelgen, "ignition", "init")?)?;
    let first = |text: &[u8]| node::yaml(&sandbox, text)?.pop().context("no document");
    let text = |value: &Value| value.as_str().map(str::to_owned).context("a certificate is missing");

    let configuration = first(&sandbox.read("/capi/etc/config.yaml")?)?;
    let kubeconfig = first(&keelgen.command("kubeconfig --secrets secrets.yaml").bytes(b"")?)?;
    sandbox.write("/w/server-ca.crt", text(&configuration["ca-crt"])?)?;
    sandbox.write("/w/client-ca.crt", text(&configuration["client-ca-crt"])?)?;
    sandbox.write("/w/trusted", text(&kubeconfig["clusters"][0]["cluster"]["certificate-authority-data"])?)?;
    sandbox.write("/w/admin", text(&kubeconfig["users"][0]["user"]["client-certificate-data"])?)?;
    sandbox.run("base64 -d trusted | cmp - server-ca.crt")?;
    sandbox.run("base64 -d admin | openssl verify -purpose sslclient -CAfile client-ca.crt")?;

    let server = ApiServer::start(&sandbox, None)?;
    let applied =
        super::apiserver::eventually(|| server.kubectl("apply -f /capi/manifests/00-k8sd-proxy.yaml").text())?;
    ensure!(applied.lines().count() == 2, "kubectl says {applied}");
    Ok("the client CA signs the kubeconfig, and kube-apiserver accepts k8sd-proxy".to_owned())
}
