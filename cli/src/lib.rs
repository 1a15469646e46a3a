//! The `keelgen` command: arguments, files and terminal output. This library exists only for the binary to call.

mod convert;
mod diff;
mod explain;
mod generate;
mod input;
mod progress;
mod render;
mod secrets;
mod terminal;
mod topology;
mod update;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use terminal::{Exit, Stop};

/// Schemas and documents are walked recursively, and the main thread on Windows has a stack of only 1 MiB.
const STACK_BYTES: usize = 64 << 20;

/// Generates Rust from CRDs and protobuf, validates manifests as the API server would, and renders node bootstrap data.
#[derive(Parser)]
#[command(name = "keelgen", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  keelgen generate crds/ --out my-apis
  keelgen validate manifests/ --schema crds/
  keelgen render cluster.yaml --all --out boot/
  keelgen diff --base origin/main

Exit status: 0 on success, 1 if the input is invalid or a check fails, 2 if the command could not run.";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(keelgen completions bash)
  keelgen completions fish > ~/.config/fish/completions/keelgen.fish";

#[derive(Subcommand)]
enum Command {
    /// Generate a Rust crate with types, validation and defaults
    Generate(generate::Arguments),
    /// Write a keelgen.toml for the schemas in this folder
    Init(update::InitArguments),
    /// Fetch pinned schemas, regenerate the code, and report what changed
    Update(update::Arguments),
    /// Check whether a cluster would accept manifests or CRDs, and show what it would store
    Validate(validate::Arguments),
    /// Convert manifests to another API version
    Convert(convert::Arguments),
    /// Print the configs that a ClusterClass gives its Clusters
    Topology(topology::Arguments),
    /// Render the bootstrap data for nodes
    Render(Box<render::Arguments>),
    /// Create and save a new join token, and print the Secret to apply to the running cluster
    Token(secrets::TokenArguments),
    /// Print an administrator's kubeconfig, signed with the cluster's CA
    Kubeconfig(secrets::KubeconfigArguments),
    /// Find breaking changes between two versions of CRDs, JSON Schemas or .proto files
    Diff(diff::Arguments),
    /// Describe a kind, one of its fields, or a class of change
    Explain(explain::Arguments),
    /// Print a shell completion script
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

/// Parses the process's arguments and runs the command.
#[doc(hidden)]
pub fn main() -> ExitCode {
    // A release build does not unwind, and would otherwise end with a signal.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(Exit::NotChecked as i32);
    }));
    let exit = run_on_large_stack(Cli::parse().command).unwrap_or_else(Stop::report);
    progress::finish();
    ExitCode::from(exit as u8)
}

fn run_on_large_stack(command: Command) -> Result<Exit, Stop> {
    let spawned = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(command));
    let thread = spawned.map_err(|error| Stop::error(format!("can't start a thread: {error}")))?;
    thread.join().unwrap_or(Ok(Exit::NotChecked))
}

fn run(command: Command) -> Result<Exit, Stop> {
    match command {
        Command::Generate(arguments) => generate::run(arguments),
        Command::Init(arguments) => update::init(&arguments),
        Command::Update(arguments) => update::run(arguments),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Topology(arguments) => topology::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Token(arguments) => secrets::token(&arguments),
        Command::Kubeconfig(arguments) => secrets::kubeconfig(&arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "keelgen", &mut script);
            terminal::print(script).map(|()| Exit::Fine)
        }
    }
}
