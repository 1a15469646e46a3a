//! Addresses and host names.

use std::net::{IpAddr, Ipv6Addr};

use super::{is_decimal, is_hex};
use crate::pattern::Pattern;

/// Accepts any IP address that contains a dot, including `::ffff:10.0.0.1`.
pub(super) fn is_ipv4(text: &str) -> bool {
    text.contains('.') && parse_padded_ip(text).is_some()
}

pub(super) fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

pub(super) fn is_cidr(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    let Some(address) = parse_padded_ip(address) else { return false };
    let bits = if address.is_ipv4() { 32 } else { 128 };
    is_decimal(prefix) && prefix.parse::<u8>().is_ok_and(|length| length <= bits)
}

/// Parses an address whose numbers may have any number of leading zeros.
fn parse_padded_ip(text: &str) -> Option<IpAddr> {
    let mut plain = String::with_capacity(text.len());
    for mut number in text.split_inclusive(['.', ':']) {
        while let Some(rest) = number.strip_prefix('0').filter(|rest| rest.starts_with(|c: char| c.is_ascii_hexdigit()))
        {
            number = rest;
        }
        plain.push_str(number);
    }
    plain.parse().ok()
}

/// Accepts 6, 8 or 20 bytes, written as pairs of digits separated by `:` or `-`, or as groups of four separated by
/// dots.
pub(super) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| group.len() == width && is_hex(group))
            && matches!(text.split(separator).count() * width / 2, 6 | 8 | 20)
    })
}

pub(super) fn is_hostname(text: &str) -> bool {
    if text.len() > 255 || text.split('.').any(|label| label.len() > 63) {
        return false;
    }
    let Some((labels, top_level)) = text.rsplit_once('.') else {
        // A name without dots may have a dash only as its second character.
        return !text.is_empty() && text.chars().enumerate().all(|(at, c)| is_host_character(c) || (at, c) == (1, '-'));
    };
    labels.split('.').all(is_host_label) && top_level.chars().count() >= 2 && top_level.chars().all(is_letter)
}

fn is_host_label(label: &str) -> bool {
    label.starts_with(is_host_character)
        && label.ends_with(is_host_character)
        && label.chars().all(|c| c == '-' || is_host_character(c))
}

fn is_host_character(c: char) -> bool {
    static SYMBOL: Pattern = Pattern::new(r"\pS");
    c.is_ascii_digit() || is_letter(c) || (c != '-' && SYMBOL.is_match(c.encode_utf8(&mut [0; 4])))
}

fn is_letter(c: char) -> bool {
    static LETTER: Pattern = Pattern::new(r"\pL");
    if c.is_ascii() { c.is_ascii_alphabetic() } else { LETTER.is_match(c.encode_utf8(&mut [0; 4])) }
}
