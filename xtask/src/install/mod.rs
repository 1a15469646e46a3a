//! `cargo xtask install`: keelgen as a user gets it, from git and from its packages.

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
    /// Only make the packages and look for unused dependencies, which compiles nothing
    #[arg(long)]
    quick: bool,
    /// Install from this source alone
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
    // Inside the checkout, Cargo would take the packages for members of our workspace.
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

/// What is built here shows that `rust-version` is enough only if that version builds it.
fn compiler_is_the_oldest_supported() -> Result<()> {
    let (oldest, version) = (env!("CARGO_PKG_RUST_VERSION"), output(cargo().arg("--version"))?);
    let help = format!("run `cargo +{oldest} xtask install`");
    ensure!(version.starts_with(&format!("cargo {oldest}.")), "this is {}, and not the oldest: {help}", version.trim());
    Ok(())
}

/// Crates with generated code are left out, as the tool can't see what that uses.
fn no_dependency_is_unused() -> Result<()> {
    let tool = cache::conda("machete", &[], "cargo-machete=0.9")?;
    let mut machete = Command::new(tool.join("bin/cargo-machete"));
    // With this set, it takes its first argument for the name of a subcommand of Cargo.
    machete.env_remove("CARGO").current_dir(root());
    succeed(machete.args(["cli", "codegen", "runtime", "support", "xtask"]))
}

/// The URL of a repository whose one commit is the working tree. Equal trees give one commit, which Cargo builds once.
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

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    command.env("CARGO_TARGET_DIR", scratch::target()).text()
}
