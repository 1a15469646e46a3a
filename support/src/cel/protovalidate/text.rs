//! protovalidate's tests of strings. They follow the RFCs, and so differ from the API server's formats.

use std::net::{Ipv4Addr, Ipv6Addr};

pub use super::uri::{is_uri, is_uri_ref};

/// The number of characters, as CEL's `size` counts them.
#[inline]
pub fn size(text: &str) -> i64 {
    crate::cel::size(if text.is_ascii() { text.len() } else { text.chars().count() })
}

/// A set of ASCII characters, as a table that is indexed by byte.
pub(super) struct Characters([bool; 256]);

impl Characters {
    pub const fn alphanumeric_and(others: &str) -> Self {
        let (mut table, mut index) = ([false; 256], 0);
        while index < table.len() {
            table[index] = (index as u8).is_ascii_alphanumeric();
            index += 1;
        }
        index = 0;
        while index < others.len() {
            table[others.as_bytes()[index] as usize] = true;
            index += 1;
        }
        Self(table)
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Splits bytes after the longest prefix that is made of these characters.
    #[inline]
    pub fn take<'a>(&self, bytes: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        bytes.split_at(bytes.iter().position(|&byte| !self.has(byte)).unwrap_or(bytes.len()))
    }
}

/// An email address as the HTML standard defines it.
pub fn is_email(text: &str) -> bool {
    static LOCAL: Characters = Characters::alphanumeric_and(".!#$%&'*+/=?^_`{|}~-");
    matches!(LOCAL.take(text.as_bytes()), ([_, ..], [b'@', domain @ ..]) if last_label(domain).is_some())
}

/// A host name, which may end in a dot. Its last label is not a number.
pub fn is_hostname(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    name.len() <= 253 && last_label(name.as_bytes()).is_some_and(|last| !last.iter().all(u8::is_ascii_digit))
}

/// The last label of a name, if all of its labels are valid.
#[inline]
fn last_label(mut name: &[u8]) -> Option<&[u8]> {
    static LABEL: Characters = Characters::alphanumeric_and("-");
    loop {
        name = match LABEL.take(name) {
            ([] | [b'-', ..] | [.., b'-'], _) => return None,
            (label, _) if label.len() > 63 => return None,
            (label, []) => return Some(label),
            (_, [b'.', rest @ ..]) => rest,
            _ => return None,
        };
    }
}

/// A host name, an IPv4 address or an IPv6 address in brackets, and then perhaps a port.
pub fn is_host_and_port(text: &str, needs_port: bool) -> bool {
    let (is_host, rest) = match text.strip_prefix('[').and_then(|text| text.rsplit_once(']')) {
        Some((address, rest)) => (is_ip_of(address, 6), rest),
        None => {
            let (host, rest) = text.split_at(text.rfind(':').unwrap_or(text.len()));
            (is_hostname(host) || is_ip_of(host, 4), rest)
        }
    };
    is_host && rest.strip_prefix(':').map_or(rest.is_empty() && !needs_port, |port| decimal(port, 65_535).is_some())
}

/// A number without a sign or a leading zero.
fn decimal(text: &str, max: u32) -> Option<u32> {
    text.parse().ok().filter(|&number| number <= max && (text == "0" || !text.starts_with(['0', '+'])))
}

/// An IP address of either version.
pub fn is_ip(text: &str) -> bool {
    is_ip_of(text, 0)
}

/// An IP address of this version, where 0 stands for both. An IPv6 address may have a zone.
pub fn is_ip_of(text: &str, version: i64) -> bool {
    let is_v6 = || {
        let (address, zone) = text.split_once('%').unwrap_or((text, "none"));
        !zone.is_empty() && address.parse::<Ipv6Addr>().is_ok()
    };
    (matches!(version, 0 | 4) && text.parse::<Ipv4Addr>().is_ok()) || (matches!(version, 0 | 6) && is_v6())
}

/// An IP address with a prefix length.
pub fn is_ip_prefix(text: &str) -> bool {
    is_ip_prefix_of_if(text, 0, false)
}

/// The same, of one version.
pub fn is_ip_prefix_of(text: &str, version: i64) -> bool {
    is_ip_prefix_of_if(text, version, false)
}

/// The same, of either version. If it is strict, the bits after the prefix must be zero.
pub fn is_ip_prefix_if(text: &str, is_strict: bool) -> bool {
    is_ip_prefix_of_if(text, 0, is_strict)
}

/// The same, with both conditions.
pub fn is_ip_prefix_of_if(text: &str, version: i64, is_strict: bool) -> bool {
    let Some((address, length)) = text.split_once('/') else { return false };
    let (bits, trailing_zeros) = match (version, address.parse::<Ipv4Addr>(), address.parse::<Ipv6Addr>()) {
        (0 | 4, Ok(address), _) => (Ipv4Addr::BITS, address.to_bits().trailing_zeros()),
        (0 | 6, _, Ok(address)) => (Ipv6Addr::BITS, address.to_bits().trailing_zeros()),
        _ => return false,
    };
    decimal(length, bits).is_some_and(|length| !is_strict || length + trailing_zeros >= bits)
}

/// A UUID with its dashes, in either case.
pub fn is_uuid(text: &str) -> bool {
    const FORM: &[u8; 36] = b"00000000-0000-0000-0000-000000000000";
    let Ok(bytes) = <&[u8; 36]>::try_from(text.as_bytes()) else { return false };
    // Without an early exit, the compiler checks many bytes at once.
    let fits =
        |(byte, form): (&u8, &u8)| ((*form == b'-') & (*byte == b'-')) | ((*form != b'-') & byte.is_ascii_hexdigit());
    bytes.iter().zip(FORM).map(fits).fold(true, |all, fits| all & fits)
}
