//! The parts of a config that set up the machine rather than kubeadm: files, users, disks and time.

use keelgen_boot::{
    Addition, Content, Disk, File, Filesystem, Hidden, Layout, Mount, Ntp, Origin, Plan, Role, Share, Step, User,
};
use keelgen_kubeadm::bootstrap::v1beta2 as api;

use super::go_template;
use super::job::Job;
use crate::common::{each, fields, filled, items};

impl Job<'_> {
    pub(super) fn host(&mut self) -> Plan {
        let (spec, origin) = (&self.config.spec, &self.config.origin);
        let disks = spec.disk_setup.clone().unwrap_or_default();
        let filesystems: Vec<_> = each(&disks.filesystems, origin, "diskSetup.filesystems").map(filesystem).collect();
        let linux_config = spec.ignition.as_ref().and_then(|ignition| ignition.container_linux_config.as_ref());
        let addition = linux_config.and_then(|config| {
            let text = Hidden(filled(&config.additional_config)?);
            Some(Addition::ContainerLinux(text, origin.field("ignition.containerLinuxConfig.additionalConfig")))
        });
        Plan {
            windows: self.is_windows(),
            boot_commands: Step::list(items(&spec.boot_commands), origin, "bootCommands"),
            disks: each(&disks.partitions, origin, "diskSetup.partitions").map(disk).collect(),
            mounts: each(&spec.mounts, origin, "mounts").map(|(fields, at)| mount(fields, at, &filesystems)).collect(),
            filesystems,
            users: each(&spec.users, origin, "users").map(|(user, at)| self.user(user, at)).collect(),
            ntp: spec.ntp.as_ref().map(|ntp| Ntp {
                enabled: ntp.enabled,
                servers: items(&ntp.servers).to_vec(),
                origin: origin.field("ntp"),
            }),
            files: each(&spec.files, origin, "files").map(|(file, at)| self.file(file, at)).collect(),
            additions: addition.into_iter().collect(),
            ..Plan::default()
        }
    }

    /// A worker's PowerShell command suggests Windows without proving it, and the two systems need different scripts.
    fn is_windows(&mut self) -> bool {
        let (spec, origin) = (&self.config.spec, &self.config.origin);
        if is_windows(spec) {
            return true;
        }
        let is_posix_user = |user: &api::User| user.sudo.is_some() || user.shell.is_some();
        let is_linux = self.node.role != Role::Worker
            || !self.node.format.supports_windows()
            || cri_socket(spec).is_some()
            || items(&spec.users).iter().any(is_posix_user);
        let before = each(&spec.pre_kubeadm_commands, origin, "preKubeadmCommands");
        let mut commands = before.chain(each(&spec.post_kubeadm_commands, origin, "postKubeadmCommands"));
        if let Some((_, origin)) = commands.find(|(command, _)| !is_linux && runs_powershell(command)) {
            let advice = "set `joinConfiguration.nodeRegistration.criSocket` to an `npipe://` or a `unix://` socket";
            let message = format!("this runs powershell, but nothing says whether the node is Windows; {advice}");
            self.problems.error(&origin, message);
        }
        false
    }

    fn file(&mut self, file: &api::File, origin: Origin) -> File {
        let content = self.content(file, &origin);
        let read = fields::file(&file.path, content, &file.permissions, &file.owner, origin, self.problems);
        File { append: file.append == Some(true), ..read }
    }

    fn content(&mut self, file: &api::File, origin: &Origin) -> Option<Content> {
        let secret = file.content_from.as_ref().map(|source| (&*source.secret.name, &*source.secret.key));
        let (mut bytes, origin) =
            fields::content(&file.content, secret, origin, self.node, self.secrets, self.problems)?;
        if file.content_format.as_ref().is_some_and(|format| format.as_str() == "Template") {
            let version = self.node.cluster.control_plane_version.as_ref().map(ToString::to_string);
            bytes = self.problems.accept(&origin, go_template::expand(&bytes, version.as_deref()))?.into_bytes();
        }
        let encoding = file.encoding.as_ref().map(|encoding| encoding.as_str());
        // The line of encoded content is the whole file, which may be a key.
        let mut content = self.problems.accept(&origin.hidden(), Content::decode(bytes, encoding, &origin))?;
        // Cluster API ends every text with a line break, and manifests rely on it.
        if let Content::Text(text, _) = &mut content
            && !text.is_empty()
            && !text.ends_with('\n')
        {
            text.push('\n');
        }
        Some(content)
    }

    fn user(&mut self, user: &api::User, origin: Origin) -> User {
        let from_secret = user.passwd_from.as_ref().and_then(|api::SecretSource { secret, .. }| {
            let value = self.secrets.value(&secret.name, self.node.cluster.id.namespace.as_deref(), &secret.key);
            Some(
                String::from_utf8_lossy(self.problems.accept(&origin.field("passwdFrom.secret.name"), value)?)
                    .into_owned(),
            )
        });
        let groups = user.groups.iter().flat_map(|groups| groups.split(',')).map(str::trim);
        let mut unique = Vec::new();
        for group in groups.filter(|group| !group.is_empty()).map(str::to_owned) {
            if !unique.contains(&group) {
                unique.push(group);
            }
        }
        User {
            name: user.name.clone(),
            gecos: filled(&user.gecos),
            home: filled(&user.home_dir),
            shell: filled(&user.shell),
            primary_group: filled(&user.primary_group),
            groups: unique,
            password_hash: from_secret.or(filled(&user.passwd)).map(|hash| Hidden(hash.trim_end().to_owned())),
            lock_password: user.lock_password,
            inactive: user.inactive == Some(true),
            sudo: filled(&user.sudo),
            ssh_keys: items(&user.ssh_authorized_keys).iter().map(|key| key.trim_end().to_owned()).collect(),
            // Its first line may be the password's.
            origin: if user.passwd.is_some() { origin.hidden() } else { origin },
        }
    }
}

/// Nothing in the API says so; only the paths and the socket that the config names do.
pub(super) fn is_windows(spec: &api::KubeadmConfigSpec) -> bool {
    let has_drive =
        |path: &str| matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    let names_drive = |command: &String| runs_powershell(command) && command.split([' ', '"', '\'']).any(has_drive);
    let mut commands = items(&spec.pre_kubeadm_commands).iter().chain(items(&spec.post_kubeadm_commands));
    match cri_socket(spec) {
        _ if items(&spec.files).iter().any(|file| has_drive(&file.path)) => true,
        Some(socket) => socket.starts_with("npipe:"),
        None => commands.any(names_drive),
    }
}

/// The socket, if it tells the system. A placeholder does not.
fn cri_socket(spec: &api::KubeadmConfigSpec) -> Option<&str> {
    let socket = spec.join_configuration.as_ref()?.node_registration.as_ref()?.cri_socket.as_deref()?;
    ["npipe:", "unix:", "/"].iter().any(|start| socket.starts_with(start)).then_some(socket)
}

fn runs_powershell(command: &str) -> bool {
    let program = command.split_whitespace().next().unwrap_or_default().to_lowercase();
    program == "powershell" || program == "powershell.exe"
}

fn disk((partition, origin): (&api::Partition, Origin)) -> Disk {
    let share = |share: &api::PartitionShare| Share {
        percent: share.percentage.unsigned_abs(),
        kind: filled(&share.partition_type).map(|kind| type_code(&kind).to_owned()),
    };
    let layout = match items(&partition.disk_layout) {
        [] if partition.layout == Some(true) => Layout::Whole,
        [] => Layout::None,
        shares => Layout::Shares(shares.iter().map(share).collect()),
    };
    let table = partition.table_type.as_ref().map(|table| table.as_str().to_owned()).filter(|table| !table.is_empty());
    Disk { device: partition.device.clone(), table, layout, overwrite: partition.overwrite, origin }
}

fn type_code(name: &str) -> &str {
    match name {
        "Linux" => "83",
        "LinuxSwap" => "82",
        "LinuxRAID" => "fd",
        "LVM" => "8e",
        "Fat32" => "0c",
        "NTFS" => "07",
        "LinuxExtended" => "85",
        guid => guid,
    }
}

fn filesystem((filesystem, origin): (&api::Filesystem, Origin)) -> Filesystem {
    Filesystem {
        device: filesystem.device.clone(),
        format: filesystem.filesystem.clone(),
        label: filled(&filesystem.label),
        partition: filled(&filesystem.partition),
        overwrite: filesystem.overwrite,
        replace: filled(&filesystem.replace_fs),
        options: items(&filesystem.extra_opts).to_vec(),
        origin,
    }
}

/// A mount is a line of fstab, but those written for Ignition are a bare label, a mount point, and options.
fn mount(fields: &[String], origin: Origin, filesystems: &[Filesystem]) -> Mount {
    let labelled = |label: &String| filesystems.iter().find(|filesystem| filesystem.label.as_ref() == Some(label));
    let fields = match fields {
        [label, point, third, ..] if labelled(label).is_some_and(|it| *third != it.format && third != "auto") => {
            vec![label.clone(), point.clone(), "auto".to_owned(), fields[2..].join(",")]
        }
        _ => fields.to_vec(),
    };
    Mount { fields, origin }
}
