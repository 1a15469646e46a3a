//! keelgen.toml: which schemas become which crates. docs/generate.md describes each setting.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keelgen_model::SchemaArgument;
use keelgen_model::paths::absolute;
use keelgen_support::document::{Diagnostic, Severity, Source};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::kubernetes::K8S_OPENAPI;
use crate::upstream::Upstream;

/// The crates of a project, and where their schemas come from.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The `[[crate]]` tables.
    #[serde(rename = "crate", default)]
    pub crates: Vec<Crate>,
    /// The `[[source]]` tables.
    #[serde(rename = "source", default)]
    pub sources: Vec<Upstream>,
    #[serde(skip)]
    base: PathBuf,
}

impl Config {
    /// The name of the file.
    pub const FILE_NAME: &str = "keelgen.toml";

    /// Reads the keelgen.toml at `path`. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&Source::read(path)?, path.parent().unwrap_or(Path::new("")))
    }

    /// Parses a keelgen.toml that has already been read. The paths in it are relative to `folder`.
    pub fn parse(source: &Arc<Source>, folder: &Path) -> Result<Self, Diagnostic> {
        let mut config: Self = parse_toml(source)?;
        config.base = folder.to_owned();
        if config.crates.is_empty() && config.sources.is_empty() {
            return Err(Diagnostic::error(format!("{} has no [[crate]] and no [[source]]", source.name())));
        }
        let mut outs = Vec::<PathBuf>::new();
        for entry in &mut config.crates {
            (entry.base, entry.source) = (folder.to_owned(), Some(source.clone()));
            if entry.out.as_os_str().is_empty() || entry.schemas.is_empty() {
                return Err(entry.error_at("[[crate]]", "each [[crate]] needs `schemas` and `out`".to_owned()));
            }
            let out = absolute(&entry.resolve(&entry.out));
            if outs.iter().any(|other| other.starts_with(&out) || out.starts_with(other)) {
                let written = entry.out.to_string_lossy();
                let error = entry.error_at(&written, format!("`{written}` overlaps the `out` of an earlier [[crate]]"));
                return Err(error.help("give each crate a folder of its own, outside the others"));
            }
            outs.push(out);
        }
        for (index, entry) in config.sources.iter().enumerate() {
            let into = absolute(&config.resolve(&entry.into));
            let fault = if config.sources[..index].iter().any(|earlier| earlier.name() == entry.name()) {
                Some("two sources have this name")
            } else if outs.iter().any(|other| other.starts_with(&into) || into.starts_with(other)) {
                Some("this source's `into` overlaps another source's, or the `out` of a [[crate]]")
            } else {
                entry.fault()
            };
            if let Some(fault) = fault {
                return Err(Diagnostic::error(fault).at(source.locate(entry.name_span())));
            }
            outs.push(into);
        }
        Ok(config)
    }

    /// Resolves a path against the folder of keelgen.toml.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.base.join(path)
    }
}

/// What to generate, and how.
#[derive(Clone, Debug, smart_default::SmartDefault, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Crate {
    /// The folder to write.
    pub out: PathBuf,
    /// The package name. It defaults to the name of the folder.
    pub name: Option<String>,
    /// Further keys of the manifest's `[package]`, such as `version`, `description` and `license`.
    pub package: BTreeMap<String, toml::Value>,
    /// Files, folders, or `GROUP/VERSION/KIND=FILE`.
    pub schemas: Vec<PathBuf>,
    /// Folders to search for protobuf imports.
    pub include: Vec<PathBuf>,
    /// Rules files.
    pub rules: Vec<PathBuf>,
    /// Conversions files.
    pub conversions: Vec<PathBuf>,
    /// The path or git URL of keelgen-support. If it is unset, the crate gets its own copy.
    pub support: Option<String>,
    /// The commit or tag to use if `support` is a git URL. By default it is the generator's own.
    pub support_rev: Option<String>,
    /// Whether `out` is a module of an existing crate, such as `src/apis`, and not a crate of its own.
    pub module: bool,
    /// The optional parts to turn on: `apply`, `kube` and `kube-webhook`. In a crate they become default features.
    pub features: Vec<String>,
    /// Whether the crate gets a binary named `validate`.
    pub bin: bool,
    /// The kinds to generate. If the list is empty, all kinds are generated.
    pub kinds: Vec<String>,
    /// The versions to generate, as `VERSION` or `GROUP/VERSION`. If the list is empty, all versions are generated.
    pub versions: Vec<String>,
    /// The protobuf messages to generate, with all that they contain. If the list is empty, all are generated.
    pub messages: Vec<String>,
    /// Whether protoc-gen-validate's options are ignored. Otherwise they are an error, as keelgen can't enforce them.
    pub ignore_validate_rules: bool,
    /// Whether every struct keeps the fields that its schema does not declare.
    #[default = true]
    pub keep_unknown_fields: bool,
    /// Whether k8s-openapi's types are used in place of the schema's copies of them, wherever they hold every field.
    pub kubernetes_types: bool,
    /// Whether required fields are optional in Rust. `validate` still requires them.
    pub all_optional: bool,
    /// Derives for every type.
    pub derives: Vec<String>,
    /// Derives for individual types, by type name.
    pub derive: BTreeMap<String, Vec<String>>,
    /// New names for `Type` or `Type.member`.
    pub rename: BTreeMap<String, String>,
    /// Your own types to use instead of generated ones, by the name of the generated type.
    pub replace: BTreeMap<String, String>,
    /// Further dependencies, in Cargo's form, for those derives and types.
    pub dependencies: BTreeMap<String, toml::Value>,
    /// The version of kube, for the feature `kube`.
    pub kube_version: Option<String>,
    /// The version of k8s-openapi, for the feature `kube`.
    pub k8s_openapi_version: Option<String>,

    #[serde(skip)]
    base: PathBuf,
    #[serde(skip)]
    source: Option<Arc<Source>>,
}

impl Crate {
    /// Resolves a path from these settings against the folder of keelgen.toml.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.base.join(path)
    }

    /// Whether any of the crate's schemas may be in `folder`.
    #[doc(hidden)]
    pub fn reads(&self, folder: &Path) -> bool {
        let mut paths = self.schemas.iter().map(|it| absolute(&self.resolve(&SchemaArgument::parse(it).path)));
        let folder = absolute(folder);
        paths.any(|path| path.starts_with(&folder) || folder.starts_with(path))
    }

    /// Whether the settings come from a keelgen.toml.
    pub(crate) fn is_configured(&self) -> bool {
        self.source.is_some()
    }

    /// The version of k8s-openapi that generated code uses.
    pub(crate) fn k8s_openapi(&self) -> &str {
        self.k8s_openapi_version.as_deref().unwrap_or(K8S_OPENAPI)
    }

    /// An error about a setting, located at the first occurrence of `written` in keelgen.toml.
    pub(crate) fn error_at(&self, written: &str, message: String) -> Diagnostic {
        self.place(written, Diagnostic::error(message))
    }

    /// Like `error_at`, but a warning.
    pub(crate) fn warning_at(&self, written: &str, message: String) -> Diagnostic {
        self.place(written, Diagnostic::new(Severity::Warning, message))
    }

    fn place(&self, written: &str, diagnostic: Diagnostic) -> Diagnostic {
        let Some(source) = &self.source else { return diagnostic };
        let text = source.text();
        let is_whole = |(at, _): &(usize, &str)| {
            !text[..*at].ends_with(char::is_alphanumeric)
                && !text[at + written.len()..].starts_with(char::is_alphanumeric)
        };
        let Some((at, _)) = text.match_indices(written).find(is_whole) else { return diagnostic };
        diagnostic.at(source.locate(at..at + written.len()))
    }
}

/// Parses a TOML file, and reports an error at its line.
#[doc(hidden)]
pub fn parse_toml<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T, Diagnostic> {
    toml::from_str(source.text()).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let is_table = |header| source.text().get(span.start..).is_some_and(|rest| rest.starts_with(header));
        let message = match error.message().strip_suffix("expected a sequence") {
            Some(_) if is_table("[crate]") => "a crate's table is written `[[crate]]`, as there may be several",
            Some(_) if is_table("[source]") => "a source's table is written `[[source]]`, as there may be several",
            Some(_) => "this must be a list, in square brackets",
            None => error.message(),
        };
        Diagnostic::error(message).at(source.locate(span))
    })
}
