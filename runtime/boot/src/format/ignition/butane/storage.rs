//! Butane's `storage` section.

use serde_json::{Value, json};

use super::super::section::Section;
use super::super::storage::FORMATS;
use super::super::units::{settings, unit_name};
use super::resource::{NO_FILES, resource};

const RAID_LEVELS: &str = "linear raid0 0 stripe raid1 1 mirror raid4 4 raid5 5 raid6 6 raid10 10";

pub(super) fn storage(s: &mut Section<'_>) -> Value {
    s.refuse("trees", NO_FILES);
    json!({
        "disks": s.distinct("disks", "device", |s| json!({
            "device": s.path("device"),
            "wipeTable": s.flag("wipe_table"),
            "partitions": s.list("partitions", partition),
        })),
        "raid": s.distinct("raid", "name", raid),
        "luks": s.distinct("luks", "name", luks),
        "filesystems": s.distinct("filesystems", "device", filesystem),
        "files": s.distinct("files", "path", file),
        "directories": s.distinct("directories", "path", |s| {
            let mut node = s.node();
            node["mode"] = mode(s);
            node
        }),
        "links": s.distinct("links", "path", |s| s.link()),
    })
}

fn mode(s: &mut Section<'_>) -> Value {
    let mode = s.typed("mode", "an octal number such as 0644", |it| it.as_u64().is_some_and(|it| it <= 0o7777));
    // Decimal 644 is octal 01204, which is almost certainly a mistake.
    if let Some(decimal @ (600 | 640 | 644 | 660 | 664 | 666 | 700 | 744 | 750 | 755 | 770 | 775 | 777)) = mode.as_u64()
    {
        s.error("mode", &format!("{decimal} is read as decimal; write 0{decimal}"));
    }
    mode
}

fn file(s: &mut Section<'_>) -> Value {
    s.refuse("parent", "list the folders under `directories`");
    let mut file = s.node();
    file["mode"] = mode(s);
    file["append"] = s.list("append", resource).into();
    file["contents"] = s.nested("contents", resource);
    if file["overwrite"] == true && file["contents"]["source"].is_null() {
        s.error("overwrite", "needs `contents`");
    }
    file
}

fn partition(s: &mut Section<'_>) -> Value {
    let is_guid = |text: &str| {
        let is_hex = text.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
        text.is_empty() || (is_hex && text.split('-').map(str::len).eq([8, 4, 4, 4, 12]))
    };
    let is_label = |text: &str| text.len() <= 36 && !text.contains(':');
    let partition = json!({
        "label": s.optional("label", "at most 36 bytes, without `:`", is_label),
        "number": s.number("number"),
        "sizeMiB": s.number("size_mib"),
        "startMiB": s.number("start_mib"),
        "guid": s.optional("guid", "a GUID", is_guid),
        "typeGuid": s.optional("type_guid", "a GUID", is_guid),
        "resize": s.flag("resize"),
        "shouldExist": s.flag("should_exist"),
        "wipePartitionEntry": s.flag("wipe_partition_entry"),
    });
    if partition["label"].is_null() && partition["number"].as_u64().unwrap_or(0) == 0 {
        s.error("", "needs a `number` or a `label`");
    }
    partition
}

fn raid(s: &mut Section<'_>) -> Value {
    let raid = s.raid();
    if !RAID_LEVELS.split(' ').any(|level| raid["level"] == level) {
        s.error("level", &format!("must be one of: {RAID_LEVELS}"));
    }
    if raid["devices"].get(0).is_none() {
        s.error("", "needs `devices`");
    }
    raid
}

fn luks(s: &mut Section<'_>) -> Value {
    let clevis = |s: &mut Section<'_>| {
        json!({
            "tpm2": s.flag("tpm2"),
            "threshold": s.number("threshold"),
            "tang": s.distinct("tang", "url", |s| json!({
                "url": s.required("url", "an http or https URL", |url| url.starts_with("http")),
                "thumbprint": s.required("thumbprint", "a string", |_| true),
                "advertisement": s.text("advertisement"),
            })),
            "custom": s.nested("custom", |s| json!({
                "pin": s.text("pin"),
                "config": s.text("config"),
                "needsNetwork": s.flag("needs_network"),
            })),
        })
    };
    json!({
        "name": s.name(""),
        "device": s.path("device"),
        "label": s.text("label"),
        "uuid": s.text("uuid"),
        "options": s.texts("options"),
        "openOptions": s.texts("open_options"),
        "discard": s.flag("discard"),
        "wipeVolume": s.flag("wipe_volume"),
        "keyFile": s.nested("key_file", resource),
        "clevis": s.nested("clevis", clevis),
        "cex": s.nested("cex", |s| json!({"enabled": s.flag("enabled")})),
    })
}

/// The result has `withMountUnit`, which is not an Ignition field. [`add_mount_units`] removes it.
fn filesystem(s: &mut Section<'_>) -> Value {
    let is_format = |name: &str| name == "none" || FORMATS.iter().any(|format| format.0 == name);
    let filesystem = json!({
        "device": s.path("device"),
        "format": s.required("format", "ext4, btrfs, xfs, vfat, swap or none", is_format),
        "path": s.has("path").then(|| s.path("path")),
        "label": s.text("label"),
        "uuid": s.text("uuid"),
        "options": s.texts("options"),
        "mountOptions": s.texts("mount_options"),
        "wipeFilesystem": s.flag("wipe_filesystem"),
        "withMountUnit": s.flag("with_mount_unit"),
    });
    let (format, length) = (&filesystem["format"], filesystem["label"].as_str().map_or(0, str::len));
    if let Some((name, longest)) = FORMATS.iter().find(|(name, longest)| format == name && length > *longest) {
        s.error("label", &format!("a label of {name} has at most {longest} bytes"));
    }
    if filesystem["withMountUnit"] == true {
        if format == "none" || (format != "swap" && filesystem["path"].is_null()) {
            s.error("with_mount_unit", "needs a `path` and a `format`");
        }
        let is_unsafe = |text: &str| text.contains(char::is_control) || text.ends_with('\\') || text.trim() != text;
        let places = [&filesystem["device"], &filesystem["path"]].into_iter().filter_map(Value::as_str);
        if places.chain(mount_options(&filesystem)).any(is_unsafe) {
            s.error("", "a unit cannot hold a control character, a space at either end, or a final backslash");
        }
    }
    filesystem
}

fn mount_options(filesystem: &Value) -> impl Iterator<Item = &str> {
    filesystem["mountOptions"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Adds the units that `with_mount_unit` asks for. They come first, so that the user's units override them.
pub(super) fn add_mount_units(config: &mut Value) {
    let volumes = config["storage"]["luks"].as_array().cloned().unwrap_or_default();
    let filesystems = config.pointer_mut("/storage/filesystems").and_then(Value::as_array_mut).into_iter().flatten();
    let mut units = Vec::new();
    for filesystem in filesystems {
        if filesystem.as_object_mut().and_then(|keys| keys.remove("withMountUnit")) == Some(Value::Bool(true)) {
            units.extend(mount_unit(filesystem, &volumes));
        }
    }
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
