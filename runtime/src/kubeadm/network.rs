//! The address ranges that kubeadm refuses.

use keelgen_boot::Origin;
use serde_json::Value;

use super::Job;
use crate::range::Range;

/// From this release on, kubeadm limits how large a range may be.
const LIMITS_SIZES: (u32, u32) = (1, 20);
/// The smallest range that has the 10 addresses that Services need, or the 14 that pods do.
const FEWEST_HOST_BITS: u32 = 4;
const MOST_SERVICE_BITS: u32 = 20;
/// The controller manager splits the pods' range among at most 2^16 nodes.
const MOST_NODE_BITS: u32 = 16;

fn host_bits(range: Range) -> u32 {
    (if range.address.is_ipv4() { 32 } else { 128 }) - range.prefix
}

impl Job<'_> {
    /// Checks the ranges of a ClusterConfiguration that is not yet in kubeadm's dialect.
    pub(super) fn check_ranges(&mut self, cluster: &Value) {
        for (field, what) in [("podSubnet", "pod"), ("serviceSubnet", "service")] {
            let Some(text) = cluster["networking"][field].as_str() else { continue };
            let ranges: Result<Vec<Range>, _> = text.split(',').map(str::parse).collect();
            if ranges.is_err() && self.edits.may_replace(text) {
                continue;
            }
            let verdict = ranges.and_then(|ranges| self.check_list(&ranges, what == "pod", cluster));
            let origin = self.origin_of_ranges(field, what);
            self.problems
                .accept(&origin, verdict.map_err(|fault| format!("kubeadm refuses this {what} network: {fault}")));
        }
    }

    fn origin_of_ranges(&self, field: &str, what: &str) -> Origin {
        if self.config.retired.cluster.contains_key(&format!("/networking/{field}")) {
            return self.config.origin.field("clusterConfiguration.networking").field(field);
        }
        self.node.cluster.origin.field(&format!("spec.clusterNetwork.{what}s.cidrBlocks"))
    }

    fn check_list(&self, ranges: &[Range], is_for_pods: bool, cluster: &Value) -> Result<(), String> {
        let release = self.version.release();
        let is_dual_stack =
            release >= (1, 23) || cluster["featureGates"]["IPv6DualStack"].as_bool().unwrap_or(release >= (1, 21));
        match ranges {
            [_] => {}
            [_, _] if !is_dual_stack => return Err("two ranges need the feature gate IPv6DualStack".to_owned()),
            [first, second] if first.address.is_ipv4() != second.address.is_ipv4() => {}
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
                return Err(format!("{range} is larger than /{}", range.prefix + host_bits(range) - MOST_SERVICE_BITS));
            }
        }
        Ok(())
    }

    /// Each node gets a part of the pods' range.
    fn check_node_mask(&self, range: Range, is_dual_stack: bool, cluster: &Value) -> Result<(), String> {
        let argument = |name: &str| {
            let all = cluster["controllerManager"]["extraArgs"].as_array()?;
            all.iter().rfind(|argument| argument["name"] == name)?["value"].as_str().filter(|value| !value.is_empty())
        };
        if argument("allocate-node-cidrs") == Some("false") {
            return Ok(());
        }
        let (suffix, usual) = if range.address.is_ipv4() { ("-ipv4", 24) } else { ("-ipv6", 64) };
        let flag = format!("node-cidr-mask-size{}", if is_dual_stack { suffix } else { "" });
        let mask = match argument(&flag).map(|text| (text, text.parse::<u32>())) {
            None => usual,
            Some((_, Ok(mask))) => mask,
            Some((text, Err(_))) if self.edits.may_replace(text) => return Ok(()),
            Some(_) => return Err(format!("the controller manager's {flag} is not a number")),
        };
        let advice = format!("change the range, or the controller manager's {flag}");
        match mask.checked_sub(range.prefix) {
            None => Err(format!("{range} is smaller than the /{mask} of one node; {advice}")),
            Some(bits) if bits > MOST_NODE_BITS => {
                Err(format!("{range} has more than 2^{MOST_NODE_BITS} parts of /{mask}; {advice}"))
            }
            Some(_) => Ok(()),
        }
    }
}
