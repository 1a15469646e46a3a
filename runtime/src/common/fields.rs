//! Reads the fields that the APIs of several providers have in common.

use keelgen_boot::{Content, File, Origin, Owner, Problems};
use keelgen_secrets::Secrets;

use super::node::Node;

pub(crate) fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// Cluster API takes an empty string for an absent one.
pub(crate) fn filled(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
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

/// The path of `name` in `directory`.
pub(crate) fn within(directory: &str, name: &str) -> String {
    format!("{}/{name}", directory.trim_end_matches('/'))
}
