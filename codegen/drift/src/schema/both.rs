//! The old and the new schema of one value.

use keelgen_model::{Api, NodeRef};
use keelgen_support::structure::{JsonType, Structure};

use super::view::{Hop, Unknown, View};

#[derive(Clone)]
pub(crate) struct Both<'a> {
    pub old: View<'a>,
    pub new: View<'a>,
    /// The path from the root.
    pub hops: Vec<Hop>,
}

impl<'a> Both<'a> {
    pub fn root(old: &'a Api, new: &'a Api) -> Self {
        Self { old: View::root(old), new: View::root(new), hops: Vec::new() }
    }

    /// The schemas of a part. A key that is not declared has the schema of the map's values.
    pub fn child(&self, hop: &Hop) -> Self {
        let of = |view: &View<'a>| match view.child(hop) {
            child if !child.is_declared && view.node.values().is_some() => view.child(&Hop::Values),
            child => child,
        };
        Self { old: of(&self.old), new: of(&self.new), hops: self.hops.iter().chain([hop]).cloned().collect() }
    }

    pub fn field(&self, name: &str) -> Self {
        self.child(&Hop::Field(name.to_owned()))
    }

    pub fn nodes(&self) -> Vec<NodeRef<'a>> {
        self.old.layers().chain(self.new.layers()).collect()
    }

    /// The type of the old side's values.
    pub fn json_type(&self) -> JsonType {
        match self.old.node.json_type {
            JsonType::Any if self.old.node.items.is_some() => JsonType::Array,
            JsonType::Any if self.old.node.children().next().is_some() => JsonType::Object,
            JsonType::Any if self.old.is_envelope => self.new.node.json_type,
            given => given,
        }
    }

    /// Whether no document that the old side keeps whole can have this field.
    pub fn is_new_field(&self, name: &str) -> bool {
        let field = self.field(name);
        !field.old.is_declared && !field.old.is_envelope && self.old.unknown() == Unknown::Lost
    }

    /// The fields of this object that only the new side has, and that it fills in.
    pub fn new_defaults(&self) -> impl Iterator<Item = &'a str> {
        let names = self.new.node.properties().map(|(name, _)| name);
        names.filter(|name| self.is_new_field(name) && self.new.field(name).default().is_some())
    }

    /// This value, and every value below it that the old side declares and the new side keeps.
    pub fn with_descendants(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (mut waiting, mut seen) = (vec![self.clone()], std::collections::HashSet::new());
        std::iter::from_fn(move || {
            let at = waiting.pop()?;
            let fields = at.old.node.properties().map(|(name, _)| Hop::Field(name.to_owned()));
            let parts = [at.old.node.items.map(|_| Hop::Items), at.old.node.values().map(|_| Hop::Values)];
            for child in fields.chain(parts.into_iter().flatten()).map(|hop| at.child(&hop)) {
                let is_kept = child.new.is_declared || at.new.unknown() != Unknown::Lost;
                if is_kept && seen.insert((child.old.node.id(), child.new.is_declared, child.new.node.id())) {
                    waiting.push(child);
                }
            }
            Some(at)
        })
    }
}
