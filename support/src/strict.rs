//! Parses JSON and rejects duplicate keys.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::json::Object;
use crate::{Path, Problem, Reason, Report};

/// A JSON value in which no object has a duplicate key.
pub(crate) struct Strict<const EXACT: bool = false>(pub Value);

/// Like [`Strict`], but integers above `i64::MAX` stay integers instead of becoming floats.
#[cfg(feature = "protobuf")]
pub(crate) type Exact = Strict<true>;

impl<const EXACT: bool> Strict<EXACT> {
    /// Parses `text`. Invalid JSON is reported as a bad request.
    pub fn parse(text: &str) -> Result<Value, Report> {
        serde_json::from_str(text).map(|Self(value)| value).map_err(|error| {
            let problem = Problem::new(Path::default(), Reason::BadRequest, format!("invalid JSON: {error}"));
            Report { errors: vec![problem], ..Report::default() }
        })
    }
}

impl<'de, const EXACT: bool> Deserialize<'de> for Strict<EXACT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StrictVisitor::<EXACT>).map(Self)
    }
}

struct StrictVisitor<const EXACT: bool>;

impl<'de, const EXACT: bool> Visitor<'de> for StrictVisitor<EXACT> {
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

    /// Go reads an integer that is too large for an int64 as a float.
    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(if EXACT || i64::try_from(int).is_ok() { int.into() } else { (int as f64).into() })
    }

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        Ok(float.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Strict::<EXACT>(it)| it)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut members = Object::new();
        while let Some(key) = entries.next_key::<String>()? {
            if members.contains_key(&key) {
                return Err(A::Error::custom(format!("the key `{key}` appears twice")));
            }
            members.insert(key, entries.next_value::<Strict<EXACT>>()?.0);
        }
        // With its feature `arbitrary_precision`, serde_json passes a number as a map with one private key.
        if members.len() == 1
            && members.keys().all(|key| key.starts_with("$serde_json"))
            && let Ok(Value::Number(number)) = Value::deserialize(&members)
        {
            return number.as_f64().map(Value::from).ok_or_else(|| A::Error::custom("number out of range"));
        }
        Ok(members.into())
    }
}
