//! One side's full schema for a value: the schema node, plus what rules files add to it.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use keelgen_model::cel::Expression;
use keelgen_model::{AddedDefault, Api, DefaultValue, NodeId, NodeRef, Place, Rule};
use keelgen_support::structure::{Additional, Structure};
use serde_json::{Value, json};

use super::canonical::{normal, tokens};

/// One step of a path through a schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hop {
    Field(String),
    Items,
    Values,
}

/// Formats a path as reports show it: `$.spec.files[*].path`.
pub(crate) fn format_path(hops: &[Hop]) -> String {
    let is_plain =
        |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let mut text = "$".to_owned();
    for hop in hops {
        _ = match hop {
            Hop::Field(name) if is_plain(name) => write!(text, ".{name}"),
            Hop::Field(name) => write!(text, "['{}']", name.replace('\\', r"\\").replace('\'', r"\'")),
            Hop::Items => write!(text, "[*]"),
            Hop::Values => write!(text, ".*"),
        };
    }
    text
}

/// The fields that a resource has whether or not its schema declares them.
pub(crate) const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// What an object does with keys that it does not declare.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unknown {
    Lost,
    /// `additionalProperties: true` in a CRD, which keeps the keys but prunes objects below them.
    KeptShallowly,
    Kept,
}

#[derive(Clone)]
pub(crate) struct View<'a> {
    /// A blank node if the schema does not declare the value.
    pub node: NodeRef<'a>,
    pub is_declared: bool,
    /// Whether this is, or is inside, a field of the [`ENVELOPE`].
    pub is_envelope: bool,
    /// The nodes that rules files add for this value, each with a flag for whether it only warns.
    overlays: Vec<(NodeRef<'a>, bool)>,
    /// The defaults from rules files for this value and its descendants.
    defaults: Vec<&'a AddedDefault>,
    depth: usize,
    inherits_preserving: bool,
}

impl<'a> View<'a> {
    pub fn root(api: &'a Api) -> Self {
        Self {
            overlays: api.added.overlays.iter().map(|it| (api.schema.get(it.root), it.warns)).collect(),
            defaults: api.added.defaults.iter().collect(),
            ..Self::bare(api.root())
        }
    }

    /// A node without anything from rules files.
    pub fn bare(node: NodeRef<'a>) -> Self {
        let (overlays, defaults) = (Vec::new(), Vec::new());
        Self { node, is_declared: true, is_envelope: false, overlays, defaults, depth: 0, inherits_preserving: false }
    }

    pub fn child(&self, hop: &Hop) -> Self {
        let name = if let Hop::Field(name) = hop { Some(name.as_str()) } else { None };
        let follow = |node: NodeRef<'a>| match hop {
            Hop::Field(name) => node.property(name),
            Hop::Items => node.items(),
            Hop::Values => node.values(),
        };
        let leads_here = |default: &&AddedDefault| match default.parent.0.get(self.depth) {
            Some(step) => step.as_deref() == name,
            None => default.parent.0.len() == self.depth && Some(default.name.as_str()) == name,
        };
        let node = follow(self.node);
        Self {
            node: node.unwrap_or_else(NodeRef::blank),
            is_declared: node.is_some(),
            is_envelope: self.is_envelope || (self.node.is_resource && name.is_some_and(|it| ENVELOPE.contains(&it))),
            overlays: self.overlays.iter().filter_map(|&(node, warns)| Some((follow(node)?, warns))).collect(),
            defaults: self.defaults.iter().copied().filter(leads_here).collect(),
            depth: self.depth + 1,
            inherits_preserving: *hop == Hop::Items && self.unknown() == Unknown::Kept,
        }
    }

    pub fn field(&self, name: &str) -> Self {
        self.child(&Hop::Field(name.to_owned()))
    }

    /// The nodes that the value must satisfy.
    pub fn layers(&self) -> impl Iterator<Item = NodeRef<'a>> {
        [self.node].into_iter().chain(self.overlays.iter().filter(|(_, warns)| !warns).map(|(node, _)| *node))
    }

    /// The nodes that only warn.
    pub fn advice(&self) -> impl Iterator<Item = NodeRef<'a>> {
        self.overlays.iter().filter(|(_, warns)| *warns).map(|(node, _)| *node)
    }

    /// Whether rules files add anything to this value or its descendants.
    pub fn has_additions(&self) -> bool {
        !(self.overlays.is_empty() && self.defaults.is_empty())
    }

    /// Every rule, including those that only warn.
    pub fn rules(&self) -> impl Iterator<Item = &'a Rule> {
        self.layers().chain(self.advice()).flat_map(|node| &node.node().rules)
    }

    pub fn required(&self) -> BTreeSet<&'a str> {
        self.layers().flat_map(|node| &node.node().required).map(String::as_str).collect()
    }

    pub fn unknown(&self) -> Unknown {
        match self.node.additional {
            _ if self.node.preserves_unknown || self.inherits_preserving => Unknown::Kept,
            Additional::Allowed => Unknown::KeptShallowly,
            _ => Unknown::Lost,
        }
    }

    fn own_added_defaults(&self) -> impl Iterator<Item = &'a AddedDefault> {
        self.defaults.iter().copied().filter(|default| default.parent.0.len() + 1 == self.depth)
    }

    /// The default, or a list of defaults to try in order, because a computed default may produce no value.
    pub fn default(&self) -> Option<Value> {
        if let Some(default) = &self.node.default {
            return Some(normal(default));
        }
        let mut chain = Vec::new();
        for default in self.own_added_defaults() {
            match &default.value {
                DefaultValue::Computed(it) => chain.push(json!({"defaultExpression": tokens(it.text()).join(" ")})),
                DefaultValue::Constant(value) => {
                    chain.push(normal(value));
                    break;
                }
            }
        }
        if chain.len() > 1 { Some(chain.into()) } else { chain.pop() }
    }

    /// The default that applies if no computed one gives a value.
    pub fn constant_default(&self) -> Option<&'a Value> {
        let constant =
            |it: &'a AddedDefault| if let DefaultValue::Constant(value) = &it.value { Some(value) } else { None };
        self.node.node().default.as_ref().or_else(|| self.own_added_defaults().find_map(constant))
    }

    /// The expressions that are tried before the constant default.
    pub fn computed_defaults(&self) -> impl Iterator<Item = &'a Expression> {
        let tried = self.own_added_defaults().filter(|_| !self.node.has_default());
        tried.map_while(|it| if let DefaultValue::Computed(expression) = &it.value { Some(expression) } else { None })
    }

    /// In a standalone JSON Schema, the schema's own default is not there when a document is judged.
    pub fn is_always_defaulted(&self) -> bool {
        self.constant_default().is_some() && !(self.node.is_plain && self.node.has_default())
    }

    pub fn default_place(&self) -> Place {
        let added = self.own_added_defaults().next().filter(|_| !self.node.has_default());
        added.map_or_else(|| self.node.place.field("default"), |default| default.place.clone())
    }

    /// Whether anything below the value has a default.
    pub fn has_defaults_below(&self) -> bool {
        self.defaults.iter().any(|default| default.parent.0.len() >= self.depth)
            || any_below(self.node, |node| node.has_default())
    }

    /// Whether `required` appears here or below.
    pub fn requires_anything(&self) -> bool {
        self.layers().any(|node| !node.required.is_empty() || any_below(node, |node| !node.required.is_empty()))
    }

    /// Whether a value of the right type can fail a check here or below.
    pub fn checks_anything(&self) -> bool {
        let checks = |node: NodeRef<'_>| node.has_value_checks() || !node.rules.is_empty() || !node.required.is_empty();
        self.layers().any(|node| checks(node) || any_below(node, checks))
    }

    /// The place of `keyword` in the last layer that satisfies `has`, or else in the schema's own node.
    pub fn place_of(&self, keyword: &str, has: impl Fn(NodeRef<'a>) -> bool) -> Place {
        self.layers().filter(|node| has(*node)).last().unwrap_or(self.node).place.field(keyword)
    }
}

fn any_below(top: NodeRef<'_>, test: impl Fn(NodeRef<'_>) -> bool) -> bool {
    let (mut waiting, mut seen): (Vec<NodeId>, _) = (top.children().collect(), HashSet::new());
    while let Some(id) = waiting.pop() {
        if test(top.at(id)) {
            return true;
        }
        for child in top.at(id).children() {
            if seen.insert(child) {
                waiting.push(child);
            }
        }
    }
    false
}
