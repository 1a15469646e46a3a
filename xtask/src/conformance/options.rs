//! Compiles real CRDs with the settings that are off by default, and with the oldest supported Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use keelgen_emit::Crate;
use keelgen_support::document::find_files;
use keelgen_support::json::normalize_numbers;
use keelgen_support::{Parse, RUST_VERSION, format_time};
use keelgen_verdicts::Case;
use serde_json::{Value, json};

use super::Suite;
use super::crates::Compiled;
use super::tally::Tally;
use crate::process::Run;
use crate::scratch::{Scratch, target};
use crate::{cache, succeed};

/// These are always in the sample. Between them they have CEL rules, conditions, pod templates and deprecated fields.
const SAMPLE: &[&str] = &[
    "cloudnative-pg--postgresql.cnpg.io_v1_backups.yaml",
    "gateway-api--gateway.networking.k8s.io_v1beta1_gateways.yaml",
    "k6-operator--k6.io_v1alpha1_privateloadzones.yaml",
    "prometheus-operator--monitoring.coreos.com_v1_thanosrulers.yaml",
];

/// With `--full`, one in this many of the other CRDs is added.
const FULL_STEP: usize = 8;

const EMBEDDER_DEPENDENCIES: &str = r#"all = { path = "../all" }
k8s-openapi = { version = "0.29", default-features = false }
kube = { version = "5", default-features = false, features = ["derive"] }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"#;

const CERTIFICATE: &str = "crds/cert-manager--cert-manager.io_v1_certificates.yaml";
const MOST_SUPPORT_LINES: usize = 11_000;

pub(super) fn sample(suites: &[Suite], is_full: bool) -> Result<Vec<(&Path, &[Case])>> {
    let mut crds = Vec::new();
    for (index, (crd, cases)) in suites.iter().filter(|it| it.label == "crds").flat_map(|it| &it.crds).enumerate() {
        if SAMPLE.iter().any(|name| crd.ends_with(name)) || (is_full && index % FULL_STEP == 0) {
            crds.push((crd.as_path(), cases.as_slice()));
        }
    }
    ensure!(crds.len() >= SAMPLE.len(), "the corpus lacks some of {SAMPLE:?}");
    Ok(crds)
}

fn turn_on_features(config: &mut Crate) {
    config.features = vec!["apply".to_owned(), "kube".to_owned()];
    let k8s_openapi = toml::toml! {
        version = "0.29"
        default-features = false
        features = ["latest"]
    };
    config.dependencies.insert("k8s-openapi".to_owned(), k8s_openapi.into());
}

/// k8s-openapi's types must still be validated and defaulted as the server does it.
pub(super) fn ask_with_kubernetes_types(crds: &[(&Path, &[Case])], tally: &mut Tally) -> Result<()> {
    let settings = |config: &mut Crate| {
        turn_on_features(config);
        config.kubernetes_types = true;
    };
    let compiled = Compiled::build(crds, ("kubernetes-types", settings), false)?;
    for (crd, cases) in crds {
        let mut answers = compiled.ask(crd, cases)?;
        for (case, answer) in cases.iter().zip(&mut answers) {
            for object in answer.objects_mut() {
                restore_spelling(object, &case.input);
            }
        }
        tally.add("k8s-openapi", cases, &answers)?;
    }
    Ok(())
}

/// Undoes the two changes that k8s-openapi's types are documented to make: the quantity `1` becomes `"1"`, and a time is
/// written in UTC with whole seconds.
fn restore_spelling(written: &mut Value, input: &Value) {
    let is_respelt = |text: &str| match input {
        Value::Number(number) => text.parse().ok() == number.as_f64(),
        Value::String(time) => time.to_time().is_ok_and(|time| format_time(time) == text),
        _ => false,
    };
    match written {
        Value::String(text) if is_respelt(text) => {
            written.clone_from(input);
            normalize_numbers(written);
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                restore_spelling(item, &input[index]);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                restore_spelling(member, &input[key]);
            }
        }
        _ => {}
    }
}

pub(super) fn build_with_features(crds: &[(&Path, &[Case])]) -> Result<()> {
    let scratch = Scratch::new("features")?;
    scratch.generate_with("all", |config| {
        turn_on_features(config);
        config.schemas = crds.iter().map(|(crd, _)| crd.to_path_buf()).collect();
        config.derives = vec!["schemars::JsonSchema".to_owned()];
    })?;
    let main = crate::root().join("xtask/src/conformance/embedder.rs");
    scratch.add_program("embedder", &main, EMBEDDER_DEPENDENCIES)?;
    scratch.set_members(&["all".to_owned(), "embedder".to_owned()])?;
    scratch.lint(&["--workspace"])?;

    scratch.write("stack.json", &scratch.cargo(&["run", "--quiet", "--bin", "embedder"]).text()?)?;
    let model = super::load(&[scratch.folder.join("stack.json")])?;
    let refusals =
        Vec::from_iter(keelgen_admit::installation_warnings(&model.apis).into_iter().map(|warning| warning.message));
    ensure!(refusals.is_empty(), "a CRD that embeds generated types would not install: {refusals:#?}");
    let listener = json!({"name": "web", "port": 80, "protocol": "TCP", "hostname": "example.com"});
    let spec = json!({"gateway": {"gatewayClassName": "a", "listeners": [listener]}});
    let stack = json!({"apiVersion": "example.com/v1", "kind": "Stack", "metadata": {"name": "a"}, "spec": spec});
    let report = keelgen_admit::admit(&model.apis[0], stack, &Default::default()).report.to_string();
    ensure!(report.contains("hostname must not be specified"), "an embedded type has lost its rules: {report}");
    println!("{} CRDs pass clippy and rustdoc with apply types, kube and JsonSchema, and can be embedded", crds.len());
    Ok(())
}

/// These crates have their own copies of keelgen-support.
pub(super) fn build_with_oldest_rust(corpus: &Path) -> Result<()> {
    let rust = cache::conda("oldest-rust", &[], &format!("rust={RUST_VERSION}"))?.join("bin");
    let scratch = Scratch::new("oldest-rust")?;
    let edge = crate::root().join("tests/fixtures/edge");
    for (name, schemas) in [("certificate", corpus.join(CERTIFICATE)), ("edge", edge)] {
        let mut config = Crate::default();
        (config.out, config.schemas) = (scratch.folder.join(name), vec![schemas]);
        (config.features, config.bin) = (vec!["apply".to_owned()], name == "edge");
        keelgen_emit::generate(&config)?.write()?;
    }
    scratch.set_members(&["certificate".to_owned(), "edge".to_owned()])?;
    let mut cargo = std::process::Command::new(rust.join("cargo"));
    cargo.current_dir(&scratch.folder).env("RUSTC", rust.join("rustc")).env("RUSTFLAGS", "-D warnings");
    succeed(cargo.env("CARGO_TARGET_DIR", target().join("oldest-rust")).args(["check", "--quiet", "--workspace"]))?;

    let mut lines = 0;
    for file in find_files(&scratch.folder.join("certificate/support"), &["rs"])? {
        lines += crate::read(file)?.lines().count();
    }
    ensure!(lines < MOST_SUPPORT_LINES, "the copy of keelgen-support for a Certificate has {lines} lines");
    println!(
        "generated crates build with Rust {RUST_VERSION}; the copy of keelgen-support for a Certificate has {lines} lines"
    );
    Ok(())
}
