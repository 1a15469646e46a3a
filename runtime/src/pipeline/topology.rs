//! Runs the stages up to admission, to print the configs that a ClusterClass gives or to validate a Cluster.

use std::cell::OnceCell;

use keelgen_boot::{Origin, Problems, Version};
use keelgen_capi::objects as capi;
use keelgen_support::catalog::Catalog;
use keelgen_support::document::{Diagnostic, Document};
use keelgen_support::{Path, Report, UnknownFields};
use serde::Deserialize;
use serde_json::{Value, json};

use super::admit::{self, Admitted};
use super::finish;
use super::link::{self, Linked, Placement, Use};
use super::load::{self, Class, Index, Manifests, Part};
use super::patch::{self, Names};
use crate::common::{Id, Object, placeholders};
use crate::options::Options;
use crate::rendered::Error;

/// Returns the control plane and the bootstrap configs of each Cluster that is built from a class, and the warnings.
pub fn topology(documents: &[Document], options: &Options) -> Result<(Vec<Value>, Vec<Diagnostic>), Error> {
    let (catalog, problems) = (admit::catalog(), &mut Problems::default());
    let (manifests, configs) = load::load(documents, &catalog, options, problems);
    let mut objects = Vec::new();
    for (config, uses) in patch_and_admit(configs, &manifests, None, (&catalog, options), problems) {
        for used in uses.iter().filter(|used| used.placement.is_some_and(|it| it.member.is_some())) {
            patch::report_skipped(&config.id, used, options, problems);
            let position = used.cluster.map(|cluster| cluster.origin.document);
            objects.extend(instance(&config, used, problems).map(|it| ((position, !config.id.is_control_plane()), it)));
        }
    }
    for (origin, reason) in missing_templates(&manifests, problems) {
        problems.error(&origin, format!("no config can be made, as {reason}"));
    }
    if objects.is_empty() && !problems.has_errors() {
        problems.error(&Origin::default(), "the input holds no Cluster that is built from a ClusterClass");
    }
    objects.sort_by_key(|(order, _)| *order);
    match problems.has_errors() {
        true => Err(Error::Invalid(problems.diagnostics(documents))),
        false => Ok((objects.into_iter().map(|(_, object)| object).collect(), problems.diagnostics(documents))),
    }
}

/// There are none after an error, because an object that could not be loaded would seem to be missing.
fn missing_templates(manifests: &Manifests<'_>, problems: &Problems) -> Vec<(Origin, String)> {
    if problems.has_errors() { Vec::new() } else { finish::missing_templates(manifests, None) }
}

fn patch_and_admit<'a>(
    configs: Vec<Object<&Document>>,
    manifests: &'a Manifests<'_>,
    stored: Option<&capi::Topology>,
    (catalog, options): (&Catalog<'_>, &Options),
    problems: &mut Problems,
) -> Vec<Linked<'a, Admitted>> {
    // `render` checks the version only where it needs one, as a flag may give it.
    for cluster in manifests.clusters.iter().filter(|cluster| cluster.value.class.is_some()) {
        let version = cluster.value.version.as_ref().ok_or_else(|| "needs a version".to_owned());
        let version = version.and_then(|(text, _)| text.parse::<Version>().map_err(|error| error.to_string()));
        problems.accept(&cluster.origin.field("spec.topology.version"), version);
    }
    let mut configs = link::link(configs, manifests);
    configs.retain(|(_, uses)| uses.iter().any(|used| used.placement.is_some_and(|it| it.member.is_some())));
    let configs = patch::patch(configs, manifests, stored, (catalog, options), problems);
    admit::admit(configs, catalog, options, problems)
}

/// The object that Cluster API makes from a patched template. Only a deployment keeps a template.
fn instance(config: &Object<Admitted>, used: &Use<'_>, problems: &mut Problems) -> Option<Value> {
    let (cluster, Placement { slot, member, .. }) = (used.cluster?, used.placement?);
    let (names, template) = (Names::new(cluster, slot, member?, problems)?, &config.value.stored);
    let (mut kind, mut spec) = (config.id.kind.as_str(), template["spec"].clone());
    if slot.part != Part::MachineDeployment {
        kind = kind.trim_end_matches("Template");
        spec = spec["template"]["spec"].as_object().cloned().unwrap_or_default().into();
    }
    let mut metadata = patch::machine_metadata(cluster, slot, member?);
    if slot.part == Part::ControlPlane {
        spec["version"] = used.version.as_ref().map(|(text, _)| text.as_str()).into();
        spec["replicas"] = member?.replicas.into();
        if let Some(capi::Reference { api_version, kind: machine_kind, .. }) = &slot.infrastructure {
            let (api_version, name) = (api_version.as_deref().unwrap_or_default(), &names.infrastructure);
            let machines = &mut spec["machineTemplate"];
            if kind == "KubeadmControlPlane" && template["apiVersion"].as_str()?.ends_with("/v1beta2") {
                let group = api_version.split('/').next();
                machines["spec"]["infrastructureRef"] = json!({"apiGroup": group, "kind": machine_kind, "name": name});
            } else {
                let field = if kind == "CK8sControlPlane" { "infrastructureTemplate" } else { "infrastructureRef" };
                machines[field] = json!({"apiVersion": api_version, "kind": machine_kind, "name": name});
            }
        }
        spec.as_object_mut()?.retain(|_, value| !value.is_null());
    }
    metadata["name"] = if slot.part == Part::ControlPlane { names.object } else { names.bootstrap }.into();
    if let Some(namespace) = &cluster.id.namespace {
        metadata["namespace"] = namespace.as_str().into();
    }
    Some(json!({"apiVersion": template["apiVersion"], "kind": kind, "metadata": metadata, "spec": spec}))
}

/// Whether [`Topologies`] needs the objects of this type.
pub fn is_part_of_topology(api_version: &str, kind: &str) -> bool {
    match api_version.split('/').next().unwrap_or_default() {
        "cluster.x-k8s.io" => kind == "Cluster" || kind == "ClusterClass",
        group => load::PROVIDER_GROUPS.contains(&group) && kind.ends_with("Template"),
    }
}

/// Validates ClusterClasses, and the Clusters that are built from them.
pub struct Topologies<'a> {
    /// Each object and, for a class that a Cluster has needed, whether it is invalid.
    objects: Index<(&'a Document, OnceCell<bool>)>,
    catalog: Catalog<'static>,
    options: Options,
}

/// The problems of a Cluster or a ClusterClass.
pub struct Checked {
    /// Each problem at a field of that object.
    pub report: Report,
    /// The same problems at their own lines, which may be those of another object.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Topologies<'a> {
    /// `documents` are the classes and their templates.
    pub fn new(documents: &'a [Document], unknown_fields: UnknownFields, variables_are_filled: bool) -> Self {
        let options = Options { unknown_fields, variables_are_filled, ..Options::default() };
        Self {
            objects: documents.iter().map(|it| (Id::of(it), (it, OnceCell::new()))).collect(),
            catalog: admit::catalog(),
            options,
        }
    }

    /// Returns `None` for a Cluster whose class is not known, and for an object that still has `${NAME}` placeholders.
    /// `stored` is the object that it replaces.
    pub fn check(&self, document: &Document, stored: Option<&Value>) -> Option<Checked> {
        let mut documents = vec![document.clone()];
        let topology = |cluster: &Value| capi::Topology::deserialize(&cluster["spec"]["topology"]).ok();
        if document.kind() == "Cluster" {
            documents.extend(self.class_and_templates(document)?);
        }
        let has_placeholder = |it: &Document| placeholders::is_in(&it.value);
        if !self.options.variables_are_filled && documents.iter().any(has_placeholder) {
            return None;
        }
        let (catalog, options, problems) = (&self.catalog, &self.options, &mut Problems::default());
        let elsewhere = Path::default().field("spec").field(if documents.len() > 1 { "topology" } else { "variables" });
        let checked = |problems: &Problems| {
            Some(Checked {
                report: problems.report(&documents, &elsewhere),
                diagnostics: problems.diagnostics(&documents),
            })
        };
        if documents.get(1).is_some_and(|class| self.is_invalid(class)) {
            problems.error(&Origin::document(0).at(&elsewhere), "can't be checked until its ClusterClass is valid");
            return checked(problems);
        }
        let (manifests, configs) = load::load(&documents, catalog, options, problems);
        let stored = stored.and_then(topology);
        let admitted = patch_and_admit(configs, &manifests, stored.as_ref(), (catalog, options), problems);
        if documents.len() > 1 {
            // The class and the templates have results of their own, which show their warnings.
            problems.drop_warnings_outside(0);
        }
        for (_, reason) in missing_templates(&manifests, problems) {
            problems.warn(&Origin::document(0).at(&elsewhere), format!("some patches are not checked, as {reason}"));
        }
        for (config, uses) in admitted {
            for patch in uses.iter().flat_map(|used| &used.skipped_patches) {
                let (name, id, reason) = (&patch.name, &config.id, &patch.reason);
                problems.warn(&patch.origin, format!("{id} is checked without the patch {name:?}, which {reason}"));
            }
        }
        checked(problems)
    }

    fn is_invalid(&self, class: &Document) -> bool {
        let check = || self.check(class, None).is_some_and(|checked| !checked.report.is_valid());
        self.objects.get(&Id::of(class)).next().is_some_and(|(_, known)| *known.get_or_init(check))
    }

    fn class_and_templates(&self, cluster: &Document) -> Option<Vec<Document>> {
        let topology = &cluster.value["spec"]["topology"];
        let names = json!({"class": topology["class"], "classNamespace": topology["classNamespace"], "classRef": topology["classRef"]});
        let id = load::class_of(&capi::Topology::deserialize(&names).ok()?, &Id::of(cluster))?;
        let named = |id: Id| self.objects.get(&id).map(|(document, _)| *document);
        let classes: Vec<_> = named(id).collect();
        let class = *classes.first()?;
        let (id, value) = (Id::of(class), capi::ClusterClass::deserialize(&class.value).unwrap_or_default());
        let slots = Class::new(&Object { id: id.clone(), origin: Origin::default(), cluster_label: None, value }).slots;
        let templates = slots.iter().filter_map(|slot| slot.template_id(&id)).flat_map(named);
        Some(classes.into_iter().chain(templates).cloned().collect())
    }
}
