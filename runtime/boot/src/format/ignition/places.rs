//! Handles the paths that Ignition can't write to, because they are read-only or a later mount hides them.

use serde_json::Value;

use super::storage::{filesystem_of, simplified};
use crate::format::steps::Command;
use crate::jinja::Reader;
use crate::plan::{Addition, File, Mount, Plan, READ_ONLY_FOLDERS, is_under, quote};
use crate::{Origin, Problems};

/// The system mounts a tmpfs on these once Ignition has run.
const TEMPORARY: [&str; 4] = ["/run", "/var/run", "/tmp", "/dev/shm"];
/// The kernel's virtual filesystems are mounted on these.
const VIRTUAL: [&str; 3] = ["/dev", "/proc", "/sys"];
const STAGING: &str = "/etc/keelgen/staged";

/// Moves the files that a mount would hide to a staging directory. Returns commands that copy them into place.
pub(super) fn stage(plan: &Plan, reader: &mut Reader<'_>) -> (Plan, Vec<Command>) {
    let mounted_later =
        plan.mounts.iter().filter(|mount| filesystem_of(mount, plan).is_none()).filter_map(Mount::point);
    let hidden: Vec<_> = TEMPORARY.into_iter().chain(mounted_later).map(simplified).collect();
    let (mut staged, mut copies) = (plan.clone(), Vec::new());
    for file in &mut staged.files {
        let path = simplified(&reader.string(&file.path, &file.origin.field("path")));
        // The steps run again after a failure, so they must not append.
        if file.append || plan.steps.is_empty() || !hidden.iter().any(|folder| is_under(&path, folder)) {
            continue;
        }
        let (source, owner) = (format!("{STAGING}/{}", copies.len()), file.owner.take().unwrap_or_default());
        let mut command = format!("install -D -m {:04o}", file.mode.unwrap_or(0o644));
        for (flag, name) in [("-o", owner.user), ("-g", owner.group)] {
            if let Some(name) = name.filter(|name| name != "root") {
                command += &format!(" {flag} {}", quote(&reader.string(&name, &file.origin.member("owner"))));
            }
        }
        copies.push(Command::required(&format!("file {path}"), &format!("{command} {source} {}", quote(&path))));
        (file.path, file.mode) = (source, Some(0o600));
    }
    (staged, copies)
}

/// Checks every file, directory and link of the finished `config`, wherever it came from.
pub(super) fn check(plan: &Plan, config: &Value, problems: &mut Problems) {
    let list = |section: &str, name: &str| config[section][name].as_array().into_iter().flatten();
    // Ignition mounts these itself before it writes.
    let mounted: Vec<_> = list("storage", "filesystems").filter_map(|it| it["path"].as_str()).map(simplified).collect();
    let units = list("systemd", "units").filter(|unit| unit["enabled"] == true).filter_map(mount_point);
    let later: Vec<_> = TEMPORARY.into_iter().chain(VIRTUAL).map(str::to_owned).chain(units).collect();
    let variant = plan.additions.iter().find_map(|addition| match addition {
        Addition::Butane { variant, .. } => Some(variant.as_str()),
        Addition::ContainerLinux(..) => Some("flatcar"),
        Addition::CloudConfig(..) => None,
    });
    for entry in ["files", "directories", "links"].into_iter().flat_map(|name| list("storage", name)) {
        let path = entry["path"].as_str().unwrap_or_default();
        if let Some(point) = later.iter().find(|point| is_under(path, point) && !mounted.contains(point)) {
            let message =
                format!("Ignition would write {path} before {point} is mounted over it; write it with a command");
            problems.error(&origin_of(path, plan), message);
        } else if READ_ONLY_FOLDERS.iter().any(|folder| is_under(path, folder))
            && !mounted.iter().any(|it| is_under(path, it))
        {
            check_read_only(path, variant, &origin_of(path, plan), problems);
        }
    }
}

fn check_read_only(path: &str, variant: Option<&str>, origin: &Origin, problems: &mut Problems) {
    match (is_under(path, "/usr/local"), is_under(path, "/usr/share/oem"), variant) {
        (true, _, None) => {
            let message = format!(
                "{path} is read-only on Flatcar, which would not boot; Fedora CoreOS can write it, and both can write below /opt"
            );
            problems.warn(origin, message);
        }
        (true, _, Some(variant)) if variant != "flatcar" => {}
        (_, true, None | Some("flatcar")) => {}
        _ => problems.error(
            origin,
            format!("{path} is read-only, so the machine would not boot; write it below /etc, /opt or /var"),
        ),
    }
}

fn mount_point(unit: &Value) -> Option<String> {
    let contents =
        unit["contents"].as_str().filter(|_| unit["name"].as_str().is_some_and(|it| it.ends_with(".mount")))?;
    let point = contents.lines().find_map(|line| line.trim().strip_prefix("Where")?.trim_start().strip_prefix('='))?;
    Some(simplified(&point.trim().replace("%%", "%")))
}

/// The origin of the plan's file at `path`, or of the added config if the plan has no such file.
fn origin_of(path: &str, plan: &Plan) -> Origin {
    let own = plan.files.iter().find(|file| simplified(&file.path) == path);
    match (own, plan.additions.first()) {
        (Some(File { origin, .. }), _) => origin.field("path"),
        (None, Some(Addition::ContainerLinux(_, origin))) => origin.clone(),
        (None, Some(Addition::Butane { origin, .. })) => origin.field("additionalConfig"),
        (None, _) => Origin::default(),
    }
}
