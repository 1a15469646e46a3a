//! Answers the questions about a file of edition 2023 that its descriptor can't.

use std::collections::BTreeSet;

use prost_reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, Syntax};

/// What the descriptors of edition files do not say.
#[derive(Clone, Debug, Default)]
pub struct Editions {
    pub(super) files: BTreeSet<String>,
    pub(super) open_enums: BTreeSet<String>,
    /// The messages and enums whose `json_format` is `ALLOW`.
    pub(super) with_json: BTreeSet<String>,
    /// Whether `message_encoding = DELIMITED` applies to a field whose type is not a scalar.
    pub(super) has_delimited: bool,
}

impl Editions {
    /// Whether a file declares an edition.
    pub fn has(&self, file: &FileDescriptor) -> bool {
        self.files.contains(file.name())
    }

    /// Whether an enum has no values but those that it declares.
    pub fn is_closed(&self, enumeration: &EnumDescriptor) -> bool {
        enumeration.parent_file().syntax() == Syntax::Proto2 && !self.open_enums.contains(enumeration.full_name())
    }

    /// Whether a message or an enum promises to have a JSON form, as in proto3.
    pub fn allows_json(&self, file: &FileDescriptor, full_name: &str) -> bool {
        file.syntax() == Syntax::Proto3 || self.with_json.contains(full_name)
    }
}

/// Whether being unset differs from being zero. In an edition file, `proto3_optional` holds `field_presence`.
pub fn has_presence(field: &FieldDescriptor) -> bool {
    let is_implicit = field.field_descriptor_proto().proto3_optional == Some(false);
    field.supports_presence() && (!is_implicit || field.kind().as_message().is_some())
}
