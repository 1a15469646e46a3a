//! Commands that check that the machine was set up as planned. cloud-init runs `runcmd` even if earlier modules failed.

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

/// The disk module logs these messages, but still reports success.
const DISK_WARNINGS: &str = "Failed partitioning op|Failed during filesystem op|Cannot create fstype|\
                             is not a block device|Failed to find device during";

/// Names of the temporary disk that only some machine sizes have. Templates set it up in case it exists.
const OPTIONAL_DISKS: [&str; 2] = ["ephemeral", "azure_resource"];

/// Checks cloud-init's log and status for failures of the modules that apply `keys`.
///
/// The log is needed because the status file omits the current stage, and in older releases all warnings. The log may
/// go back to when the image was built, so only the last boot in it is checked.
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
    let logs = "grep -hs '' /var/log/cloud-init.log /run/cloud-init/status.json";
    Command::required("cloud-init modules", &format!("{logs} | awk '{program} END {{ exit bad }}'"))
}

/// Checks that the image already has the file owners that the plan does not create.
pub(super) fn owners(plan: &Plan) -> Vec<Command> {
    let mut checks = Vec::new();
    for file in &plan.files {
        let (user, group) = plan.undeclared_owners(file);
        for (database, name) in [("passwd", user), ("group", group)] {
            if let Some(name) = name.filter(|name| !jinja::has_tags(name)) {
                let lookup = format!("getent {database} {} >/dev/null", quote(name));
                checks.push(Command::required(&format!("file owner {name}"), &lookup));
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
    // Trying the mount again writes the cause of the failure to the boot log.
    let retry = ["mount", "-t", kind, "-o", options, "--source", source, "--target", point].map(quote).join(" ");
    Some(Command::required(&format!("mount {point}"), &format!("mountpoint -q {} || {retry}", quote(point))))
}
