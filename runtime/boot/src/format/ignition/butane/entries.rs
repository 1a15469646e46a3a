//! The kinds of entry that several sections of a Butane config have.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::format::ignition::storage::data_url;
use crate::format::ignition::translator::{Section, Translator};

const SCHEMES: [&str; 7] = ["data", "http", "https", "tftp", "s3", "gs", "arn"];
pub(super) const NO_FILES: &str = "there are no local files here, so give the content itself";

/// A list in which no two entries have the same `identity`.
pub(super) fn distinct(
    t: &mut Translator<'_>,
    s: &mut Section,
    key: &str,
    identity: &str,
    read: impl Fn(&mut Translator<'_>, &mut Section) -> Value,
) -> Vec<Value> {
    let entries = t.list(s, key, read);
    let mut seen = BTreeSet::new();
    for (index, entry) in entries.iter().enumerate() {
        if entry[identity].as_str().is_some_and(|name| !name.is_empty() && !seen.insert(name)) {
            t.error(&format!("{}[{index}].{identity}", s.path_of(key)), "an earlier entry has the same");
        }
    }
    entries
}

/// Content, or where to fetch it.
pub(super) fn resource(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let is_local = s.has("local");
    t.refuse(s, "local", NO_FILES);
    let has_scheme = |url: &str| url.split_once(':').is_some_and(|(scheme, _)| SCHEMES.contains(&scheme));
    let mut source = t.optional(s, "source", &format!("a URL of the scheme {}", SCHEMES.join(", ")), has_scheme);
    let compression = t.optional(s, "compression", "gzip or empty", |name| matches!(name, "" | "gzip"));
    if let Value::String(text) = t.text(s, "inline") {
        if !source.is_null() || compression == "gzip" {
            t.error(&s.path_of("inline"), "cannot be combined with `source` or `compression`");
        }
        source = data_url(text.as_bytes()).into();
    }
    let headers = distinct(
        t,
        s,
        "http_headers",
        "name",
        |t, s| json!({"name": t.required(s, "name", "a name", |_| true), "value": t.text(s, "value")}),
    );
    let hash = t.nested(s, "verification", |t, s| t.optional(s, "hash", "sha512- or sha256- and a digest", is_hash));
    if !headers.is_empty() && !source.as_str().is_some_and(|url| url.starts_with("http")) {
        t.error(&s.path_of("http_headers"), "needs a `source` of the scheme http or https");
    }
    // Only an entry of a list must have content.
    if source.is_null() && !is_local && (!hash.is_null() || s.path.ends_with(']')) {
        t.error(&s.path, "needs `source` or `inline`");
    }
    json!({"source": source, "compression": compression, "httpHeaders": headers, "verification": {"hash": hash}})
}

fn is_hash(text: &str) -> bool {
    let is_digest = |prefix: &str, length| {
        text.strip_prefix(prefix).is_some_and(|sum| sum.len() == length && sum.chars().all(|c| c.is_ascii_hexdigit()))
    };
    is_digest("sha512-", 128) || is_digest("sha256-", 64)
}
