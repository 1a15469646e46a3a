//! Tests the API of the generated types.

use keelgen_generated_tests::awkward_crds::awkward::v1::{
    Beacon, BeaconSpec, KilnSpec, LoomSpec, Mode, Sundial, SundialSpec,
};
use keelgen_generated_tests::{Range, tailored, unusual};
use keelgen_support::{Admit, ApplyDefaults, Kind, Nullable, Validate, convert, json};
use serde_json::json;

use crate::{places, set};

#[test]
fn a_kind_has_its_type_metadata_and_required_defaults() {
    let sundial = Sundial::new("noon", SundialSpec::default());
    let expected = json!({"apiVersion": "awkward.example.com/v1", "kind": "Sundial", "metadata": {"name": "noon"}, "spec": {"marks": 12}});
    assert_eq!(json::of(&sundial), expected);
    assert_eq!(
        (Sundial::KIND.group(), Sundial::KIND.version(), Sundial::KIND.plural),
        ("awkward.example.com", "v1", "sundials")
    );
}

#[test]
fn absent_null_and_empty_values_stay_distinct() {
    for spec in [
        json!({"owner": null}),
        json!({"owner": "", "flashes": null, "gaps": []}),
        json!({"owner": "a", "gaps": [null, 1]}),
    ] {
        assert_eq!(json::of(&serde_json::from_value::<BeaconSpec>(spec.clone()).unwrap()), spec);
    }
    let mut beacon = Beacon::new("a", BeaconSpec { flashes: Nullable::Null, ..BeaconSpec::new(None) });
    beacon.apply_defaults();
    assert_eq!(beacon.spec.unwrap().flashes, Nullable::Null);
}

#[test]
fn unknown_fields_and_unknown_enum_values_round_trip() {
    let spec: KilnSpec = serde_json::from_value(json!({"mode": "raku", "glaze": "new"})).unwrap();
    assert_eq!(
        (json::of(&spec), &spec.mode),
        (json!({"mode": "raku", "glaze": "new"}), &Some(Mode::Unlisted("raku".to_owned())))
    );
    assert_eq!(places(&spec.validate().unwrap_err().errors), set(&["mode NotSupported"]));
}

#[test]
fn enums_display_and_parse() {
    for value in Mode::VALUES {
        assert_eq!(value.parse::<Mode>().unwrap().to_string(), *value);
    }
    assert!("SLOW".parse::<Mode>().unwrap_err().to_string().contains("did you mean"));
}

#[test]
fn colliding_names_are_distinguished_without_numeric_suffixes() {
    let kiln = KilnSpec {
        peak_temp: Some(1),
        peak_temp_camel: Some(2),
        peak_temp_capitalized: Some(3),
        mode: Some(Mode::FastFireKebab),
        extra: Default::default(),
    };
    assert_eq!(json::of(&kiln), json!({"peak_temp": 1, "peakTemp": 2, "PeakTemp": 3, "mode": "fast-fire"}));
    let loom = LoomSpec { r#type: Some("a".into()), self_: Some("b".into()), _2ply: Some(true), ..Default::default() };
    assert_eq!(json::of(&loom), json!({"type": "a", "self": "b", "2ply": true}));
}

#[test]
fn code_in_a_schema_string_stays_a_string() {
    use unusual::mod_api::v1::StringKind;
    let spec = json!({"b": "", "c": "", "d": 3.15, "e": "\n", "f": true, "g": true, "foo": 2});
    let document =
        json!({"apiVersion": "mod.example.com/v1", "kind": "String", "metadata": {"name": "a"}, "spec": spec});
    assert_eq!(places(&StringKind::admit(document.clone()).unwrap_err().errors), set(&["spec.d Invalid"]));
    let read: StringKind = serde_json::from_value(document).unwrap();
    assert_eq!(read.spec.unwrap().a, "\"#; compile_error!(\"escaped\"); //");
}

#[test]
fn settings_rename_replace_and_derive() {
    use tailored::bakery::v1::{Mode, OvenSpec, Rack};
    fn has_eq(_: impl Eq) {}
    has_eq(Rack::default());

    let heat = Some(Range { low: Some(300), high: None });
    let mut spec = OvenSpec { kitchen: Some("yard".into()), mode: Some(Mode::Convection), heat, ..Default::default() };
    spec.apply_defaults();
    assert_eq!(json::of(&spec), json!({"room": "yard", "mode": "fan", "heat": {"low": 300, "high": 250}}));
    assert_eq!(spec.validate().unwrap_err().errors[0].to_string(), "label: is required");
    spec.label = Some("x".into());
    assert_eq!(spec.validate().unwrap_err().to_string(), "heat: low is above high");
}

#[test]
fn unknown_fields_can_survive_read_modify_write() {
    let stored = json!({"room": "yard", "steam": true, "trays": [{"name": "a", "metal": "tin"}]});
    assert_eq!(json::of(&serde_json::from_value::<tailored::bakery::v1::OvenSpec>(stored.clone()).unwrap()), stored);
}

#[test]
fn converting_refuses_to_lose_a_field() {
    assert_eq!(convert(&json!({"low": 1})), Ok(Range { low: Some(1), high: None }));
    assert_eq!(convert::<Range>(&json!({"mid": 1})).unwrap_err().to_string(), "the target type has no field for `mid`");
}

#[test]
fn the_path_to_embedded_metadata_has_map_keys_in_brackets() {
    let embedded = json!({"apiVersion": "v1", "kind": "A", "metadata": {"bogus": 1}});
    let spec = json!({"embeddedInMap": {"a": embedded}, "mapOfStructs": {"b": {"bogus": 1}}});
    let document =
        json!({"apiVersion": "edge.example.com/v1", "kind": "Structure", "metadata": {"name": "a"}, "spec": spec});
    let errors = keelgen_generated_tests::edge_crds::edge::v1::Structure::admit(document).unwrap_err().errors;
    let fields: Vec<_> = errors.into_iter().map(|error| error.field).collect();
    assert_eq!(fields, ["spec.embeddedInMap[a].metadata.bogus", "spec.mapOfStructs.b.bogus"]);
}
