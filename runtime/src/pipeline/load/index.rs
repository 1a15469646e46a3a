//! Finds objects by their IDs without searching through all of them.

use std::collections::HashMap;

use crate::common::Id;

/// Values that are filed under IDs. An ID without a namespace matches that name in any namespace.
pub struct Index<T>(HashMap<(String, String), Vec<(Id, T)>>);

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Index<T> {
    pub fn insert(&mut self, id: Id, value: T) {
        self.0.entry((id.kind.clone(), id.name.clone())).or_default().push((id, value));
    }

    /// The values under `id`, in the order in which they were inserted.
    pub fn get<'a>(&'a self, id: &Id) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let (named, id) = (self.0.get(&(id.kind.clone(), id.name.clone())).into_iter().flatten(), id.clone());
        named.filter(move |(own, _)| own.is_beside(&id)).map(|(_, value)| value)
    }
}

impl<T> FromIterator<(Id, T)> for Index<T> {
    fn from_iter<I: IntoIterator<Item = (Id, T)>>(entries: I) -> Self {
        let mut index = Self::default();
        for (id, value) in entries {
            index.insert(id, value);
        }
        index
    }
}
