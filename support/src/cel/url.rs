//! URLs and their parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Budget, Error, Result, Value};
use crate::format::uri;

/// An absolute URL or path.
#[derive(Clone, Debug)]
pub struct Url {
    parts: uri::Url,
    /// The text after the scheme, escaped as the server writes it out to compare two URLs.
    rest: String,
}

impl PartialEq for Url {
    fn eq(&self, other: &Self) -> bool {
        self.parts.scheme == other.parts.scheme && self.rest == other.rest
    }
}

/// `url(text)`.
pub fn url(budget: &Budget, text: &Value) -> Result<Value> {
    let text = budget.read_text(text, "url")?;
    let parts = uri::parse_request_uri(text).and_then(|_| uri::parse(text));
    let parts =
        parts.map_err(|reason| Error::new(format!("URL parse error during conversion from string: {reason}")))?;
    let rest = text.get(parts.scheme.len()..).unwrap_or(text);
    let (location, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let escaped = |byte: u8| if byte.is_ascii_graphic() { char::from(byte).into() } else { format!("%{byte:02X}") };
    let rest = location.bytes().map(escaped).collect::<String>() + query;
    Ok(Value::Url(Arc::new(Url { parts, rest })))
}

/// `isURL(text)`.
pub fn is_url(budget: &Budget, text: &Value) -> Result<bool> {
    Ok(uri::parse_request_uri(budget.read_text(text, "isURL")?).is_ok())
}

/// `url.getScheme()`.
pub fn scheme(budget: &Budget, url: &Value) -> Result<String> {
    Ok(parts(budget, url, "getScheme")?.scheme.clone())
}

/// `url.getHost()`.
pub fn host(budget: &Budget, url: &Value) -> Result<String> {
    Ok(parts(budget, url, "getHost")?.host.clone())
}

/// `url.getHostname()`.
pub fn hostname(budget: &Budget, url: &Value) -> Result<String> {
    Ok(parts(budget, url, "getHostname")?.hostname().to_owned())
}

/// `url.getPort()`.
pub fn port(budget: &Budget, url: &Value) -> Result<String> {
    Ok(parts(budget, url, "getPort")?.port().to_owned())
}

/// `url.getEscapedPath()`.
pub fn escaped_path(budget: &Budget, url: &Value) -> Result<String> {
    Ok(parts(budget, url, "getEscapedPath")?.escaped_path())
}

/// `url.getQuery()`, which leaves out malformed parameters.
pub fn query(budget: &Budget, url: &Value) -> Result<Value> {
    let mut parameters: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for parameter in parts(budget, url, "getQuery")?.raw_query.split('&') {
        budget.allocate(1)?;
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        if let (Some(name), Some(value)) = (uri::unescape_query(name), uri::unescape_query(value))
            && !parameter.is_empty()
            && !parameter.contains(';')
        {
            parameters.entry(name).or_default().push(value);
        }
    }
    Ok(Value::map(parameters.into_iter().map(|(name, values)| (name.into(), Value::list(values)))))
}

fn parts<'a>(budget: &Budget, url: &'a Value, function: &str) -> Result<&'a uri::Url> {
    let Value::Url(url) = url else { return Err(Error::no_function(function, &[url])) };
    budget.allocate_text(url.parts.scheme.len() + url.rest.len())?;
    Ok(&url.parts)
}
