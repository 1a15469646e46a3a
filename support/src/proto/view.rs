//! The *view* of a message, which is what rules see: its JSON, with .proto field names and every integer as a number.

use serde_json::{Value, json};

use super::read::Reader;
use super::table::{self, Count, Field, Kind, Types, field, fields_of};
use super::well_known::{self, JsonMapping, NULL_VALUE};
use crate::format::Format;
use crate::path::Step;
use crate::structure::{Additional, JsonType, ListType, Structure};

/// The type of one value in a view.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    types: &'a dyn Types,
    kind: Kind<'a>,
    count: Count<'a>,
}

impl<'a> Form<'a> {
    /// The form of a whole message.
    pub fn of(types: &'a dyn Types, message: &'a str) -> Self {
        Self::new(types, Kind::Message(message), Count::Plain)
    }

    /// Creates a form. A wrapper type has the form of the value that it wraps.
    pub(super) fn new(types: &'a dyn Types, kind: Kind<'a>, count: Count<'a>) -> Self {
        match kind.message().and_then(well_known::find) {
            Some((JsonMapping::Unwrapped, [inner])) if !matches!(count, Count::Repeated | Count::Map(_)) => {
                Self { types, kind: inner.kind, count: inner.count }
            }
            _ => Self { types, kind, count },
        }
    }

    /// The type of the value, unless it is a list or a map.
    pub fn kind(self) -> Option<Kind<'a>> {
        (!matches!(self.count, Count::Repeated | Count::Map(_))).then_some(self.kind)
    }

    /// The name of the message, if the value is a message that is written as an object of its fields.
    pub fn message(self) -> Option<&'a str> {
        self.kind()?.message().filter(|_| self.json_mapping() == Some(JsonMapping::Fields))
    }

    /// The fields of that message, or none if the value is not one.
    pub fn fields(self) -> &'a [Field<'a>] {
        self.message().and_then(|name| fields_of(self.types, name)).unwrap_or_default()
    }

    /// The form of the value at `steps`, which may use either JSON or .proto field names.
    pub fn follow(self, steps: &[Step]) -> Option<Self> {
        steps.len().checked_sub(1).map_or(Some(self), |last| self.along(steps).nth(last).map(|(_, form)| form))
    }

    /// Yields the form after each step, with the .proto name if the step is a field. Stops at the first unknown step.
    pub(super) fn along(self, steps: &[Step]) -> impl Iterator<Item = (Option<&'a str>, Self)> {
        steps.iter().scan(self, |form, step| {
            let field = step.name().and_then(|key| table::find(form.fields(), key));
            *form = field.map(|field| form.of_field(field)).or(form.values()).or(form.items())?;
            Some((field.map(|field| field.name), *form))
        })
    }

    /// Whether a field of this form can have the value.
    pub fn holds(self, view: &Value) -> bool {
        Reader::of_views(self.types).fits(&field(1, "", "", self.kind).count(self.count), view)
    }

    fn json_mapping(self) -> Option<JsonMapping> {
        self.kind()?.message().map(|name| well_known::json_mapping(name, true))
    }

    fn of_field(self, field: &Field<'a>) -> Self {
        Self::new(self.types, field.kind, field.count)
    }

    fn element(self) -> Self {
        Self::new(self.types, self.kind, Count::Plain)
    }

    fn zero(self) -> Value {
        match (self.json_type(), self.kind) {
            (JsonType::Array, _) => json!([]),
            (JsonType::Object, _) => json!({}),
            (JsonType::Boolean, _) => false.into(),
            (JsonType::Integer | JsonType::Number, _) => 0.into(),
            (_, Kind::Enum(name)) => self.types.values(name).first().map(|&(name, _)| name).into(),
            _ => "".into(),
        }
    }
}

impl<'a> Structure<'a> for Form<'a> {
    fn json_type(self) -> JsonType {
        match (self.count, self.kind, self.json_mapping()) {
            (Count::Repeated, ..) => JsonType::Array,
            (Count::Map(_), ..) | (.., Some(JsonMapping::Fields)) => JsonType::Object,
            (_, Kind::Enum(NULL_VALUE), _) | (.., Some(JsonMapping::Value)) => JsonType::Any,
            (_, Kind::Bool, _) => JsonType::Boolean,
            (_, Kind::Double | Kind::Float, _) => JsonType::Number,
            (_, Kind::String | Kind::Bytes | Kind::Enum(_), _) | (.., Some(_)) => JsonType::String,
            _ => JsonType::Integer,
        }
    }

    fn format(self) -> Option<Format> {
        match self.json_mapping()? {
            JsonMapping::Timestamp => Some(Format::DateTime),
            JsonMapping::Duration => Some(Format::Duration),
            _ => None,
        }
    }

    fn nullable(self) -> bool {
        self.json_type() == JsonType::Any
    }

    fn default_value(self) -> Option<Value> {
        None
    }

    fn has_default(self) -> bool {
        false
    }

    fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        let mut properties: Vec<_> = self.fields().iter().map(|field| (field.name, self.of_field(field))).collect();
        properties.sort_by_key(|&(name, _)| name);
        properties.into_iter()
    }

    fn property(self, name: &str) -> Option<Self> {
        self.fields().iter().find(|field| field.name == name).map(|field| self.of_field(field))
    }

    fn additional(self) -> Additional<Self> {
        if let Count::Map(_) = self.count { Additional::Values(self.element()) } else { Additional::Unspecified }
    }

    fn items(self) -> Option<Self> {
        (self.count == Count::Repeated).then(|| self.element())
    }

    fn list_type(self) -> ListType {
        ListType::Atomic
    }

    fn list_keys(self) -> impl Iterator<Item = &'a str> {
        std::iter::empty()
    }

    fn preserves_unknown(self) -> bool {
        self.json_type() == JsonType::Any
    }

    fn is_resource(self) -> bool {
        false
    }

    fn zeros(self) -> Vec<(&'a str, Value)> {
        let fields = self.fields().iter().filter(|field| !field.has_presence());
        fields.map(|field| (field.name, self.of_field(field).zero())).collect()
    }
}
