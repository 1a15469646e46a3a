//! The address ranges that kubeadm refuses.

use ipnet::IpNet;
use keelgen_boot::Origin;
use keelgen_kubeadm::bootstrap::v1beta2::ClusterConfiguration as Cluster;

use super::dialect::ClusterSettings;
use super::job::Job;
use crate::common::{items, range};

/// From this release on, kubeadm limits how large a range may be.
const LIMITS_SIZES: (u32, u32) = (1, 20);
/// The smallest range that has the 10 addresses that Services need, or the 14 that pods do.
const FEWEST_HOST_BITS: u8 = 4;
const MOST_SERVICE_BITS: u8 = 20;
/// The controller manager splits the pods' range among at most 2^16 nodes.
const MOST_NODE_BITS: u8 = 16;

fn host_bits(range: IpNet) -> u8 {
    range.max_prefix_len() - range.prefix_len()
}

impl Job<'_> {
    pub(super) fn check_ranges(&mut self, cluster: &ClusterSettings) {
        for (text, field, what) in
            [(&cluster.pod_subnet, "podSubnet", "pod"), (&cluster.service_subnet, "serviceSubnet", "service")]
        {
            let Some(text) = text else { continue };
            let ranges: Result<Vec<_>, _> = text.split(',').map(range::parse).collect();
            if ranges.is_err() && self.edits.may_replace(text) {
                continue;
            }
            if let Err(fault) = ranges.and_then(|ranges| self.check_list(&ranges, what == "pod", &cluster.config)) {
                let origin = self.origin_of_ranges(field, what);
                self.problems.error(&origin, format!("kubeadm refuses this {what} network: {fault}"));
            }
        }
    }

    fn origin_of_ranges(&self, field: &str, what: &str) -> Origin {
        match self.config.retired(&format!("networking.{field}")) {
            Some(_) => self.config.origin.member("clusterConfiguration.networking").member(field),
            None => self.node.cluster.origin.field(&format!("spec.clusterNetwork.{what}s.cidrBlocks")),
        }
    }

    fn check_list(&self, ranges: &[IpNet], is_for_pods: bool, cluster: &Cluster) -> Result<(), String> {
        let (release, gate) =
            (self.version.release(), cluster.feature_gates.as_ref().and_then(|it| it.get("IPv6DualStack")));
        let is_dual_stack = release >= (1, 23) || gate.copied().unwrap_or(release >= (1, 21));
        match ranges {
            [_] => {}
            [_, _] if !is_dual_stack => return Err("two ranges need the feature gate IPv6DualStack".to_owned()),
            [first, second] if first.addr().is_ipv4() != second.addr().is_ipv4() => {}
            _ => return Err("it takes one range, or one for IPv4 and one for IPv6".to_owned()),
        }
        for &range in ranges {
            if host_bits(range) < FEWEST_HOST_BITS {
                return Err(format!("{range} has fewer than {} addresses", 1 << FEWEST_HOST_BITS));
            } else if release < LIMITS_SIZES {
                continue;
            } else if is_for_pods {
                self.check_node_mask(range, is_dual_stack, cluster)?;
            } else if host_bits(range) > MOST_SERVICE_BITS {
                return Err(format!("{range} is larger than /{}", range.max_prefix_len() - MOST_SERVICE_BITS));
            }
        }
        Ok(())
    }

    /// Each node gets a part of the pods' range.
    fn check_node_mask(&self, range: IpNet, is_dual_stack: bool, cluster: &Cluster) -> Result<(), String> {
        let argument = |name: &str| {
            let all = items(&cluster.controller_manager.as_ref()?.extra_args);
            Some(all.iter().rfind(|argument| argument.name == name)?.value.as_str()).filter(|value| !value.is_empty())
        };
        if argument("allocate-node-cidrs") == Some("false") {
            return Ok(());
        }
        let (suffix, usual) = if range.addr().is_ipv4() { ("-ipv4", 24) } else { ("-ipv6", 64) };
        let flag = format!("node-cidr-mask-size{}", if is_dual_stack { suffix } else { "" });
        let mask = match argument(&flag).map(|text| (text, text.parse::<u32>())) {
            None => usual,
            Some((_, Ok(mask))) => mask,
            Some((text, Err(_))) if self.edits.may_replace(text) => return Ok(()),
            Some(_) => return Err(format!("the controller manager's {flag} is not a number")),
        };
        let advice = format!("change the range, or the controller manager's {flag}");
        match mask.checked_sub(range.prefix_len().into()) {
            None => Err(format!("{range} is smaller than the /{mask} of one node; {advice}")),
            Some(bits) if bits > MOST_NODE_BITS.into() => {
                Err(format!("{range} has more than 2^{MOST_NODE_BITS} parts of /{mask}; {advice}"))
            }
            Some(_) => Ok(()),
        }
    }
}
