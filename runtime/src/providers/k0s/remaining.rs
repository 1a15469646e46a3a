//! What boot data cannot do for the user.

use keelgen_boot::Role;
use keelgen_secrets::boot_order;

use super::job::K0s;
use crate::common::{Node, filled};

pub(super) fn tasks(config: &K0s, node: &Node<'_>) -> Vec<String> {
    let (spec, mut tasks) = (&config.spec, Vec::new());
    if spec.pre_installed_k0s == Some(true) {
        tasks.push(format!("Boot the machines from an image that holds {}.", config.binary(node)));
    } else if filled(&spec.download_url).is_some_and(|url| url.starts_with("oci:")) {
        tasks.push("Have the image or the first commands install oras, which downloads k0s.".to_owned());
    }
    tasks.push("Boot one machine from each k0s file, as each holds its machine's name.".to_owned());
    if node.role != Role::Init {
        return tasks;
    }
    if let Some(endpoint) = node.endpoint() {
        let (api, join) = (config.api_port(), config.join_port());
        tasks.push(format!(
            "Point {endpoint} at port {api} of the controllers, and pass on ports {join} (the join API) and 8132 (Konnectivity)."
        ));
    }
    tasks.push(boot_order(node.options.token_ttl));
    if config.setting("/network/provider") == "custom" {
        tasks.push("Install a CNI plugin, as the k0s config says `provider: custom`.".to_owned());
    }
    let tunnel = spec.tunneling.as_ref().filter(|it| it.enabled == Some(true));
    if let Some(address) = tunnel.and_then(|it| filled(&it.server_address)) {
        let name = &node.cluster.id.name;
        tasks.push(format!("Run an frp server at {address}, with the token in the Secret {name}-frp-token."));
    }
    tasks
}
