//! IP addresses and networks, read as strictly as Go's `netip` reads them.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::go::quote;
use super::{Budget, Error, Result, Value};

/// An address with the length of its network prefix. The other bits need not be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr {
    address: IpAddr,
    prefix: u8,
}

impl Cidr {
    fn masked(self) -> Self {
        let host_bits = u32::from(width(self.address) - self.prefix);
        let address = match self.address {
            IpAddr::V4(address) => Ipv4Addr::from(address.to_bits() & u32::MAX.unbounded_shl(host_bits)).into(),
            IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() & u128::MAX.unbounded_shl(host_bits)).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        width(address) == width(self.address) && Self { address, ..self }.masked() == self.masked()
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.prefix)
    }
}

/// `ip(text)`.
pub fn ip(budget: &Budget, text: &Value) -> Result<Value> {
    parse_ip(budget.read_text(text, "ip")?).map(Value::Ip)
}

/// `isIP(text)`.
pub fn is_ip(budget: &Budget, text: &Value) -> Result<bool> {
    Ok(parse_ip(budget.read_text(text, "isIP")?).is_ok())
}

/// `ip.isCanonical(text)`.
pub fn is_canonical(budget: &Budget, text: &Value) -> Result<bool> {
    let text = budget.read_text(text, "ip.isCanonical")?;
    Ok(parse_ip(text)?.to_string() == text)
}

/// `ip.family()`.
pub fn family(ip: &Value) -> Result<i64> {
    Ok(if address(ip, "family")?.is_ipv4() { 4 } else { 6 })
}

/// `ip.isUnspecified()`.
pub fn is_unspecified(ip: &Value) -> Result<bool> {
    Ok(address(ip, "isUnspecified")?.is_unspecified())
}

/// `ip.isLoopback()`.
pub fn is_loopback(ip: &Value) -> Result<bool> {
    Ok(address(ip, "isLoopback")?.is_loopback())
}

/// `ip.isLinkLocalMulticast()`.
pub fn is_link_local_multicast(ip: &Value) -> Result<bool> {
    Ok(match address(ip, "isLinkLocalMulticast")? {
        IpAddr::V4(address) => matches!(address.octets(), [224, 0, 0, _]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    })
}

/// `ip.isLinkLocalUnicast()`.
pub fn is_link_local_unicast(ip: &Value) -> Result<bool> {
    Ok(match address(ip, "isLinkLocalUnicast")? {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    })
}

/// `ip.isGlobalUnicast()`, which private addresses also are.
pub fn is_global_unicast(ip: &Value) -> Result<bool> {
    let address = address(ip, "isGlobalUnicast")?;
    let special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
    Ok(!special && address != Ipv4Addr::BROADCAST && !is_link_local_unicast(ip)?)
}

/// `cidr(text)`.
pub fn cidr(budget: &Budget, text: &Value) -> Result<Value> {
    parse_cidr(budget.read_text(text, "cidr")?).map(Value::Cidr)
}

/// `isCIDR(text)`.
pub fn is_cidr(budget: &Budget, text: &Value) -> Result<bool> {
    Ok(parse_cidr(budget.read_text(text, "isCIDR")?).is_ok())
}

/// `cidr.containsIP(ip)`. The API server reports a string that is not an address as a type error.
pub fn contains_ip(budget: &Budget, cidr: &Value, ip: &Value) -> Result<bool> {
    match (cidr, ip) {
        (Value::Cidr(network), Value::Ip(address)) => Ok(network.contains(*address)),
        (Value::Cidr(network), Value::String(text)) => {
            budget.charge_text(text)?;
            Ok(network.contains(parse_ip(text).map_err(|_| Error::no_overload())?))
        }
        _ => Err(Error::no_function("containsIP", &[cidr, ip])),
    }
}

/// `cidr.containsCIDR(other)`.
pub fn contains_cidr(budget: &Budget, cidr: &Value, other: &Value) -> Result<bool> {
    match (cidr, other) {
        (Value::Cidr(outer), Value::Cidr(inner)) => Ok(outer.prefix <= inner.prefix && outer.contains(inner.address)),
        (Value::Cidr(_), Value::String(_)) => contains_cidr(budget, cidr, &self::cidr(budget, other)?),
        _ => Err(Error::no_function("containsCIDR", &[cidr, other])),
    }
}

/// `cidr.ip()`.
pub fn cidr_ip(cidr: &Value) -> Result<Value> {
    Ok(Value::Ip(network(cidr, "ip")?.address))
}

/// `cidr.masked()`.
pub fn masked(cidr: &Value) -> Result<Value> {
    Ok(Value::Cidr(network(cidr, "masked")?.masked()))
}

/// `cidr.prefixLength()`.
pub fn prefix_length(cidr: &Value) -> Result<i64> {
    Ok(network(cidr, "prefixLength")?.prefix.into())
}

fn address(value: &Value, function: &str) -> Result<IpAddr> {
    match value {
        Value::Ip(address) => Ok(*address),
        _ => Err(Error::no_function(function, &[value])),
    }
}

fn network(value: &Value, function: &str) -> Result<Cidr> {
    match value {
        Value::Cidr(network) => Ok(*network),
        _ => Err(Error::no_function(function, &[value])),
    }
}

fn width(address: IpAddr) -> u8 {
    if address.is_ipv4() { 32 } else { 128 }
}

fn parse_ip(text: &str) -> Result<IpAddr> {
    let message = match parse_address(text) {
        Err(reason) => format!("IP Address {} parse error during conversion from string: {reason}", quote(text)),
        Ok(_) if text.contains('%') => format!("IP address {} with zone value is not allowed", quote(text)),
        Ok(address) if address.to_canonical() != address => mapped(text),
        Ok(address) => return Ok(address),
    };
    Err(Error::new(message))
}

fn parse_cidr(text: &str) -> Result<Cidr> {
    const CONTEXT: &str = "network address parse error during conversion from string";
    let message = match parse_prefix(text) {
        Err(reason) => format!("{CONTEXT}: netip.ParsePrefix({}): {reason}", quote(text)),
        Ok(network) if network.address.to_canonical() != network.address => mapped(text),
        Ok(network) => return Ok(network),
    };
    Err(Error::new(format!("{CONTEXT}: {message}")))
}

fn mapped(text: &str) -> String {
    format!("IPv4-mapped IPv6 address {} is not allowed", quote(text))
}

fn parse_prefix(text: &str) -> std::result::Result<Cidr, String> {
    let (host, bits) = text.rsplit_once('/').ok_or("no '/'")?;
    let address = parse_address(host)?;
    if host.contains('%') {
        return Err("IPv6 zones cannot be present in a prefix".to_owned());
    }
    let is_plain = bits.len() == 1 || bits.starts_with(|first| matches!(first, '1'..='9'));
    let prefix = bits.parse::<i64>().ok().filter(|_| is_plain);
    let prefix = prefix.ok_or_else(|| format!("bad bits after slash: {}", quote(bits)))?;
    let prefix = u8::try_from(prefix).ok().filter(|&prefix| prefix <= width(address));
    Ok(Cidr { address, prefix: prefix.ok_or("prefix length out of range")? })
}

/// An error message, and the remaining text at the point of the error.
type AddressError<'a> = (&'static str, &'a str);

fn parse_address(text: &str) -> std::result::Result<IpAddr, String> {
    let parsed = match text.chars().find(|c| ".:%".contains(*c)) {
        Some('.') => parse_v4(text).map(IpAddr::from),
        Some(':') => parse_v6(text).map(IpAddr::from),
        Some(_) => Err(("missing IPv6 address", "")),
        None => Err(("unable to parse IP", "")),
    };
    parsed.map_err(|(reason, at)| match at {
        "" => format!("ParseAddr({}): {reason}", quote(text)),
        _ => format!("ParseAddr({}): {reason} (at {})", quote(text), quote(at)),
    })
}

fn parse_v4(text: &str) -> std::result::Result<[u8; 4], AddressError<'_>> {
    let (mut octets, mut field, mut digits) = ([0u8; 4], 0, 0);
    for (at, c) in text.char_indices() {
        match c {
            '0'..='9' if digits == 1 && octets[field] == 0 => {
                return Err(("IPv4 field has octet with leading zero", ""));
            }
            '0'..='9' => {
                let octet = octets[field].checked_mul(10).and_then(|tens| tens.checked_add(c as u8 - b'0'));
                octets[field] = octet.ok_or(("IPv4 field has value >255", ""))?;
                digits += 1;
            }
            '.' if digits == 0 || at + 1 == text.len() => {
                return Err(("IPv4 field must have at least one digit", &text[at..]));
            }
            '.' if field == 3 => return Err(("IPv4 address too long", "")),
            '.' => (field, digits) = (field + 1, 0),
            _ => return Err(("unexpected character", &text[at..])),
        }
    }
    if field < 3 { Err(("IPv4 address too short", "")) } else { Ok(octets) }
}

fn parse_v6(text: &str) -> std::result::Result<Ipv6Addr, AddressError<'_>> {
    let address = match text.split_once('%') {
        Some((_, "")) => return Err(("zone must be a non-empty string", "")),
        Some((address, _)) => address,
        None => text,
    };
    address.parse().map_err(|_| v6_error(address))
}

/// Returns Go's error for a string that is not a valid IPv6 address.
fn v6_error(address: &str) -> AddressError<'_> {
    let (mut rest, mut has_gap) = address.strip_prefix("::").map_or((address, false), |rest| (rest, true));
    let mut groups = 0;
    while groups < 8 && !rest.is_empty() {
        let (group, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_hexdigit).count());
        if group.len() > 4 {
            return ("each group must have 4 or less digits", rest);
        } else if group.is_empty() {
            return ("each colon-separated field must have at least one digit", rest);
        } else if after.starts_with('.') {
            match parse_v4(rest) {
                _ if !has_gap && groups != 6 => {
                    return ("embedded IPv4 address must replace the final 2 fields of the address", rest);
                }
                _ if groups > 6 => {
                    return ("too many hex fields to fit an embedded IPv4 at the end of the address", rest);
                }
                Err(error) => return error,
                Ok(_) => (rest, groups) = ("", groups + 2),
            }
            break;
        }
        groups += 1;
        rest = match after.strip_prefix(':') {
            None if after.is_empty() => after,
            None => return ("unexpected character, want colon", after),
            Some("") => return ("colon must be followed by more characters", after),
            Some(next) if next.starts_with(':') && has_gap => return ("multiple :: in address", next),
            Some(next) => {
                has_gap |= next.starts_with(':');
                next.strip_prefix(':').unwrap_or(next)
            }
        };
    }
    match groups {
        _ if !rest.is_empty() => ("trailing garbage after address", rest),
        ..8 => ("address string too short", ""),
        _ => ("the :: must expand to at least one field of zeros", ""),
    }
}
