//! `cargo xtask drift` checks that generated code is up to date, and that no schema has a breaking change.

use std::process::Command;

use anyhow::{Result, ensure};
use keelgen_drift::report::{Format, Style};
use keelgen_drift::{ALLOW_FILE, FailOn, Request, Sides};

use crate::process::Run;

const WARNINGS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The revision to compare with [default: origin/main or main, or HEAD^ on a clean checkout of that commit]
    #[arg(value_name = "REV")]
    revision: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // This also changes to the repository's root. Its error is returned last, so that it can't hide a breaking change.
    let freshness = crate::codegen::run(&crate::codegen::Arguments { check: true });
    let revision = match &arguments.revision {
        Some(revision) if is_before_history(revision) => {
            eprintln!("{revision} would come before the first commit, so every schema is new");
            return freshness;
        }
        Some(revision) => revision.clone(),
        None => default_revision(),
    };
    eprintln!("comparing the schemas with {revision}");
    let report = keelgen_drift::diff(&Request::new(Sides::Base(revision.clone(), Vec::new())));
    let report = report.map_err(keelgen_emit::Failure::from)?;
    // The allow file covers a whole release, so most of its entries are stale for a later base. Those warnings come
    // last.
    for warning in report.warnings.iter().take(WARNINGS_SHOWN) {
        eprintln!("{warning}");
    }
    if report.warnings.len() > WARNINGS_SHOWN {
        eprintln!(
            "{} more warnings; `keelgen diff --base {revision}` lists them",
            report.warnings.len() - WARNINGS_SHOWN
        );
    }
    if std::env::var_os("GITHUB_ACTIONS").is_some() {
        print!("{}", report.render(Style { format: Format::Github, ..Style::default() }));
    }
    print!("{}", report.render(Style::default()));
    ensure!(
        !report.fails(FailOn::Breaking),
        "a schema has a breaking change; if that is intended, say why in {ALLOW_FILE}"
    );
    freshness
}

fn default_revision() -> String {
    let main = ["origin/main", "main"].into_iter().find(|name| commit(name).is_some()).unwrap_or("HEAD");
    let is_clean = git(&["status", "--porcelain"]).is_some_and(|changes| changes.is_empty());
    // On a clean checkout of main, check the last commit.
    let is_on_main = is_clean && commit(main) == commit("HEAD");
    if is_on_main && commit("HEAD^").is_some() { "HEAD^" } else { main }.to_owned()
}

/// Whether `revision` is the parent of the first commit, or the all-zero hash that CI gives as the base of a first
/// push.
fn is_before_history(revision: &str) -> bool {
    let child = ["^", "^1", "~", "~1"].into_iter().find_map(|suffix| revision.strip_suffix(suffix));
    let has_full_history = git(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "false");
    (revision.len() >= 40 && revision.bytes().all(|digit| digit == b'0'))
        || (has_full_history && commit(revision).is_none() && child.and_then(commit).is_some())
}

fn commit(name: &str) -> Option<String> {
    git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
}

fn git(arguments: &[&str]) -> Option<String> {
    Some(Command::new("git").args(arguments).text().ok()?.trim().to_owned())
}
