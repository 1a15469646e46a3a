//! Converts a message from binary form to JSON.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::json::{Json, Style, Tree};
use super::scalar;
use super::table::{Count, Field, Kind, Types, fields_of};
use super::well_known::{self, JsonMapping, NULL_VALUE};
use super::wire::{self, MAX_DEPTH, Record, Records, last, own_records};
use crate::path::{Path, Step};
use crate::report::{Problem, Reason, Report};

/// Writes a message as JSON. Fails on values with no JSON form, such as a time after the year 9999 or an `Any` of an
/// unknown type.
pub(super) fn write(types: &dyn Types, message: &str, bytes: &[u8], style: Style) -> Result<Json, Report> {
    Ok(Json(Writer { types, style, depth: 0 }.message(message, bytes)?))
}

/// The view of one value, from its binary form or that of its wrapper.
pub(super) fn view_of_one(types: &dyn Types, kind: Kind<'_>, bytes: &[u8]) -> Result<Value, Report> {
    let record = match kind.message() {
        Some(_) => Record::Bytes(bytes),
        None => last(&wire::records(bytes).unwrap_or_default(), 1, kind),
    };
    Ok(crate::json::of(&Writer { types, style: Style::VIEW, depth: 0 }.value(kind, record)?))
}

/// An error message, and the path of the value in reverse order.
struct WriteError(&'static str, Vec<Step>);

const MALFORMED: &str = "is not a well-formed message";

impl From<&'static str> for WriteError {
    fn from(why: &'static str) -> Self {
        Self(why, Vec::new())
    }
}

impl From<WriteError> for Report {
    fn from(WriteError(why, mut steps): WriteError) -> Self {
        steps.reverse();
        Problem::new(Path(steps), Reason::Invalid, why).into()
    }
}

impl WriteError {
    fn below(mut self, step: Step) -> Self {
        self.1.push(step);
        self
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    types: &'a dyn Types,
    style: Style,
    depth: usize,
}

impl Writer<'_> {
    fn message(self, name: &str, bytes: &[u8]) -> Result<Tree, WriteError> {
        let this =
            (self.depth <= MAX_DEPTH).then_some(Self { depth: self.depth + 1, ..self }).ok_or("nests too deep")?;
        let (fields, records) =
            (fields_of(self.types, name).unwrap_or_default(), wire::records(bytes).ok_or(MALFORMED)?);
        let number = |number| last(&records, number, Kind::Int64).number().ok_or(MALFORMED);
        let text = match well_known::json_mapping(name, self.style.is_view) {
            JsonMapping::Fields => return this.fields(fields, &records).map(Tree::Object),
            JsonMapping::Any => return this.any(&records),
            JsonMapping::Unwrapped => {
                let field = fields.first().ok_or(MALFORMED)?;
                return this.field(field, &own_records(field, fields, &records));
            }
            JsonMapping::Value => return this.any_value(fields, &records),
            JsonMapping::Timestamp => well_known::format_timestamp(number(1)? as i64, number(2)? as i32)
                .ok_or("is not a time in the years 1 to 9999")?,
            JsonMapping::Duration => well_known::format_duration(number(1)? as i64, number(2)? as i32)
                .ok_or("is not a well-formed duration of at most 10,000 years")?,
            JsonMapping::FieldMask => {
                let paths = records.iter().filter(|(number, _)| *number == 1);
                let paths = paths.map(|&(_, path)| well_known::format_path(text(path).ok()?));
                paths.collect::<Option<Vec<_>>>().ok_or("has a path that can't be written in camelCase")?.join(",")
            }
        };
        Ok(Tree::Scalar(text.into()))
    }

    fn fields(self, fields: &[Field<'_>], records: &Records<'_>) -> Result<Vec<(String, Tree)>, WriteError> {
        let mut members = Vec::new();
        for field in fields {
            let own = own_records(field, fields, records);
            let Some(last) = own.last() else { continue };
            if field.count == Count::Plain && !field.has_presence() && last.is_zero() {
                continue;
            }
            let value = self.field(field, &own).map_err(|error| error.below(Step::Field(field.name.to_owned())))?;
            if field.has_presence() || !matches!(&value, Tree::List(items) if items.is_empty()) {
                members.push((if self.style.proto_names { field.name } else { field.json_name }.to_owned(), value));
            }
        }
        Ok(members)
    }

    fn any(self, records: &Records<'_>) -> Result<Tree, WriteError> {
        let type_url = text(last(records, 1, Kind::String))?;
        let bytes = last(records, 2, Kind::Bytes).bytes().ok_or(MALFORMED)?;
        if type_url.is_empty() && bytes.is_empty() {
            return Ok(Tree::Object(Vec::new()));
        }
        let name = well_known::held_message(type_url).filter(|name| fields_of(self.types, name).is_some());
        let name = name.ok_or("holds a message of an unknown type")?;
        let mut members = vec![("@type".to_owned(), Tree::Scalar(type_url.into()))];
        match (well_known::json_mapping(name, false), self.message(name, bytes)?) {
            (JsonMapping::Fields, Tree::Object(fields)) => members.extend(fields),
            (_, value) => members.push(("value".to_owned(), value)),
        }
        Ok(Tree::Object(members))
    }

    fn any_value(self, choices: &[Field<'_>], records: &Records<'_>) -> Result<Tree, WriteError> {
        let mut set = choices.iter().map(|field| (field, own_records(field, choices, records)));
        let (field, own) = set.find(|(_, own)| !own.is_empty()).ok_or("is a `Value` with no kind set")?;
        match self.field(field, &own)? {
            Tree::Scalar(Value::String(_)) if field.kind == Kind::Double => {
                Err("is a number that is not finite".into())
            }
            value => Ok(value),
        }
    }

    fn field(self, field: &Field<'_>, records: &[Record<'_>]) -> Result<Tree, WriteError> {
        match field.count {
            Count::Repeated => {
                let items: Option<Vec<_>> = records.iter().map(|&it| wire::unpack(it, field.kind)).collect();
                let items = items.ok_or(MALFORMED)?.into_iter().flatten().enumerate();
                let write = |(index, item)| self.value(field.kind, item).map_err(|it| it.below(Step::Index(index)));
                items.map(write).collect::<Result<_, _>>().map(Tree::List)
            }
            Count::Map(key_kind) => self.map(key_kind, field.kind, records),
            // Several records of a message field are merged. For a scalar field, the last record wins.
            _ if field.kind.message().is_some() && records.len() > 1 => {
                let parts: Option<Vec<_>> = records.iter().map(|it| it.bytes()).collect();
                self.value(field.kind, Record::Bytes(&parts.ok_or(MALFORMED)?.concat()))
            }
            _ => self.value(field.kind, records.last().copied().unwrap_or(Record::zero(field.kind))),
        }
    }

    /// Writes a map sorted by key. Integer keys are sorted numerically.
    fn map(self, key_kind: Kind<'_>, kind: Kind<'_>, records: &[Record<'_>]) -> Result<Tree, WriteError> {
        let mut sorted = BTreeMap::new();
        for entry in records {
            let entry = entry.bytes().and_then(wire::records).ok_or(MALFORMED)?;
            let key = last(&entry, 1, key_kind);
            let number = key.number().map(|bits| wire::to_integer(bits, key_kind));
            let key = match (key_kind, number) {
                (Kind::Bool, Some(number)) => (number != 0).to_string(),
                (_, Some(number)) => number.to_string(),
                (_, None) => text(key)?.to_owned(),
            };
            let value = self.value(kind, last(&entry, 2, kind)).map_err(|error| error.below(Step::Key(key.clone())))?;
            sorted.insert((number, key), value);
        }
        Ok(Tree::Object(sorted.into_iter().map(|((_, key), value)| (key, value)).collect()))
    }

    fn value(self, kind: Kind<'_>, record: Record<'_>) -> Result<Tree, WriteError> {
        Ok(Tree::Scalar(match (kind, record) {
            (Kind::Message(name) | Kind::Group(name), Record::Bytes(bytes)) => return self.message(name, bytes),
            (Kind::String, _) => text(record)?.into(),
            (Kind::Bytes, Record::Bytes(bytes)) => STANDARD.encode(bytes).into(),
            (Kind::Bool, Record::Number(bits)) => (bits != 0).into(),
            (Kind::Double, Record::Number(bits)) => scalar::of_float(f64::from_bits(bits)),
            // Use the fewest digits that distinguish it from other 32-bit floats.
            (Kind::Float, Record::Number(bits)) => {
                scalar::of_float(f32::from_bits(bits as u32).to_string().parse().map_err(|_| MALFORMED)?)
            }
            (Kind::Enum(NULL_VALUE), _) => Value::Null,
            (Kind::Enum(name), Record::Number(bits)) => {
                let known = self.types.values(name).iter().find(|(_, number)| *number == bits as i32);
                match known.filter(|_| !self.style.enum_numbers) {
                    Some(&(name, _)) => name.into(),
                    // To rules an enum is a string, whatever its value.
                    None if self.style.is_view => (bits as i32).to_string().into(),
                    None => (bits as i32).into(),
                }
            }
            (_, Record::Number(bits)) => match (wire::to_integer(bits, kind), kind.range().ok_or(MALFORMED)?) {
                (integer, (_, greatest)) if greatest > u32::MAX.into() && !self.style.is_view => {
                    integer.to_string().into()
                }
                (integer, _) => i64::try_from(integer).map_or(bits.into(), Value::from),
            },
            (_, Record::Bytes(_)) => return Err(MALFORMED.into()),
        }))
    }
}

fn text(record: Record<'_>) -> Result<&str, WriteError> {
    Ok(record.bytes().and_then(|bytes| str::from_utf8(bytes).ok()).ok_or(MALFORMED)?)
}
