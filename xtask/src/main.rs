//! Maintenance commands of this repository. They build without the generated crates, so that those can always be remade.

mod bench;
mod cache;
mod codegen;
mod conformance;
mod demo;
mod drift;
mod e2e;
mod install;
mod process;
mod scratch;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Maintenance commands of the keelgen repository")]
enum Task {
    /// Regenerate the crates of keelgen.toml
    Codegen(codegen::Arguments),
    /// Regenerate, then render every cluster in examples/ into target/demo
    Demo,
    /// Hold both validators against the verdicts of a real API server
    Conformance(conformance::Arguments),
    /// Check that generated code is fresh, and that no contract breaks against a revision
    Drift(drift::Arguments),
    /// Have real cloud-init, Ignition and Kubernetes judge the output. Needs root, and installs them
    E2e(e2e::Arguments),
    /// Install keelgen from git and from its packages, and use it in an empty folder
    Install(install::Arguments),
    /// Measure keelgen and its peers side by side, and print the ratios
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Codegen(arguments) => codegen::run(&arguments),
        Task::Demo => demo::run(),
        Task::Conformance(arguments) => conformance::run(&arguments),
        Task::Drift(arguments) => drift::run(&arguments),
        Task::E2e(arguments) => e2e::run(&arguments),
        Task::Install(arguments) => install::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The repository's root.
fn root() -> PathBuf {
    // Cargo says where we are when it runs us, which after a copy is not where we were built.
    let own = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&own).parent().unwrap_or(Path::new(".")).to_owned()
}

/// A file of the repository. It is read late, so that this crate builds from its package alone.
fn read(name: &str) -> Result<String> {
    std::fs::read_to_string(root().join(name)).with_context(|| format!("can't read {name}"))
}

/// The corpus that `--corpus` names, or else the one beside the repository.
fn corpus(named: Option<&Path>) -> Result<PathBuf> {
    let folder = named.map_or_else(|| root().join("../shared/corpus"), Path::to_owned);
    folder.canonicalize().with_context(|| format!("there is no corpus in {}; name it with --corpus", folder.display()))
}

/// Fails with every error among `outcomes`, so that none hides another.
fn all_of(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}

/// The cargo that runs us, in the repository's root.
fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command
}

/// Runs a command, and fails if it does.
fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("can't run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
