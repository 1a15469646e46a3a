//! Guesses which variables of a ClusterClass are secret, because their schemas can't say so.

use serde_json::Value;

const WORDS: [&str; 6] = ["credential", "key", "passw", "private", "secret", "token"];

/// Whether `name`, or the name of a field anywhere in `value`, sounds like that of a secret.
pub fn sounds_secret(name: &str, value: &Value) -> bool {
    WORDS.iter().any(|word| name.to_lowercase().contains(word))
        || match value {
            Value::Object(fields) => fields.iter().any(|(name, value)| sounds_secret(name, value)),
            Value::Array(items) => items.iter().any(|item| sounds_secret("", item)),
            _ => false,
        }
}

/// `text` without the strings of `secret`. Very short ones are left, as they would match by chance.
pub fn redacted(text: String, secret: &Value) -> String {
    match secret {
        Value::String(secret) if secret.len() > 3 => text.replace(secret, "(a secret value)"),
        Value::Object(fields) => fields.values().fold(text, redacted),
        Value::Array(items) => items.iter().fold(text, redacted),
        _ => text,
    }
}
