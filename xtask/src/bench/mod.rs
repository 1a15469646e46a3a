//! `cargo xtask bench` measures keelgen and similar tools on the same input. docs/performance.md describes the method.

mod commands;
mod generation;
mod growth;
mod library;
mod protovalidate;
pub mod usage;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use keelgen_support::document::{DOCUMENT_EXTENSIONS, find_files};

use crate::process::Run;
use crate::{cargo, root, succeed};

#[derive(clap::Args)]
pub struct Arguments {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// The folder with crds/, upstream/, manifests/ and protovalidate/ [default: ../shared/corpus]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Measure this binary once, instead of a release build several times, for a quick look at a change
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Of the part `growth`, run only the rows that contain this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// `keelgen validate` and `render`
    Commands,
    /// `keelgen validate` with a folder of many CRDs, compared with only parsing them
    Schemas,
    /// `keelgen generate`, compared with kopium
    Generate,
    /// `cargo check` of the generated code, compared with kopium's
    Compile,
    /// Validation as a library call, compared with jsonschema and kube-cel
    Library,
    /// Validation of a protobuf message, compared with prost-protovalidate and protovalidate-buffa
    Protovalidate,
    /// `keelgen diff`, compared with only parsing its input
    Diff,
    /// Each command on a large input, compared with an input of a tenth of the size
    Growth,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let corpus = crate::corpus(arguments.corpus.as_deref())?;
    let chosen = |part: &Part| arguments.parts.is_empty() || arguments.parts.contains(part);
    if arguments.binary.is_none()
        && [Part::Commands, Part::Schemas, Part::Generate, Part::Diff, Part::Growth].iter().any(chosen)
    {
        succeed(cargo().args(["build", "--quiet", "--release", "--bin", "keelgen"]))?;
    }
    let binary = arguments.binary.as_deref().map(std::path::absolute).transpose()?;
    let bench = Bench { corpus, binary, folder: root().join("target/bench") };

    println!("| Work | keelgen | Peer | Ratio |\n|---|---|---|---|");
    for part in <Part as clap::ValueEnum>::value_variants().iter().filter(|part| chosen(part)) {
        match part {
            Part::Commands => commands::validate_and_render(&bench)?,
            Part::Schemas => commands::many_schemas(&bench)?,
            Part::Generate => generation::generate(&bench)?,
            Part::Compile => generation::compile(&bench)?,
            Part::Library => library::admit(&bench)?,
            Part::Protovalidate => protovalidate::validate(&bench)?,
            Part::Diff => commands::diff(&bench)?,
            Part::Growth => growth::measure(&bench, &arguments.only)?,
        }
    }
    Ok(())
}

struct Bench {
    corpus: PathBuf,
    binary: Option<PathBuf>,
    /// Where inputs and outputs go.
    folder: PathBuf,
}

impl Bench {
    fn keelgen(&self, subcommand: &str) -> Command {
        let mut command = Command::new(self.binary.clone().unwrap_or_else(|| root().join("target/release/keelgen")));
        command.arg(subcommand);
        command
    }

    fn rounds(&self, usual: usize) -> usize {
        if self.binary.is_some() { 1 } else { usual }
    }

    fn crds(&self) -> Result<Vec<PathBuf>> {
        Ok(find_files(&self.corpus.join("crds"), DOCUMENT_EXTENSIONS)?)
    }

    fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

/// Runs a program that times library calls with `race.rs`, and prints its rows.
fn print_timed_rows(program: &mut Command) -> Result<()> {
    for row in program.text()?.lines() {
        let (work, ours, theirs): (String, f64, f64) = serde_json::from_str(row)?;
        print_row(&work, seconds, ours, theirs);
    }
    Ok(())
}

/// Prints one line of the table. `unit` is [`seconds`] or [`bytes`].
fn print_row(work: &str, unit: fn(f64) -> String, ours: f64, theirs: f64) {
    let ratio = ours / theirs;
    let digits = if ratio < 0.1 { 3 } else { 2 };
    println!("| {work} | {} | {} | {ratio:.digits$}× |", unit(ours), unit(theirs));
}

fn seconds(amount: f64) -> String {
    match amount {
        ..1e-3 => format!("{:.2} µs", amount * 1e6),
        ..1.0 => format!("{:.2} ms", amount * 1e3),
        _ => format!("{amount:.2} s"),
    }
}

fn bytes(amount: f64) -> String {
    format!("{:.0} MiB", amount / f64::from(1 << 20))
}
