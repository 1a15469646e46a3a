//! Cargo workspaces in which generated code is compiled. They share one target folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use keelgen_emit::Crate;

use crate::{cargo, root, succeed};

/// A cargo workspace of generated crates, below our own target folder.
pub struct Scratch {
    pub folder: PathBuf,
}

impl Scratch {
    pub fn new(name: &str) -> Result<Self> {
        let folder = root().join("target/scratch").join(name);
        fs::create_dir_all(&folder)?;
        // Use the same dependency versions as our workspace.
        fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self { folder })
    }

    pub fn generate(&self, name: &str, schemas: &[PathBuf]) -> Result<()> {
        self.generate_with(name, |config| config.schemas = schemas.to_vec())
    }

    pub fn generate_with(&self, name: &str, set_inputs: impl FnOnce(&mut Crate)) -> Result<()> {
        let mut config = Crate::default();
        set_inputs(&mut config);
        config.out = self.folder.join(name);
        config.support = Some(root().join("support").to_string_lossy().into_owned());
        keelgen_emit::generate(&config)?.write()?;
        Ok(())
    }

    /// Writes the manifest of a program whose source is `main`. `dependencies` are lines of TOML.
    pub fn add_program(&self, name: &str, main: &Path, dependencies: &str) -> Result<()> {
        let package = format!("[package]\nname = {name:?}\nedition = \"2024\"\n");
        let manifest = format!("{package}[[bin]]\nname = {name:?}\npath = {main:?}\n[dependencies]\n{dependencies}");
        self.write(&format!("{name}/Cargo.toml"), &manifest)
    }

    pub fn set_members(&self, members: &[String]) -> Result<()> {
        let manifest = format!(
            "[workspace]\nresolver = \"3\"\nmembers = {members:?}\n\n[profile.dev]\ndebug = false\nincremental = false\n"
        );
        self.write("Cargo.toml", &manifest)
    }

    /// Writes a file only if it has changed, so that Cargo doesn't rebuild needlessly.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
            fs::write(path, text)?;
        }
        Ok(())
    }

    pub fn lint(&self, arguments: &[&str]) -> Result<()> {
        succeed(self.cargo(&["clippy", "--quiet"]).args(arguments).args(["--", "-D", "warnings"]))?;
        succeed(self.cargo(&["doc", "--quiet", "--no-deps", "--lib"]).args(arguments))
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = cargo();
        command
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", target())
            .env("RUSTDOCFLAGS", "-D warnings")
            .args(arguments);
        command
    }
}

pub fn target() -> PathBuf {
    root().join("target/scratch/target")
}
