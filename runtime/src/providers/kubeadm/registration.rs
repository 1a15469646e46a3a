//! Adds the name of a node, and the taints and labels of its Machines, to its `nodeRegistration`.

use keelgen_boot::Role;
use keelgen_kubeadm::bootstrap::v1beta2 as api;

use super::job::Job;
use crate::common::{Taint, filled};

impl Job<'_> {
    pub(super) fn register(&self, own: &mut Option<api::NodeRegistration>) {
        let registration = &self.node.registration;
        if let Some(name) = self.node.name {
            own.get_or_insert_default().name = Some(name.to_owned());
        } else if let Some(own) = own {
            own.name = filled(&own.name);
        }
        for taint in &registration.taints {
            // kubeadm gives its own taints only to a node that lists none.
            let taints = own.get_or_insert_default().taints.get_or_insert_with(|| self.usual_taints());
            taints.retain(|known| known.key != taint.key || known.effect != taint.effect);
            taints.push(to_api(taint.clone()));
        }
        if let Some(mut value) = registration.label_list() {
            let arguments = own.get_or_insert_default().kubelet_extra_args.get_or_insert_default();
            let position = arguments.iter().position(|argument| argument.name == "node-labels");
            if let Some(earlier) = position.map(|it| arguments.remove(it).value).filter(|it| !it.is_empty()) {
                value = format!("{earlier},{value}");
            }
            arguments.push(api::Arg::new("node-labels", value));
        }
    }

    fn usual_taints(&self) -> Vec<api::Taint> {
        let roles: &[&str] = match self.version.release() {
            _ if self.node.role == Role::Worker => &[],
            (1, ..24) => &["master"],
            (1, 24) => &["master", "control-plane"],
            _ => &["control-plane"],
        };
        roles.iter().map(|role| to_api(Taint::no_schedule(&format!("node-role.kubernetes.io/{role}")))).collect()
    }
}

fn to_api(Taint { key, value, effect }: Taint) -> api::Taint {
    api::Taint { key, value, effect, time_added: None, extra: Default::default() }
}
