//! Checks `keelgen diff` against the corpus of schema changes, and against buf and actionlint.

pub mod pairs;
mod protobuf;
mod shuffle;
mod soundness;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use keelgen_drift::Finding;
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Source, find_files};
use keelgen_support::parallel;
use serde_json::{Value, json};

use self::pairs::{Pair, compare};

/// The percentage of breaking findings about a document's content that must have a witness.
const WITNESSED_PERCENT: usize = 90;

/// Without `--full`, only one in this many third-party CRDs is shuffled.
const SAMPLE_STEP: usize = 5;

/// How the manual refers to the action.
const ACTION: &str = "OWNER/keelgen@REF";

pub fn run(corpus: &Path, is_full: bool) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let checks: [(&str, &dyn Fn() -> Result<String>); 6] = [
        ("expected findings", &|| expected_findings(corpus, scratch.path())),
        ("shuffled CRDs", &|| shuffled_crds(corpus, scratch.path(), if is_full { 1 } else { SAMPLE_STEP })),
        ("random changes", &|| soundness::check(corpus, scratch.path(), if is_full { 10_000 } else { 1_000 })),
        ("protobuf pairs", &|| protobuf::pairs(scratch.path())),
        ("protobuf eras", &|| protobuf::eras(&corpus.join("../spec/apis"), scratch.path())),
        ("workflows", &|| workflows(scratch.path())),
    ];
    let mut failures = 0;
    for (name, check) in checks {
        failures += usize::from(!crate::report(&format!("drift, {name}"), check()));
    }
    ensure!(failures == 0, "{failures} of the drift checks failed");
    Ok(())
}

/// A command for buf or actionlint. The levels in docs/drift.md match this release of buf.
pub(super) fn tool(program: &str) -> Result<Command> {
    Ok(Command::new(crate::cache::conda("buf", &["--no-deps"], "buf=1.66 actionlint")?.join("bin").join(program)))
}

fn expected_findings(corpus: &Path, scratch: &Path) -> Result<String> {
    let pairs = pairs::all(corpus, scratch)?;
    let (mut faults, mut total, mut about_content, mut unwitnessed) = (Vec::new(), 0, 0, Vec::new());
    for Pair { name, old, new, expected } in &pairs {
        let findings = compare(old, new)?;
        let has_paths = expected.iter().all(|(path, ..)| !path.is_empty());
        let row =
            |it: &Finding| (if has_paths { it.path.clone() } else { String::new() }, it.class.to_string(), it.breaking);
        let found: BTreeSet<_> = findings.iter().map(row).collect();
        ensure!(found.len() == findings.len(), "{name} has a finding twice");
        faults.extend(expected.difference(&found).map(|row| format!("{name}: missed {row:?}")));
        faults.extend(found.difference(expected).map(|row| format!("{name}: unexpected {row:?}")));
        total += findings.len();
        for finding in findings.iter().filter(|it| it.breaking && it.path.contains('$')) {
            about_content += 1;
            if finding.witness.is_none() {
                unwitnessed.push(format!("\n        none for {} in {name} {}", finding.class, finding.path));
            }
        }
    }
    ensure!(faults.is_empty(), "\n{}", faults.join("\n"));
    let witnessed = about_content - unwitnessed.len();
    let listed = unwitnessed.concat();
    let measured = format!(
        "{} pairs give their {total} findings; {witnessed} of {about_content} breaks have a witness{listed}",
        pairs.len()
    );
    ensure!(about_content > 0 && witnessed * 100 >= about_content * WITNESSED_PERCENT, "{measured}");
    Ok(measured)
}

fn shuffled_crds(corpus: &Path, scratch: &Path, step: usize) -> Result<String> {
    let files = find_files(&corpus.join("crds"), DOCUMENT_EXTENSIONS)?;
    let files: Vec<_> = files.into_iter().step_by(step).zip(0..).collect();
    ensure!(files.len() > 1, "there are no CRDs in {}", corpus.display());
    let check = |(file, index): &(PathBuf, u64)| -> Result<()> {
        for (extension, text) in shuffle::as_yaml_and_json(file, *index)? {
            let copy = scratch.join(format!("{index}.{extension}"));
            fs::write(&copy, text)?;
            let findings = compare(file, &copy)?;
            let found: Vec<_> = findings.iter().map(|it| format!("{} at {}", it.class, it.path)).collect();
            ensure!(found.is_empty(), "{} as shuffled {extension} gives {found:?}", file.display());
        }
        Ok(())
    };
    crate::all_of(parallel::map(&files, check))?;
    Ok(format!("{} CRDs give no finding against themselves shuffled, as YAML and as JSON", files.len()))
}

/// Runs actionlint on the repository's workflows, and on those in docs/drift.md with the action that they use.
fn workflows(scratch: &Path) -> Result<String> {
    let (project, manual) = (scratch.join("project"), crate::read("docs/drift.md")?);
    let folder = project.join(".github/workflows");
    fs::create_dir_all(&folder)?;
    fs::create_dir(project.join(".git"))?;
    fs::copy(crate::root().join("action.yml"), project.join("action.yml"))?;
    let mut count = 0;
    for file in fs::read_dir(crate::root().join(".github/workflows"))? {
        fs::copy(file?.path(), folder.join(format!("{count}.yml")))?;
        count += 1;
    }
    let blocks = manual.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let documented: Vec<_> = blocks.filter(|block| block.contains("\njobs:")).collect();
    ensure!(
        documented.iter().any(|workflow| workflow.contains(ACTION)),
        "no workflow in docs/drift.md uses the action"
    );
    // actionlint checks only the outline of an action, so its steps are also checked as those of a workflow.
    let action = Source::read(&project.join("action.yml"))?.documents().next().context("action.yml is empty")??.value;
    let input = |(name, _): (&String, _)| (name.clone(), json!({"type": "string"}));
    let inputs = Value::from_iter(action["inputs"].as_object().into_iter().flatten().map(input));
    let job = json!({"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]});
    let steps =
        serde_saphyr::to_string(&json!({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}))?;
    for workflow in documented.into_iter().map(|workflow| workflow.replace(ACTION, "./")).chain([steps]) {
        fs::write(folder.join(format!("{count}.yml")), workflow)?;
        count += 1;
    }
    crate::succeed(tool("actionlint")?.current_dir(&project))?;
    Ok(format!("actionlint accepts action.yml and {count} workflows"))
}
