//! Arranges the findings for a reader: a row for each schema, and each change to a shared shape once.

use std::collections::{BTreeMap, HashMap};

use super::{Category, FailOn, Style};
use crate::{Finding, RustImpact};

/// How many changes of one class in one schema are shown in full.
const SHOWN_PER_GROUP: usize = 3;
/// How many further places of a change that needs no attention are listed.
const PLACES_SHOWN: usize = 5;

pub(super) const COLUMNS: [&str; 6] = ["Schema", "Changes", "Breaking", "Allowed", "Behaviour", "Rust breaks"];

/// The name of each schema that changed, and its figure for each further column.
pub(super) fn table(findings: &[Finding]) -> Vec<(&str, [usize; 5])> {
    let mut rows: BTreeMap<&str, [usize; 5]> = BTreeMap::new();
    for finding in findings {
        let [breaking, allowed, behaviour] =
            [Category::Breaking, Category::Allowed, Category::Behaviour].map(|it| Category::of(finding) == it);
        let counted = [true, breaking, allowed, behaviour, finding.rust_impact() == RustImpact::Breaks];
        for (count, is_counted) in rows.entry(&finding.schema).or_default().iter_mut().zip(counted) {
            *count += usize::from(is_counted);
        }
    }
    rows.into_iter().collect()
}

/// One change, which has a finding at each place where its shape is used.
pub(super) struct Change<'a> {
    pub first: &'a Finding,
    pub others: Vec<&'a Finding>,
    /// Whether it is breaking and not allowed, or fails the run. Such a change is never left out, nor is any of its places.
    pub needs_attention: bool,
}

impl<'a> Change<'a> {
    /// The further places to list, and the number of those that are left out.
    pub fn places(&self, show_all: bool) -> (&[&'a Finding], usize) {
        let shown =
            if show_all || self.needs_attention { self.others.len() } else { self.others.len().min(PLACES_SHOWN) };
        (&self.others[..shown], self.others.len() - shown)
    }
}

/// Merges the findings that say the same about copies of one shape.
pub(super) fn changes(findings: &[Finding], level: FailOn) -> Vec<Change<'_>> {
    let (mut changes, mut known) = (Vec::<Change<'_>>::new(), HashMap::new());
    for finding in findings {
        let needs_attention = level.fails(finding) || Category::of(finding) == Category::Breaking;
        let said = (finding.class, &finding.change, &finding.old, &finding.new, &finding.proof, &finding.allowed);
        let key = (finding.shape, said, needs_attention, finding.breaking, finding.behaviour, finding.rust_impact());
        match *known.entry(key).or_insert(changes.len()) {
            index if index < changes.len() && finding.shape.is_some() => changes[index].others.push(finding),
            _ => changes.push(Change { first: finding, others: Vec::new(), needs_attention }),
        }
    }
    changes
}

/// The changes of one class in one schema.
pub(super) struct Group<'a> {
    pub in_full: Vec<Change<'a>>,
    /// The further changes that need attention, which get a line each.
    pub in_brief: Vec<Change<'a>>,
    /// The remaining findings, which are only counted.
    pub folded: Vec<&'a Finding>,
}

pub(super) fn groups(findings: &[Finding], style: Style) -> Vec<Group<'_>> {
    let key = |it: &Change<'_>| (Category::of(it.first), it.first.schema.clone(), it.first.class);
    let (mut changes, mut groups) = (changes(findings, style.fail_on).into_iter().peekable(), Vec::new());
    while let Some(own) = changes.peek().map(key) {
        let mut in_full: Vec<_> = std::iter::from_fn(|| changes.next_if(|next| key(next) == own)).collect();
        in_full.sort_by_key(|change| !change.needs_attention);
        // Folding a single change would save no space.
        let is_short = style.show_all || in_full.len() <= SHOWN_PER_GROUP + 1;
        let rest = in_full.split_off(if is_short { in_full.len() } else { SHOWN_PER_GROUP });
        let (in_brief, folded): (_, Vec<_>) = rest.into_iter().partition(|change| change.needs_attention);
        let folded = folded.into_iter().flat_map(|change| [change.first].into_iter().chain(change.others)).collect();
        groups.push(Group { in_full, in_brief, folded });
    }
    groups
}
