//! Writes a [`Handover`] in each format. Its text is never treated as a Jinja template.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::choices::{Format, OnError};
use crate::jinja::Reader;
use crate::plan::{Content, File, Handover, Plan, PrivateFile, quote};
use crate::values::short_hash;
use crate::{Problems, yaml};

/// Ends a here-document. Base64 has no `_`.
const END: &str = "KEELGEN_END";

/// Returns the boot data and its file extension.
pub fn write(format: Format, handover: &Handover, problems: &mut Problems) -> (String, &'static str) {
    match format {
        Format::CloudConfig if handover.launch.is_some() => (boothook(&script(handover)), "mime"),
        Format::CloudConfig => (write_files(&handover.files), format.extension()),
        Format::Ignition => (ignition(handover, problems), format.extension()),
        Format::Shell => (script(handover), format.extension()),
    }
}

fn cloud_config(document: &Value) -> String {
    format!("#cloud-config\n{}", yaml::to_string(document))
}

fn write_files(files: &[PrivateFile]) -> String {
    let permissions = format!("{:04o}", PrivateFile::MODE);
    let entry = |path, text| json!({"path": path, "permissions": permissions, "owner": "root", "content": text});
    let entries: Value = files.iter().map(|file| entry(file.path, &file.text.0)).collect();
    cloud_config(&json!({"write_files": entries}))
}

/// Ignition runs no command, so the image's own unit starts the agent.
fn ignition(handover: &Handover, problems: &mut Problems) -> String {
    let file = |file: &PrivateFile| File::new(file.path, PrivateFile::MODE, Content::Literal(file.text.0.clone()));
    let plan = Plan { files: handover.files.iter().map(file).collect(), ..Plan::default() };
    super::ignition::write(&plan, OnError::Stop, &mut Reader { data: None, without_jinja: Some("Ignition"), problems })
}

fn script(handover: &Handover) -> String {
    let (before, after) = handover.launch.as_ref().map_or(("", ""), |launch| (launch.before, launch.after));
    let files: String = handover.files.iter().map(write_file).collect();
    format!("#!/bin/bash\nset -eu\n{}{files}{}", body(before), body(after))
}

/// A script without the comments at the start of its file.
fn body(script: &str) -> String {
    script.split_inclusive('\n').skip_while(|line| line.starts_with('#')).collect()
}

/// Sets the file's mode before writing to it, so that other users can never read the content.
fn write_file(file: &PrivateFile) -> String {
    let (path, text) = (quote(file.path), &file.text.0);
    let is_plain = |line: &str| line != END && line.bytes().all(|byte| byte.is_ascii_graphic());
    let (reader, lines) = match text.strip_suffix('\n').filter(|lines| lines.split('\n').all(is_plain)) {
        Some(lines) => ("cat", lines.to_owned()),
        None => ("base64 -d", BASE64_STANDARD.encode(text)),
    };
    format!("install -D -m {:04o} /dev/null {path}\n{reader} >{path} <<'{END}'\n{lines}\n{END}\n", PrivateFile::MODE)
}

/// A MIME message whose first part cloud-init runs before any of its modules.
fn boothook(script: &str) -> String {
    let parts = [
        ("text/cloud-boothook", format!("#cloud-boothook\n{script}")),
        ("text/cloud-config", cloud_config(&json!({"runcmd": ["echo 'The boothook has completed.'"]}))),
    ];
    // The script can't contain its own hash, so the hash is a safe boundary.
    let boundary = short_hash(script, 60);
    let mut message = format!("MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=\"{boundary}\"\r\n");
    for (content_type, body) in parts {
        let headers = format!("Content-Transfer-Encoding: 7bit\r\nContent-Type: {content_type}\r\nMime-Version: 1.0");
        message += &format!("\r\n--{boundary}\r\n{headers}\r\n\r\n{body}");
    }
    format!("{message}\r\n--{boundary}--\r\n")
}
