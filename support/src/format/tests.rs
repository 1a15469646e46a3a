use super::time::{parse_duration, parse_go_duration};
use super::{Format, uri};

/// A format's name, strings that kube-apiserver accepts, and strings that it rejects.
#[rustfmt::skip]
const VERDICTS: &[(&str, &[&str], &[&str])] = &[
    ("bsonobjectid", &["507F1f77bcf86cd799439011"], &["", "507f1f77bcf86cd79943901", "507f1f77bcf86cd79943901g"]),
    ("byte", &["aGk=", "aGl=", "YQ==", "+/+/"], &["", "aGk", "a===", "====", "aGk=\n", "-_-_", "YQ==YQ=="]),
    ("cidr", &["10.0.0.1/8", "010.0.0.0/008", "00001::/128", "::ffff:1.2.3.4/100"],
        &["10.0.0.0", "10.0.0.0/33", "10.0.0.0/+8", "10.0.0.0/", "::/129", "fe80::1%a/64"]),
    ("creditcard", &["4111111111111111", "card 4111-1111-1111-1111", "378282246310005"],
        &["", "4111111111111112", "0000000000000000"]),
    ("date", &["2024-02-29", "2000-02-29", "0000-01-01"], &["1900-02-29", "2024-04-31", "2024-1-01", "+024-01-01"]),
    ("date-time", &["2024-01-31t12:00:00z", "2024-01-31T12:00:00é5+99:99", "2024-01-31T12:00:00ZTanything"],
        &["2024-01-31T23:59:60Z", "2024-01-31T12:00:00", "2024-01-31 12:00:00Z", "2024-01-31T12:00:00.Z"]),
    ("duration", &["0", "-1.5h", "3 days", "P1D", "x 5 s y"], &["", "1", "1 year", "2 hrs", "99999999999999999999s"]),
    ("email",
        &["a@b", " Ops (x) <a@b> (y)", "\"a b\"@c", "é@é", "a@ b", "a@[::1]", "team: a@b;", "x =?koi8-r?q?a?= <a@b>"],
        &["", "a..b@c", "a@b.", "\"\"@b", "a@b, c@d", "a@[b]", "team:;", "a@b (", "=?koi8-r?q?a?= <a@b>", "(x) a@b"]),
    ("hexcolor", &["#fff", "FF8800"], &["#ffff", "##fff", "#ggg"]),
    ("hostname", &["a", "a-", "a-b", "123", "ab-c.example", "é.example", "a+b.example", "😀.éé"],
        &["", "ab-c", "a.b", "a.b1", "10.0.0.1", "a-.example", "a_b.example", "example.com."]),
    ("ipv4", &["10.0.0.1", "0000010.0.0.1", "::ffff:10.0.0.01"], &["10.0.0", "256.0.0.1", "::1", " 10.0.0.1"]),
    ("ipv6", &["::", "1:2:3:4:5:6:7::", "::ffff:10.0.0.1"], &["10.0.0.1", "00001::", "::1.2.3.04", "fe80::1%a"]),
    ("isbn", &["0-306-40615-2", "978 0306406157"], &["0306406153"]),
    ("isbn10", &["080442957X"], &["080442957x", "9780306406157"]),
    ("isbn13", &["9780306406157"], &["9780306406158", "0306406152"]),
    ("mac", &["00-00-5E-00-53-01", "0000.5e00.5301", "02:00:5e:10:00:00:00:01"], &["00005e005301", "00:00-5e:00:53:01"]),
    ("password", &["", "\n"], &[]),
    ("rgbcolor", &["rgb( 0 ,10,\t255)"], &["rgb(256,0,0)", "rgb(01,0,0)", "rgb(+1,0,0)", "RGB(0,0,0)", "rgb(0,0)"]),
    ("ssn", &["000-12 3456"], &["000123456", "000-123456"]),
    ("uri", &["*", "/a b", "a:b", "http://", "//a b", "http://a/?%zz", "http://[fe80::1%25a]:80"],
        &["", "example.com", "http://a b/", "http://a/%zz", "http://a#b", "http://a:b/", "http://[1.2.3.4]"]),
    ("uuid", &["123E4567e89b-12d3a456426614174000"], &["123e4567-e89b-12d3-a456-426614174000-", "123e4567"]),
    ("uuid3", &["123e4567-e89b-32d3-0456-426614174000"], &["123e4567-e89b-42d3-a456-426614174000"]),
    ("uuid4", &["123e4567-e89b-42d3-B456-426614174000"], &["123e4567-e89b-42d3-c456-426614174000"]),
    ("uuid5", &["123e4567-e89b-52d3-8456-426614174000"], &["123e4567-e89b-52d3-7456-426614174000"]),
];

#[test]
fn formats_match_the_api_server() {
    for (name, accepted, refused) in VERDICTS {
        let format = Format::named(name).unwrap();
        for text in *accepted {
            assert!(format.accepts(text), "{name} should accept {text:?}");
        }
        for text in *refused {
            assert!(!format.accepts(text), "{name} should refuse {text:?}");
        }
    }
}

#[test]
fn examples_in_messages_are_valid() {
    for (name, ..) in VERDICTS {
        let format = Format::named(name).unwrap();
        if let Some((_, example)) = format.expected().split_once("such as ") {
            assert!(format.accepts(example), "{name}: {example}");
        }
    }
}

#[test]
fn names_ignore_dashes_but_not_case() {
    assert_eq!(Format::named("u-u-i-d"), Some(Format::Uuid));
    for name in ["Date-Time", "int32", "k8s-short-name", "uri-reference", ""] {
        assert_eq!(Format::named(name), None, "{name}");
    }
}

#[test]
fn durations_are_read_strictly_and_leniently() {
    const SECOND: i64 = 1_000_000_000;
    for (text, strict, lenient) in [
        ("-1.5m", Some(-90 * SECOND), Some(-90 * SECOND)),
        (".5s1.ns", Some(SECOND / 2 + 1), Some(SECOND / 2 + 1)),
        ("1μs", Some(1_000), Some(1_000)),
        ("-9223372036854775808ns", Some(i64::MIN), Some(i64::MIN)),
        ("9223372036854775808ns", None, None),
        ("1 Minute, 2 apples, 3s", None, Some(63 * SECOND)),
        ("-1.5d", None, Some(5 * 86_400 * SECOND)),
        ("9223372037s", None, Some(9_223_372_037i64.wrapping_mul(SECOND))),
        (".s", None, None),
    ] {
        assert_eq!((parse_go_duration(text), parse_duration(text)), (strict, lenient), "{text}");
    }
}

#[test]
fn urls_split_as_in_go() {
    for (text, parts) in [
        ("HTTPS://u:p@a.b:80/c%2fd?e=f#g", ["https", "a.b:80", "a.b", "80", "/c%2fd", "e=f"]),
        ("http://[fe80::1%25a]:/a b%2f(", ["http", "[fe80::1%a]:", "fe80::1%a", "", "/a%20b/%28", ""]),
        ("mailto:a@b?c", ["mailto", "", "", "", "", "c"]),
        ("//a/b", ["", "a", "a", "", "/b", ""]),
        ("///a", ["", "", "", "", "///a", ""]),
    ] {
        let url = uri::parse(text).unwrap();
        assert_eq!([&url.scheme, &url.host, url.hostname(), url.port(), &url.escaped_path(), &url.raw_query], parts);
    }
}

#[test]
fn url_errors_use_the_wording_of_go() {
    for (text, error) in [
        ("../a", r#"parse "../a": invalid URI for request"#),
        ("/\n", r#"parse "/\n": net/url: invalid control character in URL"#),
        ("/%aé", r#"parse "/%aé": invalid URL escape "%a\xc3""#),
        ("a://b c", r#"parse "a://b c": invalid character " " in host name"#),
        ("a://b:c", r#"parse "a://b:c": invalid port ":c" after host"#),
    ] {
        assert_eq!(uri::parse_request_uri(text).unwrap_err(), error);
    }
}
