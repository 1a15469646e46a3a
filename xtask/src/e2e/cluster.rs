//! Checks that our keys and tokens work with the real kubeadm, kube-apiserver and kubectl.

use std::fs;

use anyhow::{Result, ensure};

use super::apiserver::{ADDRESS, ADMIN, ApiServer, eventually};
use super::keelgen::Keelgen;
use super::sandbox::Sandbox;
use super::{Check, Context, node};
use crate::process::{Run, said};

const MANIFEST: &str = include_str!("inputs/cluster.yaml");
const INIT_CONFIG: &str = "/run/kubeadm/kubeadm.yaml";

/// The preflight phase runs discovery and fetches the cluster's config with the token, but changes nothing on the node.
const JOIN: &str = "kubeadm join phase preflight --ignore-preflight-errors all --v 1 --config";

pub fn checks() -> Vec<Check> {
    let algorithm = |name: &'static str| Check::new(format!("certificates/{name}"), move |cx| certificates(cx, name));
    vec![Check::new("cluster", cluster), algorithm("ECDSA-P256"), algorithm("ECDSA-P384"), algorithm("RSA-3072")]
}

/// Applies a node's data with a mock kubeadm, and then removes the mock.
fn prepare(sandbox: &Sandbox, data: &[u8]) -> Result<()> {
    node::mock(sandbox, "kubeadm", 0)?;
    node::boot_cleanly(sandbox, "shell", data)?;
    sandbox.run("rm /usr/local/bin/kubeadm").map(drop)
}

/// Checks that kubeadm used our CAs. It would create any that were missing, so its log has to be read.
fn check_authorities_were_used(sandbox: &Sandbox) -> Result<()> {
    let log = sandbox.read_text("/w/certs.log")?;
    for found in ["existing ca ", "existing front-proxy-ca ", "existing etcd/ca ", "the existing \"sa\" key"] {
        ensure!(log.contains(&format!("Using {found}")), "kubeadm is not using {found}:\n{log}");
    }
    Ok(())
}

fn certificates(context: &Context, algorithm: &str) -> Result<String> {
    let sandbox = Sandbox::new(&context.tools)?;
    let flags = format!("--role init --var ALGORITHM={algorithm}");
    prepare(&sandbox, &Keelgen::new(context, MANIFEST)?.render("shell", &flags)?)?;
    // kubeadm 1.34 accepts a CA with any key algorithm, but can't generate keys for all of them.
    sandbox.run(&format!(
        "sed -i /^encryptionAlgorithm/d {INIT_CONFIG}; kubeadm init phase certs all --config {INIT_CONFIG} >certs.log"
    ))?;
    check_authorities_were_used(&sandbox)?;
    Ok("kubeadm uses our 4 key pairs".to_owned())
}

fn cluster(context: &Context) -> Result<String> {
    let keelgen = Keelgen::new(context, MANIFEST)?;
    let sandbox = Sandbox::new(&context.tools)?;
    let worker = |name: &str, flags: &str| {
        let flags = format!("--role worker --kubernetes-version 1.34.3 --var ALGORITHM=RSA-2048 {flags}");
        prepare(&sandbox, &keelgen.render("shell", &flags)?)?;
        sandbox.run(&format!("mv /run/kubeadm/kubeadm-join-config.yaml {name}.yaml"))
    };
    prepare(&sandbox, &keelgen.render("shell", "--role init --var ALGORITHM=RSA-2048")?)?;

    // The worker boots first, and must wait.
    worker("early", "")?;
    sandbox.run(&format!("ip address add {ADDRESS}/32 dev lo"))?;
    sandbox.start("early", &format!("({JOIN} early.yaml; echo status $?)"))?;
    eventually(|| sandbox.run("grep 'connection refused' early.log"))?;

    let server = ApiServer::start(&sandbox, Some(INIT_CONFIG))?;
    check_authorities_were_used(&sandbox)?;
    let signer = "--controllers bootstrapsigner --leader-elect=false --secure-port 0";
    sandbox.start("signer", &format!("kube-controller-manager --kubeconfig {ADMIN} {signer}"))?;
    sandbox.run(&format!("kubeadm init phase upload-config all --config {INIT_CONFIG}"))?;
    let log =
        sandbox.run(&format!("kubeadm init phase bootstrap-token --config {INIT_CONFIG} --skip-token-print 2>&1"))?;
    let token = sandbox.run("sed -n 's/^ *token: //p' early.yaml")?;
    ensure!(!log.contains(token.trim().trim_matches('\'')), "kubeadm prints the token");
    let status = eventually(|| sandbox.run("grep ^status early.log"))?;
    ensure!(status == "status 0\n", "the worker could not join:\n{}", sandbox.run("tail early.log")?);

    let is_refused = |config: &str, why: &str| -> Result<()> {
        let output = sandbox.shell(&format!("{JOIN} {config}")).feed(b"")?;
        ensure!(!output.status.success() && said(&output).contains(why), "{config} is not refused:\n{}", said(&output));
        Ok(())
    };
    sandbox.run(&format!("sed 's/sha256:[0-9a-f]*/sha256:{:064}/' early.yaml >wrong-hash.yaml", 0))?;
    is_refused("wrong-hash.yaml", "none of the public keys")?;

    sandbox.write("/w/admin.conf", keelgen.command("kubeconfig --secrets secrets.yaml").bytes(b"")?)?;
    let answer =
        sandbox.run("kubectl --kubeconfig admin.conf auth whoami -o jsonpath='{.status.userInfo.username}'")?;
    ensure!(answer == "kubernetes-admin", "our kubeconfig authenticates as {answer}");

    let before = fs::read_to_string(keelgen.path("secrets.yaml"))?;
    let secret = keelgen.command("token --secrets secrets.yaml --role worker --ttl 1h").bytes(b"")?;
    ensure!(fs::read_to_string(keelgen.path("secrets.yaml"))?.starts_with(&before), "the old secrets changed");
    worker("late", "--join-timeout 3s")?;
    is_refused("late.yaml", "could not find a JWS signature")?;
    sandbox.shell("kubectl --kubeconfig admin.conf apply -f -").bytes(&secret)?;
    eventually(|| sandbox.run(&format!("{JOIN} late.yaml")))?;

    let tokens = server.kubectl("get secrets --namespace kube-system --output name").text()?;
    ensure!(tokens.matches("bootstrap-token-").count() == 2, "the cluster's Secrets are {tokens}");

    // An init node that boots later must not extend the new token beyond its original hour.
    prepare(&sandbox, &keelgen.render("shell", "--role init --var ALGORITHM=RSA-2048")?)?;
    let seconds: u32 =
        sandbox.run(&format!("sed -n 's/^ *ttl: \\([0-9]*\\)s$/\\1/p' {INIT_CONFIG}"))?.trim().parse()?;
    ensure!((3000..3600).contains(&seconds), "the token would last {seconds} s");
    sandbox.run(&format!("kubeadm config validate --config {INIT_CONFIG}"))?;

    sandbox.run("kubectl --kubeconfig admin.conf delete clusterrolebinding kubeadm:cluster-admins")?;
    eventually(|| sandbox.run("kubectl --kubeconfig admin.conf get secrets 2>&1 | grep Forbidden"))?;
    Ok("a worker waits and joins; a wrong hash fails; a new token works; the kubeconfig works until revoked".to_owned())
}
