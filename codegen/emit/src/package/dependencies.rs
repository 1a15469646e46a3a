//! What generated code depends on.

use std::path::Path;

use keelgen_model::paths::absolute;
use keelgen_support::document::Diagnostic;
use toml::{Table, Value};

use super::tables::table;
use crate::config::Crate;
use crate::ir::{Module, Snippet};
use crate::kubernetes::K8S_OPENAPI;
use crate::layout::{Feature, Layout};
use crate::{lock, proto};

const KUBE: &str = "5";
const PROST: &str = "0.14";
const SCHEMARS: &str = "1";

/// The entries of `[dependencies]`.
pub(super) struct Dependencies(pub Table);

impl Dependencies {
    /// `support` says where keelgen-support comes from.
    pub fn new(
        config: &Crate,
        mut support: Table,
        modules: &[Module<'_>],
        protobuf: Option<&proto::Part>,
        layout: &Layout,
    ) -> Self {
        let types = || modules.iter().flat_map(|module| &module.types);
        let uses_k8s_openapi = types().any(|def| def.replacement.as_ref().is_some_and(Snippet::is_from_k8s_openapi));
        let needs_time_zones = protobuf.is_some_and(|part| part.needs_time_zones)
            || modules.iter().flat_map(|module| &module.apis).any(|api| api.needs_time_zones());
        // In a package, its own features turn these on.
        let always_has = |feature| layout.has(feature) && !layout.is_package();
        let features = [
            config.bin.then_some("documents"),
            modules.iter().any(|module| module.standard().is_some()).then_some("json-schema"),
            (uses_k8s_openapi || always_has(Feature::Kube)).then_some("k8s-openapi"),
            protobuf.map(|_| "protobuf"),
            needs_time_zones.then_some("time-zones"),
            always_has(Feature::Webhook).then_some("webhook"),
        ];
        let features: Vec<_> = features.into_iter().flatten().collect();
        support.extend((!features.is_empty()).then(|| ("features".to_owned(), features.into())));

        let serde = table([("version", "1".into()), ("features", vec!["derive"].into())]);
        let mut all = table([("keelgen-support", support.into()), ("serde", serde.into())]);
        let mut add = |name: &str, entry: Value| _ = all.insert(name.to_owned(), entry);
        if uses_k8s_openapi || always_has(Feature::Kube) {
            add("k8s-openapi", config.k8s_openapi().into());
        } else if layout.has(Feature::Kube) {
            add("k8s-openapi", optional(config.k8s_openapi()));
        }
        if always_has(Feature::Webhook) {
            add(
                "kube",
                table([("version", kube_version(config).into()), ("features", vec!["admission"].into())]).into(),
            );
        } else if always_has(Feature::Kube) {
            add("kube", kube_version(config).into());
        } else if layout.has(Feature::Kube) {
            add("kube", optional(kube_version(config)));
        }
        if let Some(protobuf) = protobuf {
            add("prost", PROST.into());
            if protobuf.needs_prost_types {
                add("prost-types", PROST.into());
            }
        }
        if types().any(|def| def.has_json_schema()) {
            add("schemars", SCHEMARS.into());
        }
        all.extend(config.dependencies.clone());
        Self(all)
    }

    pub fn is_optional(&self, name: &str) -> bool {
        self.0.get(name).and_then(|entry| entry.get("optional")?.as_bool()).unwrap_or(false)
    }
}

/// The features that an entry of `[dependencies]` turns on.
pub(super) fn features_of(entry: &Value) -> Vec<&str> {
    entry.get("features").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

pub(super) fn kube_version(config: &Crate) -> &str {
    config.kube_version.as_deref().unwrap_or(KUBE)
}

/// The version of the copy of keelgen-support. It is the crate's, so that both can be published again together.
pub(super) fn version_of_copy(config: &Crate) -> &str {
    config.package.get("version").and_then(Value::as_str).unwrap_or(lock::GENERATOR)
}

/// The keys that say where keelgen-support is, for a manifest in `manifest_folder`. `out` is the generated folder.
pub(super) fn support(config: &Crate, name: &str, out: &Path, manifest_folder: &Path) -> Result<Table, Diagnostic> {
    let is_git = config.support.as_ref().is_some_and(|support| support.contains("://"));
    if config.support_rev.is_some() && !is_git {
        let error = config.error_at("support-rev", "`support-rev` applies only to a git URL".to_owned());
        return Err(error.help("set `support` to the URL of a keelgen repository, or remove `support-rev`"));
    }
    let Some(support) = &config.support else {
        let (package, path) = (format!("{name}-support"), relative(manifest_folder, &out.join("support")));
        // Only the generated code of the same run fits the copy.
        let version = format!("={}", version_of_copy(config));
        return Ok(table([("package", package.into()), ("path", path.into()), ("version", version.into())]));
    };
    if config.k8s_openapi() != K8S_OPENAPI {
        let message = format!("a shared keelgen-support uses k8s-openapi {K8S_OPENAPI}");
        let error = config.error_at("k8s-openapi-version", message);
        return Err(error.help("leave `support` out, so that the crate gets a copy that uses your version"));
    }
    if is_git {
        return Ok(table([("git", support.as_str().into()), revision(config)]));
    }
    let folder = config.resolve(Path::new(support));
    if !folder.join("Cargo.toml").is_file() {
        return Err(config.error_at(support, format!("{} is not the folder of keelgen-support", folder.display())));
    }
    let path = if Path::new(support).is_absolute() { support.clone() } else { relative(manifest_folder, &folder) };
    Ok(table([("path", path.into()), ("version", lock::GENERATOR.into())]))
}

/// The key that pins a git dependency on keelgen-support, whose hidden modules change with the generator.
fn revision(config: &Crate) -> (&'static str, Value) {
    let own = option_env!("KEELGEN_REVISION").filter(|revision| !revision.is_empty());
    match config.support_rev.as_deref().or(own) {
        Some(revision) => ("rev", revision.into()),
        None => ("tag", format!("v{}", lock::GENERATOR).into()),
    }
}

fn optional(version: &str) -> Value {
    table([("version", version.into()), ("optional", true.into()), ("default-features", false.into())]).into()
}

/// The relative path from one folder to another, which keeps absolute paths out of the manifest.
fn relative(from: &Path, to: &Path) -> String {
    let path = pathdiff::diff_paths(absolute(to), absolute(from)).unwrap_or_else(|| absolute(to));
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
