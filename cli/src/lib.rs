//! The `keelgen` command: arguments, files and the terminal. This library is only the binary's body.

mod built_in;
mod diff;
mod explain;
mod generate;
mod input;
mod kubeconfig;
mod render;
mod terminal;
mod token;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use terminal::{Exit, Stop};

/// Schemas and documents nest, and so do the functions that walk them. Windows gives a main thread only 1 MiB.
const STACK_BYTES: usize = 64 << 20;

/// Generates Rust from CRDs and protobuf, judges manifests as the API server would, and renders node bootstrap data.
#[derive(Parser)]
#[command(name = "keelgen", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Exit status: 0 fine, 1 the input was judged and found wanting, 2 it could not be judged.";

#[derive(Subcommand)]
enum Command {
    /// Write a Rust crate of types, validators and defaults
    Generate(generate::Arguments),
    /// Say whether a cluster would accept manifests, and what it would store
    Validate(validate::Arguments),
    /// Render the data that nodes boot from
    Render(Box<render::Arguments>),
    /// Make and keep a new join token, and print the Secret to apply to the running cluster
    Token(token::Arguments),
    /// Print an administrator's kubeconfig, signed with the cluster's CA
    Kubeconfig(kubeconfig::Arguments),
    /// Say whom a change to CRDs, JSON Schemas or .proto files would hurt
    Diff(diff::Arguments),
    /// Describe a kind, one of its fields, or a class of change
    Explain(explain::Arguments),
    /// Print a shell's completions
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process's arguments name.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let exit = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(command)) {
        Ok(thread) => thread.join().unwrap_or(Ok(Exit::NotJudged)),
        Err(error) => Err(Stop::error(format!("can't start a thread: {error}"))),
    };
    ExitCode::from(exit.unwrap_or_else(Stop::report) as u8)
}

fn run(command: Command) -> Result<Exit, Stop> {
    match command {
        Command::Generate(arguments) => generate::run(arguments),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Token(arguments) => token::run(&arguments),
        Command::Kubeconfig(arguments) => kubeconfig::run(&arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "keelgen", &mut script);
            terminal::print(script).map(|()| Exit::Fine)
        }
    }
}
