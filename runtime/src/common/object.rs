//! The identity of an object in the input.

use keelgen_boot::{Origin, Problems, same_namespace};
use keelgen_capi::objects as capi;
use keelgen_support::document::Document;
use keelgen_support::{Admit, Path};
use serde_json::Value;

/// Which object a document is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{kind}/{name}")]
pub(crate) struct Id {
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

impl Id {
    pub fn new(kind: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), name: name.to_owned(), namespace: None }
    }

    pub fn of(document: &Document) -> Self {
        let namespace = document.value["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty());
        Self { namespace: namespace.map(Into::into), ..Self::new(document.kind(), document.name()) }
    }

    /// The object that a reference in this one points to.
    pub fn follow(&self, reference: &capi::Reference) -> Option<Self> {
        let namespace = reference.namespace.clone().filter(|namespace| !namespace.is_empty());
        let (kind, name) = (reference.kind.clone()?, reference.name.clone()?);
        Some(Self { kind, name, namespace: namespace.or_else(|| self.namespace.clone()) })
    }

    /// Whether `selector`, which is `KIND/NAME` or `NAME`, names this object.
    pub fn is_selected_by(&self, selector: &str) -> bool {
        match selector.split_once('/') {
            Some((kind, name)) => self.kind.eq_ignore_ascii_case(kind) && self.name == name,
            None => self.name == selector,
        }
    }

    pub fn is_template(&self) -> bool {
        self.kind.ends_with("Template")
    }

    /// Whether it describes a whole control plane, or is a template of one.
    pub fn is_control_plane(&self) -> bool {
        self.kind.trim_end_matches("Template").ends_with("ControlPlane")
    }

    /// The path of its spec. A template has that of the objects that are made from it.
    pub fn spec_path(&self) -> Path {
        let spec = Path::default().field("spec");
        if self.is_template() { spec.field("template").field("spec") } else { spec }
    }

    /// The path of its bootstrap config, which a control plane keeps in one field of its spec.
    pub fn config_path(&self) -> Path {
        match self.kind.trim_end_matches("Template") {
            "KubeadmControlPlane" => self.spec_path().field("kubeadmConfigSpec"),
            "K0sControlPlane" => self.spec_path().field("k0sConfigSpec"),
            "CK8sControlPlane" => self.spec_path().field("spec"),
            _ => self.spec_path(),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name && self.is_beside(other)
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        same_namespace(self.namespace.as_deref(), other.namespace.as_deref())
    }
}

/// A value that was read from one document.
pub(crate) struct Object<T> {
    pub id: Id,
    pub origin: Origin,
    /// The cluster that its label names.
    pub cluster_label: Option<String>,
    pub value: T,
}

impl<T> Object<T> {
    /// The same object with another value.
    pub fn with<U>(&self, value: U) -> Object<U> {
        Object { id: self.id.clone(), origin: self.origin.clone(), cluster_label: self.cluster_label.clone(), value }
    }
}

/// Decodes the part of `document` at `origin` into a generated type. An absent part counts as an empty object.
pub(crate) fn decode<T: Admit>(document: &Value, origin: &Origin, problems: &mut Problems) -> Option<T> {
    let empty = Value::Object(serde_json::Map::new());
    problems.accept(origin, T::deserialize(origin.path.find(document).filter(|it| !it.is_null()).unwrap_or(&empty)))
}

/// The API group of a document.
pub(crate) fn group(document: &Document) -> &str {
    document.api_version().rsplit_once('/').map_or("", |(group, _)| group)
}
