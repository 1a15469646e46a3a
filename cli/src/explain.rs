//! `keelgen explain`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use keelgen_drift::explain::{BuiltIn, Question, explain};
use keelgen_emit::{Config, Crate};
use keelgen_support::document::{Diagnostic, Source};

use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen explain KubeadmConfig.spec.files.encoding
  keelgen explain Widget.spec --schema crds/ --api-version v1beta1
  keelgen explain default-added";

/// The generated crates hold only compiled rules, so the text is taken from where they were generated from.
static SCHEMAS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../schemas");
const CONFIG: &str = include_str!("../../keelgen.toml");

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A kind, a field of one, or a class of `diff`. With none, the kinds and classes are listed
    #[arg(value_name = "KIND[.FIELD...]|CLASS")]
    topic: Option<String>,
    /// Your own CRDs and JSON Schemas, which come before the built-in ones
    #[arg(long, value_name = "SCHEMA|DIR")]
    schema: Vec<PathBuf>,
    /// A rules file for those
    #[arg(long, value_name = "FILE", requires = "schema")]
    rules: Vec<PathBuf>,
    /// The version to explain [default: the newest that has the field]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    let question = Question {
        topic: arguments.topic.as_deref(),
        api_version: arguments.api_version.as_deref(),
        schemas: &arguments.schema,
        rules: &arguments.rules,
        built_in: &built_in()?,
    };
    terminal::print(explain(&question)?).map(|()| Exit::Fine)
}

/// Cluster API's own kinds are left out, as their schemas hold only what rendering reads.
fn built_in() -> Result<Vec<BuiltIn>, Diagnostic> {
    let sources = |paths: &[PathBuf]| {
        let inside = paths.iter().filter_map(|path| path.strip_prefix("schemas").ok());
        let files = inside
            .flat_map(|path| SCHEMAS.get_dir(path).into_iter().flat_map(Dir::files).chain(SCHEMAS.get_file(path)));
        files.filter_map(|file| Some(Source::new(file.path().to_string_lossy(), file.contents_utf8()?))).collect()
    };
    let crates = Config::parse(&Source::new(Config::FILE_NAME, CONFIG), Path::new(""))?.crates;
    let is_whole =
        |api: &&Crate| !api.out.ends_with("capi") && api.schemas.iter().all(|path| path.starts_with("schemas"));
    Ok(crates
        .iter()
        .filter(is_whole)
        .map(|api| BuiltIn { schemas: sources(&api.schemas), rules: sources(&api.rules) })
        .collect())
}
