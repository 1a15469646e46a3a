//! Just enough of the shell's grammar to find the words in `args`, and to move one between double quotes.

/// A piece of shell text, and the quote that it is within. A quote that opens or closes is within none.
struct Atom<'a> {
    offset: usize,
    text: &'a str,
    quote: Option<char>,
}

/// Splits `text` into characters, escapes, substitutions and Jinja tags. There are none if a quote stays open.
fn atoms(text: &str) -> Option<Vec<Atom<'_>>> {
    let (mut atoms, mut offset, mut quote) = (Vec::new(), 0, None);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let length = match first {
            '\\' if quote != Some('\'') => 1 + rest.chars().nth(1)?.len_utf8(),
            _ => span(rest).unwrap_or(first.len_utf8()),
        };
        let is_quote = matches!(first, '\'' | '"') && quote.is_none_or(|open| open == first);
        atoms.push(Atom { offset, text: &rest[..length], quote: quote.filter(|_| !is_quote) });
        if is_quote {
            quote = quote.xor(Some(first));
        }
        offset += length;
    }
    quote.is_none().then_some(atoms)
}

/// The length of the substitution or tag that `text` starts with.
fn span(text: &str) -> Option<usize> {
    /// It keeps splitting linear.
    const LONGEST: usize = 4096;
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let until = |skipped: usize, end: &str| Some(skipped + text[skipped..].find(end)? + end.len());
    let (open, close) = match text.as_bytes() {
        [b'{', b'{', ..] => return until(2, "}}"),
        [b'{', b'%', ..] => return until(2, "%}"),
        [b'`', ..] => return until(1, "`"),
        [b'$', b'(', ..] => ('(', ')'),
        [b'$', b'{', ..] => ('{', '}'),
        _ => return None,
    };
    let (mut depth, mut quote, mut chars) = (0_usize, None, text.char_indices());
    while let Some((offset, c)) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None | Some('"'), '\\') => _ = chars.next(),
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(c),
            _ if c == open => depth += 1,
            _ if c == close && depth == 1 => return Some(offset + 1),
            _ if c == close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The words of `text`, as they were written. It is an error if text that follows would not be more words.
pub(super) fn split(text: &str) -> Result<Vec<&str>, &'static str> {
    let (mut words, mut start) = (Vec::new(), None);
    for Atom { offset, text: atom, quote } in atoms(text).ok_or("has an open quote, or a final backslash")? {
        match (quote, atom) {
            (None, " " | "\t" | "\n" | "\r" | "\\\n") => words.extend(start.take().map(|start| &text[start..offset])),
            (None, "#") if start.is_none() => return Err("has a comment, which would hide the arguments after it"),
            (None, "&") if text[..offset].ends_with('>') => {}
            (None, ";" | "&" | "|") => return Err("would end the command before its other arguments; use quotes"),
            (None, "(" | ")" | "`") => return Err("has a bracket or backtick that the shell cannot read; use quotes"),
            _ => _ = start.get_or_insert(offset),
        }
    }
    words.extend(start.map(|start| &text[start..]));
    Ok(words)
}

/// A word without its quotes, for use between double ones. Its substitutions run, even if it had single quotes.
pub(super) fn requoted(word: &str) -> String {
    let mut result = String::new();
    let mut atoms = atoms(word).unwrap_or_default().into_iter().peekable();
    while let Some(Atom { text, quote, .. }) = atoms.next() {
        let opens = atoms.peek().is_some_and(|next| next.text.starts_with(['(', '{']) && next.text.len() == 1);
        match (quote, text) {
            (None, "'" | "\"") => {}
            (_, "\"" | "\\" | "`") => result.extend(["\\", text]),
            (_, "$") if opens => result.push_str("\\$"),
            (None, _) if text.starts_with('\\') && !text.ends_with(['"', '\\', '$', '`']) => {
                result.push_str(&text[1..])
            }
            _ => result.push_str(text),
        }
    }
    result
}

/// What a word stands for, if that is known before the node boots.
pub(super) fn literal(word: &str) -> Option<String> {
    Some(requoted(word)).filter(|text| !text.contains(['$', '`', '\\', '{', '~', '*']))
}
