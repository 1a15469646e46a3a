//! Butane's `storage` section.

use serde_json::{Value, json};

use super::super::storage::FORMATS;
use super::super::translator::{Section, Translator};
use super::super::units::{settings, unit_name};
use super::entries::{NO_FILES, distinct, resource};

const RAID_LEVELS: &str = "linear raid0 0 stripe raid1 1 mirror raid4 4 raid5 5 raid6 6 raid10 10";

pub(super) fn storage(t: &mut Translator<'_>, s: &mut Section) -> Value {
    t.refuse(s, "trees", NO_FILES);
    json!({
        "disks": distinct(t, s, "disks", "device", |t, s| json!({
            "device": t.path(s, "device"),
            "wipeTable": t.flag(s, "wipe_table"),
            "partitions": t.list(s, "partitions", partition),
        })),
        "raid": distinct(t, s, "raid", "name", raid),
        "luks": distinct(t, s, "luks", "name", luks),
        "filesystems": distinct(t, s, "filesystems", "device", filesystem),
        "files": distinct(t, s, "files", "path", file),
        "directories": distinct(t, s, "directories", "path", |t, s| {
            let mut node = t.node(s);
            node["mode"] = mode(t, s);
            node
        }),
        "links": distinct(t, s, "links", "path", |t, s| t.link(s)),
    })
}

fn mode(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let mode = t.typed(s, "mode", "an octal number such as 0644", |it| it.as_u64().is_some_and(|it| it <= 0o7777));
    // 644 is 01204, which nobody means.
    if let Some(decimal @ (600 | 640 | 644 | 660 | 664 | 666 | 700 | 744 | 750 | 755 | 770 | 775 | 777)) = mode.as_u64()
    {
        t.error(&s.path_of("mode"), &format!("{decimal} is read as decimal; write 0{decimal}"));
    }
    mode
}

fn file(t: &mut Translator<'_>, s: &mut Section) -> Value {
    t.refuse(s, "parent", "list the folders under `directories`");
    let mut file = t.node(s);
    file["mode"] = mode(t, s);
    file["append"] = t.list(s, "append", resource).into();
    file["contents"] = t.nested(s, "contents", resource);
    if file["overwrite"] == true && file["contents"]["source"].is_null() {
        t.error(&s.path_of("overwrite"), "needs `contents`");
    }
    file
}

fn partition(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let is_guid = |text: &str| {
        let is_hex = text.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
        text.is_empty() || (is_hex && text.split('-').map(str::len).eq([8, 4, 4, 4, 12]))
    };
    let is_label = |text: &str| text.len() <= 36 && !text.contains(':');
    let partition = json!({
        "label": t.optional(s, "label", "at most 36 bytes, without `:`", is_label),
        "number": t.number(s, "number"),
        "sizeMiB": t.number(s, "size_mib"),
        "startMiB": t.number(s, "start_mib"),
        "guid": t.optional(s, "guid", "a GUID", is_guid),
        "typeGuid": t.optional(s, "type_guid", "a GUID", is_guid),
        "resize": t.flag(s, "resize"),
        "shouldExist": t.flag(s, "should_exist"),
        "wipePartitionEntry": t.flag(s, "wipe_partition_entry"),
    });
    if partition["label"].is_null() && partition["number"].as_u64().unwrap_or(0) == 0 {
        t.error(&s.path, "needs a `number` or a `label`");
    }
    partition
}

fn raid(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let raid = t.raid(s);
    if !RAID_LEVELS.split(' ').any(|level| raid["level"] == level) {
        t.error(&s.path_of("level"), &format!("must be one of: {RAID_LEVELS}"));
    }
    if raid["devices"].get(0).is_none() {
        t.error(&s.path, "needs `devices`");
    }
    raid
}

fn luks(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let clevis = |t: &mut Translator<'_>, s: &mut Section| {
        json!({
            "tpm2": t.flag(s, "tpm2"),
            "threshold": t.number(s, "threshold"),
            "tang": distinct(t, s, "tang", "url", |t, s| json!({
                "url": t.required(s, "url", "an http or https URL", |url| url.starts_with("http")),
                "thumbprint": t.required(s, "thumbprint", "a string", |_| true),
                "advertisement": t.text(s, "advertisement"),
            })),
            "custom": t.nested(s, "custom", |t, s| json!({
                "pin": t.text(s, "pin"),
                "config": t.text(s, "config"),
                "needsNetwork": t.flag(s, "needs_network"),
            })),
        })
    };
    json!({
        "name": t.name(s, ""),
        "device": t.path(s, "device"),
        "label": t.text(s, "label"),
        "uuid": t.text(s, "uuid"),
        "options": t.texts(s, "options"),
        "openOptions": t.texts(s, "open_options"),
        "discard": t.flag(s, "discard"),
        "wipeVolume": t.flag(s, "wipe_volume"),
        "keyFile": t.nested(s, "key_file", resource),
        "clevis": t.nested(s, "clevis", clevis),
        "cex": t.nested(s, "cex", |t, s| json!({"enabled": t.flag(s, "enabled")})),
    })
}

/// It keeps `withMountUnit`, which Ignition lacks, for [`add_mount_units`].
fn filesystem(t: &mut Translator<'_>, s: &mut Section) -> Value {
    let is_format = |name: &str| name == "none" || FORMATS.iter().any(|format| format.0 == name);
    let filesystem = json!({
        "device": t.path(s, "device"),
        "format": t.required(s, "format", "ext4, btrfs, xfs, vfat, swap or none", is_format),
        "path": s.has("path").then(|| t.path(s, "path")),
        "label": t.text(s, "label"),
        "uuid": t.text(s, "uuid"),
        "options": t.texts(s, "options"),
        "mountOptions": t.texts(s, "mount_options"),
        "wipeFilesystem": t.flag(s, "wipe_filesystem"),
        "withMountUnit": t.flag(s, "with_mount_unit"),
    });
    let (format, length) = (&filesystem["format"], filesystem["label"].as_str().map_or(0, str::len));
    if let Some((name, longest)) = FORMATS.iter().find(|(name, longest)| format == name && length > *longest) {
        t.error(&s.path_of("label"), &format!("a label of {name} has at most {longest} bytes"));
    }
    if filesystem["withMountUnit"] == true {
        if format == "none" || (format != "swap" && filesystem["path"].is_null()) {
            t.error(&s.path_of("with_mount_unit"), "needs a `path` and a `format`");
        }
        let is_unsafe = |text: &str| text.contains(char::is_control) || text.ends_with('\\') || text.trim() != text;
        let places = [&filesystem["device"], &filesystem["path"]].into_iter().filter_map(Value::as_str);
        if places.chain(mount_options(&filesystem)).any(is_unsafe) {
            t.error(&s.path, "a unit cannot hold a control character, a space at either end, or a final backslash");
        }
    }
    filesystem
}

fn mount_options(filesystem: &Value) -> impl Iterator<Item = &str> {
    filesystem["mountOptions"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Adds the units that `with_mount_unit` asks for. They come first, so that the config's own are merged over them.
pub(super) fn add_mount_units(config: &mut Value) {
    let volumes = config["storage"]["luks"].as_array().cloned().unwrap_or_default();
    let filesystems = config.pointer_mut("/storage/filesystems").and_then(Value::as_array_mut).into_iter().flatten();
    let unit = |filesystem: &mut Value| {
        let is_wanted = filesystem.as_object_mut()?.remove("withMountUnit")? == true;
        is_wanted.then(|| mount_unit(filesystem, &volumes))?
    };
    let mut units: Vec<_> = filesystems.filter_map(unit).collect();
    units.extend(config["systemd"]["units"].as_array().cloned().unwrap_or_default());
    config["systemd"] = json!({"units": units});
}

fn mount_unit(filesystem: &Value, volumes: &[Value]) -> Option<Value> {
    let (device, format) = (filesystem["device"].as_str()?, filesystem["format"].as_str()?);
    let volume = device.strip_prefix("/dev/mapper/").or(device.strip_prefix("/dev/disk/by-id/dm-name-"));
    let needs_network = |clevis: &Value| clevis["tang"].get(0).is_some() || clevis["custom"]["needsNetwork"] == true;
    let is_remote = volumes.iter().any(|it| it["name"].as_str() == volume && needs_network(&it["clevis"]));
    let options = mount_options(filesystem).chain(is_remote.then_some("_netdev")).collect::<Vec<_>>().join(",");
    let options = ("Options", Some(options.as_str()).filter(|options| !options.is_empty()));
    let (name, body, target) = if format == "swap" {
        (unit_name(device, "swap"), format!("[Swap]\n{}", settings(&[("What", Some(device)), options])), "swap")
    } else {
        let (path, check) = (filesystem["path"].as_str()?, format!("systemd-fsck@{}", unit_name(device, "service")));
        let mount = settings(&[("What", Some(device)), ("Where", Some(path)), ("Type", Some(format)), options]);
        let body = format!("[Unit]\nRequires={check}\nAfter={check}\n\n[Mount]\n{mount}");
        (unit_name(path, "mount"), body, if is_remote { "remote-fs" } else { "local-fs" })
    };
    Some(json!({"name": name, "enabled": true, "contents": format!("{body}\n[Install]\nRequiredBy={target}.target\n")}))
}
