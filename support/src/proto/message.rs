//! What a generated message can do.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::added::Registry;
use super::admission::{self, Depth, Message};
use super::json::{Json, Style};
use super::read::Reader;
use super::write::write;
use crate::admission::{Options, UnknownFields, Verdict};
use crate::check::Sink;
use crate::path::Path;
use crate::report::{Problem, Reason, Report};
use crate::strict::Exact;

/// A message that speaks protobuf's JSON. Reading applies no default and no rule: [`Admit`](crate::Admit) does.
pub trait ProtoJson: prost::Message + Default {
    /// Reads JSON with either spelling of names, and refuses unknown fields.
    fn from_json(text: &str) -> Result<Self, Report> {
        Self::from_json_with(text, UnknownFields::Error).into_result()
    }

    /// The same, but unknown fields and unknown names of enum values may be dropped with a warning.
    fn from_json_with(text: &str, unknown_fields: UnknownFields) -> Verdict<Self> {
        match serde_json::from_str::<Exact>(text) {
            Ok(document) => from_value(&document.0, unknown_fields),
            Err(error) => Verdict::new(None, refusal(format!("invalid JSON: {error}"))),
        }
    }

    /// The canonical JSON. It fails on a well-known type that is out of range, and on an `Any` of an unknown type.
    fn to_json(&self) -> Result<Json, Report> {
        self.to_json_with(Style::default())
    }

    /// The same in another style.
    fn to_json_with(&self, style: Style) -> Result<Json, Report> {
        write(Self::REGISTRY, Self::FULL_NAME, &self.encode_to_vec(), style)
    }

    /// The message's name, with its package.
    #[doc(hidden)]
    const FULL_NAME: &'static str;

    /// The tables of its crate.
    #[doc(hidden)]
    const REGISTRY: &'static Registry;
}

fn message<T: ProtoJson>() -> Message<'static> {
    Message { contract: T::REGISTRY, name: T::FULL_NAME }
}

fn refusal(message: String) -> Report {
    Report { errors: vec![Problem::new(Path::default(), Reason::BadRequest, message)], ..Report::default() }
}

fn from_value<T: ProtoJson>(document: &Value, unknown_fields: UnknownFields) -> Verdict<T> {
    let (reader, sink) = (Reader::new(T::REGISTRY, unknown_fields == UnknownFields::Warn), Sink::default());
    let bytes = reader.read(T::FULL_NAME, document, sink.root());
    let mut report = sink.report.take();
    if report != Report::default() {
        message::<T>().finish(&mut report, &message::<T>().view(&bytes).unwrap_or_default(), document);
    }
    decode(Verdict::new(Some(bytes), report))
}

fn decode<T: ProtoJson>(verdict: Verdict<Vec<u8>>) -> Verdict<T> {
    match verdict.value.as_deref().map(T::decode).transpose() {
        Ok(value) => Verdict::new(value, verdict.report),
        Err(error) => Verdict::new(None, refusal(error.to_string())),
    }
}

/// `Serialize` for a message.
pub fn serialize<T: ProtoJson, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_json().map_err(serde::ser::Error::custom)?.serialize(serializer)
}

/// `Deserialize` for a message.
pub fn deserialize<'de, T: ProtoJson, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let document = Exact::deserialize(deserializer)?;
    from_value(&document.0, UnknownFields::Error).into_result().map_err(serde::de::Error::custom)
}

/// `Validate` for a message.
pub fn validate<T: ProtoJson>(value: &T) -> Result<(), Report> {
    let view = message::<T>().view(&value.encode_to_vec())?;
    let mut report = message::<T>().check(&view, None, Depth::Rules);
    message::<T>().finish(&mut report, &view, &Value::Null);
    report.into_result()
}

/// `ApplyDefaults` for a message.
pub fn apply_defaults<T: ProtoJson>(value: &mut T) {
    let completed = message::<T>().complete(&value.encode_to_vec(), false, Sink::default().root());
    if let Some(completed) = completed.and_then(|bytes| T::decode(bytes.as_slice()).ok()) {
        *value = completed;
    }
}

/// `Admit` for a message.
pub fn admit_message<T: ProtoJson>(document: &Value, options: &Options<'_>) -> Verdict<T> {
    decode(admission::admit(T::REGISTRY, T::FULL_NAME, document, options))
}

/// Implements the traits of a generated type for a message, given the tables of its crate and its full name.
#[doc(hidden)]
#[macro_export]
macro_rules! message {
    ($registry:path, $name:literal, $type:ty) => {
        impl $crate::proto::ProtoJson for $type {
            const FULL_NAME: &'static str = $name;
            const REGISTRY: &'static $crate::proto::Registry = &$registry;
        }

        impl $crate::serde::Serialize for $type {
            fn serialize<S: $crate::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::proto::serialize(self, serializer)
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $type {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::proto::deserialize(deserializer)
            }
        }

        // Inlined, so that a program compiles these only for the messages that it uses.
        impl $crate::Validate for $type {
            #[inline]
            fn validate(&self) -> Result<(), $crate::Report> {
                $crate::proto::validate(self)
            }
        }

        impl $crate::ApplyDefaults for $type {
            #[inline]
            fn apply_defaults(&mut self) {
                $crate::proto::apply_defaults(self)
            }
        }

        impl $crate::Admit for $type {
            const SHAPE: &'static $crate::shape::Shape = &$crate::shape::ANY;

            #[inline]
            fn admit_with(document: $crate::json::Value, options: &$crate::Options<'_>) -> $crate::Verdict<Self> {
                $crate::proto::admit_message(&document, options)
            }
        }
    };
}
