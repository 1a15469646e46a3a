//! Checks the labels and taints of a machine. A kubelet does not start with one that it may not register.

use keelgen_boot::is_in_domain;
use keelgen_inventory::inventory as api;
use keelgen_support::{Path, Step, names};

/// Labels in these domains belong to Kubernetes.
const RESERVED_DOMAINS: [&str; 2] = ["kubernetes.io", "k8s.io"];
/// A kubelet may still set the labels in these.
const OPEN_DOMAINS: [&str; 2] = ["kubelet.kubernetes.io", "node.kubernetes.io"];
/// And it may set these.
const OPEN_LABELS: [&str; 10] = [
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "beta.kubernetes.io/os",
    "failure-domain.beta.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];

/// Each fault, with its path in the machine.
pub(super) fn faults(machine: &api::Machine) -> Vec<(Path, String)> {
    let invalid = |key: &str, value: &str| {
        let of_key = names::qualified_name(key).into_iter().map(|fault| format!("the key is invalid: {fault}"));
        of_key.chain(names::label_value(value).into_iter().map(|fault| format!("the value is invalid: {fault}"))).next()
    };
    let mut faults = Vec::new();
    for (key, value) in machine.labels.iter().flatten() {
        let reserved = "no kubelet may give its own Node this label; add it later with `kubectl label`";
        let fault = invalid(key, value).or_else(|| is_reserved(key).then(|| reserved.to_owned()));
        faults.extend(fault.map(|fault| (Path(vec![Step::Field("labels".to_owned()), Step::Key(key.clone())]), fault)));
    }
    let taints = machine.taints.as_deref().unwrap_or_default();
    for (index, api::Taint { key, value, effect, .. }) in taints.iter().enumerate() {
        let is_repeated = taints[..index].iter().any(|other| other.key == *key && other.effect == *effect);
        let fault = invalid(key, value.as_deref().unwrap_or_default());
        let fault = fault.or_else(|| is_repeated.then(|| "an earlier taint has the same key and effect".to_owned()));
        faults.extend(fault.map(|fault| (Path::default().field("taints").index(index), fault)));
    }
    faults
}

fn is_reserved(key: &str) -> bool {
    let Some((own, _)) = key.split_once('/') else { return false };
    let is_in = |domain: &&str| is_in_domain(own, domain);
    RESERVED_DOMAINS.iter().any(is_in) && !OPEN_DOMAINS.iter().any(is_in) && !OPEN_LABELS.contains(&key)
}
