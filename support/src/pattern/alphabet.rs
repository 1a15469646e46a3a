//! Shrinks the Unicode classes of a pattern, since each copy of one would compile to tens of kilobytes.
//!
//! A pattern distinguishes only a few groups of characters. Each group is replaced by one representative, both in the
//! pattern's classes and in the searched text. The representative has the same UTF-8 length as the rest of its group,
//! so match offsets are valid in the original text.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

/// The first character of each UTF-8 length, and the first character after the surrogates.
const BOUNDARIES: [char; 4] = ['\u{80}', '\u{800}', '\u{e000}', '\u{10000}'];
/// Patterns with more distinct classes than this are not shrunk, because grouping takes time for each class and range.
const MAX_CLASSES: usize = 256;

/// The ranges of non-ASCII characters in ascending order. Each entry is a range's first character and its
/// representative.
#[derive(Clone)]
pub(super) struct Alphabet(Vec<(char, char)>);

impl Alphabet {
    /// Computes the alphabet of a pattern in `regex` syntax, and rewrites the pattern to use that alphabet.
    pub fn of(pattern: &str) -> Option<(Self, String)> {
        let tree = ParserBuilder::new().nest_limit(u32::MAX).build().parse(pattern).ok()?;
        let (mut classes, mut literals) = (Vec::new(), BTreeSet::new());
        gather(&tree, &mut classes, &mut literals)?;

        let ranges = classes.iter().flat_map(|class| class.iter().map(|range| (range.start(), range.end())));
        let mut starts = BTreeSet::from(BOUNDARIES);
        for (first, last) in ranges.chain(literals.iter().map(|&literal| (literal, literal))) {
            starts.insert(first);
            starts.extend(char::from_u32(u32::from(last) + 1));
        }
        let (mut groups, mut runs) = (HashMap::new(), Vec::new());
        for &start in starts.range(BOUNDARIES[0]..) {
            let memberships: Vec<_> = classes.iter().map(|class| contains(class, start)).collect();
            let group = (start.len_utf8(), literals.get(&start), memberships);
            runs.push((start, *groups.entry(group).or_insert(start)));
        }

        let representatives = groups.into_values().map(|it| ClassUnicodeRange::new(it, it));
        let kept = ClassUnicode::new(representatives.chain([ClassUnicodeRange::new('\0', '\x7f')]));
        Some((Self(runs), restricted(&tree, &kept).to_string()))
    }

    /// Replaces each character of `text` with its representative.
    pub fn translate<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let representative = |character: char| {
            let earlier = &self.0[..self.0.partition_point(|&(start, _)| start <= character)];
            earlier.last().map_or(character, |&(_, representative)| representative)
        };
        if text.is_ascii() { text.into() } else { text.chars().map(representative).collect() }
    }
}

/// Collects the literal characters and the distinct non-ASCII classes. Returns `None` if there are too many classes.
fn gather<'a>(tree: &'a Hir, classes: &mut Vec<&'a ClassUnicode>, literals: &mut BTreeSet<char>) -> Option<()> {
    match tree.kind() {
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() && !classes.contains(&class) => classes.push(class),
        HirKind::Literal(literal) => literals.extend(str::from_utf8(&literal.0).ok()?.chars()),
        other => {
            for part in other.subs() {
                gather(part, classes, literals)?;
            }
        }
    }
    (classes.len() <= MAX_CLASSES).then_some(())
}

fn contains(class: &ClassUnicode, character: char) -> bool {
    let ranges = class.ranges();
    ranges.get(ranges.partition_point(|range| range.end() < character)).is_some_and(|range| range.start() <= character)
}

/// The same pattern with only the `kept` characters in its classes.
fn restricted(tree: &Hir, kept: &ClassUnicode) -> Hir {
    let each = |parts: &[Hir]| parts.iter().map(|part| restricted(part, kept)).collect();
    match tree.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.intersect(kept);
            Hir::class(Class::Unicode(class))
        }
        HirKind::Repetition(repetition) => {
            let mut repeated = restricted(&repetition.sub, kept);
            // Without a group, the printer would write `(?:a+)?` as the lazy `a+?`.
            if matches!(repeated.kind(), HirKind::Repetition(_)) {
                repeated = Hir::capture(Capture { index: 1, name: None, sub: Box::new(repeated) });
            }
            Hir::repetition(repetition.with(repeated))
        }
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
        _ => tree.clone(),
    }
}
