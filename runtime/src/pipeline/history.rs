//! Compares a node with what the secrets file records about its cluster.

use keelgen_boot::{Origin, Problems, Role};
use keelgen_secrets::{InitNode, Secrets};

use crate::common::Node;

/// Records `init` as the node that creates the cluster. A second one would create a second cluster with the same keys.
pub(super) fn claim_init(
    init: InitNode,
    is_one_machine: bool,
    origin: &Origin,
    node: &Node<'_>,
    secrets: &mut Secrets,
    problems: &mut Problems,
) {
    let cluster = &node.cluster.id;
    let Some(first) = secrets.init_node(cluster) else { return secrets.remember_init_node(cluster, init) };
    let is_same_object = first.object == init.object || first.object == init.config || first.config == init.object;
    if is_same_object && (first.name.is_none() || init.name.is_none() || first.name == init.name) {
        let object = if init.object == init.config { first.object } else { init.object };
        return secrets.remember_init_node(cluster, InitNode { object, name: init.name.or(first.name), ..init });
    }
    let earlier = first.name.map_or_else(|| first.object.clone(), |name| format!("{name} ({})", first.object));
    let fact = format!("init data of the cluster {:?} was already rendered for {earlier}", cluster.name);
    if is_one_machine && (node.options.role != Some(Role::Init) || node.options.all) {
        let advice = match node.options.inventory {
            Some(_) => {
                "if that node has booted, give this one the role control-plane; if not, render it with --role init and without --all"
            }
            None => {
                "if that node has booted, render this one with --role control-plane; if not, with --role init and without --all"
            }
        };
        problems.error(origin, format!("{fact}, and a second init node would make a second cluster; {advice}"));
    } else {
        problems.warn(origin, format!("{fact}; if that node has booted, this one must join with --role control-plane"));
        secrets.remember_init_node(cluster, init);
    }
}

/// Another endpoint than the recorded one may mean that the keys are those of another cluster of the same name.
pub(super) fn check_endpoint(node: &Node<'_>, secrets: &Secrets, problems: &mut Problems) {
    let cluster = &node.cluster.id;
    let Some((own, recorded)) = node.endpoint().zip(secrets.endpoint(cluster)) else { return };
    if *own == recorded {
        return;
    }
    let fact = format!("the keys of the cluster {:?} were last used for {recorded}, not for {own}", cluster.name);
    let name = format!("{}-endpoint", cluster.name);
    match node.inputs.of_kind("Secret", None).into_iter().rfind(|(_, id)| id.name == name) {
        Some((index, _)) if secrets.is_endpoint_given(cluster) => {
            let advice = "if it is the same cluster, give this file with --secrets, and if not, leave it out";
            problems.error(&Origin::document(index), format!("{fact}; {advice}"));
        }
        _ => problems.warn(&Origin::default(), format!("{fact}; another cluster needs a --secrets FILE of its own")),
    }
}
