//! Lists what can be rendered, and selects from that what the options ask for.

mod aks;
mod choices;
mod listed;
mod names;
mod target;

use std::collections::HashMap;

use keelgen_boot::Problems;
use keelgen_secrets::Secrets;

pub(super) use choices::{Choice, Menu};
pub(super) use names::file_stem;
pub(super) use target::Target;

use super::convert::Configs;
use super::link::Use;
use super::load::Manifests;
use crate::options::Options;

/// Every use of every config, in the order of the configs.
pub(super) fn targets<'a>(
    configs: Configs<'a>,
    manifests: &'a Manifests<'_>,
    options: &Options,
    secrets: &Secrets,
    problems: &mut Problems,
) -> Vec<Target<'a>> {
    let picked = manifests.picked_cluster(options);
    let fallback = picked.or(manifests.clusters.first().filter(|_| manifests.clusters.len() == 1));
    let mut targets: Vec<Target<'a>> = Vec::new();
    for (object, mut uses) in configs.bootstrap {
        let labelled = object.cluster_label.as_ref().and_then(|name| manifests.cluster_named(name, &object.id));
        if uses.is_empty() {
            uses.push(Use::default());
        }
        let mut positions = HashMap::new();
        for used in uses {
            let mut target = Target::new(&object, Use { cluster: used.cluster.or(labelled).or(fallback), ..used });
            if let Some(first) = secrets.init_node(&target.cluster_id(options)) {
                target.keep_init_node(&first);
            }
            let position = *positions.entry(target.likeness()).or_insert(targets.len());
            match targets.get_mut(position) {
                Some(known) => known.merge(target.used),
                None => targets.push(target),
            }
        }
    }
    targets.retain(|target| picked.is_none_or(|picked| target.cluster_name() == Some(&picked.id.name)));
    targets.extend(aks::targets(configs.aks, manifests, options, problems));
    targets
}

/// The choices in the order to render them, or else what the options must still say.
pub(super) fn select<'a>(
    menu: &'a Menu<'a>,
    options: &'a Options,
    secrets: &Secrets,
    problems: &mut Problems,
) -> Result<Vec<Choice<'a>>, String> {
    if menu.all().next().is_none() {
        return Ok(Vec::new());
    }
    menu.check_flags(options)?;
    match &options.inventory {
        Some(inventory) => listed::choices(inventory, menu, options, secrets, problems),
        None => menu.choices(options),
    }
}
