//! The user's own crate, if the generated code is a module in it.

use std::path::{Path, PathBuf};

use keelgen_model::paths::absolute;
use keelgen_support::document::{Diagnostic, Severity, Source};
use toml::{Table, Value};

use super::dependencies::{Dependencies, features_of};
use super::root;
use super::tables::section;
use crate::config::{Crate, parse_toml};

pub(super) struct Host {
    folder: PathBuf,
    manifest: Table,
}

impl Host {
    /// The nearest package above `out`.
    pub fn find(config: &Crate, out: &Path) -> Result<Self, Diagnostic> {
        if config.bin {
            return Err(config.error_at("bin", "a module can't have a binary; leave out `bin`".to_owned()));
        }
        let written = config.out.to_string_lossy();
        let out = absolute(out);
        for folder in out.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()) {
            let manifest: Table = parse_toml(&Source::read(&folder.join("Cargo.toml"))?)?;
            if manifest.contains_key("package") && out != folder && out != folder.join("src") {
                return Ok(Self { folder: folder.to_owned(), manifest });
            }
        }
        let error = config.error_at(&written, format!("`{written}` is not the folder of a module in a crate"));
        Err(error.help("choose a folder such as `src/apis` in a crate that has a Cargo.toml"))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A note with the entries that the crate's `[dependencies]` lack, or have without a needed feature.
    pub fn missing(&self, needed: &Dependencies) -> Option<Diagnostic> {
        let is_missing = |(name, needed): &(&String, &Value)| {
            let Some(entry) = self.manifest.get("dependencies").and_then(|all| all.get(name)) else { return true };
            let has_features = features_of(needed).iter().all(|feature| features_of(entry).contains(feature));
            // A copy of keelgen-support has only the modules that its own code uses, so no other copy will do.
            let differs = |key: &&str| entry.get(key).is_some() && entry.get(key) != needed.get(key);
            let is_other_copy = needed.get("package").is_some() && ["package", "path", "version"].iter().any(differs);
            (is_other_copy || !has_features) && entry.get("workspace").is_none()
        };
        let missing: Vec<_> = needed.0.iter().filter(is_missing).map(|(name, entry)| (name, entry.clone())).collect();
        if missing.is_empty() {
            return None;
        }
        let lacks = |name: &str| missing.iter().any(|(missing, _)| *missing == name);
        let has_support = self.manifest.get("dependencies").is_some_and(|all| all.get("keelgen-support").is_some());
        let help = if lacks("keelgen-support") && has_support {
            Some(
                "a crate has one keelgen-support, so generate all its schemas as one module, or all modules with --support",
            )
        } else {
            lacks("k8s-openapi").then_some(
                "a program also picks its Kubernetes version with a feature of k8s-openapi, such as `latest`",
            )
        };
        let message = format!("the module needs this in Cargo.toml:\n{}", section("dependencies", missing).trim());
        let note = Diagnostic::new(Severity::Note, message);
        Some(if let Some(help) = help { note.help(help) } else { note })
    }
}

/// The path of a file in a module's folder, given its path in a crate.
pub(super) fn path_in_module(path: &str) -> String {
    if path == root::PATH { "mod.rs" } else { path.strip_prefix("src/").unwrap_or(path) }.to_owned()
}
