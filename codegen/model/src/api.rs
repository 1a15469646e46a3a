//! One loaded schema: a version of a kind, or a bare JSON Schema.

use keelgen_support::structure::Structure;
use keelgen_support::{Hop, KindInfo};
use serde_json::Value;

use crate::cel::Expression;
use crate::{NodeId, NodeRef, Place, Schema};

/// A schema with its root, and what rules files add to it.
#[derive(Clone, Debug)]
pub struct Api {
    /// The kind's name, or else the name of the schema's file without its ending.
    pub name: String,
    /// The kind that the schema is for, unless it is bare and unbound.
    pub kind: Option<Kind>,
    /// The nodes.
    pub schema: Schema,
    /// The node of a whole document.
    pub root: NodeId,
    /// The entries of `$defs` and `definitions`, used or not.
    pub definitions: Vec<NodeId>,
    /// The schema as it is written, but see [`Sharing`](crate::Sharing).
    pub written: Value,
    /// What rules files add.
    pub added: Added,
}

impl Api {
    /// The node of a whole document.
    pub fn root(&self) -> NodeRef<'_> {
        self.schema.get(self.root)
    }

    /// Whether a rule or a computed default may name a time zone.
    pub fn needs_time_zones(&self) -> bool {
        let rules = self.schema.nodes().flat_map(|node| &node.node().rules);
        let is_zoned = |it: &AddedDefault| matches!(&it.value, DefaultValue::Computed(it) if it.needs_time_zones());
        rules
            .flat_map(|rule| rule.message_expression.iter().chain([&rule.expression]))
            .any(Expression::needs_time_zones)
            || self.added.defaults.iter().any(is_zoned)
    }
}

/// What a CRD says about one version of its kind, beside the schema.
#[derive(Clone, Debug)]
pub struct Kind {
    /// Where the version's entry is written.
    pub place: Place,
    /// Where the CRD is written.
    pub crd_place: Place,
    /// The group and the version.
    pub api_version: String,
    /// The kind's name.
    pub name: String,
    /// Its name in URLs.
    pub plural: String,
    /// Whether the kind has no CRD, but a bare schema that was bound to it.
    pub is_bound: bool,
    /// The CRD in the layout of apiextensions v1, without `versions` and without what a server adds.
    pub crd: Value,
    /// This version's entry of `versions` in that layout, without `schema`.
    pub entry: Value,
}

impl Kind {
    /// What admission needs to know.
    pub fn info(&self) -> KindInfo<'_> {
        let mut info = KindInfo::new(&self.api_version, &self.name, &self.plural);
        let (status, scale) = (&self.entry["subresources"]["status"], &self.entry["subresources"]["scale"]);
        if self.entry["served"] == false {
            info = info.not_served();
        }
        if self.crd["spec"]["scope"] == "Cluster" {
            info = info.cluster_scoped();
        }
        if !status.is_null() {
            info = info.with_status();
        }
        if let (Some(spec), Some(status)) = (scale["specReplicasPath"].as_str(), scale["statusReplicasPath"].as_str()) {
            info = info.with_scale(spec, status, scale["labelSelectorPath"].as_str());
        }
        info
    }

    /// The API group.
    pub fn group(&self) -> &str {
        KindInfo::new(&self.api_version, &self.name, &self.plural).group()
    }

    /// The API version, without its group.
    pub fn version(&self) -> &str {
        KindInfo::new(&self.api_version, &self.name, &self.plural).version()
    }
}

/// What rules files add to a schema.
#[derive(Clone, Debug, Default)]
pub struct Added {
    /// Further schemas that a document must fit, which give it no form.
    pub overlays: Vec<Overlay>,
    /// Further defaults, in the order in which they are filled in.
    pub defaults: Vec<AddedDefault>,
    /// The fields whose values must not be shown.
    pub secrets: Vec<Selector>,
}

impl Added {
    /// Whether CEL computes any of the defaults, which can fail.
    pub fn has_computed_default(&self) -> bool {
        self.defaults.iter().any(|default| matches!(default.value, DefaultValue::Computed(_)))
    }
}

/// Keywords and rules that are held against a whole document.
#[derive(Clone, Copy, Debug)]
pub struct Overlay {
    /// The node for the document's root. It and those below it are in the same [`Schema`] as the ones they add to.
    pub root: NodeId,
    /// Whether breaking its keywords is only a warning.
    pub warns: bool,
}

/// A default from a rules file.
#[derive(Clone, Debug)]
pub struct AddedDefault {
    /// Where it is written.
    pub place: Place,
    /// The objects that get it.
    pub parent: Selector,
    /// The property that it is for.
    pub name: String,
    /// What the property gets.
    pub value: DefaultValue,
}

/// The value of an [`AddedDefault`].
#[derive(Clone, Debug)]
pub enum DefaultValue {
    /// Always this.
    Constant(Value),
    /// Computed from `self`, the object that gets it, and from `root`.
    Computed(Expression),
}

/// A path that stands for many values. Each step is a property, or with `None` every item or map value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector(pub Vec<Option<String>>);

impl Selector {
    /// The schema of the values that it selects below `root`.
    pub fn follow<'a, S: Structure<'a>>(&self, root: S) -> Option<S> {
        self.0.iter().try_fold(root, |at, step| step.as_ref().map_or(at.items().or(at.values()), |it| at.property(it)))
    }

    /// The path in the form that admission takes.
    pub fn hops(&self) -> Vec<Hop<'_>> {
        self.0.iter().map(|step| step.as_deref().map_or(Hop::Each, Hop::Field)).collect()
    }
}
