//! Installs the reference tools that check our output, such as cloud-init and kubeadm, into a cache outside the
//! checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Result, anyhow, ensure};

use crate::cache::{self, once};
use crate::debian;
use crate::process::Run;

/// The packages in the root filesystem, besides Debian's essential ones. It is never booted, so it needs no kernel.
const PACKAGES: &str =
    "cloud-init,e2fsprogs,fdisk,ignition,iproute2,mount,passwd,policycoreutils,shellcheck,sudo,systemd";
const SUITE: &str = "bookworm";

/// The release whose API server, controller manager and kubectl are installed too.
pub const CURRENT: &str = "1.34.3";
/// One kubeadm for each version of its configuration API.
pub const KUBEADMS: [&str; 3] = ["1.18.8", "1.30.3", CURRENT];

/// For configurations of v1beta3 whose Kubernetes version is too old for the kubeadm above.
pub const BEFORE_1_29: &str = "1.24.3";

/// Releases that have `kubeadm config validate` and that differ in what it accepts.
pub const VALIDATING_KUBEADMS: [&str; 3] = ["1.30.3", "1.33.4", CURRENT];

/// The locations of the installed tools.
pub struct ReferenceTools {
    /// A Debian root filesystem. Each sandbox mounts a temporary overlay on it.
    pub root: PathBuf,
    /// A folder for each Kubernetes release.
    pub kubernetes: PathBuf,
}

impl ReferenceTools {
    /// Installs any tools that are not in the cache yet.
    pub fn install() -> Result<Self> {
        let user = Command::new("id").arg("-u").text()?;
        ensure!(user.trim() == "0", "the e2e checks must run as root, to create namespaces and a root filesystem");
        let cache = cache::folder()?;
        let tools = Self { root: cache.join("root"), kubernetes: cache.join("kubernetes") };
        thread::scope(|scope| {
            let install_root = |root: &Path| debian::bootstrap(root, SUITE, "essential", PACKAGES);
            let root = scope.spawn(move || once(&cache.join("root"), &format!("{SUITE} {PACKAGES}"), install_root));
            let kubernetes = KUBEADMS
                .into_iter()
                .chain(VALIDATING_KUBEADMS)
                .chain([BEFORE_1_29])
                .try_for_each(|version| install_kubernetes(version).map(drop));
            root.join().map_err(|_| anyhow!("installing the root filesystem panicked"))?.and(kubernetes)
        })?;
        Ok(tools)
    }
}

/// Returns the folder whose `bin` has the programs.
pub fn install_kubernetes(version: &str) -> Result<PathBuf> {
    let mut packages = format!("kubernetes-node={version}");
    if version == CURRENT {
        packages += &format!(" kubernetes-server={version} kubernetes-client={version} etcd");
    }
    cache::conda(&format!("kubernetes/{version}"), &["--no-deps"], &packages)
}
