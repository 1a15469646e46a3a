//! Checks the parts of a CRD that its versions share: metadata, names, the list of versions and conversion.

use std::collections::HashSet;

use keelgen_support::cel::{Budget, url};
use keelgen_support::names;
use serde_json::Value;

use super::faults::{At, is_set, items, members, text};

const APPROVAL: &str = "api-approved.kubernetes.io";

/// `has_storage` says whether any document of this CRD has a storage version.
pub(super) fn check(crd: &Value, has_storage: bool, at: At<'_>) {
    let spec = &crd["spec"];
    check_metadata(&crd["metadata"], spec, at.field("metadata"));
    let at = at.field("spec");
    at.refuse_unknown(spec, &["conversion", "group", "names", "preserveUnknownFields", "scope", "versions"]);
    let group = text(&spec["group"]);
    if !group.contains('.') || !names::dns1123_subdomain(group).is_empty() {
        at.refuse_field("group", "must be a lower-case domain name with at least one dot");
    }
    if !matches!(text(&spec["scope"]), "Namespaced" | "Cluster") {
        at.refuse_field("scope", "must be Namespaced or Cluster");
    }
    if spec["preserveUnknownFields"] == true {
        at.refuse_field("preserveUnknownFields", "can't be true; use `x-kubernetes-preserve-unknown-fields`");
    }
    check_names(&spec["names"], at.field("names"));
    check_versions(items(&spec["versions"]), has_storage, at.field("versions"));
    check_conversion(&spec["conversion"], at.field("conversion"));
}

fn check_metadata(metadata: &Value, spec: &Value, at: At<'_>) {
    let (plural, group) = (text(&spec["names"]["plural"]), text(&spec["group"]));
    if !plural.is_empty() && metadata["name"] != format!("{plural}.{group}") {
        at.field("name").refuse(format!("`metadata.name` must be `{plural}.{group}`, the plural and the group"));
    }
    for (key, value) in members(&metadata["labels"]) {
        if !names::qualified_name(key).is_empty() || !names::label_value(text(value)).is_empty() {
            at.field("labels").refuse_field(key, "has a name or a value that a label can't have");
        }
    }
    let at = at.field("annotations");
    for (key, _) in members(&metadata["annotations"]) {
        if !names::qualified_name(&key.to_lowercase()).is_empty() {
            at.refuse_field(key, "is not a valid name for an annotation");
        }
    }
    let is_protected = [".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{group}").ends_with(domain));
    let approval = text(&metadata["annotations"][APPROVAL]);
    if is_protected && !approval.starts_with("unapproved") && !has_host(approval) {
        let why = format!("must be an annotation in the group {group}: a URL, or text that starts with `unapproved`");
        at.refuse_field(APPROVAL, why);
    }
}

fn check_names(names: &Value, at: At<'_>) {
    at.refuse_unknown(names, &["categories", "kind", "listKind", "plural", "shortNames", "singular"]);
    if !is_set(&names["plural"]) {
        at.refuse_field("plural", "is required");
    }
    for (key, name) in members(names).filter(|(_, name)| is_set(name)) {
        match key {
            "plural" | "singular" => check_label(key, text(name), at.field(key)),
            "kind" | "listKind" => check_label(key, &text(name).to_lowercase(), at.field(key)),
            _ => {
                for (index, name) in items(name).iter().enumerate() {
                    check_label(key, text(name), at.field(key).index(index));
                }
            }
        }
    }
    if names["listKind"] == names["kind"] {
        at.refuse_field("listKind", "must differ from `kind`");
    }
}

pub(super) fn check_label(key: &str, name: &str, at: At<'_>) {
    if !names::dns1035_label(name).is_empty() {
        let label = "at most 63 lower-case letters, digits and inner dashes, starting with a letter";
        at.refuse(format!("`{name}` in `{key}` must be a DNS label: {label}"));
    }
}

fn check_versions(versions: &[Value], has_storage: bool, at: At<'_>) {
    let (mut names, mut stored) = (HashSet::new(), 0);
    for (index, version) in versions.iter().enumerate() {
        let (at, name) = (at.index(index), text(&version["name"]));
        if !names.insert(name) {
            at.field("name").refuse(format!("`versions` has {name} twice"));
        }
        if version["storage"] == true {
            stored += 1;
            if stored == 2 {
                at.refuse_field("storage", "must be true in only one version");
            }
        }
        if version["schema"]["openAPIV3Schema"].is_null() {
            at.refuse(format!("version {name} needs a `schema.openAPIV3Schema`"));
        }
    }
    // A document with one version is often a part of a CRD whose storage version is in another file.
    if stored == 0 && versions.len() > 1 && !has_storage {
        at.refuse("`storage` must be true in one version");
    }
}

fn check_conversion(conversion: &Value, at: At<'_>) {
    let webhook = &conversion["webhook"];
    match text(&conversion["strategy"]) {
        "Webhook" => check_webhook(webhook, at.field("webhook")),
        "None" if members(webhook).any(|(_, it)| is_set(it)) => at.refuse_field("webhook", "needs `strategy: Webhook`"),
        "None" => {}
        _ if conversion.is_null() => {}
        _ => at.refuse_field("strategy", "must be None or Webhook"),
    }
}

fn check_webhook(webhook: &Value, at: At<'_>) {
    let versions: Vec<_> = items(&webhook["conversionReviewVersions"]).iter().map(text).collect();
    let distinct: HashSet<_> = versions.iter().copied().collect();
    if !(distinct.contains("v1") || distinct.contains("v1beta1")) || distinct.len() < versions.len() {
        at.refuse_field("conversionReviewVersions", "of the webhook must include v1 or v1beta1, and repeat nothing");
    }
    for version in versions {
        check_label("conversionReviewVersions", version, at.field("conversionReviewVersions"));
    }
    let (config, at) = (&webhook["clientConfig"], at.field("clientConfig"));
    let service = &config["service"];
    if config["url"].is_null() == service.is_null() {
        at.refuse("the webhook's `clientConfig` needs either a `url` or a `service`");
    } else if let Some(url) = config["url"].as_str() {
        let authority = url.split('/').nth(2).unwrap_or_default();
        let has_extras = authority.contains('@') || url.trim_end_matches(['?', '#']).contains(['?', '#']);
        if !url.to_lowercase().starts_with("https://") || !has_host(url) || has_extras {
            at.refuse_field("url", "must be an https URL without a user, a query or a fragment");
        }
    } else if !is_set(&service["name"]) || !is_set(&service["namespace"]) {
        at.refuse_field("service", "needs a `name` and a `namespace`");
    } else if service["port"].as_i64().is_some_and(|port| !(1..=65535).contains(&port)) {
        at.field("service").refuse_field("port", "must be between 1 and 65535");
    } else if !is_service_path(text(&service["path"])) {
        at.field("service").refuse_field("path", "must start with `/`, and each segment must be a DNS subdomain");
    }
}

fn is_service_path(path: &str) -> bool {
    let is_valid = |segment: &str| names::dns1123_subdomain(segment).is_empty();
    path.is_empty() || path.strip_prefix('/').is_some_and(|rest| rest.split_terminator('/').all(is_valid))
}

fn has_host(text: &str) -> bool {
    let budget = Budget::new();
    url::url(&budget, &text.into()).and_then(|it| url::host(&budget, &it)).is_ok_and(|host| !host.is_empty())
}
