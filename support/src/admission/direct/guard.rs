//! Wraps a parser for a derived `Deserialize`, and fails on any value that is not [`Expected`].

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::expected::{Expected, Presence, Settings};

/// A deserializer, seed or visitor at one place in a document.
pub(super) struct Guard<'t, T> {
    inner: T,
    expected: Expected,
    settings: &'t Settings,
}

impl<'t, T> Guard<'t, T> {
    pub fn new(inner: T, expected: Expected, settings: &'t Settings) -> Self {
        Self { inner, expected, settings }
    }
}

/// The message is empty because the caller discards the error and falls back to the full path.
#[cold]
fn give_up<E: Error>() -> E {
    E::custom("")
}

fn require<E: Error>(holds: bool) -> Result<(), E> {
    if holds { Ok(()) } else { Err(give_up()) }
}

macro_rules! forward {
    ($($method:ident($($name:ident: $type:ty),*))*) => {
        $(fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($name,)* Guard::new(visitor, self.expected, self.settings))
        })*
    };
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Guard<'_, D> {
    type Error = D::Error;

    forward! {
        deserialize_bool() deserialize_i32() deserialize_i64() deserialize_f64() deserialize_str() deserialize_string()
        deserialize_option() deserialize_seq() deserialize_map() deserialize_any()
        deserialize_newtype_struct(name: &'static str)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_map(visitor)
    }

    /// A user-supplied type may lack a field that its schema has. The full path handles that case.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        Err(give_up())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i128 u8 u16 u32 u64 u128 f32 char bytes byte_buf unit unit_struct tuple tuple_struct enum identifier
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Guard<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(Guard::new(from, self.expected, self.settings))
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Guard<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<V::Value, E> {
        require(self.expected.accepts_bool())?;
        self.inner.visit_bool(flag)
    }

    fn visit_i64<E: Error>(self, int: i64) -> Result<V::Value, E> {
        require(self.expected.accepts_integer(int, self.settings))?;
        self.inner.visit_i64(int)
    }

    fn visit_u64<E: Error>(self, int: u64) -> Result<V::Value, E> {
        self.visit_i64(int.try_into().map_err(|_| give_up())?)
    }

    fn visit_f64<E: Error>(self, float: f64) -> Result<V::Value, E> {
        require(self.expected.accepts_float())?;
        self.inner.visit_f64(float)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        require(self.expected.accepts_text(text))?;
        self.inner.visit_str(text)
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        require(self.expected.accepts_null())?;
        self.inner.visit_unit()
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        require(self.expected.accepts_none(self.settings))?;
        self.inner.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(Guard::new(from, self.expected, self.settings))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(Guard::new(from, self.expected, self.settings))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        let list = Guard::new(items, self.expected.item().ok_or_else(give_up)?, self.settings);
        self.inner.visit_seq(Items { list, may_end: self.expected.accepts_empty() })
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        let Self { inner, expected: object, settings } = self;
        let missing = object.required_keys().ok_or_else(give_up)?;
        inner.visit_map(Entries { entries, settings, object, next: Expected::Free, missing, undeclared: Vec::new() })
    }
}

struct Items<'t, A> {
    list: Guard<'t, A>,
    may_end: bool,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Items<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let item = self.list.inner.next_element_seed(Guard::new(seed, self.list.expected, self.list.settings))?;
        self.may_end |= item.is_some();
        require(self.may_end).map(|()| item)
    }
}

/// Tracks the keys that have been read from an object.
struct Entries<'t, 'de, A> {
    entries: A,
    settings: &'t Settings,
    object: Expected,
    /// What is expected of the last key's value.
    next: Expected,
    missing: usize,
    undeclared: Vec<Cow<'de, str>>,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de, A: MapAccess<'de>> Entries<'_, 'de, A> {
    /// This is separate from `next_key_seed` so that it is not compiled again for every struct.
    #[inline(never)]
    fn next_key_text(&mut self) -> Result<Option<Cow<'de, str>>, A::Error> {
        let Some(Key(key)) = self.entries.next_key()? else {
            self.undeclared.sort_unstable();
            let is_kept = self.object.accepts_empty() || !self.undeclared.is_empty();
            require(is_kept && self.missing == 0 && self.undeclared.is_sorted_by(|a, b| a != b))?;
            return Ok(None);
        };
        let (expected, presence) = self.object.member(&key, self.settings).ok_or_else(give_up)?;
        self.next = expected;
        match presence {
            Presence::Required => self.missing = self.missing.checked_sub(1).ok_or_else(give_up)?,
            Presence::Optional => {}
            Presence::Undeclared => self.undeclared.push(key.clone()),
        }
        Ok(Some(key))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'_, 'de, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.next_key_text()?.map(|key| seed.deserialize(StrDeserializer::new(&key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.entries.next_value_seed(Guard::new(seed, self.next, self.settings))
    }
}
