//! Settings that only some releases of kubeadm take, although they all read the same version of its config.

use std::ops::RangeInclusive;

use keelgen_kubeadm::bootstrap::v1beta2 as api;
use keelgen_support::suggest::did_you_mean;

use super::job::Job;
use crate::common::each;

/// The newest minor release whose feature gates are known.
const NEWEST_KNOWN: u32 = 36;

/// Each of kubeadm's feature gates, and the minor releases that have it.
const GATES: [(&str, RangeInclusive<u32>); 9] = [
    ("IPv6DualStack", 16..=23),
    ("PublicKeysECDSA", 18..=u32::MAX),
    ("RootlessControlPlane", 22..=u32::MAX),
    ("UnversionedKubeletConfigMap", 23..=25),
    ("EtcdLearnerMode", 27..=32),
    ("UpgradeAddonsBeforeControlPlane", 28..=30),
    ("WaitForAllControlPlaneComponents", 30..=34),
    ("ControlPlaneKubeletLocalMode", 31..=35),
    ("NodeLocalCRISocket", 32..=u32::MAX),
];

impl Job<'_> {
    pub(super) fn has_gate(&self, name: &str) -> bool {
        GATES.iter().any(|(gate, releases)| *gate == name && releases.contains(&self.version.release().1))
    }

    pub(super) fn check_release(&mut self, cluster: &api::ClusterConfiguration) {
        let (origin, (_, minor)) = (self.config.origin.field("clusterConfiguration"), self.version.release());
        for name in cluster.feature_gates.iter().flat_map(|gates| gates.keys()) {
            let place = origin.field("featureGates").key(name);
            let is_known = GATES.iter().any(|(gate, _)| gate == name);
            if !is_known && minor > NEWEST_KNOWN {
                let message =
                    format!("kubeadm 1.{NEWEST_KNOWN} has no such feature gate, and later releases are not known");
                self.problems.warn(&place, message);
            } else if !self.has_gate(name) {
                let own = GATES.iter().map(|(gate, _)| *gate).filter(|gate| self.has_gate(gate));
                let hint = if is_known { String::new() } else { did_you_mean(name, own) };
                self.problems.error(&place, format!("kubeadm 1.{minor} has no feature gate {name}{hint}"));
            }
        }
        if !(31..34).contains(&minor) {
            return;
        }
        if cluster.encryption_algorithm.as_ref().is_some_and(|it| it.as_str() == "ECDSA-P384") {
            self.problems.error(&origin.field("encryptionAlgorithm"), "ECDSA-P384 needs Kubernetes 1.34 or later");
        }
        for (component, variables) in [
            ("apiServer", cluster.api_server.as_ref().map(|it| &it.extra_envs)),
            ("controllerManager", cluster.controller_manager.as_ref().map(|it| &it.extra_envs)),
            ("scheduler", cluster.scheduler.as_ref().map(|it| &it.extra_envs)),
            ("etcd.local", cluster.etcd.as_ref().and_then(|it| Some(&it.local.as_ref()?.extra_envs))),
        ] {
            for (variable, place) in each(variables.unwrap_or(&None), &origin.field(component), "extraEnvs") {
                if variable.value_from.as_ref().is_some_and(|source| source.file_key_ref.is_some()) {
                    self.problems.error(&place.field("valueFrom.fileKeyRef"), "needs Kubernetes 1.34 or later");
                }
            }
        }
    }
}
