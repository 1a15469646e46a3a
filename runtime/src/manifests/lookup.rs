//! Finds the objects that a config names. They are read only then, so a fault in an unused one stops nothing.

use keelgen_boot::Origin;
use keelgen_boot::values::same_namespace;
use keelgen_capi::objects as capi;
use keelgen_secrets::{SOPS, is_ciphertext};
use keelgen_support::Admit;
use keelgen_support::document::Document;

use super::Id;

/// The objects of a kind that may be in `namespace`, each with its place.
pub(crate) fn of_kind<'a>(
    documents: &'a [Document],
    kind: &'a str,
    namespace: Option<&'a str>,
) -> impl Iterator<Item = (&'a Document, Origin)> {
    let is_near = move |document: &Document| same_namespace(Id::of(document).namespace.as_deref(), namespace);
    let found = documents.iter().enumerate().filter(move |(_, document)| document.kind() == kind && is_near(document));
    found.map(|(index, document)| (document, Origin::document(index)))
}

/// One key of a ConfigMap.
pub(crate) fn config_map_value(
    documents: &[Document],
    name: &str,
    namespace: Option<&str>,
    key: &str,
) -> Result<String, String> {
    let mut found =
        of_kind(documents, "ConfigMap", namespace).filter(|(it, _)| it.name() == name).map(|it| &it.0.value);
    let first = found.next();
    let first =
        first.ok_or_else(|| format!("the ConfigMap {name:?} is not among the inputs; add the file that holds it"))?;
    if found.any(|other| other["data"] != first["data"]) {
        return Err(format!("the ConfigMap {name:?} is given twice, differently"));
    }
    let map = capi::ConfigMap::admit(first.clone());
    let mut data =
        map.map_err(|_| format!("`data` of the ConfigMap {name:?} must hold strings"))?.data.unwrap_or_default();
    let keys: Vec<_> = data.keys().cloned().collect();
    let text = data.remove(key).ok_or_else(|| format!("the ConfigMap {name:?} has no key {key:?}, only {keys:?}"))?;
    if is_ciphertext(&text) {
        return Err(format!("the ConfigMap {name:?} {SOPS}"));
    }
    Ok(text)
}
