//! Checks standalone JSON Schemas against the JSON Schema Test Suite, and against SchemaStore's good and bad files.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use keelgen_model::Model;
use keelgen_support::Options;
use keelgen_support::catalog::{Catalog, Status};
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Source, find_files};
use serde_json::{Value, json};

use crate::process::Run;
use crate::scratch::{Scratch, target};
use crate::{all_of, root};

/// The suite's folders, and the `$schema` that its older schemas leave out.
const DRAFTS: [(&str, &str); 4] = [
    ("draft4", "http://json-schema.org/draft-04/schema#"),
    ("draft7", "http://json-schema.org/draft-07/schema#"),
    ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
    ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
];
/// The address at which the suite expects its folder `remotes`.
const SERVER: &str = "http://localhost:1234";
/// The share of the suite's tests whose schemas may be refused, as they need a meta-schema or a file under another name.
const MAX_REFUSED: f64 = 0.01;
/// Without `--full`, only one in this many of the suite's schemas is compiled.
const SAMPLE_STEP: usize = 7;

struct Group {
    label: String,
    /// The schema, and then the files that it refers to by URL.
    files: Vec<PathBuf>,
    /// Each document, and whether it is valid.
    cases: Vec<(Arc<Source>, bool)>,
}

pub(super) fn run(corpus: &Path, is_full: bool, compiles: bool) -> Result<()> {
    let scratch = Scratch::new("json-schema")?;
    let (mut suite, store) = (suite(&corpus.join("json-schema-suite"), &scratch)?, store(&corpus.join("schemastore"))?);
    let total = count(&suite);
    suite.retain(|group| !is_refused_by_name(group));
    let refused = total - count(&suite);
    ensure!(
        refused as f64 <= MAX_REFUSED * total as f64,
        "the schemas of {refused} of the suite's {total} tests are refused"
    );
    let label = format!("the JSON Schema Test Suite, without {refused} tests that are refused");
    let validated = all_of([validate(&label, &suite), validate("SchemaStore", &store)]);
    if !compiles {
        return validated;
    }
    let sample = suite.iter().filter(|group| group.files.len() == 1).step_by(if is_full { 1 } else { SAMPLE_STEP });
    all_of([validated, generate(&scratch, &Vec::from_iter(sample), &Vec::from_iter(&store))])
}

fn count<'a>(groups: impl IntoIterator<Item = &'a Group>) -> usize {
    groups.into_iter().map(|group| group.cases.len()).sum()
}

fn suite(folder: &Path, scratch: &Scratch) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for (draft, meta_schema) in DRAFTS {
        for file in find_files(&folder.join("tests").join(draft), &["json"])? {
            for mut group in serde_json::from_str::<Vec<Value>>(&fs::read_to_string(&file)?)? {
                if let Some(schema) = group["schema"].as_object_mut() {
                    schema.entry("$schema").or_insert(meta_schema.into());
                }
                let name = format!("schemas/case{}.json", groups.len());
                scratch.write(&name, &group["schema"].to_string())?;
                let case = |test: &Value| {
                    (Source::new(test["description"].to_string(), test["data"].to_string()), test["valid"] == true)
                };
                let cases = group["tests"].as_array().into_iter().flatten().map(case).collect();
                let label = format!("{draft} {} ({name})", group["description"]);
                let remotes = remotes(folder, (draft, meta_schema), group["schema"].to_string(), scratch)?;
                groups.push(Group { label, files: [vec![scratch.folder.join(name)], remotes].concat(), cases });
            }
        }
    }
    ensure!(!groups.is_empty(), "there are no tests in {}", folder.display());
    Ok(groups)
}

fn store(folder: &Path) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for schema in find_files(&folder.join("schemas/json"), &["json"])? {
        let (label, mut cases) = (schema.file_stem().unwrap_or_default().display().to_string(), Vec::new());
        for (tests, is_valid) in [("test", true), ("negative_test", false)] {
            let tests = Some(folder.join(tests).join(&label)).filter(|tests| tests.is_dir());
            for file in tests.map(|tests| find_files(&tests, DOCUMENT_EXTENSIONS)).transpose()?.unwrap_or_default() {
                cases.push((Source::read(&file)?, is_valid));
            }
        }
        groups.extend((!cases.is_empty()).then_some(Group { label, files: vec![schema], cases }));
    }
    ensure!(!groups.is_empty(), "there are no schemas with tests in {}", folder.display());
    Ok(groups)
}

/// Copies the files that a schema names, each with its URL as its `$id`, as a user would download them.
fn remotes(
    folder: &Path,
    (draft, meta_schema): (&str, &str),
    mut text: String,
    scratch: &Scratch,
) -> Result<Vec<PathBuf>> {
    let (folder, mut copies) = (folder.join("remotes"), Vec::new());
    let mut waiting = if text.contains(SERVER) { find_files(&folder, &["json"])? } else { Vec::new() };
    let is_for_other_draft = |part: &str| (part.starts_with("draft") || part == "v1") && part != draft;
    waiting.retain(|file| !file.iter().any(|part| is_for_other_draft(&part.to_string_lossy())));
    while let Some(at) =
        waiting.iter().position(|it| text.contains(&*it.file_name().unwrap_or_default().to_string_lossy()))
    {
        let file = waiting.remove(at);
        let (path, mut remote) =
            (file.strip_prefix(&folder)?.display(), serde_json::from_str::<Value>(&fs::read_to_string(&file)?)?);
        let schema = remote.as_object_mut().context("a remote schema is no object")?;
        schema.entry("$schema").or_insert(meta_schema.into());
        schema.entry(if draft == "draft4" { "id" } else { "$id" }).or_insert(format!("{SERVER}/{path}").into());
        text += &remote.to_string();
        scratch.write(&format!("remotes/{draft}/{path}"), &remote.to_string())?;
        copies.push(scratch.folder.join(format!("remotes/{draft}/{path}")));
    }
    Ok(copies)
}

fn is_refused_by_name(group: &Group) -> bool {
    let is_named = |message: &str| message.contains("can't follow") || message.contains("none of the drafts");
    group.files.len() > 1
        && Model::load(&group.files, &[], &[]).is_err_and(|errors| errors.iter().any(|error| is_named(&error.message)))
}

/// Reads and judges each document as `keelgen validate --schema` does.
fn validate(label: &str, groups: &[Group]) -> Result<()> {
    let mut wrong = Vec::new();
    for group in groups {
        let model = match super::load(&group.files) {
            Ok(model) => model,
            Err(error) => {
                wrong.push(format!("{} is refused: {error}", group.label));
                continue;
            }
        };
        let mut catalog = Catalog::default();
        catalog.add(Vec::from_iter(model.apis.first().map(keelgen_admit::validator)));
        for (source, is_valid) in &group.cases {
            let documents = catalog.documents(source).into_iter();
            let statuses =
                Vec::from_iter(documents.map(|it| it.map(|it| catalog.validate(it, &Options::default()).status())));
            if statuses.is_empty() || statuses.iter().all(|it| matches!(it, Ok(Status::Valid))) != *is_valid {
                wrong.push(format!("{}: {} should be valid: {is_valid}", group.label, source.name()));
            }
        }
    }
    ensure!(wrong.is_empty(), "{label}: {} wrong\n{}", wrong.len(), wrong.join("\n"));
    println!("ok    {label}: `validate` gives all {} verdicts of {} schemas", count(groups), groups.len());
    Ok(())
}

/// Compiles the schemas, compares the verdicts, and reads each of SchemaStore's good files into its type and back.
fn generate(scratch: &Scratch, sample: &[&Group], store: &[&Group]) -> Result<()> {
    let (mut calls, mut cases) = (String::new(), Vec::new());
    for (name, groups) in [("suite", sample), ("store", store)] {
        scratch.generate(name, &Vec::from_iter(groups.iter().map(|group| group.files[0].clone())))?;
        let library =
            fs::read_to_string(scratch.folder.join(name).join("src/lib.rs"))?.replace(char::is_whitespace, "");
        let lock: toml::Table = fs::read_to_string(scratch.folder.join(name).join("keelgen.lock"))?.parse()?;
        let roots = Vec::from_iter(
            library.split("typed::<").skip(1).filter_map(|rest| Some(rest.split_once('>')?.0.trim_end_matches(','))),
        );
        for group in groups {
            let stem = group.files[0].file_stem().unwrap_or_default().display().to_string();
            let module = lock["modules"][&stem]["path"].as_str().context("the lock file has no such module")?;
            // A schema that has only definitions gets no root type.
            let Some(root) = roots.iter().find(|root| root.starts_with(&format!("{module}::"))) else {
                ensure!(name == "suite", "{} has no root type", group.label);
                continue;
            };
            writeln!(calls, "{module:?} => check::<{name}::{root}>(&case),")?;
            cases.extend(group.cases.iter().map(|(source, is_valid)| {
                json!({"module": module, "name": source.name(), "text": source.text(), "valid": is_valid, "kept": name == "store"})
            }));
        }
    }
    scratch.write("runner/src/main.rs", &include_str!("json_schema_runner.rs.in").replace("/* calls */", &calls))?;
    let support = format!("keelgen-support = {{ path = {:?}, features = [\"documents\"] }}", root().join("support"));
    let dependencies = format!("{support}\nstore = {{ path = \"../store\" }}\nsuite = {{ path = \"../suite\" }}\n");
    scratch.add_program("runner", Path::new("src/main.rs"), &dependencies)?;
    scratch.set_members(&["runner", "store", "suite"].map(str::to_owned))?;
    let built = scratch.cargo(&["build", "--quiet", "--workspace", "--keep-going"]).output()?;
    let said = String::from_utf8_lossy(&built.stderr);
    ensure!(built.status.success() && !said.contains("warning"), "generated code does not compile cleanly:\n{said}");

    let wrong =
        Command::new(target().join("debug/runner")).bytes(&serde_json::to_vec(&cases)?).context("the runner failed")?;
    ensure!(wrong.is_empty(), "generated code is wrong:\n{}", String::from_utf8_lossy(&wrong));
    let (schemas, good) = (sample.len() + store.len(), store.iter().flat_map(|it| &it.cases).filter(|it| it.1).count());
    println!(
        "ok    standalone schemas: {schemas} compile without a warning, give {} verdicts, and keep {good} good files",
        cases.len()
    );
    Ok(())
}
