//! Compares what rules files add to protobuf messages, in the same way as for kinds.

use std::collections::BTreeSet;

use keelgen_model::Api;
use keelgen_model::proto::Protos;
use keelgen_support::document::Location;

use super::trial::MessageTrial;
use crate::effect::EffectKind;
use crate::schema::view::{View, format_path};
use crate::schema::walk::{Change, Walk};
use crate::side::Side;
use crate::witness::{Search, Searches};
use crate::{Class, Finding, Witness};

pub(super) fn compare(old: &Side, new: &Side) -> Vec<Finding> {
    let ruled: BTreeSet<_> = old.protos().chain(new.protos()).flat_map(|protos| protos.with_rules.keys()).collect();
    let mut findings = Vec::new();
    for name in ruled {
        for (was, is) in old.units.iter().filter_map(|it| it.protos.as_ref().zip(new.protos_with(name, it))) {
            findings.extend(message(name, was, is).into_iter().flatten());
        }
    }
    findings
}

fn message(name: &str, old: &Protos, new: &Protos) -> Option<Vec<Finding>> {
    let (was, is) = (old.api(name)?, new.api(name)?);
    // Differences that exist without the rules files are reported by the descriptor comparison.
    let bare = Walk::default().run(View::bare(was.root()), View::bare(is.root()));
    let is_bare = |change: &Change| {
        change.class == Class::RequiredInsideNewField
            || bare.iter().any(|it| (it.class, &it.hops, &it.new) == (change.class, &change.hops, &change.new))
    };
    let mut changes = Walk::default().run(View::root(&was), View::root(&is));
    changes.retain(|change| !is_bare(change));
    if changes.is_empty() {
        return None;
    }

    let [was, is] = [old.for_sampling(&was), new.for_sampling(&is)];
    let (search, searches, trial) = (Search::new(&was, &is), Searches::default(), MessageTrial::new(old));
    let witness = |change: &Change| {
        // The search treats the message as a JSON schema, so confirm the result with each side's protobuf validator.
        let Witness { document, stored, effect: expected, .. } = searches.run(|| search.for_change(change))?;
        let effects = trial.run(name, Some(new), &document, stored.as_ref())?;
        let effect = effects
            .into_iter()
            .find(|it| it.kind == expected.kind && (it.kind != EffectKind::Rejected || it.detail == expected.detail))?;
        Some(Witness { stored, ..Witness::new(document, effect) })
    };
    let finding = |change: Change| {
        let path = format_path(&change.hops).replacen('$', name, 1);
        let place = change.place.locate().or_else(|| place(&change, &is, new));
        change.into_finding(name, &path, witness).at(place)
    };
    Some(changes.into_iter().map(finding).collect())
}

/// The field's location in a rules file, or else the message's location, because a message's nodes have no place.
fn place(change: &Change, api: &Api, protos: &Protos) -> Option<Location> {
    let (hops, keyword) = match (change.class, change.hops.split_last()) {
        (Class::RequiredAdded | Class::RequiredAddedWithDefault, Some((_, parent))) => (parent, Some("required")),
        _ => (&change.hops[..], None),
    };
    let view = hops.iter().fold(View::root(api), |view, hop| view.child(hop));
    let mut places = view.layers().map(|node| keyword.map_or(node.place.clone(), |it| node.place.field(it)));
    let message = protos.pool.get_message_by_name(&api.name)?;
    places.find_map(|place| place.locate()).or_else(|| protos.locate(&message.parent_file(), message.path()))
}
