//! Adds the taints and labels of a node's Machines to its `nodeRegistration`.

use keelgen_boot::values::Role;
use serde_json::{Value, json};

use super::Job;
use super::read::slot;
use crate::registration::Taint;

impl Job<'_> {
    pub(super) fn register(&self, document: &mut Value) {
        let registration = &self.node.registration;
        if !registration.taints.is_empty() {
            let own = slot(document, "/nodeRegistration/taints");
            // kubeadm gives its own taints only to a node that lists none.
            let mut taints =
                own.as_array().cloned().unwrap_or_else(|| self.usual_taints().iter().map(to_json).collect());
            for taint in &registration.taints {
                taints.retain(|known| known["key"] != *taint.key || known["effect"] != *taint.effect);
                taints.push(to_json(taint));
            }
            *own = taints.into();
        }
        if let Some(labels) = registration.label_list() {
            let own = slot(document, "/nodeRegistration/kubeletExtraArgs");
            let mut arguments = own.as_array().cloned().unwrap_or_default();
            let position = arguments.iter().position(|argument| argument["name"] == "node-labels");
            let earlier = position.and_then(|position| arguments.remove(position)["value"].as_str().map(str::to_owned));
            let lists: Vec<_> = earlier.into_iter().filter(|list| !list.is_empty()).chain([labels]).collect();
            arguments.push(json!({"name": "node-labels", "value": lists.join(",")}));
            *own = arguments.into();
        }
    }

    fn usual_taints(&self) -> Vec<Taint> {
        let roles: &[&str] = match self.version.release() {
            _ if self.node.role == Role::Worker => &[],
            (1, ..24) => &["master"],
            (1, 24) => &["master", "control-plane"],
            _ => &["control-plane"],
        };
        roles.iter().map(|role| Taint::no_schedule(&format!("node-role.kubernetes.io/{role}"))).collect()
    }
}

fn to_json(taint: &Taint) -> Value {
    let mut entry = json!({"key": taint.key, "effect": taint.effect});
    if let Some(value) = &taint.value {
        entry["value"] = value.as_str().into();
    }
    entry
}
