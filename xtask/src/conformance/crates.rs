//! Generates a crate for each CRD, compiles them with warnings denied, and asks them about documents.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use keelgen_emit::Crate;
use keelgen_verdicts::{Answer, Case};

use crate::{cargo, root, succeed};

/// A cargo workspace of generated crates, below our own target folder.
pub(super) struct Scratch {
    pub folder: PathBuf,
}

impl Scratch {
    pub fn new(name: &str) -> Result<Self> {
        let folder = root().join("target/conformance").join(name);
        fs::create_dir_all(&folder)?;
        // The same versions as ours, whose builds can then be shared.
        fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self { folder })
    }

    fn generate(&self, name: &str, schemas: &Path) -> Result<()> {
        self.generate_with(name, |config| config.schemas = vec![schemas.to_owned()])
    }

    pub fn generate_with(&self, name: &str, set_inputs: impl FnOnce(&mut Crate)) -> Result<()> {
        let mut config = Crate::default();
        set_inputs(&mut config);
        config.out = self.folder.join(name);
        config.support = Some(root().join("support").to_string_lossy().into_owned());
        keelgen_emit::generate(&config)?.write()?;
        Ok(())
    }

    pub fn set_members(&self, members: &[String]) -> Result<()> {
        let manifest = format!(
            "[workspace]\nresolver = \"3\"\nmembers = {members:?}\n\n[profile.dev]\ndebug = false\nincremental = false\n"
        );
        Ok(fs::write(self.folder.join("Cargo.toml"), manifest)?)
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = cargo();
        command
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", target())
            .env("RUSTDOCFLAGS", "-D warnings")
            .args(arguments);
        command
    }
}

pub(super) fn target() -> PathBuf {
    root().join("target/conformance/target")
}

/// A program that has the generated code of several CRDs.
pub(super) struct Compiled {
    crates: HashMap<PathBuf, String>,
    scratch: Scratch,
}

impl Compiled {
    pub fn build<'a>(crds: impl Iterator<Item = (&'a Path, &'a [Case])>) -> Result<Self> {
        let (scratch, mut crates) = (Scratch::new("each")?, HashMap::new());
        let (mut dependencies, mut arms) = (String::new(), String::new());
        for (crd, cases) in crds {
            let name = crate_name(crd);
            scratch.generate(&name, crd)?;
            if let Some((api_version, kind)) = keelgen_verdicts::target(cases) {
                let path = type_path(&scratch.folder.join(&name), api_version, kind)?;
                writeln!(dependencies, "{name} = {{ path = \"../{name}\" }}")?;
                writeln!(arms, "        {name:?} => keelgen_verdicts::serve::<{name}::{path}>(),")?;
            }
            ensure!(crates.insert(crd.to_owned(), name).is_none(), "{} is there twice", crd.display());
        }
        let verdicts = root().join("tests/verdicts");
        let manifest = format!(
            "[package]\nname = \"asker\"\nedition = \"2024\"\n\n[dependencies]\nkeelgen-verdicts = {{ path = {verdicts:?} }}\n{dependencies}"
        );
        let main = format!(
            "fn main() -> std::io::Result<()> {{\n    match std::env::args().nth(1).unwrap_or_default().as_str() {{\n{arms}        other => Err(std::io::Error::other(other)),\n    }}\n}}\n"
        );
        fs::create_dir_all(scratch.folder.join("asker/src"))?;
        fs::write(scratch.folder.join("asker/Cargo.toml"), manifest)?;
        fs::write(scratch.folder.join("asker/src/main.rs"), main)?;
        scratch.set_members(&crates.values().cloned().chain(["asker".to_owned()]).collect::<Vec<_>>())?;

        eprintln!("compiling {} generated crates", crates.len());
        succeed(&mut scratch.cargo(&["clippy", "--quiet", "--workspace", "--keep-going", "--", "-D", "warnings"]))?;
        succeed(&mut scratch.cargo(&["doc", "--quiet", "--workspace", "--no-deps", "--keep-going"]))?;
        succeed(&mut scratch.cargo(&["build", "--quiet", "--package", "asker"]))?;
        println!("{} of {0} generated crates pass clippy and rustdoc with warnings denied", crates.len());
        Ok(Self { crates, scratch })
    }

    pub fn ask(&self, crd: &Path, cases: &[Case]) -> Result<Vec<Answer>> {
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let questions = self.scratch.folder.join("cases.json");
        fs::write(&questions, serde_json::to_vec(cases)?)?;
        let output = Command::new(target().join("debug/asker"))
            .arg(&self.crates[crd])
            .stdin(fs::File::open(questions)?)
            .output()?;
        ensure!(
            output.status.success(),
            "the code of {} failed: {}",
            crd.display(),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

/// Checks a whole folder of CRDs as one crate, a group at a time, as all at once would need too much memory.
pub(super) fn check_as_one(folder: &Path) -> Result<()> {
    let scratch = Scratch::new("whole")?;
    scratch.generate("all", folder)?;
    scratch.set_members(&["all".to_owned()])?;
    let manifest: toml::Table = fs::read_to_string(scratch.folder.join("all/Cargo.toml"))?.parse()?;
    let features = manifest["features"]["default"].as_array().context("the crate has no features")?;
    let features: Vec<_> = features.iter().filter_map(|feature| feature.as_str()).collect();
    for batch in features.chunks(FEATURES_AT_ONCE) {
        let features = format!("kube,latest,{}", batch.join(","));
        succeed(&mut scratch.cargo(&[
            "clippy",
            "--quiet",
            "--no-default-features",
            "--features",
            &features,
            "--",
            "-D",
            "warnings",
        ]))?;
    }
    println!("{} as one crate: all {} modules pass clippy with warnings denied", folder.display(), features.len());
    Ok(())
}

const FEATURES_AT_ONCE: usize = 25;

fn crate_name(crd: &Path) -> String {
    let parts = crd
        .parent()
        .and_then(Path::file_name)
        .into_iter()
        .chain(crd.file_stem())
        .map(|part| part.to_string_lossy().to_lowercase());
    let text = parts.collect::<Vec<_>>().join("_");
    text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The path of a kind's type in a generated crate, from its lock file.
fn type_path(folder: &Path, api_version: &str, kind: &str) -> Result<String> {
    let lock: toml::Table = fs::read_to_string(folder.join("keelgen.lock"))?.parse()?;
    let find = || {
        let module = lock.get("modules")?.get(api_version)?;
        let (name, _) = module
            .get("types")?
            .as_table()?
            .iter()
            .find(|(_, it)| it["at"].get(0).and_then(|at| at.as_str()) == Some(kind))?;
        Some(format!("{}::{name}", module.get("path")?.as_str()?))
    };
    find().with_context(|| format!("{} has no {kind} of {api_version}", folder.display()))
}
