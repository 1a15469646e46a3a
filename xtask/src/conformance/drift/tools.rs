//! Installs buf and actionlint, beside the judges of `cargo xtask e2e`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

/// The levels in docs/drift.md are those of this release.
const BUF: &str = "1.66";

/// The path of one of the programs.
pub fn installed(program: &str) -> Result<PathBuf> {
    let prefix = crate::cache::folder()?.join(format!("buf-{BUF}"));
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
