//! Turns any text into words, and words into Rust names.

use std::collections::HashSet;

use heck::ToSnakeCase;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Names that generated code uses for something else.
pub(crate) const RESERVED_TYPE_NAMES: &[&str] = &[
    "Admit",
    "ApplyDefaults",
    "BTreeMap",
    "Box",
    "Clone",
    "Debug",
    "Default",
    "Deserialize",
    "Err",
    "From",
    "IntOrString",
    "Into",
    "None",
    "Nullable",
    "ObjectMeta",
    "Ok",
    "Option",
    "PartialEq",
    "Result",
    "Serialize",
    "Some",
    "String",
    "Validate",
    "Vec",
];

/// Whether a name has to be written as a raw identifier.
pub(crate) fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

/// Splits a name into lowercase ASCII words. If it has only punctuation, the words name the punctuation marks.
pub(crate) fn words(text: &str) -> Vec<String> {
    let has_letters = text.contains(char::is_alphanumeric);
    let found = split(text, !has_letters);
    if found.is_empty() { vec!["empty".to_owned()] } else { found }
}

/// Like `words`, but always names the punctuation marks, which distinguishes `a.b` from `a/b`.
pub(crate) fn words_with_punctuation(text: &str) -> Vec<String> {
    split(text, true)
}

fn split(text: &str, names_punctuation: bool) -> Vec<String> {
    let letters: Vec<_> = text.replace("IPv", "Ipv").chars().collect();
    let mut plain = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        // In `certSANs`, the `s` is the plural of the acronym. Without this check, `Ns` would be a separate word.
        let is_plural_acronym = index > 0
            && letters[index - 1].is_ascii_uppercase()
            && letter.is_ascii_uppercase()
            && letters.get(index + 1) == Some(&'s')
            && !letters.get(index + 2).is_some_and(char::is_ascii_lowercase);
        match letter {
            _ if is_plural_acronym => {
                let start = plain.trim_end_matches(|it: char| it.is_ascii_uppercase()).len();
                plain[start + 1..].make_ascii_lowercase();
                plain.push(letter.to_ascii_lowercase());
            }
            _ if letter.is_ascii_alphanumeric() => plain.push(letter),
            _ if !letter.is_alphanumeric() && !names_punctuation => plain.push('_'),
            _ => {
                plain += &punctuation(letter)
                    .map_or_else(|| format!("_u{:x}_", u32::from(letter)), |name| format!("_{name}_"))
            }
        }
    }
    plain.to_snake_case().split_terminator('_').map(str::to_owned).collect()
}

/// The words of a type name, in the case that it has them: `HTTPRoute` gives `HTTP` and `Route`.
pub(crate) fn parts_of(type_name: &str) -> Vec<String> {
    let (mut parts, mut rest) = (words(type_name), type_name);
    for part in &mut parts {
        if let Some((same, after)) = rest.split_at_checked(part.len()).filter(|it| it.0.eq_ignore_ascii_case(part)) {
            (*part, rest) = (same.to_owned(), after);
        }
    }
    parts
}

/// `word` with its first letter in upper case, if that is ASCII.
pub(crate) fn capitalised(word: &str) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}

fn punctuation(mark: char) -> Option<&'static str> {
    const NAMES: &[(char, &str)] = &[
        ('!', "not"),
        ('=', "equal"),
        ('<', "less"),
        ('>', "greater"),
        ('*', "star"),
        ('~', "tilde"),
        ('+', "plus"),
        ('-', "dash"),
        ('_', "underscore"),
        ('.', "dot"),
        ('/', "slash"),
        ('$', "dollar"),
        ('@', "at"),
        ('#', "hash"),
        ('%', "percent"),
        ('&', "and"),
        ('|', "or"),
        ('^', "caret"),
        (':', "colon"),
        (',', "comma"),
        ('?', "question"),
        (' ', "space"),
        ('"', "quote"),
        ('\\', "backslash"),
    ];
    NAMES.iter().find(|(known, _)| *known == mark).map(|&(_, name)| name)
}

/// A name for a field, a function or a module.
pub(crate) fn snake_case(text: &str) -> String {
    snake(&words(text))
}

pub(crate) fn snake(words: &[String]) -> String {
    match words.join("_") {
        name if name.starts_with(|it: char| it.is_ascii_digit()) => format!("_{name}"),
        // These can't be raw identifiers.
        name if matches!(name.as_str(), "self" | "super" | "crate") => name + "_",
        name => name,
    }
}

/// A name for a type or a variant.
pub(crate) fn camel(words: &[String]) -> String {
    let mut name = String::new();
    for word in words {
        let starts_with_digit = word.starts_with(|it: char| it.is_ascii_digit());
        if starts_with_digit && name.is_empty() {
            name.push('V');
        } else if starts_with_digit && name.ends_with(|it: char| it.is_ascii_digit()) {
            name.push('_');
        }
        name += &capitalised(word);
    }
    if name == "Self" { "SelfValue".to_owned() } else { name }
}

/// Whether the text can be used as a type name without changes.
pub(crate) fn is_type_name(text: &str) -> bool {
    text != "Self"
        && text.starts_with(|it: char| it.is_ascii_uppercase())
        && text.chars().all(|it| it.is_ascii_alphanumeric())
}

/// Guesses the singular of an English plural.
pub(crate) fn singular(plural: &str) -> String {
    const UNCHANGED: &[&str] =
        &["alias", "aws", "cors", "dns", "https", "kubernetes", "nfs", "os", "postgres", "series", "tls"];
    let without = |ending| plural.strip_suffix(ending).filter(|stem: &&str| stem.len() > 1);
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| plural.ends_with(ending));
    match plural {
        "indices" => "index".to_owned(),
        _ if UNCHANGED.contains(&plural)
            || ends_in(&["ss", "us", "is"]) && !ends_in(&["uris", "apis", "cpus", "gpus", "skus"]) =>
        {
            plural.to_owned()
        }
        _ if ends_in(&["ies"]) && !ends_in(&["cookies"]) => {
            without("ies").map_or(plural.to_owned(), |stem| format!("{stem}y"))
        }
        _ if ends_in(&["sses", "tuses", "aliases", "xes", "ches", "shes"]) && !ends_in(&["caches"]) => {
            without("es").unwrap_or(plural).to_owned()
        }
        _ => without("s").unwrap_or(plural).to_owned(),
    }
}

/// Takes the first of the `candidates` that is not `taken` yet.
pub(crate) fn claim(taken: &mut HashSet<String>, candidates: impl IntoIterator<Item = String>) -> Option<String> {
    let name = candidates.into_iter().find(|name| !taken.contains(name))?;
    taken.insert(name.clone());
    Some(name)
}

/// A short hash of `text` in letters, for distinguishing two names when no readable suffix does.
pub(crate) fn fingerprint(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    hash.to_le_bytes().iter().map(|byte| char::from(b'a' + byte % 26)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_a_name() {
        let cases = [
            ("certSANs", "cert_sans", "CertSans"),
            ("podCIDRsOnly", "pod_cidrs_only", "PodCidrsOnly"),
            ("localAPIEndpoint", "local_api_endpoint", "LocalApiEndpoint"),
            ("enableIPv6", "enable_ipv6", "EnableIpv6"),
            ("k0sConfigSpec", "k0s_config_spec", "K0sConfigSpec"),
            ("gzip+base64", "gzip_base64", "GzipBase64"),
            ("1.5", "_1_5", "V1_5"),
            ("!=", "not_equal", "NotEqual"),
            ("Self", "self_", "SelfValue"),
            ("", "empty", "Empty"),
            ("é", "ue9", "Ue9"),
        ];
        for (text, field, variant) in cases {
            assert_eq!((snake_case(text).as_str(), camel(&words(text)).as_str()), (field, variant));
        }
    }

    #[test]
    fn words_end_where_heck_ends_them() {
        for number in 0..3_usize.pow(7) {
            let text: String = (0..7).map(|place| ['a', 'B', '1'][number / 3_usize.pow(place) % 3]).collect();
            assert_eq!(snake_case(&text).trim_start_matches('_'), heck::AsSnakeCase(&text).to_string());
        }
    }

    #[test]
    fn plurals_become_singular() {
        let cases = [
            "files file",
            "policies policy",
            "addresses address",
            "statuses status",
            "status status",
            "tls tls",
            "matches match",
        ];
        for (plural, one) in cases.iter().filter_map(|case| case.split_once(' ')) {
            assert_eq!(singular(plural), one);
        }
    }
}
