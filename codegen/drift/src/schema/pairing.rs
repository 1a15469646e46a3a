//! Pairs each schema with the schema of the same name on the other side.

use std::collections::BTreeMap;
use std::path::Path;

use keelgen_model::Api;

use super::crd;
use crate::side::Side;

/// A CRD or a bare schema, with its versions from both sides.
pub(crate) struct Contract<'a> {
    pub name: String,
    pub pairs: Vec<Pair<'a>>,
    /// Whether two different API versions are compared, rather than versions of the same name.
    pub crosses_versions: bool,
}

/// One version. At least one side has it.
pub(crate) struct Pair<'a> {
    pub old: Option<Entry<'a>>,
    pub new: Option<Entry<'a>>,
}

impl Pair<'_> {
    /// Whether both sides loaded this version from identical files, and no rules file adds checks or defaults to it.
    pub fn is_shared(&self) -> bool {
        let has_no_additions = |api: &Api| api.added.overlays.is_empty() && api.added.defaults.is_empty();
        self.old.zip(self.new).is_some_and(|(old, new)| {
            old.api.schema.is_shared_with(&new.api.schema) && has_no_additions(old.api) && has_no_additions(new.api)
        })
    }
}

/// A schema and its position within its side.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub api: &'a Api,
    /// The index of its unit in the side, and its own index in the unit.
    pub position: (usize, usize),
    /// The folder of the crate that is generated from it.
    out: &'a Path,
}

/// The old side's entries and the new side's, for each version.
type ByVersion<'a> = BTreeMap<&'a str, [Vec<Entry<'a>>; 2]>;

/// Pairs the schemas of both sides. With `versions`, only includes the first version on the old side and the second on
/// the new side.
pub(crate) fn contracts<'a>(old: &'a Side, new: &'a Side, versions: Option<&[String; 2]>) -> Vec<Contract<'a>> {
    let mut named: BTreeMap<(bool, String), ByVersion<'a>> = BTreeMap::new();
    let bare = |side: &'a Side| entries(side).filter(|entry| entry.api.kind.is_none()).collect::<Vec<_>>();
    // If each side has exactly one bare schema, pair them even if their names differ.
    let lone_name = match (&bare(old)[..], &bare(new)[..]) {
        ([_], [only]) => Some(&only.api.name),
        _ => None,
    };
    for (index, side) in [old, new].into_iter().enumerate() {
        for entry in entries(side) {
            let (name, version) = match (&entry.api.kind, versions) {
                (Some(kind), None) => (crd::name_of(kind), kind.version()),
                (Some(kind), Some(versions)) if kind.version() == versions[index] => (crd::name_of(kind), ""),
                (None, None) => (lone_name.unwrap_or(&entry.api.name).clone(), ""),
                (_, Some(_)) => continue,
            };
            named.entry((entry.api.kind.is_none(), name)).or_default().entry(version).or_default()[index].push(entry);
        }
    }
    let mut contracts = Vec::new();
    for ((is_bare, name), by_version) in named {
        let pairs: Vec<_> = by_version.into_values().flat_map(|[old, new]| pair_up(old, new, is_bare)).collect();
        let is_ambiguous = is_bare && pairs.len() > 1;
        if is_ambiguous {
            let own = |pair: Pair<'a>| {
                let name = pair.new.or(pair.old).map(|entry| file_of(entry.api)).unwrap_or_default().to_owned();
                Contract { name, pairs: vec![pair], crosses_versions: false }
            };
            contracts.extend(pairs.into_iter().map(own));
        } else {
            contracts.push(Contract { name, pairs, crosses_versions: versions.is_some() });
        }
    }
    contracts
}

fn entries(side: &Side) -> impl Iterator<Item = Entry<'_>> {
    side.units.iter().enumerate().flat_map(|(at, unit)| {
        unit.apis.iter().enumerate().map(move |(index, api)| Entry {
            api,
            position: (at, index),
            out: &unit.config.out,
        })
    })
}

pub(crate) fn file_of(api: &Api) -> &str {
    api.kind.as_ref().map_or(&api.root().node().place, |kind| &kind.place).file().unwrap_or_default()
}

/// Pairs entries of the same name by similarity of path. Several crates may share a kind, and bare schemas in different
/// folders may share a name.
fn pair_up<'a>(old: Vec<Entry<'a>>, new: Vec<Entry<'a>>, is_bare: bool) -> Vec<Pair<'a>> {
    let likeness = |old: &Entry<'_>, new: &Entry<'_>| {
        let (was, is) = (file_of(old.api), file_of(new.api));
        (was.bytes().rev().zip(is.bytes().rev()).take_while(|(was, is)| was == is).count(), old.out == new.out)
    };
    let mut choices: Vec<_> = (0..old.len()).flat_map(|was| (0..new.len()).map(move |is| (was, is))).collect();
    choices.sort_by_cached_key(|&(was, is)| std::cmp::Reverse(likeness(&old[was], &new[is])));
    // A kind is not added or removed just because the number of crates that use it changes.
    let (any_old, any_new) = (old.first().copied().filter(|_| !is_bare), new.first().copied().filter(|_| !is_bare));
    let [mut old, mut new] = [old, new].map(|entries| entries.into_iter().map(Some).collect::<Vec<_>>());
    let mut pairs = Vec::new();
    for (was, is) in choices {
        if old[was].is_some() && new[is].is_some() {
            pairs.push(Pair { old: old[was].take(), new: new[is].take() });
        }
    }
    pairs.extend(old.into_iter().flatten().map(|old| Pair { old: Some(old), new: any_new }));
    pairs.extend(new.into_iter().flatten().map(|new| Pair { old: any_old, new: Some(new) }));
    pairs
}
