//! Generates a crate for each CRD, compiles them with warnings denied, and validates documents with them.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use keelgen_emit::Crate;
use keelgen_verdicts::{Answer, Case};

use crate::process::Run;
use crate::root;
use crate::scratch::{Scratch, target};

/// Writes a program that runs cases through generated types. `kinds` has each crate's name and the type's path in it.
fn write_case_runner(scratch: &Scratch, name: &str, kinds: &[(String, String)]) -> Result<()> {
    let mut dependencies = format!("keelgen-verdicts = {{ path = {:?} }}\n", root().join("tests/verdicts"));
    let mut main =
        "fn main() -> std::io::Result<()> {\nlet name = std::env::args().nth(1).unwrap_or_default();\n".to_owned();
    for (name, path) in kinds {
        writeln!(dependencies, "{name} = {{ path = \"../{name}\" }}")?;
        writeln!(main, "if name == {name:?} {{ return keelgen_verdicts::serve::<{name}::{path}>(); }}")?;
    }
    scratch.add_program(name, Path::new("src/main.rs"), &dependencies)?;
    scratch.write(&format!("{name}/src/main.rs"), &(main + "Err(std::io::Error::other(name))\n}\n"))
}

/// The compiled programs, each of which contains the generated code of several CRDs.
pub(super) struct Compiled {
    /// For each CRD, the names of its crate and of the program that contains it.
    crates: HashMap<PathBuf, (String, String)>,
}

/// A single program for all the crates would compile on one core and use most of the memory.
const CRATES_PER_PROGRAM: usize = 12;

impl Compiled {
    /// `settings` names the workspace, and changes each crate's settings. With `lints`, clippy and rustdoc run too.
    pub fn build(crds: &[(&Path, &[Case])], settings: (&str, fn(&mut Crate)), lints: bool) -> Result<Self> {
        let (scratch, mut crates, mut members) = (Scratch::new(settings.0)?, HashMap::new(), Vec::new());
        for (number, batch) in crds.chunks(CRATES_PER_PROGRAM).enumerate() {
            let (program, mut kinds) = (format!("{}{number}", settings.0), Vec::new());
            for &(crd, cases) in batch {
                let name = crate_name(crd);
                scratch.generate_with(&name, |config| {
                    config.schemas.push(crd.to_owned());
                    settings.1(config);
                })?;
                if let Some((api_version, kind)) = keelgen_verdicts::target(cases) {
                    kinds.push((name.clone(), type_path(&scratch.folder.join(&name), api_version, kind)?));
                }
                ensure!(!members.contains(&name), "two CRDs would both be the crate {name}");
                members.push(name.clone());
                crates.insert(crd.to_owned(), (name, program.clone()));
            }
            write_case_runner(&scratch, &program, &kinds)?;
            members.push(program);
        }
        scratch.set_members(&members)?;

        eprintln!("compiling {} generated crates", crates.len());
        let built = scratch.cargo(&["build", "--quiet", "--workspace", "--keep-going"]).output()?;
        let said = String::from_utf8_lossy(&built.stderr);
        ensure!(
            built.status.success() && !said.contains("warning"),
            "generated code does not compile cleanly:\n{said}"
        );
        if lints {
            scratch.lint(&["--workspace", "--keep-going"])?;
        }
        let also = if lints { ", and pass clippy and rustdoc" } else { "" };
        println!("{} generated crates compile without a warning{also}", crates.len());
        Ok(Self { crates })
    }

    pub fn ask(&self, crd: &Path, cases: &[Case]) -> Result<Vec<Answer>> {
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let (name, program) = &self.crates[crd];
        let answers = Command::new(target().join("debug").join(program)).arg(name).bytes(&serde_json::to_vec(cases)?);
        Ok(serde_json::from_slice(&answers.with_context(|| format!("the code of {} failed", crd.display()))?)?)
    }
}

/// Lints a whole folder of CRDs as one crate, with the features `apply` and `kube`. Modules are enabled in batches to limit memory
/// use.
pub(super) fn check_as_one(folder: &Path) -> Result<()> {
    const FEATURES_AT_ONCE: usize = 25;
    let scratch = Scratch::new("whole")?;
    scratch.generate("all", &[folder.to_owned()])?;
    scratch.set_members(&["all".to_owned()])?;
    let manifest: toml::Table = fs::read_to_string(scratch.folder.join("all/Cargo.toml"))?.parse()?;
    let features = manifest["features"]["default"].as_array().context("the crate has no features")?;
    let features: Vec<_> = features.iter().filter_map(|feature| feature.as_str()).collect();
    let mut failed = 0;
    for batch in features.chunks(FEATURES_AT_ONCE) {
        let enabled = format!("apply,kube,latest,{}", batch.join(","));
        if let Err(error) = scratch.lint(&["--no-default-features", "--features", &enabled]) {
            eprintln!("{error}");
            failed += 1;
        }
    }
    ensure!(failed == 0, "{failed} sets of the crate's features fail");
    println!("{} as one crate: all {} modules pass clippy and rustdoc", folder.display(), features.len());
    Ok(())
}

fn crate_name(crd: &Path) -> String {
    let folder = crd.parent().and_then(Path::file_name).unwrap_or_default();
    let text = format!("{}_{}", folder.display(), crd.file_stem().unwrap_or_default().display()).to_lowercase();
    text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The path of a kind's type in a generated crate, from its lock file.
fn type_path(folder: &Path, api_version: &str, kind: &str) -> Result<String> {
    let lock: toml::Table = fs::read_to_string(folder.join("keelgen.lock"))?.parse()?;
    let find = || {
        let module = lock.get("modules")?.get(api_version)?;
        let types = module.get("types")?.as_table()?;
        let (name, _) = types.iter().find(|(_, it)| it["at"].get(0).and_then(|at| at.as_str()) == Some(kind))?;
        Some(format!("{}::{name}", module.get("path")?.as_str()?))
    };
    find().with_context(|| format!("{} has no {kind} of {api_version}", folder.display()))
}
