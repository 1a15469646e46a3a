//! Prepares descriptors for prost-build, which knows neither extensions nor editions.

use keelgen_model::proto::prost_reflect::prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto};
use keelgen_model::proto::prost_reflect::{ExtensionDescriptor, MessageDescriptor};
use keelgen_model::proto::{Protos, extensions};

use super::selection::Selection;
use crate::messages::names;

pub(super) fn of(protos: &Protos, selection: &Selection) -> Vec<FileDescriptorProto> {
    let files = selection.files.iter().map(|file| {
        let mut descriptor = file.file_descriptor_proto().clone();
        (descriptor.source_code_info, descriptor.message_type) = (None, messages(file.messages(), selection));
        // The fields of an edition file say whether they track presence, which prost-build heeds only in proto3.
        if protos.editions.has(file) {
            descriptor.syntax = Some("proto3".to_owned());
        }
        descriptor
    });
    files.collect()
}

fn messages(all: impl Iterator<Item = MessageDescriptor>, selection: &Selection) -> Vec<DescriptorProto> {
    let selected = all.filter(|message| message.is_map_entry() || selection.messages.contains(message.full_name()));
    let prepare = |message: MessageDescriptor| {
        let mut descriptor = message.descriptor_proto().clone();
        descriptor.nested_type = messages(message.child_messages(), selection);
        for field in &mut descriptor.field {
            if let Some(name) = declared_default(&message, field) {
                field.default_value = Some(name);
            }
        }
        descriptor.field.extend(extensions(&message).iter().map(as_field));
        descriptor
    };
    selected.map(prepare).collect()
}

/// The first name of an enum field's default. Its aliases have no variant.
fn declared_default(message: &MessageDescriptor, field: &FieldDescriptorProto) -> Option<String> {
    let (name, kind) = (field.default_value.as_ref()?, message.get_field_by_name(field.name())?.kind());
    let (number, values) = (kind.as_enum()?.get_value_by_name(name)?.number(), kind.as_enum()?.enum_descriptor_proto());
    values.value.iter().find(|value| value.number() == number)?.name.clone()
}

/// An ordinary field has the same encoding as an extension with its number.
fn as_field(extension: &ExtensionDescriptor) -> FieldDescriptorProto {
    let mut field = extension.field_descriptor_proto().clone();
    (field.name, field.extendee, field.default_value) = (Some(names::snake(extension.full_name())), None, None);
    field.proto3_optional = Some(!extension.is_list());
    field.options.get_or_insert_default().packed = Some(extension.is_packed());
    field
}
