//! The taints and labels that a management cluster would copy from a Machine to its Node.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use keelgen_boot::is_in_domain;
use keelgen_capi::objects as capi;

use crate::inventory::Machine;

/// Labels in this domain are copied, and a kubelet may set them on its own Node.
const OPEN_DOMAIN: &str = "node.cluster.x-k8s.io";
/// Labels in these are copied too, but a kubelet may not set them.
const RESERVED_DOMAINS: [&str; 2] = ["node-role.kubernetes.io", "node-restriction.kubernetes.io"];

/// It displays as the kubelet takes it: `KEY=VALUE:EFFECT`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Taint {
    pub key: String,
    pub value: Option<String>,
    pub effect: String,
}

impl Taint {
    pub fn no_schedule(key: &str) -> Self {
        Self { key: key.to_owned(), value: None, effect: "NoSchedule".to_owned() }
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, value, effect } = self;
        match value {
            Some(value) => write!(f, "{key}={value}:{effect}"),
            None => write!(f, "{key}:{effect}"),
        }
    }
}

/// What a Node is registered with.
#[derive(Clone, Default)]
pub(crate) struct Registration {
    pub taints: Vec<Taint>,
    pub labels: BTreeMap<String, String>,
    /// The labels that only an administrator can add, as `KEY=VALUE`.
    pub reserved_labels: BTreeSet<String>,
}

impl Registration {
    pub fn new(taints: &Option<Vec<capi::Taint>>, metadata: &Option<capi::Metadata>) -> Self {
        let mut registration = Self::default();
        for taint in taints.iter().flatten() {
            let value = taint.value.clone().filter(|value| !value.is_empty());
            registration.taints.push(Taint { key: taint.key.clone(), value, effect: taint.effect.as_str().to_owned() });
        }
        for (key, value) in metadata.iter().flat_map(|metadata| metadata.labels.iter().flatten()) {
            let own = key.split('/').next().unwrap_or_default();
            if is_in_domain(own, OPEN_DOMAIN) {
                registration.labels.insert(key.clone(), value.clone());
            } else if RESERVED_DOMAINS.iter().any(|domain| is_in_domain(own, domain)) {
                registration.reserved_labels.insert(format!("{key}={value}"));
            }
        }
        registration
    }

    /// Adds the labels of `base`, and its taints if there are none here.
    pub fn over(self, mut base: Self) -> Self {
        base.labels.extend(self.labels);
        base.reserved_labels.extend(self.reserved_labels);
        Self { taints: if self.taints.is_empty() { base.taints } else { self.taints }, ..base }
    }

    /// Adds the labels and taints of a machine in an inventory, which win over those of the same key.
    pub fn with(mut self, machine: &Machine) -> Self {
        self.labels.extend(machine.labels.clone());
        for taint in &machine.taints {
            let (key, effect) = (taint.key.clone(), taint.effect.as_str().to_owned());
            self.taints.retain(|known| known.key != key || known.effect != effect);
            self.taints.push(Taint { key, value: taint.value.clone().filter(|value| !value.is_empty()), effect });
        }
        self
    }

    /// The labels as the kubelet takes them, if there are any.
    pub fn label_list(&self) -> Option<String> {
        let pairs: Vec<_> = self.labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
        (!pairs.is_empty()).then(|| pairs.join(","))
    }

    /// The taints as the kubelet takes them, if there are any.
    pub fn taint_list(&self) -> Option<String> {
        let taints: Vec<_> = self.taints.iter().map(Taint::to_string).collect();
        (!taints.is_empty()).then(|| taints.join(","))
    }
}
