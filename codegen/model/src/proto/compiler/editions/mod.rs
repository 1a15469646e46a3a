//! Reads files of edition 2023, which protox and prost do not know.
//!
//! The text is parsed as proto3, whose syntax is almost the same. The descriptor is then marked as proto2, which can
//! express almost every feature, and [`Editions`] records the rest.

mod features;
mod text;

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};
use prost_reflect::DescriptorPool;
use prost_reflect::prost_types::FileDescriptorProto;
use protox::file::File;

use super::errors::diagnose;
use crate::proto::Editions;

impl Editions {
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

/// An empty file in place of one that only declares another language's features.
pub(super) fn language_features(name: &str) -> Option<File> {
    let is_one = name.starts_with("google/protobuf/") && name.ends_with("_features.proto");
    is_one.then(|| {
        File::from_file_descriptor_proto(FileDescriptorProto { name: Some(name.into()), ..Default::default() })
    })
}
