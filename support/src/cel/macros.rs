//! CEL's comprehension macros, such as `all`, `exists` and `map`, over items of any Rust type.

use std::collections::BTreeMap;

use super::logic::decide;
use super::map::Key;
use super::{Budget, Error, Result, Value, convert, size};

/// A loop that charges the budget for each iteration.
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    budget: &'a Budget,
    cost: usize,
}

impl Budget {
    /// Starts a loop in which each iteration costs `cost`.
    #[inline]
    pub fn each(&self, cost: usize) -> Loop<'_> {
        Loop { budget: self, cost }
    }
}

impl Loop<'_> {
    /// `items.all(item, test)`.
    pub fn all<T>(self, items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
        self.until(false, items, test)
    }

    /// `items.exists(item, test)`.
    pub fn exists<T>(self, items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
        self.until(true, items, test)
    }

    /// `items.exists_one(item, test)`.
    pub fn exists_one<T>(
        self,
        items: impl IntoIterator<Item = T>,
        test: impl FnMut(T) -> Result<bool>,
    ) -> Result<bool> {
        Ok(self.count(items, test)? == 1)
    }

    /// `items.filter(item, test).size()`.
    pub fn count<T>(self, items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<i64> {
        let mut count = Ok(0);
        for item in items {
            self.budget.charge(self.cost)?;
            match test(item) {
                Ok(passed) => count = count.map(|count| count + i64::from(passed)),
                Err(error) => count = Err(propagate_fatal(error)?),
            }
        }
        count
    }

    /// `items.filter(item, test)`.
    pub fn filter<T: Clone>(
        self,
        items: impl IntoIterator<Item = T>,
        test: impl FnMut(T) -> Result<bool>,
    ) -> Result<Vec<T>> {
        self.filter_map(items, test, Ok)
    }

    /// `items.map(item, transform)`.
    pub fn map<T: Clone, U>(
        self,
        items: impl IntoIterator<Item = T>,
        transform: impl FnMut(T) -> Result<U>,
    ) -> Result<Vec<U>> {
        self.filter_map(items, |_| Ok(true), transform)
    }

    /// `items.map(item, test, transform)`. The API server reports the last error from `test`, or if there is none, the
    /// first error from `transform`.
    pub fn filter_map<T: Clone, U>(
        self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(T) -> Result<bool>,
        mut transform: impl FnMut(T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let mut kept = Ok(Vec::new());
        for item in items {
            self.budget.charge(self.cost)?;
            match (test(item.clone()), &mut kept) {
                (Err(error), _) => kept = Err(propagate_fatal(error)?),
                (Ok(true), Ok(list)) => match transform(item) {
                    Ok(transformed) => list.push(transformed),
                    Err(error) => kept = Err(propagate_fatal(error)?),
                },
                _ => {}
            }
        }
        kept
    }

    #[inline]
    fn until<T>(
        self,
        decisive: bool,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(T) -> Result<bool>,
    ) -> Result<bool> {
        let mut outcome = Ok(!decisive);
        for item in items {
            self.budget.charge(self.cost)?;
            outcome = match decide(decisive, outcome, || test(item)) {
                Ok(value) if value == decisive => return Ok(value),
                Ok(value) => Ok(value),
                Err(error) => Err(propagate_fatal(error)?),
            };
        }
        outcome
    }
}

/// Returns `Err` for a fatal error, so that `?` propagates it, and `Ok` for an error that the loop should remember.
fn propagate_fatal(error: Error) -> Result<Error> {
    if error.is_fatal() { Err(error) } else { Ok(error) }
}

/// Items with their positions, for a macro with two variables.
pub fn indexed<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (i64, T)> {
    (0..).zip(items)
}

/// Merges the maps that the iterations of `transformMapEntry` produced.
pub fn entries(budget: &Budget, maps: Vec<Value>) -> Result<Value> {
    let mut merged = BTreeMap::new();
    for map in &maps {
        let Value::Map(map) = map else { return Err(Error::no_overload()) };
        budget.allocate(map.entries.len())?;
        for (key, value) in &map.entries {
            if merged.insert(Key(key.clone()), value.clone()).is_some() {
                let key = convert::text_of(key).unwrap_or_default();
                return Err(Error::new(format!("insert failed: key {key} already exists")));
            }
        }
    }
    Ok(Value::map(merged.into_iter().map(|(key, value)| (key.0, value))))
}

impl Value {
    /// What a macro with one variable visits: a list's items, or a map's keys.
    pub fn elements(&self) -> Result<impl Iterator<Item = Self>> {
        let is_list = self.as_list().is_some();
        Ok(self.pairs()?.map(move |(key, item)| if is_list { item } else { key }))
    }

    /// What a macro with two variables visits: positions and items, or keys and values.
    pub fn pairs(&self) -> Result<impl Iterator<Item = (Self, Self)>> {
        let map = match self.read()? {
            Self::List(_) => None,
            Self::Map(map) => Some(map),
            other => return Err(Error::new(format!("got '{}', expected iterable type", other.go_type()))),
        };
        let items = self.as_list().unwrap_or_default().iter().enumerate();
        let entries =
            map.into_iter().flat_map(|map| map.entries.iter().map(|(key, value)| (map.escaped_key(key), value)));
        let pairs = items.map(|(position, item)| (Self::Int(size(position)), item)).chain(entries);
        Ok(pairs.map(|(key, value)| (key, value.clone())))
    }

    fn go_type(&self) -> &'static str {
        match self {
            Self::Null => "types.Null",
            Self::Bool(_) => "types.Bool",
            Self::Int(_) => "types.Int",
            Self::Uint(_) => "types.Uint",
            Self::Double(_) => "types.Double",
            Self::String(_) => "types.String",
            other => other.type_name(),
        }
    }
}
