//! Reports what a render has left out, and what is left to the user.

use keelgen_boot::{Origin, Problems, Role};
use keelgen_support::document::Severity;

use super::load::Manifests;
use super::provide::UNINITIALIZED;
use super::select::Choice;
use crate::common::{Id, Object, Subject};
use crate::options::Options;
use crate::rendered::Rendered;
use crate::wrap::Wrap;

pub(super) fn finish(
    choices: &[Choice<'_>],
    manifests: &Manifests<'_>,
    options: &Options,
    rendered: &mut Rendered,
    problems: &mut Problems,
) {
    if choices.is_empty() && (options.inventory.is_none() || !problems.has_errors()) {
        return report_no_config(manifests, problems);
    }
    if !problems.has_errors() && !choices.iter().any(|choice| choice.target.is_bootstrap()) {
        let has_node = choices.iter().any(|choice| choice.target.config.subject() == Subject::AksNode);
        warn_of_flags_unused_by_aks(options, has_node, !rendered.outputs.is_empty(), problems);
    }
    if !problems.has_errors() && rendered.outputs.is_empty() && rendered.attachments.is_empty() {
        let reasons = rendered.remaining.iter().map(|task| format!(" {task}")).collect::<String>();
        problems.error(&Origin::default(), format!("no node can be rendered yet.{reasons}"));
    }
    if options.all {
        report_missing_configs(manifests, options, problems);
    }
    if options.uninitialized_taint && rendered.outputs.iter().any(|output| output.role == Role::Worker) {
        rendered.add_task(format!("Remove the taint {UNINITIALIZED} from workers, or have Cluster API adopt them."));
    }
    if !manifests.add_ons.is_empty() {
        let list = manifests.add_ons.iter().map(Id::to_string).collect::<Vec<_>>().join(", ");
        rendered.add_task(format!("Install the add-ons that a management cluster would apply: {list}."));
    }
}

fn warn_of_flags_unused_by_aks(options: &Options, has_node: bool, has_data: bool, problems: &mut Problems) {
    let flags = [
        ("--node-name", options.node_name.is_some()),
        ("--token-ttl", options.token_ttl.is_some()),
        ("--join-endpoint", options.join_endpoint.is_some()),
        ("--join-timeout", options.join_timeout.is_some()),
        ("--uninitialized-taint", options.uninitialized_taint),
        ("--on-error", options.on_error.is_some()),
        ("--instance-data", options.instance_data.is_some()),
        ("--endpoint", options.endpoint.is_some() && !has_node),
        ("--join-token-file", options.join_token.is_some() && !has_node),
        ("--format", options.format.is_some() && !has_data),
        ("--wrap", options.wrap != Wrap::Plain && !has_data),
        ("--cloud", options.cloud.is_some() && !has_data),
    ];
    problems.warn_of_unused_flags("what is rendered for AKS", &flags);
}

/// Says why there is nothing at all to render.
fn report_no_config(manifests: &Manifests<'_>, problems: &mut Problems) {
    for object in &manifests.unsupported {
        let providers = "its providers are kubeadm, k0s, Canonical Kubernetes and AKS";
        problems.error(&object.origin.field("kind"), format!("{}; {providers}", unsupported(object)));
    }
    if manifests.unsupported.is_empty() {
        problems.error(&Origin::default(), "the input holds no bootstrap config or control plane to render");
        for (origin, reason) in missing_control_planes(manifests).into_iter().chain(missing_configs(manifests, None)) {
            problems.error(&origin, reason);
        }
    }
}

/// Reports what `--all` has to leave out.
fn report_missing_configs(manifests: &Manifests<'_>, options: &Options, problems: &mut Problems) {
    // A control plane may be hosted, or exist already.
    for (origin, reason) in missing_control_planes(manifests) {
        problems.warn(&origin, format!("no control plane is rendered, as {reason}"));
    }
    let (severity, advice) =
        match options.select.is_some() || options.role.is_some() || options.inventory.is_some() || options.arm_update {
            true => (Severity::Warning, ""),
            false => (Severity::Error, "; --select or --role renders the others"),
        };
    for (origin, reason) in missing_configs(manifests, manifests.picked_cluster(options).map(|it| &it.id.name)) {
        problems.add(severity, &origin, format!("these machines get no boot data, as {reason}{advice}"));
    }
}

fn missing_control_planes(manifests: &Manifests<'_>) -> Vec<(Origin, String)> {
    let reasons = manifests.clusters.iter().map(|it| (&it.origin, why_missing(&it.value.control_plane, manifests)));
    reasons.filter_map(|(origin, reason)| Some((origin.field("spec.controlPlaneRef"), reason?))).collect()
}

/// The references of the machines of `cluster`, or of all machines, to configs that cannot be rendered.
fn missing_configs(manifests: &Manifests<'_>, cluster: Option<&String>) -> Vec<(Origin, String)> {
    let owners =
        manifests.owners.iter().map(|it| &it.value).filter(|it| cluster.is_none() || it.cluster.as_ref() == cluster);
    let of_owners =
        owners.filter_map(|it| Some((it.spec.field("bootstrap.configRef"), why_missing(&it.config, manifests)?)));
    of_owners.chain(missing_templates(manifests, cluster)).collect()
}

/// The same for the groups of machines in a topology.
pub(super) fn missing_templates(manifests: &Manifests<'_>, name: Option<&String>) -> Vec<(Origin, String)> {
    let mut missing = Vec::new();
    for cluster in manifests.clusters.iter().filter(|it| name.is_none_or(|name| it.id.name == *name)) {
        let Some(class) = manifests.class_of(&cluster.value) else {
            let origin = cluster.origin.field("spec.topology");
            missing.extend(why_missing(&cluster.value.class, manifests).map(|reason| (origin, reason)));
            continue;
        };
        for slot in class.value.slots.iter().filter(|slot| cluster.value.members.iter().any(|it| slot.holds(it))) {
            missing.extend(why_missing(&slot.template_id(&class.id), manifests).map(|it| (slot.origin.clone(), it)));
        }
    }
    missing
}

/// Why the object that a reference names cannot be rendered, unless it can.
fn why_missing(reference: &Option<Id>, manifests: &Manifests<'_>) -> Option<String> {
    let id = reference.as_ref().filter(|id| !manifests.has_config(id))?;
    let given = manifests.unsupported.iter().find(|object| object.id.is(id));
    let elsewhere = manifests.classes.iter().find(|class| class.id.kind == id.kind && class.id.name == id.name);
    if let Some([wanted, found]) = elsewhere.and_then(|it| Some([id.namespace.as_ref()?, it.id.namespace.as_ref()?])) {
        return Some(format!("{id} is in the namespace {found}, and not in {wanted}"));
    }
    Some(given.map_or_else(|| format!("{id} is not among the inputs"), unsupported))
}

fn unsupported(object: &Object<&str>) -> String {
    format!("{} of {} is not a kind that keelgen renders", object.id, object.value)
}
