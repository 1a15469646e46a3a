//! The ways in which generated code is compiled, and its optional parts.

use keelgen_support::document::Diagnostic;
use keelgen_support::suggest::did_you_mean;
use proc_macro2::TokenStream;
use quote::quote;

use crate::config::Crate;

/// Where the generated files go.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placement {
    /// A package of its own, with a Cargo feature for each module and each optional part.
    Package,
    /// A folder of modules in the user's crate.
    Module,
    /// Cargo's `OUT_DIR`, from where the user's crate includes them.
    Included,
}

/// An optional part of the code for Kubernetes kinds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Feature {
    Apply,
    Kube,
    Webhook,
}

impl Feature {
    pub const ALL: [Self; 3] = [Self::Apply, Self::Kube, Self::Webhook];

    pub fn name(self) -> &'static str {
        match self {
            Self::Apply => "apply",
            Self::Kube => "kube",
            Self::Webhook => "kube-webhook",
        }
    }
}

pub(crate) struct Layout {
    pub placement: Placement,
    /// The features that are turned on. In a package, that is only their default.
    pub enabled: Vec<Feature>,
    has_kinds: bool,
}

impl Layout {
    pub fn new(placement: Placement, config: &Crate, has_kinds: bool) -> Result<Self, Diagnostic> {
        let mut enabled = Vec::new();
        for name in &config.features {
            let Some(feature) = Feature::ALL.into_iter().find(|feature| feature.name() == name) else {
                let hint = did_you_mean(name, Feature::ALL.map(Feature::name));
                let error = config.error_at(name, format!("there is no feature `{name}`{hint}"));
                return Err(error.help("the features are `apply`, `kube` and `kube-webhook`"));
            };
            enabled.push(feature);
        }
        if enabled.contains(&Feature::Webhook) {
            enabled.push(Feature::Kube);
        }
        let enabled = Feature::ALL.into_iter().filter(|feature| has_kinds && enabled.contains(feature)).collect();
        Ok(Self { placement, enabled, has_kinds })
    }

    pub fn is_package(&self) -> bool {
        self.placement == Placement::Package
    }

    /// Whether the feature's code is generated.
    pub fn has(&self, feature: Feature) -> bool {
        self.enabled.contains(&feature) || (self.is_package() && self.has_kinds)
    }

    /// The attribute for an item of the feature. It is empty if the item is always compiled, and `None` if it never is.
    pub fn gate(&self, feature: Feature) -> Option<TokenStream> {
        let name = feature.name();
        self.has(feature).then(|| if self.is_package() { quote!(#[cfg(feature = #name)]) } else { quote!() })
    }
}

/// The file in the module of a standalone schema that has the schema's files, by their URIs.
pub(crate) const SCHEMA_FILE: &str = "schema.json";
