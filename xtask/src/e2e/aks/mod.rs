//! AKS checks: real documents render, Python's protobuf parses the node's configuration, and cloud-init and Ignition
//! deliver it.

mod boot;

use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::{Value, json};

use super::keelgen::Keelgen;
use super::{Check, Context};
use crate::conformance::proto::{descriptors, install};
use crate::process::Run;
use crate::{cache, root};

/// Required fields that upstream's own test documents omit.
const MISSING: [&str; 6] =
    ["api_server_name", "subscription_id", "resource_group", "location", "vnet_name", "route_table"];

pub fn checks() -> Vec<Check> {
    let mut checks = vec![Check::new("aks/corpus", corpus), Check::new("aks/protobuf", protobuf)];
    checks.push(Check::new("aks/field names", field_names));
    checks.extend(boot::checks());
    checks
}

fn corpus(context: &Context) -> Result<String> {
    let (manifests, keelgen) = (context.corpus.join("manifests"), Keelgen::new(context, "")?);
    let (mut rendered, mut refused) = (0, 0);
    for entry in manifests.join("aks").read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut command = keelgen.with_variables("render");
        command.arg(&path);
        let (files, mut reasons): (&[&str], Vec<String>) = match &*name {
            "SOURCES.tsv" => continue,
            "nodeconfig-v1-full.json" => (&["-worker.cse.txt", "-worker.mime", "-worker.preview.txt"], Vec::new()),
            _ if name.starts_with("capz-v0.4.10") => (&["0-pool.json", "1-pool.json", "-cluster.json"], Vec::new()),
            _ if name.starts_with("capz-v0.4.9") => {
                (&[], vec!["spec.resourceGroup: unknown field".into(), "spec.resourceGroupName: is required".into()])
            }
            _ if name.starts_with("capz-v1.2.") => {
                (&["-cluster.json", "0-pool.json", "1-pool.json", "2-pool.json"], Vec::new())
            }
            _ if name.starts_with("capz-v1.") => (&["-cluster.json", "0-pool.json", "1-pool.json"], Vec::new()),
            _ if name.starts_with("nodeconfig") => (&[], MISSING.map(|field| format!(".{field}: is required")).into()),
            _ => bail!("there is no expected result for {name}"),
        };
        if name.contains("unexpected") {
            reasons.push("unexpected_new_field1: unknown field".into());
        }
        if reasons.is_empty() {
            let names: Vec<_> = keelgen.render_all(command)?.into_iter().map(|(name, _)| name).collect();
            let is_written = |ending: &&str| names.iter().any(|name| name.ends_with(ending));
            let is_expected = names.len() == files.len() && files.iter().all(is_written);
            ensure!(is_expected, "{name} gives {names:?}");
            rendered += 1;
        } else {
            let reasons: Vec<_> = reasons.iter().map(String::as_str).collect();
            command.exits_with(1, &reasons).with_context(|| format!("{name} is not rejected as expected"))?;
            refused += 1;
        }
    }
    ensure!(rendered > 0 && refused > 0, "the corpus lacks AKS documents");
    Ok(format!("{rendered} files render, and {refused} are rejected for the expected reasons"))
}

/// Checks the names and types of the fields in v1beta1's requests against Azure's own models.
fn field_names(context: &Context) -> Result<String> {
    let packages = cache::pip("azure/models", &["azure-mgmt-containerservice==40.0.0"])?;
    let check = |model: &str, body: &Value| {
        let mut python = Command::new("python3");
        python.env("PYTHONPATH", &packages).arg(root().join("xtask/src/e2e/aks/field_names.py")).arg(model);
        python.bytes(body.to_string().as_bytes())
    };
    ensure!(check("AgentPool", &json!({"properties": {"vmsize": "a"}})).is_err(), "a wrong name is accepted");
    let (keelgen, corpus, mut count) = (Keelgen::new(context, "")?, context.corpus.join("manifests/aks"), 0);
    for manifest in [
        root().join("runtime/tests/render/aks/v1beta1-every-field.yaml"),
        corpus.join("capz-v1.2.0-cluster-template-aks-multi-tenancy.yaml"),
        corpus.join("capz-v1.26.0-cluster-template-aks.yaml"),
    ] {
        let mut command = keelgen.with_variables("render");
        command.arg(&manifest);
        for (name, request) in keelgen.render_all(command)? {
            let model = if name.ends_with("-cluster.json") { "ManagedCluster" } else { "AgentPool" };
            check(model, &serde_json::from_slice::<Value>(&request)?["body"]).context(name)?;
            count += 1;
        }
    }
    Ok(format!("{count} requests fit Azure's models"))
}

/// Checks that Python parses our JSON strictly, and writes the same JSON back in the style of each era.
fn protobuf(context: &Context) -> Result<String> {
    let keelgen = Keelgen::new(context, "")?;
    fs::write(keelgen.path("descriptors.binpb"), descriptors(&[root().join("proto")])?)?;
    let packages = install::python()?;
    let python = |enums: &str, json: &[u8]| -> Result<Value> {
        let mut python = Command::new("python3");
        python.env("PYTHONPATH", &packages).arg(root().join("xtask/src/e2e/aks/read_strictly.py"));
        let mut read = serde_json::from_slice(&python.arg(keelgen.path("descriptors.binpb")).arg(enums).bytes(json)?)?;
        keelgen_support::json::normalize_numbers(&mut read);
        Ok(read)
    };
    ensure!(python("names", br#"{"no_such_field": 1}"#).is_err(), "Python accepts an unknown field");

    let (full, example) = (context.corpus.join("manifests/aks/nodeconfig-v1-full.json"), root().join("examples/aks"));
    let cases = [(&full, "2026-08", "names"), (&example, "2026-08", "names"), (&example, "2025-01", "numbers")];
    for (input, era, enums) in cases {
        let json = keelgen.command(&format!("render --show config --aks-era {era}")).arg(input).bytes(b"")?;
        let mut ours: Value = serde_json::from_slice(&json)?;
        keelgen_support::json::normalize_numbers(&mut ours);
        ensure!(python(enums, &json)? == ours, "Python writes {} differently for {era}", input.display());
        if input == &full {
            let mut written = python(enums, &fs::read(input)?)?;
            written["linux_admin_username"] = "azureuser".into();
            ensure!(written == ours, "the full configuration changed in more than the default user name");
        }
    }
    Ok(format!("{} configurations read strictly", cases.len()))
}
