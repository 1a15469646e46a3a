//! `cargo xtask install` installs keelgen as a user would, from git and from its packages.

mod packages;
mod user;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::user::User;
use crate::process::Run;
use crate::{cache, cargo, root, scratch, succeed};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only create the packages and look for unused dependencies, without compiling anything
    #[arg(long)]
    quick: bool,
    /// Install only from this source
    #[arg(long, conflicts_with = "quick")]
    from: Option<Source>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Source {
    Git,
    Packages,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    no_dependency_is_unused()?;
    // Inside the checkout, Cargo would treat the packages as members of our workspace.
    let unpacked = tempfile::tempdir()?;
    let packages = packages::make(unpacked.path())?;
    if arguments.quick {
        return Ok(());
    }
    compiler_is_the_oldest_supported()?;

    if arguments.from != Some(Source::Packages) {
        let (url, user) = (repository(&root().join("target/scratch/repository"))?, User::new(&[])?);
        user.install(&["--locked", "--git", &url, "keelgen"])?;
        user.works()?;
        user.depends_on(&url)?;
        println!("from git: the binary works, and a project can depend on a generated crate and on the runtime");
    }
    if arguments.from != Some(Source::Git) {
        let user = User::new(&packages)?;
        let (_, binary) = packages.iter().find(|(name, _)| name == "keelgen").context("keelgen is not packaged")?;
        user.install(&["--path", &binary.to_string_lossy()])?;
        user.works()?;
        println!("from the packages: the binary works");
    }
    Ok(())
}

/// These builds verify `rust-version` only if they use that version of Rust.
fn compiler_is_the_oldest_supported() -> Result<()> {
    let (oldest, version) = (env!("CARGO_PKG_RUST_VERSION"), output(cargo().arg("--version"))?);
    let help = format!("run `cargo +{oldest} xtask install`");
    ensure!(version.starts_with(&format!("cargo {oldest}.")), "this is {}, not the MSRV: {help}", version.trim());
    Ok(())
}

/// Crates with generated code are skipped, because cargo-machete can't see which dependencies that code uses.
fn no_dependency_is_unused() -> Result<()> {
    let tool = cache::conda("machete", &[], "cargo-machete=0.9")?;
    let mut machete = Command::new(tool.join("bin/cargo-machete"));
    // If `CARGO` is set, cargo-machete treats its first argument as the name of a Cargo subcommand.
    machete.env_remove("CARGO").current_dir(root());
    succeed(machete.args(["cli", "codegen", "runtime", "support", "xtask"]))
}

/// Commits the working tree to a new repository, and returns its URL. The same tree always gives the same commit, so
/// Cargo builds it only once.
fn repository(folder: &Path) -> Result<String> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(root()).env("GIT_DIR", folder.join(".git")).env("GIT_WORK_TREE", root());
        for role in ["AUTHOR", "COMMITTER"] {
            let identity = [("NAME", "xtask"), ("EMAIL", "xtask@localhost"), ("DATE", "2000-01-01T00:00:00Z")];
            git.envs(identity.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
        }
        output(git.args(arguments))
    };
    succeed(Command::new("git").args(["init", "--quiet"]).arg(folder))?;
    git(&["add", "--all"])?;
    let commit = git(&["commit-tree", "-m", "The working tree", git(&["write-tree"])?.trim()])?;
    git(&["update-ref", "HEAD", commit.trim()])?;
    Ok(format!("file://{}", folder.display()))
}

/// Runs a command that must succeed, and returns its output.
fn output(command: &mut Command) -> Result<String> {
    command.env("CARGO_TARGET_DIR", scratch::target()).text()
}
