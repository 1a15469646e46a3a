//! Steps that fail unless the machine was set up as the plan asks. cloud-init runs `runcmd` whatever happened before.

use super::steps::Command;
use crate::jinja;
use crate::plan::{Plan, quote};

/// Keys of a cloud-config, and a pattern for the name of the module that applies each.
const MODULES: [(&str, &str); 14] = [
    ("bootcmd", "bootcmd"),
    ("write_files", "write.files(.deferred)?"),
    ("disk_setup", "disk.setup"),
    ("fs_setup", "disk.setup"),
    ("mounts", "mounts"),
    ("users", "users.groups"),
    ("groups", "users.groups"),
    ("ntp", "ntp"),
    ("packages", "package.update.upgrade.install"),
    ("apt", "apt.configure"),
    ("yum_repos", "yum.add.repo"),
    ("snap", "snap"),
    ("ca_certs", "ca.certs"),
    ("ca-certs", "ca.certs"),
];

/// The disk module only logs these, and then counts as a success.
const DISK_WARNINGS: &str = "Failed partitioning op|Failed during filesystem op|Cannot create fstype|\
                             is not a block device|Failed to find device during";

/// The disk that a cloud gives only to some sizes of machine. Templates set it up in case it is there.
const OPTIONAL_DISKS: [&str; 2] = ["ephemeral", "azure_resource"];

/// Checks cloud-init's own account of the modules that apply `keys`.
///
/// The status file lacks the stage that is running, and in older releases all warnings, so the log is read too. That
/// may go back to the building of the image, so only its last boot counts.
pub(super) fn modules(keys: &[String]) -> Command {
    let has = |key: &str| keys.iter().any(|given| given == key);
    let mut names: Vec<_> = MODULES.iter().filter(|(key, _)| has(key)).map(|(_, name)| *name).collect();
    names.dedup();
    let names = names.join("|");
    let mut program =
        format!("/ running .init. at / {{ bad = 0 }} /(\\(.|Running module )({names})(.,| .* failed)/ {{ bad = 1 }}");
    if has("disk_setup") || has("fs_setup") {
        // The cause is on the next line.
        program += " /operation$/ { getline cause; $0 = $0 cause }";
        program += &format!(" /{DISK_WARNINGS}/ && !/({})[^ ]* did not exist/ {{ bad = 1 }}", OPTIONAL_DISKS.join("|"));
    }
    let accounts = "grep -hs '' /var/log/cloud-init.log /run/cloud-init/status.json";
    Command::own("cloud-init modules", &format!("{accounts} | awk '{program} END {{ exit bad }}'"))
}

/// Checks that the image has the owners that the plan does not create.
pub(super) fn owners(plan: &Plan) -> Vec<Command> {
    let mut checks = Vec::new();
    for file in &plan.files {
        let (user, group) = plan.foreign_owners(file);
        for (database, name) in [("passwd", user), ("group", group)] {
            if let Some(name) = name.filter(|name| !jinja::has_tags(name)) {
                let lookup = format!("getent {database} {} >/dev/null", quote(name));
                checks.push(Command::own(&format!("file owner {name}"), &lookup));
            }
        }
    }
    checks
}

/// Checks a line of fstab, unless it is optional. The default options include `nofail`, which hides a missing device.
pub(super) fn mount(fields: &[String]) -> Option<Command> {
    let [source, point, rest @ ..] = fields else { return None };
    let (kind, options) = (rest.first().map_or("auto", String::as_str), rest.get(1).map_or("defaults", String::as_str));
    let is_optional = options.split(',').any(|option| matches!(option, "nofail" | "noauto" | "x-systemd.automount"));
    if is_optional
        || kind == "swap"
        || !point.starts_with('/')
        || OPTIONAL_DISKS.iter().any(|name| source.contains(name))
    {
        return None;
    }
    // A second try says why in the boot log.
    let retry = ["mount", "-t", kind, "-o", options, "--source", source, "--target", point].map(quote).join(" ");
    Some(Command::own(&format!("mount {point}"), &format!("mountpoint -q {} || {retry}", quote(point))))
}
