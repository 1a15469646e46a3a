//! Butane's resources, which give either some content or the URL to fetch it from.

use serde_json::{Value, json};

use crate::format::ignition::section::Section;
use crate::format::ignition::storage::data_url;

const SCHEMES: [&str; 7] = ["data", "http", "https", "tftp", "s3", "gs", "arn"];
pub(super) const NO_FILES: &str = "there are no local files here, so give the content itself";

pub(super) fn resource(s: &mut Section<'_>) -> Value {
    let is_local = s.has("local");
    s.refuse("local", NO_FILES);
    let has_scheme = |url: &str| url.split_once(':').is_some_and(|(scheme, _)| SCHEMES.contains(&scheme));
    let mut source = s.optional("source", &format!("a URL of the scheme {}", SCHEMES.join(", ")), has_scheme);
    let compression = s.optional("compression", "gzip or empty", |name| matches!(name, "" | "gzip"));
    if let Value::String(text) = s.text("inline") {
        if !source.is_null() || compression == "gzip" {
            s.error("inline", "cannot be combined with `source` or `compression`");
        }
        source = data_url(text.as_bytes()).into();
    }
    let header =
        |s: &mut Section<'_>| json!({"name": s.required("name", "a name", |_| true), "value": s.text("value")});
    let headers = s.distinct("http_headers", "name", header);
    let hash = s.nested("verification", |s| s.optional("hash", "sha512- or sha256- and a digest", is_hash));
    if !headers.is_empty() && !source.as_str().is_some_and(|url| url.starts_with("http")) {
        s.error("http_headers", "needs a `source` of the scheme http or https");
    }
    // A resource may be empty, unless it is an item of a list or has a hash.
    if source.is_null() && !is_local && (!hash.is_null() || s.path.ends_with(']')) {
        s.error("", "needs `source` or `inline`");
    }
    json!({"source": source, "compression": compression, "httpHeaders": headers, "verification": {"hash": hash}})
}

fn is_hash(text: &str) -> bool {
    let is_digest = |prefix: &str, length| {
        text.strip_prefix(prefix).is_some_and(|sum| sum.len() == length && sum.chars().all(|c| c.is_ascii_hexdigit()))
    };
    is_digest("sha512-", 128) || is_digest("sha256-", 64)
}
