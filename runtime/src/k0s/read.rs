//! Brings a config of any kind and version into one shape: the spec of a v1beta2 K0sControllerConfig.

use keelgen_boot::{Origin, Problems};
use keelgen_k0s::bootstrap::v1beta2 as api;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Arguments, K0s, Kind, admission, moved};
use crate::fields::{self, items};
use crate::provider::{Config, Provider};

pub(crate) const PROVIDER: Provider = Provider { validators: admission::validators, prepare: |_, _, _| {}, read };

/// The field in which a control plane has its config.
pub(super) const NESTED: &str = "k0sConfigSpec";

fn read(admitted: &Value, written: &Value, root: &Origin, problems: &mut Problems) -> Option<Box<dyn Config>> {
    let (name, is_v1beta1) = (admitted["kind"].as_str()?, admitted["apiVersion"].as_str()?.ends_with("/v1beta1"));
    let kind = match name.trim_end_matches("Template") {
        "K0sControlPlane" => Kind::ControlPlane,
        "K0sControllerConfig" => Kind::Controller,
        _ => Kind::Worker,
    };
    let (outer, origin) = fields::places(name, root, NESTED);
    let mut spec = origin.path.find(admitted).filter(|it| it.is_object()).cloned().unwrap_or_else(|| json!({}));
    spec["version"] = outer.field("version").path.find(admitted).cloned().unwrap_or_default();
    // The schema's default does not suit every system, so only a written folder counts.
    spec["k0sInstallDir"] = origin.field("k0sInstallDir").path.find(written).cloned().unwrap_or_default();
    if is_v1beta1 {
        moved::upgrade(&mut spec);
    }
    let spec = problems.accept(&origin, api::K0sControllerConfigSpec::deserialize(&spec))?;
    let written = outer.path.find(written).filter(|_| kind == Kind::ControlPlane);
    Some(Box::new(K0s {
        managed: written.map(|spec| fields::managed(spec, &outer)).unwrap_or_default(),
        kind,
        arguments: Arguments::read(items(&spec.args), &origin.field("args"), problems),
        spec,
        replicas: outer.field("replicas").path.find(admitted).and_then(|count| i32::deserialize(count).ok()),
        is_v1beta1,
        outer,
        origin,
    }))
}
