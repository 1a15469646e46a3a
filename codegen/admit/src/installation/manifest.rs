//! Checks the parts of a CRD that its versions share: metadata, names, the list of versions and conversion.

use std::collections::HashSet;

use keelgen_support::Reason::{BadRequest, Forbidden, Invalid, NotSupported, Required};
use keelgen_support::cel::{Budget, url};
use keelgen_support::format::Format;
use keelgen_support::names;
use serde_json::Value;

use super::faults::{At, is_set, items, members, required_or, text};

const APPROVAL: &str = "api-approved.kubernetes.io";

/// `is_part` says that another document may have the storage version.
pub(super) fn check(crd: &Value, is_part: bool, at: At<'_>) {
    let spec = &crd["spec"];
    check_metadata(&crd["metadata"], spec, at.field("metadata"));
    let at = at.field("spec");
    let group = text(&spec["group"]);
    if !group.contains('.') || !names::dns1123_subdomain(group).is_empty() {
        at.refuse_field(
            "group",
            required_or(&spec["group"], Invalid),
            "must be a lower-case domain name with at least one dot",
        );
    }
    if !matches!(text(&spec["scope"]), "Namespaced" | "Cluster") {
        at.refuse_field("scope", required_or(&spec["scope"], NotSupported), "must be Namespaced or Cluster");
    }
    if spec["preserveUnknownFields"] == true {
        at.refuse_field("preserveUnknownFields", Invalid, "can't be true; use `x-kubernetes-preserve-unknown-fields`");
    }
    check_names(&spec["names"], at.field("names"));
    if !(is_part && spec["versions"].is_null()) {
        check_versions(items(&spec["versions"]), is_part, at.field("versions"));
    }
    check_conversion(&spec["conversion"], at.field("conversion"));
}

fn check_metadata(metadata: &Value, spec: &Value, at: At<'_>) {
    let (plural, group) = (text(&spec["names"]["plural"]), text(&spec["group"]));
    if !plural.is_empty() && is_set(&metadata["name"]) && metadata["name"] != format!("{plural}.{group}") {
        at.field("name")
            .refuse(Invalid, format!("`metadata.name` must be `{plural}.{group}`, the plural and the group"));
    }
    let is_protected = [".k8s.io", ".kubernetes.io"].iter().any(|domain| format!(".{group}").ends_with(domain));
    let approval = text(&metadata["annotations"][APPROVAL]);
    if is_protected && !approval.starts_with("unapproved") && !has_host(approval) {
        let why = format!("must be an annotation in the group {group}: a URL, or text that starts with `unapproved`");
        at.field("annotations").refuse_field(APPROVAL, required_or(&approval.into(), Invalid), why);
    }
}

fn check_names(names: &Value, at: At<'_>) {
    for key in ["plural", "kind"].into_iter().filter(|key| !is_set(&names[key])) {
        at.refuse_field(key, Required, "is required");
    }
    let list_kind = format!("{}list", text(&names["kind"]).to_lowercase());
    if !is_set(&names["listKind"]) && list_kind.len() > 63 {
        at.refuse_field("listKind", Invalid, "is needed, because `kind` with `List` added has over 63 characters");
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
    if is_set(&names["kind"]) && names["listKind"] == names["kind"] {
        at.refuse_field("listKind", Invalid, "must differ from `kind`");
    }
}

pub(super) fn check_label(key: &str, name: &str, at: At<'_>) {
    if !names::dns1035_label(name).is_empty() {
        let label = "at most 63 lower-case letters, digits and inner dashes, starting with a letter";
        at.refuse(Invalid, format!("`{name}` in `{key}` must be a DNS label: {label}"));
    }
}

fn check_versions(versions: &[Value], is_part: bool, at: At<'_>) {
    let mut names = HashSet::new();
    for (index, version) in versions.iter().enumerate() {
        let name = text(&version["name"]);
        if !names.insert(name) {
            at.refuse(Invalid, format!("`versions` has {name} twice"));
        }
        if version["schema"]["openAPIV3Schema"].is_null() {
            let message = format!("version {name} needs a `schema.openAPIV3Schema`");
            at.index(index).field("schema").field("openAPIV3Schema").refuse(Required, message);
        }
    }
    match versions.iter().filter(|version| version["storage"] == true).count() {
        0 if !is_part => at.refuse(Invalid, "`storage` must be true in one version"),
        0 | 1 => {}
        _ => at.refuse(Invalid, "`storage` must be true in only one version"),
    }
}

fn check_conversion(conversion: &Value, at: At<'_>) {
    let webhook = &conversion["webhook"];
    match text(&conversion["strategy"]) {
        "Webhook" => check_webhook(webhook, at.field("webhook")),
        "None" if members(webhook).any(|(_, it)| is_set(it)) => {
            at.refuse_field("webhook", Forbidden, "needs `strategy: Webhook`")
        }
        "None" => {}
        _ if conversion.is_null() => {}
        _ => at.refuse_field("strategy", required_or(&conversion["strategy"], NotSupported), "must be None or Webhook"),
    }
}

fn check_webhook(webhook: &Value, at: At<'_>) {
    let versions: Vec<_> = items(&webhook["conversionReviewVersions"]).iter().map(text).collect();
    let distinct: HashSet<_> = versions.iter().copied().collect();
    if !(distinct.contains("v1") || distinct.contains("v1beta1")) || distinct.len() < versions.len() {
        let reason = if versions.is_empty() { Required } else { Invalid };
        at.refuse_field(
            "conversionReviewVersions",
            reason,
            "of the webhook must include v1 or v1beta1, and repeat nothing",
        );
    }
    for version in versions {
        check_label("conversionReviewVersions", version, at.field("conversionReviewVersions"));
    }
    let (config, at) = (&webhook["clientConfig"], at.field("clientConfig"));
    let service = &config["service"];
    let bundle = text(&config["caBundle"]).replace(['\r', '\n'], "");
    if !bundle.is_empty() && !Format::Byte.accepts(&bundle) {
        at.refuse_field("caBundle", BadRequest, "must be base64");
    }
    if config["url"].is_null() == service.is_null() {
        at.refuse(Required, "the webhook's `clientConfig` needs either a `url` or a `service`");
    } else if let Some(url) = config["url"].as_str() {
        let authority = url.split('/').nth(2).unwrap_or_default();
        let has_extras = authority.contains('@') || url.trim_end_matches(['?', '#']).contains(['?', '#']);
        if !url.to_lowercase().starts_with("https://") || !has_host(url) || has_extras {
            at.refuse_field("url", Invalid, "must be an https URL without a user, a query or a fragment");
        }
    } else if !is_set(&service["name"]) || !is_set(&service["namespace"]) {
        at.field("service").field("name").refuse(Required, "`service` needs a `name` and a `namespace`");
    } else if service["port"].as_i64().is_some_and(|port| !(1..=65535).contains(&port)) {
        at.field("service").refuse_field("port", Invalid, "must be between 1 and 65535");
    } else if !is_service_path(text(&service["path"])) {
        at.field("service").refuse_field(
            "path",
            Invalid,
            "must start with `/`, and each segment must be a DNS subdomain",
        );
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
