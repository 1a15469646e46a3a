//! `cargo xtask codegen`.

use std::path::Path;

use anyhow::{Result, ensure};
use keelgen_emit::{Config, Mode};

#[derive(Default, clap::Args)]
pub struct Arguments {
    /// Write nothing, and fail if a generated file is out of date, missing or no longer generated
    #[arg(long)]
    pub check: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // Running from the root keeps the paths in messages short.
    std::env::set_current_dir(crate::root())?;
    let mode = if arguments.check { Mode::Check { command: "cargo xtask codegen" } } else { Mode::Write };
    let mut crates = Config::read(Path::new(Config::FILE_NAME))?.crates;
    crates.extend(Config::read(&Path::new("examples/operator").join(Config::FILE_NAME))?.crates);
    let run = keelgen_emit::run(&crates, mode)?;
    for diagnostic in &run.diagnostics {
        eprintln!("{diagnostic}");
    }
    for summary in &run.summaries {
        eprintln!("{summary}");
    }
    ensure!(!run.is_stale(), "generated code is out of date");
    Ok(())
}
