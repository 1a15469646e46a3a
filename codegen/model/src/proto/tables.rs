//! Converts descriptors to the tables that `keelgen-support` uses to read and write messages.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use keelgen_support::proto::{Count, Field, Kind, Types};

use super::prost_reflect::{self as reflect, DescriptorPool, EnumValueDescriptor, FieldDescriptor, Value};

const FIELD_BEHAVIOR: &str = "google.api.field_behavior";
/// `google.api.FieldBehavior.REQUIRED`.
const REQUIRED: Value = Value::EnumNumber(2);

/// The fields of each message and the values of each enum, by full name and in the order of declaration.
pub struct Tables<'a> {
    /// Every message except map entries.
    pub messages: BTreeMap<&'a str, Vec<Field<'a>>>,
    /// Every enum.
    pub enums: BTreeMap<&'a str, Vec<(&'a str, i32)>>,
}

impl Types for Tables<'_> {
    fn fields(&self, message: &str) -> Option<&[Field<'_>]> {
        self.messages.get(message).map(Vec::as_slice)
    }

    fn values(&self, enumeration: &str) -> &[(&str, i32)] {
        self.enums.get(enumeration).map_or(&[], Vec::as_slice)
    }
}

/// Owns the strings that [`Tables`] borrows.
#[derive(Clone, Debug)]
pub(super) struct Index {
    messages: BTreeMap<String, Vec<Entry>>,
    enums: BTreeMap<String, Vec<EnumValueDescriptor>>,
}

impl Index {
    pub fn of(pool: &DescriptorPool) -> Self {
        let messages = pool.all_messages().filter(|message| !message.is_map_entry()).map(|message| {
            let mut fields: Vec<_> = message.fields().collect();
            fields.sort_by(|a, b| a.path().cmp(b.path()));
            (message.full_name().to_owned(), fields.into_iter().map(Entry::of).collect())
        });
        let enums = pool.all_enums().map(|enumeration| {
            let mut values: Vec<_> = enumeration.values().collect();
            values.sort_by(|a, b| a.path().cmp(b.path()));
            (enumeration.full_name().to_owned(), values)
        });
        Self { messages: messages.collect(), enums: enums.collect() }
    }

    pub fn tables(&self) -> Tables<'_> {
        let messages = self.messages.iter().map(|(name, all)| (name.as_str(), all.iter().map(Entry::field).collect()));
        let enums = self.enums.iter();
        let enums = enums.map(|(name, all)| (name.as_str(), all.iter().map(|it| (it.name(), it.number())).collect()));
        Tables { messages: messages.collect(), enums: enums.collect() }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    descriptor: FieldDescriptor,
    /// The type of a map's keys.
    key: Option<reflect::Kind>,
    kind: reflect::Kind,
    oneof: Option<reflect::OneofDescriptor>,
    default: Option<String>,
}

impl Entry {
    fn of(descriptor: FieldDescriptor) -> Self {
        let (key, kind) = match descriptor.kind() {
            reflect::Kind::Message(entry) if descriptor.is_map() => {
                (Some(entry.map_entry_key_field().kind()), entry.map_entry_value_field().kind())
            }
            kind => (None, kind),
        };
        let oneof = descriptor.containing_oneof().filter(|oneof| !oneof.is_synthetic());
        // A default for one field of a oneof would replace whichever field is set.
        let default = default_text(&descriptor).filter(|_| oneof.is_none() && !descriptor.is_required());
        Self { descriptor, key, kind, oneof, default }
    }

    fn field(&self) -> Field<'_> {
        let Self { descriptor, .. } = self;
        let count = match (&self.key, &self.oneof) {
            (Some(key), _) => Count::Map(kind_of(key, false)),
            (_, Some(oneof)) => Count::Oneof(oneof.name()),
            _ if descriptor.is_list() => Count::Repeated,
            _ if descriptor.is_required() => Count::Always,
            _ if descriptor.supports_presence() && self.kind.as_message().is_none() => Count::Optional,
            _ => Count::Plain,
        };
        let behavior = descriptor.parent_pool().get_extension_by_name(FIELD_BEHAVIOR);
        let is_required = behavior.is_some_and(|option| {
            let options = descriptor.options();
            let mut set = options.extensions().filter(|(it, _)| *it == option);
            set.any(|(_, value)| value.as_list().is_some_and(|all| all.contains(&REQUIRED)))
        });
        Field {
            number: descriptor.number(),
            name: descriptor.name(),
            json_name: descriptor.json_name(),
            kind: kind_of(&self.kind, descriptor.is_group()),
            count,
            // Only one field of a oneof can be set, so none of them can be required.
            is_required: is_required && self.oneof.is_none(),
            default: self.default.as_deref(),
        }
    }
}

fn default_text(field: &FieldDescriptor) -> Option<String> {
    let written = field.field_descriptor_proto().default_value.as_ref()?;
    let float = |text: String| text.replace("inf", "Infinity");
    Some(match field.default_value() {
        Value::Bool(flag) => flag.to_string(),
        Value::I32(integer) => integer.to_string(),
        Value::I64(integer) => integer.to_string(),
        Value::U32(integer) => integer.to_string(),
        Value::U64(integer) => integer.to_string(),
        Value::F32(number) => float(format!("{number:?}")),
        Value::F64(number) => float(format!("{number:?}")),
        Value::Bytes(bytes) => STANDARD.encode(bytes),
        _ => written.clone(),
    })
}

fn kind_of(kind: &reflect::Kind, is_group: bool) -> Kind<'_> {
    match kind {
        reflect::Kind::Bool => Kind::Bool,
        reflect::Kind::Bytes => Kind::Bytes,
        reflect::Kind::Double => Kind::Double,
        reflect::Kind::Fixed32 => Kind::Fixed32,
        reflect::Kind::Fixed64 => Kind::Fixed64,
        reflect::Kind::Float => Kind::Float,
        reflect::Kind::Int32 => Kind::Int32,
        reflect::Kind::Int64 => Kind::Int64,
        reflect::Kind::Sfixed32 => Kind::Sfixed32,
        reflect::Kind::Sfixed64 => Kind::Sfixed64,
        reflect::Kind::Sint32 => Kind::Sint32,
        reflect::Kind::Sint64 => Kind::Sint64,
        reflect::Kind::String => Kind::String,
        reflect::Kind::Uint32 => Kind::Uint32,
        reflect::Kind::Uint64 => Kind::Uint64,
        reflect::Kind::Enum(enumeration) => Kind::Enum(enumeration.full_name()),
        reflect::Kind::Message(message) if is_group => Kind::Group(message.full_name()),
        reflect::Kind::Message(message) => Kind::Message(message.full_name()),
    }
}
