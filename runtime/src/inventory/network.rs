//! The network interface of a machine, and its `network-config` for cloud-init.

use std::net::IpAddr;

use ipnet::IpNet;
use keelgen_boot::yaml;
use keelgen_inventory::inventory as api;
use keelgen_support::Path;
use serde_json::json;

#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// In lower case and with colons, as Linux reports it.
    pub mac: Option<String>,
    pub addresses: Vec<IpNet>,
    gateway: Option<IpAddr>,
    nameservers: Vec<IpAddr>,
}

impl Network {
    /// The schema has checked that each address parses.
    pub(super) fn new(machine: &api::Machine) -> Self {
        Self {
            mac: machine.mac.as_ref().map(|mac| mac.to_lowercase().replace('-', ":")),
            addresses: machine.addresses.iter().flatten().flat_map(|address| address.parse()).collect(),
            gateway: machine.gateway.as_ref().and_then(|address| address.parse().ok()),
            nameservers: machine.nameservers.iter().flatten().flat_map(|address| address.parse()).collect(),
        }
    }

    /// Each fault, with its path in the machine.
    pub(super) fn faults(&self) -> Vec<(Path, String)> {
        let (field, mut faults) = (|name| Path::default().field(name), Vec::new());
        for (index, address) in self.addresses.iter().enumerate() {
            let has_hosts = address.prefix_len() + 1 < address.max_prefix_len();
            let is_broadcast = address.addr().is_ipv4() && address.addr() == address.broadcast();
            if has_hosts && (address.addr() == address.network() || is_broadcast) {
                let message = format!("{address} stands for the whole network; give the address of the machine in it");
                faults.push((field("addresses").index(index), message));
            } else if address.addr().is_loopback() || address.addr().is_multicast() {
                faults.push((field("addresses").index(index), "is a loopback or multicast address".to_owned()));
            }
        }
        if self.mac.as_ref().and_then(|mac| u8::from_str_radix(mac.get(..2)?, 16).ok()).is_some_and(|it| it % 2 == 1) {
            faults.push((field("mac"), "is a multicast address, as its first byte is odd".to_owned()));
        }
        let Some(gateway) = self.gateway else { return faults };
        let mut own = self.addresses.iter().filter(|address| address.addr().is_ipv4() == gateway.is_ipv4());
        let is_link_local = match gateway {
            IpAddr::V4(gateway) => gateway.is_link_local(),
            IpAddr::V6(gateway) => gateway.is_unicast_link_local(),
        };
        if own.clone().any(|address| address.addr() == gateway) {
            faults.push((field("gateway"), format!("{gateway} is the machine's own address")));
        } else if !own.any(|address| address.contains(&gateway) || is_alone(address) || is_link_local) {
            faults
                .push((field("gateway"), format!("{gateway} is not in the network of any of the machine's addresses")));
        }
        faults
    }

    /// The field that makes it differ from what a machine does by default, which is to use DHCP.
    pub fn first_setting(&self) -> Option<&'static str> {
        let settings = [("addresses", self.addresses.is_empty()), ("nameservers", self.nameservers.is_empty())];
        settings.into_iter().find(|(_, is_empty)| !is_empty).map(|(field, _)| field)
    }

    /// What may not work as it was meant, each with its field.
    pub fn doubts(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_static = !self.addresses.is_empty();
        let everywhere = "without `mac`, every Ethernet interface of the machine gets these addresses";
        let no_route = "without `gateway` the machine has no default route, from which Kubernetes takes its address";
        let doubts = [(self.mac.is_none(), everywhere), (self.gateway.is_none(), no_route)];
        doubts.into_iter().filter(move |(holds, _)| is_static && *holds).map(|(_, message)| ("addresses", message))
    }

    /// The configuration in cloud-init's format of version 2.
    pub fn to_yaml(&self) -> String {
        let selector = self.mac.as_ref().map_or_else(|| json!({"name": "e*"}), |mac| json!({"macaddress": mac}));
        let mut interface = json!({"match": selector, "dhcp4": self.addresses.is_empty()});
        if !self.addresses.is_empty() {
            interface["addresses"] = self.addresses.iter().map(IpNet::to_string).collect();
        }
        if let Some(gateway) = self.gateway {
            let mut route = json!({"to": if gateway.is_ipv4() { "0.0.0.0/0" } else { "::/0" }, "via": gateway});
            if !self.addresses.iter().any(|address| address.contains(&gateway)) {
                route["on-link"] = true.into();
            }
            interface["routes"] = json!([route]);
        }
        if !self.nameservers.is_empty() {
            interface["nameservers"] = json!({"addresses": self.nameservers});
        }
        yaml::to_string(&json!({"version": 2, "ethernets": {"primary": interface}}))
    }
}

/// Some hosting providers give a machine a network of one address, and a gateway outside it.
fn is_alone(address: &IpNet) -> bool {
    address.prefix_len() == address.max_prefix_len()
}
