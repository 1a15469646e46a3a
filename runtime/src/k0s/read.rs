//! Brings a config of any kind and version into one shape: the spec of a v1beta2 K0sControllerConfig.

use keelgen_k0s::bootstrap::v1beta2 as api;
use keelgen_support::ApplyDefaults;
use keelgen_support::document::Document;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Arguments, K0s, Kind};
use crate::fields::{self, items};
use crate::provider::{Config, Provider};
use crate::{Origin, Problems, Severity};

pub(crate) const PROVIDER: Provider = Provider { judges: keelgen_k0s::judges, prepare: name_moved_fields, read };

/// The fields that v1beta1 and v1beta2 keep in different places.
const MOVED: [[&str; 2]; 4] = [
    ["preStartCommands", "preK0sCommands"],
    ["postStartCommands", "postK0sCommands"],
    ["customUserDataRef", "provisioner.customUserDataRef"],
    ["ignition", "provisioner.ignition"],
];

/// What a document is, where it has its version, and where the rest of its config.
fn layout(document: &Value, root: &Origin) -> (Kind, Origin, Origin) {
    let name = document["kind"].as_str().unwrap_or_default();
    let outer = root.field(if name.ends_with("Template") { "spec.template.spec" } else { "spec" });
    match name.trim_end_matches("Template") {
        "K0sControlPlane" => (Kind::ControlPlane, outer.clone(), outer.field("k0sConfigSpec")),
        "K0sControllerConfig" => (Kind::Controller, outer.clone(), outer),
        _ => (Kind::Worker, outer.clone(), outer),
    }
}

fn is_v1beta1(document: &Value) -> bool {
    document["apiVersion"].as_str().is_some_and(|name| name.ends_with("/v1beta1"))
}

/// The schema can say that a field is another version's, but not where this one has it.
fn name_moved_fields(document: &mut Document, root: &Origin, problems: &mut Problems) {
    let (_, _, origin) = layout(&document.value, root);
    for [old, new] in MOVED {
        let (wrong, right, version) =
            if is_v1beta1(&document.value) { (new, old, "v1beta1") } else { (old, new, "v1beta2") };
        if origin.field(wrong).path.find(&document.value).is_some() {
            let more = if right == "provisioner.ignition" { ", beside `provisioner.type: ignition`" } else { "" };
            problems.add(Severity::Note, &origin.field(wrong), format!("in {version} this is `{right}`{more}"));
        }
    }
}

fn read(admitted: &Value, written: &Value, root: &Origin, problems: &mut Problems) -> Option<Box<dyn Config>> {
    let (kind, outer, origin) = layout(admitted, root);
    let mut spec = origin.path.find(admitted).filter(|it| it.is_object()).cloned().unwrap_or_else(|| json!({}));
    spec["version"] = outer.field("version").path.find(admitted).cloned().unwrap_or_default();
    if is_v1beta1(admitted) {
        upgrade(&mut spec);
    }
    let spec = problems.accept(&origin, api::K0sControllerConfigSpec::deserialize(&spec))?;
    let written = outer.path.find(written).filter(|_| kind == Kind::ControlPlane);
    Some(Box::new(K0s {
        managed: written.map(|spec| fields::managed(spec, &outer)).unwrap_or_default(),
        kind,
        arguments: Arguments::read(items(&spec.args), &origin.field("args"), problems),
        spec,
        replicas: outer.field("replicas").path.find(admitted).and_then(|count| i32::deserialize(count).ok()),
        is_v1beta1: is_v1beta1(admitted),
        outer,
        origin,
    }))
}

fn upgrade(spec: &mut Value) {
    if spec.get("ignition").is_some() {
        spec["provisioner"] = json!({"type": "ignition"});
    }
    for [old, new] in MOVED {
        if let Some(value) = spec.as_object_mut().and_then(|fields| fields.remove(old)) {
            *new.split('.').fold(&mut *spec, |parent, name| &mut parent[name]) = value;
        }
    }
}

/// The schema's default, which a server fills in neither for an empty string nor for a missing spec.
pub(super) fn default_install_directory() -> String {
    let mut spec = api::K0sControllerConfigSpec::default();
    spec.apply_defaults();
    spec.k0s_install_dir.unwrap_or_default()
}
