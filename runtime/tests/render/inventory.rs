//! Inventories and seed images.

use std::io::{Cursor, read_to_string};

use keelgen_runtime::secrets::{Secrets, Token};
use keelgen_runtime::{Error, Format, Inventory, Options, Rendered, Role, Source, Wrap};
use serde_json::{Value, json};

use crate::{Node, changed, config, control_plane, entropy, render_using, try_render, yaml};

const FIRST: &str = "{name: cp-1, role: init}";
const STATIC: &str = "{name: w-1, role: worker, mac: 52-54-00-00-00-AB, addresses: [192.0.2.11/24], gateway: 192.0.2.1,
    nameservers: [192.0.2.53], labels: {example.com/rack: a}, taints: [{key: gpu, effect: NoSchedule}]}";

fn read(machines: &str) -> Result<Inventory, String> {
    let inventory = Inventory::read(&Source::new("machines.yaml", format!("machines: [{machines}]")));
    inventory.map_err(|errors| Error::Invalid(errors).to_string())
}

fn listing(machines: &str) -> Options {
    changed(crate::options(Role::Init), |it| {
        (it.role, it.all, it.inventory) = (None, true, Some(read(machines).unwrap()))
    })
}

fn manifest() -> String {
    control_plane("v1beta2", "{}") + &config("v1beta2", "preKubeadmCommands: [a]")
}

fn node(rendered: &Rendered, name: &str) -> Node {
    let output = rendered.outputs.iter().find(|output| output.machine.as_deref() == Some(name)).unwrap();
    Node { text: String::from_utf8(output.data.0.clone()).unwrap(), warnings: String::new() }
}

fn network() -> Value {
    yaml(
        "{version: 2, ethernets: {primary: {match: {macaddress: '52:54:00:00:00:ab'}, dhcp4: false, addresses: [192.0.2.11/24],
          routes: [{to: 0.0.0.0/0, via: 192.0.2.1}], nameservers: {addresses: [192.0.2.53]}}}}",
    )
}

#[test]
fn each_machine_gets_its_name_labels_taints_and_network() {
    let rendered =
        try_render(&manifest(), &listing(&format!("{STATIC}, {{name: cp-2, role: control-plane}}, {FIRST}"))).unwrap();
    let names: Vec<_> = rendered.outputs.iter().map(|output| &output.file_name).collect();
    assert_eq!(names, ["cp-1.yaml", "cp-2.yaml", "w-1.yaml"]);
    assert_eq!(node(&rendered, "cp-2").kubeadm()["nodeRegistration"], json!({"name": "cp-2"}));
    let worker = node(&rendered, "w-1");
    let expected = "{name: w-1, taints: [{key: gpu, effect: NoSchedule}], kubeletExtraArgs: [{name: node-labels, value: example.com/rack=a}]}";
    assert_eq!(worker.kubeadm()["nodeRegistration"], yaml(expected));
    assert_eq!(worker.document()["hostname"], "w-1");
    let [attachment] = rendered.attachments.as_slice() else { panic!() };
    assert_eq!(attachment.file_name, "w-1.network-config");
    assert_eq!(yaml(str::from_utf8(&attachment.data.0).unwrap()), network());
}

#[test]
fn a_seed_image_holds_the_three_files_and_is_the_same_on_every_run() {
    let options = changed(listing(STATIC), |it| it.wrap = Wrap::NoCloud);
    let [first, second] = [(); 2].map(|()| try_render(&manifest(), &options).unwrap().outputs.remove(0));
    assert!(first.file_name == "w-1.img" && first.data == second.data);
    let filesystem = fatfs::FileSystem::new(Cursor::new(first.data.0), fatfs::FsOptions::new()).unwrap();
    assert_eq!(filesystem.read_volume_label_from_root_dir().unwrap().as_deref(), Some("CIDATA"));
    let file = |name| read_to_string(filesystem.root_dir().open_file(name).unwrap()).unwrap();
    assert_eq!(file("user-data"), node(&try_render(&manifest(), &listing(STATIC)).unwrap(), "w-1").text);
    assert_eq!(yaml(&file("meta-data")), yaml("{instance-id: kubernetes-w-1, hostname: w-1, local-hostname: w-1}"));
    assert_eq!(yaml(&file("network-config")), network());
}

#[test]
fn a_seed_image_holds_large_data_and_warns_of_metadata_that_it_lacks() {
    let spec = json!({"files": Value::from_iter((0..90).map(|at| json!({"path": format!("/{at}"), "content": "a".repeat(10_000)}))),
        "preKubeadmCommands": ["echo {{ ds.meta_data.provider_id }} {{ ds.meta_data.hostname }}"]});
    let options = changed(listing("{name: w, role: worker}"), |it| it.wrap = Wrap::NoCloud);
    let rendered = try_render(&config("v1beta1", &spec.to_string()), &options).unwrap();
    let warnings: Vec<_> =
        rendered.warnings.iter().filter(|it| it.message.contains("seed")).map(|it| &it.message).collect();
    assert_eq!(warnings, ["the seed image has no metadata for {{ ds.meta_data.provider_id }}"]);
}

#[test]
fn mistakes_in_the_file_are_named() {
    let with = |fields: &str| format!("{{name: a, role: worker, {fields}}}");
    for (machines, expected) in [
        (
            format!("{STATIC}, {{name: w-1, role: worker}}"),
            "machines[1].name: the name w-1 is already that of machines[0]",
        ),
        (format!("{STATIC}, {}", with("mac: '52:54:00:00:00:ab'")), "the MAC address 52:54:00:00:00:ab is already"),
        (format!("{STATIC}, {}", with("addresses: [192.0.2.11/25]")), "the address 192.0.2.11 is already"),
        (format!("{FIRST}, {{name: b, role: init}}"), "the role init is already"),
        ("{name: Cp1, role: init}".to_owned(), "in lower case"),
        (with("addresses: [192.0.2.11]"), "with the length of its prefix"),
        (with("addresses: [192.0.2.0/24]"), "stands for the whole network"),
        (with("addresses: [192.0.2.11/24], gateway: 192.0.3.1"), "is not in the network"),
        (with("addresses: [127.0.0.1/8]"), "is a loopback or multicast address"),
        (with("mac: ff:ff:ff:ff:ff:ff"), "is a multicast address"),
        (with("adresses: []"), "did you mean `addresses`?"),
        (with("labels: {node-role.kubernetes.io/worker: ''}"), "no kubelet may give its own Node this label"),
        (with("labels: {a: 'b,c=d'}"), "the value is invalid"),
        (with("taints: [{key: 'a b', effect: NoSchedule}]"), "the key is invalid"),
    ] {
        let error = read(&machines).unwrap_err();
        assert!(error.starts_with("machines.yaml:") && error.contains(expected), "{error}");
    }
    assert!(read(&with("addresses: [192.0.2.11/24], gateway: 169.254.0.1")).is_ok());
    assert!(read(&with("labels: {topology.kubernetes.io/zone: a}, taints: ")).is_ok());
}

#[test]
fn a_new_cluster_needs_an_init_node_and_a_machine_needs_one_config() {
    let new = render_using(&mut Secrets::read("", entropy(3)).unwrap(), &manifest(), &listing(STATIC));
    assert!(new.unwrap_err().to_string().contains("no machine with the role init"));

    let two = manifest() + &config("v1beta2", "preKubeadmCommands: [other]").replace("\"c\"", "\"d\"");
    crate::assert_refused(&two, &listing(STATIC), "set `config` to one of KubeadmConfig/c, KubeadmConfig/d");
    crate::assert_refused(
        &two,
        &listing("{name: w, role: worker, config: cp}"),
        "no config matches w in the role worker",
    );
    assert!(crate::render(&two, &listing("{name: w, role: worker, config: KubeadmConfig/d}")).text.contains("other"));
}

#[test]
fn what_a_format_cannot_express_is_refused() {
    let manifest = config("v1beta2", "preKubeadmCommands: [a]");
    for (format, wrap, expected) in [
        (Format::Ignition, Wrap::Plain, "machines[0].addresses: Ignition can't express a static network"),
        (Format::Shell, Wrap::Plain, "machines[0].addresses: a shell script can't"),
        (Format::Ignition, Wrap::NoCloud, "Ignition does not read it"),
    ] {
        crate::assert_refused(
            &manifest,
            &changed(listing(STATIC), |it| (it.format, it.wrap) = (Some(format), wrap)),
            expected,
        );
    }
    let options = changed(listing("{name: w, role: worker}"), |it| it.format = Some(Format::Ignition));
    assert_eq!(crate::render(&manifest, &options).ignition_file("/etc/hostname").1, "w\n");
}

#[test]
fn k0s_and_canonical_kubernetes_take_an_inventory() {
    let registered = "labels: {example.com/rack: a}, taints: [{key: gpu, effect: NoSchedule}]";
    let machines = format!("{FIRST}, {{name: w-1, role: worker, {registered}}}, {{name: w-2, role: worker}}");
    let render = |manifest: &str, token: Option<&str>| {
        let options = changed(Options::default(), |it| {
            (it.all, it.inventory, it.join_token) = (true, Some(read(&machines).unwrap()), token.map(Token::new));
        });
        render_using(&mut Secrets::read("", entropy(3)).unwrap(), manifest, &options)
            .unwrap_or_else(|it| panic!("{it}"))
    };
    let worker = node(&render(include_str!("../../../examples/k0s/cluster.yaml"), None), "w-1");
    let text = worker.ignition_file("/etc/k0s-bootstrap.sh").1;
    for part in ["--hostname-override=w-1", "--labels=example.com/rack=a", "--taints=gpu:NoSchedule"] {
        assert!(text.contains(part), "{part}");
    }

    let ck8s = include_str!("../../../examples/ck8s/cluster.yaml");
    assert!(render(ck8s, None).remaining.iter().any(|task| task.starts_with("Render --node-name w-2 as worker later")));
    let rendered = render(ck8s, Some("token"));
    assert_eq!(rendered.outputs.len(), 2, "a token admits one node");
    let text = node(&rendered, "w-1").text;
    assert!(text.contains("k8sd.io/role=worker,example.com/rack=a") && text.contains("gpu:NoSchedule"), "{text}");
}
