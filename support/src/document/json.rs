//! Reads JSON and JSON Lines, in which `1.0` stays apart from `1`.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{Diagnostic, Document, Origin, Source};
use crate::json::Object;

/// Whether the text is meant as JSON. A YAML flow mapping starts with a brace too.
pub(super) fn is_json(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix(['{', '[']) else { return false };
    let is_well_formed = || serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|it| it.is_ok());
    is_well_formed() || (rest.trim_start().starts_with('"') && !super::yaml::is_well_formed(text))
}

pub(super) fn documents(source: &Arc<Source>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let text = source.text();
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Strict>();
    std::iter::from_fn(move || {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        Some(match stream.next()? {
            Ok(Strict(value)) => Ok(Document { value, origin: Origin::new(source, start..stream.byte_offset()) }),
            Err(error) => {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
                let place = source.locate_line(error.line(), error.column());
                Err(Diagnostic::error(format!("invalid JSON: {cause}")).at(place))
            }
        })
    })
}

/// A value in which no object has a key twice.
struct Strict(Value);

impl<'de> Deserialize<'de> for Strict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StrictVisitor).map(Self)
    }
}

struct StrictVisitor;

impl<'de> Visitor<'de> for StrictVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, int: i64) -> Result<Value, E> {
        Ok(int.into())
    }

    /// Go reads what is past an int64 as a float.
    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(i64::try_from(int).map_or((int as f64).into(), Value::from))
    }

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        Ok(float.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Strict(it)| it)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut members = Object::new();
        while let Some(key) = entries.next_key::<String>()? {
            if members.contains_key(&key) {
                return Err(A::Error::custom(format!("the key `{key}` appears twice")));
            }
            members.insert(key, entries.next_value::<Strict>()?.0);
        }
        Ok(members.into())
    }
}
