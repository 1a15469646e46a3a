//! Translates a Butane config to Ignition. Unlike Butane, it can't read local files.

mod resource;
mod specification;
mod storage;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use self::resource::{NO_FILES, resource};
use super::section::{Section, UNIT_TYPES};
use crate::{Origin, Problems};

pub(super) use specification::Specification;

/// Returns the config without its version, and the lowest minor version of Ignition 3 that supports all of it.
pub(super) fn translate(text: &str, outer: &Specification, origin: &Origin, problems: &mut Problems) -> (Value, u8) {
    let Some(mut root) = Section::root("Butane config", text, origin, problems) else { return (json!({}), 0) };
    let mut needed = 0;
    if let Some(own) = own_specification(&mut root) {
        if own.minor != outer.minor {
            let message = format!("{own} gives Ignition 3.{}.0, but {outer} gives 3.{}.0", own.minor, outer.minor);
            root.error("version", &message);
        }
        needed = own.check(&root.entries.clone(), "", "", &mut root);
    }
    let mut config = root.finish(config);
    storage::add_mount_units(&mut config);
    (config, needed)
}

fn own_specification(root: &mut Section<'_>) -> Option<Specification> {
    let variant = root.required("variant", "a Butane variant such as fcos", |_| true);
    let version = root.required("version", "a Butane version such as 1.4.0", |_| true);
    if variant.is_empty() || version.is_empty() {
        return None;
    }
    Specification::find(&variant, &version).map_err(|error| root.error("version", &error)).ok()
}

fn config(s: &mut Section<'_>) -> Value {
    s.refuse("boot_device", "define its disks and filesystems under `storage`");
    s.refuse("grub", "write GRUB's `user.cfg` under `storage.files`");
    s.refuse("metadata", "the output is not a MachineConfig");
    s.refuse("openshift", "the output is not a MachineConfig");
    json!({
        "ignition": s.nested("ignition", ignition),
        "kernelArguments": s.nested("kernel_arguments", |s| json!({
            "shouldExist": s.texts("should_exist"),
            "shouldNotExist": s.texts("should_not_exist"),
        })),
        "passwd": s.nested("passwd", |s| json!({
            "users": s.distinct("users", "name", user),
            "groups": s.distinct("groups", "name", |s| removable(s.group(), s)),
        })),
        "storage": s.nested("storage", storage::storage),
        "systemd": s.nested("systemd", |s| json!({"units": s.distinct("units", "name", unit)})),
    })
}

fn ignition(s: &mut Section<'_>) -> Value {
    json!({
        "config": s.nested("config", |s| {
            s.refuse("replace", "it would discard the generated config, so use `merge`");
            json!({"merge": s.list("merge", resource)})
        }),
        "proxy": s.nested("proxy", |s| json!({
            "httpProxy": s.text("http_proxy"),
            "httpsProxy": s.text("https_proxy"),
            "noProxy": s.texts("no_proxy"),
        })),
        "security": s.nested("security", |s| json!({"tls": s.nested("tls", |s| {
            json!({"certificateAuthorities": s.list("certificate_authorities", resource)})
        })})),
        "timeouts": s.nested("timeouts", |s| s.timeouts()),
    })
}

fn unit(s: &mut Section<'_>) -> Value {
    let contents = |s: &mut Section<'_>| {
        s.refuse("contents_local", NO_FILES);
        s.text("contents")
    };
    let dropin = |s: &mut Section<'_>| json!({"name": s.name("conf"), "contents": contents(s)});
    json!({
        "name": s.name(&format!("{UNIT_TYPES} snapshot")),
        "enabled": s.flag("enabled"),
        "mask": s.flag("mask"),
        "contents": contents(s),
        "dropins": s.distinct("dropins", "name", dropin),
    })
}

fn user(s: &mut Section<'_>) -> Value {
    s.refuse("ssh_authorized_keys_local", NO_FILES);
    let mut user = s.user();
    // Ignition refuses a key that is listed twice.
    if let Value::Array(keys) = &mut user["sshAuthorizedKeys"] {
        let mut seen = BTreeSet::new();
        keys.retain(|key| seen.insert(key.to_string()));
    }
    removable(user, s)
}

fn removable(mut account: Value, s: &mut Section<'_>) -> Value {
    account["shouldExist"] = s.flag("should_exist");
    account
}
