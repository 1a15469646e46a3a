//! Static tables that describe generated types. They are used to prune, default and type-check a document before it is
//! deserialized.

use serde_json::Value;

use crate::format::Format;
pub use crate::path::Hop;
use crate::structure::{Additional, JsonType, ListType, Structure};

/// The type, nullability and default of one value.
#[derive(Clone, Copy)]
pub struct Shape {
    form: Form,
    nullable: bool,
    default: Option<fn() -> Value>,
}

#[derive(Clone, Copy)]
enum Form {
    Scalar(JsonType, Option<Format>),
    Int32,
    List(&'static Shape, ListType, &'static [&'static str]),
    Map(Additional<&'static Shape>),
    Object(&'static Fields),
}

/// Any JSON value. Nothing in it is pruned.
pub const ANY: Shape = scalar(JsonType::Any);
/// A `bool`.
pub const BOOL: Shape = scalar(JsonType::Boolean);
/// An `i32`.
pub const INT32: Shape = shape(Form::Int32);
/// An `i64`.
pub const INT64: Shape = scalar(JsonType::Integer);
/// An `f64`.
pub const NUMBER: Shape = scalar(JsonType::Number);
/// A `String`, or an enum of strings.
pub const STRING: Shape = scalar(JsonType::String);
/// An `IntOrString`.
pub const INT_OR_STRING: Shape = scalar(JsonType::IntOrString);
/// Any JSON object. Nothing in it is pruned.
pub const FREE_OBJECT: Shape = scalar(JsonType::Object);
/// Any Kubernetes object.
pub const RESOURCE: Shape = object(&Fields::new(&[]).preserving().resource());
/// A Kubernetes object with only `apiVersion`, `kind` and `metadata`.
pub const EMPTY_RESOURCE: Shape = object(&Fields::new(&[]).resource());
/// An object with no fields, from which everything is pruned.
pub const EMPTY_OBJECT: Shape = object(&Fields::new(&[]));
/// An object with `additionalProperties: true`.
pub const OPEN_OBJECT: Shape = shape(Form::Map(Additional::Allowed));
/// An object with `additionalProperties: false`.
pub const CLOSED_OBJECT: Shape = shape(Form::Map(Additional::Forbidden));

const fn shape(form: Form) -> Shape {
    Shape { form, nullable: false, default: None }
}

const fn scalar(json_type: JsonType) -> Shape {
    shape(Form::Scalar(json_type, None))
}

/// A string that CEL reads as a timestamp, a duration or bytes.
pub const fn formatted(format: Format) -> Shape {
    shape(Form::Scalar(JsonType::String, Some(format)))
}

/// An atomic list.
pub const fn list(items: &'static Shape) -> Shape {
    shape(Form::List(items, ListType::Atomic, &[]))
}

/// A list that is a set.
pub const fn set(items: &'static Shape) -> Shape {
    shape(Form::List(items, ListType::Set, &[]))
}

/// A list of type `map`, whose items are identified by `keys`.
pub const fn keyed_list(items: &'static Shape, keys: &'static [&'static str]) -> Shape {
    shape(Form::List(items, ListType::Map, keys))
}

/// A map.
pub const fn map(values: &'static Shape) -> Shape {
    shape(Form::Map(Additional::Values(values)))
}

/// A struct.
pub const fn object(fields: &'static Fields) -> Shape {
    shape(Form::Object(fields))
}

impl Shape {
    /// Makes the shape nullable.
    #[must_use]
    pub const fn or_null(self) -> Self {
        Self { nullable: true, ..self }
    }

    /// Gives the shape a default.
    #[must_use]
    pub const fn with_default(self, default: fn() -> Value) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(crate) fn is_int32(&self) -> bool {
        matches!(self.form, Form::Int32)
    }

    /// The properties that the Rust type requires.
    pub(crate) fn required(&self) -> impl Iterator<Item = (&'static str, &'static Self)> {
        self.declared().iter().filter(|property| property.required).map(|property| (property.name, &property.shape))
    }

    #[inline]
    pub(crate) fn required_count(&self) -> usize {
        if let Form::Object(fields) = self.form { fields.required_count } else { 0 }
    }

    /// The property of that name, and whether it is required.
    #[inline]
    pub(crate) fn field(&self, name: &str) -> Option<(&'static Self, bool)> {
        // Most names differ in length, so a linear search is faster than a binary search except in huge structs.
        self.declared().iter().find(|property| property.name == name).map(|it| (&it.shape, it.required))
    }

    #[inline]
    fn declared(&self) -> &'static [Property] {
        match self.form {
            Form::Object(fields) => fields.properties,
            _ => &[],
        }
    }
}

/// The fields of a struct.
pub struct Fields {
    properties: &'static [Property],
    required_count: usize,
    others: Option<&'static Shape>,
    preserves_unknown: bool,
    is_resource: bool,
}

impl Fields {
    /// Describes a struct with exactly these properties, which must be sorted by name.
    pub const fn new(properties: &'static [Property]) -> Self {
        let (mut required_count, mut rest) = (0, properties);
        while let [first, others @ ..] = rest {
            (required_count, rest) = (required_count + first.required as usize, others);
        }
        Self { properties, required_count, others: None, preserves_unknown: false, is_resource: false }
    }

    /// Preserves unknown fields instead of pruning them.
    #[must_use]
    pub const fn preserving(self) -> Self {
        Self { preserves_unknown: true, ..self }
    }

    /// Allows additional properties whose values have this shape.
    #[must_use]
    pub const fn with_others(self, values: &'static Shape) -> Self {
        Self { others: Some(values), ..self }
    }

    /// Marks the struct as a Kubernetes object.
    #[must_use]
    pub const fn resource(self) -> Self {
        Self { is_resource: true, ..self }
    }
}

/// One field of a struct.
pub struct Property {
    name: &'static str,
    shape: Shape,
    required: bool,
}

/// A required field.
pub const fn required(name: &'static str, shape: Shape) -> Property {
    Property { name, shape, required: true }
}

/// An optional field.
pub const fn optional(name: &'static str, shape: Shape) -> Property {
    Property { name, shape, required: false }
}

impl<'a> Structure<'a> for &'a Shape {
    #[inline]
    fn json_type(self) -> JsonType {
        match self.form {
            Form::Scalar(json_type, _) => json_type,
            Form::Int32 => JsonType::Integer,
            Form::List(..) => JsonType::Array,
            Form::Map(_) | Form::Object(_) => JsonType::Object,
        }
    }

    fn format(self) -> Option<Format> {
        match self.form {
            Form::Scalar(_, format) => format,
            _ => None,
        }
    }

    #[inline]
    fn nullable(self) -> bool {
        self.nullable
    }

    fn default_value(self) -> Option<Value> {
        self.default.map(|make| make())
    }

    #[inline]
    fn has_default(self) -> bool {
        self.default.is_some()
    }

    fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.declared().iter().map(|property| (property.name, &property.shape))
    }

    #[inline]
    fn property(self, name: &str) -> Option<Self> {
        self.field(name).map(|(shape, _)| shape)
    }

    #[inline]
    fn additional(self) -> Additional<Self> {
        match self.form {
            Form::Map(additional) => additional,
            Form::Object(Fields { others: Some(values), .. }) => Additional::Values(values),
            _ => Additional::Unspecified,
        }
    }

    #[inline]
    fn items(self) -> Option<Self> {
        match self.form {
            Form::List(items, ..) => Some(items),
            _ => None,
        }
    }

    fn list_type(self) -> ListType {
        match self.form {
            Form::List(_, list_type, _) => list_type,
            _ => ListType::Atomic,
        }
    }

    fn list_keys(self) -> impl Iterator<Item = &'a str> {
        let keys = if let Form::List(_, _, keys) = self.form { keys } else { &[] };
        keys.iter().copied()
    }

    #[inline]
    fn preserves_unknown(self) -> bool {
        match self.form {
            Form::Scalar(json_type, _) => matches!(json_type, JsonType::Any | JsonType::Object),
            Form::Object(fields) => fields.preserves_unknown,
            _ => false,
        }
    }

    #[inline]
    fn is_resource(self) -> bool {
        matches!(self.form, Form::Object(Fields { is_resource: true, .. }))
    }
}
