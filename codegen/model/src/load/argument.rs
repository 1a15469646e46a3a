//! How a schema is named on a command line or in keelgen.toml.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::{Kind, Place};

/// `FILE`, `DIR` or `GROUP/VERSION/KIND=FILE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaArgument {
    /// The file or folder.
    pub path: PathBuf,
    /// The kind that a bare JSON Schema is for.
    pub binding: Option<Binding>,
}

/// The kind that a bare JSON Schema is bound to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The group and the version.
    pub api_version: String,
    /// The kind's name.
    pub kind: String,
}

impl SchemaArgument {
    /// Parses an argument. Anything that is not a valid binding is treated as a path.
    pub fn parse(argument: impl AsRef<Path>) -> Self {
        let argument = argument.as_ref();
        let is_name = |text: &str| text.starts_with(char::is_alphanumeric) && !text.contains(['\\', ' ']);
        let bound = argument.to_str().filter(|_| !argument.exists()).and_then(|text| {
            let (target, file) = text.split_once('=')?;
            let (api_version, kind) = target.rsplit_once('/')?;
            let is_binding = target.split('/').count() <= 3 && target.split('/').all(is_name);
            let binding = Binding { api_version: api_version.to_owned(), kind: kind.to_owned() };
            is_binding.then(|| Self { path: file.into(), binding: Some(binding) })
        });
        bound.unwrap_or_else(|| Self { path: argument.to_owned(), binding: None })
    }
}

impl Binding {
    /// Builds the kind. A binding gives no further details, so the kind is namespaced and has no subresources.
    pub(super) fn kind(&self, place: &Place) -> Kind {
        let (group, version) = self.api_version.rsplit_once('/').unwrap_or(("", &self.api_version));
        let plural = plural_of(&self.kind);
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {"group": group, "names": {"kind": self.kind, "plural": plural}, "scope": "Namespaced"},
        });
        Kind {
            place: place.clone(),
            crd_place: place.clone(),
            api_version: self.api_version.clone(),
            name: self.kind.clone(),
            plural,
            is_bound: true,
            crd,
            entry: json!({"name": version, "served": true, "storage": true}),
            outline: Default::default(),
            patched_strategy: None,
        }
    }
}

/// The plural that Kubernetes' own tools would guess.
pub(super) fn plural_of(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if singular.ends_with(['s', 'x', 'z']) || singular.ends_with("ch") || singular.ends_with("sh") => {
            singular + "es"
        }
        _ => singular + "s",
    }
}
