//! Finds the objects that a config names. They are decoded only then, so an error in an unused one stops nothing.

use keelgen_boot::{Origin, Problems, same_namespace};
use keelgen_capi::objects as capi;
use keelgen_secrets::{SOPS, is_ciphertext};
use keelgen_support::Admit;
use keelgen_support::document::Document;

use super::object::{Id, decode};

/// All the documents of the input.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a>(pub &'a [Document]);

impl Inputs<'_> {
    /// The objects of a kind that may be in `namespace`, each with its position.
    pub fn of_kind(self, kind: &str, namespace: Option<&str>) -> Vec<(usize, Id)> {
        let ids = self.0.iter().map(Id::of).enumerate();
        ids.filter(|(_, id)| id.kind == kind && same_namespace(id.namespace.as_deref(), namespace)).collect()
    }

    /// The spec of the control plane at `index`, and its place. Its kind needs no schema of its own.
    pub fn control_plane(self, index: usize, problems: &mut Problems) -> Option<(capi::ControlPlaneSpec, Origin)> {
        let document = self.0.get(index)?;
        let origin = Origin::document(index).at(&Id::of(document).spec_path()).of_type::<capi::ControlPlaneSpec>();
        Some((decode(&document.value, &origin, problems)?, origin))
    }

    /// One key of a ConfigMap.
    pub fn config_map_value(self, name: &str, namespace: Option<&str>, key: &str) -> Result<String, String> {
        let named = self.of_kind("ConfigMap", namespace).into_iter().filter(|(_, id)| id.name == name);
        let mut found = named.map(|(index, _)| &self.0[index].value);
        let missing = || format!("the ConfigMap {name:?} is not among the inputs; add the file that holds it");
        let first = found.next().ok_or_else(missing)?;
        if found.any(|other| other["data"] != first["data"]) {
            return Err(format!("the ConfigMap {name:?} is given twice, differently"));
        }
        let map = capi::ConfigMap::admit(first.clone());
        let mut data =
            map.map_err(|_| format!("`data` of the ConfigMap {name:?} must hold strings"))?.data.unwrap_or_default();
        let keys: Vec<_> = data.keys().cloned().collect();
        let text =
            data.remove(key).ok_or_else(|| format!("the ConfigMap {name:?} has no key {key:?}, only {keys:?}"))?;
        if is_ciphertext(&text) {
            return Err(format!("the ConfigMap {name:?} {SOPS}"));
        }
        Ok(text)
    }
}
