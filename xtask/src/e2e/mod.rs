//! `cargo xtask e2e` checks the output of `keelgen` with real programs such as cloud-init and kubeadm.
//!
//! Those programs and the rendered commands run only in a [`Sandbox`](sandbox::Sandbox).

mod aks;
mod apiserver;
mod apply;
mod chart;
mod ck8s;
mod classes;
mod cluster;
mod conversions;
mod corpus;
mod failure;
mod k0s;
mod keelgen;
mod mutants;
mod node;
mod operator;
mod reading;
mod reference_tools;
mod sandbox;
mod types;
mod witnesses;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use keelgen_support::document::find_files;
use keelgen_support::parallel;

use self::reference_tools::ReferenceTools;
pub use self::reference_tools::{CURRENT, install_kubernetes};
use crate::build;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of real templates and recorded API server responses [default: ../shared/corpus]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// How many randomly mutated templates to validate with each kubeadm release
    #[arg(long, value_name = "COUNT", default_value_t = 200)]
    mutants: usize,
    /// Run only the checks whose name contains this text
    filter: Option<String>,
}

/// The inputs that all checks share.
struct Context {
    tools: ReferenceTools,
    corpus: PathBuf,
    keelgen: PathBuf,
    mutants: usize,
}

type Body = dyn Fn(&Context) -> Result<String> + Sync;

/// One independent check. On success, it returns a summary of what it measured.
struct Check {
    name: String,
    body: Box<Body>,
}

impl Check {
    fn new(name: impl Into<String>, body: impl Fn(&Context) -> Result<String> + Sync + 'static) -> Self {
        Self { name: name.into(), body: Box::new(body) }
    }
}

/// Installs the reference tools and runs the checks in parallel.
pub fn run(arguments: &Arguments) -> Result<()> {
    let corpus = crate::corpus(arguments.corpus.as_deref())?;
    // The slowest checks start first.
    let mut checks = vec![Check::new("generated types through kube-rs", types::check)];
    checks.push(Check::new("operator", operator::check));
    checks.extend(cluster::checks());
    checks.push(Check::new("witnesses", witnesses::check));
    checks.push(Check::new("conversions", conversions::check));
    checks.push(Check::new("Helm chart", chart::check));
    checks.extend(mutants::checks());
    checks.push(Check::new("YAML as kubectl reads it", reading::check));
    checks.extend(k0s::checks());
    checks.extend(corpus::checks(&corpus)?);
    checks.extend(classes::checks(&corpus)?);
    checks.extend(aks::checks());
    checks.extend(ck8s::checks());
    checks.extend(apply::checks());
    checks.extend(failure::checks());
    checks.retain(|check| arguments.filter.as_ref().is_none_or(|filter| check.name.contains(filter)));
    ensure!(!checks.is_empty(), "no check matches the filter");

    let start = Instant::now();
    let context = Context {
        tools: ReferenceTools::install()?,
        corpus,
        keelgen: build(&["--bin", "keelgen"])?,
        mutants: arguments.mutants,
    };
    let results = parallel::map(&checks, |check| crate::report(&check.name, (check.body)(&context)));
    let failed = results.into_iter().filter(|passed| !passed).count();
    ensure!(failed == 0, "{failed} of {} checks failed", checks.len());
    println!("{} checks passed in {} s", checks.len(), start.elapsed().as_secs());
    Ok(())
}

/// The file names of a provider's templates. Fails if any of `required` is missing.
fn templates(corpus: &Path, provider: &str, required: &[&str]) -> Result<Vec<String>> {
    let folder = corpus.join("manifests").join(provider);
    let files = find_files(&folder, &["yaml"])?;
    let names: Vec<String> = files.iter().filter_map(|file| Some(file.file_name()?.to_str()?.into())).collect();
    let missing: Vec<_> = required.iter().filter(|name| !names.iter().any(|found| found == *name)).collect();
    ensure!(!names.is_empty() && missing.is_empty(), "{} lacks templates: {missing:?}", folder.display());
    Ok(names)
}
