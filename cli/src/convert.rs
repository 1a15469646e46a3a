//! `keelgen convert`.

use std::path::PathBuf;

use keelgen_model::{Loader, Model, SchemaArgument};
use keelgen_support::Options;
use keelgen_support::catalog::{Catalog, OnLoss, Target};
use keelgen_support::document::{Diagnostic, Document};
use keelgen_support::json::Value;

use crate::input::{UnknownFieldsFlag, VariableArguments};
use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen convert cluster.yaml --to v1beta2 --var-file vars.yaml > converted.yaml
  keelgen convert widgets/ --to v2 --schema crds/ --conversions conversions.yaml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// YAML, JSON or JSON Lines files, folders of them, or - for standard input
    #[arg(value_name = "FILE|DIR", required = true)]
    files: Vec<PathBuf>,
    /// The API version to convert to. With GROUP/VERSION, only the kinds of that group are converted
    #[arg(long, value_name = "VERSION")]
    to: String,
    /// CRDs to use before the built-in APIs: a file, a folder, or GROUP/VERSION/KIND=FILE
    #[arg(long = "schema", value_name = "SCHEMA|DIR")]
    schemas: Vec<PathBuf>,
    /// A conversions file for those schemas
    #[arg(long, value_name = "FILE", requires = "schemas")]
    conversions: Vec<PathBuf>,
    /// A rules file for those schemas
    #[arg(long, value_name = "FILE", requires = "schemas")]
    rules: Vec<PathBuf>,
    /// What to do about a value that the version cannot hold
    #[arg(long, value_enum, default_value_t)]
    on_loss: OnLossFlag,
    /// Ignore the checks and defaults of rules files
    #[arg(long)]
    schema_only: bool,
    /// What to do about a field that the schema does not have. With warn, it is copied as it is
    #[arg(long, value_enum, default_value_t)]
    unknown_fields: UnknownFieldsFlag,
    #[command(flatten)]
    variables: VariableArguments,
}

/// The values of `--on-loss`.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum OnLossFlag {
    /// Warn, and keep it in an annotation, from which converting back restores it
    #[default]
    Annotate,
    /// Refuse the document
    Error,
    /// Warn, and leave it out
    Drop,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    let (model, reader) = (load(arguments)?, arguments.variables.reader()?);
    terminal::show(&model.warnings);
    let own_conversions = keelgen_admit::conversions(&model.apis);
    let mut catalog = Catalog::default();
    catalog.add(keelgen_admit::validators(&model.apis)?);
    catalog.add_conversions(&own_conversions);
    keelgen_runtime::add_built_in_apis(&mut catalog);
    let on_loss = match arguments.on_loss {
        OnLossFlag::Annotate => OnLoss::Annotate,
        OnLossFlag::Error => OnLoss::Error,
        OnLossFlag::Drop => OnLoss::Drop,
    };
    let options = Options::default().unknown_fields(arguments.unknown_fields.into()).schema_only(arguments.schema_only);
    let target = Target { version: &arguments.to, on_loss, options };

    // Nothing is printed until every document has converted, so that the output is never only a part of the input.
    let (mut output, mut diagnostics, mut converted, mut unchanged) = (String::new(), Vec::new(), 0, 0);
    for source in reader.sources(&arguments.files) {
        for document in catalog.documents(&source?) {
            let document = match document {
                Ok(document) => document,
                Err(error) => {
                    diagnostics.push(error);
                    continue;
                }
            };
            let mut fixed = document.clone();
            let fixes = keelgen_runtime::fix_harmless_mistakes(&mut fixed);
            let (object, report) = catalog.convert(&fixed, target);
            diagnostics.extend(document.origin.diagnose(&report));
            if object.is_some() {
                diagnostics.extend(fixes);
                converted += 1;
            } else {
                unchanged += 1;
            }
            output.extend(["---\n", &text_of(&document, object.as_ref())?]);
        }
    }
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Stop::invalid(diagnostics));
    }
    if output.is_empty() {
        return Err(Stop::error("there is no document to convert"));
    }
    terminal::show(&diagnostics);
    terminal::print(output)?;
    terminal::say(format!("{converted} converted, {unchanged} unchanged"));
    Ok(Exit::Fine)
}

/// A document that was not converted keeps its comments and its layout.
fn text_of(document: &Document, converted: Option<&Value>) -> Result<String, Diagnostic> {
    match (converted, document.text()) {
        (None, Some(text)) => Ok(text),
        _ => terminal::yaml(converted.unwrap_or(&document.value)),
    }
}

fn load(arguments: &Arguments) -> Result<Model, Stop> {
    let mut loader = Loader::default();
    for schema in &arguments.schemas {
        loader.schemas(&SchemaArgument::parse(schema));
    }
    for file in &arguments.rules {
        loader.rules(file);
    }
    for file in &arguments.conversions {
        loader.conversions(file);
    }
    Ok(loader.finish()?)
}
