//! Runs a real etcd and kube-apiserver on a sandbox's loopback device.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::sandbox::Sandbox;
use crate::process::Run;

/// The server's address. kubeadm rejects 127.0.0.1, so this address is added to the loopback device.
pub const ADDRESS: &str = "192.0.2.10";
/// A kubeconfig for a user in `system:masters`.
pub const ADMIN: &str = "/etc/kubernetes/super-admin.conf";

/// The folder of the certificates and keys.
pub const PKI: &str = "/etc/kubernetes/pki";

/// A running server. It stops when its sandbox is dropped.
pub struct ApiServer<'a> {
    pub sandbox: &'a Sandbox,
}

impl<'a> ApiServer<'a> {
    /// Creates the certificates and kubeconfigs with kubeadm, then starts the server and waits until it is ready.
    ///
    /// `config` is the path of a kubeadm configuration that advertises [`ADDRESS`]. Existing CAs are reused.
    pub fn start(sandbox: &'a Sandbox, config: Option<&str>) -> Result<Self> {
        let version = super::reference_tools::CURRENT;
        let flags = match config {
            Some(path) => format!("--config {path}"),
            None => format!("--kubernetes-version {version} --apiserver-advertise-address {ADDRESS}"),
        };
        sandbox.run(&format!(
            "ip address replace {ADDRESS}/32 dev lo
             kubeadm init phase certs all {flags} >certs.log
             kubeadm init phase kubeconfig all {flags}"
        ))?;
        sandbox.start("etcd", "etcd --data-dir /w/etcd")?;
        let apiserver = format!(
            "kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address {ADDRESS} --advertise-address {ADDRESS} \
             --tls-cert-file {PKI}/apiserver.crt --tls-private-key-file {PKI}/apiserver.key \
             --client-ca-file {PKI}/ca.crt --authorization-mode Node,RBAC --enable-bootstrap-token-auth \
             --service-account-key-file {PKI}/sa.pub --service-account-signing-key-file {PKI}/sa.key \
             --service-account-issuer https://kubernetes.default.svc --service-cluster-ip-range 10.96.0.0/12"
        );
        sandbox.start("kube-apiserver", &apiserver)?;
        let server = Self { sandbox };
        eventually(|| server.kubectl("get --raw /readyz").text()).map_err(|error| {
            anyhow!("{error}\n{}", sandbox.run("tail etcd.log kube-apiserver.log").unwrap_or_default())
        })?;
        Ok(server)
    }

    /// Starts `kubectl proxy` unless it runs, and returns its URL. A client needs no TLS and no credentials there.
    pub fn proxy(&self) -> Result<&'static str> {
        const URL: &str = "http://127.0.0.1:8001";
        let is_ready = || self.sandbox.run(&format!("kubectl --server {URL} get --raw /readyz"));
        if is_ready().is_err() {
            self.sandbox.start("proxy", &format!("kubectl --kubeconfig {ADMIN} proxy"))?;
        }
        eventually(is_ready).map(|_| URL)
    }

    /// A kubectl command that runs as an administrator. The shell parses `arguments`.
    pub fn kubectl(&self, arguments: &str) -> Command {
        self.sandbox.shell(&format!("kubectl --kubeconfig {ADMIN} {arguments}"))
    }
}

/// Tries `attempt` for up to two minutes, until it succeeds.
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        match attempt() {
            Err(_) if Instant::now() < deadline => sleep(Duration::from_secs(1)),
            result => return result,
        }
    }
}
