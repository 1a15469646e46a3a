//! AKS nodes and managed clusters.

mod custom_data;
mod filling;
mod kubelet;
mod previews;
mod requests;
mod v1beta1;
mod values;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_runtime::{AksPart, Options};
use serde_json::Value;

use crate::{documents, try_render, yaml};

const CLUSTER: &str = include_str!("../../../../examples/aks/cluster.yaml");
const NODE: &str = include_str!("../../../../examples/aks/batch.yaml");
const PLANE: &str = "AzureManagedControlPlane";

/// A configuration with the least that needs no warning, and the fields of the YAML `extra`.
fn node(extra: &str) -> String {
    let mut config = yaml(include_str!("../../../../tests/fixtures/aks-node.json"));
    merge(&mut config, yaml(extra));
    format!("---\n{config}\n")
}

/// The flags that a kubelet with no config file gets.
fn safe_flags() -> Value {
    parsed(&part(&node("{}"), AksPart::Config).0)["kubelet_config"]["kubelet_flags"].take()
}

/// `manifest`, with the YAML `extra` merged into each object of `kind`. A null removes a field.
fn edited(manifest: &str, kind: &str, extra: &str) -> String {
    let mut documents = documents(manifest);
    documents.iter_mut().filter(|it| it.kind() == kind).for_each(|it| merge(&mut it.value, yaml(extra)));
    documents.iter().map(|document| format!("---\n{}\n", document.value)).collect()
}

fn merge(base: &mut Value, extra: Value) {
    match (base, extra) {
        (Value::Object(base), Value::Object(extra)) => {
            extra.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
            base.retain(|_, value| !value.is_null());
        }
        (base, extra) => *base = extra,
    }
}

fn with(change: impl FnOnce(&mut Options)) -> Options {
    crate::changed(Options::default(), change)
}

/// The one thing that is rendered beside boot data, and the warnings.
#[track_caller]
fn attachment(manifest: &str, options: &Options) -> (String, String) {
    let rendered = try_render(manifest, options).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!((rendered.outputs.len(), rendered.attachments.len()), (0, 1));
    let warnings = rendered.warnings.iter().map(|warning| format!("{warning}\n")).collect();
    (String::from_utf8(rendered.attachments[0].data.0.clone()).unwrap(), warnings)
}

#[track_caller]
fn part(manifest: &str, part: AksPart) -> (String, String) {
    attachment(manifest, &with(|it| it.aks_part = Some(part)))
}

/// The JSON that a boothook decodes.
fn payload(custom_data: &str) -> String {
    let encoded = custom_data.lines().skip_while(|line| !line.starts_with("base64 -d")).nth(1).unwrap();
    String::from_utf8(BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
}

/// The section of a preview whose title holds `title`.
fn section(preview: &str, title: &str) -> Option<String> {
    let mut sections = preview.split("\n==> ").filter_map(|section| section.split_once(" <==\n"));
    sections.find(|(own, _)| own.contains(title)).map(|(_, text)| text.to_owned())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn parsed_toml(text: &str) -> Value {
    toml::from_str(text).unwrap()
}
