//! Converts descriptors to the tables that `keelgen-support` uses to read and write messages.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use keelgen_support::proto::{Count, Field, Kind, Types};

use super::editions::{Editions, has_presence};
use super::prost_reflect::{
    self as reflect, Cardinality, DescriptorPool, EnumValueDescriptor, ExtensionDescriptor, FieldDescriptor,
    MessageDescriptor, Value,
};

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

impl<'a> Tables<'a> {
    /// These messages, and every message that they can contain.
    pub fn reachable<'n>(&self, roots: impl IntoIterator<Item = &'n str>) -> BTreeSet<&'a str> {
        let known = |name: &str| self.messages.get_key_value(name);
        let (mut found, mut unread) = (BTreeSet::new(), Vec::from_iter(roots.into_iter().filter_map(known)));
        while let Some((&name, fields)) = unread.pop() {
            if found.insert(name) {
                unread.extend(fields.iter().filter_map(|field| known(field.kind.message()?)));
            }
        }
        found
    }
}

/// Owns the strings that [`Tables`] borrows.
#[derive(Clone, Debug)]
pub(super) struct Index {
    messages: BTreeMap<String, Vec<Entry>>,
    enums: BTreeMap<String, Vec<EnumValueDescriptor>>,
}

impl Index {
    pub fn of(pool: &DescriptorPool, editions: &Editions) -> Self {
        let messages = pool.all_messages().filter(|message| !message.is_map_entry()).map(|message| {
            let mut fields: Vec<_> = message.fields().collect();
            fields.sort_by(|a, b| a.path().cmp(b.path()));
            let fields = fields.iter().map(|field| Entry::of(field, editions));
            let extensions = extensions(&message).into_iter().map(|it| Entry::of_extension(&it, editions));
            (message.full_name().to_owned(), fields.chain(extensions).collect())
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

/// The extensions that count as fields of a message, in order of number. Custom options do not.
pub fn extensions(message: &MessageDescriptor) -> Vec<ExtensionDescriptor> {
    let has_any = message.package_name() != "google.protobuf" && !is_message_set(message);
    let mut extensions: Vec<_> = message.extensions().filter(|_| has_any).collect();
    extensions.sort_by_key(ExtensionDescriptor::number);
    extensions
}

/// Whether a message's extensions have the encoding of proto1, which prost does not know.
pub(super) fn is_message_set(message: &MessageDescriptor) -> bool {
    message.descriptor_proto().options.as_ref().is_some_and(|options| options.message_set_wire_format())
}

#[derive(Clone, Debug)]
struct Entry {
    number: u32,
    name: String,
    json_name: String,
    /// The type of a map's keys.
    key: Option<reflect::Kind>,
    kind: reflect::Kind,
    is_group: bool,
    oneof: Option<String>,
    /// It applies if the field is neither a map nor in a oneof.
    count: Count<'static>,
    is_required: bool,
    is_closed: bool,
    default: Option<String>,
}

impl Entry {
    fn of(field: &FieldDescriptor, editions: &Editions) -> Self {
        let (key, kind) = match field.kind() {
            reflect::Kind::Message(entry) if field.is_map() => {
                (Some(entry.map_entry_key_field().kind()), entry.map_entry_value_field().kind())
            }
            kind => (None, kind),
        };
        let oneof = field.containing_oneof().filter(|oneof| !oneof.is_synthetic()).map(|it| it.name().to_owned());
        let is_required = field.parent_pool().get_extension_by_name(FIELD_BEHAVIOR).is_some_and(|option| {
            let options = field.options();
            let mut set = options.extensions().filter(|(it, _)| *it == option);
            set.any(|(_, value)| value.as_list().is_some_and(|all| all.contains(&REQUIRED)))
        });
        Self {
            number: field.number(),
            name: field.name().to_owned(),
            json_name: field.json_name().to_owned(),
            is_group: field.is_group(),
            count: match field.cardinality() {
                Cardinality::Repeated => Count::Repeated,
                Cardinality::Required => Count::Always,
                Cardinality::Optional if has_presence(field) && kind.as_message().is_none() => Count::Optional,
                Cardinality::Optional => Count::Plain,
            },
            // Only one field of a oneof can be set, so none of them can be required or have a default.
            is_required: is_required && oneof.is_none(),
            default: default_text(field).filter(|_| oneof.is_none() && !field.is_required()),
            is_closed: kind.as_enum().is_some_and(|it| editions.is_closed(it)),
            key,
            kind,
            oneof,
        }
    }

    /// An extension's default is not filled in, as that would change messages whose authors do not know of it.
    fn of_extension(extension: &ExtensionDescriptor, editions: &Editions) -> Self {
        let (kind, name) = (extension.kind(), extension.json_name());
        let single = if kind.as_message().is_some() { Count::Plain } else { Count::Optional };
        Self {
            number: extension.number(),
            name: name.to_owned(),
            json_name: name.to_owned(),
            is_group: extension.is_group(),
            count: if extension.is_list() { Count::Repeated } else { single },
            is_required: false,
            default: None,
            is_closed: kind.as_enum().is_some_and(|it| editions.is_closed(it)),
            key: None,
            kind,
            oneof: None,
        }
    }

    fn field(&self) -> Field<'_> {
        Field {
            number: self.number,
            name: &self.name,
            json_name: &self.json_name,
            kind: kind_of(&self.kind, self.is_group),
            count: match (&self.key, &self.oneof) {
                (Some(key), _) => Count::Map(kind_of(key, false)),
                (_, Some(oneof)) => Count::Oneof(oneof),
                _ => self.count,
            },
            is_required: self.is_required,
            is_closed: self.is_closed,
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
