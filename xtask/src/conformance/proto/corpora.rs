//! Generates crates from other projects' .proto files, and compiles them with warnings denied.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use keelgen_support::document::find_files;

use super::install::Installed;
use crate::scratch::Scratch;

/// How many packages of Google Cloud are compiled with `--full`, and without.
const CLOUD_PACKAGES: usize = 30;
const CLOUD_SAMPLE: usize = 3;
/// A package of more files than this is compiled only with `--full`.
const SMALL_PACKAGE: usize = 10;

pub(super) fn check(installed: &Installed, full: bool) -> Result<()> {
    let Installed { python, google, grpc, xds, .. } = installed;
    let for_grpc = [python.clone(), xds.join("envoy-api"), xds.join("xds"), xds.join("protoc-gen-validate")];
    let mut corpora = vec![
        ("googleapis-common-protos".to_owned(), protos(python)?, vec![python.clone()]),
        ("grpc-proto".to_owned(), protos(grpc)?, for_grpc.into()),
    ];
    let mut packages = cloud_packages(google)?;
    packages.retain(|package| full || protos(package).is_ok_and(|files| files.len() <= SMALL_PACKAGE));
    let count = if full { CLOUD_PACKAGES } else { CLOUD_SAMPLE };
    for package in packages.get(..count).context("there are too few small packages")? {
        let name = package.strip_prefix(google)?.to_string_lossy().replace(['/', '_'], "-");
        corpora.push((name, protos(package)?, vec![google.clone()]));
    }

    let scratch = Scratch::new("proto-corpora")?;
    for (name, files, include) in &corpora {
        scratch.generate_with(name, |config| {
            // Envoy's files have protoc-gen-validate's options.
            (config.schemas, config.include, config.ignore_validate_rules) = (files.clone(), include.clone(), true);
        })?;
    }
    scratch.set_members(&corpora.iter().map(|(name, ..)| name.clone()).collect::<Vec<_>>())?;
    scratch.lint(&["--workspace", "--keep-going"])?;
    for (name, files, _) in &corpora {
        println!("{name}: {} files pass clippy and rustdoc with warnings denied", files.len());
    }
    Ok(())
}

fn protos(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = find_files(folder, &["proto"])?;
    ensure!(folder.is_dir() && !files.is_empty(), "{} has no .proto file", folder.display());
    Ok(files)
}

/// The v1 packages of Google Cloud, sampled evenly in alphabetical order.
fn cloud_packages(google: &Path) -> Result<Vec<PathBuf>> {
    let files = protos(&google.join("google/cloud"))?;
    let all: BTreeSet<_> = files.iter().filter_map(|file| file.parent()).filter(|it| it.ends_with("v1")).collect();
    let step = Some(all.len() / CLOUD_PACKAGES).filter(|&step| step > 0).context("there are too few packages")?;
    Ok(all.into_iter().step_by(step).map(Path::to_owned).collect())
}
