//! The parts of a plan that several formats read in the same way.

use super::choices::Format;
use crate::Origin;
use crate::jinja::{Reader, Text};
use crate::plan::Content;
use crate::yaml::Node;

/// A file's content, after it has been scanned for Jinja tags.
pub(super) enum Body<'a> {
    Text(Text),
    Bytes(&'a [u8]),
    Gzip(&'a [u8]),
}

impl<'a> Body<'a> {
    pub fn read(content: &'a Content, reader: &mut Reader<'_>) -> Self {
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

/// Reads a device path for a format that does not know cloud-init's device aliases, such as `ephemeral0`.
pub(super) fn device_path(device: &str, origin: &Origin, format: Format, reader: &mut Reader<'_>) -> String {
    let device = reader.string(device, origin);
    if !device.starts_with('/') {
        let message = format!("only cloud-init knows the device {device:?}; {format} needs a path below /dev");
        reader.problems.error(origin, message);
    }
    device
}

/// The sudoers file of one user. sudo skips a file with a dot in its name.
pub(super) fn sudoers_path(user: &str) -> String {
    format!("/etc/sudoers.d/{}", user.replace('.', "_"))
}
