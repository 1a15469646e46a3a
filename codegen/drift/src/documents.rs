//! Runs the user's manifests through the old and the new schemas.

use std::collections::HashMap;
use std::sync::Arc;

use keelgen_model::{Api, scope};
use keelgen_support::Path;
use keelgen_support::catalog::Scope;
use keelgen_support::document::{Diagnostic, Document, Origin, Source};

use crate::effect::{Effect, EffectKind, Outcome, Submission, Trial};
use crate::proto::trial::MessageTrial;
use crate::schema::crd::is_served;
use crate::schema::pairing::Contract;
use crate::side::Side;

/// The results for the user's manifests.
#[derive(Clone, Debug, Default)]
pub struct Documents {
    /// The number that the old side accepts. Only these are compared.
    pub compared: usize,
    /// The number that the old side already rejects.
    pub invalid: usize,
    /// The number whose kind has no schema on the old side.
    pub skipped: usize,
    /// The manifests that the new side treats differently, in input order.
    pub affected: Vec<AffectedDocument>,
}

/// A manifest that the old side accepts, and the new one rejects, prunes or alters.
#[derive(Clone, Debug)]
pub struct AffectedDocument {
    /// The file and position of the manifest.
    pub origin: Origin,
    /// Its protobuf message name or its `kind`, or empty if it has neither.
    pub kind: String,
    /// Its `metadata.name`, or empty if it has none.
    pub name: String,
    /// What happens to it, most severe first. Never empty.
    pub effects: Vec<Effect>,
}

pub(crate) fn run(
    [old, new]: [&Side; 2],
    contracts: &[Contract<'_>],
    sources: &[Arc<Source>],
) -> Result<Documents, Vec<Diagnostic>> {
    let pairs = contracts.iter().flat_map(|contract| &contract.pairs);
    let served = |api: &&Api| api.kind.as_ref().is_none_or(is_served);
    let with_old = pairs
        .filter_map(|pair| Some((pair.old.map(|it| it.api).filter(served)?, pair.new.map(|it| it.api).filter(served))));
    let trials: Vec<_> = with_old.map(|(old, new)| (Trial::new(old, new.unwrap_or(old)), new.is_some())).collect();
    let messages = old.units.iter().filter_map(|unit| Some((unit, MessageTrial::new(unit.protos.as_ref()?))));
    let messages: Vec<_> = messages.collect();
    let scopes = scope::of_each(old.apis()).into_iter().map(|(api, scope)| (std::ptr::from_ref(api), scope));
    let scopes: HashMap<_, _> = scopes.collect();

    let (mut documents, mut errors) = (Documents::default(), Vec::new());
    for document in sources.iter().flat_map(|source| source.documents()) {
        let document = match document {
            Ok(document) => document,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        let is_own = |api: &Api| {
            api.kind.as_ref().is_some_and(|it| it.api_version == document.api_version() && it.name == document.kind())
        };
        // A bare schema applies to the documents in its scope, unless their kind has its own schema.
        let has_kind = trials.iter().any(|(trial, _)| is_own(trial.old));
        let is_bare_for_it = |api: &Api| {
            let is_for_it = |scope: &Option<Scope>| scope.as_ref().is_none_or(|scope| scope.has(&document.value));
            scopes.get(&std::ptr::from_ref(api)).is_some_and(is_for_it)
        };
        let matching: Vec<_> =
            trials.iter().filter(|(it, _)| if has_kind { is_own(it.old) } else { is_bare_for_it(it.old) }).collect();
        let mut verdicts: Vec<_> =
            matching.iter().map(|(trial, is_kept)| effects(trial, *is_kept, &document)).collect();
        let mut kind = document.kind().to_owned();
        for (unit, trial) in messages.iter().filter(|_| !has_kind) {
            let Some(name) = trial.matched_type(&document.value) else { continue };
            let verdict = trial.run(&name, new.protos_with(&name, unit), &document.value, None);
            kind = if verdict.is_some() { name } else { kind };
            verdicts.push(verdict);
        }
        match (verdicts.len(), verdicts.iter().flatten().count()) {
            (0, _) => documents.skipped += 1,
            (_, 0) => documents.invalid += 1,
            _ => documents.compared += 1,
        }
        let mut effects: Vec<_> = verdicts.into_iter().flatten().flatten().collect();
        effects.sort_by(|one, other| (one.kind, &one.path).cmp(&(other.kind, &other.path)));
        effects.dedup();
        for effect in effects.iter_mut().filter(|_| document.kind() == "Secret") {
            effect.detail.clear();
        }
        if !effects.is_empty() {
            let name = document.name().to_owned();
            documents.affected.push(AffectedDocument { origin: document.origin, kind, name, effects });
        }
    }
    if errors.is_empty() { Ok(documents) } else { Err(errors) }
}

fn effects(trial: &Trial<'_>, is_kept: bool, document: &Document) -> Option<Vec<Effect>> {
    // An object exported from a cluster includes its stored `status`, so check that too.
    let has_subresource = |api: &Api| api.kind.as_ref().is_some_and(|kind| kind.info().has_status);
    let with_status =
        document.value.get("status").is_some() && has_subresource(trial.old) && has_subresource(trial.new);
    let submit = |with_status| trial.run(&document.value, Submission { stored: None, with_status });
    let Outcome { effects, .. } = with_status.then(|| submit(true)).flatten().or_else(|| submit(false))?;
    let gone = || {
        vec![Effect::new(EffectKind::Rejected, Path::default().field("apiVersion"), "this version is no longer served")]
    };
    Some(if is_kept { effects } else { gone() })
}
