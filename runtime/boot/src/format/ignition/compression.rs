//! Compresses the files inside a config, because on most clouds Ignition can't read a config that is itself compressed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::storage::data_url;
use crate::gzip;

/// Compresses the content of each file, if that makes it smaller.
pub fn compress(data: Vec<u8>) -> Vec<u8> {
    let Ok(mut config) = serde_json::from_slice::<Value>(&data) else { return data };
    for file in config.pointer_mut("/storage/files").and_then(Value::as_array_mut).into_iter().flatten() {
        // A checksum applies to the uncompressed content, so it stays valid.
        let Some(contents) = file.get_mut("contents").filter(|it| it.get("compression").is_none()) else { continue };
        let Some(source) = contents["source"].as_str() else { continue };
        let Some(packed) = inline_bytes(source).map(|bytes| data_url(&gzip(&bytes))) else { continue };
        if packed.len() + r#""compression":"gzip","#.len() < source.len() {
            contents["source"] = packed.into();
            contents["compression"] = "gzip".into();
        }
    }
    format!("{config}\n").into_bytes()
}

fn inline_bytes(url: &str) -> Option<Vec<u8>> {
    match url.split_once(',')? {
        ("data:", text) => Some(percent_decode_str(text).collect()),
        ("data:;base64", text) => BASE64_STANDARD.decode(text).ok(),
        _ => None,
    }
}
