//! Creates the packages that would be published, and unpacks them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output;
use crate::{cargo, scratch, succeed};

/// Returns each package's name and folder.
pub(super) fn make(unpacked: &Path) -> Result<Vec<(String, PathBuf)>> {
    let metadata: Value = output(cargo().args(["metadata", "--format-version=1", "--no-deps"]))?.parse()?;
    let members = metadata["packages"].as_array().context("Cargo lists no packages")?;
    // Cargo's own verification is skipped. It builds each package separately, and installing from them is a stricter
    // test.
    output(cargo().args(["package", "--workspace", "--no-verify", "--allow-dirty"]))?;

    let mut packages = Vec::new();
    for package in members.iter().filter(|package| package["publish"].is_null()) {
        let text = |key: &str| package[key].as_str().with_context(|| format!("{} has no {key}", package["name"]));
        for key in ["description", "license", "rust_version"] {
            text(key)?;
        }
        let stem = format!("{}-{}", text("name")?, text("version")?);
        let archive = scratch::target().join(format!("package/{stem}.crate"));
        succeed(Command::new("tar").arg("-xzf").arg(archive).current_dir(unpacked))?;
        packages.push((text("name")?.to_owned(), unpacked.join(stem)));
    }
    let has_contracts = |(_, folder): &(_, PathBuf)| folder.join("contracts/schemas/kubeadm/rules.yaml").is_file();
    ensure!(packages.iter().any(has_contracts), "no package contains the schemas that `keelgen explain` shows");
    println!("{} packages were created, each with a description, a licence and a Rust version", packages.len());
    Ok(packages)
}
