//! The third stage: the patches of a ClusterClass. It comes before admission, because the patched object is the one
//! that must be valid. keelgen does not apply patches yet, so a template that one would change is refused.

use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects as capi;
use keelgen_support::document::Document;

use super::link::{Linked, Slot, Use};
use super::load::Class;
use crate::common::Id;
use crate::options::Options;

/// Returns the documents to admit, and records with each use of a template the patches that were skipped.
pub(super) fn patch<'a>(configs: Vec<Linked<'a, &Document>>) -> Vec<Linked<'a, Document>> {
    let mut patched = Vec::new();
    for (config, mut uses) in configs {
        for used in &mut uses {
            if let Some((class, slots)) = &used.class {
                used.skipped_patches = patches(class, &config.id, slots);
            }
        }
        patched.push((config.with(config.value.clone()), uses));
    }
    patched
}

/// Refuses a use whose patches were skipped. It is called only for selected uses, so the others can still be rendered.
pub(super) fn report_skipped(id: &Id, used: &Use<'_>, options: &Options, problems: &mut Problems) {
    let Some((_, origin)) = used.skipped_patches.first() else { return };
    let names = used.skipped_patches.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    if options.ignore_patches {
        problems.warn(origin, format!("{id} is rendered without the patches of its ClusterClass: {names}"));
    } else {
        let advice = "keelgen does not apply patches, and --ignore-patches renders it without them";
        problems.error(origin, format!("the ClusterClass patches {id} ({names}); {advice}"));
    }
}

/// The name and place of each patch that may change `config` in one of `slots`.
fn patches(class: &Class, config: &Id, slots: &[Slot<'_>]) -> Vec<(String, Origin)> {
    let selects = |definition: &capi::PatchDefinition| {
        let Some(selector) = definition.selector.as_ref().filter(|it| it.kind.as_ref() == Some(&config.kind)) else {
            return false;
        };
        selector.match_resources.as_ref().is_none_or(|targets| slots.iter().any(|slot| covers(targets, *slot)))
    };
    let applies = |patch: &capi::Patch| patch.external.is_some() || patch.definitions.iter().flatten().any(selects);
    let found = class.value.patches.iter().flatten().enumerate().filter(|(_, patch)| applies(patch));
    found
        .map(|(index, patch)| (patch.name.clone().unwrap_or_default(), class.origin.field("spec.patches").index(index)))
        .collect()
}

fn covers(targets: &capi::PatchTargets, slot: Slot<'_>) -> bool {
    let (choice, class) = match slot {
        Slot::ControlPlane => return targets.control_plane == Some(true),
        Slot::Deployment(class) => (&targets.machine_deployment_class, class),
        Slot::Pool(class) => (&targets.machine_pool_class, class),
    };
    choice.iter().flat_map(|choice| choice.names.iter().flatten()).any(|pattern| {
        pattern == class
            || pattern.strip_prefix('*').is_some_and(|end| class.ends_with(end))
            || pattern.strip_suffix('*').is_some_and(|start| class.starts_with(start))
    })
}
