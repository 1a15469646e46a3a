//! Proves changes harmless, and finds the harm in changes that look harmless. See "Proofs" in docs/drift.md.
//!
//! A proof is about one value, and assumes that it reaches the new side's checks as the old side stored it, plus the
//! defaults of new fields. Any other difference is a breaking change of its own. Whatever is not proved stays breaking.

mod cases;
mod document;
mod expressions;
mod harmless;
pub(crate) mod language;
mod prover;
mod schemas;
mod terms;
mod unchanged;

pub(crate) use prover::Prover;
pub(crate) use unchanged::NewMeaning;
