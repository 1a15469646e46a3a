//! Translates a Butane config to Ignition. Unlike Butane, it is given no folder of local files.

mod specification;
mod storage;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::storage::data_url;
use super::translator::{Section, Translator, UNIT_TYPES};
use crate::{Origin, Problems};

pub(super) use specification::Specification;

const SCHEMES: [&str; 7] = ["data", "http", "https", "tftp", "s3", "gs", "arn"];
const NO_FILES: &str = "there are no local files here, so give the content itself";

/// The config without its version, and the least minor version of Ignition 3 that has all that it uses.
pub(super) fn translate(text: &str, outer: &Specification, origin: &Origin, problems: &mut Problems) -> (Value, u8) {
    let mut translator = Translator { language: "Butane config", origin, problems };
    let Some(mut root) = translator.root(text) else { return (json!({}), 0) };
    let mut needed = 0;
    if let Some(own) = own_specification(&mut translator, &mut root) {
        if own.minor != outer.minor {
            let message = format!("{own} gives Ignition 3.{}.0, but {outer} gives 3.{}.0", own.minor, outer.minor);
            translator.error("version", &message);
        }
        needed = own.check(&root, &mut translator);
    }
    let mut config = translator.finish(root, config);
    storage::add_mount_units(&mut config);
    (config, needed)
}

fn own_specification(t: &mut Translator<'_>, root: &mut Section) -> Option<Specification> {
    let variant = t.required(root, "variant", "a Butane variant such as fcos", |_| true);
    let version = t.required(root, "version", "a Butane version such as 1.4.0", |_| true);
    if variant.is_empty() || version.is_empty() {
        return None;
    }
    Specification::find(&variant, &version).map_err(|error| t.error("version", &error)).ok()
}

fn config(t: &mut Translator<'_>, s: &mut Section) -> Value {
    t.refuse(s, "boot_device", "spell it out under `storage`");
    t.refuse(s, "grub", "write GRUB's `user.cfg` under `storage.files`");
    ["metadata", "openshift"].iter().for_each(|key| t.refuse(s, key, "the output is no MachineConfig"));
    json!({
        "ignition": t.nested(s, "ignition", ignition),
        "kernelArguments": t.nested(s, "kernel_arguments", |t, s| json!({
            "shouldExist": t.texts(s, "should_exist"),
            "shouldNotExist": t.texts(s, "should_not_exist"),
        })),
        "passwd": t.nested(s, "passwd", |t, s| json!({
            "users": distinct(t, s, "users", "name", user),
            "groups": distinct(t, s, "groups", "name", |t, s| removable(t.group(s), t, s)),
        })),
        "storage": t.nested(s, "storage", storage::storage),
        "systemd": t.nested(s, "systemd", |t, s| json!({"units": distinct(t, s, "units", "name", unit)})),
    })
}

/// A list in which no two entries have the same `identity`.
fn distinct(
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

fn ignition(t: &mut Translator<'_>, s: &mut Section) -> Value {
    json!({
        "config": t.nested(s, "config", |t, s| {
            t.refuse(s, "replace", "it would discard the generated config, so use `merge`");
            json!({"merge": t.list(s, "merge", resource)})
        }),
        "proxy": t.nested(s, "proxy", |t, s| json!({
            "httpProxy": t.text(s, "http_proxy"),
            "httpsProxy": t.text(s, "https_proxy"),
            "noProxy": t.texts(s, "no_proxy"),
        })),
        "security": t.nested(s, "security", |t, s| json!({"tls": t.nested(s, "tls", |t, s| {
            json!({"certificateAuthorities": t.list(s, "certificate_authorities", resource)})
        })})),
        "timeouts": t.nested(s, "timeouts", Translator::timeouts),
    })
}

/// Content, or where to fetch it.
fn resource(t: &mut Translator<'_>, s: &mut Section) -> Value {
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

fn unit(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let contents = |t: &mut Translator<'_>, s: &mut Section| {
        t.refuse(s, "contents_local", NO_FILES);
        t.text(s, "contents")
    };
    let dropin =
        |t: &mut Translator<'_>, s: &mut Section| json!({"name": t.name(s, "conf"), "contents": contents(t, s)});
    json!({
        "name": t.name(s, &format!("{UNIT_TYPES} snapshot")),
        "enabled": t.flag(s, "enabled"),
        "mask": t.flag(s, "mask"),
        "contents": contents(t, s),
        "dropins": distinct(t, s, "dropins", "name", dropin),
    })
}

fn user(t: &mut Translator<'_>, s: &mut Section) -> Value {
    t.refuse(s, "ssh_authorized_keys_local", NO_FILES);
    let mut user = t.user(s);
    // Ignition refuses a key that is listed twice.
    if let Value::Array(keys) = &mut user["sshAuthorizedKeys"] {
        let mut seen = BTreeSet::new();
        keys.retain(|key| seen.insert(key.to_string()));
    }
    removable(user, t, s)
}

fn removable(mut account: Value, t: &mut Translator<'_>, s: &mut Section) -> Value {
    account["shouldExist"] = t.flag(s, "should_exist");
    account
}
