//! Makes the packages that would be published, and unpacks them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output;
use crate::{cargo, scratch, succeed};

/// Each package's name and folder.
pub(super) fn make(unpacked: &Path) -> Result<Vec<(String, PathBuf)>> {
    let metadata: Value = output(cargo().args(["metadata", "--format-version=1", "--no-deps"]))?.parse()?;
    let members = metadata["packages"].as_array().context("Cargo lists no packages")?;
    // Installing from them is a stricter test than Cargo's own, which would build each one apart.
    output(cargo().args(["package", "--workspace", "--no-verify", "--allow-dirty"]))?;

    let mut packages = Vec::new();
    for package in members.iter().filter(|package| package["publish"].is_null()) {
        let text = |key: &str| package[key].as_str().with_context(|| format!("{} has no {key}", package["name"]));
        ["description", "license", "rust_version"].into_iter().try_for_each(|key| text(key).map(drop))?;
        let stem = format!("{}-{}", text("name")?, text("version")?);
        let archive = scratch::target().join(format!("package/{stem}.crate"));
        succeed(Command::new("tar").arg("-xzf").arg(archive).current_dir(unpacked))?;
        packages.push((text("name")?.to_owned(), unpacked.join(stem)));
    }
    let has_contracts = |(_, folder): &(_, PathBuf)| folder.join("contracts/schemas/kubeadm/rules.yaml").is_file();
    ensure!(packages.iter().any(has_contracts), "no package holds the contracts that `keelgen explain` shows");
    println!("{} packages are made, each with a description, a licence and a Rust version", packages.len());
    Ok(packages)
}
