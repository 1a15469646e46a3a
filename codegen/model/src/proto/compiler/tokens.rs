//! Splits the text of a .proto file into tokens, for what has to happen before the compiler reads it.

/// Yields each word, string and mark with its offset. Comments and white space are left out.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let pieces = std::iter::from_fn(move || {
        let (at, first) = (text.len() - rest.len(), rest.chars().next()?);
        let until = |skip: usize, end: &str| rest[skip..].find(end).map_or(rest.len(), |at| skip + at + end.len());
        let (length, is_token) = match first {
            '#' => (until(1, "\n"), false),
            '/' if rest.starts_with("//") => (until(2, "\n"), false),
            '/' if rest.starts_with("/*") => (until(2, "*/"), false),
            '"' | '\'' => {
                let mut is_escaped = false;
                let closes = |it: char| {
                    let closes = it == first && !is_escaped;
                    is_escaped = it == '\\' && !is_escaped;
                    closes
                };
                (rest[1..].find(closes).map_or(rest.len(), |at| at + 2), true)
            }
            _ if is_in_word(first) => (rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some(is_token.then_some((at, piece)))
    });
    pieces.flatten()
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
