//! Installs the reference tools that check our output, such as cloud-init and kubeadm, into a cache outside the
//! checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::cache::{self, once};
use crate::process::Run;

/// The packages in the root filesystem, besides Debian's essential ones. It is never booted, so it needs no kernel.
const PACKAGES: &str =
    "cloud-init,e2fsprogs,fdisk,ignition,iproute2,mount,passwd,policycoreutils,shellcheck,sudo,systemd";
const SUITE: &str = "bookworm";

/// The release whose API server, controller manager and kubectl are installed too.
pub const CURRENT: &str = "1.34.3";
/// One kubeadm for each version of its configuration API.
pub const KUBEADMS: [&str; 3] = ["1.18.8", "1.30.3", CURRENT];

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
            let root = scope.spawn(|| once(&tools.root, &format!("{SUITE} {PACKAGES}"), install_root));
            let kubernetes = KUBEADMS.into_iter().chain(VALIDATING_KUBEADMS).try_for_each(install_kubernetes);
            root.join().map_err(|_| anyhow!("installing the root filesystem panicked"))?.and(kubernetes)
        })?;
        Ok(tools)
    }
}

fn install_kubernetes(version: &str) -> Result<()> {
    let mut packages = format!("kubernetes-node={version}");
    if version == CURRENT {
        packages += &format!(" kubernetes-server={version} kubernetes-client={version} etcd");
    }
    cache::conda(&format!("kubernetes/{version}"), &["--no-deps"], &packages).map(drop)
}

fn install_root(root: &Path) -> Result<()> {
    let apt =
        |arguments: &[&str]| Command::new("apt-get").args(arguments).env("DEBIAN_FRONTEND", "noninteractive").text();
    if Command::new("mmdebstrap").arg("--version").text().is_err() || mirror().is_err() {
        // An unrelated apt source may be unreachable, so errors are ignored. If Debian's is, the next command fails.
        apt(&["update"]).ok();
        apt(&["install", "--yes", "--no-install-recommends", "mmdebstrap"])?;
    }
    // A separate mount namespace ensures that an interrupted run leaves nothing mounted in the cache.
    let mut bootstrap = Command::new("unshare");
    bootstrap.args(["--mount", "mmdebstrap", "--mode=root", "--variant=essential", "--dpkgopt=force-unsafe-io"]);
    bootstrap.args(["doc", "man", "locale"].map(|folder| format!("--dpkgopt=path-exclude=/usr/share/{folder}/*")));
    bootstrap.arg(format!("--include={PACKAGES}")).arg(SUITE).arg(root).arg(mirror()?).text().map(drop)
}

/// The Debian mirror that this machine uses.
fn mirror() -> Result<String> {
    let filters = ["Identifier: Packages", "Origin: Debian", &format!("Codename: {SUITE}")];
    let found = Command::new("apt-get").args(["indextargets", "--format", "$(REPO_URI)"]).args(filters).text()?;
    Ok(found.lines().next().context(format!("apt on this machine has no source for Debian {SUITE}"))?.to_owned())
}
