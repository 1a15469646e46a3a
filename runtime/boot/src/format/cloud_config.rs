//! Writes a plan as cloud-config.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::body::Body;
use super::choices::OnError;
use super::custom::Custom;
use super::steps::{self, Command};
use super::{append, outcome, partition};
use crate::Origin;
use crate::jinja::{self, Reader};
use crate::plan::{Disk, File, Filesystem, Layout, Mount, Ntp, Plan, Share, User, is_under};
use crate::yaml::Node;

const HEADER: &str = "## template: jinja\n#cloud-config\n";

pub(super) fn write(plan: &Plan, on_error: OnError, reader: &mut Reader<'_>) -> String {
    let custom = Custom::read(plan, reader.problems);
    let plan = &Plan { steps: [plan.steps.as_slice(), &custom.steps].concat(), ..plan.clone() };
    let mut writer = Writer { plan, reader };
    let files = writer.files();
    let disks: Vec<_> =
        plan.disks.iter().map(|disk| (writer.reader.text(&disk.device, &disk.origin), table(disk))).collect();
    // cloud-init creates a user's primary group only if the user also has supplementary groups.
    let without_groups = plan.users.iter().filter(|user| user.groups.is_empty());
    let groups = Node::list(without_groups.filter_map(|user| writer.optional(&user.primary_group, &user.origin)));
    let mut document = Node::map([
        ("hostname", plan.hostname.as_deref().map(literal)),
        ("write_files", Node::list(files.entries)),
        ("bootcmd", writer.boot_commands(files.early_appends)),
        ("runcmd", Some(Node::Null)),
        ("ntp", plan.ntp.as_ref().map(|ntp| writer.ntp(ntp))),
        ("groups", groups),
        ("users", Node::list(plan.users.iter().map(|user| writer.user(user)))),
        ("disk_setup", (!disks.is_empty()).then_some(Node::Map(disks))),
        ("fs_setup", Node::list(plan.filesystems.iter().map(|filesystem| writer.filesystem(filesystem)))),
        ("mounts", Node::list(plan.mounts.iter().filter_map(|mount| writer.mount(mount)))),
    ]);
    custom.merge_into(&mut document, reader);

    let mut setup = Vec::new();
    if on_error == OnError::Stop && !plan.windows {
        // cloud-init runs the boot commands as one script, and would see only the exit status of the last.
        if let Some(Node::List(commands)) = document.get_mut("bootcmd")
            && !matches!(commands.as_slice(), [Node::Text(only)] if !only.to_string().contains([';', '\n']))
        {
            commands.insert(0, literal("set -e"));
        }
        setup = checks(plan, &mut document);
    }
    setup.extend(files.late_appends);
    if let Some(commands) = document.get_mut("runcmd") {
        *commands = Node::List(steps::lines(setup, plan, on_error, reader).into_iter().map(Node::Text).collect());
    }
    format!("{HEADER}{}", document.to_template())
}

/// Returns commands that fail if one of cloud-init's modules could not apply its part of `document`.
fn checks(plan: &Plan, document: &mut Node) -> Vec<Command> {
    let mut checks = outcome::owners(plan);
    checks.push(outcome::modules(&document.keys()));
    if let Some(Node::List(mounts)) = document.get_mut("mounts") {
        checks.extend(mounts.iter().filter_map(|mount| outcome::mount(&fixed_strings(mount)?)));
    }
    checks
}

/// The items of a list, or `None` if one of them has a Jinja tag, so that its value is not known yet.
fn fixed_strings(list: &Node) -> Option<Vec<String>> {
    let Node::List(items) = list else { return None };
    let fixed = |item: &Node| match item {
        Node::Text(text) if text.tags().next().is_none() => Some(text.to_string()),
        Node::Number(number) => Some(number.to_string()),
        _ => None,
    };
    items.iter().map(fixed).collect()
}

fn literal(text: &str) -> Node {
    Node::Text(text.into())
}

fn table(disk: &Disk) -> Node {
    let share = |share: &Share| {
        let percent = Node::Number(share.percent.into());
        let Some(kind) = &share.kind else { return percent };
        // cloud-init's schema requires a number, although the partition type is a hexadecimal code.
        let number = kind.parse::<u8>().ok().filter(|number| number.to_string() == *kind);
        Node::List(vec![percent, number.map_or_else(|| literal(kind), |number| Node::Number(number.into()))])
    };
    let layout = match &disk.layout {
        Layout::None => Node::Bool(false),
        Layout::Whole => Node::Bool(true),
        Layout::Shares(shares) => Node::List(shares.iter().map(share).collect()),
    };
    Node::map([
        ("table_type", disk.table.as_deref().map(literal)),
        ("layout", Some(layout)),
        ("overwrite", disk.overwrite.map(Node::Bool)),
    ])
}

struct Writer<'a, 'r> {
    plan: &'a Plan,
    reader: &'a mut Reader<'r>,
}

/// A plan's files, grouped by how they are written.
#[derive(Default)]
struct Files {
    entries: Vec<Node>,
    /// Boot commands, which run just before `write_files`.
    early_appends: Vec<Node>,
    /// Steps, which run just after the deferred files are written.
    late_appends: Vec<Command>,
}

impl Writer<'_, '_> {
    fn files(&mut self) -> Files {
        let mut files = Files::default();
        for (position, file) in self.plan.files.iter().enumerate() {
            // When cloud-init appends to a file, it resets the mode to 0644 and the owner to root unless they are
            // given.
            let loses_owner = file.owner.is_none() && (is_under(&file.path, "/home") || self.is_in_home(file));
            if self.plan.windows || !file.append || (file.mode.is_some() && !loses_owner) {
                files.entries.push(self.file(file));
                continue;
            }
            let text = append::command(file, position, self.reader);
            if self.must_defer(file) || is_under(&file.path, "/home") {
                files.late_appends.push(Command { name: format!("files[{position}]"), text, is_required: true });
            } else {
                files.early_appends.push(Node::Text(text));
            }
        }
        files
    }

    fn boot_commands(&mut self, appends: Vec<Node>) -> Option<Node> {
        let mut commands: Vec<_> =
            self.plan.boot_commands.iter().map(|step| self.text(&step.command, &step.origin)).collect();
        if !commands.is_empty() && !appends.is_empty() {
            // An `exit` among the user's commands must not skip the files.
            commands.insert(0, literal("("));
            commands.push(literal(")"));
        }
        Node::list(commands.into_iter().chain(appends))
    }

    fn text(&mut self, text: &str, origin: &Origin) -> Node {
        Node::Text(self.reader.text(text, origin))
    }

    fn optional(&mut self, text: &Option<String>, origin: &Origin) -> Option<Node> {
        text.as_ref().map(|text| self.text(text, origin))
    }

    fn list(&mut self, items: &[String], origin: &Origin) -> Option<Node> {
        Node::list(items.iter().map(|item| self.text(item, origin)))
    }

    fn file(&mut self, file: &File) -> Node {
        let (encoding, content) = match Body::read(&file.content, self.reader) {
            Body::Text(text) => (None, Node::Text(text)),
            Body::Bytes(bytes) => (Some("base64"), literal(&BASE64_STANDARD.encode(bytes))),
            Body::Gzip(bytes) => (Some("gzip+base64"), literal(&BASE64_STANDARD.encode(bytes))),
        };
        Node::map([
            ("path", Some(self.text(&file.path, &file.origin.field("path")))),
            ("encoding", encoding.map(literal)),
            ("owner", self.optional(&file.owner.as_ref().map(ToString::to_string), &file.origin.member("owner"))),
            ("permissions", file.mode.map(|mode| literal(&format!("{mode:04o}")))),
            ("append", file.append.then_some(Node::Bool(true))),
            ("defer", self.must_defer(file).then_some(Node::Bool(true))),
            ("content", Some(content)),
        ])
    }

    /// cloud-init writes a file before it creates users, home directories and mounts, unless the file is deferred.
    fn must_defer(&self, file: &File) -> bool {
        let waits = file.owner.as_ref().is_some_and(|owner| !owner.is_root())
            || self.plan.mounts.iter().filter_map(Mount::point).any(|point| is_under(&file.path, point))
            || self.is_in_home(file);
        waits && !self.plan.windows
    }

    fn is_in_home(&self, file: &File) -> bool {
        let home = |user: &User| user.home.clone().unwrap_or_else(|| format!("/home/{}", user.name));
        self.plan.users.iter().any(|user| is_under(&file.path, &home(user)))
    }

    fn user(&mut self, user: &User) -> Node {
        let origin = &user.origin;
        Node::map([
            ("name", Some(self.text(&user.name, origin))),
            ("passwd", user.password_hash.as_ref().map(|hash| literal(&hash.0))),
            ("gecos", self.optional(&user.gecos, origin)),
            ("groups", (!user.groups.is_empty()).then(|| self.text(&user.groups.join(", "), origin))),
            ("homedir", self.optional(&user.home, origin)),
            // `inactive` is a number of days in cloud-init, but a flag in cloudbase-init.
            ("expiredate", (user.inactive && !self.plan.windows).then(|| literal("1970-01-02"))),
            ("inactive", (user.inactive && self.plan.windows).then_some(Node::Bool(true))),
            ("lock_passwd", user.lock_password.map(Node::Bool)),
            ("shell", self.optional(&user.shell, origin)),
            ("primary_group", self.optional(&user.primary_group, origin)),
            ("sudo", self.optional(&user.sudo, origin)),
            ("ssh_authorized_keys", self.list(&user.ssh_keys, origin)),
        ])
    }

    fn ntp(&mut self, ntp: &Ntp) -> Node {
        Node::map([("enabled", ntp.enabled.map(Node::Bool)), ("servers", self.list(&ntp.servers, &ntp.origin))])
    }

    fn filesystem(&mut self, filesystem: &Filesystem) -> Node {
        let origin = &filesystem.origin;
        if filesystem.device.starts_with("/dev/")
            && filesystem.device.contains('.')
            && !jinja::has_tags(&filesystem.device)
        {
            let message =
                "cloud-init reads what follows a dot as a partition and would format nothing; use a path with no dot";
            self.reader.problems.error(&origin.field("device"), message);
        }
        let (device, partition) = partition::locate(filesystem);
        Node::map([
            ("label", self.optional(&filesystem.label, origin)),
            ("filesystem", Some(self.text(&filesystem.format, origin))),
            ("device", Some(self.text(&device, origin))),
            ("partition", self.optional(&partition, origin)),
            ("overwrite", filesystem.overwrite.map(Node::Bool)),
            ("replace_fs", self.optional(&filesystem.replace, origin)),
            ("extra_opts", self.list(&filesystem.options, origin)),
        ])
    }

    fn mount(&mut self, mount: &Mount) -> Option<Node> {
        // cloud-init treats a label without `LABEL=` as a missing device, and mounts nothing.
        let is_label = |source: &str| {
            let labels = self.plan.filesystems.iter().filter_map(|filesystem| filesystem.label.as_deref());
            labels.filter(|label| !label.starts_with("ephemeral") && *label != "swap").any(|label| label == source)
        };
        let mut fields = mount.fields.clone();
        if let Some(source) = fields.first_mut().filter(|source| is_label(source)) {
            source.insert_str(0, "LABEL=");
        }
        self.list(&fields, &mount.origin)
    }
}
