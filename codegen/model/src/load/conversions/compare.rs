//! Walks one version's schema beside the other's, and lists what does not carry over by itself.

use std::collections::HashSet;

use keelgen_support::conversion::{Change, Entry};
use keelgen_support::structure::{JsonType, Structure};
use serde_json::Value;

use super::file::{Action, Form};
use super::link::{Link, Links, OLD, changes_of};
use crate::{Node, NodeRef, Selector};

/// The differences on the way from one version to the other.
pub(super) struct Comparison<'a> {
    links: &'a Links<'a>,
    /// The version that the walk is in.
    pub source: usize,
    /// The entries of the table.
    pub entries: Vec<Entry>,
    /// The fields that need an entry in the file and have none, each with a suggestion.
    pub missing: Vec<(Selector, String)>,
    /// The fields that only this version has, and that no entry mentions.
    pub only_here: Vec<Selector>,
    /// The pairs of nodes that are being compared or were found equal. A `$ref` may lead to them again.
    compared: HashSet<[*const Node; 2]>,
}

/// A value in one of the versions.
#[derive(Clone)]
struct Located<'a> {
    path: Selector,
    node: NodeRef<'a>,
}

/// What becomes of the parts of a value that have no entry of their own.
#[derive(Clone, Copy)]
enum Fate<'a, 'b> {
    Carried(&'b Located<'a>),
    /// This action drops the value.
    Dropped(&'a Action),
    /// The other version has no such value, and no entry says so.
    Unplaced,
}

impl<'a> Comparison<'a> {
    pub fn of(links: &'a Links<'a>, source: usize) -> Self {
        let (entries, missing, only_here, compared) = Default::default();
        let mut comparison = Self { links, source, entries, missing, only_here, compared };
        let [from, to] = [source, 1 - source].map(|it| Located { path: Selector::default(), node: links.roots[it] });
        comparison.visit_parts(&from, Fate::Carried(&to));
        comparison
    }

    fn visit_parts(&mut self, parent: &Located<'a>, fate: Fate<'a, '_>) {
        let node = parent.node;
        let is_envelope = |name: &str| node.is_resource && matches!(name, "apiVersion" | "kind" | "metadata");
        let properties = node.properties().filter(|(name, _)| !is_envelope(name));
        let parts = properties.map(|(name, part)| (Some(name.to_owned()), part));
        for (step, part) in parts.chain(node.items().or(node.values()).map(|part| (None, part))) {
            let is_required = step.as_ref().is_some_and(|name| node.required.contains(name));
            let here = Located { path: parent.path.join(std::slice::from_ref(&step)), node: part };
            let own: Vec<_> = self.links_at(self.source, &here.path).collect();
            for link in &own {
                self.follow(&here, link);
            }
            if !own.is_empty() {
                continue;
            }
            match fate {
                Fate::Carried(target) => match self.counterpart(target, &step) {
                    Some(target) => self.carry(&here, &target, None),
                    None => self.leave_unplaced(&here, is_required),
                },
                Fate::Dropped(action) => self.drop(&here, Some(action)),
                Fate::Unplaced => self.leave_unplaced(&here, is_required),
            }
        }
    }

    fn links_at(&self, version: usize, path: &Selector) -> impl Iterator<Item = &'a Link<'a>> {
        self.links.all.iter().filter(move |link| link.paths[version].as_ref() == Some(path))
    }

    fn has_links_below(&self, path: &Selector) -> bool {
        let mut paths = self.links.all.iter().filter_map(|link| link.paths[self.source].as_ref());
        paths.any(|other| other.0.len() > path.0.len() && other.0.starts_with(&path.0))
    }

    /// The same part of `parent`, unless an entry gives that place to another field.
    fn counterpart(&self, parent: &Located<'a>, step: &Option<String>) -> Option<Located<'a>> {
        let declared = step.as_ref().map_or(parent.node.items().or(parent.node.values()), |it| parent.node.child(it));
        let node = declared.or_else(|| parent.node.preserves_unknown.then(NodeRef::blank))?;
        let path = parent.path.join(std::slice::from_ref(step));
        let is_free = self.links_at(1 - self.source, &path).next().is_none();
        is_free.then_some(Located { path, node })
    }

    fn follow(&mut self, here: &Located<'a>, link: &'a Link<'a>) {
        let (action, other) = (link.action, 1 - self.source);
        let target = link.paths[other]
            .clone()
            .and_then(|path| Some(Located { node: path.follow(self.links.roots[other])?, path }));
        let (Some(target), Some(change)) = (target, &link.changes[self.source]) else {
            return self.drop(here, Some(action));
        };
        let warning = action.back_warning.clone().filter(|_| self.source != OLD);
        let (from, to) = (here.path.clone(), Some(target.path.clone()));
        self.entries.push(Entry {
            from,
            to,
            change: change.clone(),
            default: None,
            note: action.note.clone(),
            warning,
        });

        let item = |of: &Located<'a>| {
            Some(Located { path: of.path.join(&[None]), node: of.node.items().or(of.node.values())? })
        };
        let value = |of: &Located<'a>| item(of).and_then(|it| Some(Located { node: it.node.property("value")?, ..it }));
        let compared = match change {
            Change::None | Change::Replace(_) => (Some(here.clone()), Some(target)),
            // On the way back there is nothing to check, and no entry could apply inside the value.
            _ if self.source != OLD => return,
            Change::MapToList => (item(here), value(&target)),
            Change::ListToMap => (value(here), item(&target)),
            Change::ValueToList => (Some(here.clone()), item(&target)),
            Change::ListToValue => (item(here), Some(target)),
            _ => return,
        };
        if let (Some(here), Some(target)) = compared {
            self.carry(&here, &target, Some(action));
        }
    }

    /// Compares a value that is copied with the place that it is copied to.
    fn carry(&mut self, here: &Located<'a>, target: &Located<'a>, action: Option<&Action>) {
        if self.source == OLD
            && let Some(suggestion) = mismatch(here.node, target.node, action)
        {
            return self.missing.push((here.path.clone(), suggestion));
        }
        // The walk from the old version reports this difference.
        if here.node.items.is_some() != target.node.items.is_some() {
            return;
        }
        let pair = [here.node, target.node].map(|node| std::ptr::from_ref(node.node()));
        if !self.has_links_below(&here.path) && !self.compared.insert(pair) {
            return;
        }
        let found = self.entries.len() + self.missing.len();
        self.visit_parts(here, Fate::Carried(target));
        if self.entries.len() + self.missing.len() > found {
            self.compared.remove(&pair);
        }
    }

    /// A field that only the new version has needs no entry, unless an old object would then be incomplete.
    fn leave_unplaced(&mut self, here: &Located<'a>, is_required: bool) {
        if !self.has_links_below(&here.path) {
            self.only_here.push(here.path.clone());
            if self.source == OLD {
                self.missing.push((here.path.clone(), "{retired: true}".to_owned()));
            } else if is_required && here.node.default.is_none() {
                self.missing.push((here.path.clone(), "{default: VALUE}  # new, and required".to_owned()));
            }
        }
        self.drop(here, None);
    }

    fn drop(&mut self, here: &Located<'a>, action: Option<&'a Action>) {
        let own_default = self.links.defaults[self.source].iter().find(|(path, _)| *path == here.path);
        let default = own_default.map(|(_, value)| value).or(here.node.default.as_ref()).cloned();
        let note = action.and_then(|action| action.note.clone());
        self.entries.push(Entry { from: here.path.clone(), default, note, ..Entry::default() });
        if self.has_links_below(&here.path) {
            self.visit_parts(here, action.map_or(Fate::Unplaced, Fate::Dropped));
        }
    }
}

/// An entry to suggest, if `new` cannot hold every value of `old` as it is.
fn mismatch(old: NodeRef<'_>, new: NodeRef<'_>, action: Option<&Action>) -> Option<String> {
    let is_free_form = |node: NodeRef<'_>| node.preserves_unknown && node.json_type != JsonType::Array;
    let fits = match (old.json_type, new.json_type) {
        (_, JsonType::Any) | (JsonType::Integer, JsonType::Number) => true,
        (JsonType::Integer | JsonType::String, JsonType::IntOrString) => true,
        // With an entry, each value is checked when it is converted.
        (JsonType::Any | JsonType::IntOrString, _) | (JsonType::Number, JsonType::Integer) if action.is_some() => true,
        (JsonType::Object, JsonType::Object) if action.is_none() => !is_free_form(old) || is_free_form(new),
        (old, new) => old == new,
    };
    if !fits {
        let forms = [(Form::NameValueList, "name-value-list"), (Form::List, "list"), (Form::Seconds, "seconds")];
        let form = forms.iter().find(|(form, _)| changes_of(*form, old, new).or(changes_of(*form, new, old)).is_some());
        return Some(form.map_or("{expression: CEL, back: CEL}".to_owned(), |(_, name)| format!("{{as: {name}}}")));
    }

    let is_declared = |value: &str| action.and_then(|it| it.values.as_ref()).is_some_and(|it| it.contains_key(value));
    let (old, new) = (old.keywords.allowed(), new.keywords.allowed());
    let gone = old.iter().filter(|value| !new.is_empty() && !new.contains(value)).filter_map(Value::as_str);
    let pairs: Vec<_> = gone.filter(|value| !is_declared(value)).map(|value| format!("{value:?}: VALUE")).collect();
    (!pairs.is_empty()).then(|| format!("{{values: {{{}}}}}", pairs.join(", ")))
}
