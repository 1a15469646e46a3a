//! Generation from a build script.

use std::path::PathBuf;

use keelgen_support::document::Diagnostic;

use crate::config::Crate;
use crate::failure::Failure;
use crate::generate::generate_in;
use crate::package::Layout;

/// Generates modules into Cargo's `OUT_DIR`, and tells Cargo to run the build script again when an input changes.
///
/// The crate then has `include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));`, and depends on `keelgen-support`
/// and `serde`. To have two sets of modules, give each a `name`, which takes the place of `keelgen` in that path. If
/// the crate has a feature `kube` that is on, kinds are kube-rs resources.
///
/// Names are kept in the keelgen.lock of the folder `out`, if one is set: commit it. Without one they are chosen afresh
/// on every build, and a change to a schema may change them.
pub fn build(config: &Crate) -> Result<(), Failure> {
    let out_dir =
        std::env::var_os("OUT_DIR").ok_or_else(|| Diagnostic::error("OUT_DIR is not set: is this a build script?"))?;
    let folder = PathBuf::from(out_dir).join(config.name.as_deref().unwrap_or("keelgen"));
    let keeps_names = !config.out.as_os_str().is_empty();
    // No lock file is ever in `src`, so that what an earlier build left has no say.
    let names_from = if keeps_names { config.resolve(&config.out) } else { folder.join("src") };
    let output = generate_in(
        config,
        folder,
        &names_from,
        Layout::Included { kube: std::env::var_os("CARGO_FEATURE_KUBE").is_some() },
    )?;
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
