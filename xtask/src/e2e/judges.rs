//! Installs the real programs that judge our output, into a cache outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::cache::{self, once};
use crate::process::Run;

/// What the root tree holds beside Debian's essential packages. It has no kernel: nothing boots it.
const PACKAGES: &str =
    "cloud-init,e2fsprogs,fdisk,ignition,iproute2,mount,passwd,policycoreutils,shellcheck,sudo,systemd";
const SUITE: &str = "bookworm";

/// The release whose API server, controller manager and kubectl are installed too.
pub const CURRENT: &str = "1.34.3";
/// One kubeadm for each version of its configuration API.
pub const KUBEADMS: [&str; 3] = ["1.18.8", "1.30.3", CURRENT];

/// Releases that have `kubeadm config validate`, and differ in what it takes.
pub const VALIDATING_KUBEADMS: [&str; 3] = ["1.30.3", "1.33.4", CURRENT];

/// The installed judges.
pub struct Judges {
    /// A Debian root tree. Sandboxes lay a throwaway layer over it.
    pub root: PathBuf,
    /// A folder for each Kubernetes release.
    pub kubernetes: PathBuf,
}

impl Judges {
    /// Installs whatever the cache lacks.
    pub fn install() -> Result<Self> {
        let user = Command::new("id").arg("-u").text()?;
        ensure!(user.trim() == "0", "the judges need root, for their namespaces and their root tree");
        let cache = cache::folder()?;
        let judges = Self { root: cache.join("root"), kubernetes: cache.join("kubernetes") };
        thread::scope(|scope| {
            let root = scope.spawn(|| once(&judges.root, &format!("{SUITE} {PACKAGES}"), install_root));
            let kubernetes = KUBEADMS.into_iter().chain(VALIDATING_KUBEADMS).try_for_each(install_kubernetes);
            root.join().map_err(|_| anyhow!("installing the root tree panicked"))?.and(kubernetes)
        })?;
        Ok(judges)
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
        // A source that has nothing to do with us may be out of reach. If Debian's is, the next command says so.
        apt(&["update"]).ok();
        apt(&["install", "--yes", "--no-install-recommends", "mmdebstrap"])?;
    }
    // In a mount namespace of its own, so that an interrupted run leaves nothing mounted in the cache.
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
