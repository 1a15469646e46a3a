//! Builds Debian root filesystems from the mirror that this machine uses.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};

use crate::process::Run;

/// The release that apt on this machine must have a source for. Its mirror serves the other releases too.
const HOST_SUITE: &str = "bookworm";

/// Installs `packages`, which are separated by commas, in `root`. `variant` is mmdebstrap's name for the base system.
pub fn bootstrap(root: &Path, suite: &str, variant: &str, packages: &str) -> Result<()> {
    let apt =
        |arguments: &[&str]| Command::new("apt-get").args(arguments).env("DEBIAN_FRONTEND", "noninteractive").text();
    if Command::new("mmdebstrap").arg("--version").text().is_err() || mirror().is_err() {
        // An unrelated apt source may be unreachable, so errors are ignored. If Debian's is, the next command fails.
        apt(&["update"]).ok();
        apt(&["install", "--yes", "--no-install-recommends", "mmdebstrap"])?;
    }
    // A separate mount namespace ensures that an interrupted run leaves nothing mounted in the cache.
    let mut bootstrap = Command::new("unshare");
    bootstrap.args(["--mount", "mmdebstrap", "--mode=root", "--dpkgopt=force-unsafe-io"]);
    bootstrap.args(["doc", "man", "locale"].map(|folder| format!("--dpkgopt=path-exclude=/usr/share/{folder}/*")));
    bootstrap.arg(format!("--variant={variant}")).arg(format!("--include={packages}"));
    bootstrap.arg(suite).arg(root).arg(mirror()?).text().map(drop)
}

/// The Debian mirror that this machine uses.
fn mirror() -> Result<String> {
    let filters = ["Identifier: Packages", "Origin: Debian", &format!("Codename: {HOST_SUITE}")];
    let found = Command::new("apt-get").args(["indextargets", "--format", "$(REPO_URI)"]).args(filters).text()?;
    let first = found.lines().next();
    Ok(first.context(format!("apt on this machine has no source for Debian {HOST_SUITE}"))?.to_owned())
}
