//! What protovalidate's rules read from a field that is not set.

use keelgen_support::cel::Value;
use keelgen_support::proto::{self, Count, Field, Kind};

use super::Tables;
use super::prost_reflect::{DescriptorPool, Value as Reflected};

/// The scalar type that a wrapper, such as `google.protobuf.StringValue`, holds.
pub fn wrapped_scalar(kind: Kind<'_>) -> Option<Kind<'static>> {
    Some(match kind.message()?.strip_prefix("google.protobuf.")?.strip_suffix("Value")? {
        "Bool" => Kind::Bool,
        "Bytes" => Kind::Bytes,
        "Double" => Kind::Double,
        "Float" => Kind::Float,
        "Int32" => Kind::Int32,
        "Int64" => Kind::Int64,
        "String" => Kind::String,
        "UInt32" => Kind::Uint32,
        "UInt64" => Kind::Uint64,
        _ => return None,
    })
}

/// The field's default, or else its zero value. A wrapper is null.
pub fn unset_value(pool: &DescriptorPool, tables: &Tables<'_>, message: &str, field: &Field<'_>) -> Value {
    let declared = pool.get_message_by_name(message).and_then(|message| message.get_field(field.number));
    match (field.count, declared.map(|it| it.default_value())) {
        (Count::Repeated, _) => Value::list::<Value>([]),
        (Count::Map(_), _) => Value::map([]),
        _ if wrapped_scalar(field.kind).is_some() => Value::Null,
        (_, Some(Reflected::Bool(flag))) => flag.into(),
        (_, Some(Reflected::I32(number) | Reflected::EnumNumber(number))) => Value::Int(number.into()),
        (_, Some(Reflected::I64(number))) => number.into(),
        (_, Some(Reflected::U32(number))) => Value::Uint(number.into()),
        (_, Some(Reflected::U64(number))) => number.into(),
        (_, Some(Reflected::F32(number))) => Value::Double(number.into()),
        (_, Some(Reflected::F64(number))) => number.into(),
        (_, Some(Reflected::String(text))) => text.into(),
        (_, Some(Reflected::Bytes(bytes))) => Value::bytes(&bytes),
        _ => proto::zero(tables, field.kind),
    }
}
