//! `keelgen update` and `keelgen init`.

use std::path::PathBuf;

use keelgen_drift::report::{Format, Style};
use keelgen_drift::{FailOn, Snapshot};
use keelgen_emit::{Config, Diagnostic, Mode};
use keelgen_sources::{Update, Wanted};

use crate::generate::find_config;
use crate::terminal::{self, Exit, Stop};
use crate::{diff, progress};

const EXAMPLES: &str = "\
Examples:
  keelgen update                          # every source, at the ref in keelgen.toml
  keelgen update cert-manager@v1.19.0
  keelgen update cert-manager@v1.19.0 --format markdown >bump.md";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The sources to fetch, each with a new ref or at the one in keelgen.toml [default: all]
    #[arg(value_name = "NAME[@REF]")]
    sources: Vec<String>,
    /// Accept a tag that has moved, or a download whose checksum has changed
    #[arg(long, requires = "sources")]
    repin: bool,
    /// The format of the drift report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with status 1 if there is a finding of this level. The update is kept
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = FailOn::Never)]
    fail_on: FailOn,
    /// Show every finding, without grouping repeated ones
    #[arg(long)]
    all: bool,
    /// The configuration file [default: keelgen.toml in this folder or a parent]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub(crate) fn run(arguments: Arguments) -> Result<Exit, Stop> {
    let path = arguments.config.map_or_else(find_config, Ok)?;
    progress::doing("fetching");
    let update = Update::fetch(&path, Wanted { sources: &arguments.sources, repins: arguments.repin })?;
    let before = Snapshot::take(&path);
    update.write()?;
    terminal::show(&update.warnings);
    for summary in &update.summaries {
        terminal::say(summary);
    }

    progress::doing("generating");
    regenerate(Config::read(&path)?, &update.folders).map_err(|mut errors| {
        errors.push(Diagnostic::error("the sources were updated, but the code was not regenerated").help(
            "correct the errors and run `keelgen generate`; `keelgen diff --base HEAD` then reports the changes",
        ));
        errors
    })?;

    progress::doing("comparing");
    match before {
        Ok(before) => {
            let (format, fail_on) = (arguments.format, arguments.fail_on);
            diff::show(&before.compare()?, Style { format, fail_on, show_all: arguments.all, coloured: false })
        }
        Err(mut errors) => {
            errors.push(Diagnostic::error("the update is complete, but the old schemas can't be compared with it"));
            Err(errors.into())
        }
    }
}

/// Regenerates the crates that read from `folders`, unless they also need a source that has not been fetched.
fn regenerate(config: Config, folders: &[PathBuf]) -> Result<(), Vec<Diagnostic>> {
    let mut missing: Vec<_> = config.sources.iter().map(|source| config.resolve(&source.into)).collect();
    missing.retain(|folder| !folder.exists());
    let mut crates = config.crates;
    crates.retain(|it| folders.iter().any(|folder| it.reads(folder)));
    for waiting in crates.extract_if(.., |it| missing.iter().any(|folder| it.reads(folder))) {
        terminal::say(format!("{}: not generated, as it needs a source that is not fetched", waiting.out.display()));
    }
    let run = keelgen_emit::run(&crates, Mode::Write).map_err(|failure| failure.diagnostics)?;
    terminal::show(&run.diagnostics);
    for summary in &run.summaries {
        terminal::say(summary);
    }
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  keelgen init\n  keelgen init config/crd/bases proto")]
pub(crate) struct InitArguments {
    /// CRDs, JSON Schemas or .proto files, folders of them, or GROUP/VERSION/KIND=FILE [default: those found below
    /// this folder]
    #[arg(value_name = "SCHEMA|DIR")]
    schemas: Vec<PathBuf>,
}

pub(crate) fn init(arguments: &InitArguments) -> Result<Exit, Stop> {
    let draft = keelgen_sources::init(&arguments.schemas)?;
    terminal::show(&draft.notes);
    let schemas = Vec::from_iter(draft.schemas.iter().map(|path| path.to_string_lossy()));
    terminal::say(format!("wrote {} for {}; run `keelgen generate` next", Config::FILE_NAME, schemas.join(", ")));
    Ok(Exit::Fine)
}
