//! Fixes harmless mistakes in a document before it is validated.

use keelgen_boot::{Origin, Problems};
use keelgen_support::document::Document;
use serde_json::Value;

use crate::common::Id;

pub(super) fn fix(document: &mut Document, id: &Id, root: &Origin, problems: &mut Problems) {
    let (origin, is_v1alpha3) = (root.at(&id.config_path()), document.api_version().ends_with("/v1alpha3"));
    let Some(spec) = origin.path.find_mut(&mut document.value) else { return };
    if id.kind.starts_with("Kubeadm") && !is_v1alpha3 {
        drop_empty_strings(spec, &origin, problems);
    } else if id.kind.starts_with("CK8s") {
        // The controller treats a port of 0 as unset, so it must get its default.
        unset(spec, "/controlPlane", &["microclusterPort", "etcdPort", "etcdPeerPort"], 0);
    } else if id.kind.starts_with("AzureManaged") && is_v1alpha3 {
        // The webhook also gives these their defaults if they are empty.
        unset(spec, "", &["nodeResourceGroupName"], "");
        unset(spec, "/virtualNetwork", &["name", "cidrBlock"], "");
        unset(spec, "/virtualNetwork/subnet", &["name", "cidrBlock"], "");
    }
}

/// Removes the fields `names` of the object at `pointer`, if they are `zero`. Returns whether it removed any.
pub(super) fn unset(value: &mut Value, pointer: &str, names: &[&str], zero: impl Into<Value>) -> bool {
    let Some(Value::Object(fields)) = value.pointer_mut(pointer) else { return false };
    let (zero, count) = (zero.into(), fields.len());
    fields.retain(|name, value| !(names.contains(&name.as_str()) && *value == zero));
    fields.len() < count
}

/// An empty file content or SSH key has one clear meaning, and templates get them from variables that are not set.
fn drop_empty_strings(spec: &mut Value, origin: &Origin, problems: &mut Problems) {
    const MESSAGE: &str = "an API server refuses an empty string here; it is taken as absent";
    for (index, file) in spec.get_mut("files").and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        if unset(file, "", &["content"], "") {
            problems.warn(&origin.field("files").index(index).field("content"), MESSAGE);
        }
    }
    for (index, user) in spec.get_mut("users").and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
        let Some(keys) = user.get_mut("sshAuthorizedKeys").and_then(Value::as_array_mut) else { continue };
        let Some(first) = keys.iter().position(|key| key == "") else { continue };
        problems.warn(&origin.field("users").index(index).field("sshAuthorizedKeys").index(first), MESSAGE);
        keys.retain(|key| key != "");
        unset(user, "", &["sshAuthorizedKeys"], Value::Array(Vec::new()));
    }
}
