//! Protobuf's binary form, one record at a time.

use prost::encoding::{self, DecodeContext, WireType};

use super::table::{Count, Field, Kind};

/// How deep messages may nest. prost decodes no deeper.
pub(super) const MAX_DEPTH: usize = 100;

/// One value of one field.
#[derive(Clone, Copy)]
pub(super) enum Record<'a> {
    /// A varint, or the bits of a number of fixed width.
    Number(u64),
    /// A string, a message, a group, or packed numbers.
    Bytes(&'a [u8]),
}

/// The records of a message, with their field numbers.
pub(super) type Records<'a> = [(u32, Record<'a>)];

impl<'a> Record<'a> {
    /// The value of a field of this type that has no record.
    pub fn zero(kind: Kind<'_>) -> Self {
        if is_number(kind) { Self::Number(0) } else { Self::Bytes(&[]) }
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Number(0) | Self::Bytes([]))
    }

    pub fn number(self) -> Option<u64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// Appends the record, for a field of this number and type.
    pub fn put(self, number: u32, kind: Kind<'_>, out: &mut Vec<u8>) {
        encoding::encode_key(number, wire_type(kind), out);
        match (self, wire_type(kind)) {
            (Self::Number(bits), WireType::ThirtyTwoBit) => out.extend((bits as u32).to_le_bytes()),
            (Self::Number(bits), WireType::SixtyFourBit) => out.extend(bits.to_le_bytes()),
            (Self::Number(number), _) => encoding::encode_varint(number, out),
            (Self::Bytes(bytes), WireType::StartGroup) => {
                out.extend(bytes);
                encoding::encode_key(number, WireType::EndGroup, out);
            }
            (Self::Bytes(bytes), _) => {
                encoding::encode_varint(bytes.len() as u64, out);
                out.extend(bytes);
            }
        }
    }
}

fn wire_type(kind: Kind<'_>) -> WireType {
    match kind {
        Kind::Fixed32 | Kind::Sfixed32 | Kind::Float => WireType::ThirtyTwoBit,
        Kind::Fixed64 | Kind::Sfixed64 | Kind::Double => WireType::SixtyFourBit,
        Kind::String | Kind::Bytes | Kind::Message(_) => WireType::LengthDelimited,
        Kind::Group(_) => WireType::StartGroup,
        _ => WireType::Varint,
    }
}

fn is_number(kind: Kind<'_>) -> bool {
    !matches!(wire_type(kind), WireType::LengthDelimited | WireType::StartGroup)
}

/// Splits a message into records with their field numbers, or returns `None` if it is malformed.
pub(super) fn records(mut bytes: &[u8]) -> Option<Vec<(u32, Record<'_>)>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let (number, wire_type) = encoding::decode_key(&mut bytes).ok()?;
        records.push((number, take(number, wire_type, &mut bytes)?));
    }
    Some(records)
}

/// Returns the list items in one record. There may be several, because numbers can be packed.
pub(super) fn unpack<'a>(record: Record<'a>, kind: Kind<'_>) -> Option<Vec<Record<'a>>> {
    let Some(mut bytes) = record.bytes().filter(|_| is_number(kind)) else { return Some(vec![record]) };
    std::iter::from_fn(|| (!bytes.is_empty()).then(|| take(1, wire_type(kind), &mut bytes))).collect()
}

fn take<'a>(number: u32, wire_type: WireType, bytes: &mut &'a [u8]) -> Option<Record<'a>> {
    Some(match wire_type {
        WireType::Varint => Record::Number(encoding::decode_varint(bytes).ok()?),
        WireType::ThirtyTwoBit => Record::Number(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?).into()),
        WireType::SixtyFourBit => Record::Number(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)),
        WireType::LengthDelimited => {
            let length = usize::try_from(encoding::decode_varint(bytes).ok()?).ok()?;
            Record::Bytes(bytes.split_off(..length)?)
        }
        WireType::StartGroup => {
            let start = *bytes;
            encoding::skip_field(wire_type, number, bytes, DecodeContext::default()).ok()?;
            Record::Bytes(start.get(..(start.len() - bytes.len()).checked_sub(encoding::key_len(number))?)?)
        }
        WireType::EndGroup => return None,
    })
}

/// Encodes an integer for a field of this type.
pub(super) fn from_integer(integer: i128, kind: Kind<'_>) -> u64 {
    match kind {
        Kind::Sint32 | Kind::Sint64 => ((integer << 1) ^ (integer >> 127)) as u64,
        _ => integer as u64,
    }
}

/// Decodes the integer in a field of this type.
pub(super) fn to_integer(bits: u64, kind: Kind<'_>) -> i128 {
    let zigzag = |bits: u64| i128::from(bits >> 1) ^ -i128::from(bits & 1);
    match kind {
        Kind::Sint32 => zigzag((bits as u32).into()),
        Kind::Sint64 => zigzag(bits),
        Kind::Int32 | Kind::Sfixed32 | Kind::Enum(_) => (bits as i32).into(),
        Kind::Uint32 | Kind::Fixed32 => (bits as u32).into(),
        Kind::Int64 | Kind::Sfixed64 => (bits as i64).into(),
        _ => bits.into(),
    }
}

/// The records of a field, except those that a later field of the same oneof has overridden.
pub(super) fn own_records<'a>(field: &Field<'_>, all: &[Field<'_>], records: &Records<'a>) -> Vec<Record<'a>> {
    let is_other_oneof_field = |number: u32| {
        matches!(field.count, Count::Oneof(_))
            && number != field.number
            && all.iter().any(|other| other.number == number && other.count == field.count)
    };
    let since = records.rsplit(|&(number, _)| is_other_oneof_field(number)).next().unwrap_or_default();
    since.iter().filter(|(number, _)| *number == field.number).map(|&(_, record)| record).collect()
}

pub(super) fn last<'a>(records: &Records<'a>, number: u32, kind: Kind<'_>) -> Record<'a> {
    records.iter().rfind(|(it, _)| *it == number).map_or(Record::zero(kind), |&(_, record)| record)
}
