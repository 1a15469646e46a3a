//! Names for a target that no other target has.

use std::collections::HashSet;
use std::ptr;

use super::target::Target;
use crate::common::Id;

/// The config, or if that is used in several ways, the first object that uses it only in this one.
pub(super) fn distinct_id<'t>(target: &'t Target<'_>, targets: &[Target<'_>]) -> &'t Id {
    let is_other_use = |other: &&Target<'_>| other.id == target.id && !ptr::addr_eq(*other, target);
    let taken: HashSet<_> = targets.iter().filter(is_other_use).flat_map(Target::ids).collect();
    target.ids().find(|id| !taken.is_empty() && !taken.contains(id)).unwrap_or(&target.id)
}

/// The config's name, with as much more as it takes to be unique among the targets that share a role.
pub(super) fn unique_name(target: &Target<'_>, targets: &[Target<'_>]) -> String {
    let candidates = |target: &Target<'_>| {
        let Id { kind, name, namespace } = &target.id;
        let user = &distinct_id(target, targets).name;
        let (kind, namespace) = (kind.to_lowercase(), namespace.as_deref().unwrap_or("default"));
        let base = if *user == *name { name.clone() } else { format!("{user}-{name}") };
        let base = if base.is_empty() { kind.clone() } else { base };
        [base.clone(), format!("{kind}-{base}"), format!("{namespace}-{base}"), format!("{namespace}-{kind}-{base}")]
    };
    let is_rival = |other: &&Target<'_>| {
        !ptr::addr_eq(*other, target)
            && other.config.subject() == target.config.subject()
            && other.used.roles.iter().any(|role| target.used.roles.contains(role))
    };
    let rivals: Vec<_> = targets.iter().filter(is_rival).map(candidates).collect();
    let is_unique = |(level, name): &(usize, String)| rivals.iter().all(|names| names[*level] != *name);
    let found = candidates(target).into_iter().enumerate().find(is_unique).map(|(_, name)| name);
    let position = targets.iter().position(|other| ptr::addr_eq(other, target)).unwrap_or_default();
    file_stem(&found.unwrap_or_else(|| format!("{}-{position}", target.id.name)))
}

/// `name`, with only the characters that are safe in the name of a file.
pub fn file_stem(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "-")
}
