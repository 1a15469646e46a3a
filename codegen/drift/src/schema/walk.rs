//! Walks two schemas in parallel and compares their structure. Keywords are compared in `keywords`.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use keelgen_model::{NodeId, NodeRef, Place};
use keelgen_support::structure::{JsonType, Structure};
use serde_json::Value;

use super::both::Both;
use super::canonical::schema_of;
use super::form::{Types, form_name, is_free_form, is_map};
use super::limits::{Measure, sizes};
use super::view::{ENVELOPE, Hop, Unknown, View};
use super::{combinators, evidence, keywords, rules};
use crate::finding::transition;
use crate::{Class, Finding, Witness};

/// The maximum number of paths at which a shared definition is reported. The number of paths can be exponential.
const MAX_VISITS: usize = 8;

/// A finding without its schema's name and its witness.
pub(crate) struct Change {
    pub class: Class,
    pub hops: Vec<Hop>,
    pub text: String,
    pub old: Value,
    pub new: Value,
    pub place: Place,
    /// Whether behaviour changes even though the class normally implies no change.
    pub is_noticeable: bool,
    /// Why the change refuses nothing, although its class is breaking.
    pub proof: Option<String>,
    /// The paths of the values below whose changes cause this one.
    pub causes: Vec<Vec<Hop>>,
    /// The same for every copy of a shared shape. It is computed from the object that has the field.
    pub shape: u64,
}

impl Change {
    /// Converts the change to a finding. `search` looks for a witness, and is only called for a breaking change.
    pub fn into_finding(self, schema: &str, path: &str, search: impl FnOnce(&Self) -> Option<Witness>) -> Finding {
        let mut finding = Finding::new(self.class, schema, path, &self.text);
        finding.behaviour |= self.is_noticeable;
        if self.proof.is_some() {
            (finding.breaking, finding.behaviour) = (false, false);
        } else if finding.breaking {
            finding.witness = search(&self);
        }
        Finding { proof: self.proof, shape: Some(self.shape), ..finding }
            .at(self.place.locate())
            .values(self.old, self.new)
    }

    pub fn values(&mut self, old: impl Into<Value>, new: impl Into<Value>) -> &mut Self {
        (self.old, self.new) = (old.into(), new.into());
        self
    }

    pub fn at(&mut self, place: Place) -> &mut Self {
        self.place = place;
        self
    }
}

/// One value's old and new schemas, and the changes found in it so far.
pub(super) struct NodePair<'a> {
    pub old: View<'a>,
    pub new: View<'a>,
    hops: Vec<Hop>,
    /// The pairs of nodes above this one.
    ancestors: Vec<[Identity; 2]>,
    /// The nearest place that exists on the new side.
    place: Place,
    was_required: bool,
    shape: u64,
    pub changes: Vec<Change>,
}

impl<'a> NodePair<'a> {
    pub fn both(&self) -> Both<'a> {
        Both { old: self.old.clone(), new: self.new.clone(), hops: self.hops.clone() }
    }

    pub fn report(&mut self, class: Class, text: impl Into<String>) -> &mut Change {
        let (hops, text, place, shape) = (self.hops.clone(), text.into(), self.place.clone(), self.shape);
        let (old, new, is_noticeable, proof, causes) = Default::default();
        self.changes.push_mut(Change { class, hops, text, old, new, place, is_noticeable, proof, causes, shape })
    }

    /// Reports a change to a keyword's value, located at that keyword.
    pub fn report_keyword(&mut self, class: Class, keyword: &str, old: Value, new: Value) -> &mut Change {
        let place = self.place.field(keyword);
        self.report(class, transition(&format!("`{keyword}`"), &old, &new)).values(old, new).at(place)
    }

    /// The pair for a part. `owner` identifies the shape that has it.
    fn below(&self, hop: Hop, owner: u64) -> Self {
        let (old, new) = (self.old.child(&hop), self.new.child(&hop));
        Self {
            place: if new.is_declared { new.node.place.clone() } else { self.place.clone() },
            old,
            new,
            shape: hash((owner, &hop)),
            hops: self.hops.iter().cloned().chain([hop]).collect(),
            ancestors: self.lineage(),
            was_required: false,
            changes: Vec::new(),
        }
    }

    /// The `ancestors` for this value's children. Only definitions and references are tracked, as only they can recur.
    fn lineage(&self) -> Vec<[Identity; 2]> {
        let can_recur = [self.old.node, self.new.node].iter().any(|it| it.is_reference || it.definition.is_some());
        self.ancestors.iter().cloned().chain(can_recur.then(|| self.ids())).collect()
    }

    fn ids(&self) -> [Identity; 2] {
        [self.old.node, self.new.node].map(Identity::of)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A key that is equal for a definition and for every node that only refers to it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Leaf(NodeId),
    Parts { children: Vec<NodeId>, required: Vec<String> },
}

impl Identity {
    fn of(node: NodeRef<'_>) -> Self {
        match Vec::from_iter(node.children()) {
            none if none.is_empty() => Self::Leaf(node.definition.as_ref().map_or(node.id(), |it| it.node)),
            children => Self::Parts { children, required: node.required.clone() },
        }
    }
}

/// Compares two root schemas, and can then be reused to compare their definitions.
#[derive(Default)]
pub(crate) struct Walk<'a> {
    /// The proofs follow the API server, and don't hold for protobuf messages, whose absent fields have zero values.
    seeks_proofs: bool,
    visits: HashMap<[Identity; 2], usize>,
    waiting: VecDeque<NodePair<'a>>,
    changes: Vec<Change>,
}

impl<'a> Walk<'a> {
    pub fn with_proofs() -> Self {
        Self { seeks_proofs: true, ..Self::default() }
    }

    /// Walks breadth first, so that a node with many paths is reported at the shortest ones.
    pub fn run(&mut self, old: View<'a>, new: View<'a>) -> Vec<Change> {
        let (place, (hops, ancestors, changes)) = (new.node.place.clone(), Default::default());
        self.waiting.push_back(NodePair { old, new, hops, ancestors, place, was_required: false, shape: 0, changes });
        while let Some(mut pair) = self.waiting.pop_front() {
            self.value(&mut pair);
            self.changes.append(&mut pair.changes);
        }
        std::mem::take(&mut self.changes)
    }

    pub fn has_compared(&self, old: NodeRef<'_>, new: NodeRef<'_>) -> bool {
        self.visits.contains_key(&[old, new].map(Identity::of))
    }

    fn value(&mut self, pair: &mut NodePair<'a>) {
        // The API server defines the structure of `apiVersion`, `kind` and `metadata`, regardless of the schema.
        let is_envelope = pair.old.is_envelope && pair.new.is_envelope;
        let became_free_form = if is_envelope { Some(false) } else { compare_types(pair) };
        let Some(became_free_form) = became_free_form else { return };
        keywords::compare(pair);
        rules::compare(pair);
        combinators::compare(pair);
        compare_defaults(pair, became_free_form);
        if !is_envelope {
            compare_flags(pair, became_free_form);
        }
        if self.seeks_proofs {
            evidence::weigh(pair);
        }
        let visits = if pair.old.is_declared && pair.new.is_declared {
            *self.visits.entry(pair.ids()).and_modify(|visits| *visits += 1).or_insert(1)
        } else {
            0
        };
        let is_repeat = visits > MAX_VISITS || (visits > 1 && pair.ancestors.contains(&pair.ids()));
        if !is_repeat || pair.old.has_additions() || pair.new.has_additions() {
            self.parts(pair, became_free_form);
        }
    }

    fn parts(&mut self, pair: &mut NodePair<'a>, became_free_form: bool) {
        let (old, new) = (pair.old.node, pair.new.node);
        let (was_required, is_required) = (pair.old.required(), pair.new.required());
        let fields = hash(Vec::from_iter(old.properties.keys()));
        let mut names: BTreeSet<_> = is_required.clone();
        if !became_free_form {
            names.extend(old.properties().chain(new.properties()).map(|(name, _)| name).chain(was_required.clone()));
            if old.items.or(new.items).is_some() {
                self.waiting.push_back(pair.below(Hop::Items, pair.shape));
            }
            if old.values().or(new.values()).is_some() {
                let values = pair.below(Hop::Values, pair.shape);
                self.member(pair, values, [false; 2]);
            }
        }
        for name in names {
            let is_always_there = pair.hops.is_empty() && new.is_resource && ENVELOPE.contains(&name);
            let required = [&was_required, &is_required].map(|names| names.contains(name) && !is_always_there);
            if !(became_free_form && required[0]) {
                let field = pair.below(Hop::Field(name.to_owned()), fields);
                self.member(pair, field, required);
            }
        }
    }

    fn member(&mut self, parent: &mut NodePair<'a>, pair: NodePair<'a>, [was_required, is_required]: [bool; 2]) {
        let mut pair = NodePair { was_required, ..pair };
        let (was_declared, is_declared) = (pair.old.is_declared, pair.new.is_declared);
        // A key that one side does not declare may still have a schema there through `additionalProperties`.
        let (old_values, new_values) = (parent.old.child(&Hop::Values), parent.new.child(&Hop::Values));
        if is_declared && !was_declared && old_values.is_declared {
            pair.old = old_values;
        } else if was_declared && !is_declared && new_values.is_declared && !parent.new.node.may_refuse_other_keys() {
            pair.new = new_values;
        }
        let is_kept = pair.old.is_declared == pair.new.is_declared || pair.old.is_envelope || pair.new.is_envelope;

        if is_required && !was_required {
            let has_default = pair.new.is_always_defaulted();
            let class = if has_default { Class::RequiredAddedWithDefault } else { Class::RequiredAdded };
            let text = if is_kept { "the field is now required" } else { "the field is new, and required" };
            let is_provable = self.seeks_proofs && is_kept && !has_default;
            let proof = is_provable.then(|| evidence::why_present(parent, pair.hops.last())).flatten();
            pair.report(class, text).values(false, true).proof = proof;
        } else if was_required && !is_required && is_kept {
            pair.report(Class::RequiredRemoved, "the field is now optional").values(true, false);
        }
        if is_kept {
            return self.waiting.push_back(pair);
        } else if is_declared {
            added(parent, &mut pair, is_required && !was_required);
        } else {
            let loses_default = pair.old.default().is_some() || pair.old.has_defaults_below();
            let is_preserved =
                parent.new.unknown() == Unknown::Kept && !loses_default && !parent.new.node.may_refuse_other_keys();
            let class = if is_preserved { Class::FieldRemovedPreserved } else { Class::FieldRemoved };
            let form = form_name(pair.old.node);
            pair.report(class, "the field was removed").values(form, Value::Null);
        }
        self.changes.append(&mut pair.changes);
    }
}

fn added(parent: &mut NodePair<'_>, pair: &mut NodePair<'_>, is_newly_required: bool) {
    let (schema, form) = (schema_of(pair.new.node), form_name(pair.new.node));
    let has_default = pair.new.default().is_some();
    let takes_anything = pair.new.node.is_plain && schema == serde_json::json!({}) && !pair.new.has_additions();
    let is_refused_anyway = is_newly_required && !pair.new.is_always_defaulted();
    if parent.old.unknown() != Unknown::Lost && !takes_anything && !is_refused_anyway {
        let text = format!("a key that accepted any value is now declared, as {form}");
        pair.report(Class::PreservedFieldTyped, text).values(Value::Null, schema);
    } else if !is_newly_required {
        let class = if pair.new.requires_anything() { Class::RequiredInsideNewField } else { Class::FieldAdded };
        pair.report(class, format!("the field is new ({form})")).values(Value::Null, form).is_noticeable = has_default;
    }
    // The new default counts towards `maxProperties`, which leaves room for one property fewer.
    let room = parent.new.layers().filter_map(|node| sizes(node, Measure::Properties)[1]).min();
    let Some(room) = room.filter(|room| has_default && *room < parent.new.node.properties.len()) else { return };
    if let Some(reported) = parent.changes.iter_mut().find(|change| change.class == Class::BoundTightened) {
        reported.proof = None;
    } else {
        let text = format!("the default of a new field now counts against `maxProperties` of {room}");
        let limit = serde_json::json!({"maxProperties": room});
        parent.report(Class::BoundTightened, text).values(limit.clone(), limit);
    }
}

/// Returns `None` if the types are incompatible. Otherwise returns whether the value has become free-form.
fn compare_types(pair: &mut NodePair<'_>) -> Option<bool> {
    let (old, new) = (pair.old.node, pair.new.node);
    let (was, is) = (Types::of(old), Types::of(new));
    let became_free_form = is_free_form(&pair.new) && (was != is || is_map(old));
    let is_reshaped = (is_map(old) && new.values().is_none()) || (is_map(new) && old.values().is_none());
    let clashes = !is.covers(&was) || (is_reshaped && !became_free_form);
    if clashes || was != is || became_free_form {
        let class = if clashes { Class::TypeChanged } else { Class::TypeWidened };
        let (was, is, place) = (form_name(old), form_name(new), pair.place.field("type"));
        pair.report(class, format!("the type changed from {was} to {is}")).values(was, is).at(place);
    }
    (!clashes).then_some(became_free_form)
}

fn compare_defaults(pair: &mut NodePair<'_>, became_free_form: bool) {
    let (old, new, place) = (pair.old.default(), pair.new.default(), pair.new.default_place());
    let class = match (&old, &new) {
        _ if old == new && became_free_form && pair.old.has_defaults_below() => {
            pair.report(Class::DefaultRemoved, "the defaults inside the value were removed along with its schema");
            return;
        }
        _ if old == new => return,
        (None, _) if pair.was_required => Class::DefaultAddedToRequired,
        (None, _) => Class::DefaultAdded,
        (_, None) => Class::DefaultRemoved,
        _ => Class::DefaultChanged,
    };
    let has_place = new.is_some();
    let change = pair.report_keyword(class, "default", old.into(), new.into());
    if has_place {
        change.at(place);
    }
}

fn compare_flags(pair: &mut NodePair<'_>, became_free_form: bool) {
    let (old, new) = (pair.old.node, pair.new.node);
    let takes_null_anyway = |view: &View<'_>| {
        !view.is_declared
            || (view.node.is_plain && view.node.json_type == JsonType::Any && view.node.combinators.is_empty())
    };
    let [was_nullable, is_nullable] = [&pair.old, &pair.new].map(|view| view.node.nullable || takes_null_anyway(view));
    if was_nullable != is_nullable && !takes_null_anyway(&pair.new) {
        let class = if is_nullable { Class::NullableAdded } else { Class::NullableRemoved };
        pair.report_keyword(class, "nullable", was_nullable.into(), is_nullable.into());
    }
    if old.is_resource != new.is_resource {
        let keyword = "x-kubernetes-embedded-resource";
        pair.report_keyword(Class::EmbeddedResourceChanged, keyword, old.is_resource.into(), new.is_resource.into());
    }
    // If the items or values gain or lose a schema, that is reported instead.
    let is_reported_below =
        old.items.is_some() != new.items.is_some() || old.values().is_some() != new.values().is_some();
    let has_keys = matches!(old.json_type, JsonType::Any | JsonType::Object | JsonType::Array);
    let is_inherited = old.preserves_unknown == new.preserves_unknown && old.additional == new.additional;
    let (was, is) = (pair.old.unknown(), pair.new.unknown());
    if was != is
        && has_keys
        && !became_free_form
        && !is_inherited
        && !(is_reported_below && (was > is) == new.children().next().is_some())
    {
        let (class, text) = match was > is {
            true => (Class::PreserveUnknownRemoved, "unknown fields are no longer kept"),
            false => (Class::PreserveUnknownAdded, "unknown fields are now kept"),
        };
        pair.report(class, text).values(was > is, was < is);
    }
}
