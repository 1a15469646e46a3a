//! The fourth stage: validates each config as an API server and its webhooks would, and fills in its defaults.

mod azure_defaults;
mod ck8s_input;
mod fixes;
mod k0s_config;

use keelgen_aksnodeconfig::ProtoJson;
use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_boot::{Origin, Problems};
use keelgen_support::UnknownFields;
use keelgen_support::catalog::Catalog;
use keelgen_support::document::{Diagnostic, Document};
use keelgen_support::proto::Messages;
use serde_json::Value;

use super::link::Linked;
use super::load::AKS_NODE;
use crate::common::{Id, Written};
use crate::options::Options;

/// A valid config.
pub(super) struct Admitted {
    /// The object that an API server would store.
    pub stored: Value,
    pub written: Written,
}

/// Adds the kinds that the providers read, and the conversions between their versions.
pub fn add_built_in_apis(catalog: &mut Catalog<'_>) {
    // A validator without a kind is for another program's configuration, and would take any document.
    catalog.add(keelgen_ck8s::validators().into_iter().filter(|validator| validator.kind().is_some()).collect());
    catalog.add(ck8s_input::validators());
    catalog.add(keelgen_k0s::validators().into_iter().filter_map(k0s_config::with_config_check).collect());
    catalog.add(keelgen_azure::validators().into_iter().map(azure_defaults::with_defaults).collect());
    catalog.add(keelgen_kubeadm::validators());
    // An AKS node's configuration has no `kind`, so it is recognised by its fields.
    catalog
        .add(vec![Box::new(Messages::new(*Configuration::REGISTRY, &[Configuration::FULL_NAME]).require_majority())]);
    catalog.add_conversions(&keelgen_k0s::CONVERSIONS);
    catalog.add_conversions(&keelgen_kubeadm::CONVERSIONS);
}

/// The validators for rendering, which also refuses a Canonical Kubernetes input that has no `kind`.
pub(super) fn catalog() -> Catalog<'static> {
    let mut catalog = Catalog::default();
    catalog.add(vec![Box::new(ck8s_input::Unlabelled)]);
    add_built_in_apis(&mut catalog);
    catalog
}

/// Fixes the harmless mistakes in a document that rendering fixes too, and returns the warnings about them.
pub fn fix_harmless_mistakes(document: &mut Document) -> Vec<Diagnostic> {
    let (original, mut problems) = (document.clone(), Problems::default());
    fixes::fix(document, &Id::of(&original), &Origin::document(0), &mut problems);
    problems.diagnostics(&[original])
}

/// Returns the configs that are valid.
pub(super) fn admit<'a>(
    configs: Vec<Linked<'a, Document>>,
    catalog: &Catalog<'_>,
    options: &Options,
    problems: &mut Problems,
) -> Vec<Linked<'a, Admitted>> {
    let mut admitted = Vec::new();
    for (config, uses) in configs {
        let mut document = config.value.clone();
        fixes::fix(&mut document, &config.id, &config.origin, problems);
        // The rules for an AKS node apply only after its provider has completed it from its cluster and the flags.
        let is_incomplete = config.id.kind == AKS_NODE;
        let validate = |unknown_fields| {
            let admission = keelgen_support::Options::default().unknown_fields(unknown_fields);
            catalog.validate(document.clone(), &admission.schema_only(is_incomplete))
        };
        let mut outcome = validate(options.unknown_fields);
        let mut diagnostics = Vec::new();
        match outcome.verdict.as_ref().filter(|_| config.origin.is_patched()) {
            Some(verdict) => problems.add_report(&config.origin, verdict.report.clone(), ""),
            None => diagnostics = outcome.diagnostics(),
        }
        if is_incomplete {
            // Its unknown fields are reported then too, so that one run names them together with the missing ones.
            outcome = validate(UnknownFields::Warn);
        }
        let stored = outcome.verdict.and_then(|verdict| verdict.value);
        if !is_incomplete || stored.is_none() {
            problems.extend(diagnostics.drain(..));
        }
        let written = Written::new(config.value.clone(), diagnostics);
        admitted.extend(stored.map(|stored| (config.with(Admitted { stored, written }), uses)));
    }
    admitted
}
