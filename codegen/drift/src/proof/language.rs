//! Decides whether every string that matches some patterns also matches another, by walking their automata together.

use std::collections::{HashSet, VecDeque};

use keelgen_model::{Keyword, NodeRef};
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::Look;

/// The search is given up after this many combinations of states.
const MAX_STATES: usize = 30_000;
const MAX_AUTOMATON_BYTES: usize = 8 << 20;
/// A greater length would need more states than the search may visit.
const MAX_LENGTH: usize = 10_000;
/// The characters to prefer in an example.
const PREFERRED: &[u8] = b"ab1A-._/:";

pub(crate) enum Inclusion {
    Holds,
    /// One of the shortest strings that the target refuses.
    Fails(String),
    Unknown,
}

/// The strings that a keyword accepts, as an unanchored pattern in the syntax of the `regex` crate.
pub(crate) fn regex_of(keyword: &Keyword) -> Option<String> {
    match keyword {
        Keyword::Pattern(pattern) => pattern.in_regex_syntax(),
        Keyword::MinLength(limit @ ..=MAX_LENGTH) => Some(format!("^(?s:.){{{limit}}}")),
        Keyword::MaxLength(limit @ ..=MAX_LENGTH) => Some(format!("^(?s:.){{0,{limit}}}$")),
        Keyword::Enum(values) => {
            let texts: Vec<_> = values.iter().filter_map(|it| it.as_str().map(regex_syntax::escape)).collect();
            (!texts.is_empty()).then(|| format!("^(?:{})$", texts.join("|")))
        }
        _ => None,
    }
}

/// Whether `target` matches every string that the keywords of `nodes` accept and that all of `also` match.
pub(crate) fn includes<'a>(target: &str, nodes: impl Iterator<Item = NodeRef<'a>>, also: &[String]) -> Inclusion {
    let keywords = nodes.flat_map(|node| node.node().keywords.iter());
    let (longest, others): (Vec<_>, Vec<_>) = keywords.partition(|it| matches!(it, Keyword::MaxLength(_)));
    let mut given: Vec<_> = others.into_iter().filter_map(regex_of).chain(also.iter().cloned()).collect();
    // Counting characters multiplies the states, so the maximum length is added only if the example exceeds it.
    let is_exceeded =
        |text: &str| longest.iter().any(|it| matches!(it, Keyword::MaxLength(limit) if text.chars().count() > *limit));
    match search(target, &given).unwrap_or(Inclusion::Unknown) {
        Inclusion::Fails(example) if is_exceeded(&example) => {
            given.extend(longest.into_iter().filter_map(regex_of));
            search(target, &given).unwrap_or(Inclusion::Unknown)
        }
        decided => decided,
    }
}

/// An automaton that accepts a whole string if it is UTF-8 and a pattern matches somewhere in it.
struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    fn of(pattern: &str) -> Option<Self> {
        let is_anchored = regex_syntax::parse(pattern).ok()?.properties().look_set_prefix().contains(Look::Start);
        let whole = format!("{}(?:{pattern})(?s:.)*", if is_anchored { "" } else { "(?s:.)*" });
        // Clearing the cache would invalidate the states that the search holds, so it must be an error.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(MAX_AUTOMATON_BYTES)
            .minimum_cache_clear_count(Some(0));
        let nfa = thompson::Config::new().nfa_size_limit(Some(MAX_AUTOMATON_BYTES));
        let dfa = DFA::builder().configure(config).thompson(nfa).build(&whole).ok()?;
        Some(Self { cache: dfa.create_cache(), dfa })
    }

    fn start(&mut self) -> Option<LazyStateID> {
        self.dfa.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::Yes)).ok()
    }

    fn next(&mut self, state: LazyStateID, byte: u8) -> Option<LazyStateID> {
        self.dfa.next_state(&mut self.cache, state, byte).ok()
    }

    fn accepts(&mut self, state: LazyStateID) -> Option<bool> {
        Some(self.dfa.next_eoi_state(&mut self.cache, state).ok()?.is_match())
    }
}

/// Searches breadth first for a string that all of `given` match and `target` does not. `None` means that it gave up.
fn search(target: &str, given: &[String]) -> Option<Inclusion> {
    // The empty pattern rules out bytes that are not UTF-8.
    let patterns = [target, ""].into_iter().chain(given.iter().map(String::as_str));
    let mut automata = patterns.map(Automaton::of).collect::<Option<Vec<_>>>()?;
    let alphabet = alphabet(&automata);
    let start = automata.iter_mut().map(Automaton::start).collect::<Option<Vec<_>>>()?;
    // For each visited combination of states: the index of the one before it, and the byte that leads from there.
    let mut steps = vec![(0, 0)];
    let (mut seen, mut waiting) = (HashSet::from([start.clone()]), VecDeque::from([(0, start)]));
    while let Some((index, states)) = waiting.pop_front() {
        let accepted = automata.iter_mut().zip(&states).map(|(it, state)| it.accepts(*state));
        if let [false, others @ ..] = &accepted.collect::<Option<Vec<_>>>()?[..]
            && !others.contains(&false)
        {
            let trail = std::iter::successors(Some(index), |at| Some(steps[*at].0)).take_while(|at| *at > 0);
            let mut bytes: Vec<_> = trail.map(|at| steps[at].1).collect();
            bytes.reverse();
            return String::from_utf8(bytes).ok().map(Inclusion::Fails);
        }
        for &byte in &alphabet {
            let next = automata.iter_mut().zip(&states).map(|(it, state)| it.next(*state, byte));
            let next = next.collect::<Option<Vec<_>>>()?;
            if !next[1..].iter().any(LazyStateID::is_dead) && seen.insert(next.clone()) {
                waiting.push_back((steps.len(), next));
                steps.push((index, byte));
            }
        }
        if steps.len() > MAX_STATES {
            return None;
        }
    }
    Some(Inclusion::Holds)
}

/// One byte from each set of bytes that no automaton tells apart, the most readable first.
fn alphabet(automata: &[Automaton]) -> Vec<u8> {
    let classes = |byte: u8| Vec::from_iter(automata.iter().map(|it| it.dfa.byte_classes().get(byte)));
    let mut seen = HashSet::new();
    let bytes = PREFERRED.iter().copied().chain(b'!'..=b'~').chain(b' '..=u8::MAX).chain(0..b' ');
    bytes.filter(|byte| seen.insert(classes(*byte))).collect()
}
