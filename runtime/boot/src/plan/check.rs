//! Checks a plan for mistakes that would otherwise show only at boot. The checks apply to every format.

use std::collections::{BTreeMap, BTreeSet};

use super::{File, Plan, components};
use crate::jinja::has_tags;
use crate::{Origin, Problems};

/// The maximum length in bytes of a name that useradd and groupadd accept.
const LONGEST_NAME: usize = 32;

impl Plan {
    pub(crate) fn check(&self, problems: &mut Problems) {
        self.check_paths(problems);
        self.check_accounts(problems);
        self.check_disks(problems);
        for step in self.boot_commands.iter().chain(&self.steps).filter(|step| step.command.contains('\0')) {
            problems.error(&step.origin, "a command cannot hold a NUL character");
        }
        if let Some(ntp) = &self.ntp {
            for (index, server) in ntp.servers.iter().enumerate() {
                check_line(server, &ntp.origin.field("servers").index(index), problems);
            }
        }
    }

    /// The user and the group that own `file`, if the plan does not create them, so that the image must have them.
    pub(crate) fn undeclared_owners<'a>(&self, file: &'a File) -> (Option<&'a str>, Option<&'a str>) {
        let Some(owner) = file.owner.as_ref().filter(|_| !self.windows) else { return (None, None) };
        let is_user = |name: &str| name == "root" || self.users.iter().any(|user| user.name == name);
        let mut groups = self.users.iter().flat_map(|user| user.groups.iter().chain(&user.primary_group));
        (
            owner.user.as_deref().filter(|name| !is_user(name)),
            owner.group.as_deref().filter(|name| !is_user(name) && !groups.any(|group| group == name)),
        )
    }

    fn check_paths(&self, problems: &mut Problems) {
        let mut seen: BTreeMap<Vec<&str>, &File> = BTreeMap::new();
        for file in &self.files {
            let (path, origin) = (&file.path, file.origin.field("path"));
            check_line(path, &origin, problems);
            let has_drive = self.windows && matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..] | [b'\\', ..]);
            if !path.starts_with('/') && !has_drive {
                problems.error(&origin, format!("{path:?} is not an absolute path"));
            } else if path.ends_with('/') || path.ends_with("/.") || path.split('/').any(|part| part == "..") {
                problems.error(&origin, format!("{path:?} must name a file, without `..`"));
            } else if let Some(earlier) = seen.insert(components(path), file) {
                report_clash(earlier, file, "is also", problems);
            }
        }
        // The paths are sorted by component, so each comes just before the paths below it.
        for ((above, parent), (below, child)) in seen.iter().zip(seen.iter().skip(1)) {
            if below.starts_with(above) {
                report_clash(parent, child, "cannot exist beside", problems);
            }
        }
    }

    fn check_accounts(&self, problems: &mut Problems) {
        let mut names = BTreeSet::new();
        for user in &self.users {
            if !names.insert(&user.name) {
                problems.error(&user.origin.field("name"), format!("the user {:?} is listed twice", user.name));
            }
            if !self.windows {
                check_name(&user.name, &user.origin.field("name"), problems);
                for group in user.groups.iter().chain(&user.primary_group) {
                    check_name(group, &user.origin, problems);
                }
            }
            let hash = user.password_hash.as_ref().map(|hash| &hash.0);
            let fields = [&user.gecos, &user.home, &user.shell].map(Option::as_ref).into_iter().chain([hash]);
            for field in fields.flatten() {
                check_line(field, &user.origin, problems);
            }
            for (field, text) in [("gecos", &user.gecos), ("homeDir", &user.home), ("shell", &user.shell)] {
                let Some(text) = text.as_ref().filter(|text| !self.windows && !has_tags(text)) else { continue };
                if text.contains(':') {
                    problems
                        .error(&user.origin.field(field), "useradd refuses a `:` here, as /etc/passwd cannot hold it");
                } else if field != "gecos" && !text.starts_with('/') {
                    problems.error(&user.origin.field(field), "useradd needs an absolute path here");
                }
            }
            if !self.windows && hash.is_some_and(|hash| hash.contains(':')) {
                problems.error(&user.origin.hidden(), "a password's hash cannot hold a `:`");
            }
        }
        for file in &self.files {
            let (user, group) = self.undeclared_owners(file);
            for (kind, name) in [("user", user), ("group", group)] {
                let Some(name) = name else { continue };
                let origin = file.origin.member("owner");
                check_name(name, &origin, problems);
                problems
                    .warn(&origin, format!("this config does not create the {kind} {name:?}; the image must have it"));
            }
        }
    }

    fn check_disks(&self, problems: &mut Problems) {
        let mut devices = BTreeSet::new();
        for disk in &self.disks {
            if !devices.insert(&disk.device) {
                problems.error(&disk.origin.field("device"), format!("{:?} is partitioned twice", disk.device));
            }
        }
        let mut points = BTreeSet::new();
        for mount in &self.mounts {
            for field in &mount.fields {
                check_line(field, &mount.origin, problems);
            }
            if !(1..=6).contains(&mount.fields.len()) {
                problems.error(&mount.origin, "a mount has one to six fields, as a line of /etc/fstab does");
            } else if let Some(point) = mount.point() {
                if !points.insert(components(point)) {
                    problems.error(&mount.origin.index(1), format!("{point:?} is mounted twice"));
                }
            } else if mount.fields.len() > 1 && !mount.is_swap() {
                problems.error(&mount.origin.index(1), "a mount point is an absolute path");
            }
        }
    }
}

/// Reports a conflict between two files, at the one that the user wrote.
fn report_clash(first: &File, second: &File, relation: &str, problems: &mut Problems) {
    let (reported, other) = if second.origin.document.is_some() { (second, first) } else { (first, second) };
    let writer = if other.origin.document.is_some() { other.origin.to_string() } else { "keelgen".to_owned() };
    let message = format!("{:?} {relation} {:?}, which {writer} writes", reported.path, other.path);
    problems.error(&reported.origin.field("path"), message);
}

fn check_line(text: &str, origin: &Origin, problems: &mut Problems) {
    if text.contains(char::is_control) {
        problems.error(origin, "a line break or control character is not allowed here");
    }
}

fn check_name(name: &str, origin: &Origin, problems: &mut Problems) {
    let is_allowed = |c: char| c.is_alphanumeric() || "._-@$".contains(c);
    let is_plain =
        (1..=LONGEST_NAME).contains(&name.len()) && !name.starts_with(['-', '.']) && name.chars().all(is_allowed);
    if !is_plain && !has_tags(name) {
        problems.error(origin, format!("{name:?} is not a valid name for a user or group"));
    }
}
