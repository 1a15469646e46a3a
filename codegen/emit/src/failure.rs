//! The error that generating returns.

use derive_more::{Debug, Display, Error, From};
use keelgen_support::document::Diagnostic;

/// Every problem that kept a crate from being generated.
///
/// `Debug` prints the same messages as `Display`, because a build script's `main` prints its error with `Debug`.
#[derive(Clone, Debug, Display, Error, From)]
#[debug("\n{self}")]
#[display("{}", diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Failure {
    /// At least one of them is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}
