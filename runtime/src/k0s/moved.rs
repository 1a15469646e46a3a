//! The fields that v1beta1 and v1beta2 keep in different places.

use keelgen_support::catalog::{Judge, Judges};
use keelgen_support::{Hop, KindInfo, Options, Path, Reason, Verdict};
use serde_json::{Value, json};

use super::read::NESTED;
use crate::{Origin, fields};

/// The place of each in v1beta1, and in v1beta2.
const MOVED: [[&str; 2]; 4] = [
    ["preStartCommands", "preK0sCommands"],
    ["postStartCommands", "postK0sCommands"],
    ["customUserDataRef", "provisioner.customUserDataRef"],
    ["ignition", "provisioner.ignition"],
];

/// Rewrites a config of v1beta1 as v1beta2 has it.
pub(super) fn upgrade(spec: &mut Value) {
    if spec.get("ignition").is_some() {
        spec["provisioner"] = json!({"type": "ignition"});
    }
    for [old, new] in MOVED {
        if let Some(value) = spec.as_object_mut().and_then(|fields| fields.remove(old)) {
            *new.split('.').fold(&mut *spec, |parent, name| &mut parent[name]) = value;
        }
    }
}

/// A judge for each kind.
pub(super) fn judges() -> Judges<'static> {
    keelgen_k0s::judges().into_iter().map(|judge| Box::new(Guide(judge)) as Box<dyn Judge>).collect()
}

/// A generated judge can say that a field is the other version's. This one says where its own version has it.
struct Guide(Box<dyn Judge>);

impl Guide {
    /// Where the setting goes, if `path` is its place in the other version.
    fn advice(&self, path: &Path) -> Option<String> {
        let (_, config) = fields::places(self.0.kind()?.kind, &Origin::default(), NESTED);
        let [step] = path.0.strip_prefix(config.path.0.as_slice())? else { return None };
        let name = step.name()?;
        if let Some([_, new]) = MOVED.iter().find(|[old, _]| *old == name) {
            let more = if name == "ignition" { ", beside `provisioner.type: ignition`" } else { "" };
            return Some(format!("in v1beta2 this is `{new}`{more}"));
        }
        let older = MOVED.iter().filter(|[_, new]| new.split('.').next() == Some(name));
        let older: Vec<_> = older.map(|[old, _]| format!("`{old}`")).collect();
        (!older.is_empty()).then(|| format!("in v1beta1 this is {}", older.join(" or ")))
    }
}

impl Judge for Guide {
    fn kind(&self) -> Option<KindInfo<'_>> {
        self.0.kind()
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        let mut verdict = self.0.admit(document, options);
        let problems = verdict.report.errors.iter_mut().chain(&mut verdict.report.warnings);
        for problem in problems.filter(|problem| problem.reason == Reason::UnknownField) {
            if let Some(advice) = self.advice(&problem.path) {
                problem.message = format!("unknown field; {advice}");
            }
        }
        verdict
    }

    /// The catalog would replace the advice with the names of the versions that declare the field.
    fn declares(&self, path: &Path) -> bool {
        self.0.declares(path) && self.advice(path).is_none()
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.0.secret_fields(each);
    }
}
