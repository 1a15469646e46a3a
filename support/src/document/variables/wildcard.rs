//! The patterns in `${NAME#pattern}` and similar forms. They follow Go's `path.Match`, but `/` is an ordinary
//! character.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Chars;

enum Token {
    /// `*`.
    AnyText,
    /// A literal, a `?` or a class.
    Character { ranges: Vec<RangeInclusive<char>>, is_negated: bool },
}

/// The lengths in bytes of the prefixes of `text` that match, in ascending order. A malformed pattern matches nothing.
pub(super) fn matching_prefixes(pattern: &str, text: &str) -> Vec<usize> {
    let Some(tokens) = parse(pattern) else { return Vec::new() };
    let mut ends = vec![0];
    for token in tokens {
        let Some(&first) = ends.first() else { break };
        ends = match token {
            Token::AnyText => (first..=text.len()).filter(|&end| text.is_char_boundary(end)).collect(),
            Token::Character { ranges, is_negated } => {
                let step = |end: usize| {
                    let next = text[end..].chars().next()?;
                    (ranges.iter().any(|range| range.contains(&next)) != is_negated).then(|| end + next.len_utf8())
                };
                ends.into_iter().filter_map(step).collect()
            }
        };
    }
    ends
}

fn parse(pattern: &str) -> Option<Vec<Token>> {
    let literal = |it| Token::Character { ranges: vec![it..=it], is_negated: false };
    let (mut rest, mut tokens) = (pattern.chars().peekable(), Vec::new());
    while let Some(character) = rest.next() {
        tokens.push(match character {
            '*' => Token::AnyText,
            '?' => Token::Character { ranges: Vec::new(), is_negated: true },
            '[' => class(&mut rest)?,
            '\\' => literal(rest.next()?),
            other => literal(other),
        });
    }
    Some(tokens)
}

fn class(rest: &mut Peekable<Chars<'_>>) -> Option<Token> {
    let (is_negated, mut ranges) = (rest.next_if_eq(&'^').is_some(), Vec::new());
    while ranges.is_empty() || rest.next_if_eq(&']').is_none() {
        let low = member(rest)?;
        let high = if rest.next_if_eq(&'-').is_some() { member(rest)? } else { low };
        ranges.push(low..=high);
    }
    Some(Token::Character { ranges, is_negated })
}

fn member(rest: &mut Peekable<Chars<'_>>) -> Option<char> {
    match rest.next()? {
        '-' | ']' => None,
        '\\' => rest.next(),
        other => Some(other),
    }
}
