//! The public key with which `azureuser` logs in.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// The line of authorized_keys that `encoded` holds. No message quotes it, as it may be a private key by mistake.
pub(super) fn authorized_key(encoded: &str) -> Result<String, &'static str> {
    let text = BASE64_STANDARD.decode(encoded.replace('\n', "")).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let text = text.ok_or("is not text in standard base64")?;
    let words: Vec<_> = text.split_whitespace().collect();
    // Options may come before the key's type, and a comment after the key.
    let has_key = words.iter().zip(words.iter().skip(1)).any(|(algorithm, key)| is_key(algorithm, key).is_some());
    if !has_key || text.trim().contains('\n') {
        return Err("does not decode to one line of authorized_keys, such as `ssh-rsa AAAA... comment`");
    }
    Ok(text)
}

/// A key is a row of fields, each after its length, and the first repeats the key's type.
fn is_key(algorithm: &str, key: &str) -> Option<()> {
    let bytes = BASE64_STANDARD.decode(key).ok()?;
    let (mut rest, mut fields) = (bytes.as_slice(), Vec::new());
    while !rest.is_empty() {
        let (length, tail) = rest.split_first_chunk()?;
        let (field, tail) = tail.split_at_checked(u32::from_be_bytes(*length).try_into().ok()?)?;
        fields.push(field);
        rest = tail;
    }
    matches!(fields.as_slice(), [first, _, ..] if *first == algorithm.as_bytes()).then_some(())
}
