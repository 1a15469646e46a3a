//! The systemd units that mount filesystems and run the steps.

use serde_json::{Value, json};

use super::storage::{filesystem_of, refuse, simplified};
use crate::format::body::device_path;
use crate::format::choices::Format;
use crate::jinja::Reader;
use crate::plan::{Mount, Plan};

const INSTALL: &str = "\n[Install]\nWantedBy=multi-user.target\n";

pub(super) fn script_path(plan: &Plan) -> String {
    format!("/etc/{}.sh", plan.service.name)
}

pub(super) fn all(plan: &Plan, reader: &mut Reader<'_>) -> Vec<Value> {
    let mounts: Vec<_> = plan.mounts.iter().filter_map(|mount| mount_unit(mount, plan, reader)).collect();
    let mut units = Vec::new();
    if !plan.steps.is_empty() {
        let name = format!("{}.service", plan.service.name);
        units.push(json!({"name": name, "enabled": true, "contents": service(plan, &mounts)}));
    }
    if plan.ntp.as_ref().is_some_and(|ntp| ntp.enabled != Some(false)) {
        units.push(json!({"name": "ntpd.service", "enabled": true}));
    }
    units.extend(mounts.iter().map(|unit| json!({"name": unit.name, "enabled": true, "contents": unit.contents})));
    units
}

fn service(plan: &Plan, mounts: &[MountUnit]) -> String {
    let stamp = format!("/var/lib/{}.done", plan.service.name);
    let (condition, afterwards) = match &plan.service.runs_if_exists {
        Some(path) => (path.clone(), String::new()),
        None => (format!("!{stamp}"), format!("ExecStartPost=/usr/bin/touch {stamp}\nRemainAfterExit=yes\n")),
    };
    let mut unit = format!(
        "[Unit]\nDescription=Bootstrap this node\nConditionPathExists={condition}\n\
         Wants=network-online.target\nAfter=network.target network-online.target containerd.service\n"
    );
    for MountUnit { name, is_optional, .. } in mounts {
        unit += &format!("{}={name}\nAfter={name}\n", if *is_optional { "Wants" } else { "Requires" });
    }
    // The script is run through bash, because /etc may be mounted noexec.
    format!("{unit}\n[Service]\nType=oneshot\nExecStart=/bin/bash {}\n{afterwards}{INSTALL}", script_path(plan))
}

struct MountUnit {
    name: String,
    contents: String,
    is_optional: bool,
}

fn mount_unit(mount: &Mount, plan: &Plan, reader: &mut Reader<'_>) -> Option<MountUnit> {
    let fields = reader.strings(&mount.fields, &mount.origin);
    let [source, point, rest @ ..] = fields.as_slice() else {
        refuse("a mount with no mount point", &mount.origin, reader.problems);
        return None;
    };
    if fields.iter().any(|field| field.ends_with(['\\', ' ']) || field.starts_with(' ')) {
        refuse("a mount field with a space at either end, or a final backslash", &mount.origin, reader.problems);
    }
    let kind = rest.first().filter(|kind| *kind != "auto");
    let options = rest.get(1);
    let tag = source.split_once('=').filter(|(tag, _)| matches!(*tag, "LABEL" | "UUID" | "PARTLABEL" | "PARTUUID"));
    let what = match (tag, filesystem_of(mount, plan)) {
        (Some((tag, name)), _) => format!("/dev/disk/by-{}/{}", tag.to_lowercase(), escape(name, "#+-.:=@_")),
        (None, Some(filesystem)) => reader.string(&filesystem.device, &filesystem.origin),
        (None, None) if kind.is_some() || source.contains(':') => source.clone(),
        (None, None) => device_path(source, &mount.origin.index(0), Format::Ignition, reader),
    };
    let point = simplified(point);
    let (source, options_line) = (("What", Some(what.as_str())), ("Options", options.map(String::as_str)));
    let (name, section, lines) = if mount.is_swap() {
        (unit_name(&what, "swap"), "Swap", settings(&[source, options_line]))
    } else {
        let lines = settings(&[source, ("Where", Some(&point)), ("Type", kind.map(String::as_str)), options_line]);
        (unit_name(&point, "mount"), "Mount", lines)
    };
    let contents = format!("[{section}]\n{lines}{INSTALL}");
    let is_optional = options.is_some_and(|options| options.split(',').any(|option| option == "nofail"));
    Some(MountUnit { name, contents, is_optional })
}

/// Writes a line for each setting that has a value. `%` is escaped, because systemd would read it as a specifier.
pub(super) fn settings(settings: &[(&str, Option<&str>)]) -> String {
    let line = |(key, value): &(&str, Option<&str>)| Some(format!("{key}={}\n", (*value)?.replace('%', "%%")));
    settings.iter().filter_map(line).collect()
}

/// The unit name for a path, escaped as `systemd-escape --path` does.
pub(super) fn unit_name(path: &str, suffix: &str) -> String {
    let name = escape(path.trim_matches('/'), "/:_.").replace('/', "-");
    match name.strip_prefix('.') {
        Some(rest) => format!("\\x2e{rest}.{suffix}"),
        None if name.is_empty() => format!("-.{suffix}"),
        None => format!("{name}.{suffix}"),
    }
}

fn escape(text: &str, kept: &str) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte);
    text.bytes()
        .map(|byte| if is_kept(byte) { char::from(byte).to_string() } else { format!("\\x{byte:02x}") })
        .collect()
}
