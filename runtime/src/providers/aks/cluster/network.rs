//! The address ranges of a managed cluster, which its Cluster and its control plane decide together.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;
use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects::NetworkRanges;

use super::model::ManagedCluster;
use crate::common::range;

/// What Azure gives a cluster that asks for no range of services.
const DEFAULT_SERVICES: IpNet = IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(10, 0, 0, 0)), 16);

/// What Azure gives a kubenet cluster that asks for no range of pods.
const DEFAULT_PODS: IpNet = IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(10, 244, 0, 0)), 16);

/// What a cluster asks for. Azure has a default for each.
pub(crate) struct Addresses {
    pub(super) pods: Option<IpNet>,
    pub(super) services: Option<IpNet>,
    pub(super) dns: Option<IpAddr>,
}

impl Addresses {
    /// Where the DNS service will be.
    pub fn effective_dns(&self) -> IpAddr {
        self.dns.unwrap_or(usual_dns(DEFAULT_SERVICES))
    }
}

impl ManagedCluster {
    pub fn addresses(&self, problems: &mut Problems) -> Addresses {
        let (network, origin) = self.network.clone().unwrap_or_default();
        let (pods_origin, services_origin) = (origin.field("pods.cidrBlocks"), origin.field("services.cidrBlocks"));
        let pods = only_range(network.pods.as_ref(), &pods_origin, problems);
        let services = only_range(network.services.as_ref(), &services_origin, problems);
        self.check_subnet("services", services.unwrap_or(DEFAULT_SERVICES), problems);
        // With Azure's own plugin and no overlay, pods take their addresses from the subnet.
        let is_kubenet = self.spec.network_plugin.as_ref().is_some_and(|plugin| plugin.as_str() == "kubenet");
        if is_kubenet || self.spec.network_plugin_mode.is_some() {
            let (pods, services) = (pods.unwrap_or(DEFAULT_PODS), services.unwrap_or(DEFAULT_SERVICES));
            self.check_subnet("pods", pods, problems);
            if overlap(pods, services) {
                problems.error(&origin, format!("the range of pods, {pods}, overlaps that of services, {services}"));
            }
        }

        let dns_origin = self.origin.field("spec.dnsServiceIP");
        let wanted =
            self.spec.dns_service_ip.as_ref().and_then(|it| problems.accept(&dns_origin, it.parse::<IpAddr>()));
        match (wanted, services) {
            (Some(_), None) => {
                problems.error(&dns_origin, "needs a Cluster whose spec.clusterNetwork.services has a range for it");
            }
            (Some(dns), Some(range)) if !range.contains(&dns) => {
                problems.error(&dns_origin, format!("{dns} is not in the Cluster's range of services, {range}"));
            }
            (None, Some(range)) if !range.contains(&usual_dns(range)) => {
                let (dns, id) = (usual_dns(range), &self.id);
                let message = format!("the DNS service would be {dns}, outside {range}; set spec.dnsServiceIP of {id}");
                problems.error(&services_origin.index(0), message);
            }
            _ => {}
        }
        Addresses { pods, services, dns: services.map(|range| wanted.unwrap_or(usual_dns(range))) }
    }

    fn check_subnet(&self, users: &str, range: IpNet, problems: &mut Problems) {
        let subnet = self.spec.virtual_network.as_ref().and_then(|network| network.subnet.as_ref());
        if let Some(subnet) = subnet.and_then(|it| range::parse(&it.cidr_block).ok()).filter(|it| overlap(range, *it)) {
            let message = format!("the subnet {subnet} overlaps the range of {users}, {range}");
            problems.error(&self.origin.field("spec.virtualNetwork.subnet.cidrBlock"), message);
        }
    }
}

fn only_range(ranges: Option<&NetworkRanges>, origin: &Origin, problems: &mut Problems) -> Option<IpNet> {
    let blocks = ranges?.cidr_blocks.as_deref()?;
    if blocks.len() > 1 {
        problems.error(&origin.index(1), "an AKS cluster of this API version has one range, so it can't be dual-stack");
    }
    problems.accept(&origin.index(0), range::parse(blocks.first()?))
}

fn overlap(first: IpNet, second: IpNet) -> bool {
    first.contains(&second) || second.contains(&first)
}

/// The usual address of DNS in a range of services.
fn usual_dns(services: IpNet) -> IpAddr {
    range::with_last_byte(services.addr(), |_| 10)
}
