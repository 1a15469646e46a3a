//! Reads the pairs of old and new CRDs in the corpus.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use keelgen_drift::{Finding, Request, Sides};
use serde_json::Value;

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

pub fn compare(old: &Path, new: &Path) -> Result<Vec<Finding>> {
    compare_as(&Request::new(Sides::Two(old.into(), new.into())))
}

pub fn compare_as(request: &Request) -> Result<Vec<Finding>> {
    Ok(keelgen_drift::diff(request).map_err(keelgen_emit::Failure::from)?.findings)
}
