//! Translates a Container Linux Config, which was made for Ignition 2, to Ignition 3.

use serde_json::{Value, json};

use super::section::{Section, UNIT_TYPES};
use super::storage::data_url;
use crate::{Origin, Problems};

/// Sections that generate units for one distribution.
const DISTRIBUTION_SECTIONS: [&str; 5] = ["docker", "etcd", "flannel", "locksmith", "update"];

pub(super) fn translate(text: &str, origin: &Origin, problems: &mut Problems) -> Value {
    Section::root("Container Linux Config", text, origin, problems).map_or(json!({}), |root| root.finish(config))
}

fn config(root: &mut Section<'_>) -> Value {
    for key in DISTRIBUTION_SECTIONS {
        root.refuse(key, "write its unit or file instead");
    }
    let networks = root.nested("networkd", |s| s.list("units", network).into());
    let network_files = networks.as_array().into_iter().flatten().filter_map(Value::as_array).flatten();
    let mut storage = root.nested("storage", storage);
    let files = storage["files"].as_array().into_iter().flatten().chain(network_files).cloned().collect();
    storage["files"] = files;
    let user = |s: &mut Section<'_>| {
        s.refuse("create", "put its keys on the user itself");
        s.user()
    };
    json!({
        "ignition": root.nested("ignition", ignition),
        "storage": storage,
        "systemd": root.nested("systemd", |s| json!({"units": s.list("units", unit)})),
        "passwd": root.nested("passwd", |s| {
            json!({"users": s.list("users", user), "groups": s.list("groups", |s| s.group())})
        }),
    })
}

fn ignition(s: &mut Section<'_>) -> Value {
    s.refuse("config", "a config made for Ignition 2 cannot be merged into this one");
    let authority = |s: &mut Section<'_>| json!({"source": s.text("source"), "verification": s.nested("verification", verification)});
    let tls = |s: &mut Section<'_>| json!({"certificateAuthorities": s.list("certificate_authorities", authority)});
    json!({
        "security": s.nested("security", |s| json!({"tls": s.nested("tls", tls)})),
        "timeouts": s.nested("timeouts", |s| s.timeouts()),
    })
}

fn storage(s: &mut Section<'_>) -> Value {
    json!({
        "disks": s.list("disks", disk),
        "raid": s.list("raid", |s| s.raid()),
        "filesystems": s.list("filesystems", filesystem),
        "files": s.list("files", file),
        "directories": s.list("directories", |s| {
            check_filesystem(s);
            let mut node = s.node();
            node["mode"] = mode(s);
            node
        }),
        "links": s.list("links", |s| {
            check_filesystem(s);
            s.link()
        }),
    })
}

fn check_filesystem(s: &mut Section<'_>) {
    if s.text("filesystem").as_str().is_some_and(|name| name != "root") {
        s.error("filesystem", "only `root` is supported, as Ignition 3 has no named filesystems");
    }
}

fn mode(s: &mut Section<'_>) -> Value {
    s.typed("mode", "an octal number from 0 to 0777", |mode| mode.as_u64().is_some_and(|mode| mode <= 0o777))
}

fn file(s: &mut Section<'_>) -> Value {
    check_filesystem(s);
    let mut file = s.node();
    file["mode"] = mode(s);
    let mut contents = s.nested("contents", contents);
    if contents.is_null() {
        contents = json!({"source": "data:,"});
    }
    if s.flag("append") == true {
        file["append"] = json!([contents]);
        file["overwrite"] = Value::Null;
    } else {
        file["contents"] = contents;
        // Ignition 2 replaced a file unless told not to.
        file["overwrite"] = (file["overwrite"] != false).into();
    }
    file
}

fn contents(s: &mut Section<'_>) -> Value {
    s.refuse("local", "use `inline`");
    let remote = s.nested("remote", |s| {
        json!({
            "source": s.required("url", "a URL", |url| url.contains(':')),
            "compression": s.text("compression"),
            "verification": s.nested("verification", verification),
        })
    });
    match s.text("inline") {
        Value::String(_) if !remote.is_null() => s.error("", "has both `inline` and `remote`"),
        Value::String(text) => return json!({"source": data_url(text.as_bytes())}),
        _ => {}
    }
    remote
}

fn verification(s: &mut Section<'_>) -> Value {
    let hash = s.nested("hash", |s| {
        let function = s.required("function", "sha512 or sha256", |name| matches!(name, "sha512" | "sha256"));
        format!("{function}-{}", s.required("sum", "a checksum", |_| true)).into()
    });
    json!({"hash": hash})
}

fn disk(s: &mut Section<'_>) -> Value {
    let mut partitions = s.list("partitions", |s| {
        json!({
            "label": s.text("label"),
            "number": s.number("number"),
            "sizeMiB": mebibytes(s, "size"),
            "startMiB": mebibytes(s, "start"),
            "guid": s.text("guid"),
            "typeGuid": type_guid(s),
        })
    });
    for (index, partition) in partitions.iter_mut().enumerate() {
        if partition["label"].is_null() && partition["number"].as_u64().unwrap_or(0) == 0 {
            partition["number"] = (index + 1).into();
        }
    }
    json!({"device": s.path("device"), "wipeTable": s.flag("wipe_table"), "partitions": partitions})
}

fn type_guid(s: &mut Section<'_>) -> Value {
    let value = s.text("type_guid");
    match value.as_str() {
        Some("raid_containing_root") => "be9067b9-ea49-4f15-b4f6-f36f8c9e1818".into(),
        Some("linux_filesystem_data") => "0fc63daf-8483-4772-8e79-3d69d8477de4".into(),
        Some("swap_partition") => "0657fd6d-a4ab-43c4-84e5-0933c84b4f4f".into(),
        Some("raid_partition") => "a19d880f-05fc-4d3b-a006-743f0f84911e".into(),
        _ => value,
    }
}

/// Reads a size in MiB. Units are powers of 1024, whether they are written as `MB` or as `MiB`.
fn mebibytes(s: &mut Section<'_>, key: &str) -> Value {
    let parse = |value: &Value| {
        if *value == 0 || *value == "0" {
            return Some(0);
        }
        let text = value.as_str()?.strip_suffix('B')?.trim_end_matches('i');
        let units = [('M', 1), ('G', 1 << 10), ('T', 1 << 20)];
        units.iter().find_map(|(unit, factor)| text.strip_suffix(*unit)?.parse::<u64>().ok()?.checked_mul(*factor))
    };
    parse(&s.typed(key, "a whole number of MiB, GiB or TiB", |value| parse(value).is_some())).into()
}

fn filesystem(s: &mut Section<'_>) -> Value {
    // The name is only used to put files on the filesystem, which `check_filesystem` rejects.
    s.text("name");
    s.refuse("path", "use `mount`");
    let filesystem = s.nested("mount", |s| {
        s.refuse("create", "use `wipe_filesystem` and `options`");
        let formats = ["ext4", "btrfs", "xfs", "vfat", "swap"];
        json!({
            "device": s.path("device"),
            "format": s.required("format", &formats.join(" or "), |format| formats.contains(&format)),
            "wipeFilesystem": s.flag("wipe_filesystem"),
            "label": s.text("label"),
            "uuid": s.text("uuid"),
            "options": s.texts("options"),
        })
    });
    if filesystem.is_null() {
        s.error("", "needs `mount`");
    }
    filesystem
}

fn dropins(s: &mut Section<'_>) -> Vec<Value> {
    s.list("dropins", |s| json!({"name": s.name("conf"), "contents": s.text("contents")}))
}

fn unit(s: &mut Section<'_>) -> Value {
    let (enable, enabled) = (s.flag("enable"), s.flag("enabled"));
    json!({
        "name": s.name(UNIT_TYPES),
        "enabled": if enabled.is_null() && enable == true { enable } else { enabled },
        "mask": s.flag("mask"),
        "contents": s.text("contents"),
        "dropins": dropins(s),
    })
}

/// Translates a networkd unit and its drop-ins to files.
fn network(s: &mut Section<'_>) -> Value {
    let path = format!("/etc/systemd/network/{}", s.name("link netdev network"));
    let file = |path: String, text: &Value| {
        let source = data_url(text.as_str()?.as_bytes());
        Some(json!({"path": path, "mode": 0o644, "overwrite": true, "contents": {"source": source}}))
    };
    let unit = file(path.clone(), &s.text("contents"));
    let dropin = |dropin: Value| file(format!("{path}.d/{}", dropin["name"].as_str()?), &dropin["contents"]);
    unit.into_iter().chain(dropins(s).into_iter().filter_map(dropin)).collect()
}
