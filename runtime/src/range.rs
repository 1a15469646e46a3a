//! Ranges of IP addresses.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

/// An address as it was written, and the length of its prefix.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub address: IpAddr,
    pub prefix: u32,
}

impl Range {
    pub fn contains(self, address: IpAddr) -> bool {
        let shared_bits = match (self.address, address) {
            (IpAddr::V4(own), IpAddr::V4(other)) => (own.to_bits() ^ other.to_bits()).leading_zeros(),
            (IpAddr::V6(own), IpAddr::V6(other)) => (own.to_bits() ^ other.to_bits()).leading_zeros(),
            _ => return false,
        };
        shared_bits >= self.prefix
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.contains(other.address) || other.contains(self.address)
    }

    /// In a range of services, the address of the API server: the one after the range's base.
    pub fn api_service(self) -> IpAddr {
        match self.address {
            IpAddr::V4(own) => IpAddr::V4((own.to_bits() & !u32::MAX.unbounded_shr(self.prefix) | 1).into()),
            IpAddr::V6(own) => IpAddr::V6((own.to_bits() & !u128::MAX.unbounded_shr(self.prefix) | 1).into()),
        }
    }

    /// In a range of services, the usual address of DNS: the one with 10 as its last byte.
    pub fn usual_dns(self) -> IpAddr {
        match self.address {
            IpAddr::V4(own) => IpAddr::V4((own.to_bits() & !0xff | 10).into()),
            IpAddr::V6(own) => IpAddr::V6((own.to_bits() & !0xff | 10).into()),
        }
    }
}

impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').filter(|(_, prefix)| !prefix.starts_with('+'));
        let range = parts
            .and_then(|(address, prefix)| Some(Self { address: address.parse().ok()?, prefix: prefix.parse().ok()? }));
        // A prefix that is longer than the address leaves no address in the range.
        let range = range.filter(|range| range.contains(range.address));
        range.ok_or_else(|| format!("{text:?} is not an address range such as 10.0.0.0/16"))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.prefix)
    }
}
