//! The traits and functions that generated messages use.

use std::marker::PhantomData;
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::admission::{Message, Steps};
use super::json::{Json, Style};
use super::registry::Registry;
use super::untyped::Untyped;
use super::violations::Violations;
use super::write::write;
use crate::admission::{Options, UnknownFields, Verdict};
use crate::check::{At, Pair, Sink};
use crate::path::Path;
use crate::report::{Problem, Reason, Report};
use crate::strict::Exact;
use crate::{ApplyDefaults, Validate};

/// A message that can be read and written as protobuf JSON. Reading applies no defaults or rules: use
/// [`Admit`](crate::Admit) for that.
pub trait ProtoJson: prost::Message + Default {
    /// Parses JSON that uses either `lowerCamelCase` or .proto field names. Unknown fields are errors.
    fn from_json(text: &str) -> Result<Self, Report> {
        Self::from_json_with(text, UnknownFields::Error).into_result()
    }

    /// Like [`ProtoJson::from_json`], but can drop unknown fields and unknown enum names with a warning.
    fn from_json_with(text: &str, unknown_fields: UnknownFields) -> Verdict<Self> {
        Exact::parse(text).map_or_else(|report| Verdict::new(None, report), |it| from_value(&it, unknown_fields))
    }

    /// Returns the canonical JSON. Fails if a well-known type is out of range, or if an `Any` has an unknown type.
    fn to_json(&self) -> Result<Json, Report> {
        self.to_json_with(Style::default())
    }

    /// Like [`ProtoJson::to_json`], but writes the given style.
    fn to_json_with(&self, style: Style) -> Result<Json, Report> {
        write(Self::REGISTRY, Self::FULL_NAME, &self.encode_to_vec(), style)
    }

    /// Like [`Validate::validate`], but protovalidate's rules see this time as `now`, and not that of the system's clock.
    fn validate_at(&self, now: SystemTime) -> Result<(), Report>
    where
        Self: Validate,
    {
        validate_with(self, &Sink { now: Some(now).into(), ..Sink::default() })
    }

    /// Converts the errors in a report on this type of message to protovalidate's `Violations`.
    fn violations(report: &Report) -> Violations {
        Violations::of(report, message::<Self>().form())
    }

    /// The message's name, with its package.
    #[doc(hidden)]
    const FULL_NAME: &'static str;

    /// The message and enum tables of the generated crate.
    #[doc(hidden)]
    const REGISTRY: &'static Registry;
}

fn message<T: ProtoJson>() -> Message<'static> {
    Message { contract: T::REGISTRY, name: T::FULL_NAME }
}

fn bad_request(message: String) -> Report {
    Problem::new(Path::default(), Reason::BadRequest, message).into()
}

fn from_value<T: ProtoJson>(document: &Value, unknown_fields: UnknownFields) -> Verdict<T> {
    let (bytes, mut report) = message::<T>().read(document, unknown_fields);
    message::<T>().finish(&mut report, document);
    decode(Verdict::new(Some(bytes), report))
}

fn decode<T: ProtoJson>(verdict: Verdict<Vec<u8>>) -> Verdict<T> {
    match verdict.value.as_deref().map(T::decode).transpose() {
        Ok(value) => Verdict::new(value, verdict.report),
        Err(error) => Verdict::new(None, bad_request(error.to_string())),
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
pub fn validate<T: ProtoJson + Validate>(value: &T) -> Result<(), Report> {
    validate_with(value, &Sink::default())
}

#[inline]
fn validate_with<T: ProtoJson + Validate>(value: &T, sink: &Sink<'_>) -> Result<(), Report> {
    let defaulted = &*crate::defaults::defaulted(value);
    if T::OPTIONS_SEE_DEFAULTS { defaulted } else { value }.check_options(sink.root());
    defaulted.check(sink.root());
    T::check_rules(Pair::new(sink.root(), defaulted, None));
    if sink.report.borrow().is_valid() {
        return Ok(());
    }
    let mut report = sink.report.take();
    message::<T>().finish(&mut report, &Value::Null);
    report.into_result()
}

/// `Admit` for a message.
pub fn admit_message<T: ProtoJson + Validate + ApplyDefaults>(document: &Value, options: &Options<'_>) -> Verdict<T> {
    // The compiled checks and defaults include those from rules files, so `schema_only` can't use them.
    if !options.schema_only {
        return message::<T>().admit(&Typed(PhantomData), document, options);
    }
    let check = |bytes: &[u8], at: At<'_>| {
        if let Ok(value) = T::decode(bytes) {
            value.check_options(at);
        }
    };
    decode(Untyped::new(T::REGISTRY, T::FULL_NAME).with_options(&check, false).admit(document, options))
}

/// `Admit::admit_json` for a message.
pub fn admit_json<T: crate::Admit>(text: &str) -> Result<T, Report> {
    T::admit(Exact::parse(text)?)
}

/// Like `admit_message`, but returns the message in binary form.
pub fn admit<T: ProtoJson + Validate + ApplyDefaults>(document: &Value, options: &Options<'_>) -> Verdict<Vec<u8>> {
    admit_message::<T>(document, options).map(|value| value.encode_to_vec())
}

struct Typed<T>(PhantomData<T>);

impl<T: ProtoJson + Validate + ApplyDefaults> Steps for Typed<T> {
    type Value = T;

    fn complete(&self, bytes: Vec<u8>, at: Option<At<'_>>) -> Result<T, Report> {
        let mut value = T::decode(bytes.as_slice()).map_err(|error| bad_request(error.to_string()))?;
        if T::OPTIONS_SEE_DEFAULTS {
            value.apply_defaults();
        }
        if let Some(at) = at {
            value.check_options(at);
        }
        value.apply_defaults();
        Ok(value)
    }

    fn keywords(&self, value: &T, at: At<'_>) {
        value.check(at);
    }

    fn rules(&self, new: &T, old: Option<&T>, at: At<'_>) {
        T::check_rules(Pair::new(at, new, old));
    }
}

/// Implements the traits that are the same for every message, given the tables of its crate and its full name.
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

        impl $crate::Admit for $type {
            const SHAPE: &'static $crate::shape::Shape = &$crate::shape::ANY;

            // Inlined, so that a program compiles it only for the messages that it uses.
            #[inline]
            fn admit(
                document: impl ::std::borrow::Borrow<$crate::json::Value>,
            ) -> ::std::result::Result<Self, $crate::Report> {
                $crate::proto::admit_message(document.borrow(), &$crate::Options::default()).into_result()
            }

            #[inline]
            fn admit_json(text: &str) -> ::std::result::Result<Self, $crate::Report> {
                $crate::proto::admit_json(text)
            }

            #[inline]
            fn admit_with(document: $crate::json::Value, options: &$crate::Options<'_>) -> $crate::Verdict<Self> {
                $crate::proto::admit_message(&document, options)
            }
        }
    };
}
