//! What a .proto file says about the fields of its messages.

use super::well_known;

/// A set of messages and enums, looked up by full name. It does not have to include the well-known types.
pub trait Types {
    /// A message's fields, in the order in which they are declared.
    fn fields(&self, message: &str) -> Option<&[Field<'_>]>;
    /// An enum's names and numbers, in the order in which they are declared.
    fn values(&self, enumeration: &str) -> &[(&str, i32)];
}

/// The fields of any message, including the well-known types.
pub fn fields_of<'a>(types: &'a dyn Types, message: &str) -> Option<&'a [Field<'a>]> {
    well_known::find(message).map(|(_, fields)| fields).or_else(|| types.fields(message))
}

/// The type of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is protobuf's type of that name")]
pub enum Kind<'a> {
    Bool,
    Bytes,
    Double,
    Fixed32,
    Fixed64,
    Float,
    Int32,
    Int64,
    Sfixed32,
    Sfixed64,
    Sint32,
    Sint64,
    String,
    Uint32,
    Uint64,
    Enum(&'a str),
    Message(&'a str),
    Group(&'a str),
}

impl<'a> Kind<'a> {
    /// Every type, in the order of their numbers.
    const ALL: [Kind<'static>; 18] = {
        use Kind::*;
        [
            Double,
            Float,
            Int64,
            Uint64,
            Int32,
            Fixed64,
            Fixed32,
            Bool,
            String,
            Group(""),
            Message(""),
            Bytes,
            Uint32,
            Enum(""),
            Sfixed32,
            Sfixed64,
            Sint32,
            Sint64,
        ]
    };

    /// The name of a message or a group.
    pub fn message(self) -> Option<&'a str> {
        if let Self::Message(name) | Self::Group(name) = self { Some(name) } else { None }
    }

    /// The equivalent type that has a wrapper message. For example, `sint32` and `sfixed32` both map to `int32`.
    #[must_use]
    pub fn wrapped(self) -> Self {
        match self {
            Self::Sint32 | Self::Sfixed32 => Self::Int32,
            Self::Sint64 | Self::Sfixed64 => Self::Int64,
            Self::Fixed32 => Self::Uint32,
            Self::Fixed64 => Self::Uint64,
            Self::Group(name) => Self::Message(name),
            other => other,
        }
    }

    /// The same type, without the name of a message or an enum.
    pub fn unnamed(self) -> Kind<'static> {
        Self::ALL[self.number() as usize - 1]
    }

    /// The type's number in `google.protobuf.FieldDescriptorProto.Type`.
    pub(super) fn number(self) -> i32 {
        let is_same = |it: &Kind<'_>| std::mem::discriminant(it) == std::mem::discriminant(&self);
        (1..).zip(&Self::ALL).find(|(_, it)| is_same(it)).map_or(1, |(number, _)| number)
    }

    /// The minimum and maximum of an integer type.
    pub(super) fn range(self) -> Option<(i128, i128)> {
        Some(match self {
            Self::Int32 | Self::Sint32 | Self::Sfixed32 | Self::Enum(_) => (i32::MIN.into(), i32::MAX.into()),
            Self::Int64 | Self::Sint64 | Self::Sfixed64 => (i64::MIN.into(), i64::MAX.into()),
            Self::Uint32 | Self::Fixed32 => (0, u32::MAX.into()),
            Self::Uint64 | Self::Fixed64 => (0, u64::MAX.into()),
            _ => return None,
        })
    }
}

/// How many values a field has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count<'a> {
    /// One. A scalar counts as unset while it is zero or empty.
    Plain,
    /// Zero or one.
    Optional,
    /// Exactly one, as with proto2's `required`.
    Always,
    /// Zero or one. At most one field of the named oneof is set.
    Oneof(&'a str),
    /// A list.
    Repeated,
    /// A map with keys of this type.
    Map(Kind<'a>),
}

/// One field of a message.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// Its number.
    pub number: u32,
    /// Its name in the .proto file. That of an extension is its full name in square brackets.
    pub name: &'a str,
    /// Its `json_name`, which is usually the name in `lowerCamelCase`.
    pub json_name: &'a str,
    /// The type of its values.
    pub kind: Kind<'a>,
    /// How many values it has.
    pub count: Count<'a>,
    /// Whether `google.api.field_behavior` marks it as `REQUIRED`.
    pub is_required: bool,
    /// Whether its type is a closed enum, which has no values but those that it declares.
    pub is_closed: bool,
    /// proto2's `default`: the value's JSON, without any quotes.
    pub default: Option<&'a str>,
}

/// A plain field.
pub const fn field<'a>(number: u32, name: &'a str, json_name: &'a str, kind: Kind<'a>) -> Field<'a> {
    Field { number, name, json_name, kind, count: Count::Plain, is_required: false, is_closed: false, default: None }
}

impl<'a> Field<'a> {
    /// Sets how many values the field has.
    #[must_use]
    pub const fn count(self, count: Count<'a>) -> Self {
        Self { count, ..self }
    }

    /// Marks the field as required.
    #[must_use]
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Marks the field's enum as closed.
    #[must_use]
    pub const fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }

    /// Sets the field's default.
    #[must_use]
    pub const fn with_default(self, default: &'a str) -> Self {
        Self { default: Some(default), ..self }
    }

    /// Whether the field is an extension.
    pub fn is_extension(&self) -> bool {
        self.name.starts_with('[')
    }

    /// Whether being unset differs from being zero or empty.
    pub fn has_presence(&self) -> bool {
        match self.count {
            Count::Plain => self.kind.message().is_some(),
            Count::Optional | Count::Always | Count::Oneof(_) => true,
            Count::Repeated | Count::Map(_) => false,
        }
    }
}

/// Finds the field whose JSON name or .proto name is `key`.
pub(super) fn find<'f, 'a>(fields: &'f [Field<'a>], key: &str) -> Option<&'f Field<'a>> {
    fields.iter().find(|field| field.json_name == key).or_else(|| fields.iter().find(|field| field.name == key))
}
