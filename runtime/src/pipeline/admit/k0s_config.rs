//! Validates the k0s config that a manifest embeds, which is free-form in its CRD.

use keelgen_k0s::cluster_config::ClusterConfig;
use keelgen_support::catalog::Validator;
use keelgen_support::{Hop, KindInfo, Options, Path, Problem, Verdict};
use serde_json::Value;

use crate::common::{Id, untyped};

/// Adds the check to the validator of a kind. Returns nothing for a validator without a kind.
pub(super) fn with_config_check(generated: Box<dyn Validator>) -> Option<Box<dyn Validator>> {
    let path = Id::new(generated.kind()?.kind, "").config_path().field("k0s");
    Some(Box::new(WithConfigCheck { generated, path }))
}

struct WithConfigCheck {
    generated: Box<dyn Validator>,
    /// Where the kind has its k0s config.
    path: Path,
}

impl Validator for WithConfigCheck {
    fn kind(&self) -> Option<KindInfo<'_>> {
        self.generated.kind()
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        let config = self.path.find(&document).filter(|config| config.is_object() && !options.schema_only).cloned();
        let mut verdict = self.generated.admit(document, options);
        let Some(config) = config else { return verdict };
        // The rules file is left out, because it is for the config that the provider has completed from the Cluster.
        for error in untyped::validate::<ClusterConfig>(config, &Options::default().schema_only(true)).errors {
            verdict.report.errors.push(Problem::new(self.path.join(&error.path), error.reason, error.explanation()));
            verdict.value = None;
        }
        verdict
    }

    fn declares(&self, path: &Path) -> bool {
        self.generated.declares(path)
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.generated.secret_fields(each);
    }
}
