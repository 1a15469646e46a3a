//! The Secrets among the manifests, and documents that are still encrypted.

use std::collections::HashMap;

use keelgen_boot::{Origin, Problems};
use keelgen_secrets::{SOPS, Secret, is_ciphertext};
use keelgen_support::document::Document;

use crate::common::{Id, group};

/// Every Secret, each with its place. Two different ones of one name are an error.
pub(super) fn read(documents: &[Document], problems: &mut Problems) -> Vec<(Secret, Origin)> {
    let mut secrets: Vec<(Secret, Origin)> = Vec::new();
    // For each name, its last position among `secrets`, and its file.
    let mut seen: HashMap<Id, (usize, &str)> = HashMap::new();
    for (index, document) in documents.iter().enumerate() {
        let origin = Origin::document(index);
        let Some(secret) = of_document(document, &origin, problems) else { continue };
        let (id, file) = (Id::of(document), document.origin.file());
        if !secret.is_locked()
            && let Some((position, earlier_file)) = seen.insert(id.clone(), (secrets.len(), file))
        {
            let earlier = &secrets[position].0;
            // A secrets file may be an input too.
            let is_continued = earlier_file == file && earlier.is_continued_by(&secret);
            if !is_continued && !earlier.entries().eq(secret.entries()) {
                let message = format!("{id} is given twice, differently; the other is in {earlier_file}");
                problems.error(&origin.field("metadata.name"), message);
            }
        }
        secrets.push((secret, origin));
    }
    secrets
}

fn of_document(document: &Document, origin: &Origin, problems: &mut Problems) -> Option<Secret> {
    match (group(document), document.kind()) {
        ("", "Secret") => {
            let secret = problems.accept(origin, Secret::read(&document.value))?;
            if let Some(fault) = secret.fault() {
                problems.warn(origin, fault);
            }
            Some(secret)
        }
        ("bitnami.com", "SealedSecret") | ("external-secrets.io", "ExternalSecret") => {
            let name = document.value["spec"]["target"]["name"].as_str().unwrap_or(document.name());
            Some(Secret::promised(name, Id::of(document).namespace))
        }
        _ => None,
    }
}

/// Reports a document that SOPS has encrypted, if it `is_read` or if there is no telling what it is.
pub(super) fn refuse_encrypted(document: &Document, is_read: bool, origin: &Origin, problems: &mut Problems) {
    let is_unknown = is_ciphertext(document.kind()) || (document.kind() == "Secret" && is_ciphertext(document.name()));
    if is_unknown || (is_read && document.value["sops"].is_object()) {
        problems.error(&origin.hidden(), format!("this document {SOPS}"));
    }
}
