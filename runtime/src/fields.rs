//! Reads the fields that the providers' APIs spell alike.

use keelgen_boot::plan::{Content, File, Owner};
use keelgen_boot::{Origin, Problems};
use keelgen_secrets::Secrets;
use serde_json::{Map, Value};

use crate::provider::Node;

/// The fields of a control plane that get no warning: they bear on boot data, or every control plane has them.
const USUAL: [&str; 9] = [
    "version",
    "replicas",
    "k0sConfigSpec",
    "kubeadmConfigSpec",
    "infrastructureTemplate",
    "infrastructureRef",
    "machineTemplate",
    "spec",
    "taints",
];

pub(crate) fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// Cluster API takes an empty string for an absent one.
pub(crate) fn filled(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
}

/// Removes those of the fields `names` of the object at `parent` that are `zero`, which a controller takes for unset.
pub(crate) fn unset(document: &mut Value, parent: &Origin, names: &[&str], zero: &Value) {
    if let Some(fields) = parent.find_mut(document).and_then(Value::as_object_mut) {
        fields.retain(|name, value| !(names.contains(&name.as_str()) && value == zero));
    }
}

/// The items of the list `field`, each with its place.
pub(crate) fn each<'a, T>(
    list: &'a Option<Vec<T>>,
    parent: &Origin,
    field: &str,
) -> impl Iterator<Item = (&'a T, Origin)> + use<'a, T> {
    let origin = parent.field(field);
    items(list).iter().enumerate().map(move |(index, item)| (item, origin.index(index)))
}

/// An item of a config's list of files. Its content is `None` if an error was added about it.
pub(crate) fn file(
    path: &str,
    content: Option<Content>,
    permissions: &Option<String>,
    owner: &Option<String>,
    origin: Origin,
    problems: &mut Problems,
) -> File {
    let mode = filled(permissions).map(|text| File::parse_mode(&text));
    File {
        path: path.to_owned(),
        content: content.unwrap_or(Content::Bytes(Vec::new())),
        mode: mode.and_then(|mode| problems.accept(&origin.field("permissions"), mode)),
        owner: filled(owner).as_deref().map(Owner::parse),
        append: false,
        origin,
    }
}

/// The bytes of the object at `origin`, and their place: the name and key of its `contentFrom.secret`, or else its
/// `content`.
pub(crate) fn content(
    inline: &Option<String>,
    secret: Option<(&str, &str)>,
    origin: &Origin,
    node: &Node<'_>,
    secrets: &Secrets,
    problems: &mut Problems,
) -> Option<(Vec<u8>, Origin)> {
    let Some((name, key)) = secret else {
        return Some((inline.clone().unwrap_or_default().into_bytes(), origin.field("content")));
    };
    let value = secrets.value(name, node.cluster.id.namespace.as_deref(), key);
    let bytes = problems.accept(&origin.field("contentFrom.secret.name"), value)?;
    Some((bytes.to_vec(), origin.field("contentFrom").hidden()))
}

/// The places in a control plane's `spec`, which is at `origin`, that only a management cluster acts on.
pub(crate) fn managed(spec: &Value, origin: &Origin) -> Vec<Origin> {
    let mut places = Vec::new();
    for prefix in ["", "machineTemplate.", "machineTemplate.spec."] {
        let pointer = prefix.split_terminator('.').map(|name| format!("/{name}")).collect::<String>();
        let keys = spec.pointer(&pointer).and_then(Value::as_object).into_iter().flat_map(Map::keys);
        let keys = keys.filter(|key| !USUAL.contains(&key.as_str()));
        places.extend(keys.map(|key| origin.field(&format!("{prefix}{key}"))));
    }
    places
}

/// Warns of each of the places that [`managed`] gives.
pub(crate) fn warn_of_managed(places: &[Origin], problems: &mut Problems) {
    for origin in places {
        problems.warn(origin, "has no effect on boot data; only a management cluster acts on it");
    }
}

/// Where a kind has its own spec, and where that of its config, which a control plane keeps in the field `nested`.
pub(crate) fn places(kind: &str, root: &Origin, nested: &str) -> (Origin, Origin) {
    let outer = root.field(if kind.ends_with("Template") { "spec.template.spec" } else { "spec" });
    let inner = if kind.contains("ControlPlane") { outer.field(nested) } else { outer.clone() };
    (outer, inner)
}

/// The path of `name` in `directory`.
pub(crate) fn within(directory: &str, name: &str) -> String {
    format!("{}/{name}", directory.trim_end_matches('/'))
}
