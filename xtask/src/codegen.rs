//! `cargo xtask codegen`.

use std::path::Path;

use anyhow::{Result, ensure};
use keelgen_emit::{Config, Mode};

#[derive(Default, clap::Args)]
pub struct Arguments {
    /// Write nothing, and fail if a file is stale, missing or orphaned
    #[arg(long)]
    pub check: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // From the root, messages have short paths.
    std::env::set_current_dir(crate::root())?;
    let mode = if arguments.check { Mode::Check { command: "cargo xtask codegen" } } else { Mode::Write };
    let run = keelgen_emit::run(&Config::read(Path::new(Config::FILE_NAME))?.crates, mode)?;
    run.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    run.summaries.iter().for_each(|summary| eprintln!("{summary}"));
    ensure!(!run.is_stale(), "generated code is out of date");
    Ok(())
}
