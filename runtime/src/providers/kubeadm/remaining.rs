//! What boot data cannot do for the user.

use keelgen_boot::Role;
use keelgen_secrets::boot_order;

use super::host;
use super::job::Kubeadm;
use crate::common::{Node, items};

pub(super) fn tasks(config: &Kubeadm, node: &Node<'_>) -> Vec<String> {
    let spec = &config.spec;
    let mut tasks = Vec::new();
    if let Some(version) = &node.version {
        let system = if host::is_windows(spec) { "Windows machines" } else { "machines" };
        tasks.push(format!(
            "Boot the {system} from an image that holds kubeadm and the kubelet {version}, and a container runtime."
        ));
    }
    if node.role == Role::Init {
        if let Some(endpoint) = node.endpoint() {
            let port = config.bind_port();
            tasks.push(format!(
                "Point {endpoint}, through a load balancer or a virtual IP, at port {port} of the control plane nodes."
            ));
        }
        tasks.push(boot_order(node.options.token_ttl));
        tasks.push("Install a CNI plugin, without which no node is Ready; `keelgen kubeconfig` gives access.".into());
    }
    let registrations = [
        spec.init_configuration.as_ref().and_then(|init| init.node_registration.as_ref()),
        spec.join_configuration.as_ref().and_then(|join| join.node_registration.as_ref()),
    ];
    let manager = spec.cluster_configuration.as_ref().and_then(|cluster| cluster.controller_manager.as_ref());
    let kubelet = registrations.into_iter().flatten().flat_map(|registration| items(&registration.kubelet_extra_args));
    let mut arguments = kubelet.chain(manager.into_iter().flat_map(|manager| items(&manager.extra_args)));
    if arguments.any(|argument| argument.name == "cloud-provider" && argument.value == "external") {
        tasks.push(
            "Install a cloud controller manager: with `cloud-provider: external`, nodes take no pods until one runs."
                .to_owned(),
        );
    }
    tasks
}
