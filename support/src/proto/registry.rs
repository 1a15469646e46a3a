//! The static tables of a generated crate.

use serde_json::Value;

use super::admission::Contract;
use super::table::{Field, Types};
use super::untyped::Untyped;
use crate::admission::{Options, Verdict};
use crate::path::Hop;

/// The messages and enums of a crate. Each table is sorted by full name.
#[derive(Clone, Copy)]
pub struct Registry {
    /// Each message's fields.
    pub messages: &'static [(&'static str, &'static [Field<'static>])],
    /// Each enum's values.
    pub enums: &'static [(&'static str, &'static [(&'static str, i32)])],
    /// The messages that rules files or protovalidate apply to, either directly or through a nested message.
    pub ruled: &'static [(&'static str, Admitter)],
    /// The fields whose values must not be shown.
    pub secrets: &'static [(&'static str, &'static [&'static str])],
}

/// Admits a document as one generated type, and returns the message in binary form.
pub type Admitter = fn(&Value, &Options<'_>) -> Verdict<Vec<u8>>;

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.get(table.binary_search_by_key(&name, |&(name, _)| name).ok()?).map(|&(_, entry)| entry)
}

impl Types for Registry {
    fn fields(&self, message: &str) -> Option<&[Field<'_>]> {
        find(self.messages, message)
    }

    fn values(&self, enumeration: &str) -> &[(&str, i32)] {
        find(self.enums, enumeration).unwrap_or_default()
    }
}

impl Contract for Registry {
    fn admit(&self, message: &str, document: &Value, options: &Options<'_>) -> Verdict<Vec<u8>> {
        match find(self.ruled, message) {
            Some(admit) => admit(document, options),
            None => Untyped::new(self, message).admit(document, options),
        }
    }

    fn any_secret(&self, message: &str, test: &dyn Fn(&[Hop<'_>]) -> bool) -> bool {
        find(self.secrets, message).unwrap_or_default().iter().any(|secret| Hop::split(secret, test))
    }
}
