//! How `keelgen diff` arranges a long report.

use keelgen_tests::{Project, crd, project};

/// A project with old.yaml and new.yaml, whose `spec` has `count` fields. `field` gives each one's schema.
fn changed(count: usize, field: impl Fn(usize, bool) -> String) -> Project {
    let project = project!();
    for (file, is_new) in [("old.yaml", false), ("new.yaml", true)] {
        let fields = Vec::from_iter((0..count).map(|index| format!("f{index:03}: {}", field(index, is_new))));
        project.write(file, crd("Widget", &fields.join(", ")));
    }
    project
}

fn limited(_: usize, is_new: bool) -> String {
    format!("{{type: string, maxLength: {}}}", if is_new { 3 } else { 9 })
}

#[test]
fn safe_findings_are_folded() {
    let project = changed(9, limited);
    project.keelgen("diff new.yaml old.yaml").exits(0).prints("… and 6 more bound-relaxed");
    assert_eq!(project.keelgen("diff new.yaml old.yaml --all").stdout.matches("safe[").count(), 9);
}

#[test]
fn no_failing_finding_is_left_out() {
    let project = changed(400, limited);
    for format in ["text", "markdown", "github"] {
        let report = project.keelgen(&format!("diff old.yaml new.yaml --format {format}")).exits(1).stdout;
        assert!((0..400).all(|index| report.contains(&format!("spec.f{index:03}"))), "{format}");
    }
    let annotations = project.keelgen("diff old.yaml new.yaml --format github").prints("::error::391 more are in");
    assert_eq!(annotations.stdout.lines().filter(|line| line.starts_with("::")).count(), 10);
}

#[test]
fn a_finding_that_fails_only_at_the_chosen_level_is_shown() {
    let project = changed(6, |index, is_new| match (index, is_new) {
        (5, _) => format!("{{type: integer, format: {}}}", if is_new { "int64" } else { "int32" }),
        (_, false) => "{type: string, format: email}".to_owned(),
        (_, true) => "{type: string}".to_owned(),
    });
    for format in ["text", "markdown"] {
        project.keelgen(&format!("diff old.yaml new.yaml --fail-on compile --format {format}")).exits(1).prints("f005");
    }
}

#[test]
fn a_change_to_a_shared_shape_is_shown_once() {
    let project = changed(9, |index, is_new| {
        let other = if index == 8 { "port" } else { "key" };
        format!("{{type: object, properties: {{name: {}, {other}: {{type: string}}}}}}", limited(index, is_new))
    });
    let text = project.keelgen("diff old.yaml new.yaml").exits(1).stdout;
    assert_eq!([text.matches("breaking[").count(), text.matches("also at:").count()], [2, 7], "{text}");
    let markdown = project.keelgen("diff old.yaml new.yaml --format markdown");
    markdown.prints("| `widgets.example.com` | 9 | 9 | 0 | 0 | 0 |").prints("also at: `v1:$.spec.f001.name`, ");
    assert_eq!(project.keelgen("diff old.yaml new.yaml --format github").stdout.lines().count(), 2);
    assert_eq!(project.keelgen("diff old.yaml new.yaml --format json").findings().len(), 9);
}

#[test]
fn the_conversion_of_a_kubebuilder_crd_is_in_its_patch() {
    let version = |name: &str, field: &str| {
        let schema = format!("{{type: object, properties: {{{field}: {{type: string}}}}}}");
        format!("    - {{name: {name}, served: true, storage: false, schema: {{openAPIV3Schema: {schema}}}}}\n")
    };
    let one = crd("Widget", "")
        .replace("metadata: {", "metadata: {annotations: {controller-gen.kubebuilder.io/version: v1}, ");
    let two = one.clone() + &version("v2", "a");
    let project = project!();
    project.write("one.yaml", one).write("two/crd.yaml", &two).write("three.yaml", two + &version("v3", "b"));
    project.keelgen("diff one.yaml two").exits(1).prints("versions-disagree");
    project.keelgen("diff two three.yaml").exits(0).says("v3 of widgets.example.com differs from the storage");

    let patch = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
        metadata: {name: widgets.example.com}, spec: {conversion: {strategy: Webhook}}}";
    project.write("two/webhook.yaml", patch).keelgen("diff one.yaml two").exits(0);
    project
        .write("three/crd.yaml", project.read("three.yaml"))
        .write("three/none.yaml", patch.replace("Webhook", "None"));
    project.keelgen("diff two/crd.yaml three").exits(1).prints("v3:$.b");
}
