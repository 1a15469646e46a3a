//! The repository's maintenance commands. They don't depend on the generated crates, so they can always regenerate
//! them.

mod bench;
mod boot;
mod cache;
mod codegen;
mod conformance;
mod debian;
mod demo;
mod drift;
mod e2e;
mod install;
mod kubernetes_types;
mod process;
mod scratch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::process::Run;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Maintenance commands of the keelgen repository")]
enum Task {
    /// Regenerate the crates listed in keelgen.toml
    Codegen(codegen::Arguments),
    /// Regenerate the generator's table of Kubernetes' own types from k8s-openapi
    KubernetesTypes(kubernetes_types::Arguments),
    /// Regenerate, then render every cluster in examples/ into target/demo
    Demo,
    /// Compare both validators with the recorded responses of a real API server
    Conformance(conformance::Arguments),
    /// Check that generated code is up to date, and that no schema has a breaking change since a revision
    Drift(drift::Arguments),
    /// Check the output with the real cloud-init, Ignition and Kubernetes. Installs them, and must run as root
    E2e(e2e::Arguments),
    /// Boot a cluster of emulated machines from seed images. Installs what it needs, and must run as root
    Boot(boot::Arguments),
    /// Install keelgen from git and from its packages, and use it in an empty folder
    Install(install::Arguments),
    /// Benchmark keelgen against similar tools, and print the ratios
    Bench(bench::Arguments),
    /// Measure one process for the benchmarks
    #[command(hide = true)]
    Measure { program: OsString, arguments: Vec<OsString> },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Codegen(arguments) => codegen::run(&arguments),
        Task::KubernetesTypes(arguments) => kubernetes_types::run(&arguments),
        Task::Demo => demo::run(),
        Task::Conformance(arguments) => conformance::run(&arguments),
        Task::Drift(arguments) => drift::run(&arguments),
        Task::E2e(arguments) => e2e::run(&arguments),
        Task::Boot(arguments) => boot::run(&arguments),
        Task::Install(arguments) => install::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Measure { program, arguments } => bench::usage::measure(&program, &arguments),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The repository's root.
fn root() -> PathBuf {
    // Prefer the run-time value, because the checkout may have been copied since this was built.
    let own = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&own).parent().unwrap_or(Path::new(".")).to_owned()
}

/// Reads a file. A relative path is in the repository, whose files are not embedded so that this crate builds from its
/// own package alone.
fn read(path: impl AsRef<Path>) -> Result<String> {
    std::fs::read_to_string(root().join(&path)).with_context(|| format!("can't read {}", path.as_ref().display()))
}

/// The corpus that `--corpus` names, or else the one beside the repository.
fn corpus(named: Option<&Path>) -> Result<PathBuf> {
    let folder = named.map_or_else(|| root().join("../shared/corpus"), Path::to_owned);
    folder.canonicalize().with_context(|| format!("there is no corpus in {}; set it with --corpus", folder.display()))
}

/// Combines the errors in `outcomes` into one, so that all of them are reported.
fn all_of(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}

/// Prints the result of a check, and returns whether it passed.
fn report(name: &str, result: Result<String>) -> bool {
    match &result {
        Ok(measured) => println!("ok    {name}: {measured}"),
        Err(error) => println!("FAIL  {name}: {error:#}"),
    }
    result.is_ok()
}

/// A command for the Cargo that is running xtask, in the repository's root.
fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command
}

/// Runs a command that must succeed.
fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("can't run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Builds a package's binary, and returns its path.
fn build(package: &[&str]) -> Result<PathBuf> {
    let mut cargo = cargo();
    cargo.args(["build", "--message-format", "json-render-diagnostics"]).args(package);
    let executable =
        |line: &str| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    cargo.text()?.lines().rev().find_map(executable).context("cargo built no binary")
}
