//! URLs, as Go's `net/url` reads them. Errors have Go's wording, which CEL passes on to users.
use std::net::Ipv6Addr;

use super::{is_decimal, is_hex, split_while};

/// The parts of a URL that CEL can ask for. An absent part is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Url {
    /// In lower case.
    pub(crate) scheme: String,
    /// Unescaped, with its brackets and port.
    pub(crate) host: String,
    /// As written, without the `?`.
    pub(crate) raw_query: String,
    raw_path: String,
}

impl Url {
    /// The host without its brackets and port.
    pub(crate) fn hostname(&self) -> &str {
        let (name, _) = self.name_and_port();
        name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(name)
    }

    pub(crate) fn port(&self) -> &str {
        self.name_and_port().1
    }

    /// Returns the path as written if it needs no further escaping. Otherwise decodes it and escapes it again.
    pub(crate) fn escaped_path(&self) -> String {
        if self.raw_path.bytes().all(|byte| is_unreserved_or(byte, b"$&+,/:;=@!'()*[]%")) {
            return self.raw_path.clone();
        }
        let escape = |byte| match is_unreserved_or(byte, b"$&+,/:;=@") {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        unescape(&self.raw_path, Part::Other).unwrap_or_default().into_iter().map(escape).collect()
    }

    fn name_and_port(&self) -> (&str, &str) {
        self.host.rsplit_once(':').filter(|(_, port)| is_decimal(port)).unwrap_or((&self.host, ""))
    }
}

/// Reads an absolute URL or path, as `url.ParseRequestURI` does: `#` does not start a fragment.
pub(crate) fn parse_request_uri(text: &str) -> Result<Url, String> {
    read(text, Form::Request).map_err(|problem| failure(text, &problem))
}

/// Reads a URL that may be relative and have a fragment, as `url.Parse` does.
pub(crate) fn parse(text: &str) -> Result<Url, String> {
    let (front, fragment) = text.split_once('#').unwrap_or((text, ""));
    let url = read(front, Form::Reference).map_err(|problem| failure(front, &problem))?;
    unescape(fragment, Part::Other).map_err(|problem| failure(text, &problem))?;
    Ok(url)
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Request,
    Reference,
}

fn read(text: &str, form: Form) -> Result<Url, String> {
    match text {
        _ if text.contains(|c: char| c.is_ascii_control()) => {
            return Err("net/url: invalid control character in URL".into());
        }
        _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
        "" if form == Form::Request => return Err("empty url".into()),
        "*" => return Ok(Url { raw_path: text.into(), ..Url::default() }),
        _ => {}
    }
    let (scheme, rest) = split_scheme(text).unwrap_or(("", text));
    let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let mut url = Url { scheme: scheme.to_ascii_lowercase(), raw_query: query.into(), ..Url::default() };
    if !path.starts_with('/') {
        if !scheme.is_empty() {
            return Ok(url); // Opaque, such as `mailto:a@b`: neither checked nor a path.
        } else if form == Form::Request {
            return Err("invalid URI for request".into());
        } else if split_while(path, |c| c != '/').0.contains(':') {
            return Err("first path segment in URL cannot contain colon".into());
        }
    }
    if let Some(rest) = path.strip_prefix("//")
        && (!scheme.is_empty() || (form == Form::Reference && !rest.starts_with('/')))
    {
        let (authority, after) = split_while(rest, |c| c != '/');
        (url.host, path) = (host_of(authority)?, after);
    }
    unescape(path, Part::Other)?;
    Ok(Url { raw_path: path.into(), ..url })
}

fn split_scheme(text: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = split_while(text, |c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    scheme.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(scheme).zip(rest.strip_prefix(':'))
}

fn host_of(authority: &str) -> Result<String, String> {
    let (credentials, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let host = match host.rsplit_once('[') {
        // Go drops whatever precedes the last bracket.
        Some((before, literal)) => bracketed_host(before, literal)?,
        None => {
            check_port(host.rfind(':').map_or("", |colon| host.split_at(colon).1))?;
            unescape_text(host, Part::Host)?
        }
    };
    if !credentials.bytes().all(|byte| is_unreserved_or(byte, b"!$&'()*+,;=:%@")) {
        return Err("net/url: invalid userinfo".into());
    }
    for part in credentials.splitn(2, ':') {
        unescape(part, Part::Other)?;
    }
    Ok(host)
}

fn bracketed_host(before: &str, literal: &str) -> Result<String, String> {
    let Some((inside, port)) = literal.rsplit_once(']') else {
        return Err(match before.rsplit_once(']') {
            Some((_, between)) => invalid_port(&format!("{between}[{literal}")),
            None => "missing ']' in host".into(),
        });
    };
    check_port(port)?;
    let (address, zone) = inside.split_at(inside.find("%25").unwrap_or(inside.len()));
    let (address, zone) = (unescape_text(address, Part::Host)?, unescape_text(zone, Part::Zone)?);
    if address.parse::<Ipv6Addr>().is_err() || zone == "%" {
        return Err("invalid IP-literal".into());
    }
    Ok(format!("[{address}{zone}]{port}"))
}

/// Checks the text after a host, which must be empty or a colon followed by any number of digits.
fn check_port(suffix: &str) -> Result<(), String> {
    if suffix.is_empty() || suffix.strip_prefix(':').is_some_and(is_decimal) {
        Ok(())
    } else {
        Err(invalid_port(suffix))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Host,
    Zone,
    Other,
}

impl Part {
    fn allows_plain(self, byte: u8) -> bool {
        self == Part::Other || !byte.is_ascii() || is_host_byte(byte)
    }

    fn allows_escaped(self, byte: u8) -> bool {
        match self {
            Part::Host => byte == b'%' || !byte.is_ascii(),
            Part::Zone => matches!(byte, b'%' | b' ') || is_host_byte(byte),
            Part::Other => true,
        }
    }
}

/// Decodes the name or the value of a query parameter, as `url.QueryUnescape` does.
pub(crate) fn unescape_query(text: &str) -> Option<String> {
    unescape_text(&text.replace('+', " "), Part::Other).ok()
}

fn unescape_text(text: &str, part: Part) -> Result<String, String> {
    unescape(text, part).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn unescape(text: &str, part: Part) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let Some((&first, after)) = rest.split_first() {
        if first == b'%' {
            let (escape, after) = rest.split_at(rest.len().min(3));
            let byte = escaped_byte(escape).filter(|&byte| part.allows_escaped(byte));
            bytes.push(byte.ok_or_else(|| format!("invalid URL escape {}", quote(escape)))?);
            rest = after;
        } else if part.allows_plain(first) {
            bytes.push(first);
            rest = after;
        } else {
            return Err(format!("invalid character {} in host name", quote(&[first])));
        }
    }
    Ok(bytes)
}

fn escaped_byte(escape: &[u8]) -> Option<u8> {
    let digits = str::from_utf8(escape.get(1..3)?).ok().filter(|digits| is_hex(digits))?;
    u8::from_str_radix(digits, 16).ok()
}

fn is_host_byte(byte: u8) -> bool {
    is_unreserved_or(byte, b"!$&'()*+,;=:[]<>\"")
}

fn is_unreserved_or(byte: u8, others: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || others.contains(&byte)
}

fn invalid_port(suffix: &str) -> String {
    format!("invalid port {} after host", quote(suffix.as_bytes()))
}

fn failure(url: &str, problem: &str) -> String {
    format!("parse {}: {problem}", quote(url.as_bytes()))
}

/// Quotes as Go's `%q` does, except that no character beyond ASCII is escaped.
fn quote(bytes: &[u8]) -> String {
    let mut quoted = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' | '\t' | '\n' | '\r' => quoted.extend(c.escape_default()),
                '\x07' => quoted.push_str(r"\a"),
                '\x08' => quoted.push_str(r"\b"),
                '\x0b' => quoted.push_str(r"\v"),
                '\x0c' => quoted.push_str(r"\f"),
                _ if c.is_ascii_control() => quoted.push_str(&format!(r"\x{:02x}", u32::from(c))),
                _ => quoted.push(c),
            }
        }
        quoted.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    quoted + "\""
}
