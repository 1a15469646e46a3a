//! Admits a plain input as a document: its fields, beside `apiVersion`, `kind` and an optional `metadata`.

use keelgen_boot::values::Role;
use keelgen_ck8s::inputs::Inputs;
use keelgen_support::catalog::{Validator, Validators, typed};
use keelgen_support::{KindInfo, Options, Path, Problem, Reason, Report, Verdict};
use serde_json::{Map, Value, json};

/// The inputs are no Kubernetes objects, and have no group upstream.
pub(super) const API_VERSION: &str = "ck8s.keelgen/v1";

pub(super) fn kind_of(role: Role) -> &'static str {
    match role {
        Role::Init => "InitControlPlaneInput",
        Role::ControlPlane => "JoinControlPlaneInput",
        Role::Worker => "JoinWorkerInput",
    }
}

/// A judge for each Cluster API kind and each plain input.
pub(super) fn validators() -> Validators<'static> {
    let mut validators = keelgen_ck8s::validators();
    // Those of `Inputs` and `Configurations` name no kind, and would take any document.
    validators.retain(|validator| validator.kind().is_some());
    validators.extend(Role::ALL.iter().map(|role| Box::new(InputValidator(kind_of(*role))) as Box<dyn Validator>));
    validators.push(Box::new(Unlabelled));
    validators
}

/// Splits a document into the keys that say what it is, and an [`Inputs`] that holds the rest under `kind`.
pub(super) fn split(kind: &str, mut document: Value) -> (Map<String, Value>, Value) {
    let mut take = |key: &str| document.as_object_mut()?.remove_entry(key);
    let envelope = ["apiVersion", "kind", "metadata"].into_iter().filter_map(&mut take).collect();
    (envelope, json!({kind: document}))
}

struct InputValidator(&'static str);

impl Validator for InputValidator {
    fn kind(&self) -> Option<KindInfo<'_>> {
        Some(KindInfo::new(API_VERSION, self.0, ""))
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        let (mut envelope, inputs) = split(self.0, document);
        // Nothing is stored, so nothing is an update.
        let options = Options::default().unknown_fields(options.unknown_fields).schema_only(options.schema_only);
        let mut verdict = typed::<Inputs>().admit(inputs, &options);
        for problem in verdict.report.errors.iter_mut().chain(&mut verdict.report.warnings) {
            problem.path = Path(problem.path.0.iter().skip(1).cloned().collect());
            problem.field = Problem::new(problem.path.clone(), problem.reason, "").field;
        }
        verdict.map(|inputs| {
            envelope.extend(inputs[self.0].as_object().cloned().unwrap_or_default());
            envelope.into()
        })
    }

    fn declares(&self, path: &Path) -> bool {
        typed::<Inputs>().declares(&Path::default().field(self.0).join(path))
    }
}

/// Refuses an input that does not say which it is, such as a struct that was simply serialised.
struct Unlabelled;

impl Validator for Unlabelled {
    fn kind(&self) -> Option<KindInfo<'_>> {
        None
    }

    fn takes_as(&self, document: &Value) -> Option<String> {
        (document.get("kind").is_none() && document.get("microclusterPort").is_some()).then(String::new)
    }

    fn admit(&self, _: Value, _: &Options<'_>) -> Verdict<Value> {
        let kinds = Role::ALL.iter().map(|role| kind_of(*role)).collect::<Vec<_>>().join(", ");
        let message = format!("a plain input needs `apiVersion: {API_VERSION}` and a `kind`, one of {kinds}");
        let (mut problem, mut report) = (Problem::new(Path::default(), Reason::Required, message), Report::default());
        problem.secret = true;
        report.errors.push(problem);
        Verdict::new(None, report)
    }

    fn declares(&self, _: &Path) -> bool {
        false
    }
}
