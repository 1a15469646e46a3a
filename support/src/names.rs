//! Kubernetes' checks of names and labels.
//!
//! Each function returns a list of problems, which is empty for a valid name. CEL rules can read these lists through
//! the format library, so their length and wording match the API server's. Lengths are measured in bytes.

use std::borrow::Cow;

const NOT_DNS1123_LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', \
    and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', \
    regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const NOT_DNS1123_SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric \
    characters, '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', \
    regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const NOT_DNS1035_LABEL: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', \
    start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', \
    regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const NOT_NAME_PART: &str = "must consist of alphanumeric characters, '-', '_' or '.', \
    and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', \
    regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const NOT_LABEL_VALUE: &str = "a valid label must be an empty string or consist of alphanumeric characters, \
    '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  \
    or '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

const MAX_LABEL: usize = 63;
const MAX_SUBDOMAIN: usize = 253;

/// Checks an RFC 1123 label, such as a namespace name: `my-name`, `123-abc`.
pub fn dns1123_label(name: &str) -> Vec<String> {
    let problem = || if is_subdomain(name) { "must not contain dots" } else { NOT_DNS1123_LABEL };
    problems(name, MAX_LABEL, (!is_dns_label(name)).then(problem))
}

/// Checks an RFC 1123 subdomain, which most object names must be: `example.com`. Only the total length is limited.
pub fn dns1123_subdomain(name: &str) -> Vec<String> {
    problems(name, MAX_SUBDOMAIN, (!is_subdomain(name)).then_some(NOT_DNS1123_SUBDOMAIN))
}

/// Checks a label that must start with a letter: `abc-123`.
pub fn dns1035_label(name: &str) -> Vec<String> {
    let fine = is_dns_label(name) && name.starts_with(|c: char| c.is_ascii_lowercase());
    problems(name, MAX_LABEL, (!fine).then_some(NOT_DNS1035_LABEL))
}

/// Checks the key of a label or annotation, or a finalizer: `MyName`, `example.com/my.name`.
pub fn qualified_name(name: &str) -> Vec<String> {
    let (of_prefix, name) = match name.split_once('/') {
        None => (Vec::new(), name),
        Some((_, name)) if name.contains('/') => {
            let prefix = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
            return vec![format!("a qualified name {NOT_NAME_PART} {prefix}")];
        }
        Some(("", name)) => (vec!["must be non-empty".to_owned()], name),
        Some((prefix, name)) => (dns1123_subdomain(prefix), name),
    };
    if of_prefix.is_empty() && name.len() <= MAX_LABEL && is_name_part(name) {
        return of_prefix;
    }
    let empty = name.is_empty().then(|| "must be non-empty".to_owned());
    let of_name = empty.into_iter().chain(problems(name, MAX_LABEL, (!is_name_part(name)).then_some(NOT_NAME_PART)));
    let of_prefix = of_prefix.iter().map(|problem| format!("prefix part {problem}"));
    of_prefix.chain(of_name.map(|problem| format!("name part {problem}"))).collect()
}

/// Checks the value of a label, which may be empty.
pub fn label_value(value: &str) -> Vec<String> {
    problems(value, MAX_LABEL, (!value.is_empty() && !is_name_part(value)).then_some(NOT_LABEL_VALUE))
}

/// Checks that a name can be one segment of a URL path. This is the only requirement on an embedded resource's name.
pub fn path_segment(name: &str) -> Vec<String> {
    if matches!(name, "." | "..") {
        return vec![format!("may not be '{name}'")];
    }
    ['/', '%'].into_iter().filter(|&c| name.contains(c)).map(|c| format!("may not contain '{c}'")).collect()
}

/// Turns a prefix such as `generateName`, which may end in a dash, into a name to check.
///
/// The API server replaces the dash *and* the byte before it with one letter, so `a_-` is a valid prefix.
pub fn mask_trailing_dash(prefix: &str) -> Cow<'_, str> {
    let mut stem = prefix.strip_suffix('-').unwrap_or_default().chars();
    match stem.next_back() {
        // The server cuts a multi-byte character in two here. The `?` bytes are just as long and just as invalid.
        Some(last) => format!("{}{}a", stem.as_str(), "?".repeat(last.len_utf8() - 1)).into(),
        None => prefix.into(),
    }
}

#[inline]
fn problems(name: &str, max_length: usize, malformed: Option<&str>) -> Vec<String> {
    #[cold]
    fn listed(name: &str, max_length: usize, malformed: Option<&str>) -> Vec<String> {
        let too_long = (name.len() > max_length).then(|| format!("must be no more than {max_length} characters"));
        too_long.into_iter().chain(malformed.map(str::to_owned)).collect()
    }
    if name.len() <= max_length && malformed.is_none() { Vec::new() } else { listed(name, max_length, malformed) }
}

/// The classes of bytes, as bits. Digits count as lower case.
const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DASH: u8 = 4;
const DOT: u8 = 8;
const UNDERSCORE: u8 = 16;
const OTHER: u8 = 32;

/// The class of each byte. A table is used because checking names is much of the work for a small object.
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([OTHER; 256], 0);
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'0'..=b'9' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'-' => DASH,
            b'.' => DOT,
            b'_' => UNDERSCORE,
            _ => OTHER,
        };
        byte += 1;
    }
    classes
};

fn is_subdomain(name: &str) -> bool {
    let (name, classes) = (name.as_bytes(), classes_in(name));
    let has_whole_labels = || name.split(|&byte| byte == b'.').all(|label| ends_are(label, LOWER));
    classes & !(LOWER | DASH | DOT) == 0 && if classes & DOT == 0 { ends_are(name, LOWER) } else { has_whole_labels() }
}

fn is_dns_label(name: &str) -> bool {
    classes_in(name) & !(LOWER | DASH) == 0 && ends_are(name.as_bytes(), LOWER)
}

fn is_name_part(name: &str) -> bool {
    classes_in(name) & OTHER == 0 && ends_are(name.as_bytes(), LOWER | UPPER)
}

fn classes_in(name: &str) -> u8 {
    name.bytes().fold(0, |classes, byte| classes | CLASSES[usize::from(byte)])
}

/// Whether the first and last bytes are both in `classes`. This is false for an empty name.
fn ends_are(name: &[u8], classes: u8) -> bool {
    [name.first(), name.last()].iter().all(|end| end.is_some_and(|&byte| CLASSES[usize::from(byte)] & classes != 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    type Check = fn(&str) -> Vec<String>;

    #[test]
    fn messages_match_the_api_server() {
        let long = "a".repeat(64);
        let cases: &[(Check, &str, &[&str])] = &[
            (dns1123_label, "1-a", &[]),
            (dns1123_label, "a.b", &["must not contain dots"]),
            (dns1123_label, "", &["a lowercase RFC 1123 label"]),
            (dns1123_label, &"é".repeat(32), &["must be no more than 63", "a lowercase RFC 1123 label"]),
            (dns1123_subdomain, &long, &[]),
            (dns1123_subdomain, &long.repeat(4), &["must be no more than 253"]),
            (dns1123_subdomain, "a-.b", &["a lowercase RFC 1123 subdomain"]),
            (dns1123_subdomain, "a..b", &["a lowercase RFC 1123 subdomain"]),
            (dns1123_subdomain, "a--b.c", &[]),
            (dns1035_label, "a-1", &[]),
            (dns1035_label, "1-a", &["a DNS-1035 label"]),
            (qualified_name, "example.com/My_name.1", &[]),
            (qualified_name, "a/b/c", &["a qualified name must consist"]),
            (qualified_name, "/", &["prefix part must be non-", "name part must be non-", "name part must consist"]),
            (qualified_name, &format!("A/{long}"), &["prefix part a lowercase", "name part must be no more than 63"]),
            (label_value, "", &[]),
            (label_value, "a_", &["a valid label"]),
            (path_segment, "A b...", &[]),
            (path_segment, "..", &["may not be '..'"]),
            (path_segment, "%/", &["may not contain '/'", "may not contain '%'"]),
        ];
        for (check, name, openings) in cases {
            let problems = check(name);
            assert_eq!(problems.len(), openings.len(), "{name}: {problems:?}");
            for (problem, opening) in problems.iter().zip(*openings) {
                assert!(problem.starts_with(opening), "{name}: {problem}");
            }
        }
    }

    #[test]
    fn masking_takes_the_dash_and_one_more_byte() {
        for (prefix, masked) in [("web-", "wea"), ("a_-", "aa"), ("é-", "?a"), ("-", "-"), ("web", "web"), ("", "")] {
            assert_eq!(mask_trailing_dash(prefix), masked);
        }
    }
}
