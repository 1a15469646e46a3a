//! Compares two sets of CRDs, JSON Schemas and protobuf files, and reports breaking changes with examples.
//!
//! [`diff`] loads both sides, pairs their schemas and classifies each change. For a change of a breaking class it
//! looks for a proof that it is harmless, or else for a witness (an example document). It also works out how the
//! generated Rust types change. See docs/drift.md.
//!
//! This crate is internal to keelgen, and its API is not stable. The report formats and the allow file are stable.

mod allow;
mod bump;
mod class;
mod documents;
mod effect;
pub mod explain;
mod finding;
mod proof;
mod proto;
pub mod report;
mod rust;
mod schema;
mod side;
mod witness;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use allow::ALLOW_FILE;
pub use class::Class;
pub use documents::{AffectedDocument, Documents};
pub use effect::{Effect, EffectKind};
pub use finding::{Finding, RustChange, RustImpact, Witness};
use keelgen_emit::Config;
use keelgen_model::{Cache, Sharing};
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::parallel;
pub use proto::ProtoLevel;
pub use report::{FailOn, Report};
use side::Side;

/// Where the two sides are.
#[derive(Clone, Debug)]
pub enum Sides {
    /// The old and the new side. Each is a file, a folder, a keelgen.toml, `REV:PATH` or `REV`.
    Two(PathBuf, PathBuf),
    /// Compares the merge base of this revision and HEAD with the working tree, at the given paths. Without paths,
    /// compares everything in keelgen.toml.
    Base(String, Vec<PathBuf>),
}

/// What to compare, and how. Paths and the git repository are resolved from the working directory.
#[derive(Clone, Debug)]
pub struct Request {
    /// Where the two sides are.
    pub sides: Sides,
    /// The keelgen.toml to use for a side that has no path.
    pub config: PathBuf,
    /// The import path for .proto files.
    pub includes: Vec<PathBuf>,
    /// Rules files for both sides, unless they have a keelgen.toml.
    pub rules: Vec<PathBuf>,
    /// Compares the first API version on the old side with the second on the new side. By default, each version is
    /// compared with the version of the same name.
    pub versions: Option<[String; 2]>,
    /// Which of protobuf's encodings must keep working.
    pub proto_level: ProtoLevel,
    /// The allow file. By default, `--base` on a whole project reads the [`ALLOW_FILE`] next to its keelgen.toml.
    pub allow: Option<PathBuf>,
    /// Manifests to run through both sides.
    pub documents: Option<Vec<Arc<Source>>>,
}

impl Request {
    /// A request with default options.
    pub fn new(sides: Sides) -> Self {
        let (includes, rules, versions, proto_level, allow, documents) = Default::default();
        Self { sides, config: Config::FILE_NAME.into(), includes, rules, versions, proto_level, allow, documents }
    }

    fn allow_entries(&self) -> Result<Vec<allow::Entry>, Vec<Diagnostic>> {
        let is_whole_project = matches!(&self.sides, Sides::Base(_, paths) if paths.is_empty());
        let usual = Some(self.config.with_file_name(ALLOW_FILE)).filter(|path| is_whole_project && path.exists());
        self.allow.clone().or(usual).map_or(Ok(Vec::new()), |path| allow::parse(&Source::read(&path)?))
    }
}

/// Compares the two sides.
///
/// # Errors
/// Fails if a side, the allow file or a manifest can't be read, or if there is nothing to compare.
pub fn diff(request: &Request) -> Result<Report, Vec<Diagnostic>> {
    let allowed = request.allow_entries()?;
    report(side::load(request)?, request, &allowed)
}

/// The schemas of a project at one moment, to be compared with what they are later.
pub struct Snapshot {
    request: Request,
    cache: Cache,
    old: Side,
}

impl Snapshot {
    /// Loads everything in the keelgen.toml at `config`.
    pub fn take(config: &Path) -> Result<Self, Vec<Diagnostic>> {
        let request = Request { config: config.to_owned(), ..Request::new(Sides::Base(String::new(), Vec::new())) };
        let cache = Cache::default();
        Ok(Self { old: side::load_project(&request, Sharing::Store(&cache))?, request, cache })
    }

    /// Compares the snapshot with the project as it is now.
    pub fn compare(self) -> Result<Report, Vec<Diagnostic>> {
        let new = side::load_project(&self.request, Sharing::Reuse(&self.cache))?;
        report([self.old, new], &self.request, &self.request.allow_entries()?)
    }
}

fn report([old, new]: [Side; 2], request: &Request, allowed: &[allow::Entry]) -> Result<Report, Vec<Diagnostic>> {
    let mut report = compare(&old, &new, request)?;
    bump::attribute(&old, &new, &mut report.findings);
    report.warnings.extend(old.warnings.into_iter().chain(new.warnings));
    report.warnings.extend(allow::apply(allowed, &mut report.findings));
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
    let (mut findings, mut warnings) = (Vec::new(), Vec::new());
    for (found, unchecked) in parallel::map(&contracts, schema::compare) {
        findings.extend(found);
        warnings.extend(unchecked);
    }
    if request.versions.is_none() {
        findings.extend(proto::compare(old, new, request.proto_level));
    }
    // Remove duplicates: CRD-level findings repeat for each version, and several crates may share a schema.
    let mut seen = std::collections::HashSet::new();
    findings.retain(|it| seen.insert((it.schema.clone(), it.path.clone(), it.class, it.new.clone())));
    // Without a keelgen.toml, equal schemas always generate equal types.
    if new.is_project || !findings.is_empty() {
        rust::annotate([old, new], &contracts, &mut findings)?;
    }

    let documents =
        request.documents.as_deref().map(|sources| documents::run([old, new], &contracts, sources)).transpose()?;
    if documents.as_ref().is_some_and(|it| it.compared + it.invalid == 0) && !old.is_empty() {
        return Err(vec![Diagnostic::error("none of the documents is of a kind or a message that the old side has")]);
    }
    Ok(Report { findings, documents, warnings })
}
