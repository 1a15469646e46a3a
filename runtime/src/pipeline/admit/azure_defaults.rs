//! The defaults of Azure's v1beta1 webhooks that a rules file can't express: those that read a label or replace a value.

use keelgen_secrets::CLUSTER_LABEL;
use keelgen_support::catalog::Validator;
use keelgen_support::{Hop, KindInfo, Options, Path, Verdict};
use serde_json::Value;

use super::fixes::unset;

/// A webhook treats these as absent if they are empty.
const UNSET_IF_EMPTY: [(&str, &[&str]); 4] = [
    ("", &["name", "dnsPrefix", "nodeResourceGroupName", "resourceGroupName", "sshPublicKey"]),
    ("/fleetsMember", &["name"]),
    ("/virtualNetwork", &["name", "cidrBlock", "resourceGroup"]),
    ("/virtualNetwork/subnet", &["name", "cidrBlock"]),
];

pub(super) fn with_defaults(generated: Box<dyn Validator>) -> Box<dyn Validator> {
    match generated.kind().is_some_and(|kind| kind.api_version.ends_with("/v1beta1")) {
        true => Box::new(WithDefaults(generated)),
        false => generated,
    }
}

struct WithDefaults(Box<dyn Validator>);

impl Validator for WithDefaults {
    fn kind(&self) -> Option<KindInfo<'_>> {
        self.0.kind()
    }

    fn admit(&self, mut document: Value, options: &Options<'_>) -> Verdict<Value> {
        if options.schema_only {
            return self.0.admit(document, options);
        }
        // The stored object may be given as it was written.
        let mut old = options.old.cloned();
        old.iter_mut().chain([&mut document]).for_each(fill);
        self.0.admit(document, &old.iter().fold(*options, Options::updating))
    }

    fn declares(&self, path: &Path) -> bool {
        self.0.declares(path)
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.0.secret_fields(each);
    }
}

fn fill(document: &mut Value) {
    let label = document["metadata"]["labels"][CLUSTER_LABEL].clone();
    let is_control_plane = document["kind"] == "AzureManagedControlPlane";
    let Some(spec) = document.get_mut("spec") else { return };
    for (parent, names) in UNSET_IF_EMPTY {
        unset(spec, parent, names, "");
    }
    for (parent, name) in [("", "resourceGroupName"), ("/fleetsMember", "name")] {
        if let Some(Value::Object(fields)) = spec.pointer_mut(parent).filter(|_| is_control_plane && label.is_string())
        {
            fields.entry(name).or_insert_with(|| label.clone());
        }
    }
    if let Some(Value::String(version)) = spec.get_mut("version")
        && !version.starts_with('v')
    {
        version.insert(0, 'v');
    }
    if let Some(tier) = spec.pointer_mut("/sku/tier").filter(|tier| **tier == "Paid") {
        *tier = "Standard".into();
    }
}
