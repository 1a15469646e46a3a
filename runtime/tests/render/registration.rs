//! The taints and labels of Machines reach their Nodes.

use super::links::{cluster, deployment, everything, file_names, object, template};
use super::*;

/// A Machine that uses a config of any provider, and has one taint.
pub fn tainted_machine(kind: &str, name: &str, labels: &str) -> String {
    let spec = format!("{{{TAINTS} version: v1.34.3, bootstrap: {{configRef: {{kind: {kind}, name: '{name}'}}}}}}");
    object("Machine", "m", &format!("{{metadata: {{labels: {{{labels}}}}}, spec: {spec}}}"))
}

const TAINTS: &str = r#""taints":[{"key":"a.example/b","value":"c","effect":"NoSchedule","propagation":"Always"}],"#;

fn taint() -> Value {
    json!({"key": "a.example/b", "value": "c", "effect": "NoSchedule"})
}

fn registrations(manifest: &str) -> Vec<(String, Value)> {
    let rendered = try_render(manifest, &everything()).unwrap_or_else(|error| panic!("{error}"));
    let node = |data: Vec<u8>| Node { text: String::from_utf8(data).unwrap(), warnings: String::new() };
    let outputs = rendered.outputs.into_iter();
    outputs.map(|it| (it.file_name, node(it.data.0).kubeadm()["nodeRegistration"].take())).collect()
}

#[test]
fn groups_that_share_a_template_get_their_own_taints() {
    let tainted = deployment("b", "kubernetes", "v1.34.0").replace("\"version\"", &format!("{TAINTS}\"version\""));
    let manifest = cluster("") + &template() + &deployment("a", "kubernetes", "v1.34.0") + &tainted;
    let expected = [("a-t-worker.yaml".into(), Value::Null), ("b-t-worker.yaml".into(), json!({"taints": [taint()]}))];
    assert_eq!(registrations(&manifest), expected);
    assert_refused(&manifest.replace("NoSchedule", "Never"), &everything(), "taints[0].effect");
}

#[test]
fn a_control_plane_keeps_kubeadms_own_taint_unless_it_lists_none() {
    let tainted = format!("{TAINTS}\"infrastructureRef\"");
    let manifest = |spec| cluster("") + &control_plane("v1beta2", spec).replace("\"infrastructureRef\"", &tainted);
    let usual = json!({"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"});
    let nodes = registrations(&manifest("kubeadmConfigSpec: {joinConfiguration: {nodeRegistration: {taints: []}}}"));
    assert_eq!([&nodes[0].1["taints"], &nodes[1].1["taints"]], [&json!([usual, taint()]), &json!([taint()])]);
}

#[test]
fn a_topologys_taints_replace_those_of_its_class() {
    let worker = "{class: w, taints: [{key: of-class, effect: NoExecute}], bootstrap: {ref: {kind: KubeadmConfigTemplate, name: t}}}";
    let class = object("ClusterClass", "k", &format!("spec: {{workers: {{machineDeployments: [{worker}]}}}}"));
    let groups = format!("[{{class: w, name: a}}, {{class: w, {TAINTS} name: b}}]");
    let topology = format!("topology: {{class: k, version: v1.34.0, workers: {{machineDeployments: {groups}}}}}");
    let manifest = cluster(&topology) + &class + &template();
    let taints: Vec<_> = registrations(&manifest).into_iter().map(|(_, mut it)| it["taints"].take()).collect();
    assert_eq!(taints, [json!([{"key": "of-class", "effect": "NoExecute"}]), json!([taint()])]);
    let options = changed(everything(), |it| it.select = Some("MachineDeployment/kubernetes-b".into()));
    assert_eq!(file_names(&manifest, &options), ["kubernetes-b-t-worker.yaml"]);
}

#[test]
fn a_label_that_a_kubelet_may_set_is_set_and_any_other_is_named() {
    let labels =
        r#""template":{"metadata":{"labels":{"node.cluster.x-k8s.io/a":"b","node-role.kubernetes.io/c":"","d":"e"}},"#;
    let own =
        "spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: f=g}}}}}}";
    let workers = deployment("a", "kubernetes", "v1.34.0").replace("\"template\":{", labels);
    let node = render(&(cluster("") + &object("KubeadmConfigTemplate", "t", own) + &workers), &everything());
    let arguments = json!([{"name": "node-labels", "value": "f=g,node.cluster.x-k8s.io/a=b"}]);
    assert_eq!(node.kubeadm()["nodeRegistration"]["kubeletExtraArgs"], arguments);
    node.assert_warns("the labels node-role.kubernetes.io/c=;");
}
