//! `cargo xtask drift`: generated code is fresh, and no contract breaks.

use std::process::Command;

use anyhow::{Result, ensure};
use keelgen_drift::report::{Format, Style};
use keelgen_drift::{ALLOW_FILE, FailOn, Request, Sides};

use crate::process::Run;

const WARNINGS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The revision to compare with [default: origin/main or main, or the commit before if nothing differs from that]
    #[arg(value_name = "REV")]
    revision: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // This also moves to the repository's root. A stale crate should not hide a break, so both are told.
    let freshness = crate::codegen::run(&crate::codegen::Arguments { check: true });
    let revision = match &arguments.revision {
        Some(revision) if is_before_history(revision) => {
            eprintln!("{revision} would come before the first commit, so every contract is new");
            return freshness;
        }
        Some(revision) => revision.clone(),
        None => usual_revision(),
    };
    eprintln!("comparing the contracts with {revision}");
    let report = keelgen_drift::diff(&Request::new(Sides::Base(revision.clone(), Vec::new())));
    let report = report.map_err(keelgen_emit::Failure::from)?;
    // The allow file covers a whole release, so against a later commit most of it is stale. Those warnings come last.
    report.warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| eprintln!("{warning}"));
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
    ensure!(!report.fails(FailOn::Breaking), "a contract breaks; if that is intended, say why in {ALLOW_FILE}");
    freshness
}

fn usual_revision() -> String {
    let main = ["origin/main", "main"].into_iter().find(|name| commit(name).is_some()).unwrap_or("HEAD");
    let is_clean = git(&["status", "--porcelain"]).is_some_and(|changes| changes.is_empty());
    // On main itself the last commit is what there is to check.
    let is_on_main = is_clean && commit(main) == commit("HEAD");
    if is_on_main && commit("HEAD^").is_some() { "HEAD^" } else { main }.to_owned()
}

/// Whether this is the parent of a first commit, or the zeros that a first push has for one.
fn is_before_history(revision: &str) -> bool {
    let child = ["^", "^1", "~", "~1"].into_iter().find_map(|suffix| revision.strip_suffix(suffix));
    let is_whole = git(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "false");
    (revision.len() >= 40 && revision.bytes().all(|digit| digit == b'0'))
        || (is_whole && commit(revision).is_none() && child.and_then(commit).is_some())
}

fn commit(name: &str) -> Option<String> {
    git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
}

fn git(arguments: &[&str]) -> Option<String> {
    Some(Command::new("git").args(arguments).text().ok()?.trim().to_owned())
}
