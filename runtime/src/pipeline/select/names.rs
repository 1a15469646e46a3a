//! Names for each target that no other target has.

use std::collections::{HashMap, HashSet};

use super::target::Target;
use crate::common::Id;

pub struct Names<'a> {
    /// The config, or if that is used in several ways, the first object that uses it only in this one.
    pub id: &'a Id,
    /// The config's name, with as much more as it takes to be unique among the targets that share a role.
    pub file: String,
}

/// The names of each of `targets`.
pub(super) fn names<'a>(targets: &'a [Target<'_>]) -> Vec<Names<'a>> {
    // How many uses of a config each object names.
    let mut uses: HashMap<(&Id, &Id), usize> = HashMap::new();
    for target in targets {
        for id in target.ids().collect::<HashSet<_>>() {
            *uses.entry((&target.id, id)).or_default() += 1;
        }
    }
    let distinct_id = |target: &'a Target<'_>| {
        let is_own = |id: &&Id| uses[&(&target.id, *id)] == 1;
        [&target.id].into_iter().chain(target.ids()).find(is_own).unwrap_or(&target.id)
    };
    let ids: Vec<_> = targets.iter().map(distinct_id).collect();

    let candidates: Vec<_> =
        targets.iter().zip(&ids).map(|(target, id)| candidates(&target.id, id, target.cluster())).collect();
    let claims = |position: usize, level: usize| {
        let (target, name) = (&targets[position], &candidates[position][level]);
        target.used.roles.iter().map(move |role| (target.config.subject(), *role, level, name))
    };
    let mut rivals: HashMap<_, usize> = HashMap::new();
    for claim in (0..targets.len()).flat_map(|position| (0..LEVELS).flat_map(move |level| claims(position, level))) {
        *rivals.entry(claim).or_default() += 1;
    }
    let names = |(position, id): (usize, &'a Id)| {
        let level = (0..LEVELS).find(|level| claims(position, *level).all(|claim| rivals[&claim] == 1));
        let numbered = format!("{}-{position}", targets[position].id.name);
        Names { id, file: file_stem(level.map_or(&numbered, |level| &candidates[position][level])) }
    };
    ids.into_iter().enumerate().map(names).collect()
}

const LEVELS: usize = 6;

/// From the shortest to the longest. `user` is the object that tells this use of the config from others.
fn candidates(Id { kind, name, namespace }: &Id, user: &Id, cluster: Option<&Id>) -> [String; LEVELS] {
    let (kind, namespace) = (kind.to_lowercase(), namespace.as_deref().unwrap_or("default"));
    let base = if user.name == *name { name.clone() } else { format!("{}-{name}", user.name) };
    let cluster_namespace = cluster.and_then(|it| it.namespace.as_deref()).unwrap_or(namespace);
    let base = if base.is_empty() { kind.clone() } else { base };
    [
        base.clone(),
        format!("{kind}-{base}"),
        format!("{namespace}-{base}"),
        format!("{namespace}-{kind}-{base}"),
        format!("{}-{base}", user.kind.to_lowercase()),
        format!("{cluster_namespace}-{base}"),
    ]
}

/// `name`, with only the characters that are safe in the name of a file.
pub fn file_stem(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "-")
}
