//! Builds a message with the old descriptors, and reads it with the new ones.

use std::collections::HashMap;

use keelgen_support::Path;
use prost::Message;
use prost_reflect::{
    Cardinality, DynamicMessage, EnumDescriptor, EnumValueDescriptor, FieldDescriptor, Kind, MapKey, MessageDescriptor,
    ReflectMessage, Value,
};

use super::ProtoLevel;
use crate::effect::{Effect, EffectKind};
use crate::finding::shortened;
use crate::{Class, Witness};

/// The maximum depth to which required message fields are filled in.
const MAX_DEPTH: usize = 4;

/// Finds a witness for a change to the field with this number.
pub(super) fn of_field(
    class: Class,
    old: &MessageDescriptor,
    new: &MessageDescriptor,
    number: u32,
    level: ProtoLevel,
) -> Option<Witness> {
    let mut message = smallest(old, 0);
    if !matches!(class, Class::ProtoRequiredChanged | Class::ProtoDefaultChanged) {
        // If several members of a oneof are set, the last one read wins.
        let oneof = new.get_field(number).and_then(|field| field.containing_oneof());
        let siblings = oneof.iter().filter(|_| class == Class::ProtoOneofChanged).flat_map(|oneof| oneof.fields());
        let sibling = siblings.filter(|field| field.number() != number).find_map(|field| old.get_field(field.number()));
        for field in sibling.into_iter().chain(old.get_field(number)) {
            message.try_set_field(&field, sample(&field, 0)).ok()?;
        }
    }
    let is_about_json =
        matches!(class, Class::ProtoFieldRenamed | Class::ProtoJsonNameChanged | Class::ProtoJsonTypeChanged);
    let in_binary = || read_binary(&message, new, number);
    let in_json = || read_json(&message, new).filter(|_| level == ProtoLevel::WireJson);
    let effect = if is_about_json { in_json().or_else(in_binary) } else { in_binary().or_else(in_json) }?;
    witness(&message, effect)
}

/// Finds a witness for a renamed or removed enum value: a message with a field set to that value.
pub(super) fn of_value(value: &EnumValueDescriptor, new: &EnumDescriptor) -> Option<Witness> {
    let kind = Kind::Enum(value.parent_enum().clone());
    value.parent_pool().all_messages().filter(|message| !message.is_map_entry()).find_map(|holder| {
        let field = holder.fields().find(|field| field.kind() == kind)?;
        let (mut message, number) = (smallest(&holder, 0), Value::EnumNumber(value.number()));
        message.try_set_field(&field, if field.is_list() { Value::List(vec![number]) } else { number }).ok()?;
        witness(&message, read_json(&message, &new.parent_pool().get_message_by_name(holder.full_name())?)?)
    })
}

fn witness(message: &DynamicMessage, effect: Effect) -> Option<Witness> {
    Some(Witness { binary: Some(message.encode_to_vec()), ..Witness::new(serde_json::to_value(message).ok()?, effect) })
}

fn smallest(descriptor: &MessageDescriptor, depth: usize) -> DynamicMessage {
    let mut message = DynamicMessage::new(descriptor.clone());
    for field in descriptor.fields().filter(|field| field.cardinality() == Cardinality::Required && depth < MAX_DEPTH) {
        _ = message.try_set_field(&field, sample(&field, depth + 1));
    }
    message
}

/// A non-default value for the field. A list gets two items, because a singular field would keep only one.
fn sample(field: &FieldDescriptor, depth: usize) -> Value {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            let key = one(&entry.map_entry_key_field().kind(), 3, depth).into_map_key().unwrap_or(MapKey::Bool(true));
            Value::Map(HashMap::from([(key, one(&entry.map_entry_value_field().kind(), 3, depth))]))
        }
        kind if field.is_list() => Value::List(vec![one(&kind, 3, depth), one(&kind, 5, depth)]),
        kind => one(&kind, 3, depth),
    }
}

fn one(kind: &Kind, number: u8, depth: usize) -> Value {
    match kind {
        Kind::Double => Value::F64(f64::from(number) / 2.0),
        Kind::Float => Value::F32(f32::from(number) / 2.0),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(number.into()),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(number.into()),
        Kind::Uint32 | Kind::Fixed32 => Value::U32(number.into()),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(number.into()),
        Kind::Bool => Value::Bool(true),
        Kind::String => Value::String(format!("text {number}")),
        Kind::Bytes => Value::Bytes(vec![0xFF, number].into()),
        Kind::Enum(values) => Value::EnumNumber(values.values().last().map_or(0, |value| value.number())),
        Kind::Message(descriptor) => {
            let mut message = smallest(descriptor, depth);
            // The well-known types have special JSON encodings that not every value is valid for, so leave them empty.
            let first = descriptor
                .fields()
                .find(|it| it.kind().as_message().is_none() && descriptor.package_name() != "google.protobuf");
            if let Some(field) = first {
                _ = message.try_set_field(&field, sample(&field, depth));
            }
            Value::Message(message)
        }
    }
}

fn effect(kind: EffectKind, field: Option<&FieldDescriptor>, detail: String) -> Option<Effect> {
    Some(Effect::new(kind, field.iter().fold(Path::default(), |path, it| path.field(it.name())), detail))
}

fn read_binary(message: &DynamicMessage, new: &MessageDescriptor, number: u32) -> Option<Effect> {
    let read = match DynamicMessage::decode(new.clone(), message.encode_to_vec().as_slice()) {
        Ok(read) => read,
        Err(error) => return effect(EffectKind::Rejected, None, format!("in binary: {error}")),
    };
    let is = new.get_field(number);
    if is.as_ref().is_some_and(|field| field.cardinality() == Cardinality::Required && !read.has_field(field)) {
        return effect(EffectKind::Rejected, is.as_ref(), "the required field is missing".to_owned());
    }
    let concerned = message.fields().map(|(field, _)| field).chain(message.descriptor().get_field(number));
    concerned.into_iter().find_map(|was| {
        let is = new.get_field(was.number()).filter(|is| read.has_field(is) || !message.has_field(&was));
        let Some(is) = is else {
            return effect(EffectKind::Dropped, Some(&was), "in binary, it is not read".to_owned());
        };
        let (before, after) = (show(&message.get_field(&was)), show(&read.get_field(&is)));
        let is_swapped = is.name() != was.name() && new.get_field_by_name(was.name()).is_some();
        if before == after && !is_swapped {
            return None;
        }
        effect(EffectKind::Altered, Some(&was), format!("in binary, {before} is read as {} = {after}", is.name()))
    })
}

fn read_json(message: &DynamicMessage, new: &MessageDescriptor) -> Option<Effect> {
    let json = serde_json::to_value(message).ok()?;
    let read = match DynamicMessage::deserialize(new.clone(), &json) {
        Ok(read) => read,
        Err(error) => return effect(EffectKind::Rejected, None, format!("in JSON: {error}")),
    };
    message.fields().find_map(|(was, value)| {
        let (is, found) =
            read.fields().find(|(is, _)| is.json_name() == was.json_name() || is.name() == was.json_name())?;
        let (before, after) = (show(value), show(found));
        if before == after {
            return None;
        }
        effect(EffectKind::Altered, Some(&was), format!("in JSON, {before} is read as {} = {after}", is.name()))
    })
}

/// A value in protobuf's text form.
fn show(value: &Value) -> String {
    shortened(&value.to_string(), 80)
}
