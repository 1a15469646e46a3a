//! Measures how CPU time and memory grow when an input becomes ten times as large.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Bench, bytes, print_row, seconds, usage};

/// Ten times the input may cost this many times as much.
const MOST: f64 = 15.0;

/// The files of one run, each with its name.
type Files = Vec<(String, String)>;

struct Case {
    name: &'static str,
    size: usize,
    arguments: &'static str,
    exit_code: i32,
    files: fn(usize) -> Files,
}

const RENDER_ALL: &str = "render in.yaml --all --out out";
const DIFF: &str = "diff old.json new.json";
const VALIDATE: &str = "validate in.yaml --schema crd.json";

const fn case(
    name: &'static str,
    size: usize,
    arguments: &'static str,
    exit_code: i32,
    files: fn(usize) -> Files,
) -> Case {
    Case { name, size, arguments, exit_code, files }
}

#[rustfmt::skip]
const CASES: &[Case] = &[
    case("`render --all`, a kubeadm config for each Machine", 100, RENDER_ALL, 0, |size| machines("KubeadmConfig", size)),
    case("`render --all`, a k0s config for each Machine", 100, RENDER_ALL, 0, |size| machines("K0sWorkerConfig", size)),
    case("`render --all`, a Canonical Kubernetes config for each Machine", 100, RENDER_ALL, 0, |size| machines("CK8sConfig", size)),
    case("`render --all`, Clusters", 30, RENDER_ALL, 0, clusters),
    case("`render --inventory --wrap nocloud`, machines", 100, "render in.yaml --inventory machines.json --wrap nocloud --all --out out", 0, inventory),
    case("`render` of one among many Clusters", 500, "render in.yaml --cluster-name c0 --role init --secrets secrets.yaml", 0, clusters),
    case("`render --select` among many Machines", 1_000, "render in.yaml --select KubeadmControlPlane/c0 --role init --secrets secrets.yaml", 0, |size| machines("KubeadmConfig", size)),
    case("`diff`, fields newly required", 200, DIFF, 1, |size| sides(object(size, "field", text()), requiring(object(size, "field", text())))),
    case("`diff`, fields changed", 200, DIFF, 1, |size| sides(object(size, "field", text()), object(size, "field", json!({"type": "string", "maxLength": 5})))),
    case("`diff`, fields renamed", 300, DIFF, 1, |size| sides(object(size, "field", text()), object(size, "fields", text()))),
    case("`diff`, fields removed", 1_500, DIFF, 1, |size| sides(object(size, "field", text()), object(1, "field", text()))),
    case("`diff`, changed `$defs`", 200, DIFF, 1, definitions),
    case("`diff`, changed `.proto` files", 100, "diff old new", 1, protos),
    case("`diff`, renamed fields of one message", 1_000, "diff old.proto new.proto", 1, renamed_fields),
    case("`validate`, unknown fields", 300, VALIDATE, 1, |size| validation(object(size, "field", text()), fields(size, "feild", &json!("a")))),
    case("`validate`, a list of values from a long enum", 4_000, VALIDATE, 0, long_enum),
    case("`validate`, entries of a rules file", 300, "validate in.yaml --schema crd.json --rules rules.json", 0, rules),
    case("`validate`, a list of Clusters of one class", 100, "validate class.yaml in.yaml", 0, topologies),
    case("`validate`, CRDs in a folder", 500, "validate in.yaml --schema crds", 0, folder_of_crds),
    case("`generate`, API groups", 50, "generate crds.json --out out --name groups", 0, groups),
];

/// Fails if a case grows faster than [`MOST`] allows.
pub(super) fn measure(bench: &Bench, filter: &str) -> Result<()> {
    let mut too_steep: Vec<&str> = Vec::new();
    for Case { name, size, arguments, exit_code, files } in CASES.iter().filter(|case| case.name.contains(filter)) {
        let run = |size: usize| {
            let folder = bench.empty_folder(&format!("growth/{size}"))?;
            write(&folder, files(size))?;
            let (subcommand, rest) = arguments.split_once(' ').unwrap_or_default();
            usage::of(bench.keelgen(subcommand).args(rest.split(' ')).current_dir(folder), &[*exit_code])
        };
        let [few, many] = usage::best_of(bench.rounds(3), || Ok([run(*size)?, run(size * 10)?]))?;
        print_row(&format!("{name}: CPU time for {} vs. {size}", size * 10), seconds, many.cpu, few.cpu);
        print_row("The same, peak memory", bytes, many.bytes, few.bytes);
        too_steep.extend((many.cpu > few.cpu * MOST || many.bytes > few.bytes * MOST).then_some(*name));
    }
    ensure!(too_steep.is_empty(), "these grow more than {MOST} times: {too_steep:?}");
    Ok(())
}

fn write(folder: &Path, files: Files) -> Result<()> {
    for (name, text) in files {
        fs::create_dir_all(folder.join(&name).with_file_name(""))?;
        fs::write(folder.join(name), text)?;
    }
    Ok(())
}

fn stream(name: &str, documents: impl IntoIterator<Item = Value>) -> (String, String) {
    (name.to_owned(), documents.into_iter().map(|document| format!("---\n{document}\n")).collect())
}

fn manifest(group: &str, kind: &str, name: &str, spec: Value) -> Value {
    let api_version = format!("{group}cluster.x-k8s.io/v1beta2");
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// A Cluster and its control plane, for the provider of the bootstrap config `kind`.
fn cluster(name: &str, kind: &str) -> [Value; 2] {
    let machine = json!({"apiGroup": "example.com", "kind": "Template", "name": "t"});
    let (kind, mut spec) = match kind {
        "K0sWorkerConfig" => {
            ("K0sControlPlane", json!({"k0sConfigSpec": {}, "machineTemplate": {"infrastructureRef": {"name": "t"}}}))
        }
        "CK8sConfig" => ("CK8sControlPlane", json!({"machineTemplate": {"infrastructureTemplate": {"name": "t"}}})),
        _ => {
            // RSA keys take a random time to make, which would hide everything else.
            let config = json!({"clusterConfiguration": {"encryptionAlgorithm": "ECDSA-P256"}});
            (
                "KubeadmControlPlane",
                json!({"kubeadmConfigSpec": config, "machineTemplate": {"spec": {"infrastructureRef": machine}}}),
            )
        }
    };
    spec["version"] = "v1.34.3".into();
    let (endpoint, reference) = (json!({"host": "192.0.2.1", "port": 6443}), json!({"kind": kind, "name": name}));
    let cluster = json!({"controlPlaneEndpoint": endpoint, "controlPlaneRef": reference});
    [manifest("", "Cluster", name, cluster), manifest("controlplane.", kind, name, spec)]
}

fn clusters(size: usize) -> Files {
    vec![stream("in.yaml", (0..size).flat_map(|index| cluster(&format!("c{index}"), "KubeadmConfig")))]
}

fn machines(kind: &str, size: usize) -> Files {
    let machine = |index| {
        let name = format!("m{index}");
        let spec = json!({"clusterName": "c0", "version": "v1.34.3", "bootstrap": {"configRef": {"kind": kind, "name": name}}});
        let commands = if kind == "KubeadmConfig" { json!({"preKubeadmCommands": ["true"]}) } else { json!({}) };
        [manifest("", "Machine", &name, spec), manifest("bootstrap.", kind, &name, commands)]
    };
    vec![stream("in.yaml", cluster("c0", kind).into_iter().chain((0..size).flat_map(machine)))]
}

fn inventory(size: usize) -> Files {
    let machine = |index: usize| {
        let ([.., high, low], role) = ((index + 2).to_be_bytes(), if index == 0 { "init" } else { "worker" });
        let (mac, address) = (format!("52:54:00:00:{high:02x}:{low:02x}"), format!("10.0.{high}.{low}/16"));
        json!({"name": format!("m{index}"), "role": role, "mac": mac, "addresses": [address], "gateway": "10.0.0.1"})
    };
    let mut files = machines("KubeadmConfig", 1);
    files.push(stream("machines.json", [json!({"machines": Value::from_iter((0..size).map(machine))})]));
    files
}

fn text() -> Value {
    json!({"type": "string"})
}

fn fields(size: usize, prefix: &str, value: &Value) -> Value {
    (0..size).map(|index| (format!("{prefix}{index}"), value.clone())).collect()
}

fn object(size: usize, prefix: &str, field: Value) -> Value {
    json!({"type": "object", "properties": fields(size, prefix, &field)})
}

fn requiring(mut object: Value) -> Value {
    object["required"] = object["properties"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect();
    object
}

fn crd(group: &str, spec: Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("things.{group}")},
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"kind": "Thing", "plural": "things"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

fn sides(old: Value, new: Value) -> Files {
    vec![stream("old.json", [crd("example.com", old)]), stream("new.json", [crd("example.com", new)])]
}

fn definitions(size: usize) -> Files {
    let schema = |field| json!({"type": "object", "$defs": fields(size, "Part", &object(1, "field", field))});
    vec![stream("old.json", [schema(text())]), stream("new.json", [schema(json!({"type": "integer"}))])]
}

fn protos(size: usize) -> Files {
    let file = |(side, kind): (&str, &str), index| {
        let text = format!("syntax = \"proto3\";\npackage p{index};\nmessage M {{ {kind} a = 1; }}\n");
        (format!("{side}/f{index}.proto"), text)
    };
    (0..size).flat_map(|index| [("old", "string"), ("new", "int32")].map(|side| file(side, index))).collect()
}

fn renamed_fields(size: usize) -> Files {
    let file = |side: &str| {
        let fields: String = (1..=size).map(|number| format!("string {side}{number} = {number};\n")).collect();
        (format!("{side}.proto"), format!("syntax = \"proto3\";\nmessage M {{\n{fields}}}\n"))
    };
    vec![file("old"), file("new")]
}

fn validation(schema: Value, spec: Value) -> Files {
    let thing = json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec});
    vec![stream("crd.json", [crd("example.com", schema)]), stream("in.yaml", [thing])]
}

fn long_enum(size: usize) -> Files {
    let values = Value::from_iter((0..size).map(|index| format!("value{index}")));
    validation(json!({"type": "array", "items": {"type": "string", "enum": values}}), values)
}

fn rules(size: usize) -> Files {
    let rule = json!({"x-kubernetes-validations": [{"rule": "self != 'b'"}]});
    let entry = |index| json!({"for": ["Thing.spec"], "fields": {format!("field{index}"): rule}});
    let mut files = validation(object(size, "field", text()), fields(size, "field", &json!("a")));
    files.push(stream("rules.json", [json!({"version": 1, "rules": Value::from_iter((0..size).map(entry))})]));
    files
}

fn topologies(size: usize) -> Files {
    let variables = json!([{"name": "sshKey", "value": "ssh-ed25519 AAAA example"}]);
    let spec = json!({"topology": {"classRef": {"name": "machines"}, "version": "v1.34.3", "variables": variables}});
    let clusters = Value::from_iter((0..size).map(|index| manifest("", "Cluster", &format!("c{index}"), spec.clone())));
    // If the class can't be read, nothing is checked, and the case fails.
    let class = crate::read("examples/clusterclass/clusterclass.yaml").unwrap_or_default();
    vec![("class.yaml".to_owned(), class), stream("in.yaml", [json!({"kind": "List", "items": clusters})])]
}

fn folder_of_crds(size: usize) -> Files {
    let file = |index| {
        let group = if index == 0 { "example.com".to_owned() } else { format!("g{index}.example.com") };
        stream(&format!("crds/{index}.json"), [crd(&group, object(5, "field", text()))])
    };
    validation(text(), json!({})).into_iter().chain((0..size).map(file)).collect()
}

fn groups(size: usize) -> Files {
    vec![stream("crds.json", (0..size).map(|index| crd(&format!("g{index}.example.com"), object(5, "field", text()))))]
}
