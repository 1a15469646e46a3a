//! `keelgen generate`.

use std::path::{Path, PathBuf};

use keelgen_emit::{Config, Crate, Diagnostic, Mode};

use crate::progress;
use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen generate crds/ --out my-apis
  kubectl get crd widgets.example.com -o yaml | keelgen generate - --out widgets
  keelgen generate example.com/v1/Widget=widget.schema.json --out widgets --bin
  keelgen generate crds/ --out src/apis --module --features kube,apply
  keelgen generate v1.2.0:config/crd --out old-apis
  keelgen generate api.proto -I proto --out api
  keelgen generate --check        # every crate in ./keelgen.toml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// CRDs, JSON Schemas or .proto files, folders of them, GROUP/VERSION/KIND=FILE, or REV:PATH in git. If omitted,
    /// the crates in keelgen.toml are generated
    #[arg(value_name = "SCHEMA|DIR", requires = "out")]
    schemas: Vec<PathBuf>,
    /// The folder to write the crate or the module to
    #[arg(long, value_name = "DIR", requires = "schemas")]
    out: Option<PathBuf>,
    /// The crate's name [default: the name of the folder]
    #[arg(long, value_name = "CRATE", requires = "schemas")]
    name: Option<String>,
    /// A folder to search for protobuf imports
    #[arg(short = 'I', long, value_name = "DIR", requires = "schemas")]
    include: Vec<PathBuf>,
    /// Generate only this protobuf message and those that it contains. It may be repeated
    #[arg(long = "message", value_name = "NAME", requires = "schemas")]
    messages: Vec<String>,
    /// Go on without protoc-gen-validate's (validate.rules) options, which keelgen can't enforce
    #[arg(long, requires = "schemas")]
    ignore_validate_rules: bool,
    /// A rules file, which adds constraints and defaults
    #[arg(long, value_name = "FILE", requires = "schemas")]
    rules: Vec<PathBuf>,
    /// A conversions file, which declares what moved between the versions of a kind
    #[arg(long, value_name = "FILE", requires = "schemas")]
    conversions: Vec<PathBuf>,
    /// The path or git URL of the keelgen-support dependency [default: a copy beside the generated code]
    #[arg(long, value_name = "PATH|URL", requires = "schemas")]
    support: Option<String>,
    /// The commit or tag to use with a git URL in --support [default: the one that keelgen was built from]
    #[arg(long, value_name = "REV", requires = "support")]
    support_rev: Option<String>,
    /// Write a module of your own crate, such as src/apis, instead of a crate
    #[arg(long, requires = "schemas", conflicts_with = "bin")]
    module: bool,
    /// The optional parts to turn on: apply, kube or kube-webhook. In a crate they become default features
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "schemas")]
    features: Vec<String>,
    /// Use k8s-openapi's types in place of the CRDs' copies of them, wherever they hold every field
    #[arg(long, requires = "schemas")]
    kubernetes_types: bool,
    /// Add a binary named `validate` to the crate
    #[arg(long, requires = "schemas")]
    bin: bool,
    /// The configuration file [default: keelgen.toml in this folder or a parent]
    #[arg(long, value_name = "FILE", conflicts_with = "schemas")]
    config: Option<PathBuf>,
    /// Write nothing, and fail if a generated file is out of date, missing or no longer generated
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(arguments: Arguments) -> Result<Exit, Stop> {
    let check = arguments.check;
    let crates = match arguments.out {
        Some(out) => {
            let mut one = Crate::default();
            (one.out, one.name, one.module, one.bin) = (out, arguments.name, arguments.module, arguments.bin);
            (one.schemas, one.include) = (arguments.schemas, arguments.include);
            (one.rules, one.conversions) = (arguments.rules, arguments.conversions);
            (one.support, one.support_rev) = (arguments.support, arguments.support_rev);
            (one.features, one.kubernetes_types) = (arguments.features, arguments.kubernetes_types);
            (one.messages, one.ignore_validate_rules) = (arguments.messages, arguments.ignore_validate_rules);
            vec![one]
        }
        None => {
            let path = arguments.config.map_or_else(find_config, Ok)?;
            let config = Config::read(&path)?;
            // The copies would not be the schemas that keelgen.toml asks for.
            match keelgen_sources::unfetched(&config)? {
                errors if errors.is_empty() && config.crates.is_empty() && !check => {
                    return Err(Stop::error(format!("{} has no [[crate]]", path.display())));
                }
                errors if errors.is_empty() => config.crates,
                errors if check => return Err(Stop::invalid(errors)),
                errors => return Err(errors.into()),
            }
        }
    };
    let command = command_without_check();
    progress::doing(if check { "checking" } else { "generating" });
    let run = keelgen_emit::run(&crates, if check { Mode::Check { command: &command } } else { Mode::Write })?;
    terminal::show(&run.diagnostics);
    for summary in &run.summaries {
        terminal::say(summary);
    }
    Ok(if run.is_stale() { Exit::Invalid } else { Exit::Fine })
}

/// Finds the nearest keelgen.toml. The path is relative, so that messages stay short.
pub(crate) fn find_config() -> Result<PathBuf, Diagnostic> {
    let depth = std::env::current_dir().map_or(1, |here| here.ancestors().count());
    let mut candidates = (0..depth).map(|up| Path::new(&"../".repeat(up)).join(Config::FILE_NAME));
    candidates.find(|path| path.is_file()).ok_or_else(|| {
        Diagnostic::error("there is no keelgen.toml in this folder or a parent")
            .help("run `keelgen init`, or pass the schemas as arguments: keelgen generate SCHEMA... --out DIR")
    })
}

fn command_without_check() -> String {
    let quoted = |word: String| match word.chars().all(|it| it.is_alphanumeric() || "-_./=:".contains(it)) {
        true => word,
        false => format!("'{}'", word.replace('\'', "'\\''")),
    };
    let words = std::env::args_os()
        .skip(1)
        .filter(|word| word != "--check")
        .map(|word| quoted(word.to_string_lossy().into_owned()));
    ["keelgen".to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}
