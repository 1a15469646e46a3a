//! Adds to the generated validation of each kind what its CRD cannot say.

use keelgen_boot::Origin;
use keelgen_k0s::cluster_config::ClusterConfig;
use keelgen_support::catalog::{Validator, Validators};
use keelgen_support::{Hop, KindInfo, Options, Path, Problem, Reason, Verdict};
use serde_json::Value;

use super::moved;
use super::read::NESTED;
use crate::{fields, untyped};

pub(super) fn validators() -> Validators<'static> {
    let guide = |generated: Box<dyn Validator>| {
        // The ClusterConfig has no kind of its own here, and would take any document.
        let (_, config) = fields::places(generated.kind()?.kind, &Origin::default(), NESTED);
        Some(Box::new(Guide { generated, config: config.path }) as Box<dyn Validator>)
    };
    keelgen_k0s::validators().into_iter().filter_map(guide).collect()
}

/// Says where a field of the other API version belongs, and validates the k0s config.
struct Guide {
    generated: Box<dyn Validator>,
    /// Where the kind keeps its config.
    config: Path,
}

impl Guide {
    /// The rules file is left out, as it is for the config that the Cluster has completed.
    fn errors_in_k0s_config(&self, document: &Value) -> Vec<Problem> {
        let path = self.config.field("k0s");
        let Some(config) = path.find(document).filter(|config| config.is_object()) else { return Vec::new() };
        let report = untyped::validate::<ClusterConfig>(config.clone(), &Options::default().schema_only(true));
        report.errors.iter().map(|it| Problem::new(path.join(&it.path), it.reason, it.explanation())).collect()
    }
}

impl Validator for Guide {
    fn kind(&self) -> Option<KindInfo<'_>> {
        self.generated.kind()
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        let errors = if options.schema_only { Vec::new() } else { self.errors_in_k0s_config(&document) };
        let mut verdict = self.generated.admit(document, options);
        let problems = verdict.report.errors.iter_mut().chain(&mut verdict.report.warnings);
        for problem in problems.filter(|problem| problem.reason == Reason::UnknownField) {
            if let Some(advice) = moved::advice(&self.config, &problem.path) {
                problem.message = format!("unknown field; {advice}");
            }
        }
        if !errors.is_empty() {
            verdict.value = None;
            verdict.report.errors.extend(errors);
        }
        verdict
    }

    /// The catalog would replace the advice with the names of the versions that declare the field.
    fn declares(&self, path: &Path) -> bool {
        self.generated.declares(path) && moved::advice(&self.config, path).is_none()
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.generated.secret_fields(each);
    }
}
