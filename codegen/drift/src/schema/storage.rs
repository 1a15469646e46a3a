//! Compares each served version of a CRD with its storage version, if no webhook converts between them.
//!
//! The API server then changes only `apiVersion`, and prunes an object to the schema of each version that it passes.

use std::collections::HashSet;
use std::sync::Arc;

use keelgen_model::{Api, Kind};
use keelgen_support::document::Diagnostic;

use super::crd::{is_served, is_stored};
use super::pairing::Contract;
use super::view::{View, format_path};
use super::walk::{Change, Walk};
use crate::effect::{EffectKind, Submission, Trial};
use crate::witness::Search;
use crate::{Class, Finding, Witness};

/// The annotation of the CRDs that kubebuilder writes. They never have a `conversion`, which a patch adds later.
const CONTROLLER_GEN: &str = "controller-gen.kubebuilder.io/version";

/// A version of a CRD.
#[derive(Clone, Copy)]
struct Version<'a> {
    api: &'a Api,
    kind: &'a Kind,
}

/// A difference that affects an object on its way between a version and the storage version.
struct Disagreement<'a> {
    other: Version<'a>,
    stored: Version<'a>,
    /// Whether the object is written in the other version. Otherwise it is read in it.
    is_write: bool,
    change: Change,
}

impl Disagreement<'_> {
    fn key(&self) -> (&str, &str, bool, String, Class) {
        let (other, stored) = (self.other.kind.version(), self.stored.kind.version());
        (other, stored, self.is_write, format_path(&self.change.hops), self.change.class)
    }

    /// Whether a value is lost or has the wrong type, as opposed to failing a check.
    fn is_structural(&self) -> bool {
        use Class::{FieldRemoved, NullableRemoved, PreserveUnknownRemoved, TypeChanged};
        matches!(self.change.class, FieldRemoved | NullableRemoved | PreserveUnknownRemoved | TypeChanged)
    }
}

/// Returns a finding for each disagreement that the old side did not have.
pub(super) fn compare(contract: &Contract<'_>, warnings: &mut Vec<Diagnostic>) -> Vec<Finding> {
    if contract.crosses_versions || contract.pairs.iter().all(|pair| pair.is_shared()) {
        return Vec::new();
    }
    let old = versions(contract.pairs.iter().filter_map(|pair| Some(pair.old?.api)));
    let new = versions(contract.pairs.iter().filter_map(|pair| Some(pair.new?.api)));
    let mut found = disagreements(&new);
    // A new CRD has no clients and no stored objects that could be hurt.
    if found.is_empty() || old.is_empty() {
        return Vec::new();
    }
    let earlier = disagreements(&old);
    let known: HashSet<_> = earlier.iter().map(Disagreement::key).collect();
    // If both versions were in use already, a stricter check is reported where it changed, and a looser one is safe.
    let was_paired = |it: &Disagreement<'_>| {
        let names = |other: Version<'_>, stored: Version<'_>| [other, stored].map(|it| it.kind.version().to_owned());
        pairs(&old).any(|(other, stored)| is_served(other.kind) && names(other, stored) == names(it.other, it.stored))
    };
    found.retain(|it| !known.contains(&it.key()) && (it.is_structural() || !(it.is_write || was_paired(it))));

    let is_unfinished = |it: &Version<'_>| {
        it.kind.conversion_strategy().is_none() && !it.kind.crd["metadata"]["annotations"][CONTROLLER_GEN].is_null()
    };
    // How these versions are converted was settled before, and not in this file.
    if let Some(first) = found.first().filter(|_| pairs(&old).next().is_some())
        && old.iter().chain(&new).all(is_unfinished)
    {
        let (version, path) = (first.other.kind.version(), format_path(&first.change.hops));
        let message = format!(
            "{version} of {} differs from the storage version at {path}, which is breaking unless a patch adds a \
             conversion webhook to this output of controller-gen",
            contract.name
        );
        let help = "compare a folder that has the patch too, or set `spec.conversion.strategy`";
        warnings.push(first.change.place.warning(message).help(help));
        return Vec::new();
    }
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert((it.other.kind.version(), it.change.hops.clone())));
    found.into_iter().map(|it| finding(&contract.name, it, &old)).collect()
}

fn versions<'a>(apis: impl Iterator<Item = &'a Api>) -> Vec<Version<'a>> {
    apis.filter_map(|api| Some(Version { api, kind: api.kind.as_ref().filter(|kind| !kind.is_bound)? })).collect()
}

/// Each version that is converted without a webhook, with the storage version of its CRD.
fn pairs<'a>(versions: &[Version<'a>]) -> impl Iterator<Item = (Version<'a>, Version<'a>)> {
    versions.iter().filter(|it| !is_stored(it.kind) && it.kind.conversion_strategy() != Some("Webhook")).filter_map(
        |&other| {
            // Versions from separate documents are not installed together.
            let is_own = |it: &&Version<'_>| is_stored(it.kind) && Arc::ptr_eq(&it.kind.outline, &other.kind.outline);
            Some((other, *versions.iter().find(is_own)?))
        },
    )
}

fn disagreements<'a>(versions: &[Version<'a>]) -> Vec<Disagreement<'a>> {
    let mut found = Vec::new();
    for (other, stored) in pairs(versions).filter(|(other, _)| is_served(other.kind)) {
        for (is_write, from, to) in [(true, other, stored), (false, stored, other)] {
            let mut changes = Walk::with_proofs().run(View::bare(from.api.root()), View::bare(to.api.root()));
            changes.retain(|it| it.class.is_breaking() && it.proof.is_none() && it.class != Class::UnknownChange);
            found.extend(changes.into_iter().map(|change| Disagreement { other, stored, is_write, change }));
        }
    }
    found
}

fn finding(schema: &str, disagreement: Disagreement<'_>, old: &[Version<'_>]) -> Finding {
    let witness = witness(&disagreement, old);
    let Disagreement { other, stored, is_write, change } = disagreement;
    let (other, stored) = (other.kind.version(), stored.kind.version());
    let text = match (change.class, is_write) {
        (Class::FieldRemoved, true) => format!("the storage version {stored} lacks the field, so every write drops it"),
        (Class::FieldRemoved, false) => {
            format!("{other} lacks this field of the storage version {stored}, so an update through {other} erases it")
        }
        (_, true) => format!("from {other} to the storage version {stored}, {}", change.text),
        (_, false) => format!("from the storage version {stored} to {other}, {}", change.text),
    };
    let path = format!("{other}:{}", format_path(&change.hops));
    let new = serde_json::json!({"storage": stored, "class": change.class.name(), "new": change.new});
    let finding = Finding::new(Class::VersionsDisagree, schema, &path, text).values(change.old, new);
    Finding { witness, shape: Some(change.shape), ..finding.at(change.place.locate()) }
}

/// A document that the old CRD stored whole, and that the new storage version prunes.
fn witness(disagreement: &Disagreement<'_>, old: &[Version<'_>]) -> Option<Witness> {
    let Disagreement { other, stored, is_write: true, change } = disagreement else { return None };
    let was = old.iter().find(|it| is_served(it.kind) && it.kind.version() == other.kind.version())?;
    let witness = Search::new(other.api, stored.api).for_change(change)?;
    let was_stored = pairs(old).find(|(it, _)| it.kind.version() == was.kind.version()).map_or(*was, |(_, it)| it);
    let submission = Submission { stored: None, with_status: witness.through_status };
    let before = Trial::new(was.api, was_stored.api).run(&witness.document, submission)?;
    (before.was_intact && before.effects.is_empty() && witness.effect.kind == EffectKind::Dropped).then_some(witness)
}
