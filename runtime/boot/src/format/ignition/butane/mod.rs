//! Translates a Butane config to Ignition. Unlike Butane, it is given no folder of local files.

mod entries;
mod specification;
mod storage;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use self::entries::{NO_FILES, distinct, resource};
use super::translator::{Section, Translator, UNIT_TYPES};
use crate::{Origin, Problems};

pub(super) use specification::Specification;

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
