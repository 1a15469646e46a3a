//! Flags and file reading shared by the commands that take manifests.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use keelgen_runtime::ParseError;
use keelgen_support::UnknownFields;
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Diagnostic, Source, Variables, find_files};

/// Where clusterctl's `${VAR}` placeholders get their values.
#[derive(clap::Args)]
#[command(next_help_heading = "Variables")]
pub(crate) struct VariableArguments {
    /// Set the value of ${NAME}. Placeholders are substituted only if --var, --var-file or --var-env is given
    #[arg(long = "var", value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// Read variables from a YAML map or from NAME=VALUE lines. --var takes precedence
    #[arg(long = "var-file", value_name = "FILE")]
    var_files: Vec<PathBuf>,
    /// Read variables from the environment. --var and --var-file take precedence
    #[arg(long)]
    var_env: bool,
}

/// A parser that lists the choices in help and in completions.
pub(crate) fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + FromStr<Err = ParseError> + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse::<T>())
}

impl VariableArguments {
    pub fn files(&self) -> &[PathBuf] {
        &self.var_files
    }

    /// Creates a manifest reader that substitutes the variables from these flags.
    pub fn reader(&self) -> Result<Reader, Diagnostic> {
        let mut variables = Variables::default();
        if self.var_env {
            for (name, value) in std::env::vars_os() {
                variables.set(name.to_string_lossy(), value.to_string_lossy());
            }
        }
        // The --var values are set twice: first so that a file can refer to them, then to override the file's values.
        self.set_values(&mut variables)?;
        for file in &self.var_files {
            variables.load(&Source::read(file)?)?;
        }
        self.set_values(&mut variables)?;
        Ok(Reader((self.var_env || !self.var_files.is_empty() || !self.values.is_empty()).then_some(variables)))
    }

    /// Parses --var here because clap's error would print the argument, which may contain a password.
    fn set_values(&self, variables: &mut Variables) -> Result<(), Diagnostic> {
        for (assignment, position) in self.values.iter().zip(1..) {
            let Some((name, value)) = assignment.split_once('=') else {
                return Err(Diagnostic::error(format!("--var number {position} has no `=`; expected NAME=VALUE")));
            };
            variables.set(name, value);
        }
        Ok(())
    }
}

/// Reads manifests, with their placeholders filled in.
pub(crate) struct Reader(Option<Variables>);

impl Reader {
    /// The variables, or `None` if substitution is turned off.
    pub fn variables(&self) -> Option<&Variables> {
        self.0.as_ref()
    }

    /// Reads the files in `paths` one at a time, searching any folders.
    pub fn sources<'a>(&'a self, paths: &'a [PathBuf]) -> impl Iterator<Item = Result<Arc<Source>, Diagnostic>> {
        let files = |path: &PathBuf| {
            find_files(path, DOCUMENT_EXTENSIONS).map_or_else(|it| vec![Err(it)], |it| it.into_iter().map(Ok).collect())
        };
        paths.iter().flat_map(files).map(|file| self.fill(Source::read(&file?)?))
    }

    /// Fills in the placeholders of a file, unless substitution is turned off.
    pub fn fill(&self, source: Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
        self.0.as_ref().map_or_else(|| Ok(source.clone()), |variables| variables.substitute(&source))
    }
}

/// The values of `--unknown-fields`.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum UnknownFieldsFlag {
    /// Reject the document
    #[default]
    Error,
    /// Only warn
    Warn,
}

impl From<UnknownFieldsFlag> for UnknownFields {
    fn from(flag: UnknownFieldsFlag) -> Self {
        match flag {
            UnknownFieldsFlag::Error => Self::Error,
            UnknownFieldsFlag::Warn => Self::Warn,
        }
    }
}
