//! Finds the names of Go types in descriptions. By Go's convention, a comment starts with the name of what it describes.

use std::collections::{HashMap, HashSet};

use keelgen_support::structure::Structure;

use crate::ir::Site;
use crate::words::is_type_name;

const VERBS: &[&str] = &[
    "allows",
    "captures",
    "configures",
    "contains",
    "defines",
    "describes",
    "encapsulates",
    "holds",
    "identifies",
    "is",
    "provides",
    "references",
    "represents",
    "specifies",
];

/// Words that start such a sentence without being the name of a type.
const OTHER_SUBJECTS: &[&str] =
    &["Deprecated", "Each", "Here", "It", "Name", "Optional", "Required", "That", "There", "This", "What", "Which"];

/// The name of the Go type at each of a type's sites, where the descriptions tell it.
pub(super) fn go_names<'m>(sites: &[Site<'m>]) -> Vec<Option<&'m str>> {
    let fields: HashSet<_> = sites.iter().map(|site| site.field_name().to_lowercase()).collect();
    let subjects: Vec<_> = sites.iter().map(subject).collect();
    let mut fields_of_subject: HashMap<_, HashSet<_>> = HashMap::new();
    for (site, subject) in sites.iter().zip(&subjects) {
        fields_of_subject.entry(*subject).or_default().insert(site.field_name());
    }
    // A field's description is usually about the field. The items of a list have their type's description, and so does a
    // field that has no comment of its own.
    let go_name = |(site, subject): (&Site<'m>, &Option<&'m str>)| {
        let is_item = site.path.last().is_some_and(|segment| segment.is_collection);
        subject
            .filter(|name| (is_item || fields_of_subject[subject].len() > 1) && !fields.contains(&name.to_lowercase()))
    };
    let names: Vec<_> = sites.iter().zip(&subjects).map(go_name).collect();

    // Sites whose properties have the same descriptions have the same Go type.
    let mut by_descriptions = HashMap::new();
    for (site, name) in sites.iter().zip(&names) {
        if let Some(name) = name {
            by_descriptions.entry(descriptions(site)).or_insert(*name);
        }
    }
    by_descriptions.remove(&Vec::new());
    sites
        .iter()
        .zip(names)
        .map(|(site, name)| name.or_else(|| by_descriptions.get(&descriptions(site)).copied()))
        .collect()
}

/// The first word of a description such as "HTTPHeader represents an HTTP header".
fn subject<'m>(site: &Site<'m>) -> Option<&'m str> {
    let mut words = site.node.node().description.as_deref()?.split_whitespace();
    let (name, verb) = (words.next()?, words.next()?);
    let is_name = is_type_name(name) && name.contains(char::is_lowercase) && !OTHER_SUBJECTS.contains(&name);
    (is_name && VERBS.contains(&verb)).then_some(name)
}

fn descriptions<'m>(site: &Site<'m>) -> Vec<&'m str> {
    site.node.properties().filter_map(|(_, property)| property.node().description.as_deref()).collect()
}
