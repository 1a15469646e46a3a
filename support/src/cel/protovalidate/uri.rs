//! The grammar of RFC 3986, with the IPv6 zones of RFC 6874.

use std::net::Ipv6Addr;

use super::text::Characters;

static SCHEME: Characters = Characters::alphanumeric_and("+-.");
static ZONE: Characters = Characters::alphanumeric_and("-._~");
static HOST: Characters = Characters::alphanumeric_and("-._~!$&'()*+,;=");
static USER: Characters = Characters::alphanumeric_and("-._~!$&'()*+,;=:");
/// A path and a query together allow the same characters as a fragment.
static PATH_AND_QUERY: Characters = Characters::alphanumeric_and("-._~!$&'()*+,;=:@/?");

/// A URI, which has a scheme.
pub fn is_uri(text: &str) -> bool {
    matches!(SCHEME.take(text.as_bytes()), ([first, ..], [b':', rest @ ..]) if first.is_ascii_alphabetic() && is_rest(rest))
}

/// A URI, or a reference that is relative to one.
pub fn is_uri_ref(text: &str) -> bool {
    let looks_like_scheme = text.bytes().find(|byte| b":/?#".contains(byte)) == Some(b':');
    if looks_like_scheme { is_uri(text) } else { is_rest(text.as_bytes()) }
}

/// All that follows the scheme.
fn is_rest(bytes: &[u8]) -> bool {
    let path = match bytes.strip_prefix(b"//") {
        Some(bytes) => match after_authority(bytes) {
            Some(path @ ([] | [b'/' | b'?' | b'#', ..])) => path,
            _ => return false,
        },
        None => bytes,
    };
    match skip(&PATH_AND_QUERY, path) {
        [b'#', fragment @ ..] => skip(&PATH_AND_QUERY, fragment).is_empty(),
        rest => rest.is_empty(),
    }
}

fn after_authority(bytes: &[u8]) -> Option<&[u8]> {
    let host = skip(&USER, bytes).strip_prefix(b"@").unwrap_or(bytes);
    let rest = match host.strip_prefix(b"[") {
        Some(literal) => {
            let (address, rest) = literal.split_at(literal.iter().position(|&byte| byte == b']')?);
            is_ip_literal(str::from_utf8(address).ok()?).then_some(&rest[1..])?
        }
        None => skip_text(&HOST, host)?,
    };
    let Some(port) = rest.strip_prefix(b":") else { return Some(rest) };
    Some(&port[port.iter().take_while(|byte| byte.is_ascii_digit()).count()..])
}

fn is_ip_literal(text: &str) -> bool {
    if let Some((version, address)) = text.strip_prefix('v').and_then(|text| text.split_once('.')) {
        let is_version = !version.is_empty() && version.bytes().all(|byte| byte.is_ascii_hexdigit());
        return is_version && matches!(USER.take(address.as_bytes()), ([_, ..], []));
    }
    let (address, zone) = text.split_once("%25").unwrap_or((text, "none"));
    address.parse::<Ipv6Addr>().is_ok() && !zone.is_empty() && skip_text(&ZONE, zone.as_bytes()) == Some(&[])
}

/// Skips the allowed characters and percent escapes.
#[inline]
fn skip<'a>(allowed: &Characters, mut bytes: &'a [u8]) -> &'a [u8] {
    loop {
        bytes = match allowed.take(bytes).1 {
            [b'%', high, low, rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => rest,
            rest => return rest,
        };
    }
}

/// Like [`skip`], but fails unless the escapes stand for UTF-8.
fn skip_text<'a>(allowed: &Characters, bytes: &'a [u8]) -> Option<&'a [u8]> {
    let (_, rest) = allowed.take(bytes);
    if !rest.starts_with(b"%") {
        return Some(rest);
    }
    let end = skip(allowed, rest);
    let mut decoded = Vec::new();
    for part in rest[..rest.len() - end.len()].split(|&byte| byte == b'%').skip(1) {
        let (digits, plain) = part.split_at_checked(2)?;
        decoded.push(u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?);
        decoded.extend(plain);
    }
    str::from_utf8(&decoded).is_ok().then_some(end)
}
