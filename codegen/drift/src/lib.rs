//! Compares two sets of CRDs, JSON Schemas and protobuf files, and proves what breaks.
//!
//! [`diff`] loads both sides, pairs their schemas, classifies each change, searches for a witness of each break, and
//! asks the generator what becomes of the Rust types. docs/drift.md is the manual.
//!
//! This crate serves keelgen's own, and changes with them. What users rely on is the reports and the allow file.

mod allow;
mod class;
mod documents;
mod effect;
pub mod explain;
mod finding;
mod proto;
pub mod report;
mod rust;
mod schema;
mod side;
mod witness;

use std::path::PathBuf;
use std::sync::Arc;

pub use allow::ALLOW_FILE;
pub use class::Class;
pub use documents::{Documents, HurtDocument};
pub use effect::{Effect, Fate};
pub use finding::{Finding, RustChange, RustImpact, Witness};
use keelgen_emit::Config;
use keelgen_support::document::{Diagnostic, Source};
pub use proto::ProtoLevel;
pub use report::{FailOn, Report};
use side::Side;

/// Where the two sides are.
#[derive(Clone, Debug)]
pub enum Sides {
    /// The old and the new: each a file, a folder, a keelgen.toml, `REV:PATH` or `REV`.
    Two(PathBuf, PathBuf),
    /// A revision, whose merge base with HEAD is compared with the disk: at these paths, or with none in all of
    /// keelgen.toml.
    Base(String, Vec<PathBuf>),
}

/// What to compare, and how. Paths and git start from the working folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Where the two sides are.
    pub sides: Sides,
    /// The keelgen.toml of a side that names no path.
    pub config: PathBuf,
    /// Folders in which protobuf imports are sought.
    pub includes: Vec<PathBuf>,
    /// Rules files for both sides, unless they have a keelgen.toml.
    pub rules: Vec<PathBuf>,
    /// Holds this version of the old side against that version of the new, and not each against its namesake.
    pub versions: Option<[String; 2]>,
    /// Which of protobuf's encodings must keep working.
    pub proto_level: ProtoLevel,
    /// The allow file. With none, a `--base` of a whole project reads the [`ALLOW_FILE`] beside its keelgen.toml.
    pub allow: Option<PathBuf>,
    /// Manifests to run through both sides.
    pub documents: Option<Vec<Arc<Source>>>,
}

impl Request {
    /// A plain comparison.
    pub fn new(sides: Sides) -> Self {
        let (includes, rules, versions, proto_level, allow, documents) = Default::default();
        Self { sides, config: Config::FILE_NAME.into(), includes, rules, versions, proto_level, allow, documents }
    }

    fn allow_file(&self) -> Option<PathBuf> {
        let is_whole_project = matches!(&self.sides, Sides::Base(_, paths) if paths.is_empty());
        let usual = Some(self.config.with_file_name(ALLOW_FILE)).filter(|path| is_whole_project && path.exists());
        self.allow.clone().or(usual)
    }
}

/// Compares the two sides.
///
/// # Errors
/// Every reason why a side, the allow file or a manifest can't be read, or why there is nothing to compare.
pub fn diff(request: &Request) -> Result<Report, Vec<Diagnostic>> {
    let allowed = request
        .allow_file()
        .map(|path| allow::parse(&Source::read(&path).map_err(|error| vec![error])?))
        .transpose()?;
    let [old, new] = side::load(request)?;
    let mut report = compare(&old, &new, request)?;
    report.warnings.extend(old.warnings.into_iter().chain(new.warnings));
    report.warnings.extend(allow::apply(&allowed.unwrap_or_default(), &mut report.findings));
    report.sort();
    Ok(report)
}

fn compare(old: &Side, new: &Side, request: &Request) -> Result<Report, Vec<Diagnostic>> {
    let mut contracts = schema::pairing::contracts(old, new, request.versions.as_ref());
    if let Some([was, is]) = &request.versions {
        contracts.retain(|contract| contract.pairs.iter().all(|pair| pair.old.and(pair.new).is_some()));
        if contracts.is_empty() {
            return Err(vec![Diagnostic::error(format!("no CRD has {was} on the old side and {is} on the new"))]);
        }
    }
    let mut findings: Vec<_> = contracts.iter().flat_map(schema::compare).collect();
    if request.versions.is_none() {
        findings.extend(proto::compare(old, new, request.proto_level));
    }
    // Each version repeats what its CRD says, and several crates may have one schema.
    let mut seen = std::collections::HashSet::new();
    findings.retain(|it| seen.insert((it.schema.clone(), it.path.clone(), it.class, it.new.clone())));
    // Without settings, equal schemas give equal types.
    if new.is_project || !findings.is_empty() {
        rust::annotate([old, new], &contracts, &mut findings).map_err(|error| vec![error])?;
    }

    let documents =
        request.documents.as_deref().map(|sources| documents::run([old, new], &contracts, sources)).transpose()?;
    if documents.as_ref().is_some_and(|it| it.compared + it.invalid == 0)
        && (old.apis().next().is_some() || old.protos().next().is_some())
    {
        return Err(vec![Diagnostic::error("none of the documents is of a kind or a message that the old side has")]);
    }
    Ok(Report { findings, documents, warnings: Vec::new() })
}
