//! One loaded schema: a version of a kind, or a bare JSON Schema.

use std::borrow::Cow;
use std::sync::Arc;

use keelgen_support::KindInfo;
use keelgen_support::conversion::Table;
use keelgen_support::selector::Selector;
use serde_json::Value;

use crate::cel::Expression;
use crate::{NodeId, NodeRef, Place, Schema, Standard};

/// A schema, its root node, and the additions from rules files.
#[derive(Clone, Debug)]
pub struct Api {
    /// The name of the kind, or for a bare schema the file name without its extension.
    pub name: String,
    /// The kind that the schema describes. `None` for a bare schema that is not bound to a kind.
    pub kind: Option<Kind>,
    /// The nodes.
    pub schema: Schema,
    /// The node that describes the whole document.
    pub root: NodeId,
    /// The entries of `$defs` and `definitions`, used or not.
    pub definitions: Vec<NodeId>,
    /// The schema as it is written.
    pub written: WrittenSchema,
    /// The additions from rules files.
    pub added: Added,
    /// Set for a standalone JSON Schema whose nodes do not say all that it means.
    pub standard: Option<Arc<Standard>>,
}

impl Api {
    /// The same nodes as a bare schema that starts at `root`, without what rules files add. The nodes are not copied.
    pub fn rooted_at(&self, root: NodeId) -> Self {
        let (name, schema, standard) = (self.name.clone(), self.schema.clone(), self.standard.clone());
        let (written, (definitions, added)) = (WrittenSchema::Text(String::new()), Default::default());
        Self { name, kind: None, schema, root, definitions, written, added, standard }
    }
}

/// A schema as it is written. One loader gives all its kinds the same variant, so that they can be compared.
#[derive(Clone, Debug, PartialEq)]
pub enum WrittenSchema {
    /// The parsed schema.
    Json(Value),
    /// Its JSON text, which takes a fraction of the memory.
    Text(String),
}

impl WrittenSchema {
    /// The parsed schema.
    pub fn json(&self) -> Cow<'_, Value> {
        match self {
            Self::Json(value) => Cow::Borrowed(value),
            Self::Text(text) => Cow::Owned(serde_json::from_str(text).unwrap_or_default()),
        }
    }
}

impl Api {
    /// The node that describes the whole document.
    pub fn root(&self) -> NodeRef<'_> {
        self.schema.get(self.root)
    }

    /// Whether a rule or a computed default may use a named time zone.
    pub fn needs_time_zones(&self) -> bool {
        let rules = self.schema.nodes().flat_map(|node| &node.node().rules);
        let is_zoned = |it: &AddedDefault| matches!(&it.value, DefaultValue::Computed(it) if it.needs_time_zones());
        rules
            .flat_map(|rule| rule.message_expression.iter().chain([&rule.expression]))
            .any(Expression::needs_time_zones)
            || self.added.defaults.iter().any(is_zoned)
            || self.added.conversions.iter().flat_map(|it| &it.expressions).any(Expression::needs_time_zones)
    }
}

/// Everything that a CRD declares for one version of its kind, apart from the schema.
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
    /// The plural name, as used in URLs.
    pub plural: String,
    /// Whether the kind comes from a bare schema that was bound to it, rather than from a CRD.
    pub is_bound: bool,
    /// The CRD in apiextensions v1 format, without `versions` and without the fields that the API server sets.
    pub crd: Value,
    /// This version's entry in `versions`, in the same format and without `schema`.
    pub entry: Value,
    /// The CRD as it is written, but with every schema emptied. The versions of one document share it.
    pub outline: Arc<Value>,
    /// The conversion strategy that a kustomize patch beside the CRD sets.
    pub patched_strategy: Option<String>,
}

impl Kind {
    /// The information about the kind that admission needs.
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

    /// `spec.conversion.strategy`, if the CRD or a patch sets it.
    pub fn conversion_strategy(&self) -> Option<&str> {
        self.patched_strategy.as_deref().or(self.crd["spec"]["conversion"]["strategy"].as_str())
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

/// What rules files and conversions files add to a schema.
#[derive(Clone, Debug, Default)]
pub struct Added {
    /// Extra schemas that a document must satisfy. They add constraints but don't change its structure.
    pub overlays: Vec<Overlay>,
    /// Extra defaults, in the order in which they are applied.
    pub defaults: Vec<AddedDefault>,
    /// The fields whose values must not be shown.
    pub secrets: Vec<Selector>,
    /// The conversions that start from this version.
    pub conversions: Vec<Conversion>,
}

impl Added {
    /// Whether any default is computed by a CEL expression, and so can fail.
    pub fn has_computed_default(&self) -> bool {
        self.defaults.iter().any(|default| matches!(default.value, DefaultValue::Computed(_)))
    }
}

/// Extra keywords and rules that a whole document is checked against.
#[derive(Clone, Copy, Debug)]
pub struct Overlay {
    /// The overlay's node for the document root. Overlay nodes are stored in the same [`Schema`] as the nodes they
    /// extend.
    pub root: NodeId,
    /// Whether a violation of its keywords is only a warning.
    pub warns: bool,
}

/// A default from a rules file.
#[derive(Clone, Debug)]
pub struct AddedDefault {
    /// Where it is written.
    pub place: Place,
    /// The objects that the default applies to.
    pub parent: Selector,
    /// The name of the property to set.
    pub name: String,
    /// The value to set.
    pub value: DefaultValue,
}

/// The value of an [`AddedDefault`].
#[derive(Clone, Debug)]
pub enum DefaultValue {
    /// A fixed value.
    Constant(Value),
    /// A CEL expression over `self` (the object that has the property) and `root`.
    Computed(Expression),
}

/// The way from one version of a kind to another.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// What moves and changes.
    pub table: Table,
    /// The expressions that the table refers to by index. They read `self` and `parent`.
    pub expressions: Vec<Expression>,
}

/// A key for Kubernetes' order of versions: stable above beta above alpha, and then by number.
pub fn maturity(version: &str) -> (usize, Vec<u64>) {
    let stage = ["alpha", "beta"].iter().position(|stage| version.contains(stage)).unwrap_or(2);
    (stage, version.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect())
}
