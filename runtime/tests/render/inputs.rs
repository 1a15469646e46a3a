//! Slips in the manifests that no schema refuses: misspelt fields of Cluster API's objects, and unfilled variables.

use keelgen_runtime::UnknownFields;

use super::links::{cluster, deployment, everything, template};
use super::*;

#[test]
fn a_near_miss_of_a_field_that_is_read_is_an_error_and_any_other_unknown_field_a_warning() {
    let workers = deployment("a", "kubernetes", "v1.34.0");
    let whole = |cluster: String, workers: &str| cluster + &template() + workers;
    let singular = cluster("clusterNetwork: {pods: {cidrBlock: [a]}}");
    for (manifest, expected) in [
        (whole(singular, &workers), "pods.cidrBlock: unknown field; did you mean `cidrBlocks`?"),
        (whole(cluster("pods: {cidrBlocks: [a]}"), &workers), "spec.pods: unknown field; it belongs at another level"),
        (whole(cluster(""), &workers.replace("\"version\"", "\"Version\"")), "did you mean `version`?"),
        (whole(cluster("").replace("\"Cluster\"", "\"Clustr\""), &workers), "did you mean `Cluster`?"),
        (whole(cluster("").replace("\"Cluster\"", "\"Ｃｌｕｓｔｅｒ\""), &workers), "only ASCII letters"),
        (whole(cluster("").replace("x-k8s", "x-k8"), &workers), "apiVersion: a Cluster of Cluster API has"),
    ] {
        assert_refused(&manifest, &everything(), expected);
    }
    assert_eq!(render(&whole(cluster("paused: false"), &workers), &options(Role::Worker)).warnings, "");
    render(&whole(cluster("colour: blue"), &workers), &everything()).assert_warns("spec.colour: unknown field");
    render(&whole(cluster("pasued: true"), &workers), &everything()).assert_warns("did you mean `paused`?");
    let lenient = changed(everything(), |it| it.unknown_fields = UnknownFields::Warn);
    render(&whole(cluster("clusterNetwrk: {}"), &workers), &lenient).assert_warns("did you mean `clusterNetwork`?");
}

#[test]
fn a_placeholder_that_nothing_expands_is_an_error_unless_variables_were_filled() {
    let mut options = options(Role::Worker);
    let refused = [
        "users: [{name: a, sshAuthorizedKeys: ['${KEY}']}]",
        "files: [{path: '/a/${KEY:=b}'}]",
        "ntp: {servers: ['${ KEY }']}",
    ];
    for spec in refused {
        assert_refused(&config("v1beta1", spec), &options, "nothing on the node expands ${KEY}");
    }
    let named = cluster("").replace("kubernetes", "${KEY}") + &config("v1beta1", "{}");
    assert_refused(&named, &options, "metadata.name: nothing on the node expands ${KEY}");
    let kept = r#"{preKubeadmCommands: ['a ${KEY}'], files: [{path: /a, content: '${KEY}'}],
                   users: [{name: a, sshAuthorizedKeys: ['command="a ${KEY}" b']}]}"#;
    assert_eq!(render(&config("v1beta1", kept), &options).text.matches("${KEY}").count(), 3);
    options.variables_are_filled = true;
    assert!(render(&config("v1beta1", refused[0]), &options).text.contains("${KEY}"));
}
