//! Appends to a file from a shell. cloud-init's `write_files` would also set the file's mode and owner.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::body::Body;
use crate::jinja::{Reader, Text};
use crate::plan::{File, quote};

/// Ends a here-document.
const END: &str = "KEELGEN_END";

/// A compound command that appends to the file. Boot commands run at every boot, so a stamp file makes it run once.
pub(super) fn command(file: &File, position: usize, reader: &mut Reader<'_>) -> Text {
    let (decoder, content) = match Body::read(&file.content, reader) {
        Body::Text(text) if is_plain(&text.to_string()) || text.tags().next().is_some() => ("cat", text),
        Body::Text(text) => ("base64 -d", encoded(text.to_string().as_bytes())),
        Body::Bytes(bytes) => ("base64 -d", encoded(bytes)),
        Body::Gzip(bytes) => ("{ base64 -d | gzip -dc; }", encoded(bytes)),
    };
    if !is_plain(&content.to_string()) {
        let message = format!(
            "cannot append Jinja together with control characters or a line {END}; give `permissions` and `owner`"
        );
        reader.problems.error(&file.origin.field("append"), message);
    }
    let stamp = format!("/var/lib/cloud/instance/sem/keelgen-append-{position}");
    // A here-document is safe for any path, and leaves the Jinja tags in it unchanged.
    let mut text = Text::from(format!("( [ ! -e {stamp} ] || exit 0\nIFS= read -r file <<'{END}'\n").as_str());
    text.append(&reader.text(&file.path, &file.origin.field("path")));
    text.push_str(&format!("\n{END}\numask 022 && mkdir -p \"${{file%/*}}/\" /var/lib/cloud/instance/sem"));
    if file.mode.is_some() {
        text.push_str(" && umask 077");
    }
    text.push_str(&format!(" && {decoder} >>\"$file\" <<'{END}' || exit\n"));
    text.append(&content);
    text.push_str(&format!("{END}\n"));
    if let Some(owner) = &file.owner {
        text.push_str(&format!("chown {} \"$file\" && ", quote(&owner.to_string())));
    }
    if let Some(mode) = file.mode {
        text.push_str(&format!("chmod {mode:04o} \"$file\" && "));
    }
    text.push_str(&format!("touch {stamp} )"));
    text
}

fn is_plain(text: &str) -> bool {
    let has_control = text.contains(|c: char| c.is_control() && c != '\n' && c != '\t');
    text.ends_with('\n') && !has_control && text.lines().all(|line| line != END)
}

fn encoded(bytes: &[u8]) -> Text {
    (BASE64_STANDARD.encode(bytes) + "\n").as_str().into()
}
