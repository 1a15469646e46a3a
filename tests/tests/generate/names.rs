//! Tests which types are generated and how they are named.

use keelgen_tests::project;

use crate::{code, crd, crd_of, generate, object, types};

#[test]
fn names_are_the_shortest_that_are_unambiguous() {
    let (a, b, c) = (object("a"), object("b"), object("c"));
    let properties = format!(
        "policies: {{type: array, items: {a}}}, nodeRegistration: {b}, titled: {{title: Nice, type: string, enum: [x]}},
         deck: {{type: object, properties: {{light: {c}, spec: {}}}}}, mast: {{type: object, properties: {{light: {}}}}}",
        object("d"),
        object("e"),
    );
    let expected = [
        "Ship",
        "Deck",
        "DeckLight",
        "DeckSpec",
        "Mast",
        "MastLight",
        "Nice",
        "NodeRegistration",
        "Policy",
        "ShipSpec",
    ];
    assert_eq!(generate(&project!(), &crd("Ship", &properties.replace('\n', ""))), expected);
}

#[test]
fn equal_shapes_are_one_type_unless_their_rules_or_defaults_differ() {
    let with = |more: &str| format!("{{type: object, description: x, properties: {{path: {{type: string{more}}}}}}}");
    let (plain, limited, defaulted) = (object("path"), with(", maxLength: 1"), with(", default: a"));
    let ship = crd(
        "Ship",
        &format!("livenessProbe: {plain}, startupProbe: {}, limited: {limited}, defaulted: {defaulted}", with("")),
    );
    let boat = crd("Boat", &format!("readinessProbe: {plain}"));
    let expected = ["Boat", "Ship", "BoatSpec", "Defaulted", "Limited", "Probe", "ShipSpec"];
    assert_eq!(generate(&project!(), &format!("{ship}---\n{boat}")), expected);
}

#[test]
fn the_groups_of_one_project_share_their_types() {
    let properties = format!("anchor: {}", object("weight"));
    let [deck, hull, other] =
        ["deck.ship.io", "hull.ship.io", "other.org"].map(|group| crd_of(group, "v1", "Part", &properties));
    let project = project!();
    project.write("crd.yaml", [deck, hull, other].join("---\n")).keelgen("generate crd.yaml --out out").exits(0);
    assert_eq!(types(&project, "hull/v1"), ["Part"]);
    assert!(project.read("out/src/hull/v1/mod.rs").contains("pub use super::super::deck::v1::{Anchor, PartSpec};"));
    assert!(project.read("out/Cargo.toml").contains("hull-v1 = [\"deck-v1\"]\nother-v1 = []"));
}

#[test]
fn a_schema_addition_does_not_rename_existing_types_or_fields() {
    let project = project!();
    let mast = format!("mast: {{type: object, properties: {{light: {}}}}}, peakTemp: {{type: integer}}", object("a"));
    assert_eq!(generate(&project, &crd("Ship", &mast)), ["Ship", "Light", "Mast", "ShipSpec"]);

    let more =
        format!("{mast}, deck: {{type: object, properties: {{light: {}}}}}, peak_temp: {{type: string}}", object("b"));
    assert_eq!(generate(&project, &crd("Ship", &more)), ["Ship", "Deck", "DeckLight", "Light", "Mast", "ShipSpec"]);
    let code = project.read("out/src/example/v1/mod.rs");
    assert!(
        code.contains("pub peak_temp: Option<i64>") && code.contains("pub peak_temp_snake: Option<String>"),
        "{code}"
    );
    project.keelgen("generate crd.yaml --out out --check").exits(0);
}

#[test]
fn names_survive_when_types_split_or_merge() {
    let project = project!();
    let probes =
        |first, second| crd("Ship", &format!("livenessProbe: {}, startupProbe: {}", object(first), object(second)));
    assert_eq!(generate(&project, &probes("a", "a")), ["Ship", "Probe", "ShipSpec"]);
    assert_eq!(generate(&project, &probes("a", "b")), ["Ship", "Probe", "ShipSpec", "StartupProbe"]);
    assert_eq!(generate(&project, &probes("b", "b")), ["Ship", "Probe", "ShipSpec", "StartupProbe = Probe"]);
    project.keelgen("generate crd.yaml --out out --check").exits(0);
    assert_eq!(generate(&project, &probes("a", "b")), ["Ship", "Probe", "ShipSpec", "StartupProbe"]);
}

#[test]
fn the_unchanged_part_of_a_split_type_keeps_its_name() {
    let tls = |key: &str| format!("{{type: object, properties: {{key: {key}}}}}");
    let (key, limited) = (object("name"), "{type: object, properties: {name: {type: string, maxLength: 9}}}");
    for changed in [
        tls(&object("path")),
        tls(limited),
        tls(&key).replacen("object,", "object, oneOf: [{required: [key]}],", 1),
        format!("{{type: object, properties: {{key: {key}, b: {key}}}}}"),
    ] {
        let project = project!();
        let ship = |first: &str| crd("Ship", &format!("aTls: {first}, bTls: {first}, scrapeTls: {}", tls(&key)));
        assert_eq!(generate(&project, &ship(&tls(&key))), ["Ship", "Key", "ShipSpec", "Tls"]);
        generate(&project, &ship(&changed));
        let code = code(&project);
        assert!(code.contains("pub scrape_tls: Option<Tls>") && code.contains("pub key: Option<Key>"), "{code}");
        assert!(!code.contains("pub a_tls: Option<Tls>"), "{code}");
    }
}

#[test]
fn unrelated_fields_refer_to_a_shared_type_by_their_own_names() {
    let project = project!();
    let login = |password| crd("Ship", &format!("password: {}, username: {}", object(password), object("key")));
    let shared =
        ["Ship", "PasswordOrUsername", "ShipSpec", "Password = PasswordOrUsername", "Username = PasswordOrUsername"];
    assert_eq!(generate(&project, &login("key")), shared);
    assert!(code(&project).contains("pub username: Option<Username>"));
    project.keelgen("generate crd.yaml --out out --check").exits(0);
    let split = ["Ship", "Password", "PasswordOrUsername", "ShipSpec", "Username = PasswordOrUsername"];
    assert_eq!(generate(&project, &login("path")), split);
}

#[test]
fn kinds_with_the_same_spec_each_have_a_name_for_it() {
    let routes = ["MailRoute", "WebRoute"].map(|kind| crd(kind, "host: {type: string}")).join("---\n");
    let expected = ["MailRoute", "WebRoute", "RouteSpec", "MailRouteSpec = RouteSpec", "WebRouteSpec = RouteSpec"];
    assert_eq!(generate(&project!(), &routes), expected);
}

#[test]
fn descriptions_from_go_name_the_types() {
    let list = |description: &str, property: &str| {
        format!(
            "{{type: array, items: {{type: object, description: {description}, properties: {{{property}: {{type: string}}}}}}}}"
        )
    };
    let header = list("HTTPHeader represents a header.", "value");
    let [grpc, http] = ["GRPC", "HTTP"].map(|protocol| list(&format!("{protocol}PathMatch describes a path."), "path"));
    let properties =
        format!("add: {header}, set: {header}, calls: {grpc}, pages: {http}, rules: {}", list("This is a rule.", "a"));
    assert_eq!(
        generate(&project!(), &crd("Ship", &properties)),
        ["Ship", "HTTPHeader", "PathMatch", "Rule", "ShipSpec"]
    );
}

#[test]
fn a_field_does_not_take_the_name_of_a_kinds_list() {
    let project = project!();
    assert_eq!(
        generate(&project, &crd("Gate", &format!("gateList: {}", object("a")))),
        ["Gate", "GateListType", "GateSpec"]
    );
    assert!(code(&project).contains("pub type GateList = ::kube::core::ObjectList<Gate>;"));
}

#[test]
fn adding_a_group_does_not_move_existing_modules() {
    let project = project!();
    generate(&project, &crd("Ship", ""));
    generate(&project, &format!("{}---\n{}", crd("Ship", ""), crd_of("example.org", "v1", "Boat", "")));
    assert_eq!(types(&project, "example_org/v1"), ["Boat"]);
}

#[test]
fn a_setting_that_matches_nothing_is_an_error_at_its_line() {
    let project = project!();
    let settings =
        "[[crate]]\nout = 'out'\nschemas = ['crd.yaml']\nkinds = ['Ship', 'Shipp']\nrename = { ShipSpeck = 'Plan' }\n";
    project.write("crd.yaml", crd("Ship", "a: {type: string}")).write("keelgen.toml", settings);
    let ran = project.keelgen("generate").exits(2).says("`Shipp` in `kinds` matches nothing; did you mean `Ship`?");
    ran.says("keelgen.toml:4:")
        .says("`ShipSpeck` in `rename` matches nothing; did you mean `ShipSpec`?")
        .says("keelgen.toml:5:");
    assert!(!project.path("out").exists());
    project
        .write("keelgen.toml", settings.replace("kinds", "kind"))
        .keelgen("generate")
        .exits(2)
        .says("unknown field `kind`");
}

#[test]
fn the_less_deeply_nested_type_keeps_a_contested_name() {
    let (files, file) = (format!("{{type: array, items: {}}}", object("path")), object("kubeConfigPath"));
    let ship = crd("Ship", &format!("files: {files}, discovery: {{type: object, properties: {{file: {file}}}}}"));
    assert_eq!(generate(&project!(), &ship), ["Ship", "Discovery", "DiscoveryFile", "File", "ShipSpec"]);
}

#[test]
fn a_new_rule_does_not_rename_the_functions_of_the_others() {
    let functions = |rules: &str| {
        let project = project!();
        let properties = "path: {type: string}, owner: {type: string}, permissions: {type: string}";
        let file = format!("file: {{type: object, properties: {{{properties}}}, x-kubernetes-validations: [{rules}]}}");
        generate(&project, &crd("Ship", &file));
        let text = project.read("out/src/example/v1/rules.rs");
        let names = text.lines().filter_map(|line| line.strip_prefix("pub(super) fn ")?.split('(').next());
        names.map(str::to_owned).collect::<Vec<_>>()
    };
    let rules = "{rule: has(self.path), fieldPath: .permissions}, {rule: has(self.owner)}, \
                 {rule: has(self.owner) || has(self.path), fieldPath: .permissions}";
    let before = functions(rules);
    assert_eq!(before, ["file_permissions", "file_owner", "file_permissions_owner_path"]);
    let after = functions(&format!("{{rule: 'size(self.path) > 1'}}, {rules}"));
    assert_eq!((after[0].as_str(), &after[1..]), ("file_path", &before[..]));
}
