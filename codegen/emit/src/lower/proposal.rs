//! Proposes a name for a type. The name of a shared type says what its sites have in common.

use std::collections::{BTreeSet, HashSet, VecDeque};

use keelgen_model::NodeRef;

use super::hints;
use crate::ir::{Module, Segment, Site, TypeDef, TypeId};
use crate::words::{self, RESERVED_TYPE_NAMES, camel, is_type_name, parts_of};

/// Names that are too vague without a parent's name as a prefix.
pub(super) const VAGUE: &[&str] = &["Item", "Kind", "Spec", "Status", "Type", "Value"];

/// Words that do not make a name if they are all that several sites have in common.
const FILLERS: &[&str] = &["config", "configuration", "from", "option", "options", "ref", "settings", "spec", "status"];

/// The most names that are listed in one name, and the most words that it then has.
const MOST_ALTERNATIVES: usize = 3;
const MOST_WORDS: usize = 5;

/// Where a name comes from. Names are handed out in this order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    Kind,
    Given,
    Kubernetes,
    Derived,
}

pub(super) struct Proposal {
    pub id: TypeId,
    pub rank: Rank,
    pub name: String,
    /// The names that can be prefixed to it: those of the ancestors that all sites have, the nearest first.
    pub qualifiers: VecDeque<String>,
}

/// A name as its words.
type Words = Vec<String>;

pub(super) fn propose(module: &Module<'_>, id: TypeId) -> Proposal {
    let def = module.get(id);
    let (rank, name) = match (def.kind(), given_name(def.node), def.kubernetes()) {
        (Some(kind), ..) => (Rank::Kind, kind_name(&kind.name)),
        (_, Some(given), _) => (Rank::Given, given),
        _ if is_below_kind(def) => (Rank::Given, derived_name(def)),
        (.., Some(kubernetes)) => (Rank::Kubernetes, kubernetes.name.to_owned()),
        _ => (Rank::Derived, derived_name(def)),
    };
    let qualifiers = common_ancestors(&def.sites, &name);
    Proposal { id, rank, name, qualifiers }
}

/// The name that a schema's author gave: a definition's key, or a title that is short enough to be meant as one.
pub(super) fn given_name(node: NodeRef<'_>) -> Option<String> {
    let title = node.title.as_ref().filter(|title| !title.is_empty() && title.split_whitespace().count() <= MOST_WORDS);
    let key = node.definition.as_ref().map(|definition| &definition.name);
    let is_file = node.definition.as_ref().is_some_and(|definition| definition.is_file);
    // Generated schemas often have qualified keys, such as `io.k8s.api.core.v1.Pod`.
    let last_label = |key: &'_ String| key.rsplit('.').next().filter(|it| is_type_name(it)).unwrap_or(key).to_owned();
    let text = if is_file { title.or(key).cloned() } else { key.map(last_label).or(title.cloned()) }?;
    Some(if is_type_name(&text) { text } else { camel(&words::words(&text)) })
}

/// A name such as `WidgetSpec`, if the site is a kind's `spec` or `status`.
fn name_below_kind(site: &Site<'_>) -> Option<String> {
    match site.path[..] {
        [segment @ Segment { wire_name: "spec" | "status", .. }] if site.is_in_kind => {
            Some(root_name(site) + &camel(&value_words(segment)))
        }
        _ => None,
    }
}

fn kind_name(kind: &str) -> String {
    let name = if is_type_name(kind) { kind.to_owned() } else { camel(&words::words(kind)) };
    if RESERVED_TYPE_NAMES.contains(&name.as_str()) { name + "Kind" } else { name }
}

fn root_name(site: &Site<'_>) -> String {
    if site.is_in_kind { kind_name(site.root_name()) } else { given_name(site.root).unwrap_or_default() }
}

/// The words that name a single value of a field, such as `file` for the list `files`.
pub(super) fn value_words(segment: Segment<'_>) -> Words {
    let mut words = words::words(segment.wire_name);
    if segment.is_collection {
        if words.len() > 1 && words.last().is_some_and(|last| last == "list") {
            words.pop();
        }
        if let Some(last) = words.last_mut() {
            *last = words::singular(last);
        }
    }
    words
}

fn is_below_kind(def: &TypeDef<'_>) -> bool {
    def.sites.iter().any(|site| name_below_kind(site).is_some())
}

/// Whether the type's sites have no name in common.
pub(super) fn has_unrelated_sites(def: &TypeDef<'_>) -> bool {
    if def.sites.len() < 2 || given_name(def.node).is_some() || def.sites.iter().all(|site| site.kubernetes.is_some()) {
        return false;
    }
    let names = site_names(def);
    names.len() > 1 && !is_name(&common_words(&names))
}

fn is_name(words: &[String]) -> bool {
    words.iter().any(|word| word.len() > 2 && !FILLERS.contains(&word.to_lowercase().as_str()))
}

/// The distinct names that the type would have if each site were its only one.
fn site_names(def: &TypeDef<'_>) -> Vec<Words> {
    let (mut names, is_below_kind) = (BTreeSet::new(), is_below_kind(def));
    for (site, go_name) in def.sites.iter().zip(hints::go_names(&def.sites)) {
        if let Some(part) = site.part {
            let whole = site.path.last().map_or_else(|| parts_of(&root_name(site)), |last| value_words(*last));
            names.insert([whole, words::words(part)].concat());
            continue;
        }
        let Some(&last) = site.path.last() else { continue };
        match name_below_kind(site).as_deref().or(go_name) {
            Some(name) => _ = names.insert(parts_of(name)),
            // The `spec` in a template is the same thing as the kind's.
            None if is_below_kind && matches!(last.wire_name, "spec" | "status") => {}
            None => _ = names.insert(value_words(last)),
        }
    }
    names.into_iter().collect()
}

fn derived_name(def: &TypeDef<'_>) -> String {
    match &site_names(def)[..] {
        [] => "Item".to_owned(),
        [only] => camel(only),
        names => shared_name(def, names),
    }
}

/// A name that favours none of `names`. It has their common words (`livenessProbe` and `startupProbe` give `Probe`), or
/// lists them all, or else describes the members.
fn shared_name(def: &TypeDef<'_>, names: &[Words]) -> String {
    let common = common_words(names);
    if is_name(&common) {
        return camel(&common);
    }
    let own_words = |name: &Words| name.iter().filter(|word| !has_word(&common, word)).cloned().collect();
    let members = Vec::from_iter(def.body.wire_names().into_iter().map(words::words));
    let separator = if def.as_struct().is_some() { "and" } else { "or" };
    let start = listed(&Vec::from_iter(names.iter().map(own_words)), "or").or_else(|| listed(&members, separator));
    let start = start.unwrap_or_else(|| match members.first().filter(|_| common.is_empty()) {
        Some(first) => [&["shared".to_owned()], &first[..], &["fields".to_owned()]].concat(),
        None => vec!["shared".to_owned()],
    });
    camel(&[start, common].concat())
}

/// The words of the first name that all the others have too.
fn common_words(names: &[Words]) -> Words {
    let first = names.first().into_iter().flatten();
    first.filter(|word| names.iter().all(|name| has_word(name, word))).cloned().collect()
}

fn has_word(name: &[String], word: &str) -> bool {
    name.iter().any(|own| words::singular(&own.to_lowercase()) == words::singular(&word.to_lowercase()))
}

/// The names with `separator` before the last, unless that is too long.
fn listed(names: &[Words], separator: &str) -> Option<Words> {
    let (last, others) = names.split_last()?;
    let is_short = names.len() <= MOST_ALTERNATIVES && names.iter().map(Vec::len).sum::<usize>() <= MOST_WORDS;
    let separator = Vec::from_iter((!others.is_empty()).then(|| separator.to_owned()));
    (is_short && names.iter().all(|name| !name.is_empty())).then(|| [others.concat(), separator, last.clone()].concat())
}

/// The fields and the root that every site has in its path, the nearest first, except those that `name` already says.
fn common_ancestors(sites: &[Site<'_>], name: &str) -> VecDeque<String> {
    let Some(first) = sites.iter().min_by_key(|site| site.path.len()).filter(|site| !site.path.is_empty()) else {
        return VecDeque::new();
    };
    let (own_words, mut ancestors) = (parts_of(name), VecDeque::new());
    for (distance, &segment) in first.path.iter().rev().enumerate() {
        let words = if sites.iter().all(|site| site.path.contains(&segment)) {
            value_words(segment)
        } else {
            // `containers` and `initContainers` have one word in common.
            let at_distance = sites.iter().filter_map(|site| site.path.iter().nth_back(distance).copied());
            Some(common_words(&Vec::from_iter(at_distance.map(value_words))))
                .filter(|it| is_name(it))
                .unwrap_or_default()
        };
        let is_said = distance == 0 && words.iter().any(|word| has_word(&own_words, word) || word == "metadata");
        // Nearly every path contains `spec`, so it does not help to distinguish types.
        if !(words.is_empty() || is_said || segment.wire_name == "spec") {
            ancestors.push_back(camel(&words));
        }
    }
    let roots: HashSet<_> = sites.iter().map(root_name).collect();
    let mut roots: Vec<_> = roots.iter().filter(|root| !root.is_empty()).map(|root| parts_of(root)).collect();
    roots.sort();
    ancestors.extend(Some(camel(&common_words(&roots))).filter(|common| !common.is_empty()));
    ancestors
}
