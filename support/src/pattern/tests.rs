use super::Pattern;

/// A pattern, a text, and every match that Go finds in it.
const MATCHES: &[(&str, &str, &[&str])] = &[
    (r"\d+", "1١2", &["1", "2"]),
    (r"\w+", "aé_", &["a", "_"]),
    (r"\s", "\x0b\u{a0}\x0c", &["\x0c"]),
    (r"[[:space:]]", "\x0b", &["\x0b"]),
    (r"[^\D1]", "a12", &["2"]),
    (r"\bcat\b", "écaté cats", &["cat"]),
    (r"é|\B", "aéa", &["é"]),
    (r"a$", "a\n", &[]),
    (r"(?m)^.$", "a\nb\r\n", &["a"]),
    (r"(?s:.).", "\n\na", &["\na"]),
    (r"a{,2}{b}x{01}", "a{,2}{b}x{01}", &["a{,2}{b}x{01}"]),
    (r"[[a&&b~~]+", "[a&b~]", &["[a&b~"]),
    (r"[]a-]+", "]-a", &["]-a"]),
    (r"[\w-.]+", "a-b.c,", &["a-b.c"]),
    (r"[+--]+", "+,-.", &["+,-"]),
    (r"\<\_\ #", "<_ #", &["<_ #"]),
    (r"\Qa.\E+\Q(", "a..(", &["a..("]),
    (r"\101\0\x42\x{43}\08", "A\0BC\08", &["A\0BC\08"]),
    (r"[\x{d800}-\x{e000}]|\x{dfff}|\p{Cs}", "a\u{e000}", &["\u{e000}"]),
    (r"(a(?i)b|c)d", "aBd Cd CD", &["aBd", "Cd"]),
    (r"(?i)k\W", "\u{212a}! kſ", &["\u{212a}!"]),
    (r"(?U)a+|b+?", "aabb", &["a", "a", "bb"]),
    (r"a+(?i)?b", "b", &["b"]),
    (r"(?P<x>a)(?<x>b)(?<1>c)(?)", "abc", &["abc"]),
    (r"\p{Greek}\PL\p{^Lu}\p{lowercase letter}", "α1bc", &["α1bc"]),
    (r"\pL", "\u{1c89}", &[]),
    (r"^*a*", "baaé", &["", "aa", ""]),
];

#[test]
fn patterns_match_as_in_go() {
    for &(source, text, matches) in MATCHES {
        let pattern = Pattern::parse(source).unwrap();
        assert!(pattern.prepare(text).is_some(), "{source} should compile");
        assert_eq!(pattern.find_all(text, None), matches, "{source}");
        assert_eq!(pattern.find(text), matches.first().copied(), "{source}");
        assert_eq!(pattern.is_match(text), !matches.is_empty(), "{source}");
    }
}

#[test]
fn patterns_that_go_rejects_are_rejected() {
    for (source, message) in [
        ("(a", "missing closing ): `(a`"),
        ("a)", "unexpected ): `a)`"),
        ("x[]", "missing closing ]: `[]`"),
        ("[z-a]", "invalid character class range: `z-a`"),
        ("[[:foo:]]", "invalid character class range: `[:foo:]`"),
        (r"\p{Emoji}", r"invalid character class range: `\p{Emoji}`"),
        (r"\p{Old_Italic}", r"invalid character class range: `\p{Old_Italic}`"),
        (r"[a-\d]", r"invalid escape sequence: `\d`"),
        (r"[\b]", r"invalid escape sequence: `\b`"),
        (r"(a)\1", r"invalid escape sequence: `\1`"),
        (r"\u0041", r"invalid escape sequence: `\u`"),
        (r"\x{110000}", r"invalid escape sequence: `\x{110000`"),
        ("a|*", "missing argument to repetition operator: `*`"),
        ("a++", "invalid nested repetition operator: `++`"),
        ("a{1001}", "invalid repeat count: `{1001}`"),
        ("a{2,1}", "invalid repeat count: `{2,1}`"),
        ("(a{100}){11}", "invalid repeat count: `{11}`"),
        ("(?=a)", "invalid or unsupported Perl syntax: `(?=`"),
        ("(?x)a", "invalid or unsupported Perl syntax: `(?x`"),
        ("(?i-)", "invalid or unsupported Perl syntax: `(?i-)`"),
        ("(?P<a-b>c)", "invalid named capture: `(?P<a-b>`"),
    ] {
        assert_eq!(Pattern::parse(source).unwrap_err().to_string(), message);
        assert!(!Pattern::new(source).is_match(source), "{source} should match nothing");
    }
}

#[test]
fn the_deepest_pattern_compiles() {
    let nested = |depth| format!("{}c{}", "(a|b".repeat(depth), ")".repeat(depth));
    assert!(Pattern::parse(&nested(128)).unwrap().is_match("a"));
    for depth in [129, 100_000] {
        assert_eq!(Pattern::parse(&nested(depth)).unwrap_err().problem, "expression nests too deeply");
    }
}

#[test]
fn large_patterns_compile_up_to_a_limit() {
    assert!(Pattern::parse(r"^[\p{L}]{1,1000}$").unwrap().is_match("é"));
    assert_eq!(Pattern::parse(&r"\pL{1000}".repeat(3)).unwrap_err().problem, "expression too large");
}

#[test]
fn a_smaller_alphabet_changes_no_match() {
    let characters = ['a', 'K', '1', ' ', 'é', 'É', 'ß', 'α', '١', '\u{212a}', '中', '\u{d7ff}', '\u{e000}', '𐐀', '😀'];
    let pairs = characters.iter().flat_map(|&first| characters.map(|second| [first, second]));
    let texts: Vec<String> = pairs.flat_map(|[a, b]| characters.map(|c| String::from_iter([a, b, c]))).collect();
    for source in [
        r"^[\p{L}\p{Z}\p{N}_.:/=+@-]{1,2}$",
        r"\p{Lu}é|[^\pL\d]+",
        r"(?i)\p{Greek}|k|é",
        r"(?:\pL+)?\PL",
        r"\b\p{Ll}*?.\B",
        r"[\x{d000}-\x{d7ff}]\pC|ß\p{Han}*",
    ] {
        let (pattern, plain) = (Pattern::new(source), regex::Regex::new(&super::translate(source).unwrap()).unwrap());
        for text in &texts {
            let expected: Vec<_> = plain.find_iter(text).map(|found| found.as_str()).collect();
            assert_eq!(pattern.find_all(text, None), expected, "{source} in {text}");
        }
    }
}

#[test]
fn a_repeated_unicode_class_compiles_to_a_small_regex() {
    let pattern = Pattern::new(r"^[\p{L}\p{Z}\p{N}_.:/=+@-]{1,256}$");
    assert!(pattern.is_match("Grüße 1") && !pattern.is_match("a!"));
    let shrunk = pattern.prepare("").unwrap().0.as_str();
    assert!(regex::RegexBuilder::new(shrunk).size_limit(256 << 10).build().is_ok());
}
