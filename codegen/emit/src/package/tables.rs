//! Builds and prints the tables of a Cargo.toml.

use toml::{Table, Value};

pub(super) fn table<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A section with its keys in the order given, and each value on one line.
pub(super) fn section(name: &str, entries: impl IntoIterator<Item = (impl AsRef<str>, Value)>) -> String {
    let is_bare = |key: &str| !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    let line = |(key, value): (&str, Value)| {
        if is_bare(key) { format!("{key} = {value}\n") } else { format!("{} = {value}\n", Value::from(key)) }
    };
    format!("\n[{name}]\n{}", entries.into_iter().map(|(key, value)| line((key.as_ref(), value))).collect::<String>())
}
