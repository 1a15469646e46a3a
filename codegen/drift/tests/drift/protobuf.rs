use keelgen_drift::{Class, EffectKind, Finding, ProtoLevel};

fn compare(old: &str, new: &str, level: ProtoLevel) -> Vec<Finding> {
    let [old, new] = [old, new].map(|body| match body.split_once(' ') {
        Some(("proto2", body)) => format!("syntax = 'proto2'; {body}"),
        Some(("edition", body)) => format!("edition = '2023'; {body}"),
        _ => format!("syntax = 'proto3'; {body}"),
    });
    crate::compare("proto", &old, &new, |request| request.proto_level = level)
}

#[test]
fn each_pair_gives_its_classes_and_fails_at_its_level() {
    let lines = include_str!("../protobuf-pairs.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    for line in lines {
        let [breaks, classes, old, new] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        for (level, fails) in [(ProtoLevel::Wire, breaks == "wire"), (ProtoLevel::WireJson, breaks != "none")] {
            let findings = compare(old, new, level);
            let mut found: Vec<_> = findings.iter().map(|it| it.class.name().trim_start_matches("proto-")).collect();
            found.sort_unstable();
            found.dedup();
            assert_eq!(found.join(" "), classes.trim_start_matches('-'), "{line}");
            assert_eq!(findings.iter().any(|it| it.breaking), fails, "{line} at {level:?}");
        }
    }
}

#[test]
fn a_witness_shows_that_swapped_field_numbers_are_misread() {
    let (old, new) = ("message M { string key = 1; string dir = 2; }", "message M { string dir = 1; string key = 2; }");
    let findings = compare(old, new, ProtoLevel::WireJson);
    let renamed = findings.iter().find(|it| it.class == Class::ProtoFieldRenamed && it.path == "M.key").unwrap();
    let witness = renamed.witness.as_ref().unwrap();
    assert_eq!((witness.effect.kind, witness.binary.as_deref()), (EffectKind::Altered, Some(&b"\x0a\x06text 3"[..])));
    assert_eq!(witness.effect.detail, r#"in binary, "text 3" is read as dir = "text 3""#);
}
