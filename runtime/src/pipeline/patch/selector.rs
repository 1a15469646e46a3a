//! Decides which templates a patch definition applies to.

use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects as capi;

use crate::common::items;
use crate::pipeline::load::{Class, Part, Slot};

/// Whether `selector` picks the control plane template or the bootstrap template of `slot`.
pub(super) fn selects(selector: &capi::PatchSelector, slot: &Slot) -> bool {
    let Some(targets) = &selector.match_resources else { return false };
    has_type(selector, slot.template.as_ref())
        && match slot.part {
            Part::ControlPlane => targets.control_plane == Some(true),
            part => patterns(targets, part).iter().any(|pattern| matches(pattern, &slot.name)),
        }
}

/// Refuses each member of `selector` that picks no template. Such a patch would silently do nothing.
pub(super) fn check(selector: &capi::PatchSelector, class: &Class, origin: &Origin, problems: &mut Problems) {
    let (targets, origin) = (selector.match_resources.clone().unwrap_or_default(), origin.field("matchResources"));
    let templates = |is_picked: &dyn Fn(&Slot) -> bool| -> Vec<_> {
        let picked = class.slots.iter().filter(|slot| is_picked(slot));
        picked.flat_map(|slot| [slot.template.clone(), slot.infrastructure.clone()]).flatten().collect()
    };
    let mut members = Vec::new();
    if targets.infrastructure_cluster == Some(true) {
        members.push((origin.field("infrastructureCluster"), Vec::from_iter(class.infrastructure())));
    }
    if targets.control_plane == Some(true) {
        members.push((origin.field("controlPlane"), templates(&|slot| slot.part == Part::ControlPlane)));
    }
    for part in [Part::MachineDeployment, Part::MachinePool] {
        for (pattern, index) in patterns(&targets, part).iter().zip(0..) {
            let origin = origin.field(&format!("{}Class.names", part.key())).index(index);
            members.push((origin, templates(&|slot| slot.part == part && matches(pattern, &slot.name))));
        }
    }
    if members.is_empty() {
        problems.error(&origin, "must name the control plane, the infrastructure cluster or a worker class");
    }
    let describe = |kind: &Option<String>, version: &Option<String>| {
        format!("{} of {}", kind.as_deref().unwrap_or("no kind"), version.as_deref().unwrap_or("no apiVersion"))
    };
    for (origin, found) in members.iter().filter(|(_, found)| !found.iter().any(|it| has_type(selector, Some(it)))) {
        let wanted = describe(&selector.kind, &selector.api_version);
        let found: Vec<_> = found.iter().map(|it| describe(&it.kind, &it.api_version)).collect();
        let found = if found.is_empty() { "no template".to_owned() } else { found.join(" and ") };
        problems.error(origin, format!("the patch is for {wanted}, but here the class has {found}"));
    }
}

fn has_type(selector: &capi::PatchSelector, template: Option<&capi::Reference>) -> bool {
    template.is_some_and(|it| it.kind == selector.kind && it.api_version == selector.api_version)
}

fn patterns(targets: &capi::PatchTargets, part: Part) -> &[String] {
    let names = if part == Part::MachinePool { &targets.machine_pool_class } else { &targets.machine_deployment_class };
    names.as_ref().map_or(&[], |it| items(&it.names))
}

fn matches(pattern: &str, class: &str) -> bool {
    pattern == class
        || pattern.strip_prefix('*').is_some_and(|end| class.ends_with(end))
        || pattern.strip_suffix('*').is_some_and(|start| class.starts_with(start))
}
