//! `cargo xtask e2e`: real programs judge what `keelgen` makes.
//!
//! Judges and rendered commands run only in a [`Sandbox`](sandbox::Sandbox).

mod aks;
mod apiserver;
mod apply;
mod ck8s;
mod cluster;
mod corpus;
mod failure;
mod judges;
mod k0s;
mod keelgen;
mod node;
mod process;
mod reading;
mod sandbox;
mod types;
mod witnesses;

use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use judges::Judges;
use process::Run;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of real templates and recorded verdicts.
    #[arg(long, value_name = "DIR", default_value = "../shared/corpus")]
    corpus: PathBuf,
    /// Run only the checks whose name holds this text.
    filter: Option<String>,
}

/// What every check is given.
struct Context {
    judges: Judges,
    corpus: PathBuf,
    keelgen: PathBuf,
}

type Body = dyn Fn(&Context) -> Result<String> + Send;

/// One independent check. It returns what it measured.
struct Check {
    name: String,
    body: Box<Body>,
}

impl Check {
    fn new(name: String, body: impl Fn(&Context) -> Result<String> + Send + 'static) -> Self {
        Self { name, body: Box::new(body) }
    }
}

/// Installs the judges and runs the checks, one on each core.
pub fn run(arguments: &Arguments) -> Result<()> {
    // The longest first.
    let mut checks = types::checks();
    checks.extend(cluster::checks());
    checks.extend(witnesses::checks());
    checks.extend(reading::checks());
    checks.extend(k0s::checks());
    checks.extend(corpus::checks(&arguments.corpus)?);
    checks.extend(aks::checks());
    checks.extend(ck8s::checks());
    checks.extend(apply::checks());
    checks.extend(failure::checks());
    checks.retain(|check| arguments.filter.as_ref().is_none_or(|filter| check.name.contains(filter)));
    ensure!(!checks.is_empty(), "no check has such a name");

    let start = Instant::now();
    let context = Context {
        judges: Judges::install()?,
        corpus: arguments.corpus.canonicalize()?,
        keelgen: build(&["--bin", "keelgen"])?,
    };
    let (total, queue) = (checks.len(), Mutex::new(checks.into_iter()));
    let work = || std::iter::from_fn(|| queue.lock().ok()?.next()).filter(|check| passes(check, &context)).count();
    let passed: usize = thread::scope(|scope| {
        let workers: Vec<_> =
            (0..thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        workers.into_iter().filter_map(|worker| worker.join().ok()).sum()
    });
    ensure!(passed == total, "{} of {total} checks failed", total - passed);
    println!("{total} checks passed in {} s", start.elapsed().as_secs());
    Ok(())
}

fn passes(check: &Check, context: &Context) -> bool {
    let result = (check.body)(context);
    match &result {
        Ok(measured) => println!("ok    {}: {measured}", check.name),
        Err(error) => println!("FAIL  {}: {error:#}", check.name),
    }
    result.is_ok()
}

/// Builds a package's binary, and returns its path.
fn build(package: &[&str]) -> Result<PathBuf> {
    let mut cargo = crate::cargo();
    cargo.args(["build", "--message-format", "json-render-diagnostics"]).args(package);
    let executable =
        |line: &str| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    cargo.text()?.lines().rev().find_map(executable).context("cargo built no binary")
}
