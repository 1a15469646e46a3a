//! `keelgen diff`.

use std::path::PathBuf;

use keelgen_drift::report::{self, Style};
use keelgen_drift::{Request, Sides};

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
    /// The old side and the new: each a file, a folder, a keelgen.toml, REV:PATH or REV. With --base, the paths to compare
    #[arg(value_name = "SIDE")]
    sides: Vec<PathBuf>,
    /// Compare the working tree with the commit at which it left REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Which findings give exit status 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t)]
    fail_on: FailOn,
    /// A file of intended breaks [default with --base: keelgen-allow.yaml beside keelgen.toml]
    #[arg(long, value_name = "FILE")]
    allow: Option<PathBuf>,
    /// Manifests to run through both sides; any that is hurt gives exit status 1
    #[arg(long, value_name = "DIR")]
    documents: Vec<PathBuf>,
    /// Show every finding, and fold no repeats
    #[arg(long)]
    all: bool,
    /// Hold one version of a CRD against another. One side is then enough
    #[arg(long, value_name = "OLD,NEW", value_parser = two_versions)]
    versions: Option<[String; 2]>,
    /// A rules file for both sides, unless they have a keelgen.toml
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// A folder in which protobuf imports are sought
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Which of protobuf's encodings must keep working
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t, ignore_case = true)]
    proto_level: ProtoLevel,
    /// The settings to read [default: keelgen.toml, here or in a folder above]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    variables: VariableArguments,
}

/// Declares a flag's values, with the default first, and the library's value of the same name for each.
macro_rules! flag {
    ($name:ident => $library:ty { $($(#[$about:meta])* $variant:ident,)* }) => {
        #[derive(Clone, Copy, Default, clap::ValueEnum)]
        enum $name { #[default] $($(#[$about])* $variant,)* }

        impl From<$name> for $library {
            fn from(flag: $name) -> Self {
                match flag { $($name::$variant => Self::$variant,)* }
            }
        }
    };
}

flag!(Format => report::Format {
    /// For a terminal
    Text,
    /// One object, with every finding and whole witnesses
    Json,
    /// For a pull request or a changelog
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0
    Sarif,
    /// JUnit's XML
    Junit,
    /// An allow file for what fails, with the reasons left to fill in
    Allow,
});

flag!(FailOn => report::FailOn {
    /// A request that worked is rejected, loses a value or means something else
    Breaking,
    /// That, or anything else that can be noticed at run time
    #[value(alias = "behavior")]
    Behaviour,
    /// A breaking change, or one after which Rust code may not compile
    Rust,
    /// Any finding
    Any,
    /// None
    Never,
});

flag!(ProtoLevel => keelgen_drift::ProtoLevel {
    /// The binary form and JSON
    #[value(alias = "wire_json")]
    WireJson,
    /// Only the binary form
    Wire,
});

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
        _ => return Err(Stop::error("name two sides, OLD and NEW, or give --base REV")),
    };
    let mut request = Request::new(sides);
    request.config = arguments.config.or_else(|| find_config().ok()).unwrap_or(request.config);
    (request.includes, request.rules, request.allow) = (arguments.include, arguments.rules, arguments.allow);
    (request.versions, request.proto_level) = (arguments.versions, arguments.proto_level.into());
    if !arguments.documents.is_empty() {
        request.documents =
            Some(arguments.variables.reader()?.sources(&arguments.documents).collect::<Result<_, _>>()?);
    }

    progress::doing("comparing");
    let report = keelgen_drift::diff(&request)?;
    let coloured = terminal::takes_colour(&std::io::stdout());
    let style =
        Style { format: arguments.format.into(), fail_on: arguments.fail_on.into(), unfolded: arguments.all, coloured };
    terminal::show(&report.warnings);
    terminal::print(report.render(style))?;
    if !matches!(arguments.format, Format::Text | Format::Markdown) {
        terminal::say(report.summary());
    }
    Ok(if report.fails(style.fail_on) { Exit::Invalid } else { Exit::Fine })
}
