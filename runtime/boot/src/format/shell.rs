//! Writes a plan as a POSIX shell script that has the same effect as cloud-init. Its functions are in `shell.sh`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::body::{Body, device_path, sudoers_path};
use super::choices::{Format, OnError};
use super::outcome;
use super::steps::{self, Command};
use crate::jinja::Reader;
use crate::plan::{Disk, File, Filesystem, Layout, Mount, Plan, Share, User, quote};

const HEADER: &str = include_str!("shell.sh");

pub(super) fn write(plan: &Plan, on_error: OnError, reader: &mut Reader<'_>) -> String {
    let mut setup = Setup { plan, reader, commands: Vec::new() };
    setup.boot_commands(on_error);
    for disk in &plan.disks {
        setup.disk(disk);
    }
    for filesystem in &plan.filesystems {
        setup.filesystem(filesystem);
    }
    for mount in &plan.mounts {
        setup.mount(mount);
    }
    for user in &plan.users {
        setup.user(user);
    }
    for file in &plan.files {
        setup.file(file);
    }
    if let Some(ntp) = plan.ntp.as_ref().filter(|ntp| ntp.enabled != Some(false)) {
        let servers = setup.reader.strings(&ntp.servers, &ntp.origin);
        setup.call("ntp", &["keelgen_ntp"], &servers);
    }
    let commands = setup.commands;
    steps::script(HEADER, &steps::lines(commands, plan, on_error, reader))
}

struct Setup<'a, 'r> {
    plan: &'a Plan,
    reader: &'a mut Reader<'r>,
    commands: Vec<Command>,
}

fn policy(overwrite: Option<bool>) -> &'static str {
    if overwrite == Some(true) { "overwrite" } else { "keep" }
}

impl Setup<'_, '_> {
    fn call(&mut self, step: &str, words: &[&str], more: &[String]) {
        let words: Vec<_> = words.iter().copied().chain(more.iter().map(String::as_str)).map(quote).collect();
        self.commands.push(Command::required(step, &words.join(" ")));
    }

    /// Boot commands run in their own shell, as in cloud-init, so that a `set -x` in them can't print later secrets.
    fn boot_commands(&mut self, on_error: OnError) {
        if self.plan.boot_commands.is_empty() {
            return;
        }
        let commands: Vec<_> = self.plan.boot_commands.iter().map(|step| Command::read(step, self.reader)).collect();
        let lines: Vec<_> = commands.iter().map(|command| command.text.clone()).collect();
        let bracket = |text: &str| Command { name: String::new(), text: text.into(), is_required: false };
        self.commands.push(bracket("("));
        self.commands.extend(commands);
        self.commands.push(bracket("true )"));
        let header = if on_error == OnError::Stop { "#!/bin/sh\nset -e\n" } else { "#!/bin/sh\n" };
        self.call("boot commands of later boots", &["keelgen_every_boot", &steps::script(header, &lines)], &[]);
    }

    fn disk(&mut self, disk: &Disk) {
        let whole = [Share { percent: 100, kind: None }];
        let shares = match &disk.layout {
            Layout::None => return,
            Layout::Whole => &whole[..],
            Layout::Shares(shares) => shares,
        };
        let device = device_path(&disk.device, &disk.origin.field("device"), Format::Shell, self.reader);
        let table = if disk.table.as_deref() == Some("gpt") { "gpt" } else { "dos" };
        let mut specs = Vec::new();
        for share in shares {
            let code = Some(share.kind.as_deref().unwrap_or("83")).filter(|code| code.len() <= 2);
            match if table == "gpt" { share.guid() } else { code } {
                Some(kind) => specs.push(format!("{},{kind}", share.percent)),
                None => self.reader.problems.error(&disk.origin, format!("a {table} table has no such partition type")),
            }
        }
        let words = ["keelgen_partition", &device, table, policy(disk.overwrite)];
        self.call(&format!("partition {device}"), &words, &specs);
    }

    fn filesystem(&mut self, filesystem: &Filesystem) {
        let origin = &filesystem.origin;
        let device = device_path(&filesystem.device, &origin.field("device"), Format::Shell, self.reader);
        if filesystem.replace.is_some() {
            self.reader.problems.error(&origin.field("replaceFS"), "only cloud-init can express `replaceFS`");
        }
        let partition = filesystem.partition.as_deref().filter(|partition| *partition != "none").unwrap_or_default();
        if !partition.chars().all(|c| c.is_ascii_digit()) {
            let message = format!("only cloud-init can choose the partition {partition:?}; give its number");
            self.reader.problems.error(&origin.field("partition"), message);
        }
        let format = self.reader.string(&filesystem.format, origin);
        let mut mkfs = vec![if format == "swap" { "mkswap".to_owned() } else { format!("mkfs.{format}") }];
        match format.as_str() {
            "ext2" | "ext3" | "ext4" => mkfs.push("-F".to_owned()),
            "xfs" | "btrfs" | "swap" => mkfs.push("-f".to_owned()),
            _ => {}
        }
        if let Some(label) = &filesystem.label {
            let flag = if format.ends_with("fat") { "-n" } else { "-L" };
            mkfs.extend([flag.to_owned(), self.reader.string(label, origin)]);
        }
        mkfs.extend(self.reader.strings(&filesystem.options, origin));
        let words = ["keelgen_filesystem", &device, partition, policy(filesystem.overwrite)];
        self.call(&format!("filesystem {device}"), &words, &mkfs);
    }

    fn mount(&mut self, mount: &Mount) {
        let mut fields = self.reader.strings(&mount.fields, &mount.origin);
        let [source, point, ..] = fields.as_mut_slice() else {
            self.reader.problems.error(&mount.origin, "only cloud-init can express a mount with no mount point");
            return;
        };
        if self.plan.filesystems.iter().any(|filesystem| filesystem.label.as_ref() == Some(source)) {
            source.insert_str(0, "LABEL=");
        } else if !source.contains(['=', '/', ':']) && mount.fields.get(2).is_none_or(|kind| kind == "auto") {
            device_path(source, &mount.origin.index(0), Format::Shell, self.reader);
        }
        let point = if mount.is_swap() { String::new() } else { point.clone() };
        let check = outcome::mount(&fields);
        let defaults = ["", "", "auto", "defaults,nofail", "0", if mount.is_swap() { "0" } else { "2" }];
        fields.extend(defaults.iter().skip(fields.len()).map(|field| (*field).to_owned()));
        let escaped: Vec<_> = fields.iter().map(|field| field.replace('\\', r"\134").replace(' ', r"\040")).collect();
        self.call(&format!("mount {point}"), &["keelgen_mount", &point, &escaped.join(" ")], &[]);
        self.commands.extend(check);
    }

    fn user(&mut self, user: &User) {
        let origin = &user.origin;
        let name = self.reader.string(&user.name, origin);
        let step = format!("user {name}");
        for group in user.groups.iter().chain(&user.primary_group) {
            let group = self.reader.string(group, origin);
            self.call(&step, &["keelgen_group", &group], &[]);
        }
        let groups = Some(user.groups.join(",")).filter(|groups| !groups.is_empty());
        let expiry = user.inactive.then(|| "1970-01-02".to_owned());
        let mut options = Vec::new();
        for (flag, value) in [
            ("-c", &user.gecos),
            ("-d", &user.home),
            ("-s", &user.shell),
            ("-g", &user.primary_group),
            ("-G", &groups),
            ("-e", &expiry),
        ] {
            let Some(value) = value else { continue };
            options.extend([flag.to_owned(), self.reader.string(value, origin)]);
        }
        self.call(&step, &["keelgen_user", &name], &options);
        if let Some(hash) = &user.password_hash {
            let lock = if user.lock_password == Some(false) { "" } else { "!" };
            self.call(&step, &["keelgen_password", &name, &format!("{lock}{}", hash.0)], &[]);
        }
        if let Some(rule) = &user.sudo {
            let line = format!("{name} {}\n", self.reader.string(rule, origin));
            self.call(&step, &["keelgen_file", &sudoers_path(&name), "0440", "root:root", "write", "text", &line], &[]);
        }
        if !user.ssh_keys.is_empty() {
            let keys = self.reader.strings(&user.ssh_keys, origin);
            self.call(&step, &["keelgen_keys", &name], &keys);
        }
    }

    fn file(&mut self, file: &File) {
        let path = self.reader.string(&file.path, &file.origin.field("path"));
        let mode = file.mode.or((!file.append).then_some(0o644)).map(|mode| format!("{mode:04o}"));
        let owner = file.owner.as_ref().map(ToString::to_string).or((!file.append).then(|| "root:root".to_owned()));
        let owner = self.reader.string(&owner.unwrap_or_default(), &file.origin.member("owner"));
        let (encoding, content) = match Body::read(&file.content, self.reader) {
            Body::Text(text) => match text.to_string() {
                text if text.contains(|c: char| c.is_control() && c != '\n' && c != '\t') => {
                    ("base64", BASE64_STANDARD.encode(text))
                }
                text => ("text", text),
            },
            Body::Bytes(bytes) => ("base64", BASE64_STANDARD.encode(bytes)),
            Body::Gzip(bytes) => ("gzip", BASE64_STANDARD.encode(bytes)),
        };
        let action = if file.append { "append" } else { "write" };
        let words = ["keelgen_file", &path, &mode.unwrap_or_default(), &owner, action, encoding, &content];
        self.call(&format!("file {path}"), &words, &[]);
    }
}
