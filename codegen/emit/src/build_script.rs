//! Generation from a build script.

use std::path::PathBuf;

use keelgen_support::document::Diagnostic;

use crate::config::Crate;
use crate::failure::Failure;
use crate::generate::generate_in;
use crate::layout::{Feature, Placement};

/// Generates modules into Cargo's `OUT_DIR`, and tells Cargo to run the build script again when an input changes.
///
/// Use them with `include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));`, and depend on `keelgen-support` and
/// `serde`. To generate two sets of modules, give each a `name`, which replaces `keelgen` in that path. The parts
/// `apply`, `kube` and `kube-webhook` are generated if `features` lists them, or if your crate has an enabled feature of
/// that name.
///
/// If `out` is set, the type names are recorded in a keelgen.lock in that folder, which you should commit. Otherwise
/// they are chosen again on every build, and a change to a schema may change them.
pub fn build(config: &Crate) -> Result<(), Failure> {
    let out_dir =
        std::env::var_os("OUT_DIR").ok_or_else(|| Diagnostic::error("OUT_DIR is not set: is this a build script?"))?;
    let folder = PathBuf::from(out_dir).join(config.name.as_deref().unwrap_or("keelgen"));
    let keeps_names = !config.out.as_os_str().is_empty();
    // `src` never has a lock file, so an earlier build can't affect the names.
    let names_from = if keeps_names { config.resolve(&config.out) } else { folder.join("src") };
    let mut config = config.clone();
    for name in Feature::ALL.map(Feature::name) {
        if std::env::var_os(format!("CARGO_FEATURE_{}", name.to_uppercase().replace('-', "_"))).is_some() {
            config.features.push(name.to_owned());
        }
    }
    let output = generate_in(&config, folder, &names_from, Placement::Included)?;
    output.write()?;
    if keeps_names {
        output.write_lock_to(&names_from)?;
    }
    // Standard output is how a build script talks to Cargo.
    for input in &output.inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for warning in &output.warnings {
        println!("cargo::warning={}", warning.to_string().replace('\n', " "));
    }
    Ok(())
}
