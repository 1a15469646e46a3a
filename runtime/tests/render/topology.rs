//! A ClusterClass's variables and patches.

use keelgen_runtime::{Options, Role};
use serde_json::{Value, json};

use crate::{Node, assert_refused, changed, documents, render, try_render, without_version, yaml};

const SPEC: &str = "/spec/template/spec";

/// A class with one worker class. `patches` are lists of operations, each of which becomes a patch `p0`, `p1`...
fn class(variables: &str, patches: &[&str]) -> String {
    let template = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate";
    let selector = format!("{{{template}, matchResources: {{machineDeploymentClass: {{names: ['sm*']}}}}}}");
    let patch = |(index, operations): (usize, &&str)| {
        let operations = operations.replace("path: .", &format!("path: {SPEC}"));
        format!("  - {{name: p{index}, definitions: [{{selector: {selector},\n      jsonPatches: [{operations}]}}]}}\n")
    };
    format!(
        "---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: ClusterClass\nmetadata: {{name: k}}\nspec:
  workers: {{machineDeployments: [{{class: small, template: {{bootstrap: {{ref: {{{template}, name: t}}}}}}}}]}}
  variables: [{variables}]\n  patches:\n{}---
{{{template}, metadata: {{name: t}}, spec: {{template: {{spec: {{preKubeadmCommands: [own], joinConfiguration: {{}}}}}}}}}}\n",
        patches.iter().enumerate().map(patch).collect::<String>()
    )
}

fn variable(name: &str, schema: &str) -> String {
    format!("{{name: {name}, schema: {{openAPIV3Schema: {schema}}}}},")
}

/// The variables are on line 4.
fn cluster(variables: &str, groups: &str) -> String {
    format!(
        "{{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {{name: kubernetes}}, spec: {{topology: {{
  class: k, version: 1.34.3,
  workers: {{machineDeployments: [{{class: small, name: a, replicas: 2}}, {groups}]}},
  variables: [{variables}]}}}}}}\n"
    )
}

fn worker() -> Options {
    without_version(Role::Worker)
}

fn own_commands(node: &Node) -> Vec<String> {
    let lines = node.document()["runcmd"].take();
    let lines = lines.as_array().unwrap().iter().map(|line| line.as_str().unwrap().to_owned());
    lines.filter(|line| line.starts_with("own")).collect()
}

fn append(source: &str) -> String {
    format!("{{op: add, path: ./preKubeadmCommands/-, valueFrom: {source}}}")
}

#[test]
fn patches_apply_in_order_with_defaulted_and_builtin_variables() {
    let variables = variable(
        "a",
        "{type: object, default: {}, properties: {b: {type: array, default: [own b], items: {type: string}}}}",
    );
    let builtin = "{template: 'own {{ .builtin.cluster.topology.version }} {{ .builtin.machineDeployment.replicas }}'}";
    let first = "{op: add, path: ./preKubeadmCommands/0, value: own first}";
    let manifest = cluster("", "") + &class(&variables, &[&append("{variable: 'a.b[0]'}"), first, &append(builtin)]);
    assert_eq!(own_commands(&render(&manifest, &worker())), ["own first", "own", "own b", "own v1.34.3 2"]);
}

#[test]
fn a_condition_must_give_true() {
    for (condition, count) in [("'{{ .a }}'", 2), ("' yes '", 2), ("'{{ quote .a }}'", 1), ("'{{ .missing }}'", 1)] {
        let class = class(&variable("a", "{type: boolean}"), &[&append("{template: own}")]);
        let class = class.replace("name: p0,", &format!("name: p0, enabledIf: {condition},"));
        let node = render(&(cluster("{name: a, value: true}", "") + &class), &worker());
        assert_eq!(own_commands(&node).len(), count, "{condition}");
    }
}

#[test]
fn an_override_gives_its_group_data_of_its_own() {
    let groups = "{class: small, name: b}, {class: small, name: c, variables: {overrides: [{name: v, value: own c}]}}";
    let class = class(&variable("v", "{type: string}"), &[&append("{variable: v}")]);
    let manifest = cluster("{name: v, value: own all}", groups) + &class;
    let rendered = try_render(&manifest, &changed(worker(), |it| it.all = true)).unwrap();
    let names: Vec<_> = rendered.outputs.iter().map(|output| &output.file_name).collect();
    assert_eq!(names, ["kubernetes-a-t-worker.yaml", "kubernetes-c-t-worker.yaml"]);
    for (group, command) in [("b", "own all"), ("c", "own c")] {
        let options = changed(worker(), |it| it.select = Some(format!("MachineDeployment/kubernetes-{group}")));
        assert_eq!(own_commands(&render(&manifest, &options)), ["own", command]);
    }
}

#[test]
fn a_deployment_and_a_pool_of_one_name_get_files_that_say_which_is_which() {
    let class = class(&variable("v", "{type: string, default: own}"), &[&append("{variable: v}")]);
    let pools = "workers: {machinePools: [{class: small, template: {bootstrap: {ref: {kind: KubeadmConfigTemplate, name: t}}}}],";
    let manifest = cluster("", "").replace("workers: {", "workers: {machinePools: [{class: small, name: a}], ");
    let rendered =
        try_render(&(manifest + &class.replace("workers: {", pools)), &changed(worker(), |it| it.all = true));
    let names: Vec<_> = rendered.unwrap().outputs.into_iter().map(|output| output.file_name).collect();
    assert_eq!(names, ["machinedeployment-kubernetes-a-t-worker.yaml", "machinepool-kubernetes-a-t-worker.yaml"]);
}

#[test]
fn variables_are_validated_at_the_line_of_their_value() {
    let rule = "{type: object, properties: {n: {type: integer, minimum: 1}}, x-kubernetes-validations: [{rule: self.n != 2, message: not two}]}";
    let class = class(&variable("size", &rule.replace("n:", "'n':")).replace("{name", "{required: true, name"), &[]);
    for (variables, expected) in [
        ("{name: size, value: {'n': 0}}", "spec.topology.variables[0].value.n: must be"),
        ("{name: size, value: {'n': 2}}", "not two (in the variable \"size\")"),
        ("{name: size, value: {'n': 1, m: 1}}", "value.m: unknown field"),
        ("{name: size, value: {'n': 1}}, {name: size, value: {'n': 1}}", "is set twice"),
        ("{name: sise, value: 1}", "did you mean `size`?"),
        ("", "the variable \"size\" is required"),
    ] {
        let error = try_render(&(cluster(variables, "") + &class), &worker()).unwrap_err().to_string();
        assert!(error.starts_with("in.yaml:4:") && error.contains(expected), "{error}");
    }
}

#[test]
fn a_fault_in_the_result_names_the_patch_and_the_variable() {
    let files = "{op: add, path: ./files, value: [{path: /a, content: a}]}";
    let prepend = "{op: add, path: ./files/0, valueFrom: {variable: file}}";
    let later = "{op: add, path: ./files/0, value: {path: /b, content: b}}";
    let class = class(
        &variable("file", "{type: object, x-kubernetes-preserve-unknown-fields: true}"),
        &[files, prepend, later],
    );
    let manifest = cluster("{name: file, value: {path: /c, content: c, encoding: rot13}}", "") + &class;
    let error = try_render(&manifest, &worker()).unwrap_err().to_string();
    assert!(
        error.starts_with("in.yaml:4:") && error.contains("spec.topology.variables[0].value.encoding: "),
        "{error}"
    );
    assert!(error.contains(r#"the patch "p1" with the variable "file" changed spec.template.spec.files[1].encoding"#));
}

#[test]
fn the_value_of_a_variable_that_sounds_secret_is_not_shown() {
    let (given, text) = ("{name: token, value: hunter2}", "{type: string}");
    let format = "{op: add, path: ./format, valueFrom: {variable: token}}";
    let quoting = "{type: string, x-kubernetes-validations: [{rule: 'false', messageExpression: self}]}";
    for (given, schema, patch) in [
        (given, text, format),
        (given, "{type: string, enum: [a]}", format),
        (given, quoting, format),
        ("", "{type: string, enum: [a], default: hunter2}", format),
        ("{name: token, valu: hunter2}", text, format),
        ("{token: hunter2}", text, format),
        (given, text, &append("{template: '{{ fail .token }}'}")),
        (given, text, "{op: add, path: ./ntp, valueFrom: {template: '{{ .token }}: a'}}"),
        (
            given,
            text,
            "{op: add, path: ./format, valueFrom: {template: '{{ range $k, $v := . }}{{ if eq $k `token` }}{{ $v }}{{ end }}{{ end }}'}}",
        ),
        (
            "{name: token, value: '${hunter2}'}",
            text,
            "{op: add, path: ./users, valueFrom: {template: '[name: {{ quote .token }}]'}}",
        ),
    ] {
        let manifest = cluster(given, "") + &class(&variable("token", schema), &[patch]);
        let Err(keelgen_runtime::Error::Invalid(errors)) = try_render(&manifest, &worker()) else { panic!("{patch}") };
        for error in errors {
            let line = error.location.as_ref().filter(|_| !error.secret).map(|location| location.excerpt().0);
            assert!(!format!("{error} {line:?}").contains("hunter2"), "{error} {line:?}");
        }
    }
}

#[test]
fn a_topology_needs_a_version_and_valid_names() {
    let manifest = cluster("", "") + &class("", &[]);
    for (from, to, expected) in [
        ("version: 1.34.3", "version: banana", "spec.topology.version: \"banana\""),
        ("version: 1.34.3,", "", "needs a version"),
        ("name: a,", "name: 'a b',", "machineDeployments[0].name: "),
        ("replicas: 2", "replicas: -1", "must not be negative"),
        ("name: kubernetes", "name: Upper", "metadata.name: "),
        ("{class: small, template", "{class: small, namingStrategy: {template: A}, template", "gives the name \"A\""),
    ] {
        let result = keelgen_runtime::topology(&documents(&manifest.replace(from, to)), &Options::default());
        let error = result.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_class_is_checked_as_cluster_api_checks_it() {
    for (operation, expected) in [
        ("{op: add, path: ./files/-, value: {}}", "`add` needs spec.template.spec.files, which the template does not"),
        ("{op: replace, path: ./verbosity, value: 1}", "`replace` needs spec.template.spec.verbosity"),
        ("{op: add, path: ./preKubeadmCommands/1, value: a}", "must have no index but 0"),
        ("{op: remove, path: ./preKubeadmCommands/0}", "only `add` may have an index"),
        ("{op: add, path: /metadata/name, value: a}", "must start with /spec"),
        ("{op: add, path: ./verbosity}", "must have either value or valueFrom"),
        (&append("{variable: builtin.nope}"), "the builtin variables are cluster, "),
        (&append("{variable: other}"), "defines no variable \"other\""),
        (&append("{variable: v}"), "the patch \"p0\" with the variable \"v\" fails on KubeadmConfigTemplate/t"),
        (&append("{template: '{{ toYaml .v }}'}"), "toYaml"),
        (&append("{template: '{{ bcrypt .v }}'}"), "bcrypt"),
        (&append("{template: '{{ .builtin.cluster.uid }}'}"), "set its metadata.uid"),
    ] {
        assert_refused(
            &(cluster("", "") + &class(&variable("v", "{type: string}"), &[operation])),
            &worker(),
            expected,
        );
    }
    let class = class("", &[&append("{template: own}")]);
    assert_refused(&(cluster("", "") + &class.replace("'sm*'", "large")), &worker(), "here the class has no template");
    assert_refused(
        &(cluster("", "{class: large, name: b}") + &class),
        &worker(),
        "no MachineDeployment class \"large\"",
    );
    let invalid = self::class(&variable("v", "{type: integer, minimum: 2, default: 1}"), &[]);
    assert_refused(&(cluster("", "") + &invalid), &worker(), "the default is invalid");
}

#[test]
fn patches_see_the_template_as_it_is_stored() {
    let patch = "{op: add, path: ./joinConfiguration/nodeRegistration/name, value: patched}, {op: add, path: ./users, value: []}";
    let manifest = cluster("", "") + &class("", &[patch]);
    assert_eq!(render(&manifest, &worker()).kubeadm()["nodeRegistration"]["name"], "patched");
    // The class refers to v1beta1, where arguments are a map.
    let patch = "{op: add, path: ./joinConfiguration/nodeRegistration/kubeletExtraArgs/c, value: d}";
    let newer = (cluster("", "") + &class("", &[patch]))
        .replace("v1beta1, kind: KubeadmConfigTemplate, metadata", "v1beta2, kind: KubeadmConfigTemplate, metadata")
        .replace(
            "joinConfiguration: {}",
            "joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: a, value: b}]}}",
        );
    let arguments = render(&newer, &worker()).kubeadm()["nodeRegistration"]["kubeletExtraArgs"].take();
    assert_eq!(arguments, json!([{"name": "a", "value": "b"}, {"name": "c", "value": "d"}]));
}

#[test]
fn an_external_patch_is_refused_or_left_out() {
    let external = "  patches:\n  - {name: far, external: {generateExtension: g}}\n";
    let manifest = cluster("", "") + &class("", &[&append("{template: own too}")]).replace("  patches:\n", external);
    assert_refused(&manifest, &worker(), "(far), but that is an external patch");
    let node = render(&manifest, &changed(worker(), |it| it.ignore_patches = true));
    node.assert_warns("without the patches of its ClusterClass: far");
    assert_eq!(own_commands(&node), ["own", "own too"]);
    let disabled = class("", &[&append("{template: '{{ randInt 1 2 }}'}")]).replace("p0,", "p0, enabledIf: 'false',");
    assert_eq!(own_commands(&render(&(cluster("", "") + &disabled), &worker())), ["own"]);
    let alone = class("", &[&append("{template: own}")]);
    assert_refused(&alone, &crate::options(Role::Worker), "(p0), but that needs the variables of a Cluster");
}

#[test]
fn generated_names_are_stable_and_follow_the_naming_template() {
    let names = "{template: 'own {{ .builtin.machineDeployment.name }} {{ .builtin.machineDeployment.bootstrap.configRef.name }}'}";
    let naming =
        "{class: small, namingStrategy: {template: '{{ .machineDeployment.topologyName }}.{{ .cluster.name }}'},";
    let manifest = cluster("", "") + &class("", &[&append(names)]).replace("{class: small,", naming);
    let (objects, _) = keelgen_runtime::topology(&documents(&manifest), &Options::default()).unwrap();
    let [Value::Object(object)] = objects.as_slice() else { panic!("{objects:?}") };
    let name = object["metadata"]["name"].as_str().unwrap();
    assert_eq!(name.strip_prefix("kubernetes-a-").map(str::len), Some(5));
    let commands = &object["spec"]["template"]["spec"]["preKubeadmCommands"];
    assert_eq!(*commands, yaml(&format!("[own, own a.kubernetes {name}]")));
    assert_eq!(json!(own_commands(&render(&manifest, &worker()))), *commands);
}
