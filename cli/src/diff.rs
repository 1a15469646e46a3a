//! `keelgen diff`.

use std::path::PathBuf;

use keelgen_drift::report::{Format, Style};
use keelgen_drift::{FailOn, ProtoLevel, Report, Request, Sides};

use crate::generate::find_config;
use crate::input::VariableArguments;
use crate::progress;
use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen diff old.yaml new.yaml
  keelgen diff v1.2.0:config/crd config/crd --documents clusters/
  keelgen diff --base origin/main                  # all of keelgen.toml
  keelgen diff --base origin/main config/crd proto --format github
  keelgen diff widget.yaml --versions v1beta1,v1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "keelgen diff [OPTIONS] OLD NEW\n       keelgen diff [OPTIONS] --base REV [PATH]...")]
pub(crate) struct Arguments {
    /// The old and new schemas. Each is a file, a folder, a keelgen.toml, a git revision or REV:PATH. With --base, the
    /// paths to compare
    #[arg(value_name = "SIDE")]
    sides: Vec<PathBuf>,
    /// Compare the working tree with its merge base with the git revision REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with status 1 if there is a finding of this level
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t)]
    fail_on: FailOn,
    /// A file that lists intended breaking changes [default with --base: keelgen-allow.yaml beside keelgen.toml]
    #[arg(long, value_name = "FILE")]
    allow: Option<PathBuf>,
    /// Manifests to validate against both the old and new schemas. Exit with status 1 if the change breaks any of them
    #[arg(long, value_name = "DIR")]
    documents: Vec<PathBuf>,
    /// Show every finding, without grouping repeated ones
    #[arg(long)]
    all: bool,
    /// Compare two API versions of a CRD, such as v1beta1,v1. Only one path is then needed
    #[arg(long, value_name = "OLD,NEW", value_parser = two_versions)]
    versions: Option<[String; 2]>,
    /// A rules file to apply to both the old and new schemas, unless they come from a keelgen.toml
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// A folder to search for protobuf imports
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Which protobuf encodings must stay compatible
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t, ignore_case = true)]
    proto_level: ProtoLevel,
    /// The configuration file [default: keelgen.toml in this folder or a parent]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    variables: VariableArguments,
}

fn two_versions(text: &str) -> Result<[String; 2], &'static str> {
    text.split_once(',')
        .map(|(old, new)| [old, new].map(str::to_owned))
        .ok_or("expected two versions, as in v1beta1,v1")
}

pub(crate) fn run(arguments: Arguments) -> Result<Exit, Stop> {
    let sides = match (arguments.base, &arguments.sides[..]) {
        (Some(base), paths) => Sides::Base(base, paths.to_vec()),
        (None, [old, new]) => Sides::Two(old.clone(), new.clone()),
        (None, [only]) if arguments.versions.is_some() => Sides::Two(only.clone(), only.clone()),
        _ => return Err(Stop::error("give two paths to compare, OLD and NEW, or use --base REV")),
    };
    let mut request = Request::new(sides);
    request.config = arguments.config.or_else(|| find_config().ok()).unwrap_or(request.config);
    (request.includes, request.rules, request.allow) = (arguments.include, arguments.rules, arguments.allow);
    (request.versions, request.proto_level) = (arguments.versions, arguments.proto_level);
    if !arguments.documents.is_empty() {
        request.documents =
            Some(arguments.variables.reader()?.sources(&arguments.documents).collect::<Result<_, _>>()?);
    }

    progress::doing("comparing");
    let style =
        Style { format: arguments.format, fail_on: arguments.fail_on, show_all: arguments.all, coloured: false };
    show(&keelgen_drift::diff(&request)?, style)
}

/// Prints a report, in colour if that goes to a terminal, and returns the exit status for it.
pub(crate) fn show(report: &Report, style: Style) -> Result<Exit, Stop> {
    let style = Style { coloured: terminal::supports_colour(&std::io::stdout()), ..style };
    terminal::show(&report.warnings);
    terminal::print(report.render(style))?;
    if !matches!(style.format, Format::Text | Format::Markdown) {
        terminal::say(report.summary());
    }
    Ok(if report.fails(style.fail_on) { Exit::Invalid } else { Exit::Fine })
}
