//! `keelgen explain`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};
use keelgen_drift::explain::{BuiltIn, explain};
use keelgen_emit::Config;
use keelgen_model::Model;
use keelgen_support::document::{Diagnostic, Source};

use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen explain KubeadmConfig.spec.files.encoding
  keelgen explain Widget.spec --schema crds/ --api-version v1beta1
  keelgen explain aksnodeconfig.v1.Configuration.auth_config
  keelgen explain default-added";

/// The generated crates contain only compiled rules, so descriptions are read from the original schemas.
static SCHEMAS: Dir<'_> = include_dir!("$KEELGEN_CONTRACTS/schemas");
static PROTOS: Dir<'_> = include_dir!("$KEELGEN_CONTRACTS/proto");
const CONFIG: &str = include_str!(concat!(env!("KEELGEN_CONTRACTS"), "/keelgen.toml"));

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A kind, a protobuf message, one of their fields, or a class of change that `diff` reports. If omitted, all kinds
    /// and classes are listed
    #[arg(value_name = "KIND[.FIELD...]|CLASS")]
    topic: Option<String>,
    /// Your own CRDs, JSON Schemas or .proto files, which take precedence over the built-in ones
    #[arg(long, value_name = "SCHEMA|DIR")]
    schema: Vec<PathBuf>,
    /// A folder to search for protobuf imports
    #[arg(short = 'I', long, value_name = "DIR", requires = "schema")]
    include: Vec<PathBuf>,
    /// A rules file to apply to the schemas given with --schema
    #[arg(long, value_name = "FILE", requires = "schema")]
    rules: Vec<PathBuf>,
    /// The API version to describe [default: the newest that has the field]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    let Arguments { topic, schema, include, rules, api_version } = arguments;
    let text = explain(topic.as_deref(), api_version.as_deref(), || Model::load(schema, include, rules), &built_in()?)?;
    terminal::print(text).map(|()| Exit::Fine)
}

/// The built-in APIs. Cluster API's core kinds are left out, because their schemas have only the fields that rendering
/// reads.
fn built_in() -> Result<Vec<BuiltIn>, Diagnostic> {
    let sources = |paths: &[PathBuf]| {
        let folders = [("schemas", &SCHEMAS), ("proto", &PROTOS)].map(|(name, folder)| (name, files_in(folder)));
        let files = folders.into_iter().flat_map(|(name, files)| {
            files
                .into_iter()
                .filter(move |file| paths.iter().any(|it| Path::new(name).join(file.path()).starts_with(it)))
        });
        files.filter_map(|file| Some(Source::new(file.path().to_string_lossy(), file.contents_utf8()?))).collect()
    };
    let crates = Config::parse(&Source::new(Config::FILE_NAME, CONFIG), Path::new(""))?.crates;
    let whole = crates.iter().filter(|api| !api.out.ends_with("capi"));
    Ok(whole.map(|api| BuiltIn { schemas: sources(&api.schemas), rules: sources(&api.rules) }).collect())
}

fn files_in(folder: &'static Dir<'static>) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}
