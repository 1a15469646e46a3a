//! What the Cluster and its machines add: the k0s config, the tunnel, and a file for each replica.

use super::*;

const DUAL: &str = "clusterNetwork: {pods: {cidrBlocks: ['fd00::/108', 10.1.0.0/16]}, \
    services: {cidrBlocks: [10.2.0.9/16, 'fd01::/108']}, serviceDomain: a.local}";

fn edited(spec: &str, cluster_spec: &str) -> (Value, Node) {
    let node = render(&(controllers(&format!("k0s: {{spec: {spec}}}")) + &cluster(cluster_spec)), &options(Role::Init));
    (yaml(&node.content("/etc/k0s.yaml"))["spec"].take(), node)
}

#[test]
fn with_no_config_the_cluster_gives_a_whole_one() {
    let node = render(&(controllers("{}") + &cluster(DUAL)), &options(Role::ControlPlane));
    let expected = "{apiVersion: k0s.k0sproject.io/v1beta1, kind: ClusterConfig, spec: {
        api: {externalAddress: 192.0.2.1}, storage: {etcd: {extraArgs: {name: n-1}}},
        network: {podCIDR: 10.1.0.0/16, serviceCIDR: 10.2.0.9/16, clusterDomain: a.local,
          dualStack: {enabled: true, IPv6podCIDR: 'fd00::/108', IPv6serviceCIDR: 'fd01::/108'}}}}";
    assert_eq!(yaml(&node.content("/etc/k0s.yaml")), yaml(expected));
}

#[test]
fn the_users_settings_are_kept_but_for_the_address_and_the_member() {
    let own = "{api: {externalAddress: old}, network: {podCIDR: 10.9.0.0/16, serviceCIDR: '', dualStack: {enabled: false}}, \
        storage: {etcd: {extraArgs: {a: b}}}}";
    let (spec, node) = edited(own, DUAL);
    let network =
        "{podCIDR: 10.9.0.0/16, serviceCIDR: 10.2.0.9/16, clusterDomain: a.local, dualStack: {enabled: false}}";
    assert_eq!(spec["network"], yaml(network));
    assert_eq!(spec["storage"]["etcd"]["extraArgs"], json!({"a": "b", "name": "n-0"}));
    node.assert_warns("externalAddress: is replaced by the cluster's endpoint");
    node.assert_warns("fd00::/108 has no effect");

    let (spec, _) = edited("{api: {sans: [z, a, z]}, network: {nodeLocalLoadBalancing: {enabled: true}}}", "{}");
    assert_eq!(spec["api"], json!({"sans": ["192.0.2.1", "a", "z"]}));
    let kine = json!({"type": "kine", "kine": {"dataSource": "mysql://a"}});
    assert_eq!(edited(&json!({"storage": kine}).to_string(), "{}").0["storage"], kine);
    let (spec, _) =
        edited("{network: {serviceCIDR: 'fd01::/108'}}", "clusterNetwork: {pods: {cidrBlocks: ['fd00::/108']}}");
    assert_eq!(spec["network"], json!({"podCIDR": "fd00::/108", "serviceCIDR": "fd01::/108"}));

    let older = manifest("v1beta2", "K0sControlPlane", "version: v1.31.0+k0s.0", json!({}));
    assert!(!render(&older, &options(Role::Init)).content("/etc/k0s.yaml").contains("etcd"));
    let lone = manifest("v1beta2", "K0sControllerConfig", "version: v1.34.3", json!({"k0s": {"a": "b"}}));
    let node = render(&(lone + &cluster(DUAL)), &options(Role::Init));
    assert_eq!(yaml(&node.content("/etc/k0s.yaml")), json!({"a": "b", "spec": {"api": {"sans": ["192.0.2.1"]}}}));
}

#[test]
fn a_config_that_cannot_be_edited_is_refused_at_its_place() {
    let init = options(Role::Init);
    assert_refused(&controllers("k0s: {spec: {api: [a]}}"), &init, "k0s.spec.api: must be an object");
    let tunneled = controllers("{k0s: {spec: {api: {sans: a}}}, tunneling: {serverAddress: b}}");
    assert_refused(&tunneled, &init, "sans: must be a list");
    for blocks in ["[10.1.0.0/16, 10.2.0.0/16]", "[10.1.0.0/33]"] {
        let text = controllers("{}") + &cluster(&format!("clusterNetwork: {{pods: {{cidrBlocks: {blocks}}}}}"));
        assert_refused(&text, &init, "pods.cidrBlocks: k0s takes one CIDR range");
    }
}

#[test]
fn the_tunnel_reaches_the_api_service() {
    let tunnel = |settings: &str| controllers(&format!("tunneling: {{enabled: true, {settings}}}"));
    let settings = |text: &str| {
        let node = render(text, &options(Role::Init));
        assert_eq!(yaml(&node.content("/etc/k0s.yaml"))["spec"]["api"]["sans"], json!(["frp.example"]));
        let map = yaml(&node.content("/var/lib/k0s/manifests/k0smotron-tunneling/"));
        map["data"]["frpc.ini"].as_str().unwrap().to_owned()
    };
    let given = tunnel("serverAddress: frp.example") + &data("Secret", "kubernetes-frp-token", "t\n");
    let expected = "[common]\nauthentication_method = token\nserver_addr = frp.example\nserver_port = 31700\ntoken = t\n\n\
        [kube-apiserver]\nlocal_ip = 10.96.0.1\nlocal_port = 443\ntype = tcp\nremote_port = 6443\n";
    assert_eq!(settings(&given), expected);
    let proxy = tunnel("serverAddress: frp.example, mode: proxy") + &cluster(DUAL);
    let ending =
        "local_ip = 10.2.0.1\nlocal_port = 443\ntype = tcpmux\ncustom_domains = 192.0.2.1\nmultiplexer = httpconnect\n";
    assert!(settings(&proxy).ends_with(ending));
    assert_refused(&proxy, &options(Role::ControlPlane), "\"kubernetes-frp-token\" is not among");
    assert_refused(&tunnel("mode: proxy"), &options(Role::Init), "tunneling: needs `serverAddress`");
}

fn group(kind: &str, name: &str, replicas: i32) -> String {
    let machine = json!({"bootstrap": {"configRef": {"kind": "K0sWorkerConfigTemplate", "name": "n"}}});
    object("cluster.x-k8s.io/v1beta2", kind, name, json!({"replicas": replicas, "template": {"spec": machine}}))
}

fn all() -> Options {
    changed(options(Role::Init), |it| (it.role, it.all) = (None, true))
}

fn file_names(manifest: &str) -> String {
    let outputs = try_render(manifest, &all()).unwrap().outputs;
    for output in &outputs {
        let name = format!("={}", output.machine.as_ref().unwrap());
        assert!(String::from_utf8_lossy(&output.data.0).contains(&name));
    }
    outputs.iter().map(|output| output.file_name.trim_end_matches(".yaml")).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_replica_has_a_file_and_a_name_of_its_own() {
    let plane = |replicas| manifest("v1beta2", "K0sControlPlane", &format!("replicas: {replicas}"), json!({}));
    let template = manifest("v1beta2", "K0sWorkerConfigTemplate", "{}", json!({}));
    let text = plane(3) + &template + &group("MachineDeployment", "a", 2) + &group("MachinePool", "n", 1);
    let expected = "n-0-init n-1-control-plane n-2-control-plane a-0-worker a-1-worker n-machinepool-0-worker";
    assert_eq!(file_names(&text), expected);
    render(&text, &options(Role::Worker)).assert_warns("this data is for a-0 alone");

    let pool = changed(options(Role::Worker), |it| it.select = Some("MachinePool/n".to_owned()));
    assert!(render(&text, &pool).step("k0s install").contains("machine-name=n-machinepool-0 "));

    let none = plane(1) + &template + &group("MachineDeployment", "a", 0);
    assert_eq!(file_names(&none), "n-0-init");
    assert!(try_render(&none, &all()).unwrap().remaining.iter().any(|task| task.starts_with("No replica uses")));
    assert_refused(&plane(i32::MAX), &all(), "spec.replicas: a file is written for each replica");
    let machine = json!({"bootstrap": {"configRef": {"kind": "K0sWorkerConfigTemplate", "name": "n"}}});
    let same_name = object("cluster.x-k8s.io/v1beta2", "Machine", "n-0", machine);
    assert_refused(&(plane(1) + &template + &same_name), &all(), "two machines would be named \"n-0\"");
}

#[test]
fn a_topology_gives_the_replicas_and_the_control_planes_version() {
    let reference = |kind| json!({"templateRef": {"kind": kind, "name": "n"}});
    let workers = json!({"machineDeployments": [{"class": "w", "bootstrap": reference("K0sWorkerConfigTemplate")}]});
    let class = json!({"controlPlane": reference("K0sControlPlaneTemplate"), "workers": workers});
    let topology = "topology: {classRef: {name: c}, version: v1.33.2, controlPlane: {replicas: 2}, \
        workers: {machineDeployments: [{class: w, name: a, replicas: 2}]}}";
    let text = object("cluster.x-k8s.io/v1beta2", "ClusterClass", "c", class)
        + &cluster(topology)
        + &manifest("v1beta2", "K0sControlPlaneTemplate", "version: v1.30.0+k0s.0", json!({}))
        + &manifest("v1beta2", "K0sWorkerConfigTemplate", "{}", json!({}));
    let expected = "kubernetes-control-plane-0-init kubernetes-control-plane-1-control-plane \
        kubernetes-a-0-worker kubernetes-a-1-worker";
    assert_eq!(file_names(&text), expected);
    assert!(render(&text, &options(Role::Init)).text.contains("K0S_VERSION=v1.33.2+k0s.0"));
}

#[test]
fn a_name_is_a_dns_name_or_is_found_on_the_node() {
    let named = |name: &str| changed(options(Role::Worker), |it| it.node_name = Some(name.to_owned()));
    let install = render(&worker("{}"), &named("a-{{ v1.instance_id }}")).step("k0s install");
    assert!(install.ends_with("--hostname-override=a-{{ v1.instance_id }}\""));
    let wrapped = changed(named("{{ v1.local_hostname }}"), |it| it.wrap = keelgen_runtime::Wrap::Secret);
    assert_eq!(render(&worker("{}"), &wrapped).document()["metadata"]["name"], "n");
    assert_eq!(try_render(&worker("{}"), &wrapped).unwrap().outputs[0].file_name, "n-worker.yaml.secret.yaml");
    for name in ["A", "a b", "$(a)", "{{ v1.region ~ '\"' }}", &"a".repeat(64)] {
        assert_refused(&worker("{}"), &named(name), "a machine cannot be named");
    }
}

#[test]
fn a_node_that_could_not_join_is_refused() {
    let single = controllers("args: [--single]");
    assert_refused(&single, &options(Role::ControlPlane), "no controller can join one that runs with `--single`");
    assert_refused(&(single + &worker("{}")), &options(Role::Worker), "no worker can join");
    let sqlite = controllers("k0s: {spec: {storage: {type: kine}}}") + &worker("{}");
    assert_refused(&sqlite, &options(Role::ControlPlane), "kine on SQLite");
    assert_eq!(file_names(&sqlite), "n-0-init n-worker");
    assert_refused(&worker("{}"), &options(Role::Init), "cannot have the role init");
}
