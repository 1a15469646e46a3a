//! `cargo xtask conformance` compares both validators with recorded kube-apiserver responses, and our protobuf support
//! with other implementations.

mod crates;
pub mod drift;
mod installation;
mod json_schema;
mod names;
mod options;
pub mod proto;
mod protovalidate;
mod tally;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use keelgen_model::Model;
use keelgen_support::document::{DOCUMENT_EXTENSIONS, find_files};
use keelgen_verdicts::{Answer, Case, Route};

use self::tally::Tally;
use crate::all_of;

/// Without `--full`, only one in this many third-party CRDs is compiled.
const SAMPLE_STEP: usize = 25;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder with the recorded responses in verdicts/, and their CRDs [default: ../shared/corpus]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Also use the recorded responses in this folder. Each NAME.jsonl or NAME.jsonl.gz refers to the CRDs in the
    /// corpus folder NAME
    #[arg(long, value_name = "DIR")]
    verdicts: Vec<PathBuf>,
    /// Compile every CRD instead of a sample, both separately and as one crate
    #[arg(long)]
    full: bool,
    /// Compile nothing, and only compare the run-time validator with the recorded responses
    #[arg(long, conflicts_with = "full")]
    admit_only: bool,
    /// Only check `keelgen diff`, using its corpus, buf and actionlint
    #[arg(long, conflicts_with_all = ["admit_only", "only"])]
    drift_only: bool,
    /// Only check the CRDs whose path contains this text, and also run clippy and rustdoc on their code
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Only run the protobuf checks, which need no corpus and install their own files and tools
    #[arg(long, conflicts_with_all = ["admit_only", "drift_only", "only"])]
    proto_only: bool,
    /// Only check standalone JSON Schemas, with the JSON Schema Test Suite and the files from SchemaStore
    #[arg(long, conflicts_with_all = ["drift_only", "only", "proto_only"])]
    json_schema_only: bool,
    /// Only run protovalidate's conformance cases
    #[arg(long, conflicts_with_all = ["drift_only", "json_schema_only", "only", "proto_only"])]
    protovalidate_only: bool,
}

/// One file of recorded responses.
struct Suite {
    name: String,
    /// The name in the report. It differs for a suite from `--verdicts`, so that such suites are counted separately.
    label: String,
    /// The cases for each CRD in the suite's folder. A CRD that the server rejects has none.
    crds: BTreeMap<PathBuf, Vec<Case>>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.proto_only {
        return proto::run(arguments.full);
    }
    let corpus = crate::corpus(arguments.corpus.as_deref())?;
    if arguments.drift_only {
        return drift::run(&corpus, arguments.full);
    }
    let json_schema = || json_schema::run(&corpus, arguments.full, !arguments.admit_only);
    if arguments.json_schema_only {
        return json_schema();
    }
    let protovalidate = || protovalidate::run(&corpus, !arguments.admit_only);
    if arguments.protovalidate_only {
        return protovalidate();
    }
    let is_whole_run = !arguments.admit_only && arguments.only.is_none() && arguments.verdicts.is_empty();
    let drift = if is_whole_run { drift::run(&corpus, arguments.full) } else { Ok(()) };
    let proto = if is_whole_run { proto::run(arguments.full) } else { Ok(()) };
    let names = if is_whole_run { names::check(&corpus.join("crds")) } else { Ok(()) };
    all_of([
        drift,
        proto,
        names,
        if is_whole_run { all_of([json_schema(), protovalidate()]) } else { Ok(()) },
        against_verdicts(arguments, &corpus),
    ])
}

fn against_verdicts(arguments: &Arguments, corpus: &Path) -> Result<()> {
    let mut suites = read_suites(corpus, &corpus.join("verdicts"), "")?;
    for folder in &arguments.verdicts {
        suites.extend(read_suites(corpus, folder, "extra ")?);
    }
    if let Some(only) = &arguments.only {
        for suite in &mut suites {
            suite.crds.retain(|path, _| path.to_string_lossy().contains(only));
        }
    }

    let mut admit = Tally::new(Route::Admit);
    for suite in &suites {
        for (crd, cases) in &suite.crds {
            admit.add(&suite.label, cases, &ask_admit(crd, cases)?)?;
        }
    }
    let admit = all_of([admit.finish(), installation::run(&suites)]);
    if arguments.admit_only {
        return admit;
    }

    let generated = ask_generated(&suites, arguments);
    let options = if arguments.only.is_none() {
        let built = options::build_with_features(&options::sample(&suites, arguments.full)?);
        all_of([built, options::build_with_oldest_rust(corpus)])
    } else {
        Ok(())
    };
    let as_one = if arguments.full { crates::check_as_one(&corpus.join("crds")) } else { Ok(()) };
    all_of([admit, generated, options, as_one])
}

fn ask_generated(suites: &[Suite], arguments: &Arguments) -> Result<()> {
    let is_sample = !arguments.full && arguments.only.is_none();
    let step = |suite: &Suite| if suite.name == "crds" && is_sample { SAMPLE_STEP } else { 1 };
    let chosen = suites.iter().flat_map(|suite| suite.crds.iter().step_by(step(suite)).map(move |crd| (suite, crd)));
    let (mut seen, mut crds) = (BTreeSet::new(), Vec::new());
    for (_, (crd, cases)) in chosen.clone() {
        if seen.insert(crd) {
            crds.push((crd.as_path(), cases.as_slice()));
        }
    }
    // Linting is normally skipped here, because `--full` lints all the code as one crate and the tests lint their
    // fixtures.
    let compiled = crates::Compiled::build(&crds, ("plain", |_| {}), arguments.only.is_some())?;
    let mut tally = Tally::new(Route::Generated);
    for (suite, (crd, cases)) in chosen {
        tally.add(&suite.label, cases, &compiled.ask(crd, cases)?)?;
    }
    if arguments.only.is_none() {
        options::ask_with_kubernetes_types(&options::sample(suites, arguments.full)?, &mut tally)?;
    }
    tally.finish()
}

fn read_suites(corpus: &Path, verdicts: &Path, label_prefix: &str) -> Result<Vec<Suite>> {
    ensure!(verdicts.is_dir(), "there are no verdicts in {}; give the corpus folder with --corpus", verdicts.display());
    let mut suites = Vec::new();
    for file in find_files(verdicts, &["gz", "jsonl"])? {
        let name = file.file_prefix().and_then(|name| name.to_str()).context("a file has no name")?.to_owned();
        let folder = [corpus.join(&name), corpus.join("..").join(&name)].into_iter().find(|folder| folder.is_dir());
        let folder = folder.with_context(|| format!("the corpus has no folder for {}", file.display()))?;
        let mut crds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for case in keelgen_verdicts::read(&file).with_context(|| format!("can't read {}", file.display()))? {
            crds.entry(folder.join(&case.crd)).or_default().push(case);
        }
        let folders: BTreeSet<_> = crds.keys().filter_map(|crd| crd.parent().map(Path::to_owned)).collect();
        for folder in &folders {
            for crd in find_files(folder, DOCUMENT_EXTENSIONS)?.into_iter().filter(|it| it.parent() == Some(folder)) {
                crds.entry(crd).or_default();
            }
        }
        suites.push(Suite { label: format!("{label_prefix}{name}"), name, crds });
    }
    ensure!(!suites.is_empty(), "there are no verdicts in {}", verdicts.display());
    Ok(suites)
}

fn load(schemas: &[PathBuf]) -> Result<Model> {
    Ok(Model::load(schemas, &[], &[]).map_err(keelgen_emit::Failure::from)?)
}

fn ask_admit(crd: &Path, cases: &[Case]) -> Result<Vec<Answer>> {
    let model = load(&[crd.to_owned()])?;
    let Some((api_version, _)) = keelgen_verdicts::target(cases) else { return Ok(Vec::new()) };
    let api = model.apis.iter().find(|api| api.kind.as_ref().is_some_and(|kind| kind.api_version == api_version));
    let validator = keelgen_admit::validator(api.with_context(|| format!("{} has no {api_version}", crd.display()))?);
    Ok(cases.iter().map(|case| case.ask(&*validator)).collect())
}
