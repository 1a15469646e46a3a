//! The types of `google.protobuf` that have a JSON form of their own.

use super::scalar::is_digits;
use super::table::{Count, Field, Kind, field};
use crate::cel::Timestamp;

pub(super) const NULL_VALUE: &str = "google.protobuf.NullValue";
pub(super) const VALUE: &str = "google.protobuf.Value";

/// Ten thousand years.
const MAX_DURATION_SECONDS: u64 = 315_576_000_000;
const NANOS_PER_SECOND: u32 = 1_000_000_000;

/// How a well-known type is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonMapping {
    /// As the message that it contains, plus `@type`.
    Any,
    Duration,
    /// As any other message.
    Fields,
    FieldMask,
    Timestamp,
    /// As its one field.
    Unwrapped,
    /// As whichever of its fields is set.
    Value,
}

pub(super) fn find(message: &str) -> Option<(JsonMapping, &'static [Field<'static>])> {
    const fn only(kind: Kind<'static>, count: Count<'static>) -> [Field<'static>; 1] {
        [field(1, "value", "value", kind).count(count)]
    }
    const fn choice(number: u32, kind: Kind<'static>) -> Field<'static> {
        field(number, "", "", kind).count(Count::Oneof("kind"))
    }
    const ANY: &[Field<'_>] = &[field(1, "type_url", "typeUrl", Kind::String), field(2, "value", "value", Kind::Bytes)];
    const PATHS: &[Field<'_>] = &[field(1, "paths", "paths", Kind::String).count(Count::Repeated)];
    const TIME: &[Field<'_>] = &[field(1, "seconds", "seconds", Kind::Int64), field(2, "nanos", "nanos", Kind::Int32)];
    const CHOICES: &[Field<'_>] = &[
        choice(1, Kind::Enum(NULL_VALUE)),
        choice(2, Kind::Double),
        choice(3, Kind::String),
        choice(4, Kind::Bool),
        choice(5, Kind::Message("google.protobuf.Struct")),
        choice(6, Kind::Message("google.protobuf.ListValue")),
    ];
    let unwrapped: &[Field<'_>] = match message.strip_prefix("google.protobuf.")? {
        "Any" => return Some((JsonMapping::Any, ANY)),
        "Duration" => return Some((JsonMapping::Duration, TIME)),
        "Empty" => return Some((JsonMapping::Fields, &[])),
        "FieldMask" => return Some((JsonMapping::FieldMask, PATHS)),
        "Timestamp" => return Some((JsonMapping::Timestamp, TIME)),
        "Value" => return Some((JsonMapping::Value, CHOICES)),
        "BoolValue" => &const { only(Kind::Bool, Count::Plain) },
        "BytesValue" => &const { only(Kind::Bytes, Count::Plain) },
        "DoubleValue" => &const { only(Kind::Double, Count::Plain) },
        "FloatValue" => &const { only(Kind::Float, Count::Plain) },
        "Int32Value" => &const { only(Kind::Int32, Count::Plain) },
        "Int64Value" => &const { only(Kind::Int64, Count::Plain) },
        "ListValue" => &const { only(Kind::Message(VALUE), Count::Repeated) },
        "StringValue" => &const { only(Kind::String, Count::Plain) },
        "Struct" => &const { only(Kind::Message(VALUE), Count::Map(Kind::String)) },
        "UInt32Value" => &const { only(Kind::Uint32, Count::Plain) },
        "UInt64Value" => &const { only(Kind::Uint64, Count::Plain) },
        _ => return None,
    };
    Some((JsonMapping::Unwrapped, unwrapped))
}

/// How a message is written in JSON. Rules can't know what an `Any` contains, so they see its two raw fields.
pub(super) fn json_mapping(message: &str, is_view: bool) -> JsonMapping {
    let own = find(message).map(|(json_mapping, _)| json_mapping);
    own.filter(|&it| !(is_view && it == JsonMapping::Any)).unwrap_or(JsonMapping::Fields)
}

/// The message that an `Any`'s type URL names.
pub(super) fn held_message(type_url: &str) -> Option<&str> {
    type_url.rsplit_once('/').map(|(_, name)| name)
}

/// Parses a timestamp into seconds and nanoseconds.
pub(super) fn parse_timestamp(text: &str) -> Option<(i64, i32)> {
    let fraction = text.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
    let time = Timestamp::parse_rfc3339(text).filter(|_| fraction <= 9)?.in_range().ok()?;
    Some((time.seconds, time.nanoseconds.try_into().ok()?))
}

pub(super) fn format_timestamp(seconds: i64, nanos: i32) -> Option<String> {
    let fraction = fraction(nanos.try_into().ok()?)?;
    let whole = Timestamp::new(seconds, 0, 0).in_range().ok()?.to_string();
    Some(format!("{}{fraction}Z", whole.trim_end_matches('Z')))
}

/// Parses a duration into seconds and nanoseconds, which have the same sign.
pub(super) fn parse_duration(text: &str) -> Option<(i64, i32)> {
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let number = unsigned.strip_suffix('s')?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    let is_well_formed = is_digits(whole) && is_digits(fraction) && fraction.len() <= 9;
    let seconds = whole.parse().ok().filter(|it: &i64| is_well_formed && it.unsigned_abs() <= MAX_DURATION_SECONDS)?;
    Some((i64::from(sign) * seconds, sign * format!("{fraction:0<9}").parse::<i32>().ok()?))
}

pub(super) fn format_duration(seconds: i64, nanos: i32) -> Option<String> {
    let is_valid = seconds.unsigned_abs() <= MAX_DURATION_SECONDS && seconds.signum() * i64::from(nanos) >= 0;
    let (sign, fraction) = (if seconds < 0 || nanos < 0 { "-" } else { "" }, fraction(nanos.unsigned_abs())?);
    is_valid.then(|| format!("{sign}{}{fraction}s", seconds.unsigned_abs()))
}

/// Formats nanoseconds as a decimal point and 3, 6 or 9 digits, or as an empty string for zero.
fn fraction(nanos: u32) -> Option<String> {
    (nanos < NANOS_PER_SECOND).then(|| format!(".{nanos:09}").trim_end_matches("000").trim_end_matches('.').to_owned())
}

/// Converts a field mask's path from its JSON form to .proto field names.
pub(super) fn parse_path(path: &str) -> Option<String> {
    let is_well_formed = !path.is_empty() && path.chars().all(|it| it.is_ascii_alphanumeric() || it == '.');
    let letters = path.chars().flat_map(|it| [it.is_ascii_uppercase().then_some('_'), Some(it.to_ascii_lowercase())]);
    is_well_formed.then(|| letters.flatten().collect())
}

/// Converts a field mask's path to its JSON form, or returns `None` if that would not round-trip.
pub(super) fn format_path(path: &str) -> Option<String> {
    let previous = [' '].into_iter().chain(path.chars());
    let letters = path.chars().zip(previous).filter(|&(it, _)| it != '_');
    let camel: String =
        letters.map(|(it, previous)| if previous == '_' { it.to_ascii_uppercase() } else { it }).collect();
    (parse_path(&camel)? == path).then_some(camel)
}
