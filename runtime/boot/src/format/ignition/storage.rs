//! Files, disks and filesystems.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::format::body::{Body, device_path};
use crate::format::choices::Format;
use crate::jinja::Reader;
use crate::plan::{Disk, File, Filesystem, Layout, Mount, Plan, components, is_under};
use crate::{Origin, Problems};

/// The filesystem types that Ignition can create, each with the maximum length of its label.
pub(super) const FORMATS: [(&str, usize); 5] = [("ext4", 16), ("btrfs", 256), ("xfs", 12), ("vfat", 11), ("swap", 15)];

/// A data URL in percent encoding or base64, whichever is shorter.
pub(super) fn data_url(bytes: &[u8]) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'/').remove(b'+').remove(b'=');
    let escaped = format!("data:,{}", percent_encode(bytes, ESCAPED));
    let encoded = format!("data:;base64,{}", BASE64_STANDARD.encode(bytes));
    if escaped.len() <= encoded.len() { escaped } else { encoded }
}

/// An absolute path without empty or `.` components, as Ignition requires.
pub(super) fn simplified(path: &str) -> String {
    format!("/{}", components(path).join("/"))
}

pub(super) fn file(file: &File, reader: &mut Reader<'_>) -> Value {
    if file.mode.is_some_and(|mode| mode > 0o777) {
        refuse("the setuid, setgid and sticky bits; use chmod in a command", &file.origin, reader.problems);
    }
    let owner = file.owner.clone().unwrap_or_default();
    let mut account = |name: Option<String>| {
        // A new file belongs to root by default, and leaving that out keeps the config small.
        let name = name.filter(|name| name != "root" || file.append)?;
        Some(json!({"name": reader.string(&name, &file.origin.member("owner"))}))
    };
    let (user, group) = (account(owner.user), account(owner.group));
    let content = match Body::read(&file.content, reader) {
        Body::Text(text) => json!({"source": data_url(text.to_string().as_bytes())}),
        Body::Bytes(bytes) => json!({"source": data_url(bytes)}),
        Body::Gzip(bytes) => json!({"source": data_url(bytes), "compression": "gzip"}),
    };
    json!({
        "path": simplified(&reader.string(&file.path, &file.origin.field("path"))),
        "mode": file.mode.or((!file.append).then_some(0o644)),
        "user": user,
        "group": group,
        "overwrite": (!file.append).then_some(true),
        "contents": (!file.append).then_some(&content),
        "append": file.append.then_some([&content]),
    })
}

pub(super) fn disk(disk: &Disk, reader: &mut Reader<'_>) -> Value {
    if disk.table.as_ref().is_some_and(|table| table != "gpt") {
        refuse("any partition table but gpt", &disk.origin.field("tableType"), reader.problems);
    }
    let partitions = match &disk.layout {
        Layout::None => json!([]),
        Layout::Whole => json!([{"number": 1}]),
        Layout::Shares(shares) => match shares.as_slice() {
            [share] if share.percent == 100 && share.guid().is_some() => {
                json!([{"number": 1, "typeGuid": share.guid()}])
            }
            _ => {
                let what = "partition sizes in percent; give them under `storage.disks` of the additional config";
                refuse(what, &disk.origin.field("diskLayout"), reader.problems);
                json!([])
            }
        },
    };
    json!({
        "device": device_path(&disk.device, &disk.origin.field("device"), Format::Ignition, reader),
        "wipeTable": disk.overwrite,
        "partitions": partitions,
    })
}

pub(super) fn filesystem(filesystem: &Filesystem, plan: &Plan, reader: &mut Reader<'_>) -> Value {
    let origin = &filesystem.origin;
    for (field, value) in [("partition", &filesystem.partition), ("replaceFS", &filesystem.replace)] {
        if value.is_some() {
            refuse(&format!("`{field}`"), &origin.field(field), reader.problems);
        }
    }
    let label = filesystem.label.as_ref().map(|label| reader.string(label, origin));
    match FORMATS.iter().find(|(name, _)| *name == filesystem.format) {
        None => {
            refuse(&format!("the filesystem {:?}", filesystem.format), &origin.field("filesystem"), reader.problems)
        }
        Some((name, longest)) if label.as_ref().is_some_and(|label| label.len() > *longest) => {
            reader.problems.error(&origin.field("label"), format!("a label of {name} has at most {longest} bytes"));
        }
        Some(_) => {}
    }
    if plan.filesystems.iter().filter(|other| other.device == filesystem.device).count() > 1 {
        refuse("two filesystems on one device", &origin.field("device"), reader.problems);
    }
    // With a path, Ignition mounts the filesystem while it writes files.
    let mounts =
        plan.mounts.iter().filter(|mount| filesystem_of(mount, plan).is_some_and(|fs| std::ptr::eq(fs, filesystem)));
    let path = mounts.filter_map(Mount::point).find(|point| plan.files.iter().any(|file| is_under(&file.path, point)));
    json!({
        "device": device_path(&filesystem.device, &origin.field("device"), Format::Ignition, reader),
        "format": filesystem.format,
        "label": label,
        "wipeFilesystem": filesystem.overwrite,
        "options": reader.strings(&filesystem.options, origin),
        "path": path.map(simplified),
    })
}

/// The filesystem of the plan that `mount` mounts.
pub(super) fn filesystem_of<'a>(mount: &Mount, plan: &'a Plan) -> Option<&'a Filesystem> {
    let source = mount.fields.first()?;
    let label = source.strip_prefix("LABEL=").unwrap_or(source);
    plan.filesystems.iter().find(|fs| fs.label.as_deref() == Some(label) || fs.device == *source)
}

pub(super) fn refuse(what: &str, origin: &Origin, problems: &mut Problems) {
    problems.error(origin, format!("Ignition cannot express {what}"));
}
