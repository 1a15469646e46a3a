//! Files, and the parsing of their mode, owner and encoding, which all providers share.

use std::fmt;
use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::MultiGzDecoder;
use serde_json::Value;

use crate::Origin;

/// Gzip content that unpacks to this many bytes or more is rejected as a mistake.
const MAX_UNPACKED: u64 = 256 << 20;

/// A file to write.
#[derive(Clone)]
pub struct File {
    /// Its absolute path.
    pub path: String,
    /// Its content.
    pub content: Content,
    /// Its permission bits; 0644 if unset.
    pub mode: Option<u32>,
    /// Its owner; root if unset.
    pub owner: Option<Owner>,
    /// Whether the content is appended to the file.
    pub append: bool,
    /// Where it came from.
    pub origin: Origin,
}

impl File {
    /// A generated file that root owns.
    pub fn new(path: impl Into<String>, mode: u32, content: Content) -> Self {
        let owner = Some(Owner::parse("root:root"));
        Self { path: path.into(), content, mode: Some(mode), owner, append: false, origin: Origin::default() }
    }

    /// Reads octal permissions such as `644` or `0644`.
    pub fn parse_mode(text: &str) -> Result<u32, String> {
        let digits = text.strip_prefix("0o").unwrap_or(text);
        let mode = u32::from_str_radix(digits, 8).ok().filter(|mode| *mode <= 0o7777 && !digits.starts_with('+'));
        mode.ok_or_else(|| format!("{text:?} is not an octal mode such as \"0644\""))
    }
}

pub(crate) fn components(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !matches!(*part, "" | ".")).collect()
}

/// Whether `path` lies below `directory`.
pub(crate) fn is_under(path: &str, directory: &str) -> bool {
    path.strip_prefix(directory.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'))
}

/// A file's content. It does not implement `Debug`, because it may be a private key.
#[derive(Clone)]
pub enum Content {
    /// The user's text, which may hold Jinja.
    Text(String, Origin),
    /// Text that is written as it is.
    Literal(String),
    /// YAML documents, whose strings may hold Jinja.
    Yaml(Vec<(Value, Origin)>),
    /// Bytes that are written as they are.
    Bytes(Vec<u8>),
    /// Bytes that the node unpacks.
    Gzip(Vec<u8>),
}

impl Content {
    /// Reads content that is already encoded as `base64`, `gzip` or `gzip+base64`, or not at all.
    pub fn decode(bytes: Vec<u8>, encoding: Option<&str>, origin: &Origin) -> Result<Self, String> {
        match encoding {
            None => Ok(match String::from_utf8(bytes) {
                Ok(text) if text.contains('\0') => Self::Bytes(text.into_bytes()),
                Ok(text) => Self::Text(text, origin.clone()),
                Err(error) => Self::Bytes(error.into_bytes()),
            }),
            Some("base64") => from_base64(bytes).map(Self::Bytes),
            Some("gzip") => checked_gzip(bytes),
            Some("gzip+base64") => checked_gzip(from_base64(bytes)?),
            Some(other) => Err(format!("unknown encoding {other:?}; use base64, gzip or gzip+base64")),
        }
    }
}

fn from_base64(mut text: Vec<u8>) -> Result<Vec<u8>, String> {
    text.retain(|byte| !byte.is_ascii_whitespace());
    // The decoder's error is dropped, because it quotes the content.
    BASE64_STANDARD.decode(text).map_err(|_| "the content is not padded base64, which its `encoding` promises".into())
}

fn checked_gzip(bytes: Vec<u8>) -> Result<Content, String> {
    match io::copy(&mut MultiGzDecoder::new(bytes.as_slice()).take(MAX_UNPACKED), &mut io::sink()) {
        Ok(MAX_UNPACKED) => Err(format!("the content unpacks to {} MiB or more", MAX_UNPACKED >> 20)),
        Ok(_) => Ok(Content::Gzip(bytes)),
        Err(_) => Err("the content is not gzip data, which its `encoding` promises".into()),
    }
}

/// The owner of a file.
#[derive(Clone, Default)]
pub struct Owner {
    /// The user's name.
    pub user: Option<String>,
    /// The group's name.
    pub group: Option<String>,
}

impl Owner {
    /// Reads `user`, `user:group` or `:group`.
    pub fn parse(text: &str) -> Self {
        let (user, group) = text.split_once(':').unwrap_or((text, ""));
        let name = |name: &str| Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        Self { user: name(user), group: name(group) }
    }

    /// Whether the user and the group are each root or unset.
    pub fn is_root(&self) -> bool {
        self.user.iter().chain(&self.group).all(|name| name == "root")
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.user.as_deref().unwrap_or("root"))?;
        self.group.iter().try_for_each(|group| write!(f, ":{group}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_are_always_octal() {
        for text in ["644", "0644", "0o644"] {
            assert_eq!(File::parse_mode(text), Ok(0o644));
        }
        for text in ["", "rw", "0888", "+644", "17777", "0x1f"] {
            assert!(File::parse_mode(text).is_err(), "{text}");
        }
    }

    #[test]
    fn content_must_match_its_encoding() {
        let decode = |text: &str, encoding| Content::decode(text.into(), Some(encoding), &Origin::default());
        assert!(matches!(decode("aG\nk=\n", "base64"), Ok(Content::Bytes(bytes)) if bytes == b"hi"));
        assert!(decode("hunter2!", "base64").is_err_and(|error| !error.contains('!')));
        assert!(decode("aGk=", "gzip+base64").is_err_and(|error| error.contains("not gzip")));
    }
}
