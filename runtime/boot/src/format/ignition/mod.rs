//! Writes a plan as an Ignition config.

mod butane;
mod compression;
mod container_linux;
mod merge;
mod places;
mod section;
mod storage;
mod units;

use serde_json::{Value, json};

pub use compression::compress;

use super::body::sudoers_path;
use super::choices::OnError;
use super::steps::{self, Command};
use crate::jinja::{self, Reader};
use crate::plan::{Addition, Content, File, Plan, User};
use crate::{Hidden, Origin, Problems};

/// 3.3.0 is the newest specification that every supported Flatcar and Fedora CoreOS release reads.
const USUAL_MINOR: u8 = 3;

/// Groups that an image can be expected to have.
const USUAL_GROUPS: [&str; 8] = ["adm", "core", "docker", "root", "sudo", "systemd-journal", "users", "wheel"];

pub(super) fn write(plan: &Plan, on_error: OnError, reader: &mut Reader<'_>) -> String {
    if let Some(step) = plan.boot_commands.first() {
        reader.problems.error(&step.origin, "Ignition cannot express boot commands; add a systemd unit instead");
    }
    let (plan, copies) = places::stage(plan, reader);
    let plan = &plan;
    let generated_files = generated_files(plan, copies, on_error, reader);
    // The plan was checked without the files that only this format writes.
    let mut whole = Plan { files: generated_files, ..plan.clone() };
    whole.files.extend(plan.files.iter().cloned());
    whole.check(reader.problems);

    let mut config = json!({
        "passwd": {"users": plan.users.iter().map(|user| account(user, reader)).collect::<Value>()},
        "storage": {
            "disks": plan.disks.iter().map(|disk| storage::disk(disk, reader)).collect::<Value>(),
            "filesystems": plan.filesystems.iter().map(|fs| storage::filesystem(fs, plan, reader)).collect::<Value>(),
            "files": whole.files.iter().map(|file| storage::file(file, reader)).collect::<Value>(),
        },
        "systemd": {"units": units::all(plan, reader)},
    });
    prune(&mut config);
    let mut minor = USUAL_MINOR;
    for addition in &plan.additions {
        minor = add(&mut config, addition, reader).unwrap_or(minor);
    }
    config["ignition"]["version"] = format!("3.{minor}.0").into();
    check_groups(plan, &config, reader.problems);
    places::check(plan, &config, reader.problems);
    format!("{config}\n")
}

/// Merges an added config. For Butane, returns the minor version of the Ignition specification to use.
fn add(config: &mut Value, addition: &Addition, reader: &mut Reader<'_>) -> Option<u8> {
    let (mut added, origin, minor) = match addition {
        Addition::ContainerLinux(text, origin) => {
            let text = resolved(&text.0, origin, reader);
            (container_linux::translate(&text, origin, reader.problems), origin.clone(), None)
        }
        Addition::Butane { variant, version, text, origin } => {
            let known =
                reader.problems.accept(&origin.field("version"), butane::Specification::find(variant, version))?;
            let origin = origin.field("additionalConfig");
            let translate = |text: &Hidden<String>| {
                butane::translate(&resolved(&text.0, &origin, reader), &known, &origin, reader.problems)
            };
            let (added, needed) = text.as_ref().map_or((json!({}), 0), translate);
            // Ignition also reads older specifications, so a newer version is declared only if the config needs it.
            (added, origin, Some(known.minor.min(needed.max(USUAL_MINOR))))
        }
        Addition::CloudConfig(..) => return None,
    };
    prune(&mut added);
    merge::merge(config, added, &origin, reader.problems);
    minor
}

/// An added config is treated as a template only if one of its tags clearly refers to cloud-init's instance data.
fn resolved(text: &str, origin: &Origin, reader: &mut Reader<'_>) -> String {
    let reads_data = |tag: &String| ["ds.", "ds[", "v1.", "local_hostname"].iter().any(|name| tag.contains(name));
    if jinja::expressions(text).iter().any(reads_data) { reader.string(text, origin) } else { text.to_owned() }
}

/// The files that do the work of cloud-init's modules: sudo rules, SSH and NTP settings, and the script of commands.
fn generated_files(plan: &Plan, setup: Vec<Command>, on_error: OnError, reader: &mut Reader<'_>) -> Vec<File> {
    let mut files = Vec::new();
    let mut add = |path: &str, mode, text: String| files.push(File::new(path, mode, Content::Literal(text)));
    let mut password_users = Vec::new();
    for user in &plan.users {
        let name = reader.string(&user.name, &user.origin);
        if let Some(rule) = &user.sudo {
            add(&sudoers_path(&name), 0o600, format!("{name} {}\n", reader.string(rule, &user.origin)));
        }
        if user.lock_password == Some(false) {
            password_users.push(name);
        }
    }
    let is_free = |path: &str| plan.files.iter().all(|file| file.path != path);
    if let Some(name) = plan.hostname.as_ref().filter(|_| is_free("/etc/hostname")) {
        add("/etc/hostname", 0o644, format!("{name}\n"));
    }
    if !password_users.is_empty() && is_free("/etc/ssh/sshd_config") {
        let settings = "Subsystem sftp internal-sftp\nUsePAM yes\nUseDNS no\nClientAliveInterval 180\n";
        let users = password_users.join(",");
        add("/etc/ssh/sshd_config", 0o600, format!("{settings}Match User {users}\n  PasswordAuthentication yes\n"));
    }
    if let Some(ntp) = plan.ntp.as_ref().filter(|ntp| ntp.enabled != Some(false) && !ntp.servers.is_empty()) {
        let servers: String =
            ntp.servers.iter().map(|server| format!("server {}\n", reader.string(server, &ntp.origin))).collect();
        let access =
            "restrict default nomodify nopeer noquery notrap limited kod\nrestrict 127.0.0.1\nrestrict [::1]\n";
        add("/etc/ntp.conf", 0o644, servers + access);
    }
    if !plan.steps.is_empty() {
        // Files below /run are staged elsewhere, so the script must create the sentinel's directory itself.
        let bare = Plan { steps: plan.steps.clone(), ..Plan::default() };
        let script = steps::script("#!/bin/bash\n", &steps::lines(setup, &bare, on_error, reader));
        add(&units::script_path(plan), 0o700, script);
    }
    files
}

fn account(user: &User, reader: &mut Reader<'_>) -> Value {
    if user.inactive {
        reader.problems.error(&user.origin.field("inactive"), "Ignition cannot express an inactive user");
    }
    let lock = if user.lock_password == Some(true) { "!" } else { "" };
    let mut read = |text: &String| reader.string(text, &user.origin);
    let mut keys: Vec<_> = Vec::new();
    for key in user.ssh_keys.iter().map(&mut read) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    json!({
        "name": read(&user.name),
        "gecos": user.gecos.as_ref().map(&mut read),
        "homeDir": user.home.as_ref().map(&mut read),
        "shell": user.shell.as_ref().map(&mut read),
        "primaryGroup": user.primary_group.as_ref().map(&mut read),
        "groups": user.groups.iter().map(&mut read).collect::<Value>(),
        "passwordHash": user.password_hash.as_ref().map(|hash| format!("{lock}{}", hash.0)),
        "sshAuthorizedKeys": keys,
    })
}

/// Ignition fails both on a missing group and on creating one that exists, so the user must say which to create.
fn check_groups(plan: &Plan, config: &Value, problems: &mut Problems) {
    let created = config.pointer("/passwd/groups").and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default();
    for user in &plan.users {
        for group in user.groups.iter().chain(&user.primary_group) {
            if !USUAL_GROUPS.contains(&group.as_str()) && created.iter().all(|entry| entry["name"] != **group) {
                let advice = "unless the image has it, add it under `passwd.groups` of the additional config";
                problems.warn(&user.origin, format!("Ignition does not create the group {group:?}; {advice}"));
            }
        }
    }
}

/// Removes the fields that are null, and those that are then an empty list or object.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(entries) => entries.retain(|_, entry| {
            prune(entry);
            !entry.is_null() && *entry != json!([]) && *entry != json!({})
        }),
        _ => {}
    }
}
