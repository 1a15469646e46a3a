//! Reads the pairs of old and new CRDs in the corpus.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use keelgen_drift::{Finding, Request, Sides};
use keelgen_support::document::Source;
use serde_json::{Value, json};

use crate::read;

/// Two files, and the findings expected from comparing them.
pub struct Pair {
    pub name: String,
    pub old: PathBuf,
    pub new: PathBuf,
    /// Each finding's path, its class and whether it is breaking. The small pairs have empty paths.
    pub expected: BTreeSet<(String, String, bool)>,
}

/// Returns a small pair for each class of change, written to `scratch`, followed by the pairs from real projects.
pub fn all(corpus: &Path, scratch: &Path) -> Result<Vec<Pair>> {
    let folder = corpus.join("drift");
    let mut pairs = Vec::new();
    for line in read(folder.join("classes.jsonl"))?.lines() {
        let row: Value = serde_json::from_str(line)?;
        let text = |key: &str| row[key].as_str().map(str::to_owned).with_context(|| format!("a pair has no {key}"));
        let name = text("id")?;
        let [old, new] = ["old", "new"].map(|side| scratch.join(format!("{name}.{side}.json")));
        fs::write(&old, row["old"].to_string())?;
        fs::write(&new, row["new"].to_string())?;
        let expected = [(String::new(), text("class")?, row["breaking"] == true)].into();
        pairs.push(Pair { name, old, new, expected });
    }
    let small = pairs.len();
    for real in folder.read_dir()?.flatten().map(|it| it.path()).filter(|it| it.is_dir()).collect::<BTreeSet<_>>() {
        let row = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [path, class, breaking] => Ok((path.to_owned(), class.to_owned(), breaking == "yes")),
            _ => bail!("can't read the row {line}"),
        };
        let expected = read(real.join("expected.tsv"))?.lines().skip(1).map(row).collect::<Result<_>>()?;
        let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        pairs.push(Pair { name, old: real.join("old.yaml"), new: real.join("new.yaml"), expected });
    }
    ensure!(small > 0 && pairs.len() > small, "{} lacks pairs", folder.display());
    Ok(pairs)
}

/// The repository's own breaking changes whose class alone would not show them, or would not tell them from harmless
/// ones. The files are written to `scratch`.
pub fn own(scratch: &Path) -> Result<Vec<Pair>> {
    let pair =
        |name: &str, [old, new]: [PathBuf; 2]| Pair { name: name.to_owned(), old, new, expected: BTreeSet::new() };
    let storage = ["old", "new"].map(|side| crate::root().join(format!("tests/fixtures/storage-move/{side}.yaml")));
    let mut pairs = vec![pair("storage-move", storage)];
    let table = Source::read(&crate::root().join("codegen/drift/tests/proofs.yaml"))?;
    for case in table.documents().next().context("no cases")??.value.as_array().context("no list")? {
        for edit in case["breaking"].as_array().into_iter().flatten() {
            let name = format!("proof-{}", pairs.len());
            let files = ["old", "new"].map(|side| scratch.join(format!("{name}.{side}.json")));
            for (file, layers) in files.iter().zip([&[&case["old"]][..], &[&case["old"], edit]]) {
                let mut spec =
                    serde_json::Map::from_iter(layers.iter().filter_map(|it| it.as_object().cloned()).flatten());
                spec.retain(|_, value| !value.is_null());
                let rule = spec.remove("rule");
                spec.extend(rule.map(|rule| ("x-kubernetes-validations".to_owned(), json!([{"rule": rule}]))));
                fs::write(file, crd_with(&spec.into()).to_string())?;
            }
            pairs.push(pair(&name, files));
        }
    }
    Ok(pairs)
}

/// A CRD of the kind `Part` with this schema for `spec`.
pub fn crd_with(spec: &Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let names = json!({"kind": "Part", "plural": "parts"});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "parts.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": names, "versions": versions},
    })
}

pub fn compare(old: &Path, new: &Path) -> Result<Vec<Finding>> {
    compare_as(&Request::new(Sides::Two(old.into(), new.into())))
}

pub fn compare_as(request: &Request) -> Result<Vec<Finding>> {
    Ok(keelgen_drift::diff(request).map_err(keelgen_emit::Failure::from)?.findings)
}
