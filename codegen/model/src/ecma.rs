//! Rewrites the patterns that JavaScript accepts without its `u` flag in the strict syntax that JSON Schema asks for.

/// Escapes what a lenient engine takes literally, as in `[\w-.]` and `${.*}`, and removes needless escapes.
pub(crate) fn strict(pattern: &str) -> String {
    let (mut out, mut rest, mut is_in_class) = (String::new(), pattern, false);
    let is_class_escape = |text: &str| [r"\d", r"\D", r"\s", r"\S", r"\w", r"\W"].contains(&text);
    let mut previous = "";
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(token_length(rest, first, is_in_class));
        let is_literal = match token {
            "-" => is_in_class && (is_class_escape(previous) || after.get(..2).is_some_and(is_class_escape)),
            "{" | "}" | "]" => !is_in_class,
            "[" => is_in_class,
            _ => false,
        };
        let escaped = token.strip_prefix('\\').filter(|it| it.len() == 1 && "<>'\"!#%&,:;=@_`~ ".contains(it));
        out.extend([
            if is_literal { "\\" } else { "" },
            if token == "[^]" { r"[\s\S]" } else { escaped.unwrap_or(token) },
        ]);
        is_in_class = token == "[" || (is_in_class && token != "]");
        (previous, rest) = (token, after);
    }
    out
}

/// The length of the escape, the quantifier or the character at the start of `text`.
fn token_length(text: &str, first: char, is_in_class: bool) -> usize {
    let up_to_brace = text.find('}').map(|end| end + 1);
    let is_count = |length: &usize| {
        let inside = &text[1..length - 1];
        inside.starts_with(|it: char| it.is_ascii_digit()) && inside.chars().all(|it| it.is_ascii_digit() || it == ',')
    };
    let length = match first {
        '\\' if [r"\p{", r"\P{", r"\u{"].iter().any(|start| text.starts_with(start)) => up_to_brace,
        '\\' => text[1..].chars().next().map(|second| 1 + second.len_utf8()),
        '{' if !is_in_class => up_to_brace.filter(is_count),
        '[' if !is_in_class && text.starts_with("[^]") => Some(3),
        _ => None,
    };
    length.unwrap_or(first.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::strict;

    #[test]
    fn only_lenient_forms_change() {
        for same in [r"^\p{L}{1,3}[a-z\-\]{}]\.\\$", r"(?<name>é)\k<name>{2}\"] {
            assert_eq!(strict(same), same);
        }
        assert_eq!(strict(r"^[\w-.[]+\<\${.*}[^]$"), r"^[\w\-.\[]+<\$\{.*\}[\s\S]$");
    }
}
