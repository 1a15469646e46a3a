//! Admits a plain input as a document: its fields, beside `apiVersion`, `kind` and an optional `metadata`.

use keelgen_boot::Role;
use keelgen_ck8s::inputs::Inputs;
use keelgen_support::catalog::{Validator, Validators, typed};
use keelgen_support::{KindInfo, Options, Path, Problem, Reason, Verdict};
use serde_json::{Map, Value, json};

use crate::providers::ck8s::{INPUT_API_VERSION, input_kind};

pub(super) fn validators() -> Validators<'static> {
    Role::ALL.iter().map(|role| Box::new(InputValidator(input_kind(*role))) as Box<dyn Validator>).collect()
}

struct InputValidator(&'static str);

impl Validator for InputValidator {
    fn kind(&self) -> Option<KindInfo<'_>> {
        Some(KindInfo::new(INPUT_API_VERSION, self.0, ""))
    }

    fn admit(&self, mut document: Value, options: &Options<'_>) -> Verdict<Value> {
        let take = |key: &str| document.as_object_mut()?.remove_entry(key);
        let mut envelope: Map<_, _> = ["apiVersion", "kind", "metadata"].into_iter().filter_map(take).collect();
        // Nothing is stored, so nothing is an update.
        let options = Options::default().unknown_fields(options.unknown_fields).schema_only(options.schema_only);
        let mut verdict = typed::<Inputs>().admit(json!({self.0: document}), &options);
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
pub(super) struct Unlabelled;

impl Validator for Unlabelled {
    fn kind(&self) -> Option<KindInfo<'_>> {
        None
    }

    fn matched_type(&self, document: &Value) -> Option<String> {
        (document.get("kind").is_none() && document.get("microclusterPort").is_some()).then(String::new)
    }

    fn admit(&self, _: Value, _: &Options<'_>) -> Verdict<Value> {
        let kinds = Role::ALL.iter().map(|role| input_kind(*role)).collect::<Vec<_>>().join(", ");
        let message = format!("a plain input needs `apiVersion: {INPUT_API_VERSION}` and a `kind`, one of {kinds}");
        let mut problem = Problem::new(Path::default(), Reason::Required, message);
        problem.secret = true;
        Verdict::new(None, problem.into())
    }

    fn declares(&self, _: &Path) -> bool {
        false
    }
}
