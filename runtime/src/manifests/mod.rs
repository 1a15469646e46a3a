//! Reads the input documents through the generated types.

mod azure;
mod class;
mod links;
mod lookup;
mod machines;
mod missing;
mod objects;
pub(crate) mod placeholders;
mod providers;
mod secrets;
mod typos;

use std::collections::HashMap;
use std::fmt;

use keelgen_capi::objects as capi;
use keelgen_support::catalog::Catalog;
use keelgen_support::document::{Diagnostic, Document};
use keelgen_support::{Admit, UnknownFields};
use serde_json::Value;

pub(crate) use links::Target;
pub(crate) use lookup::{config_map_value, of_kind};
pub(crate) use machines::Machines;
use missing::Unsupported;
use objects::{Cluster, Owner};
pub use providers::validators;

use crate::Options;
use crate::provider::Config;
use crate::registration::Registration;
use keelgen_boot::values::same_namespace;
use keelgen_boot::{Origin, Problems};
use keelgen_secrets::{CLUSTER_LABEL, Secret};

const PROVIDER_GROUPS: [&str; 2] = ["bootstrap.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"];
const ADD_ONS: [&str; 2] = ["ClusterResourceSet", "HelmChartProxy"];

/// Which object a document is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id {
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

impl Id {
    fn of(document: &Document) -> Self {
        let namespace = document.value["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty());
        Self { kind: document.kind().into(), name: document.name().into(), namespace: namespace.map(Into::into) }
    }

    /// The object that a reference in this one points to.
    fn follow(&self, reference: &capi::Reference) -> Option<Self> {
        let namespace = reference.namespace.clone().filter(|namespace| !namespace.is_empty());
        let (kind, name) = (reference.kind.clone()?, reference.name.clone()?);
        Some(Self { kind, name, namespace: namespace.or_else(|| self.namespace.clone()) })
    }

    fn is(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name && self.is_beside(other)
    }

    fn is_beside(&self, other: &Self) -> bool {
        same_namespace(self.namespace.as_deref(), other.namespace.as_deref())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

/// A value that was read from one document.
pub(crate) struct Object<T> {
    pub id: Id,
    pub origin: Origin,
    /// The cluster that its label names.
    cluster_label: Option<String>,
    pub value: T,
}

/// The objects that rendering reads.
#[derive(Default)]
pub(crate) struct Manifests {
    pub configs: Vec<Object<Box<dyn Config>>>,
    pub secrets: Vec<(Secret, Origin)>,
    /// Objects that ask a management cluster to install something.
    pub add_ons: Vec<Id>,
    clusters: Vec<Object<Cluster>>,
    classes: Vec<Object<capi::ClusterClassSpec>>,
    owners: Vec<Object<Owner>>,
    managed: azure::Managed,
    /// What each control plane's machine template registers its Nodes with.
    registrations: HashMap<Id, Registration>,
    unsupported: Vec<Unsupported>,
}

impl Manifests {
    /// Validates and reads. What the schemas find goes to `diagnostics`, and the rest to `problems`.
    pub fn read(
        documents: &[Document],
        options: &Options,
        diagnostics: &mut Vec<Diagnostic>,
        problems: &mut Problems,
    ) -> Self {
        let mut catalog = Catalog::default();
        catalog.add(validators());
        let admission = keelgen_support::Options::default().unknown_fields(options.unknown_fields);
        let mut manifests = Self { secrets: secrets::read(documents, problems), ..Self::default() };
        let mut seen: HashMap<Id, &Value> = HashMap::new();
        for (index, document) in documents.iter().enumerate() {
            let (id, origin) = (Id::of(document), Origin::document(index));
            let (mut validated, provider) = (document.clone(), providers::owner(document));
            if let Some(provider) = provider {
                (provider.prepare)(&mut validated, &origin, problems);
            }
            let outcome = catalog.validate(validated, &admission);
            diagnostics.extend(outcome.diagnostics());
            let is_read = outcome.verdict.is_some() || is_read(document);
            secrets::refuse_encrypted(document, is_read, &origin, problems);
            if !is_read {
                typos::check_kind(document, &origin, problems);
                if PROVIDER_GROUPS.contains(&group(document)) || id.kind.ends_with("ControlPlane") {
                    manifests.unsupported.push(Unsupported { id, api_version: document.api_version().into(), origin });
                }
                continue;
            }
            match seen.get(&id) {
                Some(value) if **value == document.value => continue,
                Some(_) => problems.error(&origin.field("metadata.name"), format!("{id} is given twice, differently")),
                None => _ = seen.insert(id.clone(), &document.value),
            }
            if !options.variables_are_filled && !ADD_ONS.contains(&document.kind()) {
                placeholders::check(&document.value, &origin, problems);
            }
            let cluster_label = document.value["metadata"]["labels"][CLUSTER_LABEL].as_str().map(Into::into);
            let object = Object { id, origin, cluster_label, value: document };
            match outcome.verdict.map(|verdict| verdict.value) {
                Some(Some(admitted)) if azure::Managed::takes(&object.id) => {
                    manifests.managed.add(object, &admitted, problems)
                }
                Some(Some(admitted)) => {
                    let config =
                        provider.and_then(|it| (it.read)(&admitted, &document.value, &object.origin, problems));
                    manifests.registrations.insert(object.id.clone(), objects::of_machine_template(&admitted));
                    manifests.configs.extend(config.map(|config| object.with(config)));
                }
                Some(None) => {}
                None => manifests.add(object, documents, options.unknown_fields, problems),
            }
        }
        manifests
    }

    fn add(
        &mut self,
        object: Object<&Document>,
        documents: &[Document],
        unknown: UnknownFields,
        problems: &mut Problems,
    ) {
        if let Some(shape) = typos::shape(&object.id.kind) {
            typos::check_fields(shape, &object.value.value, &object.origin, unknown, problems);
        }
        match object.id.kind.as_str() {
            "Cluster" => self.clusters.extend(Cluster::read(&object, documents, problems).map(|it| object.with(it))),
            "ClusterClass" => {
                let class: Option<capi::ClusterClass> = object.decode(problems);
                self.classes.extend(class.map(|class| object.with(class.spec.unwrap_or_default())));
            }
            kind if ADD_ONS.contains(&kind) => self.add_ons.push(object.id),
            _ => self.owners.extend(Owner::read(&object, problems).map(|owner| object.with(owner))),
        }
    }
}

fn group(document: &Document) -> &str {
    document.api_version().rsplit_once('/').map_or("", |(group, _)| group)
}

/// Whether a document that is no config and no Secret still bears on rendering.
fn is_read(document: &Document) -> bool {
    match group(document) {
        typos::GROUP => typos::KINDS.contains(&document.kind()),
        "exp.cluster.x-k8s.io" => document.kind() == "MachinePool",
        "addons.cluster.x-k8s.io" => ADD_ONS.contains(&document.kind()),
        _ => false,
    }
}

impl Object<&Document> {
    fn with<T>(self, value: T) -> Object<T> {
        Object { id: self.id, origin: self.origin, cluster_label: self.cluster_label, value }
    }

    fn decode<T: Admit>(&self, problems: &mut Problems) -> Option<T> {
        let verdict = T::admit_with(self.value.value.clone(), &keelgen_support::Options::default());
        for error in &verdict.report.errors {
            problems.error(&Origin { path: error.path.clone(), ..self.origin.clone() }, error.explanation());
        }
        verdict.value
    }
}
