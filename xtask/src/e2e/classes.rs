//! Checks that published ClusterClasses give their nodes what the corpus expects, and that kubeadm accepts the result.
//! The corpus's README describes `expected.yaml`.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_support::document::Source;
use serde_json::{Value, json};

use super::keelgen::Keelgen;
use super::sandbox::Sandbox;
use super::{Check, Context, corpus, node};
use crate::process::{Run, said};

const CLASSES: usize = 10;

pub fn checks(corpus: &Path) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for entry in corpus.join("clusterclass").read_dir().context("the corpus has no ClusterClasses")? {
        let (name, folder) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if folder.is_dir() {
            checks.push(Check::new(format!("class/{}", name.display()), move |context| class(context, &folder)));
        }
    }
    ensure!(checks.len() >= CLASSES, "the corpus has only {} ClusterClasses", checks.len());
    Ok(checks)
}

fn class(context: &Context, folder: &Path) -> Result<String> {
    let expected = Source::read(&folder.join("expected.yaml"))?.documents().next().context("it is empty")??.value;
    let (mut count, mut version) = (0, "");
    for (key, file) in [("published", "cluster.yaml"), ("own", "own-cluster.yaml")] {
        let Some(entries) = expected[key].as_array() else { continue };
        let keelgen = Keelgen::new(context, &fs::read_to_string(folder.join(file))?)?;
        let command = |arguments: &str| {
            let mut command = keelgen.command(&format!("{arguments} cluster.yaml"));
            command.arg(folder.join("clusterclass.yaml")).arg("--var-file").arg(folder.join("vars.yaml"));
            command
        };
        let configs = command("topology").bytes(b"")?;
        let verdicts = said(&keelgen.command("validate -").feed(&configs)?);
        ensure!(verdicts.contains(" valid, 0 invalid, 0 skipped"), "`topology` prints invalid configs: {verdicts}");

        let render = format!("render --endpoint {}", expected["endpoint"].as_str().context("there is no endpoint")?);
        let first_try = said(&command(&format!("{render} --all --out first-try")).feed(b"")?);
        fs::write(keelgen.path("given.yaml"), missing_secrets(&first_try, &expected["secrets"]))?;
        let nodes = keelgen.render_all(command(&format!("{render} given.yaml")))?;
        version = corpus::validate_nodes(context, &nodes)?;
        let sandbox = Sandbox::new(&context.tools)?;
        for entry in entries {
            let ending = format!("-{}.yaml", entry["role"].as_str().unwrap_or_default());
            let faults = |(_, data): &(String, Vec<u8>)| Ok(unmet(entry, &text(&sandbox, data)?));
            let faults = nodes.iter().filter(|(name, _)| name.ends_with(&ending)).map(faults);
            let faults = faults.collect::<Result<Vec<_>>>()?;
            ensure!(faults.iter().any(Vec::is_empty), "no *{ending} of {file} is as expected: {faults:?}");
            count += 1;
        }
    }
    ensure!(count > 0, "nothing is expected");
    Ok(format!("{count} nodes are as expected, kubeadm {version}"))
}

/// The Secrets with generated names that `errors` asks for.
fn missing_secrets(errors: &str, expected: &Value) -> String {
    let names = errors.split("the Secret \"").skip(1).filter_map(|rest| rest.split('"').next());
    let names = names.filter(|name| expected["suffix"].as_str().is_some_and(|suffix| name.ends_with(suffix)));
    let secret = |name| {
        let metadata = json!({"name": name, "namespace": "default"});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": expected["stringData"]})
    };
    names.map(|name| format!("---\n{}\n", secret(name))).collect()
}

fn unmet(entry: &Value, text: &str) -> Vec<String> {
    let parts = |key| entry[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    let missing = parts("has").filter(|part| !text.contains(part)).map(|part| format!("lacks {part}"));
    missing.chain(parts("lacks").filter(|part| text.contains(part)).map(|part| format!("has {part}"))).collect()
}

/// The node's strings, the contents of its files, and a line for each setting of kubeadm.
fn text(sandbox: &Sandbox, data: &[u8]) -> Result<String> {
    let (document, mut lines) = (node::cloud_config(sandbox, data)?, Vec::new());
    leaves(&document, "", &mut |_, value| lines.extend(value.as_str().map(str::to_owned)));
    for file in document["write_files"].as_array().into_iter().flatten().filter(|file| file["encoding"] == "base64") {
        let bytes = BASE64_STANDARD.decode(file["content"].as_str().unwrap_or_default())?;
        lines.push(String::from_utf8_lossy(&bytes).into_owned());
    }
    for settings in node::yaml(sandbox, node::kubeadm_config(&document)?.as_bytes())? {
        leaves(&settings, "", &mut |path, value| {
            lines.push(format!("{}={}", &path[1..], value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
        });
    }
    Ok(lines.join("\n") + "\n")
}

fn leaves(value: &Value, path: &str, visit: &mut dyn FnMut(&str, &Value)) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(key, value)| leaves(value, &format!("{path}.{key}"), visit));
        }
        Value::Array(items) if !items.is_empty() => {
            for item in items {
                match (item["name"].as_str(), item.get("value")) {
                    (Some(name), Some(value)) => leaves(value, &format!("{path}.{name}"), visit),
                    _ => leaves(item, path, visit),
                }
            }
        }
        leaf => visit(path, leaf),
    }
}
