//! `keelgen topology`.

use std::path::PathBuf;

use keelgen_runtime::Options;

use crate::input::{UnknownFieldsFlag, VariableArguments};
use crate::render::{Inputs, stop};
use crate::terminal::{self, Exit, Stop};

const EXAMPLES: &str = "\
Examples:
  keelgen topology clusterclass.yaml cluster.yaml --var-file vars.yaml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// ClusterClasses, their templates and Clusters: YAML or JSON files, folders of them, or - for standard input
    #[arg(value_name = "FILE|DIR", required = true)]
    files: Vec<PathBuf>,
    /// Leave out the patches that can't be applied, such as external ones
    #[arg(long)]
    ignore_patches: bool,
    /// How to handle fields that are not in the schema
    #[arg(long, value_enum, default_value_t)]
    unknown_fields: UnknownFieldsFlag,
    #[command(flatten)]
    variables: VariableArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Stop> {
    let (reader, mut options) = (arguments.variables.reader()?, Options::default());
    options.ignore_patches = arguments.ignore_patches;
    options.unknown_fields = arguments.unknown_fields.into();
    options.variables_are_filled = reader.variables().is_some();
    let inputs = Inputs::read(&arguments.files, None, &reader)?;
    if !inputs.malformed.is_empty() {
        return Err(Stop::invalid(inputs.malformed));
    }
    let (objects, warnings) = keelgen_runtime::topology(&inputs.documents, &options).map_err(stop)?;
    terminal::show(&warnings);
    for object in &objects {
        terminal::print(format!("---\n{}", terminal::yaml(object)?))?;
    }
    Ok(Exit::Fine)
}
