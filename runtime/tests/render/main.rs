//! The library, from manifests to boot data.

/// Declares the functions that render a manifest, given the text of a secrets file.
macro_rules! render_with {
    ($kept:ident) => {
        fn try_render(manifest: &str, options: &Options) -> Result<Rendered, Error> {
            render_using(&mut Secrets::read(&$kept, entropy(2)).unwrap(), manifest, options)
        }

        #[track_caller]
        fn render(manifest: &str, options: &Options) -> Node {
            Node::of(try_render(manifest, options).unwrap_or_else(|error| panic!("{error}")))
        }

        #[track_caller]
        fn assert_refused(manifest: &str, options: &Options, expected: &str) {
            let Err(error) = try_render(manifest, options) else { panic!("not refused: {manifest}") };
            assert!(error.to_string().contains(expected), "expected {expected:?} in:\n{error}");
        }
    };
}

mod aks;
mod ck8s;
mod formats;
mod history;
mod hostile;
mod ignition;
mod inputs;
mod inventory;
mod k0s;
mod kubeadm;
mod links;
mod registration;
mod releases;
mod rules;
mod secrets;
#[cfg(unix)]
mod steps;
mod topology;

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use keelgen_runtime::secrets::{Entropy, Secrets, Token};
use keelgen_runtime::{Diagnostic, Document, Error, Format, Options, Rendered, Role, Source};
use serde_json::{Value, json};

const DAY: Duration = Duration::from_secs(86_400);

fn entropy(seed: u8) -> Entropy {
    Entropy::new([seed; 32], SystemTime::UNIX_EPOCH + DAY * (20_000 + u32::from(seed)))
}

fn documents(text: &str) -> Vec<Document> {
    Source::new("in.yaml", text).documents().collect::<Result<_, _>>().unwrap()
}

fn yaml(text: &str) -> Value {
    documents(text).remove(0).value
}

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> String {
    format!("---\n{}\n", json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}))
}

fn render_using(secrets: &mut Secrets, manifest: &str, options: &Options) -> Result<Rendered, Error> {
    keelgen_runtime::render(&documents(manifest), options, secrets)
}

/// A KubeadmConfig whose spec is the YAML `spec`.
fn config(version: &str, spec: &str) -> String {
    object(&format!("bootstrap.cluster.x-k8s.io/{version}"), "KubeadmConfig", "c", yaml(spec))
}

/// A KubeadmControlPlane with the least that `version` requires, and the fields of `spec`.
fn control_plane(version: &str, spec: &str) -> String {
    let reference = json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1", "kind": "T", "name": "t"});
    let mut whole = match version {
        "v1alpha3" => json!({"infrastructureTemplate": reference, "kubeadmConfigSpec": {}}),
        "v1beta1" => json!({"machineTemplate": {"infrastructureRef": reference}, "kubeadmConfigSpec": {}}),
        _ => {
            json!({"machineTemplate": {"spec": {"infrastructureRef": {"apiGroup": "a.io", "kind": "T", "name": "t"}}}})
        }
    };
    whole["version"] = "v1.34.3".into();
    whole.as_object_mut().unwrap().extend(yaml(spec).as_object().unwrap().clone());
    object(&format!("controlplane.cluster.x-k8s.io/{version}"), "KubeadmControlPlane", "cp", whole)
}

/// `Options` is not exhaustive, so it cannot be built with struct update syntax.
fn changed(mut options: Options, change: impl FnOnce(&mut Options)) -> Options {
    change(&mut options);
    options
}

/// Options that need nothing from the manifests.
fn options(role: Role) -> Options {
    at("1.34.3", role)
}

fn at(version: &str, role: Role) -> Options {
    changed(without_version(role), |it| it.kubernetes_version = Some(version.parse().unwrap()))
}

/// Options that leave the version to the manifests.
fn without_version(role: Role) -> Options {
    changed(Options::default(), |it| (it.role, it.endpoint) = (Some(role), Some("192.0.2.1:6443".parse().unwrap())))
}

fn worker_in(format: Format) -> Options {
    changed(options(Role::Worker), |it| it.format = Some(format))
}

/// The secrets file of the cluster `kubernetes`.
static KEPT: LazyLock<String> = LazyLock::new(|| {
    let mut secrets = Secrets::read("", entropy(1)).unwrap();
    let manifest = config("v1beta2", "clusterConfiguration: {encryptionAlgorithm: ECDSA-P256}");
    render_using(&mut secrets, &manifest, &options(Role::Init)).unwrap();
    for_any_init_node(&secrets)
});

/// The text of a secrets file without the record of its init node, so that each test may render its own.
fn for_any_init_node(secrets: &Secrets) -> String {
    let text = secrets.made();
    let kept = text.split("---\n").filter(|secret| !secret.is_empty() && !secret.contains("-init-node\n"));
    kept.map(|secret| format!("---\n{secret}")).collect()
}

render_with!(KEPT);

/// One node's boot data.
struct Node {
    text: String,
    warnings: String,
}

impl Node {
    fn of(rendered: Rendered) -> Self {
        let warnings = rendered.warnings.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n");
        Self { text: String::from_utf8(rendered.outputs[0].data.0.clone()).unwrap(), warnings }
    }

    fn document(&self) -> Value {
        yaml(&self.text)
    }

    fn paths(&self) -> Vec<String> {
        let files = self.document()["write_files"].take();
        files.as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    fn file(&self, path: &str) -> Value {
        let index = self.paths().iter().position(|known| known.starts_with(path)).expect(path);
        self.document()["write_files"][index].take()
    }

    #[track_caller]
    fn content(&self, path: &str) -> String {
        self.file(path)["content"].as_str().unwrap().to_owned()
    }

    /// The last of kubeadm's documents: the InitConfiguration or the JoinConfiguration.
    fn kubeadm(&self) -> Value {
        documents(&self.content("/run/kubeadm/")).pop().unwrap().value
    }

    fn cluster(&self) -> Value {
        yaml(&self.content("/run/kubeadm/kubeadm.yaml"))
    }

    /// The entry of a file in an Ignition config, and its content.
    #[track_caller]
    fn ignition_file(&self, path: &str) -> (Value, String) {
        let files = self.document()["storage"]["files"].take();
        let file = files.as_array().unwrap().iter().find(|file| file["path"] == path).expect(path).clone();
        let bytes = match file["contents"]["source"].as_str().unwrap().split_once(',').unwrap() {
            ("data:;base64", text) => BASE64_STANDARD.decode(text).unwrap(),
            (_, text) => percent_encoding::percent_decode_str(text).collect(),
        };
        let text = match file["contents"]["compression"].as_str() {
            Some("gzip") => std::io::read_to_string(flate2::read::GzDecoder::new(bytes.as_slice())).unwrap(),
            _ => String::from_utf8(bytes).unwrap(),
        };
        (file, text)
    }

    #[track_caller]
    fn assert_warns(&self, expected: &str) {
        assert!(self.warnings.contains(expected), "expected {expected:?} in:\n{}", self.warnings);
    }
}
