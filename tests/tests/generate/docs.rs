//! Tests the rustdoc of generated types.

use keelgen_tests::project;

use crate::{code, crd, generate};

/// The attributes and the docs of a field, as one line.
fn above(properties: &str, field: &str) -> String {
    let project = project!();
    generate(&project, &crd("Ship", properties));
    let code = code(&project);
    let before = code.split(&format!("    pub {field}: ")).next().unwrap();
    let lines = Vec::from_iter(before.lines().rev().take_while(|line| !line.contains("pub ")));
    let lines = lines.iter().rev().take_while(|line| !line.contains("serde("));
    Vec::from_iter(lines.flat_map(|line| line.trim().trim_start_matches("///").split_whitespace())).join(" ")
}

#[test]
fn a_field_states_its_bounds_its_pattern_and_its_rules() {
    let rule = "{rule: self != 'root', message: is reserved}";
    let item = format!("{{type: string, maxLength: 1, pattern: '^[a-z]+$', x-kubernetes-validations: [{rule}]}}");
    assert_eq!(
        above(&format!("users: {{type: array, minItems: 2, maxItems: 9, items: {item}}}"), "users"),
        "The field `users`. Constraints: - At least 2 items. - At most 9 items. - Each item: At most 1 character. \
         - Each item: Matches `^[a-z]+$`. - Each item: The rule `self != 'root'` holds (is reserved)."
    );
    assert_eq!(
        above("share: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1.5, default: 1}", "share"),
        "The field `share`. Defaults to `1`. Constraints: - Greater than 0. - At most 1.5."
    );
}

fn limit(description: &str) -> String {
    format!("{{type: object, properties: {{limit: {{type: integer, description: \"{description}\"}}}}}}")
}

#[test]
fn a_shared_type_says_which_field_each_description_is_about() {
    let properties =
        format!("keep: {}, wait: {}, other: {}", limit("In days."), limit("In seconds."), limit("In days."));
    assert_eq!(
        above(&properties, "limit"),
        "In `Ship.spec.keep` and `Ship.spec.other`: In days. In `Ship.spec.wait`: In seconds."
    );
}

#[test]
fn a_field_is_deprecated_if_all_its_descriptions_say_so() {
    let deprecated = limit(r"The limit. Deprecated: use\n`quota`.\n\nMore.");
    let is_deprecated =
        |properties: String| above(&properties, "limit").contains(r#"#[deprecated(note = "use `quota`.")]"#);
    assert!(is_deprecated(format!("a: {deprecated}, b: {deprecated}")));
    assert!(!is_deprecated(format!("a: {deprecated}, b: {}", limit("The limit."))));
    assert!(!is_deprecated(format!("a: {}", limit(r"One of:\n- 1. Deprecated: use\n`quota`."))));
}
