//! What boot data cannot do for the user.

use keelgen_boot::Role;
use keelgen_ck8s::bootstrap::v1beta2 as api;

use crate::common::Node;

pub(super) fn of_any_node(air_gapped: Option<bool>, node: &Node<'_>) -> Vec<String> {
    let image = match air_gapped {
        Some(true) => {
            "Boot air-gapped machines from an image that holds the k8s snap, or install it in `preRunCommands`."
        }
        _ => "Boot the machines from an image that holds snapd, such as Ubuntu's.",
    };
    let first = (node.role == Role::Init).then_some("Boot exactly one machine from the init data.");
    [image].into_iter().chain(first).map(str::to_owned).collect()
}

pub(super) fn of_first_node(spec: &api::Ck8sConfigSpec, node: &Node<'_>) -> Vec<String> {
    let mut tasks = Vec::new();
    if node.role != Role::Init {
        return tasks;
    }
    if let Some(endpoint) = &node.cluster.endpoint {
        let port = node.cluster.network.api_server_port.filter(|port| *port != 0).unwrap_or(6443);
        tasks.push(format!(
            "Point {endpoint}, through a load balancer or a virtual IP, at port {port} of the control plane nodes."
        ));
    }
    if spec.init_config.as_ref().is_some_and(|init| init.enable_default_network == Some(false)) {
        tasks.push("Install a CNI plugin, without which no node is Ready.".to_owned());
    }
    if spec.control_plane.as_ref().is_some_and(|it| it.cloud_provider.as_deref() == Some("external")) {
        tasks.push("Install a cloud controller manager: nodes take no pods until one runs.".to_owned());
    }
    tasks
}
