//! Installs buf and actionlint, beside the judges of `cargo xtask e2e`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// The levels in docs/drift.md are those of this release.
const BUF: &str = "1.66";

/// The path of one of the programs.
pub fn installed(program: &str) -> Result<PathBuf> {
    let home = || env::var_os("HOME").map(|home| Path::new(&home).join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(home);
    let prefix = cache.context("set HOME or XDG_CACHE_HOME, for the judges' cache")?.join(format!("keelgen/buf-{BUF}"));
    let stamp = prefix.join(".complete");
    if !stamp.exists() {
        eprintln!("installing buf and actionlint in {}", prefix.display());
        if prefix.exists() {
            std::fs::remove_dir_all(&prefix)?;
        }
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge", "--prefix"]).arg(&prefix);
        crate::succeed(create.args([&format!("buf={BUF}"), "actionlint"]))?;
        std::fs::write(stamp, "")?;
    }
    Ok(prefix.join("bin").join(program))
}
