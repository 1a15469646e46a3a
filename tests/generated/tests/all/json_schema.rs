//! Tests plain JSON Schemas, and CRDs that are v1beta1 or not structural.

use keelgen_generated_tests::json_schema::catalog::{Catalog, Category, Currency, Person, Product, Tag};
use keelgen_generated_tests::json_schema::chain::Chain;
use keelgen_generated_tests::json_schema::drawing::{Drawing, Margin, Shape, Source};
use keelgen_generated_tests::json_schema::route::Route;
use keelgen_generated_tests::unusual::old::v1::{Candle, Lantern};
use keelgen_support::{Admit, ApplyDefaults, IntOrString, Nullable, Options, Validate};
use serde_json::{Value, json};

use crate::{load, places, set, validate_both};

fn catalog_with(more: &Value) -> Value {
    let mut document = json!({"version": 2, "root": {"name": "all"}});
    document.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    document
}

#[test]
fn keywords_follow_the_json_schema_specification() {
    let cases: &[(Value, &[&str])] = &[
        (json!({"owner": null, "note": null, "size": null, "anything": null, "id": "a", "flagOrNumber": 1.5}), &[]),
        (json!({"owner": {"name": "x", "age": 149, "favourite": {"name": "ab", "open": 1}}, "discount": 19.99}), &[]),
        (json!({"filter": ["a", ["b", ["c"]]], "payment": "cash", "prices": {"base": "x", "tea": 2}}), &[]),
        (
            json!({"featured": {"name": "abcd", "until": "2030-01-01"}, "payment": {"iban": "x"}, "tags": ["a", "b"]}),
            &[],
        ),
        (json!({"version": 3}), &["version NotSupported"]),
        (json!({"colour": 1}), &["colour UnknownField"]),
        (json!({"tags": null}), &["tags TypeInvalid"]),
        (json!({"note": "longer"}), &["note TooLong"]),
        (json!({"currency": "USD", "size": "L"}), &["currency NotSupported", "size NotSupported"]),
        (json!({"nothing": 1}), &["nothing Invalid"]),
        (json!({"discount": 0}), &["discount Invalid"]),
        (json!({"discount": 0.515}), &["discount Invalid"]),
        (json!({"flagOrNumber": "x"}), &["flagOrNumber TypeInvalid"]),
        (json!({"tags": ["a", "", "a"]}), &["tags[1] Invalid", "tags Duplicate"]),
        (json!({"owner": {"name": "x", "age": 150}}), &["owner.age Invalid"]),
        (
            json!({"root": {"name": "a", "parent": {"name": "b", "children": [{"name": ""}]}}}),
            &["root.parent.children[0].name Invalid"],
        ),
        (json!({"featured": {"name": "a"}}), &["featured.name Invalid", "featured.until Required"]),
        (json!({"featured": {"name": "abcde", "until": "2030-01-01"}}), &["featured.name TooLong"]),
        (json!({"prices": {"tea": -1}}), &["prices[tea] Invalid"]),
    ];
    let apis = load("json-schema/catalog.schema.json", None);
    for (more, expected) in cases {
        let verdict = validate_both::<Catalog>(&apis[0], &catalog_with(more), &Options::default());
        assert_eq!(places(&verdict.report.errors), set(expected), "{more}");
        for (key, given) in more.as_object().unwrap().iter().filter(|_| expected.is_empty()) {
            assert_eq!(verdict.value.as_ref().unwrap().get(key), Some(given), "{key} was not kept");
        }
    }
    for more in
        [json!({"filter": ["a", [[]]]}), json!({"payment": {"iban": "x", "pin": 1}}), json!({"payment": "card"})]
    {
        assert!(
            !validate_both::<Catalog>(&apis[0], &catalog_with(&more), &Options::default()).report.is_valid(),
            "{more}"
        );
    }
}

#[test]
fn definitions_become_named_types_and_may_be_recursive() {
    let root = Category {
        parent: Some(Box::new(Category::new("top"))),
        products: Some(vec![Product::new("tea")]),
        ..Category::new("all")
    };
    let mut catalog = Catalog::new(root, json!(2));
    (catalog.owner, catalog.id, catalog.tags) =
        (Nullable::Value(Person::new("x")), Some(IntOrString::Int(1)), Some(vec![Tag::from("a")]));
    catalog.apply_defaults();
    assert_eq!((&catalog.currency, catalog.root.parent.as_ref().unwrap().visible), (&Some(Currency::Eur), Some(true)));
    assert_eq!(catalog.validate(), Ok(()));
}

#[test]
fn a_document_need_not_be_an_object() {
    let apis = load("json-schema/route.yaml", None);
    let validate = |document| validate_both::<Route>(&apis[0], &document, &Options::default());
    assert_eq!(validate(json!([{"stop": "Quay"}])).value, Some(json!([{"stop": "Quay"}])));
    assert_eq!(Route::admit(json!([{"stop": "Quay"}])).unwrap().0[0].minutes, Some(2));
    assert_eq!(places(&validate(json!([{"stop": "quay"}])).report.errors), set(&["[0].stop Invalid"]));
    assert_eq!(places(&validate(json!([])).report.errors), set(&["Invalid"]));
}

#[test]
fn a_crd_of_v1beta1_prunes_nothing() {
    let apis = load("unusual/old-layout.yaml", None);
    let object =
        |kind, spec| json!({"apiVersion": "old.example.com/v1", "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    let lantern =
        object("Lantern", json!({"wick": "a", "port": 80, "panes": ["x"], "spares": [{"a": 1}], "oil": {"ml": 2}}));
    assert_eq!(validate_both::<Lantern>(&apis[1], &lantern, &Options::default()).value, Some(lantern.clone()));
    assert_eq!(Lantern::admit(lantern).unwrap().spec.unwrap().port, Some(IntOrString::Int(80)));
    assert!(
        !validate_both::<Lantern>(
            &apis[1],
            &object("Lantern", json!({"wick": "a", "panes": [1]})),
            &Options::default()
        )
        .report
        .is_valid()
    );
    let candle = object("Candle", json!({"any": ["thing"]}));
    assert_eq!(validate_both::<Candle>(&apis[0], &candle, &Options::default()).value, Some(candle));
}

#[test]
fn the_number_of_errors_per_document_is_limited() {
    let (mut loader, schema) = (keelgen_model::Loader::default(), r#"{"type": "array", "items": {"type": "string"}}"#);
    loader.source(&keelgen_support::document::Source::new("s.json", schema), None);
    let api = loader.finish().unwrap().apis.remove(0);
    let errors = keelgen_admit::admit(&api, json!(vec![1; 250_000]), &Default::default()).report.errors;
    assert_eq!(errors.len(), 200_001);
    assert!(errors[200_000].message.contains("limit of 200000"));
}

#[test]
fn rules_inside_a_json_value_run_at_any_depth() {
    let apis = load("json-schema/chain.yaml", None);
    let chain = |last: i64| json!({"first": (0..40).fold(json!({"size": last}), |next, _| json!({"next": next}))});
    assert!(validate_both::<Chain>(&apis[0], &chain(1), &Options::default()).report.is_valid());
    let report = validate_both::<Chain>(&apis[0], &chain(-1), &Options::default()).report;
    assert_eq!(places(&report.errors), set(&[&format!("first{}.size Invalid", ".next".repeat(40))]));
}

#[test]
fn unions_are_enums_and_lose_nothing() {
    let document = json!({
        "shapes": [{"type": "moved", "shape": {"type": "circle", "radius": 2, "colour": "red"}}],
        "origin": ["top", 1], "checksum": u64::MAX, "layers": {"base": 1}, "source": {"path": "a"}, "margin": [1, 2.5],
    });
    let mut drawing: Drawing = serde_json::from_value(document.clone()).unwrap();
    assert_eq!(serde_json::to_value(&drawing).unwrap(), document);
    assert!(
        matches!(&drawing.shapes.as_deref(), Some([Shape::Moved(it)]) if matches!(it.shape.as_deref(), Some(Shape::Circle(_))))
    );
    assert!(matches!(drawing.source, Nullable::Value(Source::Path(_))));
    assert_eq!((&drawing.origin, drawing.checksum), (&Some(("top".to_owned(), 1.0)), Some(u64::MAX)));
    assert_eq!(drawing.layers.as_ref().unwrap()["base"], 1);
    assert_eq!(drawing.validate(), Ok(()));
    assert_eq!(Drawing::admit_json(&document.to_string()).as_ref(), Ok(&drawing));

    assert_eq!(places(&Drawing { layers: None, ..drawing.clone() }.validate().unwrap_err().errors), set(&["Invalid"]));
    drawing.layers.as_mut().unwrap().insert("Top".to_owned(), 2);
    assert!(drawing.validate().unwrap_err().to_string().contains("layers.Top: unknown field"));
    assert!(matches!(Drawing::admit(json!({})).unwrap().margin, Some(Margin::Keyword(_))));
}

#[test]
fn the_errors_of_a_union_are_those_of_the_branch_that_was_meant() {
    let apis = load("json-schema/drawing.yaml", None);
    let said = |document| validate_both::<Drawing>(&apis[0], &document, &Options::default()).report.to_string();
    assert_eq!(said(json!({"shapes": [{"type": "circle", "radius": -1}]})), "shapes[0].radius: must be at least 0");
    assert_eq!(
        said(json!({"source": {}})),
        "source: must fit one of its alternatives, but fits none (url: is required; or path: is required)"
    );
    assert_eq!(said(json!({"shapes": [{"type": "x"}]})), r#"shapes[0].type: "x" is not one of "circle", "moved""#);
    assert_eq!(said(json!({"source": 1})), "source: must be null or an object, but is the number 1");
}
