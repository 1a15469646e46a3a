//! Turns a plan into the bytes that a machine boots from.

mod append;
mod cloud_config;
mod custom;
mod handover;
mod ignition;
mod outcome;
mod partition;
mod shell;
mod steps;
mod syntax;

pub(crate) use ignition::compress as compress_ignition;

use crate::jinja::{Reader, Text};
use crate::plan::{Addition, Content, Plan};
use crate::yaml::Node;
use crate::{Options, Origin, Problems};

named! {
    /// What reads the boot data on the node.
    pub enum Format {
        /// cloud-init, or cloudbase-init on Windows.
        CloudConfig = "cloud-config",
        /// Ignition, specification 3.3.0 unless a Butane config needs another.
        Ignition = "ignition",
        /// A POSIX shell, run as root.
        Shell = "shell",
    }
}

named! {
    /// What a failing command of the user's does to the rest.
    pub enum OnError {
        /// It stops them, as under `set -e`, and leaves a failure marker.
        Stop = "stop",
        /// Nothing: the commands are a plain list.
        Continue = "continue",
    }
}

impl Format {
    /// Writes `plan`. The text is of no use if an error was added to `problems`.
    pub(crate) fn write(self, plan: &Plan, options: &Options, problems: &mut Problems) -> String {
        plan.check(problems);
        let on_error = options.on_error.unwrap_or(OnError::Stop);
        if plan.windows && self != Self::CloudConfig {
            let message = format!("--format {self} needs a POSIX shell, and this config is for Windows");
            problems.error(&Origin::default(), message);
            return String::new();
        }
        plan.additions.iter().for_each(|addition| self.check_addition(addition, problems));
        let without_jinja = match self {
            Self::CloudConfig => None,
            Self::Ignition => Some("Ignition"),
            Self::Shell => Some("a shell script"),
        };
        let reader = &mut Reader { data: options.instance_data.as_ref(), without_jinja, problems };
        match self {
            Self::CloudConfig => cloud_config::write(plan, on_error, reader),
            Self::Ignition => ignition::write(plan, on_error, reader),
            Self::Shell => shell::write(plan, on_error, reader),
        }
    }

    fn check_addition(self, addition: &Addition, problems: &mut Problems) {
        let (what, home, origin) = match addition {
            Addition::ContainerLinux { origin, .. } => ("a Container Linux Config", Self::Ignition, origin.clone()),
            Addition::Butane { text: None, .. } => return,
            Addition::Butane { origin, .. } => ("a Butane config", Self::Ignition, origin.field("additionalConfig")),
            Addition::CloudConfig { origin, .. } => ("an added cloud-config", Self::CloudConfig, origin.clone()),
        };
        if self != home {
            problems.error(&origin, format!("{self} cannot express {what}; use --format {home}"));
        }
    }

    /// Whether it can write a file straight below `/run`, where the steps then find it.
    pub(crate) fn keeps_run(self) -> bool {
        self != Self::Ignition
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::CloudConfig => "yaml",
            Self::Ignition => "ign",
            Self::Shell => "sh",
        }
    }
}

/// A file's content once its Jinja has been found.
enum Body<'a> {
    Text(Text),
    Bytes(&'a [u8]),
    Gzip(&'a [u8]),
}

impl<'a> Body<'a> {
    fn read(content: &'a Content, reader: &mut Reader<'_>) -> Self {
        match content {
            Content::Text(text, origin) => Self::Text(reader.text(text, origin)),
            Content::Literal(text) => Self::Text(text.as_str().into()),
            Content::Bytes(bytes) => Self::Bytes(bytes),
            Content::Gzip(bytes) => Self::Gzip(bytes),
            Content::Yaml(documents) => {
                let mut text = Text::default();
                for (value, origin) in documents {
                    text.push_str("---\n");
                    text.append(&Node::read(value, origin, reader).to_text());
                }
                Self::Text(text)
            }
        }
    }
}

/// Reads a device's path for a format that has none of cloud-init's names, such as `ephemeral0`.
fn device_path(device: &str, origin: &Origin, format: Format, reader: &mut Reader<'_>) -> String {
    let device = reader.string(device, origin);
    if !device.starts_with('/') {
        let message = format!("only cloud-init knows the device {device:?}; {format} needs a path below /dev");
        reader.problems.error(origin, message);
    }
    device
}

/// The sudoers file of one user. sudo skips a file with a dot in its name.
fn sudoers_path(user: &str) -> String {
    format!("/etc/sudoers.d/{}", user.replace('.', "_"))
}
