//! Sprig's functions for JSON, Base64 and hashes.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD, STANDARD};
use sha2::{Digest, Sha256, Sha512};

use super::{Args, Function, utf8};
use crate::error::{Error, Result, fail};
use crate::limits::check_bytes;
use crate::value::{Value, float};

pub(super) const ALL: &[Function] = &[
    ("toJson", 1, |a| escaped_json(a, None)),
    ("mustToJson", 1, |a| escaped_json(a, None)),
    ("toPrettyJson", 1, |a| escaped_json(a, Some("\n"))),
    ("mustToPrettyJson", 1, |a| escaped_json(a, Some("\n"))),
    ("toRawJson", 1, |a| json(a.any(0)?, None).map(Value::from)),
    ("fromJson", 1, |a| Ok(from_json(a.text(0)?).unwrap_or_default())),
    ("mustFromJson", 1, |a| from_json(a.text(0)?).ok_or_else(|| Error::new("the text is not JSON"))),
    ("b64enc", 1, |a| Ok(STANDARD.encode(a.text(0)?).into())),
    ("b64dec", 1, |a| decode(a.text(0)?)),
    ("sha256sum", 1, |a| Ok(hex(&Sha256::digest(a.text(0)?)))),
    ("sha512sum", 1, |a| Ok(hex(&Sha512::digest(a.text(0)?)))),
];

fn hex(bytes: &[u8]) -> Value {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into()
}

fn decode(text: &str) -> Result<Value> {
    let lenient = GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
    match lenient.decode(text.replace(['\r', '\n'], "")) {
        Ok(bytes) => utf8(Some(&bytes)),
        // Sprig gives the text of Go's error as the result.
        Err(_) => Err(Error::unsupported("the result for text that is not Base64")),
    }
}

fn from_json(text: &str) -> Option<Value> {
    serde_json::from_str::<serde_json::Value>(text).ok().as_ref().map(Value::from)
}

fn escaped_json(a: &Args, margin: Option<&str>) -> Result<Value> {
    Ok(json(a.any(0)?, margin)?.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026").into())
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

/// `margin` is what starts a line at this depth, if there are lines.
fn json(value: &Value, margin: Option<&str>) -> Result<String> {
    let colon = if margin.is_some() { ": " } else { ":" };
    match value {
        Value::Missing | Value::Null => Ok("null".into()),
        Value::Float(number) if !number.is_finite() => fail("JSON has no such number"),
        Value::Float(number) => Ok(float(*number, -6..21, 1)),
        Value::String(_) | Value::Version(_) => Ok(string(&value.to_string())),
        Value::List(items) => enclose(['[', ']'], items.iter().map(|it| (String::new(), it)), margin),
        Value::Map(map) => enclose(['{', '}'], map.iter().map(|(key, it)| (string(key) + colon, it)), margin),
        _ => Ok(value.to_string()),
    }
}

fn enclose<'v>(
    [opening, closing]: [char; 2],
    entries: impl Iterator<Item = (String, &'v Value)>,
    margin: Option<&str>,
) -> Result<String> {
    let (inner, mut body) = (margin.map(|margin| format!("{margin}  ")), String::new());
    for (label, item) in entries {
        body.extend([inner.as_deref().unwrap_or_default(), &label, &json(item, inner.as_deref())?, ","]);
        check_bytes(body.len())?;
    }
    let margin = body.pop().and(margin).unwrap_or_default();
    Ok(format!("{opening}{body}{margin}{closing}"))
}
