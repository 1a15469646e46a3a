//! The folder outside the checkout in which outside files and judges are installed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context as _, Result};

pub fn folder() -> Result<PathBuf> {
    let home = || env::var_os("HOME").map(|home| Path::new(&home).join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(home);
    Ok(cache.context("set HOME or XDG_CACHE_HOME, for the judges' cache")?.join("keelgen"))
}

/// Fills `folder`, unless a run that finished has already filled it from the same `recipe`.
pub fn once(folder: &Path, recipe: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let stamp = folder.join(".recipe");
    if fs::read_to_string(&stamp).is_ok_and(|done| done == recipe) {
        return Ok(());
    }
    eprintln!("installing {recipe} in {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    install(folder)?;
    Ok(fs::write(stamp, recipe)?)
}

/// Installs packages of conda-forge.
pub fn conda(folder: &Path, packages: &[&str]) -> Result<()> {
    let mut create = std::process::Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
    crate::succeed(create.arg(folder).args(packages))
}
