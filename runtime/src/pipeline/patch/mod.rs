//! The third stage: applies the patches of a ClusterClass to its control plane and bootstrap templates.
//!
//! It comes before admission, because the patched object is the one that must be valid. No patch can read another
//! template, so the infrastructure templates need not be patched.

mod builtin;
mod class;
mod names;
mod selector;
mod template;
mod value;
mod variables;

use std::collections::HashMap;

use keelgen_boot::{Origin, Problems, Role};
use keelgen_capi::objects as capi;
use keelgen_support::catalog::Catalog;
use keelgen_support::document::Document;

pub(super) use builtin::machine_metadata;
pub(super) use names::Names;

use self::class::{Compiled, Patch};
use self::template::Template;
use self::variables::Values;
use super::link::{Linked, Placement, SkippedPatch, Use};
use super::load::{Cluster, Manifests, Part};
use crate::common::{Id, Object, placeholders};
use crate::options::Options;

/// Returns the documents to admit. A template gives one for each different result of its patches.
///
/// `stored` is the topology that the only Cluster had before, for the rules that compare a variable with its old value.
pub(super) fn patch<'a>(
    configs: Vec<Linked<'a, &Document>>,
    manifests: &'a Manifests<'_>,
    stored: Option<&capi::Topology>,
    (catalog, options): (&Catalog<'_>, &Options),
    problems: &mut Problems,
) -> Vec<Linked<'a, Document>> {
    let compile = |class: &'a Object<_>| Some((&class.id, Compiled::new(class, manifests.documents, problems)?));
    let classes: HashMap<_, _> = manifests.classes.iter().filter_map(compile).collect();
    let resolve = |cluster: &'a Object<Cluster>| {
        let class = classes.get(&manifests.class_of(&cluster.value)?.id)?;
        Some((&cluster.id, class.values_of(cluster, stored, problems)?))
    };
    let values: HashMap<_, _> = manifests.clusters.iter().filter_map(resolve).collect();

    let mut patched = Vec::new();
    for (config, uses) in configs {
        if uses.iter().all(|used| used.placement.is_none()) {
            patched.push((config.with(config.value.clone()), uses));
            continue;
        }
        let mut by_result = HashMap::new();
        for mut used in uses {
            let result = match used.placement {
                None => Some(config.with(config.value.clone())),
                Some(placement) => classes.get(&placement.class.id).and_then(|class| {
                    let values = used.cluster.and_then(|cluster| values.get(&cluster.id));
                    Job { config: &config, placement, catalog, options, problems }.run(class, values, &mut used)
                }),
            };
            let Some(result) = result else { continue };
            let position = *by_result.entry(result.value.value.to_string()).or_insert(patched.len());
            if position == patched.len() {
                patched.push((result, Vec::new()));
            }
            patched[position].1.push(used);
        }
    }
    patched
}

/// The patching of one template for one group of machines.
struct Job<'a> {
    config: &'a Object<&'a Document>,
    placement: Placement<'a>,
    catalog: &'a Catalog<'a>,
    options: &'a Options,
    problems: &'a mut Problems,
}

impl Job<'_> {
    /// Returns `None` after an error, and for a template that is not to be rendered.
    fn run(self, class: &Compiled<'_>, values: Option<&Values>, used: &mut Use<'_>) -> Option<Object<Document>> {
        let Self { config, placement: Placement { slot, member, .. }, problems, .. } = self;
        let patches: Vec<_> = class.patches.iter().filter(|patch| patch.may_change(slot)).collect();
        let Some(cluster) = used.cluster.filter(|_| !patches.is_empty()) else {
            let reason = "needs the variables of a Cluster, and none among the inputs uses the class";
            used.skipped_patches = patches.iter().map(|patch| skipped(patch, reason)).collect();
            return Some(config.with(config.value.clone()));
        };
        if member.is_none() && !wants_unused(&config.id, &cluster.value, self.options) {
            return None;
        }
        let member = member.cloned().unwrap_or_else(|| slot.stand_in());
        let names = Names::new(cluster, slot, &member, problems)?;
        let scope = values?.scope(&member, builtin::builtin(cluster, slot, &member, &names));
        let mut template = Template::new(config, slot, self.catalog, problems)?;
        for patch in patches {
            match &patch.obstacle {
                Some(_) if patch.is_disabled(&scope) => {}
                Some(reason) => used.skipped_patches.push(skipped(patch, reason)),
                None => patch.apply(slot, &scope, &mut template, problems)?,
            }
        }
        let result = template.finish(problems);
        if !self.options.variables_are_filled {
            placeholders::check(&result.value.value, &result.origin, problems);
        }
        Some(result)
    }
}

fn skipped(patch: &Patch<'_>, reason: &str) -> SkippedPatch {
    SkippedPatch { name: patch.name.to_owned(), reason: reason.to_owned(), origin: patch.origin.clone() }
}

/// Cluster API never patches a worker class that a topology does not use, so its patches may well fail. It is rendered
/// only on request.
fn wants_unused(template: &Id, cluster: &Cluster, options: &Options) -> bool {
    let has_workers = cluster.members.iter().any(|member| member.part != Part::ControlPlane);
    let is_named = options.select.as_deref().is_some_and(|selector| template.is_selected_by(selector));
    is_named || (!has_workers && (options.role == Some(Role::Worker) || options.inventory.is_some()))
}

/// Refuses a use whose patches were skipped. It is called only for selected uses, so the others can still be rendered.
pub(super) fn report_skipped(id: &Id, used: &Use<'_>, options: &Options, problems: &mut Problems) {
    let mut by_reason: Vec<(&str, &Origin, Vec<&str>)> = Vec::new();
    for SkippedPatch { name, reason, origin } in &used.skipped_patches {
        match by_reason.iter_mut().find(|(known, ..)| known == reason) {
            Some((.., names)) => names.push(name),
            None => by_reason.push((reason, origin, vec![name])),
        }
    }
    for (reason, origin, names) in by_reason {
        let names = names.join(", ");
        if options.ignore_patches {
            problems.warn(origin, format!("{id} is rendered without the patches of its ClusterClass: {names}"));
        } else {
            let advice = "--ignore-patches leaves it out";
            problems.error(origin, format!("the ClusterClass patches {id} ({names}), but that {reason}; {advice}"));
        }
    }
}
