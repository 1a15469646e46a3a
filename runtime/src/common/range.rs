//! Ranges of IP addresses.

use std::net::IpAddr;

use ipnet::IpNet;

/// Parses a range in CIDR notation. Like Go, and unlike `IpNet`, it refuses an address with leading zeros.
pub(crate) fn parse(text: &str) -> Result<IpNet, String> {
    let has_address = text.split_once('/').is_some_and(|(address, _)| address.parse::<IpAddr>().is_ok());
    let range = text.parse().ok().filter(|_| has_address);
    range.ok_or_else(|| format!("{text:?} is not an address range such as 10.0.0.0/16"))
}

/// `address` with its last byte replaced.
pub(crate) fn with_last_byte(address: IpAddr, change: impl Fn(u8) -> u8) -> IpAddr {
    match address {
        IpAddr::V4(own) => IpAddr::V4((own.to_bits() & !0xff | u32::from(change(own.octets()[3]))).into()),
        IpAddr::V6(own) => IpAddr::V6((own.to_bits() & !0xff | u128::from(change(own.octets()[15]))).into()),
    }
}
