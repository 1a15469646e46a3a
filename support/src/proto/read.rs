//! Converts a message from JSON to binary form, and reports every problem it finds.

use std::collections::HashSet;

use serde_json::Value;

use super::scalar;
use super::table::{self, Count, Field, Kind, Types, fields_of};
use super::well_known::{self, JsonMapping, NULL_VALUE, VALUE};
use super::wire::{self, MAX_DEPTH, Record};
use crate::check::{At, Sink};
use crate::json::{self, Object};
use crate::report::Reason;

/// Reads as much as it can. Paths in problems use the .proto field names, whichever names the document uses.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    types: &'a dyn Types,
    /// Whether an unknown field, or an unknown name of an enum's value, is dropped with only a warning.
    is_lenient: bool,
    is_view: bool,
    depth: usize,
}

/// What is wrong with a value.
enum ReadError {
    Type(String),
    UnknownName(String),
}

impl<T: Into<String>> From<T> for ReadError {
    fn from(message: T) -> Self {
        Self::Type(message.into())
    }
}

impl<'a> Reader<'a> {
    pub fn new(types: &'a dyn Types, is_lenient: bool) -> Self {
        Self { types, is_lenient, is_view: false, depth: 0 }
    }

    /// Creates a reader for the JSON view that CEL rules see.
    pub fn of_views(types: &'a dyn Types) -> Self {
        Self { is_view: true, ..Self::new(types, false) }
    }

    pub fn read(self, message: &str, value: &Value, at: At<'_>) -> Vec<u8> {
        match self.message(message, value, at) {
            Ok(bytes) => bytes,
            Err(error) => {
                self.report(error, at);
                Vec::new()
            }
        }
    }

    /// Encodes one value as a message, using a wrapper message for a scalar. Returns `None` if there is any error.
    pub fn one(self, kind: Kind<'_>, value: &Value) -> Option<Vec<u8>> {
        let (sink, mut wrapper) = (Sink::default(), Vec::new());
        let bytes = match kind.message() {
            Some(name) => self.message(name, value, sink.root()),
            None => self.value(1, kind, value, sink.root(), &mut wrapper).map(|()| wrapper),
        };
        bytes.ok().filter(|_| sink.report.take().is_valid())
    }

    pub fn fits(self, field: &Field<'_>, value: &Value) -> bool {
        let sink = Sink::default();
        self.field(field, value, sink.root(), &mut Vec::new()).is_ok() && sink.report.take().is_valid()
    }

    fn report(self, error: ReadError, at: At<'_>) {
        match error {
            ReadError::Type(message) => at.refuse(Reason::TypeInvalid, message),
            ReadError::UnknownName(message) => self.unknown(at).refuse(Reason::NotSupported, message),
        }
    }

    fn unknown(self, at: At<'_>) -> At<'_> {
        if self.is_lenient { at.warning() } else { at }
    }

    fn deeper(self) -> Result<Self, ReadError> {
        let deeper = (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1, ..self });
        deeper.ok_or_else(|| format!("nests more than {MAX_DEPTH} messages deep").into())
    }

    fn message(self, name: &str, value: &Value, at: At<'_>) -> Result<Vec<u8>, ReadError> {
        let (this, fields, mut out) = (self.deeper()?, fields_of(self.types, name).unwrap_or_default(), Vec::new());
        let mut put_time = |(seconds, nanos): (i64, i32)| {
            Record::Number(seconds as u64).put(1, Kind::Int64, &mut out);
            Record::Number(i64::from(nanos) as u64).put(2, Kind::Int32, &mut out);
        };
        match well_known::json_mapping(name, self.is_view) {
            JsonMapping::Fields => this.fields(fields, value.as_object().ok_or("must be an object")?, at, &mut out),
            JsonMapping::Any => this.any(value.as_object().ok_or("must be an object")?, at, &mut out)?,
            JsonMapping::Timestamp => put_time(
                (value.as_str().and_then(well_known::parse_timestamp))
                    .ok_or("must be a time in the years 1 to 9999, such as 2030-01-31T12:00:00Z")?,
            ),
            JsonMapping::Duration => put_time(
                (value.as_str().and_then(well_known::parse_duration))
                    .ok_or("must be a number of seconds, such as 90s or 1.5s")?,
            ),
            JsonMapping::FieldMask => {
                const EXPECTED: &str = "must be paths in camelCase, with commas between them";
                let text = value.as_str().ok_or(EXPECTED)?;
                for path in text.split(',').filter(|_| !text.is_empty()) {
                    let path = well_known::parse_path(path).ok_or(EXPECTED)?;
                    Record::Bytes(path.as_bytes()).put(1, Kind::String, &mut out);
                }
            }
            JsonMapping::Unwrapped => {
                for field in fields {
                    this.field(field, value, at, &mut out)?;
                }
            }
            JsonMapping::Value => {
                let position = match value {
                    Value::Null => 0,
                    Value::Number(_) => 1,
                    Value::String(_) => 2,
                    Value::Bool(_) => 3,
                    Value::Object(_) => 4,
                    Value::Array(_) => 5,
                };
                if let Some(field) = fields.get(position) {
                    this.field(field, value, at, &mut out)?;
                }
            }
        }
        Ok(out)
    }

    fn fields(self, fields: &[Field<'_>], members: &Object, at: At<'_>, out: &mut Vec<u8>) {
        let (mut named, mut set) = (HashSet::new(), Vec::<&Field<'_>>::new());
        for (key, value) in members {
            let own = || fields.iter().find(|field| field.name == key);
            let Some(field) = (if self.is_view { own() } else { table::find(fields, key) }) else {
                let is_camel = key.contains(char::is_uppercase);
                let hint = at.hint(key, fields.iter().map(|it| if is_camel { it.json_name } else { it.name }));
                self.unknown(at).property(key).refuse(Reason::UnknownField, format!("unknown field{hint}"));
                continue;
            };
            let here = at.property(field.name);
            if !named.insert(field.number) {
                let message = format!("is given twice, as `{}` and `{}`", field.json_name, field.name);
                here.refuse(Reason::Duplicate, message);
                continue;
            }
            let holds_null =
                field.has_presence() && matches!(field.kind, Kind::Message(VALUE) | Kind::Enum(NULL_VALUE));
            if value.is_null() && !holds_null {
                continue;
            }
            match (field.count, set.iter().find(|other| other.count == field.count)) {
                (Count::Oneof(oneof), Some(other)) => {
                    here.refuse(Reason::Forbidden, format!("can't be set with `{}`: `{oneof}` is a oneof", other.name));
                }
                _ => {
                    if let Err(error) = self.field(field, value, here, out) {
                        self.report(error, here);
                    }
                }
            }
            set.push(field);
        }
        for field in fields.iter().filter(|field| field.count == Count::Always) {
            at.require(field.name, set.iter().any(|it| it.number == field.number));
        }
    }

    fn any(self, members: &Object, at: At<'_>, out: &mut Vec<u8>) -> Result<(), ReadError> {
        if members.is_empty() {
            return Ok(());
        }
        let mut rest = members.clone();
        let type_url = rest.remove("@type");
        let type_url = type_url.as_ref().and_then(Value::as_str).ok_or("must name its message in `@type`")?;
        let name = well_known::held_message(type_url).filter(|name| fields_of(self.types, name).is_some());
        let name = name.ok_or_else(|| format!("has the `@type` {type_url:?}, which is not a known message"))?;
        let held = match well_known::json_mapping(name, false) {
            JsonMapping::Fields => self.message(name, &rest.into(), at)?,
            _ => {
                let value = rest.remove("value").ok_or_else(|| format!("must have its {name} in `value`"))?;
                self.fields(&[], &rest, at, out);
                self.read(name, &value, at.property("value"))
            }
        };
        Record::Bytes(type_url.as_bytes()).put(1, Kind::String, out);
        Record::Bytes(&held).put(2, Kind::Bytes, out);
        Ok(())
    }

    fn field(self, field: &Field<'_>, value: &Value, at: At<'_>, out: &mut Vec<u8>) -> Result<(), ReadError> {
        match field.count {
            Count::Repeated => {
                for (index, item) in value.as_array().ok_or("must be a list")?.iter().enumerate() {
                    let Err(error) = self.item(field, field.number, item, at.index(index), out) else {
                        continue;
                    };
                    // A placeholder keeps the indexes of later items, and of their problems, correct.
                    // An empty `Value` can't be one, as it has no JSON form.
                    let is_dropped = self.is_lenient && matches!(error, ReadError::UnknownName(_));
                    if !is_dropped && field.kind != Kind::Message(VALUE) {
                        Record::zero(field.kind).put(field.number, field.kind, out);
                    }
                    self.report(error, at.index(index));
                }
            }
            Count::Map(key_kind) => {
                let (this, mut keys) = (self.deeper()?, HashSet::new());
                for (key, value) in value.as_object().ok_or("must be an object")? {
                    let (at, mut entry) = (at.key(key), Vec::new());
                    let read =
                        this.key(key_kind, key, at, &mut entry).and_then(|()| match keys.insert(entry.clone()) {
                            true => this.item(field, 2, value, at, &mut entry),
                            false => Err("is a duplicate key in the map".into()),
                        });
                    match read {
                        Ok(()) => Record::Bytes(&entry).put(field.number, Kind::Bytes, out),
                        Err(error) => self.report(error, at),
                    }
                }
            }
            _ => self.item(field, field.number, value, at, out)?,
        }
        Ok(())
    }

    fn key(self, kind: Kind<'_>, key: &str, at: At<'_>, out: &mut Vec<u8>) -> Result<(), ReadError> {
        let value = match kind {
            Kind::String => key.into(),
            Kind::Bool => key.parse::<bool>().map_err(|_| "is a key, which must be true or false")?.into(),
            _ => key.parse::<i128>().map_err(|_| "is a key, which must be an integer")?.to_string().into(),
        };
        self.value(1, kind, &value, at, out)
    }

    /// Reads one of a field's values into a record with this number.
    fn item(
        self,
        field: &Field<'_>,
        number: u32,
        value: &Value,
        at: At<'_>,
        out: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        if let (Kind::Enum(name), true, Some(given)) = (field.kind, field.is_closed, value.as_f64())
            && self.types.values(name).iter().all(|&(_, known)| f64::from(known) != given)
        {
            return Err(ReadError::UnknownName(format!("{value} is not a value of the closed enum {name}")));
        }
        self.value(number, field.kind, value, at, out)
    }

    fn value(self, number: u32, kind: Kind<'_>, value: &Value, at: At<'_>, out: &mut Vec<u8>) -> Result<(), ReadError> {
        let bytes;
        let record = match (kind, value) {
            (Kind::Message(name) | Kind::Group(name), _) => {
                bytes = self.message(name, value, at)?;
                Record::Bytes(&bytes)
            }
            (Kind::Bytes, _) => {
                bytes = scalar::bytes(value)?;
                Record::Bytes(&bytes)
            }
            (Kind::String, Value::String(text)) => Record::Bytes(text.as_bytes()),
            (Kind::String, Value::Number(_) | Value::Bool(_)) => {
                return Err("must be a string; put it in quotes".into());
            }
            (Kind::String, _) => return Err("must be a string".into()),
            (Kind::Bool, Value::Bool(flag)) => Record::Number((*flag).into()),
            (Kind::Bool, _) => return Err("must be true or false, with no quotes".into()),
            (Kind::Double, _) => Record::Number(scalar::float::<f64>(value)?.to_bits()),
            (Kind::Float, _) => Record::Number(scalar::float::<f32>(value)?.to_bits().into()),
            (Kind::Enum(NULL_VALUE), _) if value.is_null() || value == "NULL_VALUE" => Record::Number(0),
            (Kind::Enum(name), Value::String(_)) => Record::Number(self.enum_number(name, value)? as u64),
            (Kind::Enum(_), _) if !value.is_number() => return Err("must be the name or the number of a value".into()),
            _ => Record::Number(wire::from_integer(scalar::integer(value, kind.range().unwrap_or_default())?, kind)),
        };
        record.put(number, kind, out);
        Ok(())
    }

    fn enum_number(self, enumeration: &str, name: &Value) -> Result<i64, ReadError> {
        let values = self.types.values(enumeration);
        let known = values.iter().find(|(known, _)| name == known).map(|&(_, number)| number);
        let unknown = || name.as_str().filter(|_| self.is_view)?.parse().ok();
        known.or_else(unknown).map(i64::from).ok_or_else(|| {
            let names: Vec<_> = values.iter().map(|&(name, _)| name).collect();
            ReadError::UnknownName(format!("{} is not one of {}", json::brief(name), names.join(", ")))
        })
    }
}
