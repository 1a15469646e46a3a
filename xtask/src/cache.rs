//! The cache outside the checkout, in which third-party files and reference tools are installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result};

pub fn folder() -> Result<PathBuf> {
    let home = || env::var_os("HOME").map(|home| Path::new(&home).join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(home);
    Ok(cache.context("set HOME or XDG_CACHE_HOME, so that tools can be cached")?.join("keelgen"))
}

/// Runs `install` unless `folder` already has a complete install of the same `recipe`. Concurrent runs wait for it.
pub fn once(folder: &Path, recipe: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    fs::create_dir_all(folder.with_file_name(""))?;
    let lock = fs::File::create(folder.with_added_extension("lock"))?;
    lock.lock()?;
    let stamp = folder.join(".recipe");
    if fs::read_to_string(&stamp).is_ok_and(|done| done == recipe) {
        return Ok(());
    }
    eprintln!("installing {recipe} in {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    install(folder).with_context(|| format!("can't install {recipe}"))?;
    Ok(fs::write(stamp, recipe)?)
}

/// Installs conda-forge packages into the cache folder `name`, and returns its path. `flags` are passed to micromamba.
pub fn conda(name: &str, flags: &[&str], packages: &str) -> Result<PathBuf> {
    let prefix = folder()?.join(name);
    once(&prefix, packages, |prefix| {
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
        crate::succeed(create.arg(prefix).args(flags).args(packages.split(' ')))
    })?;
    Ok(prefix)
}

/// Installs Python packages into the folder `name`, and returns that for `PYTHONPATH`.
pub fn pip(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = folder()?.join(name);
    once(&folder, &packages.join(" "), |folder| {
        let mut install = Command::new("python3");
        install.args(["-m", "pip", "install", "--quiet", "--root-user-action=ignore", "--target"]);
        crate::succeed(install.arg(folder).args(packages))
    })?;
    Ok(folder)
}
