//! The first stage: sorts the documents by kind, and decodes Cluster API's own objects.

mod index;
mod objects;
mod secrets;
mod topology;
mod typos;

use std::collections::HashMap;
use std::path::Path;

use keelgen_aksnodeconfig::ProtoJson;
use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_boot::{Origin, Problems};
use keelgen_secrets::{CLUSTER_LABEL, Secret};
use keelgen_support::catalog::Catalog;
use keelgen_support::document::Document;
use keelgen_support::{Admit, UnknownFields, names};
use serde_json::Value;

pub(super) use index::Index;
pub(super) use objects::{Cluster, Owner, Size};
pub(super) use topology::{Class, Member, Part, Slot, class_of, members};

use crate::common::{Id, Object, group, placeholders};
use crate::options::Options;

pub(super) const PROVIDER_GROUPS: [&str; 2] = ["bootstrap.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"];
const ADD_ONS: [&str; 2] = ["ClusterResourceSet", "HelmChartProxy"];

/// The kind that is given to an AKS node's configuration, which has none of its own.
pub(super) const AKS_NODE: &str = "Configuration";

/// The objects around the configs.
#[derive(Default)]
pub(super) struct Manifests<'a> {
    pub documents: &'a [Document],
    pub secrets: Vec<(Secret, Origin)>,
    /// Objects that ask a management cluster to install something.
    pub add_ons: Vec<Id>,
    pub clusters: Vec<Object<Cluster>>,
    pub classes: Vec<Object<Class>>,
    pub owners: Vec<Object<Owner>>,
    /// The configs and control planes that no provider reads, each with its `apiVersion`.
    pub unsupported: Vec<Object<&'a str>>,
    configs: Index<()>,
    /// Where each object is in `documents`.
    positions: Index<usize>,
    /// Where each Cluster is in `clusters`.
    cluster_positions: Index<usize>,
}

/// Returns the objects around the configs, and the configs themselves: the documents that `catalog` validates.
pub(super) fn load<'a>(
    documents: &'a [Document],
    catalog: &Catalog<'_>,
    options: &Options,
    problems: &mut Problems,
) -> (Manifests<'a>, Vec<Object<&'a Document>>) {
    let (secrets, positions) = (secrets::read(documents, problems), documents.iter().map(Id::of).zip(0..).collect());
    let mut manifests = Manifests { documents, secrets, positions, ..Manifests::default() };
    let (mut configs, mut seen) = (Vec::new(), HashMap::<Id, &Value>::new());
    for (index, document) in documents.iter().enumerate() {
        let cluster_label = document.value["metadata"]["labels"][CLUSTER_LABEL].as_str().map(Into::into);
        let mut object =
            Object { id: Id::of(document), origin: Origin::document(index), cluster_label, value: document };
        let taken_as = catalog.matched_type(document);
        let is_config = taken_as.is_some();
        let is_read = is_config || is_cluster_api_object(document);
        secrets::refuse_encrypted(document, is_read, &object.origin, problems);
        if !is_read {
            typos::check_kind(document, &object.origin, problems);
            if PROVIDER_GROUPS.contains(&group(document)) || object.id.is_control_plane() {
                manifests.unsupported.push(object.with(document.api_version()));
            }
            continue;
        }
        if taken_as.is_some_and(|name| name == Configuration::FULL_NAME) {
            let file = Path::new(document.origin.file());
            let stem = file.extension().and(file.file_stem()).and_then(|stem| stem.to_str());
            // Any line of it may hold a secret beside the field that a message is about.
            (object.id, object.origin) = (Id::new(AKS_NODE, stem.unwrap_or("node")), object.origin.hidden());
        } else if let Some(earlier) = seen.get(&object.id) {
            if **earlier == document.value {
                continue;
            }
            problems.error(&object.origin.field("metadata.name"), format!("{} is given twice, differently", object.id));
        } else {
            seen.insert(object.id.clone(), &document.value);
        }
        if !options.variables_are_filled && !ADD_ONS.contains(&document.kind()) {
            placeholders::check(&document.value, &object.origin, problems);
        }
        if is_config {
            manifests.configs.insert(object.id.clone(), ());
            configs.push(object);
        } else {
            manifests.add(object, options.unknown_fields, problems);
        }
    }
    (manifests, configs)
}

impl Manifests<'_> {
    fn add(&mut self, object: Object<&Document>, unknown: UnknownFields, problems: &mut Problems) {
        match object.id.kind.as_str() {
            kind if ADD_ONS.contains(&kind) => self.add_ons.push(object.id),
            "Cluster" => {
                let Some(cluster) = decode(object, unknown, problems) else { return };
                // The names of its Secrets start with it.
                if let Some(fault) =
                    names::dns1123_subdomain(&cluster.id.name).first().filter(|_| !cluster.id.name.contains("${"))
                {
                    problems.error(&cluster.origin.field("metadata.name"), fault);
                }
                self.cluster_positions.insert(cluster.id.clone(), self.clusters.len());
                self.clusters.push(cluster.with(Cluster::new(&cluster, self.documents, &self.positions)));
            }
            "ClusterClass" => {
                self.classes.extend(decode(object, unknown, problems).map(|it| it.with(Class::new(&it))));
            }
            "Machine" => {
                self.owners.extend(decode(object, unknown, problems).map(|it| it.with(Owner::of_machine(&it))))
            }
            // Sets and pools have the same fields as deployments, as far as rendering reads them.
            _ => self.owners.extend(decode(object, unknown, problems).map(|it| it.with(Owner::of_group(&it)))),
        }
    }

    pub fn has_config(&self, id: &Id) -> bool {
        self.configs.get(id).next().is_some()
    }

    /// The Cluster of that name which may be in the same namespace as `beside`.
    pub fn cluster_named(&self, name: &str, beside: &Id) -> Option<&Object<Cluster>> {
        let id = Id { namespace: beside.namespace.clone(), ..Id::new("Cluster", name) };
        self.cluster_positions.get(&id).next().map(|position| &self.clusters[*position])
    }

    /// The ClusterClass that `cluster` is built from, if it is among the inputs.
    pub fn class_of(&self, cluster: &Cluster) -> Option<&Object<Class>> {
        self.classes.iter().find(|class| cluster.class.as_ref().is_some_and(|id| id.is(&class.id)))
    }

    /// The Cluster that `--cluster-name` names.
    pub fn picked_cluster(&self, options: &Options) -> Option<&Object<Cluster>> {
        self.clusters.iter().find(|cluster| options.cluster_name.as_ref() == Some(&cluster.id.name))
    }
}

fn is_cluster_api_object(document: &Document) -> bool {
    match group(document) {
        typos::GROUP => typos::KINDS.contains(&document.kind()),
        "exp.cluster.x-k8s.io" => document.kind() == "MachinePool",
        "addons.cluster.x-k8s.io" => ADD_ONS.contains(&document.kind()),
        _ => false,
    }
}

fn decode<T: Admit>(object: Object<&Document>, unknown: UnknownFields, problems: &mut Problems) -> Option<Object<T>> {
    typos::check_fields(T::SHAPE, &object.value.value, &object.origin, unknown, problems);
    let verdict = T::admit_with(object.value.value.clone(), &keelgen_support::Options::default());
    let value = verdict.value.filter(|_| verdict.report.is_valid());
    problems.add_report(&object.origin, verdict.report, "");
    Some(Object { origin: object.origin.of_type::<T>(), ..object.with(value?) })
}
