//! Reads files of edition 2023, which protox and prost do not know.
//!
//! The text is parsed as proto3, whose syntax is almost the same. The descriptor is then marked as proto2, which can
//! express almost every feature, and [`Editions`] records the rest.

mod features;
mod text;

use std::collections::BTreeSet;
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};
use protox::file::File;

use super::errors::diagnose;
use super::prost_reflect::prost_types::FileDescriptorProto;
use super::prost_reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, FileDescriptor, Syntax};

/// What the descriptors of edition files do not say.
#[derive(Clone, Debug, Default)]
pub struct Editions {
    files: BTreeSet<String>,
    open_enums: BTreeSet<String>,
    /// The messages and enums whose `json_format` is `ALLOW`.
    with_json: BTreeSet<String>,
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

    /// Returns the descriptor of a file, unless it declares no edition.
    ///
    /// Only a pool can tell a message from an enum, so a delimited field is marked as a group only with `resolved`.
    pub(super) fn read(
        &mut self,
        name: &str,
        source: &Arc<Source>,
        resolved: Option<&DescriptorPool>,
    ) -> Result<Option<FileDescriptorProto>, Vec<Diagnostic>> {
        let Some(rewritten) = text::as_proto3(source).map_err(|error| vec![error])? else { return Ok(None) };
        let parsed = File::from_source(name, &rewritten.text).map_err(|error| {
            let mut errors = diagnose(&error, Some(source), &|offset| rewritten.original_offset(offset));
            for error in &mut errors {
                error.message = error.message.replace("proto3 syntax", "editions");
            }
            errors
        })?;
        self.files.insert(name.to_owned());
        let mut file = parsed.file_descriptor_proto().clone();
        features::apply(&mut file, source, resolved, self).map(|()| Some(file))
    }
}

/// Whether being unset differs from being zero. In an edition file, `proto3_optional` holds `field_presence`.
pub fn has_presence(field: &FieldDescriptor) -> bool {
    let is_implicit = field.field_descriptor_proto().proto3_optional == Some(false);
    field.supports_presence() && (!is_implicit || field.kind().as_message().is_some())
}

/// An empty file in place of one that only declares another language's features.
pub(super) fn language_features(name: &str) -> Option<File> {
    let is_one = name.starts_with("google/protobuf/") && name.ends_with("_features.proto");
    is_one.then(|| {
        File::from_file_descriptor_proto(FileDescriptorProto { name: Some(name.into()), ..Default::default() })
    })
}
