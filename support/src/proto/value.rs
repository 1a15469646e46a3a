//! Converts a message in binary form to the CEL value that protovalidate's rules see.
//!
//! A message is a map of the fields that are set, and an enum is its number.

use std::collections::BTreeMap;

use super::table::{Count, Field, Kind, Types, fields_of};
use super::well_known::{self, JsonMapping, NULL_VALUE};
use super::wire::{self, Record, last, own_records};
use crate::cel::{Error, Timestamp, Value};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// A `google.protobuf.Duration` in nanoseconds. As in protovalidate, it saturates at about 292 years.
#[inline]
pub fn duration(seconds: i64, nanos: i32) -> i64 {
    (i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// A `google.protobuf.Timestamp`.
#[inline]
pub fn timestamp(seconds: i64, nanos: i32) -> Timestamp {
    match nanos {
        0..1_000_000_000 => Timestamp::new(seconds, nanos.unsigned_abs(), 0),
        _ => Timestamp::of_instant(i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos)),
    }
}

/// Looks up a CEL number or `bool` in a map whose keys may have fewer bits.
#[inline]
pub fn lookup<Q, K: Ord + TryFrom<Q>, V>(map: &BTreeMap<K, V>, key: Q) -> Option<&V> {
    map.get(&K::try_from(key).ok()?)
}

/// Converts a generated message.
pub fn value_of(types: &dyn Types, name: &str, message: &impl prost::Message) -> Value {
    decode(types, name, &message.encode_to_vec())
}

/// Converts a message from its binary form.
pub fn decode(types: &dyn Types, name: &str, bytes: &[u8]) -> Value {
    message(types, name, bytes).unwrap_or_else(|| Value::Unreadable(Error::new("the message is malformed")))
}

/// The value of one item of this type whose encoding is empty.
pub fn zero(types: &dyn Types, kind: Kind<'_>) -> Value {
    one(types, kind, Record::zero(kind)).unwrap_or(Value::Null)
}

fn message(types: &dyn Types, name: &str, bytes: &[u8]) -> Option<Value> {
    let (fields, records) = (fields_of(types, name)?, wire::records(bytes)?);
    let number = |number| last(&records, number, Kind::Int64).number();
    let own = |field| own_records(field, fields, &records);
    Some(match well_known::json_mapping(name, true) {
        JsonMapping::Duration => Value::Duration(duration(number(1)? as i64, number(2)? as i32)),
        JsonMapping::Timestamp => Value::Timestamp(timestamp(number(1)? as i64, number(2)? as i32)),
        JsonMapping::Unwrapped => field(types, fields.first()?, &own(fields.first()?))?,
        JsonMapping::Value => match fields.iter().find(|field| !own(field).is_empty()) {
            Some(chosen) if chosen.kind != Kind::Enum(NULL_VALUE) => field(types, chosen, &own(chosen))?,
            _ => Value::Null,
        },
        JsonMapping::Any | JsonMapping::Fields | JsonMapping::FieldMask => {
            let mut set = Vec::new();
            for declared in fields {
                let records = own(declared);
                let is_implicit = declared.count == Count::Plain && !declared.has_presence();
                if records.last().is_some_and(|last| !(is_implicit && last.is_zero())) {
                    set.push((declared.name.into(), field(types, declared, &records)?));
                }
            }
            Value::map(set)
        }
    })
}

fn field(types: &dyn Types, field: &Field<'_>, records: &[Record<'_>]) -> Option<Value> {
    match field.count {
        Count::Repeated => {
            let items: Option<Vec<_>> = records.iter().map(|&it| wire::unpack(it, field.kind)).collect();
            let items = items?.into_iter().flatten().map(|item| one(types, field.kind, item));
            items.collect::<Option<Vec<_>>>().map(Value::list)
        }
        Count::Map(key) => {
            let entries = records.iter().map(|entry| {
                let entry = wire::records(entry.bytes()?)?;
                one(types, key, last(&entry, 1, key)).zip(one(types, field.kind, last(&entry, 2, field.kind)))
            });
            entries.collect::<Option<Vec<_>>>().map(Value::map)
        }
        _ => one(types, field.kind, records.last().copied().unwrap_or(Record::zero(field.kind))),
    }
}

fn one(types: &dyn Types, kind: Kind<'_>, record: Record<'_>) -> Option<Value> {
    Some(match kind.wrapped() {
        Kind::Message(name) => message(types, name, record.bytes()?)?,
        Kind::String => str::from_utf8(record.bytes()?).ok()?.into(),
        Kind::Bytes => Value::bytes(record.bytes()?),
        Kind::Bool => Value::Bool(record.number()? != 0),
        Kind::Double => Value::Double(f64::from_bits(record.number()?)),
        Kind::Float => Value::Double(f32::from_bits(record.number()? as u32).into()),
        Kind::Uint32 | Kind::Uint64 => Value::Uint(wire::to_integer(record.number()?, kind) as u64),
        _ => Value::Int(wire::to_integer(record.number()?, kind) as i64),
    })
}
